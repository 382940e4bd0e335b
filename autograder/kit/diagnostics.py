"""Cherche la cause d’un échec. Dans le doute, il n’y a pas de diagnostic."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, replace
from typing import Callable, Sequence

from .affichage import accorder
from .cas import Essai, Piege
from .incidents import piege_de_l_incident
from .observation import Ligne, Portrait
from .pieges_communs import (
    ACCUMULATEUR_HORS_FONCTION,
    AFFICHAGE_EN_TROP,
    APPEND_AFFECTE,
    ARGUMENT_MODIFIE,
    BOUCLE_SANS_FIN,
    COMPTEUR_REINITIALISE,
    NOMBRE_DE_PARAMETRES,
    PARAMETRE_INUTILISE,
    PARAMETRE_REMPLACE,
    PRINT_SANS_RETURN,
    RETURN_DANS_BOUCLE,
    RETURN_OUBLIE,
    RETURN_SANS_PRINT,
    TOTAL_ECRASE,
    TROUS_RESTANTS,
    TYPE_DU_RESULTAT,
    VARIABLE_GLOBALE,
)
from .relecture import (
    append_affecte,
    lire_fonction,
    parametre_remplace,
    peut_finir_sans_return,
    resultat_remis_a_zero,
    return_au_premier_tour,
    situer,
    total_ecrase,
    trou_restant,
)

NOMS_DES_TYPES = {
    bool: "un booléen",
    int: "un nombre",
    float: "un nombre",
    str: "une chaîne de caractères",
    list: "une liste",
    tuple: "un p-uplet",
    dict: "un dictionnaire",
    set: "un ensemble",
}


@dataclass(frozen=True)
class Diagnostic:
    """Un piège, l’essai qui le montre le mieux et, si on la connaît, la ligne fautive."""

    piege: Piege
    essai: Essai
    ligne: Ligne | None = None


def preciser(piege: Piege, **details: str) -> Piege:
    """Le même piège, dont les phrases citent les noms de l’élève."""
    cause, conseil = piege.cause.format(**details), piege.conseil.format(**details)
    return replace(piege, cause=cause, conseil=conseil)


class Enquete:
    """Examine les essais d’une fonction, de la cause la plus sûre à la moins sûre.

    `varie(essai)` rejoue l’essai et dit si le résultat change d’une fois à l’autre.
    """

    def __init__(
        self, essais: Sequence[Essai], portrait: Portrait, varie: Callable[[Essai], bool]
    ) -> None:
        self._essais = essais
        self._portrait = portrait
        self._varie = varie
        self._arbre = lire_fonction(portrait)
        manques = [essai for essai in essais if not essai.reussi]
        # Un exemple de l’énoncé parle mieux qu’un cas caché ; parmi ceux-ci, le plus court.
        self._manques = sorted(manques, key=lambda e: 0 if e.visible else len(repr(e.arguments)))
        self._faux = [e for e in self._manques if not e.exact and e.incident is None]
        trop_longs = [essai for essai in manques if essai.observation.trop_long]
        self.essai_a_montrer = (trop_longs or self._manques)[0]

    def conclure(self, pieges: Sequence[Piege]) -> Diagnostic | None:
        if self.essai_a_montrer.observation.trop_long:
            return self._trous() or self._boucle_sans_fin()
        return (
            self._prototype()
            or self._trous()
            or self._append_affecte()
            or self._rien_renvoye()
            or self._memoire_des_appels()
            or self._relecture()
            or self._variable_globale()
            or self._piege_de_l_exercice(pieges)
            or self._incident()
            or self._argument_modifie()
            or self._type_du_resultat()
            or self._parametre_inutilise()
        )

    def conclure_sur_un_programme(self, pieges: Sequence[Piege]) -> Diagnostic | None:
        """Comme `conclure`, quand le résultat est ce qui s’affiche."""
        if self.essai_a_montrer.observation.trop_long:
            return self._trous() or self._boucle_sans_fin()
        return (
            self._trous()
            or self._append_affecte()
            or self._piege_de_l_exercice(pieges)
            or self._incident()
            or self._affichage()
        )

    def _retenir(
        self, piege: Piege, essai: Essai | None = None, noeud: ast.stmt | ast.expr | None = None
    ) -> Diagnostic:
        ligne = None if noeud is None else situer(noeud, self._portrait)
        return Diagnostic(piege, essai or self.essai_a_montrer, ligne)

    def _boucle_sans_fin(self) -> Diagnostic | None:
        noeuds = ast.walk(self._arbre) if self._arbre else ()
        boucles = [noeud for noeud in noeuds if isinstance(noeud, ast.While)]
        if not boucles:
            return None
        return self._retenir(BOUCLE_SANS_FIN, noeud=boucles[0] if len(boucles) == 1 else None)

    def _affichage(self) -> Diagnostic | None:
        essai = self.essai_a_montrer
        if not essai.obtenu and str(essai.observation.valeur) == essai.attendu:
            return self._retenir(RETURN_SANS_PRINT)
        if all(manque.exact for manque in self._manques):
            return self._retenir(AFFICHAGE_EN_TROP)
        return None

    def _prototype(self) -> Diagnostic | None:
        arite, essai = self._portrait.arite, self.essai_a_montrer
        # Un appel refusé d’emblée n’a traversé aucune ligne de l’élève.
        if arite is None or essai.incident is None or essai.incident.ligne is not None:
            return None
        if essai.incident.nature != "TypeError":
            return None
        piege = preciser(
            NOMBRE_DE_PARAMETRES,
            arguments=accorder(len(essai.arguments), "argument"),
            parametres=accorder(len(self._portrait.parametres), "paramètre"),
        )
        return Diagnostic(piege, essai, self._portrait.debut)

    def _trous(self) -> Diagnostic | None:
        trou = trou_restant(self._arbre) if self._arbre else None
        return None if trou is None else self._retenir(TROUS_RESTANTS, noeud=trou)

    def _append_affecte(self) -> Diagnostic | None:
        affectation = append_affecte(self._arbre) if self._arbre else None
        return None if affectation is None else self._retenir(APPEND_AFFECTE, noeud=affectation)

    def _rien_renvoye(self) -> Diagnostic | None:
        if not self._faux or any(essai.obtenu is not None for essai in self._faux):
            return None
        for essai in self._faux:
            reponse = re.escape(str(essai.attendu))
            affichee = essai.attendu != "" and re.search(
                rf"(?<!\w){reponse}\s*$", essai.observation.affiche
            )
            if affichee and not self._renvoie_parfois_le_resultat():
                return self._retenir(PRINT_SANS_RETURN, essai)
        if self._arbre and peut_finir_sans_return(self._arbre):
            attend_none = any(essai.attendu is None for essai in self._essais)
            if not attend_none or not self._cite(ast.Return):
                return self._retenir(RETURN_OUBLIE, self._faux[0])
        return None

    def _renvoie_parfois_le_resultat(self) -> bool:
        return any(essai.exact and essai.obtenu for essai in self._essais)

    def _cite(self, nature: type[ast.AST]) -> bool:
        noeuds = ast.walk(self._arbre) if self._arbre else ()
        return any(isinstance(noeud, nature) for noeud in noeuds)

    def _memoire_des_appels(self) -> Diagnostic | None:
        arite = self._portrait.arite
        peut_retenir = self._portrait.globales or (arite is not None and arite[0] < arite[1])
        au_hasard = {"random", "choice", "randint", "shuffle", "time"} & set(self._portrait.noms)
        if peut_retenir and not au_hasard:
            for essai in self._faux[:3]:
                if self._varie(essai):
                    return self._retenir(ACCUMULATEUR_HORS_FONCTION, essai)
        return None

    def _relecture(self) -> Diagnostic | None:
        if self._arbre is None or not self._faux:
            return None
        for chercher, piege in (
            (parametre_remplace, PARAMETRE_REMPLACE),
            (return_au_premier_tour, RETURN_DANS_BOUCLE),
            (resultat_remis_a_zero, COMPTEUR_REINITIALISE),
            (total_ecrase, TOTAL_ECRASE),
        ):
            instruction = chercher(self._arbre)
            if instruction is not None:
                # Sur une entrée vide, la boucle ne tourne pas : l’exemple ne montrerait rien.
                parlants = [e for e in self._faux if e.obtenu is not None or all(e.arguments)]
                return self._retenir(piege, (parlants or self._faux)[0], instruction)
        return None

    def _variable_globale(self) -> Diagnostic | None:
        inutilises, globales = self._portrait.inutilises, self._portrait.globales
        # Une constante, comme `ALPHABET`, se lit à bon droit : elle ne remplace pas le paramètre.
        if len(inutilises) == 1 and len(globales) == 1 and not globales[0].isupper():
            piege = preciser(VARIABLE_GLOBALE, globale=globales[0], parametre=inutilises[0])
            return self._retenir(piege)
        return None

    def _piege_de_l_exercice(self, pieges: Sequence[Piege]) -> Diagnostic | None:
        for piege in pieges:
            if piege.reconnu(self._essais, self._portrait):
                cites = [essai for essai in self._manques if piege.code in essai.cas.pieges]
                return self._retenir(piege, cites[0] if cites else None)
        return None

    def _incident(self) -> Diagnostic | None:
        incident = self.essai_a_montrer.incident
        piege = None if incident is None else piege_de_l_incident(incident)
        return None if piege is None else self._retenir(piege)

    def _argument_modifie(self) -> Diagnostic | None:
        if self.essai_a_montrer.exact:
            return self._retenir(ARGUMENT_MODIFIE)
        return None

    def _type_du_resultat(self) -> Diagnostic | None:
        attendus = {NOMS_DES_TYPES.get(type(essai.attendu)) for essai in self._essais}
        obtenus = {NOMS_DES_TYPES.get(type(essai.obtenu)) for essai in self._faux}
        if len(obtenus) != 1 or obtenus & (attendus | {None}):
            return None
        for essai in self._faux:
            if type(essai.attendu) in NOMS_DES_TYPES:
                obtenu, attendu = (NOMS_DES_TYPES[type(v)] for v in (essai.obtenu, essai.attendu))
                piege = preciser(TYPE_DU_RESULTAT, obtenu=obtenu, attendu=attendu)
                return self._retenir(piege, essai)
        return None

    def _parametre_inutilise(self) -> Diagnostic | None:
        if not self._portrait.inutilises or not self._faux:
            return None
        piege = preciser(PARAMETRE_INUTILISE, parametre=self._portrait.inutilises[0])
        return self._retenir(piege, self._faux[0])
