"""Les petites retouches qui déplacent, ajoutent ou retirent une instruction."""

from __future__ import annotations

import ast
from typing import Any, Iterator, Sequence

from .erreurs_connues import PRINT_SANS_RETURN, RETURN_OUBLIE
from .fautes import (
    CAS_VIDE,
    COMPARAISON_POUR_AFFECTATION,
    COMPTEUR_REINITIALISE,
    CONDITION_EN_TROP,
    COPIE_OUBLIEE,
    ECHANGE_MANQUE,
    ELSE_MAL_ALIGNE,
    LIGNE_APRES_RETURN,
    LIGNE_EN_TROP,
    LIGNE_TROP_TARD,
    LIGNE_TROP_TOT,
    MAUVAIS_BLOC,
    MISE_A_JOUR_OUBLIEE,
    ORDRE_DES_VALEURS,
    ORDRE_DU_RESULTAT,
    PARAMETRE_REMPLACE,
    PAS_ASSEZ_INDENTEE,
    RESULTAT_NON_AFFICHE,
    RESULTAT_PERDU,
    SANS_VALEUR_DE_DEPART,
    SORTIE_OUBLIEE,
    SORTIE_PREMATUREE,
    TEST_OUBLIE,
    TROP_INDENTEE,
    VALEUR_CUMULEE,
    VALEUR_ECRASEE,
    VALEUR_RENVOYEE,
)
from .retouches_expressions import METHODES_SANS_RESULTAT, VALEURS_VIDES, indice_de
from .texte import Coupe, Retouche, Texte, nom_appele

_BOUCLES = (ast.For, ast.While)
_SORTIES = (ast.Return, ast.Break)


