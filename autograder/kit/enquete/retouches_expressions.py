"""Les petites retouches que l’on peut faire à une expression."""

from __future__ import annotations

import ast
import builtins
import difflib
import re
from typing import Any, Callable, Iterator

from ..expliquer.cas import Piege
from .fautes import (
    APPEL_NON_FAIT,
    AUTRE_COMPARAISON,
    BORNE_DECALEE,
    CAS_D_EGALITE,
    CAS_VIDE,
    COMPARAISON_DE_TYPES,
    COMPARAISON_INCOMPLETE,
    CONDITION_COMPOSEE,
    CONDITION_CONTRAIRE,
    CONDITION_EN_TROP,
    DECALAGE_DE_UN,
    ELEMENT_OU_POSITION,
    ELEMENT_POUR_LISTE,
    FORME_DE_LA_VALEUR,
    GUILLEMETS,
    MAUVAIS_PARCOURS,
    MAUVAISE_CONSTANTE,
    MAUVAISE_FONCTION,
    MAUVAISE_OPERATION,
    MAUVAISE_POSITION,
    MAUVAISE_VALEUR,
    MAUVAISE_VARIABLE,
    MODIFIEE_EN_BOUCLE,
    NOM_ETRANGER,
    ORDRE_DES_VALEURS,
    ORDRE_DU_RESULTAT,
    PARTIE_POUR_TOUT,
    PRIORITE_DES_OPERATIONS,
    RESULTAT_NONE,
    SENS_DE_COMPARAISON,
    TERME_EN_TROP,
    TEST_DE_NONE,
    TEST_OUBLIE,
    TOUT_POUR_PARTIE,
    TYPE_DE_DEPART,
    VALEUR_DE_DEPART,
    VALEUR_RENVOYEE,
)
from .texte import COLLECTIONS, NOMBRES, SEQUENCES, Retouche, Texte, nom_appele

_SIGNES: dict[type, str] = {
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Mod: "%", ast.Pow: "**", ast.BitXor: "^", ast.And: "and", ast.Or: "or"},
}
_COMPARAISONS_VOISINES = (
    (CAS_D_EGALITE, 10, "<:<= <=:< >:>= >=:>"),
    (SENS_DE_COMPARAISON, 9, "<:> >:< <=:>= >=:<="),
    (SENS_DE_COMPARAISON, 7, "<:>= >:<= <=:> >=:<"),
    (CONDITION_CONTRAIRE, 8, "==:!= !=:== in:not_in not_in:in is:is_not is_not:is"),
    (AUTRE_COMPARAISON, 7, "is:== is_not:!="),
    (AUTRE_COMPARAISON, 6, "==:<= ==:>= <=:== >=:== !=:< !=:> <:!= >:!="),
    (AUTRE_COMPARAISON, 5, "==:< ==:> ==:in in:== !=:not_in"),
    (AUTRE_COMPARAISON, 4, "<:== >:== <=:!= >=:!= !=:<= !=:>="),
)
_OPERATIONS_VOISINES = {
    "+": "- *",
    "-": "+",
    "*": "+ / // **",
    "/": "// * %",
    "//": "/ % *",
    "%": "// /",
    "**": "*",
    "^": "**",
}
_FONCTIONS_SOEURS = [
    ["min", "max", "sum", "len"],
    ["any", "all"],
    ["int", "float", "round", "str"],
    ["list", "tuple", "set", "sorted"],
    ["sorted", "reversed"],
    ["append", "extend", "add"],
    ["keys", "values", "items"],
    ["upper", "lower", "capitalize"],
    ["pop", "remove"],
    ["index", "count", "find", "rfind"],
    ["startswith", "endswith"],
    ["strip", "lstrip", "rstrip"],
    ["floor", "ceil"],
    ["sort", "reverse"],
    ["isupper", "islower"],
    ["isalpha", "isdigit", "isalnum"],
    ["get", "pop", "setdefault"],
    ["ord", "chr"],
]
_METHODES = {nom for nature in (list, dict, str, set) for nom in dir(nature)}
METHODES_SANS_RESULTAT = frozenset(
    ["sort", "reverse", "append", "extend", "insert", "remove", "clear", "update", "add"]
)
VALEURS_VIDES = ("0", "[]", '""', "{}", "()", "None", "False", "True", "1", "-1")
VIDES_ECRITS: dict[str, Any] = {
    **{"0": 0, '""': "", "''": "", "[]": [], "()": (), "{}": {}},
    **{"list()": [], "tuple()": (), "dict()": {}, "set()": set()},
}


