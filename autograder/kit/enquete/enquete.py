"""Le seul passage par où une cause arrive à l’élève. Dans le doute, il n’y en a pas.

Chaque source ne fournit que des soupçons, dont elle a vu les signes dans les essais. Un soupçon ne
passe que si sa ligne a été exécutée, si son conseil, quand il prescrit un geste, a été suivi avec
profit, et si aucune réparation sûre ne raconte une autre histoire.
"""

from __future__ import annotations

import difflib
from dataclasses import replace
from functools import cached_property
from typing import Iterator, Sequence

from ..expliquer.cas import Diagnostic, Essai
from ..expliquer.pieges_communs import AFFICHAGE_EN_TROP, NOMBRE_DE_PARAMETRES
from .banc import Banc
from .cas_vide import cause_du_vide
from .constats import Constats
from .decisions import decision_fautive
from .diagnostics import Signes
from .differences import difference_commune
from .erreurs_connues import (
    DONNEE_ECRASEE,
    PRINT_SANS_RETURN,
    RETURN_OUBLIE,
    RETURN_SANS_PRINT,
)
from .fautes import CAS_VIDE, COMPARAISON_INCOMPLETE, ETOURDERIES, MAUVAISE_VALEUR, RESULTAT_PERDU
from .pieges import pieges_reconnus
from .recherche import Recherche, Reparation
from .regles import INCIDENTS_EVIDENTS

# En pas comptés, selon ce que l’on sait déjà : pour un élève, qui attend sa réponse, puis pour un
# professeur, qui attend celles de toute une classe.
_BUDGETS = {
    "rien": (400_000, 24_000),
    "indice": (400_000, 10_000),
    "long": (100_000, 8_000),
    "piege": (100_000, 6_000),
    "decision": (100_000, 0),
}
# En dessous de ce poids, la description d’une retouche en dit moins qu’un soupçon sur sa ligne.
_POIDS_D_UNE_FAUTE_PRECISE = 7
# Ce qui se lit tout entier dans l’essai : une réparation n’y apprendrait rien.
_EVIDENCES = (
    *INCIDENTS_EVIDENTS,
    *(
        p.code
        for p in (
            AFFICHAGE_EN_TROP,
            DONNEE_ECRASEE,
            NOMBRE_DE_PARAMETRES,
            PRINT_SANS_RETURN,
            RETURN_SANS_PRINT,
        )
    ),
)
# Ceux-là disent ce qui arrive, et une réparation dit pourquoi.
_SYMPTOMES = (
    "boucle-quittee-au-premier-tour",
    "boucle-sans-fin",
    "indice-hors-limites",
    "return-oublie",
    "types-incompatibles",
    "valeur-none",
    "variable-sans-valeur",
)
# Une telle ligne est fautive, même si une retouche lointaine la contourne.
_MALADRESSES = (
    "ligne-sans-effet",
    "methode-sans-resultat",
    "parentheses-oubliees",
    "resultat-perdu",
)
_SANS_ACCIDENT = (COMPARAISON_INCOMPLETE, PRINT_SANS_RETURN, RESULTAT_PERDU)