def retouches_d_instruction(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if isinstance(noeud, ast.FunctionDef):
        yield from _ajouter_un_return(texte, noeud)
        yield from _initialiser(texte, noeud)
    elif isinstance(noeud, ast.Expr) and isinstance(getattr(noeud.value, "value", None), int):
        yield texte.remplacer(noeud, f"return {texte.de(noeud)}", RESULTAT_PERDU, 9)
    elif texte.englobant(noeud, ast.FunctionDef) and not est_un_commentaire(noeud):
        yield from _recrire(texte, noeud)
        if texte.marge(noeud) is not None:
            for retoucher in (
                _supprimer,
                _sortir_du_bloc,
                _entrer_dans_un_bloc,
                _realigner,
                _completer,
            ):
                yield from retoucher(texte, noeud)


def gardes_du_cas_vide(texte: Texte, vides: Sequence[int]) -> Iterator[Retouche]:
    """Répond d’emblée quand l’un de ces arguments est vide, sans consulter le résultat attendu."""
    for fonction in texte.de_type(ast.FunctionDef)[:1]:
        premiere = next((i for i in fonction.body if not est_un_commentaire(i)), fonction)
        parametres, marge = fonction.args.args, texte.marge(premiere)
        for nom in (parametres[rang].arg for rang in vides if rang < len(parametres) and marge):
            debut = texte.etendue(premiere)[0]
            for valeur in (*VALEURS_VIDES, *(parametre.arg for parametre in parametres)):
                garde = f"{marge}if len({nom}) == 0:\n{marge}{marge}return {valeur}\n"
                yield texte.retouche(premiere, CAS_VIDE, 5.5, (debut, debut, garde))


def est_un_commentaire(noeud: Any) -> bool:
    seule = isinstance(noeud, ast.Expr) and isinstance(noeud.value, ast.Constant)
    return seule or isinstance(noeud, ast.Pass)


def _bloc_de(texte: Texte, instruction: ast.stmt) -> list[Any]:
    parent = texte.parents[instruction]
    blocs = (getattr(parent, champ, []) for champ in ("body", "orelse", "finalbody"))
    return next(bloc for bloc in blocs if instruction in bloc)


def _est_un_elif(texte: Texte, noeud: Any) -> bool:
    return isinstance(noeud, ast.If) and texte.de(noeud).startswith("elif")


def _est_une_sortie_voulue(texte: Texte, noeud: Any) -> bool:
    """Un test écrit pour elle seule : s’il y a une faute, elle est plutôt dans ce test."""
    parent = texte.parents[noeud]
    return isinstance(noeud, _SORTIES) and isinstance(parent, ast.If) and parent.body == [noeud]


def _apres(texte: Texte, instruction: ast.stmt, lignes: str) -> Coupe:
    fin = texte.etendue(instruction)[1]
    return fin, fin, lignes


def _retirer(texte: Texte, instructions: Sequence[Any]) -> Coupe:
    debut, fin = texte.etendue(instructions[0], instructions[-1])
    parent, bloc = texte.parents[instructions[0]], _bloc_de(texte, instructions[0])
    if len(bloc) > len(instructions):
        return debut, fin, ""
    if bloc is getattr(parent, "orelse", None) and not isinstance(parent, ast.Try):
        return texte.etendue(parent.body[-1])[1], fin, ""
    return debut, fin, f"{texte.marge(instructions[0])}pass\n"


def _recrire(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if isinstance(noeud, ast.Expr):
        yield from _garder_le_resultat(texte, noeud.value)
    elif isinstance(noeud, ast.Assign):
        yield from _recrire_l_affectation(texte, noeud)
    elif isinstance(noeud, ast.AugAssign):
        cible, valeur = texte.de(noeud.target), texte.de(noeud.value)
        yield texte.remplacer(
            noeud, f"{cible} = {valeur}", VALEUR_CUMULEE, 4 if valeur == "1" else 7
        )
        yield texte.remplacer(noeud, f"{cible} = {valeur} + {cible}", ORDRE_DU_RESULTAT, 4)
    elif isinstance(noeud, ast.Break):
        yield texte.remplacer(noeud, "continue", SORTIE_PREMATUREE, 7)
    elif isinstance(noeud, ast.Continue):
        yield texte.remplacer(noeud, "break", SORTIE_OUBLIEE, 7)
    elif isinstance(noeud, ast.Return) and noeud.value is None:
        for valeur in (*texte.variables, *VALEURS_VIDES):
            yield texte.remplacer(noeud, f"return {valeur}", VALEUR_RENVOYEE, 6)
    elif isinstance(noeud, (ast.If, ast.While)):
        debut = texte.bornes(noeud)[0]
        mot = "while" if isinstance(noeud, ast.While) else "if"
        mot = "elif" if _est_un_elif(texte, noeud) else mot
        for autre in ("while", "elif") if mot == "if" else ("if",):
            yield texte.retouche(noeud, MAUVAIS_BLOC, 5, (debut, debut + len(mot), autre))


def _garder_le_resultat(texte: Texte, calcul: Any) -> Iterator[Retouche]:
    ecrit = texte.de(calcul)
    if isinstance(calcul, ast.Compare) and isinstance(calcul.ops[0], ast.Eq):
        affectation = f"{texte.de(calcul.left)} = {texte.de(calcul.comparators[0])}"
        yield texte.remplacer(calcul, affectation, COMPARAISON_POUR_AFFECTATION, 10)
    if nom_appele(calcul) == "print":
        for argument in calcul.args[-1:]:
            yield texte.remplacer(calcul, f"return {texte.de(argument)}", PRINT_SANS_RETURN, 9)
    elif nom_appele(calcul) not in METHODES_SANS_RESULTAT:
        poids = 4 if nom_appele(calcul) == "pop" else 9
        yield texte.remplacer(calcul, f"return {ecrit}", RESULTAT_PERDU, poids)
        yield texte.remplacer(calcul, f"print({ecrit})", RESULTAT_NON_AFFICHE, poids)
        for nom in (n.id for n in texte.de_type(ast.Name, dans=calcul) if n.id in texte.variables):
            yield texte.remplacer(calcul, f"{nom} = {ecrit}", RESULTAT_PERDU, poids)


def _recrire_l_affectation(texte: Texte, noeud: ast.Assign) -> Iterator[Retouche]:
    cible, valeur = texte.de(noeud.targets[0]), texte.de(noeud.value)
    if texte.englobant(noeud, *_BOUCLES) or not isinstance(noeud.targets[0], ast.Name):
        for signe, poids in (("+=", 8), ("-=", 4), ("*=", 4)):
            yield texte.remplacer(noeud, f"{cible} {signe} {valeur}", VALEUR_ECRASEE, poids)
    test, lus = texte.parents[noeud], texte.de_type(ast.Name, dans=noeud.value)
    if isinstance(test, ast.If) and cible in map(texte.de, lus):
        for ligne in (t for t in _mises_a_jour(texte, test) if t.startswith(f"{cible} = ")):
            yield texte.remplacer(noeud, ligne, VALEUR_CUMULEE, 7)
    if isinstance(noeud.value, (ast.Name, ast.Subscript)):
        yield texte.remplacer(noeud, f"{valeur} = {cible}", ORDRE_DES_VALEURS, 5)
        if texte.peut_etre(noeud.value, {"list", "dict", "set"}):
            yield texte.remplacer(noeud.value, f"{valeur}.copy()", COPIE_OUBLIEE, 9, noeud)
    if isinstance(noeud.targets[0], ast.Subscript):
        table, cle = noeud.targets[0].value, indice_de(noeud.targets[0])
        if hasattr(cle, "lineno"):
            inverse = f"{texte.de(table)}[{valeur}] = {texte.de(cle)}"
            yield texte.remplacer(noeud, inverse, ORDRE_DES_VALEURS, 6)
    bloc = _bloc_de(texte, noeud)
    for suivante in bloc[bloc.index(noeud) + 1 :][:1]:
        if isinstance(suivante, ast.Assign) and texte.de(suivante.value) == cible:
            echange = f"{cible}, {texte.de(suivante.targets[0])} = {valeur}, {cible}"
            coupe = (texte.bornes(noeud)[0], texte.bornes(suivante)[1], echange)
            yield texte.retouche(noeud, ECHANGE_MANQUE, 10, coupe)


def _supprimer(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if _est_un_elif(texte, noeud) or isinstance(noeud, _BOUCLES):
        return
    if isinstance(noeud, _SORTIES) and texte.englobant(noeud, *_BOUCLES):
        poids = 4.5 if _est_une_sortie_voulue(texte, noeud) else 7
        yield texte.retouche(noeud, SORTIE_PREMATUREE, poids, _retirer(texte, [noeud]))
    elif isinstance(noeud, ast.If):
        yield texte.retouche(noeud.test, CONDITION_EN_TROP, 3.5, _retirer(texte, [noeud]))
        if texte.marge(noeud.body[0]) is not None:
            sans_test = texte.decalees(noeud.body, texte.marge(noeud) or "")
            yield texte.retouche(
                noeud.test, CONDITION_EN_TROP, 4.8, (*texte.etendue(noeud), sans_test)
            )
    elif isinstance(noeud, ast.Assign) and _efface_un_parametre(texte, noeud):
        yield texte.retouche(noeud, PARAMETRE_REMPLACE, 10, _retirer(texte, [noeud]))
    else:
        yield texte.retouche(noeud, LIGNE_EN_TROP, 4, _retirer(texte, [noeud]))


def _efface_un_parametre(texte: Texte, noeud: ast.Assign) -> bool:
    fixe = not texte.de_type(ast.Name, dans=noeud.value)
    return fixe and texte.de(noeud.targets[0]) in texte.parametres


def _sortir_du_bloc(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if _est_un_elif(texte, noeud):
        return
    bloc = _bloc_de(texte, noeud)
    suite = bloc[bloc.index(noeud) :]
    blocs = [a for a in texte.ancetres(noeud) if isinstance(a, (ast.If, *_BOUCLES))]
    for rang, englobant in enumerate([b for b in blocs if not _est_un_elif(texte, b)][:3]):
        marge, boucle = texte.marge(englobant) or "", isinstance(englobant, _BOUCLES)
        sort = boucle and isinstance(noeud, ast.Return)
        if len(suite) < len(bloc) or (len(bloc) == 1 and (boucle or englobant.orelse)):
            apres = _apres(texte, englobant, texte.decalees(suite, marge))
            poids = (
                8.5 - (len(bloc) == 1)
                if sort
                else 7.5 - 2 * rang - (len(suite) > 1) - 3 * (len(bloc) == 1)
            )
            poids = 4.5 if _est_une_sortie_voulue(texte, noeud) else poids
            faute = SORTIE_PREMATUREE if sort else TROP_INDENTEE
            yield texte.retouche(noeud, faute, poids, _retirer(texte, suite), apres)
        if boucle and isinstance(noeud, ast.Assign) and texte.parents[noeud] is englobant:
            debut = texte.etendue(englobant)[0]
            avant = (debut, debut, texte.decalees([noeud], marge))
            depart = texte.de(noeud.value).replace("'", '"') in VALEURS_VIDES
            faute = COMPTEUR_REINITIALISE if depart else TROP_INDENTEE
            yield texte.retouche(noeud, faute, 8 + 2 * depart, avant, _retirer(texte, [noeud]))


def _entrer_dans_un_bloc(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    bloc = _bloc_de(texte, noeud)
    rang = bloc.index(noeud)
    precedente = bloc[rang - 1] if rang else None
    while isinstance(precedente, (ast.If, *_BOUCLES)):
        for interieur in filter(None, (precedente.body, precedente.orelse)):
            marge = texte.marge(interieur[-1])
            for groupe in ([noeud], bloc[rang : rang + 2]) if marge else ():
                dedans = _apres(texte, interieur[-1], texte.decalees(groupe, marge or ""))
                poids = 4 if isinstance(noeud, ast.Return) else 9 - 1.5 * len(groupe)
                yield texte.retouche(
                    noeud, PAS_ASSEZ_INDENTEE, poids, dedans, _retirer(texte, groupe)
                )
        precedente = (precedente.orelse or precedente.body)[-1]
    for ecart, suivante in enumerate(bloc[rang + 1 : rang + 4]):
        if ecart == 0 and texte.marge(suivante) and not isinstance(suivante, _SORTIES):
            apres = _apres(texte, suivante, texte.entre(*texte.etendue(noeud)))
            tardive = isinstance(noeud, (ast.If, *_BOUCLES))
            montre, faute = (suivante, LIGNE_TROP_TARD) if tardive else (noeud, LIGNE_TROP_TOT)
            yield texte.retouche(montre, faute, 5, _retirer(texte, [noeud]), apres)
        marge = texte.marge(suivante.body[0]) if isinstance(suivante, _BOUCLES) else None
        if marge and isinstance(noeud, ast.Assign):
            debut = texte.etendue(suivante.body[0])[0]
            dedans = (debut, debut, texte.decalees([noeud], marge))
            yield texte.retouche(noeud, PAS_ASSEZ_INDENTEE, 7, _retirer(texte, [noeud]), dedans)


def _realigner(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    """Le `else` qui commence par cette instruction, ou ce qui la suit quand c’est une sortie."""
    parent, bloc = texte.parents[noeud], _bloc_de(texte, noeud)
    englobants = [a for a in texte.ancetres(noeud) if isinstance(a, (ast.If, *_BOUCLES))]
    # Si la sortie n’est jamais atteinte, c’est son test que l’on montre.
    for sortie in noeud.body if isinstance(noeud, ast.If) else [noeud]:
        suite = _bloc_de(texte, sortie)[_bloc_de(texte, sortie).index(sortie) + 1 :]
        if isinstance(sortie, (*_SORTIES, ast.Continue)) and suite and texte.marge(suite[0]):
            blocs = [a for a in texte.ancetres(sortie) if isinstance(a, (ast.If, *_BOUCLES))]
            poids, retrait = 10 if sortie is noeud else 8, _retirer(texte, suite)
            for cible in (b for b in blocs[:3] if not _est_un_elif(texte, b)):
                apres = _apres(texte, cible, texte.decalees(suite, texte.marge(cible) or ""))
                yield texte.retouche(noeud, LIGNE_APRES_RETURN, poids, retrait, apres)
    if getattr(parent, "orelse", [])[:1] != [noeud] or parent not in englobants:
        return
    # Un `else` peut passer au dernier test du bloc précédent, ou à ce qui englobe le sien.
    voisins, dernier = (
        [e for e in englobants[1:3] if e.end_lineno == parent.end_lineno],
        parent.body[-1],
    )
    while isinstance(dernier, (ast.If, *_BOUCLES)):
        voisins.append(dernier)
        dernier = (dernier.orelse or dernier.body)[-1]
    debut, fin = texte.etendue(parent.body[-1])[1], texte.etendue(bloc[-1])[1]
    for voisin in voisins:
        marge, dedans = texte.marge(voisin), texte.marge(voisin.body[0])
        if marge is not None and dedans is not None and not voisin.orelse:
            entete, corps = (
                ("", marge) if _est_un_elif(texte, noeud) else (f"{marge}else:\n", dedans)
            )
            poids = 6 if isinstance(voisin, _BOUCLES) else 10
            yield texte.retouche(
                noeud, ELSE_MAL_ALIGNE, poids, (debut, fin, entete + texte.decalees(bloc, corps))
            )


def _initialiser(texte: Texte, fonction: ast.FunctionDef) -> Iterator[Retouche]:
    """Une variable que la fonction fait évoluer, sans lui avoir d’abord donné de valeur."""
    premiere = next(
        (i for i in fonction.body if not (est_un_commentaire(i) or isinstance(i, ast.Global))),
        fonction,
    )
    arguments = fonction.args.args
    vus: set[str] = set()
    recus = [a.arg for a in arguments[: len(arguments) - len(fonction.args.defaults)]]
    creees = [c for i in fonction.body if isinstance(i, ast.Assign) for c in i.targets]
    noms = sorted(texte.de_type(ast.Name, dans=fonction), key=lambda n: (n.lineno, n in creees))
    for nom in noms if texte.marge(premiere) else ():
        parent = texte.parents[nom]
        remplie = (
            isinstance(getattr(parent, "ctx", None), ast.Store)
            and getattr(parent, "value", None) is nom
        )
        remplie = remplie or getattr(parent, "attr", "") in METHODES_SANS_RESULTAT
        affectee = nom.id in texte.variables and not isinstance(
            parent, (ast.For, ast.Tuple, ast.comprehension)
        )
        if nom.id not in (*vus, *recus) and nom not in creees and (remplie or affectee):
            debut = texte.etendue(premiere)[0]
            for valeur in VALEURS_VIDES[:6]:
                depart = (debut, debut, f"{texte.marge(premiere)}{nom.id} = {valeur}\n")
                yield texte.retouche(nom, SANS_VALEUR_DE_DEPART, 3.3, depart)
        if remplie or affectee:
            vus.add(nom.id)


def _completer(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    marge, parent = texte.marge(noeud), texte.parents[noeud]
    termine_un_test = isinstance(parent, ast.If) and _bloc_de(texte, noeud)[-1] is noeud
    if termine_un_test and texte.englobant(noeud, *_BOUCLES):
        yield texte.retouche(noeud, SORTIE_OUBLIEE, 5, _apres(texte, noeud, f"{marge}break\n"))
    if isinstance(noeud, (ast.If, ast.While)):
        derniere = noeud.body[-1]
        for ligne in _mises_a_jour(texte, noeud) if texte.marge(derniere) else ():
            ajout = _apres(texte, derniere, f"{texte.marge(derniere)}{ligne}\n")
            ecrits = (
                n for n in texte.de_type(ast.Name, dans=noeud) if isinstance(n.ctx, ast.Store)
            )
            deja_faite = ligne.split()[0] in (nom.id for nom in ecrits)
            yield texte.retouche(noeud.test, MISE_A_JOUR_OUBLIEE, 4 if deja_faite else 6.5, ajout)
    elif not isinstance(noeud, ast.For):
        for test in _tests_de_presence(texte, noeud):
            protegee = f"{marge}if {test}:\n" + texte.decalees([noeud], f"{marge}    ")
            yield texte.retouche(noeud, TEST_OUBLIE, 4.5, (*texte.etendue(noeud), protegee))


def _mises_a_jour(texte: Texte, noeud: Any) -> Iterator[str]:
    if isinstance(noeud, ast.While):
        for nom in texte.de_type(ast.Name, dans=noeud.test):
            if nom.id in texte.variables:
                yield from (f"{nom.id} += 1", f"{nom.id} -= 1")
    elif texte.englobant(noeud, *_BOUCLES):
        for test in texte.de_type(ast.Compare, dans=noeud.test):
            cotes = test.left, test.comparators[0]
            for record, valeur in (cotes, cotes[::-1]):
                if isinstance(record, ast.Name):
                    yield f"{record.id} = {texte.de(valeur)}"


def _tests_de_presence(texte: Texte, instruction: ast.stmt) -> Iterator[str]:
    for noeud in texte.de_type(ast.Call, ast.Subscript, ast.AugAssign, dans=instruction):
        if isinstance(noeud, ast.Subscript):
            table, element = noeud.value, indice_de(noeud)
        elif isinstance(noeud, ast.AugAssign):
            table, element = noeud.target, next(iter(getattr(noeud.value, "elts", ())), noeud.value)
        elif isinstance(noeud.func, ast.Attribute) and noeud.args:
            table, element = noeud.func.value, noeud.args[0]
        else:
            continue
        if isinstance(element, (ast.Name, ast.Subscript)):
            yield from (f"{texte.de(element)} {s} {texte.de(table)}" for s in ("in", "not in"))


def _ajouter_un_return(texte: Texte, fonction: ast.FunctionDef) -> Iterator[Retouche]:
    derniere = next((i for i in reversed(fonction.body) if not est_un_commentaire(i)), None)
    if derniere is None or isinstance(derniere, ast.Return) or not texte.marge(derniere):
        return
    longueurs = [f"len({parametre.arg})" for parametre in fonction.args.args]
    for valeur in (*texte.variables, *VALEURS_VIDES, *longueurs):
        ajout = _apres(texte, derniere, f"{texte.marge(derniere)}return {valeur}\n")
        yield texte.retouche(derniere, RETURN_OUBLIE, 6.5, ajout)