def retouches_d_expression(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    for natures, retoucher in _RETOUCHES_PAR_NATURE:
        if isinstance(noeud, natures):
            for retouche in retoucher(texte, noeud):
                if retouche.faute is not BORNE_DECALEE or not _parcourt_tout(texte, retouche.noeud):
                    yield retouche


def indice_de(noeud: ast.Subscript) -> Any:
    # Python 3.8 enveloppe l’indice dans un nœud `Index`.
    tranche: Any = noeud.slice
    return tranche.value if type(tranche).__name__ == "Index" else tranche


def _porteur(texte: Texte, noeud: ast.AST) -> Any:
    parent = texte.parents[noeud]
    return texte.parents[parent] if type(parent).__name__ in ("Index", "Slice") else parent


def _entier(noeud: Any) -> int | None:
    if isinstance(noeud, ast.UnaryOp) and isinstance(noeud.op, ast.USub):
        oppose = _entier(noeud.operand)
        return None if oppose is None else -oppose
    valeur = noeud.value if isinstance(noeud, ast.Constant) else None
    return valeur if type(valeur) is int else None


def _est_lue(noeud: Any) -> bool:
    return isinstance(getattr(noeud, "ctx", ast.Load()), ast.Load)


def _est_une_valeur(texte: Texte, noeud: Any) -> bool:
    return _est_lue(noeud) and getattr(texte.parents[noeud], "func", None) is not noeud


def _disponibles(texte: Texte, lecture: Any) -> list[str]:
    """Les variables qui peuvent déjà avoir une valeur à cet endroit."""
    boucles = [a for a in texte.ancetres(lecture) if isinstance(a, (ast.For, ast.While))]
    fin = boucles[-1].end_lineno if boucles else texte.englobant(lecture, ast.stmt).end_lineno
    ecrites = {n.id for n in texte.de_type(ast.Name) if not _est_lue(n) and n.lineno <= fin}
    return [nom for nom in texte.variables if nom in ecrites or nom in texte.parametres]


def _parcourt_tout(texte: Texte, noeud: Any) -> bool:
    """Un `range(len(t))` dont l’indice sert tel quel : personne ne l’écrit par étourderie."""
    boucle = texte.parents.get(noeud)
    entier = re.fullmatch(r"range\((?:0, *)?len\((\w+)\)\)", texte.de(noeud))
    if not isinstance(boucle, ast.For) or not entier:
        return False
    calculs, indice = texte.de_type(ast.BinOp, dans=boucle), texte.de(boucle.target)
    indices = [c for c in calculs if indice in (texte.de(c.left), texte.de(c.right))]
    bout_a_part = re.search(rf"\b{entier[1]}\[(0|-1)\]", texte.entre(0, texte.bornes(boucle)[0]))
    return not indices and not bout_a_part


def _autre_signe(
    texte: Texte, gauche: ast.AST, droite: ast.AST, ancien: str, nouveau: str
) -> tuple[int, int, str]:
    debut, fin = texte.bornes(gauche)[1], texte.bornes(droite)[0]
    motif = r"\s*" + re.escape(ancien).replace(r"\ ", r"\s+") + r"\s*"
    return debut, fin, re.sub(motif, f" {nouveau} ", texte.entre(debut, fin), count=1)


def _echanger(texte: Texte, noeud: Any, un: ast.AST, autre: ast.AST, poids: float) -> Retouche:
    coupes = (*texte.bornes(un), texte.de(autre)), (*texte.bornes(autre), texte.de(un))
    return texte.retouche(noeud, ORDRE_DES_VALEURS, poids, *coupes)


def _faute_de_nombre(texte: Texte, noeud: Any, sinon: Piege) -> tuple[Piege, Any]:
    """La faute et le nœud à montrer quand un nombre est faux : cela dépend d’où il sert."""
    calcul = noeud
    while isinstance(texte.parents[calcul], ast.BinOp):
        calcul = texte.parents[calcul]
    porteur = _porteur(texte, calcul)
    if nom_appele(porteur) == "range" or isinstance(texte.parents[calcul], ast.Slice):
        return BORNE_DECALEE, porteur
    if isinstance(porteur, ast.Subscript) and porteur.value is not calcul:
        return MAUVAISE_POSITION, porteur
    if nom_appele(porteur) in ("pop", "insert") and porteur.args[:1] == [calcul]:
        return MAUVAISE_POSITION, porteur
    if sinon is DECALAGE_DE_UN:
        return sinon, calcul
    if isinstance(porteur, ast.Return) and calcul is noeud:
        return VALEUR_RENVOYEE, porteur
    if _est_une_initialisation(texte, porteur) and calcul is noeud:
        return VALEUR_DE_DEPART, porteur
    return sinon, noeud


def _est_une_initialisation(texte: Texte, instruction: Any) -> bool:
    """Une affectation dont une boucle, plus bas, reprend la variable."""
    cible = instruction.targets[0] if isinstance(instruction, ast.Assign) else None
    return isinstance(cible, ast.Name) and any(
        nom.id == cible.id
        for boucle in texte.de_type(ast.For, ast.While)
        if boucle.lineno > instruction.lineno
        for nom in texte.de_type(ast.Name, dans=boucle)
    )


def _retoucher_comparaison(texte: Texte, noeud: ast.Compare) -> Iterator[Retouche]:
    cotes = [noeud.left, *noeud.comparators]
    sans_espoir = texte.compare_sans_espoir(noeud)
    ordonnes = cotes if isinstance(noeud.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)) else []
    for cote in (c for c in ordonnes if isinstance(c, ast.Name) and "NoneType" in texte.natures(c)):
        for garde in (f"{cote.id} is None or", f"{cote.id} is not None and"):
            yield texte.remplacer(noeud, f"({garde} {texte.de(noeud)})", TEST_DE_NONE, 10.5)
    for gauche, operateur, droite in zip(cotes, noeud.ops, cotes[1:]):
        signe = _SIGNES[type(operateur)]
        for faute, poids, couples in _COMPARAISONS_VOISINES:
            for couple in couples.split():
                ancien, nouveau = couple.replace("_", " ").split(":")
                if ancien == signe:
                    coupe = _autre_signe(texte, gauche, droite, ancien, nouveau)
                    if not sans_espoir:
                        yield texte.retouche(noeud, faute, poids, coupe)
                    elif nouveau.endswith("in"):
                        yield texte.retouche(noeud, COMPARAISON_DE_TYPES, 10, coupe)
        if signe.endswith("in"):
            yield _echanger(texte, noeud, gauche, droite, 5)
            if texte.peut_etre(droite, {"dict"}):
                valeurs = f"{texte.atome(droite)}.values()"
                yield texte.remplacer(droite, valeurs, ELEMENT_OU_POSITION, 6)
            continue
        seuil = _entier(droite)
        if seuil is not None and len(cotes) == 2:
            for autre in (f"{s} {seuil + e}" for s in ("==", "!=") for e in (-1, 1)):
                yield texte.remplacer(noeud, f"{texte.de(gauche)} {autre}", AUTRE_COMPARAISON, 4.4)
        if texte.de(gauche) in texte.parametres and texte.de(droite) in VIDES_ECRITS:
            coupes = [(*texte.bornes(gauche), f"len({texte.de(gauche)})")]
            yield texte.retouche(noeud, CAS_VIDE, 6, *coupes, (*texte.bornes(droite), "0"))
        tables = texte.peut_etre(gauche, COLLECTIONS) and texte.peut_etre(droite, COLLECTIONS)
        for modele in ("{}[0]", "{}[1]", "{}[-1]", "len({})") if tables else ():
            coupes = [(*texte.bornes(c), modele.format(texte.atome(c))) for c in (gauche, droite)]
            yield texte.retouche(noeud, TOUT_POUR_PARTIE, 6, *coupes)
        if isinstance(gauche, ast.Subscript) and isinstance(droite, ast.Subscript):
            indices = [indice_de(gauche), indice_de(droite)]
            for rang in "01" if all(_entier(i) is not None for i in indices) else "":
                coupes = [(*texte.bornes(indice), rang) for indice in indices]
                yield texte.retouche(gauche, MAUVAISE_POSITION, 6, *coupes)