class Enquete:
    """`manques` va de l’essai le plus parlant au moins parlant."""

    def __init__(self, banc: Banc, manques: Sequence[Essai]) -> None:
        self._banc, self._manques, self._epreuve = banc, manques, banc.epreuve
        self._signes, self._constats = Signes(banc, manques), Constats(banc, manques)
        en_classe = all(essai.visible for essai in self._epreuve.essais)
        self._budgets = {connu: budgets[not en_classe] for connu, budgets in _BUDGETS.items()}

    def conclure(self) -> Diagnostic | None:
        soupcon = next(self._retenus(self._soupcons()), None)
        if soupcon and (soupcon.piege.code in _EVIDENCES or soupcon.confirme):
            return soupcon
        reparations = self._chercher(soupcon)
        # Entre des réparations qui se valent, celle de la ligne déjà soupçonnée l’emporte.
        sur_place = [r for r in reparations if soupcon and r.retouches[0].ligne == soupcon.ligne]
        for sure in (sur_place or reparations)[: bool(sur_place) or len(reparations) == 1]:
            cause = self._accorder(soupcon, sure) or self._raconter(sure)
            if cause is not None:
                return cause
        if soupcon and (soupcon.ligne or all(self._accorder(soupcon, r) for r in reparations)):
            return soupcon
        return next(self._retenus(self._derniers_recours()), None)

    def _retenus(self, soupcons: Iterator[Diagnostic | None]) -> Iterator[Diagnostic]:
        for soupcon in filter(None, soupcons):
            if not soupcon.piege.remedes:
                yield soupcon
                continue
            remede = self._recherche.remede(soupcon)
            if remede is not None:
                yield replace(self._situer(soupcon, remede), confirme=remede.complete)

    @cached_property
    def _recherche(self) -> Recherche:
        return Recherche(self._banc, self._manques)

    def _chercher(self, soupcon: Diagnostic | None) -> list[Reparation]:
        connu = "rien" if soupcon is None else "indice" if soupcon.ligne else "piege"
        connu = "long" if self._manques[0].observation.trop_long else connu
        self._banc.budget = self._budgets[connu]
        return self._recherche.reparations(en_deux_temps=connu == "rien")

    def _soupcons(self) -> Iterator[Diagnostic | None]:
        """Du plus sûr au moins sûr."""
        signes, epreuve, essai = self._signes, self._epreuve, self._manques[0]
        if essai.observation.trop_long:
            yield signes.boucle_sans_fin()
            return
        yield signes.prototype() or signes.donnee_ecrasee()
        if epreuve.resultat == "renvoyee":
            yield signes.affiche_sans_renvoyer()
        if epreuve.resultat in ("renvoyee", "argument"):
            yield signes.memoire_des_appels()
            yield from signes.return_du_premier_tour()
        yield from pieges_reconnus(epreuve, self._manques, dans_le_texte=True)
        yield from pieges_reconnus(epreuve, self._manques, dans_le_texte=False)
        if epreuve.resultat == "affiche":
            yield signes.affichage()
        elif essai.exact:
            yield signes.argument_modifie()
            return
        if all(manque.cas.vides for manque in self._manques):
            yield cause_du_vide(self._banc, self._manques, essai)
        # Certaines maladresses ne se voient qu’aux types, que l’on apprend en rejouant les essais.
        self._banc.originaux([manque.cas for manque in self._manques[:2] if not manque.incident])
        yield self._constats.maladresse()
        # Une exception sur le cas vide ne doit pas cacher la faute que montrent les autres essais.
        parlants = [e for e in self._manques if not e.cas.vides] or self._manques
        for erreur in [e for e in parlants if e.incident][:1]:
            yield from signes.incident(erreur)
        if epreuve.resultat == "renvoyee":
            yield signes.return_oublie()
            if epreuve.un_seul_resultat and not any(essai.incident for essai in parlants):
                yield signes.type_du_resultat()

    def _derniers_recours(self) -> Iterator[Diagnostic | None]:
        signes, constats, epreuve = self._signes, self._constats, self._epreuve
        if self._manques[0].observation.trop_long:
            return
        yield constats.variable_apres_sa_boucle()
        yield constats.boucle_sans_tour()
        ordinaires = [essai.exact for essai in epreuve.essais if not essai.cas.vides]
        for essai in self._manques if 2 * sum(ordinaires) >= len(ordinaires) else ():
            yield cause_du_vide(self._banc, self._manques, essai) if essai.cas.vides else None
        self._banc.budget = max(self._banc.budget, self._budgets["decision"])
        yield decision_fautive(self._banc, signes.faux)
        yield signes.parametre_inutilise()
        if epreuve.un_seul_resultat and epreuve.resultat in ("renvoyee", "argument"):
            yield constats.reponse_constante() if epreuve.resultat == "renvoyee" else None
            yield difference_commune(self._banc, signes.faux)

    def _accorder(self, soupcon: Diagnostic | None, reparation: Reparation) -> Diagnostic | None:
        """Le soupçon, avec cette réparation, s’il raconte la même histoire qu’elle, et mieux."""
        if soupcon is None:
            return None
        retouche, piege = reparation.retouches[0], soupcon.piege
        vague = retouche.poids < _POIDS_D_UNE_FAUTE_PRECISE
        etourderie = any(retouche.faute is faute for faute in ETOURDERIES)
        if piege.remedes:
            # Son conseil aide déjà : il faut, pour le détrôner, une faute précise ou sur sa ligne.
            return soupcon if vague and soupcon.ligne != retouche.ligne else None
        if vague and piege.code in _MALADRESSES and soupcon.ligne != retouche.ligne:
            return soupcon
        if piege.code == CAS_VIDE.code:
            # Quand seul le cas vide échoue, bien des retouches le réparent par accident.
            fragile = all(essai.sans_resultat for essai in self._manques)
            accord = vague or (fragile and retouche.faute not in _SANS_ACCIDENT)
        elif soupcon.ligne is None:
            accord = not etourderie or piege.si is not None
            if not accord and (piege.signe or piege.imite):
                # Ce piège décrit le résultat, qui est bien celui-là ; le conseil vient de l’essai.
                dite = retouche.texte.preciser(retouche.faute, retouche.noeud)
                piege = replace(piege, cause=f"{piege.cause} {dite.cause}", conseil=dite.conseil)
                return self._situer(replace(soupcon, piege=piege), reparation)
        else:
            mieux = piege.code not in _SYMPTOMES and (not etourderie or piege.code == "nom-inconnu")
            accord = soupcon.ligne == retouche.ligne and (vague or mieux)
        return self._situer(soupcon, reparation) if accord else None

    def _situer(self, soupcon: Diagnostic, reparation: Reparation) -> Diagnostic:
        retouche = reparation.retouches[0]
        ajoutee = retouche.faute in (CAS_VIDE, RETURN_OUBLIE)
        vue = not ajoutee and self._banc.passe_par(soupcon.essai, retouche.ligne)
        ligne = soupcon.ligne or (retouche.ligne if vue else None)
        return _avec(replace(soupcon, ligne=ligne), reparation)

    def _raconter(self, reparation: Reparation) -> Diagnostic | None:
        retouche, incident, cause = reparation.retouches[0], reparation.essai.incident, None
        # Une ligne qui manque ne se cite pas : on dit ce que son absence a causé.
        if retouche.faute is CAS_VIDE:
            cause = cause_du_vide(self._banc, self._manques, reparation.essai)
        elif retouche.faute is RETURN_OUBLIE:
            cause = self._signes.return_oublie()
        elif retouche.faute is MAUVAISE_VALEUR and incident and "Unbound" in incident.nature:
            # Se passer d’une variable lue trop tôt ne dit pas ce qui lui manque.
            cause = list(self._signes.incident(reparation.essai))[-1]
        else:
            piege = retouche.texte.preciser(retouche.faute, retouche.noeud)
            cause = Diagnostic(piege, reparation.essai, retouche.ligne)
            if retouche.faute is MAUVAISE_VALEUR:
                constat = self._constats.variable_apres_sa_boucle()
                cause = constat if constat and constat.ligne == cause.ligne else cause
        return cause and _avec(cause, reparation)


