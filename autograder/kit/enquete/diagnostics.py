"""Reconnaît les erreurs décrites à la main. Ce que le texte suggère, une exécution le confirme."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from typing import Iterator, Sequence

from ..affichage import accorder
from ..expliquer.cas import Diagnostic, Essai, Piege, preciser
from ..expliquer.pieges_communs import (
    ACCUMULATEUR_HORS_FONCTION,
    AFFICHAGE_EN_TROP,
    NOMBRE_DE_PARAMETRES,
)
from ..expliquer.relecture import lire_fonction, situer
from ..observer.observation import Ligne
from .banc import Banc
from .erreurs_connues import (
    ARGUMENT_MODIFIE,
    BOUCLE_QUITTEE,
    BOUCLE_SANS_FIN,
    DONNEE_ECRASEE,
    NOMBRE_POUR_BOOLEEN,
    PARAMETRE_INUTILISE,
    PRINT_SANS_RETURN,
    RETURN_DANS_BOUCLE,
    RETURN_OUBLIE,
    RETURN_SANS_PRINT,
    RETURN_SANS_VALEUR,
    RIEN_D_AFFICHE,
    TYPE_DU_RESULTAT,
)
from .regles import NOMS_DES_TYPES, pieges_de_l_incident
from .valeurs import avec_la_condition_immobile, avec_la_position_absente


class Signes:
    """Chaque méthode cherche une erreur dans les essais `manques`, dont le plus simple d’abord."""

    def __init__(self, banc: Banc, manques: Sequence[Essai]) -> None:
        self._banc, self._manques = banc, manques
        self._epreuve = banc.epreuve
        self._essais, self._portrait = banc.epreuve.essais, banc.epreuve.portrait
        self._arbre = lire_fonction(self._portrait)
        self._essai = manques[0]
        self.faux = [e for e in manques if not (e.exact or e.incident or e.observation.trop_long)]

    def prototype(self) -> Diagnostic | None:
        arite, essai = self._portrait.arite, self._essai
        appel = self._epreuve.appel(essai.cas)
        # Un appel refusé d’emblée n’a traversé aucune ligne de l’élève.
        if arite is None or essai.incident is None or essai.incident.ligne is not None:
            return None
        if self._epreuve.resultat == "autre":
            return None
        if essai.incident.nature != "TypeError" or arite[0] <= len(appel.arguments) <= arite[1]:
            return None
        piege = preciser(
            NOMBRE_DE_PARAMETRES,
            arguments=accorder(len(appel.arguments), "argument"),
            parametres=accorder(len(self._portrait.parametres), "paramètre"),
        )
        return Diagnostic(piege, essai, self._portrait.debut)

    def boucle_sans_fin(self) -> Diagnostic | None:
        trace = self._banc.trace(self._essai)
        # La plus intérieure de celles qui ont tourné longtemps depuis leur dernière entrée.
        longues = [
            b
            for b in (trace.passages if trace else ())
            if b.vraie > 100 * b.entrees > 0 and b.ligne.texte.lstrip().startswith("while")
        ]
        if not longues:
            return None
        ligne = longues[-1].ligne
        piege = avec_la_condition_immobile(BOUCLE_SANS_FIN, self._banc, self._essai, ligne)
        return Diagnostic(piege, self._essai, ligne)

    def affiche_sans_renvoyer(self) -> Diagnostic | None:
        if any(e.obtenu is not None for e in self.faux) or any(
            e.exact and e.obtenu for e in self._essais
        ):
            return None
        # Sur une entrée vide, on affiche le bon résultat par hasard.
        ordinaires = [essai for essai in self._manques if not essai.cas.vides]
        for essai in (e for e in self.faux if e in ordinaires or not ordinaires):
            reponse = rf"(?<!\w){re.escape(str(essai.attendu))}\s*$"
            if essai.attendu != "" and re.search(reponse, essai.observation.affiche):
                return Diagnostic(PRINT_SANS_RETURN, essai, self._dernier_affichage(essai))
        return None

    def return_oublie(self) -> Diagnostic | None:
        attend_none = any(essai.attendu is None for essai in self._essais)
        sans_reponse = [essai for essai in self.faux if essai.obtenu is None]
        for essai in sorted(sans_reponse, key=lambda essai: bool(essai.cas.vides))[:1]:
            trace = self._banc.trace(essai)
            if (
                trace
                and trace.retour
                and trace.retour.texte.strip() == "return"
                and not attend_none
            ):
                return Diagnostic(RETURN_SANS_VALEUR, essai, trace.retour)
            if trace is None or trace.retour is not None or not trace.complete:
                return None
            if attend_none and re.search(r"\breturn\b", self._portrait.source):
                return None
            suivis = [p for p in trace.pas if p.fonction == self._epreuve.nom]
            derniers = [p.ligne for p in suivis if p.ligne != self._portrait.debut]
            if derniers:
                return Diagnostic(self._fin_sans_return(derniers[-1]), essai, derniers[-1])
        return None

    def _fin_sans_return(self, derniere: Ligne) -> Piege:
        piege = RETURN_OUBLIE
        if re.match(r"\s*(for|while)\b", derniere.texte):
            cause = piege.cause.replace("Après cette ligne", "Une fois cette boucle terminée")
            piege = replace(piege, cause=cause)
        if self._arbre and any(isinstance(n, ast.Return) for n in ast.walk(self._arbre)):
            conseil = (
                "Suivez cet appel : un de vos `return` aurait-il dû être atteint ? Sinon, il en "
                "manque un pour ce cas."
            )
            piege = replace(piege, conseil=conseil)
        return piege

    def memoire_des_appels(self) -> Diagnostic | None:
        arite = self._portrait.arite
        ecritures = (
            rf"global .*\b{n}\b|\b{n}(\[.*\] *[-+]?=[^=]|(\[.*\])?\.(?!get|items|keys|values))"
            for n in self._portrait.globales
        )
        ecrite = any(re.search(ecriture, self._portrait.source) for ecriture in ecritures)
        peut_retenir = ecrite or (arite is not None and arite[0] < arite[1])
        au_hasard = {"random", "choice", "randint", "shuffle", "time"} & set(self._portrait.noms)
        for essai in self.faux[:3] if peut_retenir and not au_hasard else ():
            rejeux = self._banc.rejouer([essai.cas] * 2)
            # Dans une variable globale, la première valeur a déjà pu être modifiée par la seconde.
            obtenus = {repr(e.obtenu) for e in (essai, *(rejeu.essai for rejeu in rejeux))}
            if len(obtenus) > 1 and len(rejeux) == 2 and not rejeux[0].essai.incident:
                ligne = self._lecture_de(self._portrait.globales, rejeux[0].essai)
                return Diagnostic(ACCUMULATEUR_HORS_FONCTION, essai, ligne)
        return None

    def return_du_premier_tour(self) -> Iterator[Diagnostic]:
        """Une boucle dont tous les chemins mènent à un `return`."""
        # Sur une entrée vide, la boucle ne tourne pas : l’exemple ne montrerait rien.
        parlants = [essai for essai in self.faux if not essai.cas.vides][:4]
        for boucle in ast.walk(self._arbre) if self._arbre else ():
            if not isinstance(boucle, (ast.For, ast.While)) or not _sort_toujours(boucle.body):
                continue
            noeuds = [noeud for instruction in boucle.body for noeud in ast.walk(instruction)]
            sauts = any(isinstance(noeud, (ast.Continue, ast.Break)) for noeud in noeuds)
            sorties = [noeud for noeud in noeuds if isinstance(noeud, ast.Return) and not sauts]
            for sortie in sorted(sorties, key=lambda sortie: -sortie.lineno):
                ligne = situer(sortie, self._portrait)
                for essai in (e for e in parlants if ligne and self._banc.passe_par(e, ligne)):
                    yield Diagnostic(RETURN_DANS_BOUCLE, essai, ligne)
                    # Si déplacer ce `return` n’arrange rien, il reste vrai qu’il écourte la boucle.
                    yield Diagnostic(BOUCLE_QUITTEE, essai, ligne)

    def donnee_ecrasee(self) -> Diagnostic | None:
        """La ligne en erreur lit dans une table du notebook qui n’en est plus une."""
        incident = self._essai.incident
        if incident is None or incident.ligne is None:
            return None
        for nom in self._portrait.globales:
            usage = rf"(?<![\w.]){nom}\s*(\[|\.(get|items|keys|values)\b)|\bin\s+{nom}\s*[:\])]"
            if re.search(usage, incident.ligne.texte):
                valeur = self._epreuve.observateur.lire(nom).valeur
                nature = type(valeur).__name__
                accusee = f"'{nature}'" in incident.detail or "string indices" in incident.detail
                if type(valeur) in (int, float, str) and accusee and len(repr(valeur)) < 30:
                    piege = preciser(DONNEE_ECRASEE, nom=nom, valeur=repr(valeur))
                    return Diagnostic(piege, self._essai, incident.ligne)
        return None

    def incident(self, essai: Essai) -> Iterator[Diagnostic]:
        for piege in pieges_de_l_incident(essai.incident) if essai.incident else ():
            if piege.code == "indice-hors-limites":
                piege = avec_la_position_absente(piege, self._banc, essai)
            yield Diagnostic(piege, essai, essai.incident.ligne if essai.incident else None)

    def argument_modifie(self) -> Diagnostic | None:
        if not self._essai.exact or self._essai.observation.arguments_apres is None:
            return None
        trace, parametres = self._banc.trace(self._essai), set(self._portrait.parametres)
        for pas in trace.pas if trace else ():
            reaffectes = re.match(r"\s*(?:for\s)?([\w, ]+?)\s*(?:=[^=]|\bin\b)", pas.ligne.texte)
            changes = {cliche.nom for cliche in pas.changes if cliche.texte.startswith(("[", "{"))}
            changes -= set(re.findall(r"\w+", reaffectes[1] if reaffectes else ""))
            if pas.issue != "debut" and changes & parametres:
                return Diagnostic(ARGUMENT_MODIFIE, self._essai, pas.ligne)
        return Diagnostic(ARGUMENT_MODIFIE, self._essai)

    def affichage(self) -> Diagnostic | None:
        essai = self._essai
        if essai.exact:
            return Diagnostic(AFFICHAGE_EN_TROP, essai)
        if essai not in self.faux or essai.obtenu:
            return None
        if str(essai.observation.valeur) == essai.attendu:
            return Diagnostic(RETURN_SANS_PRINT, essai, self._retour(essai))
        muet = not any(e.observation.affiche for e in self._essais)
        return Diagnostic(RIEN_D_AFFICHE, essai) if muet else None

    def type_du_resultat(self) -> Diagnostic | None:
        attendus = {NOMS_DES_TYPES.get(type(essai.attendu).__name__) for essai in self._essais}
        for essai in self.faux:
            obtenu, attendu = (
                NOMS_DES_TYPES.get(type(v).__name__) for v in (essai.obtenu, essai.attendu)
            )
            if not obtenu or not attendu or obtenu in attendus or essai.obtenu is None:
                continue
            piege = preciser(TYPE_DU_RESULTAT, obtenu=obtenu, attendu=attendu)
            if {type(essai.obtenu), type(essai.attendu)} == {int, bool}:
                piege = preciser(NOMBRE_POUR_BOOLEEN, obtenu=obtenu, attendu=attendu)
            elif essai.attendu is None:
                continue
            return Diagnostic(piege, essai, self._retour(essai))
        return None

    def parametre_inutilise(self) -> Diagnostic | None:
        lus = self._banc.textes[0].lectures if self._banc.textes else self._portrait.parametres
        inutilises = [nom for nom in self._portrait.parametres if nom not in lus]
        if not inutilises or not self.faux:
            return None
        piege = preciser(PARAMETRE_INUTILISE, parametre=inutilises[0])
        return Diagnostic(piege, self.faux[0], self._portrait.debut)

    def _retour(self, essai: Essai) -> Ligne | None:
        trace = self._banc.trace(essai)
        return trace.retour if trace else None

    def _dernier_affichage(self, essai: Essai) -> Ligne | None:
        trace = self._banc.trace(essai)
        return (
            next((pas.ligne for pas in reversed(trace.pas) if pas.affiche), None) if trace else None
        )

    def _lecture_de(self, noms: Sequence[str], essai: Essai) -> Ligne | None:
        """La première ligne exécutée qui cite ce nom, s’il n’y en a qu’un."""
        citations = ast.walk(self._arbre) if self._arbre and len(noms) == 1 else ()
        noeuds = [n for n in citations if isinstance(n, ast.Name) and n.id == noms[0]]
        lignes = (situer(n, self._portrait) for n in sorted(noeuds, key=lambda n: n.lineno))
        return next((t for t in lignes if t and self._banc.passe_par(essai, t)), None)


def _sort_toujours(bloc: list[ast.stmt]) -> bool:
    return any(
        isinstance(i, ast.Return)
        or (isinstance(i, ast.If) and _sort_toujours(i.body) and _sort_toujours(i.orelse))
        for i in bloc
    )