def _retoucher_connecteur(texte: Texte, noeud: ast.BoolOp) -> Iterator[Retouche]:
    signe, termes = _SIGNES[type(noeud.op)], noeud.values
    for gauche, droite in zip(termes, termes[1:]):
        coupe = _autre_signe(texte, gauche, droite, signe, "or" if signe == "and" else "and")
        yield texte.retouche(noeud, CONDITION_COMPOSEE, 8, coupe)
        yield _echanger(texte, noeud, gauche, droite, 4)
        if isinstance(gauche, ast.Compare) and not isinstance(droite, (ast.Compare, ast.BoolOp)):
            entiere = f"{texte.de(gauche.left)} {_SIGNES[type(gauche.ops[0])]} {texte.de(droite)}"
            yield texte.remplacer(droite, entiere, COMPARAISON_INCOMPLETE, 10, noeud)
        if isinstance(droite, ast.Compare) and isinstance(gauche, (ast.Name, ast.Constant)):
            suite = texte.entre(texte.bornes(droite.left)[1], texte.bornes(droite)[1])
            yield texte.remplacer(
                gauche, texte.de(gauche) + suite, COMPARAISON_INCOMPLETE, 9, noeud
            )
    for terme in termes:
        autres = (texte.de(t) for t in termes if t is not terme)
        yield texte.remplacer(noeud, f" {signe} ".join(autres), CONDITION_EN_TROP, 6.2, terme)