def _avec(cause: Diagnostic, reparation: Reparation) -> Diagnostic:
    piege = cause.piege
    if len(reparation.retouches) > 1 or not reparation.complete:
        # L’élève qui suit le conseil peut faire mieux que la retouche essayée.
        piege = replace(piege, conseil=f"{piege.conseil} Il restera peut-être une autre faute.")
    return replace(cause, piege=piege, retouche=_ecrire(reparation))


def _ecrire(reparation: Reparation) -> str:
    """Pour le professeur : les lignes retirées (`-`) et les lignes ajoutées (`+`)."""
    lignes: list[str] = []
    for texte in dict.fromkeys(retouche.texte for retouche in reparation.retouches):
        avant = texte.definition.texte.splitlines()
        apres = texte.retouchee(reparation.retouches).texte.splitlines()
        # Une ligne déplacée ne se comprend qu’avec ses voisines.
        voisines = int(sorted(avant) == sorted(apres))
        ecarts = list(difflib.unified_diff(avant, apres, n=voisines, lineterm=""))[2:]
        lignes += [f"{ligne[0]} {ligne[1:].rstrip()}" for ligne in ecarts if ligne[0] != "@"]
    if not reparation.complete:
        lignes.append("(d’autres essais échouent encore)")
    return "\n".join(lignes)