def _retoucher_condition(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent = texte.parents[noeud]
    if isinstance(noeud, ast.UnaryOp) and isinstance(noeud.op, ast.Not):
        yield texte.remplacer(noeud, texte.de(noeud.operand), CONDITION_CONTRAIRE, 8)
    elif (
        getattr(parent, "test", None) is noeud
        or isinstance(parent, ast.BoolOp)
        or noeud in getattr(parent, "ifs", ())
    ) and not isinstance(noeud, ast.Compare):
        yield texte.remplacer(noeud, f"not {texte.atome(noeud)}", CONDITION_CONTRAIRE, 7)


def _retoucher_operation(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    signe = _SIGNES.get(type(noeud.op), "")
    cumul = isinstance(noeud, ast.AugAssign)
    gauche, droite = (noeud.target, noeud.value) if cumul else (noeud.left, noeud.right)
    for rang, autre in enumerate(_OPERATIONS_VOISINES.get(signe, "").split()):
        coupe = _autre_signe(texte, gauche, droite, signe + "=" * cumul, autre + "=" * cumul)
        yield texte.retouche(noeud, MAUVAISE_OPERATION, 5 if rang else 7.5, coupe)
    if cumul:
        return
    if signe != "*":
        yield _echanger(texte, noeud, gauche, droite, 5)
    if _entier(droite) == 1 and signe in ("+", "-"):
        faute, montre = _faute_de_nombre(texte, noeud, DECALAGE_DE_UN)
        yield texte.remplacer(noeud, texte.de(gauche), faute, 8, montre)
    for reste in (gauche, droite):
        constante = isinstance(droite if reste is gauche else gauche, ast.Constant)
        yield texte.remplacer(noeud, texte.atome(reste), TERME_EN_TROP, 6 if constante else 3)
    if isinstance(gauche, ast.BinOp) and type(gauche.op) is not type(noeud.op):
        groupe = f"({texte.de(gauche.right)} {signe} {texte.de(droite)})"
        priorite = f"{texte.atome(gauche.left)} {_SIGNES.get(type(gauche.op))} {groupe}"
        yield texte.remplacer(noeud, priorite, PRIORITE_DES_OPERATIONS, 5)
    if isinstance(droite, ast.BinOp) and type(droite.op) is not type(noeud.op):
        groupe = f"({texte.de(gauche)} {signe} {texte.de(droite.left)})"
        priorite = f"{groupe} {_SIGNES.get(type(droite.op))} {texte.atome(droite.right)}"
        yield texte.remplacer(noeud, priorite, PRIORITE_DES_OPERATIONS, 5)


def _decaler(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent = texte.parents[noeud]
    if not _est_une_valeur(texte, noeud) or not texte.peut_etre(noeud, NOMBRES):
        return
    faute, montre = _faute_de_nombre(texte, noeud, DECALAGE_DE_UN)
    dans_un_calcul = isinstance(parent, ast.BinOp)
    if faute is not DECALAGE_DE_UN and not dans_un_calcul:
        poids = 7.0 if faute is BORNE_DECALEE else 5.0
    elif nom_appele(noeud) == "len" or isinstance(parent, ast.Return):
        poids = 4.5
    elif isinstance(parent, (ast.Compare, ast.Assign, ast.AugAssign)) or dans_un_calcul:
        poids = 2.5
    else:
        return
    for ecart in ("+", "-"):
        decale = f"{texte.de(noeud)} {ecart} 1"
        yield texte.remplacer(
            noeud, f"({decale})" if dans_un_calcul else decale, faute, poids, montre
        )


def _retoucher_constante(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent, entier, ecrit = texte.parents[noeud], _entier(noeud), texte.de(noeud)
    vide = ecrit in VIDES_ECRITS and not isinstance(noeud, ast.Constant)
    if isinstance(parent, ast.Expr) or _entier(parent) is not None:
        return
    if getattr(parent, "arg", "") == "reverse":
        return
    if isinstance(noeud, ast.List) and noeud.elts and _est_une_initialisation(texte, parent):
        yield texte.remplacer(noeud, "[]", VALEUR_DE_DEPART, 6, parent)
    if entier is None and not vide and not isinstance(noeud, ast.Constant):
        return
    valeur = getattr(noeud, "value", ...)
    faute, montre = _faute_de_nombre(texte, noeud, MAUVAISE_CONSTANTE)
    autres: dict[str, float] = {}
    if isinstance(parent, (ast.Return, ast.Assign, ast.AugAssign, ast.Compare, ast.IfExp)):
        autres.update(dict.fromkeys(texte.variables, 3 - isinstance(parent, ast.Compare)))
    if faute in (VALEUR_RENVOYEE, VALEUR_DE_DEPART):
        autres.update({m.format(p): 3.5 for p in texte.parametres for m in ("len({})", "{}[0]")})
    if faute is VALEUR_DE_DEPART and entier is not None:
        autres.update({'float("inf")': 4, '-float("inf")': 4})
    if isinstance(parent, (ast.Return, ast.Assign)) or vide or valeur is None:
        autres.update(dict.fromkeys(VALEURS_VIDES, 5 if vide or entier is None else 4))
    if entier is not None:
        autres.update({"0": 5, "1": 5, str(-entier): 5, str(entier + 1): 7, str(entier - 1): 7})
    elif isinstance(valeur, bool):
        autres[str(not valeur)] = 8
        for cumul in texte.de_type(ast.AugAssign) if isinstance(parent, ast.Return) else ():
            autres.update({f"{texte.de(cumul.target)} {t}": 3.4 for t in ("== 1", "> 0", "== 0")})
    elif isinstance(valeur, str):
        proches = (valeur.lower(), valeur.upper(), valeur.strip(), valeur + " ", "", " ")
        ailleurs = [c.value for c in texte.de_type(ast.Constant) if isinstance(c.value, str)]
        autres.update({repr(autre): 4.5 for autre in (*proches, *ailleurs) if len(autre) < 30})
        if valeur in (*texte.variables, "True", "False", "None") or valeur.isdigit():
            yield texte.remplacer(noeud, valeur, GUILLEMETS, 9)
    for autre, poids in autres.items():
        ancienne = VIDES_ECRITS[ecrit] if vide else valeur if entier is None else entier
        type_change = type(VIDES_ECRITS.get(autre, ancienne)) is not type(ancienne)
        if faute is VALEUR_DE_DEPART and type_change and not isinstance(ancienne, (float, bool)):
            yield texte.remplacer(noeud, autre, TYPE_DE_DEPART, 7, montre)
        else:
            yield texte.remplacer(noeud, autre, faute, poids, montre)


def _retoucher_nom(texte: Texte, noeud: ast.Name) -> Iterator[Retouche]:
    nom, parent = noeud.id, texte.parents[noeud]
    appele = getattr(parent, "func", None) is noeud
    etranger = nom not in texte.variables
    if appele or (etranger and isinstance(parent, ast.keyword) and hasattr(builtins, nom)):
        return
    proches = difflib.get_close_matches(nom, texte.variables, 3, 0.7) if etranger else []
    # Comparer une variable à elle-même ne réparerait rien qu’un autre geste ne dise mieux.
    cotes = (
        map(texte.de, [parent.left, *parent.comparators]) if isinstance(parent, ast.Compare) else ()
    )
    voisins = [nom, *cotes]
    passe = isinstance(parent, ast.Call) and nom in texte.parametres
    boucle = texte.englobant(noeud, ast.For) if passe else None
    delaissees = {texte.de(boucle.target)} if boucle and noeud.lineno > boucle.lineno else set()
    delaissees -= {n.id for n in texte.de_type(ast.Name) if n.lineno == noeud.lineno}
    faute = NOM_ETRANGER if etranger and texte.natures(noeud) else MAUVAISE_VARIABLE
    for autre in _disponibles(texte, noeud) if _est_lue(noeud) else texte.variables:
        if autre not in voisins and (_est_lue(noeud) or autre not in texte.parametres):
            oubliee = not texte.lectures[autre if _est_lue(noeud) else nom]
            poids = (4.5 if _est_lue(noeud) else 3.5) + 3 * (etranger or oubliee)
            # On confond surtout deux variables de même type.
            poids += 2 * (autre in proches) + bool(texte.natures(noeud) & texte.natures(autre))
            # Un calcul qui, dans une boucle, ne dépend pas du tour.
            poids += 3.5 * (autre in delaissees and texte.natures(noeud) == texte.natures(autre))
            yield texte.remplacer(noeud, autre, faute, min(poids, 10))
    memes = [n for n in texte.de_type(ast.Name) if n.id == nom]
    memes = [meme for meme in memes if etranger or meme.lineno == noeud.lineno]
    for autre in texte.variables if memes[1:] and memes[0] is noeud else ():
        coupes = [(*texte.bornes(meme), autre) for meme in memes]
        yield texte.retouche(noeud, faute, 4 + 4 * etranger, *coupes)
    for inconnu in () if _est_lue(noeud) else texte.lectures:
        if inconnu not in texte.variables and not hasattr(builtins, inconnu):
            yield texte.remplacer(
                noeud, inconnu, MAUVAISE_VARIABLE, 3.5 if texte.lectures[nom] else 7
            )
    if etranger:
        yield texte.remplacer(noeud, repr(nom), GUILLEMETS, 6)
    elif _est_lue(noeud):
        # Ce que le programme lit déjà ailleurs avec ce nom, ou ce qu’il parcourt.
        lus = [s for s in texte.de_type(ast.Subscript) if s is not _porteur(texte, noeud)]
        tables = [*texte.parametres, *(texte.de(s.value) for s in lus)]
        deja_lus = {texte.de(s) for s in lus}
        indexables = {"dict", *(SEQUENCES if texte.peut_etre(noeud, NOMBRES) else ())}
        tables = [table for table in tables if table != nom and texte.peut_etre(table, indexables)]
        for lecture in dict.fromkeys(f"{table}[{nom}]" for table in tables):
            yield texte.remplacer(
                noeud, lecture, ELEMENT_OU_POSITION, 3 + 2 * (lecture in deja_lus)
            )
        for boucle in (b for b in texte.de_type(ast.For) if texte.de(b.target) == nom):
            if isinstance(boucle.iter, ast.Name) and isinstance(parent, (ast.Return, ast.Assign)):
                position = f"{boucle.iter.id}.index({nom})"
                yield texte.remplacer(noeud, position, ELEMENT_OU_POSITION, 5)
        for lecture in (s for s in lus if texte.de(s.value) == nom):
            yield texte.remplacer(noeud, texte.de(lecture), TOUT_POUR_PARTIE, 4)


def _changer_de_forme(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent = texte.parents[noeud]
    if not _est_une_valeur(texte, noeud):
        return
    ecrit, atome = texte.de(noeud), texte.atome(noeud)
    ajoute = isinstance(parent, (ast.AugAssign, ast.BinOp)) and isinstance(parent.op, ast.Add)
    if isinstance(noeud, (ast.List, ast.Tuple)):
        for variable in _disponibles(texte, noeud) if ajoute and not noeud.elts else ():
            yield texte.remplacer(noeud, f"[{variable}]", MAUVAISE_VALEUR, 6)
        elements = ", ".join(map(texte.de, noeud.elts))
        for forme in (f"[{elements}]", f"({elements},)", f"({elements})") if elements else ():
            yield texte.remplacer(noeud, forme, FORME_DE_LA_VALEUR, 6)
    elif isinstance(noeud, (ast.Name, ast.Subscript, ast.Call)) and not isinstance(
        parent, ast.Expr
    ):
        for modele in ("{}[0]", "{}[1]", "len({})"):
            if texte.peut_etre(noeud, SEQUENCES if "[" in modele else COLLECTIONS):
                yield texte.remplacer(noeud, modele.format(atome), TOUT_POUR_PARTIE, 3)
    if ajoute or isinstance(parent, (ast.Assign, ast.Return)):
        for modele in ("[{}]", "({},)", "str({})", "int({})", "list({})", "tuple({})"):
            seul = ajoute and modele == "[{}]"
            faute, poids = (ELEMENT_POUR_LISTE, 6) if seul else (FORME_DE_LA_VALEUR, 4)
            yield texte.remplacer(noeud, modele.format(ecrit), faute, poids)
    if isinstance(parent, ast.Return):
        for modele in ('"".join({})', "bool({})", "dict({})", "set({})"):
            yield texte.remplacer(noeud, modele.format(ecrit), FORME_DE_LA_VALEUR, 4)
        for forme in (f"{atome}[::-1]", f"sorted({ecrit})") * texte.peut_etre(noeud, SEQUENCES):
            yield texte.remplacer(noeud, forme, ORDRE_DU_RESULTAT, 3.5)
        yield texte.remplacer(noeud, f"not {atome}", VALEUR_RENVOYEE, 4, parent)


def _remplacer_la_valeur(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    """Une variable, ou un calcul que le programme fait ailleurs, à la place de cette valeur."""
    parent = texte.parents[noeud]
    if not _est_une_valeur(texte, noeud) or (
        getattr(parent, "value", None) is noeud
        and isinstance(parent, (ast.Expr, ast.Subscript, ast.Attribute))
    ):
        return
    racine = noeud.value if isinstance(noeud, ast.Subscript) else noeud
    etrangere = (
        isinstance(racine, ast.Name) and racine.id not in texte.variables and texte.natures(racine)
    )
    disponibles = _disponibles(texte, noeud)
    autres = [] if isinstance(noeud, ast.Name) else list(disponibles)
    for calcul in texte.de_type(ast.Subscript, ast.Call):
        cites = {nom.id for nom in texte.de_type(ast.Name, dans=calcul)} & set(texte.variables)
        agit = nom_appele(calcul) in ("print", "input", "range", "pop", *METHODES_SANS_RESULTAT)
        if (
            cites
            and cites <= set(disponibles)
            and not agit
            and noeud not in texte.de_type(ast.expr, dans=calcul)
        ):
            autres.append(texte.de(calcul))
    if etrangere and texte.peut_etre(noeud, NOMBRES):
        tables = [p for p in texte.parametres if texte.peut_etre(p, SEQUENCES)]
        autres += [
            f"{table}.count({v})"
            for table in tables
            for v in disponibles
            if v not in texte.parametres
        ]
    for autre in dict.fromkeys(autres):
        if etrangere:
            yield texte.remplacer(noeud, autre, NOM_ETRANGER, 8.5, racine)
        else:
            yield texte.remplacer(noeud, autre, MAUVAISE_VALEUR, 3.2)


def _retoucher_p_uplet(texte: Texte, noeud: ast.Tuple) -> Iterator[Retouche]:
    for un, autre in zip(noeud.elts[:3], noeud.elts[1:]):
        yield _echanger(texte, noeud, un, autre, 6)


def _retoucher_crochets(texte: Texte, noeud: ast.Subscript) -> Iterator[Retouche]:
    table, indice = texte.atome(noeud.value), indice_de(noeud)
    # `t[1:]` ou `t[0]` pour `t` : une position écrite en toutes lettres a pu être ajoutée à tort.
    ecrite = isinstance(indice, ast.Slice) or _entier(indice) is not None
    yield texte.remplacer(noeud, table, PARTIE_POUR_TOUT, 5.5 if ecrite else 4)
    if isinstance(indice, ast.Slice):
        for borne in filter(None, (indice.lower, indice.upper)):
            yield texte.remplacer(borne, "", BORNE_DECALEE, 5, noeud)
        if indice.step is not None:
            yield texte.remplacer(indice.step, "", ORDRE_DU_RESULTAT, 7.5, noeud)
        if (indice.lower is None) != (indice.upper is None):
            seule = texte.de(indice.lower or indice.upper or noeud)
            autre_cote = f"{table}[:{seule}]" if indice.lower else f"{table}[{seule}:]"
            yield texte.remplacer(noeud, autre_cote, BORNE_DECALEE, 6)
    elif _est_lue(noeud) and hasattr(indice, "lineno"):
        yield texte.remplacer(noeud, texte.atome(indice), ELEMENT_OU_POSITION, 4)


def _retoucher_appel(texte: Texte, noeud: ast.Call) -> Iterator[Retouche]:
    nom, arguments = nom_appele(noeud), noeud.args
    fin_du_nom, fin = texte.bornes(noeud.func)[1], texte.bornes(noeud)[1]
    for soeur in (s for f in _FONCTIONS_SOEURS if nom in f for s in f if s != nom):
        poids = 8 if {nom, soeur} == {"min", "max"} else 6
        coupe = (fin_du_nom - len(nom), fin_du_nom, soeur)
        yield texte.retouche(noeud, MAUVAISE_FONCTION, poids, coupe)
    for un, autre in zip(arguments, arguments[1:]):
        yield _echanger(texte, noeud, un, autre, 6)
    objet = noeud.func.value if isinstance(noeud.func, ast.Attribute) else None
    seul = isinstance(texte.parents[noeud], ast.Expr)
    for reste in filter(None, [objet or (arguments[0] if len(arguments) == 1 else None)]):
        if not seul and nom != "range":
            yield texte.remplacer(noeud, texte.atome(reste), TERME_EN_TROP, 4)
    ecrits = [texte.de(argument) for argument in arguments]
    for ecrit in ecrits if nom in ("min", "max") and len(ecrits) == 2 else ():
        yield texte.remplacer(noeud, ecrit, TERME_EN_TROP, 5)
    if nom in ("sort", "sorted", "min", "max"):
        options = {str(option.arg): texte.de(option.value) for option in noeud.keywords}
        criteres = [{"key": cle} for cle in ("lambda e: e[1]", "lambda e: e[0]", "len", "None")]
        for choix in ({"reverse": "True"}, {"reverse": "False"}, *criteres):
            nommes = [f"{cle}={valeur}" for cle, valeur in {**options, **choix}.items()]
            coupe = (fin_du_nom, fin, f"({', '.join(ecrits + nommes)})")
            faute = ORDRE_DU_RESULTAT if nom.startswith("sort") else TOUT_POUR_PARTIE
            yield texte.retouche(noeud, faute, 7, coupe)
    elif nom == "range":
        for bornes in (["1", *ecrits], ecrits[1:], ecrits[:2], [*ecrits, "-1"]):
            if len(bornes) != len(ecrits):
                yield texte.remplacer(noeud, f"range({', '.join(bornes)})", BORNE_DECALEE, 6)
    elif nom == "pop" and len(ecrits) < 2:
        coupe = (fin_du_nom, fin, "()" if ecrits else "(0)")
        yield texte.retouche(noeud, MAUVAISE_POSITION, 6, coupe)
    elif nom == "get" and len(ecrits) == 1:
        yield texte.retouche(noeud, TEST_OUBLIE, 6, (fin - 1, fin, ", 0)"))
    elif nom == "append" and objet is not None and ecrits:
        en_tete = f"{texte.de(objet)}.insert(0, {ecrits[0]})"
        yield texte.remplacer(noeud, en_tete, ORDRE_DU_RESULTAT, 3.5)
    elif nom == "insert" and objet is not None and ecrits:
        yield texte.remplacer(
            noeud, f"{texte.de(objet)}.append({ecrits[-1]})", ORDRE_DU_RESULTAT, 9
        )
    if objet is not None and nom in METHODES_SANS_RESULTAT and not seul:
        yield from _separer_l_appel(texte, noeud, objet)


def _separer_l_appel(texte: Texte, appel: ast.Call, objet: ast.expr) -> Iterator[Retouche]:
    instruction = texte.englobant(appel, ast.stmt)
    marge, debut = texte.marge(instruction), texte.etendue(instruction)[0]
    cibles = [texte.de(cible) for cible in getattr(instruction, "targets", ())]
    if cibles == [texte.de(objet)] and instruction.value is appel:
        yield texte.remplacer(instruction, texte.de(appel), RESULTAT_NONE, 10, appel)
    elif marge is not None and isinstance(objet, (ast.Name, ast.Subscript)):
        avant = (debut, debut, f"{marge}{texte.de(appel)}\n")
        yield texte.retouche(
            appel, RESULTAT_NONE, 10, avant, (*texte.bornes(appel), texte.de(objet))
        )


def _retoucher_attribut(texte: Texte, noeud: ast.Attribute) -> Iterator[Retouche]:
    if getattr(texte.parents[noeud], "func", None) is noeud:
        return
    if noeud.attr in _METHODES and _est_lue(noeud):
        yield texte.remplacer(noeud, f"{texte.de(noeud)}()", APPEL_NON_FAIT, 10)
    objet = texte.de(noeud.value)
    for voisin in (a for a in texte.de_type(ast.Attribute) if texte.de(a.value) == objet):
        yield texte.remplacer(noeud, texte.de(voisin), MAUVAISE_VARIABLE, 4.5)
    yield texte.remplacer(noeud, noeud.attr, MAUVAISE_VARIABLE, 4.5)


def _retoucher_attribut_oublie(texte: Texte, noeud: ast.Name) -> Iterator[Retouche]:
    for attribut in texte.de_type(ast.Attribute):
        if attribut.attr == noeud.id:
            yield texte.remplacer(noeud, texte.de(attribut), MAUVAISE_VARIABLE, 7)


def _retoucher_parcours(texte: Texte, boucle: Any) -> Iterator[Retouche]:
    parcouru = boucle.iter
    ecrit, atome = texte.de(parcouru), texte.atome(parcouru)
    formes = [f"{atome}.items()", f"{atome}.values()"] * texte.peut_etre(parcouru, {"dict"})
    formes += [f"range({ecrit})"] * texte.peut_etre(parcouru, NOMBRES)
    if nom_appele(parcouru) != "range":
        couples = isinstance(boucle.target, ast.Tuple)
        formes += [f"enumerate({ecrit})" if couples else f"range(len({ecrit}))"]
    formes += re.findall(r"^range\((?:0, *)?len\((\w+)\)\)$", ecrit)
    for forme in formes:
        yield texte.remplacer(parcouru, forme, MAUVAIS_PARCOURS, 7)
    # Trier d’abord les données fait réussir par hasard bien des programmes faux.
    for forme in (
        (f"reversed({ecrit})", f"sorted({ecrit})") if ecrit not in texte.parametres else ()
    ):
        yield texte.remplacer(parcouru, forme, ORDRE_DU_RESULTAT, 3)
    bout_a_part = re.search(rf"\b{re.escape(ecrit)}\[(0|-1)\]", texte.definition.texte)
    for tranche in ("[1:]", "[:-1]") if bout_a_part else ():
        yield texte.remplacer(parcouru, atome + tranche, BORNE_DECALEE, 3)
    if isinstance(parcouru, ast.Name) and isinstance(boucle, ast.For) and texte.lectures[ecrit] > 1:
        yield texte.remplacer(parcouru, f"list({ecrit})", MODIFIEE_EN_BOUCLE, 10)


_CALCULS = (ast.Name, ast.Call, ast.Subscript, ast.BinOp, ast.Attribute)
_RETOUCHES_PAR_NATURE: list[tuple[Any, Callable[[Texte, Any], Iterator[Retouche]]]] = [
    (ast.Compare, _retoucher_comparaison),
    (ast.BoolOp, _retoucher_connecteur),
    (ast.expr, _retoucher_condition),
    ((ast.BinOp, ast.AugAssign), _retoucher_operation),
    (_CALCULS, _decaler),
    (ast.expr, _retoucher_constante),
    (ast.Name, _retoucher_nom),
    (ast.Name, _retoucher_attribut_oublie),
    ((*_CALCULS, ast.List, ast.Tuple, ast.ListComp), _changer_de_forme),
    ((ast.Name, ast.Subscript, ast.Call, ast.List), _remplacer_la_valeur),
    (ast.Tuple, _retoucher_p_uplet),
    (ast.Subscript, _retoucher_crochets),
    (ast.Call, _retoucher_appel),
    (ast.Attribute, _retoucher_attribut),
    ((ast.For, ast.comprehension), _retoucher_parcours),
]
