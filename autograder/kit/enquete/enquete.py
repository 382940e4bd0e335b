"""Choisit la cause d’un échec, de la plus sûre à la moins sûre. Dans le doute, il n’y en a pas."""

from __future__ import annotations

import difflib
from dataclasses import replace
from typing import Sequence

from ..expliquer.cas import Diagnostic, Essai, preciser
from ..expliquer.pieges_communs import AFFICHAGE_EN_TROP, RETURN_OUBLIE, RETURN_SANS_PRINT
from .banc import Banc
from .cas_vide import cause_du_vide
from .constats import Constats
from .diagnostics import Signes
from .differences import difference_commune
from .fautes import CAS_VIDE, DEUX_PISTES, FAUTES_DECISIVES
from .recherche import Recherche, Reparation
from .regles import INCIDENTS_EVIDENTS

# En pas comptés, selon ce que l’on sait déjà : à un piège reconnu, il ne manque que sa ligne. Un
# élève attend sa réponse, un professeur celles de toute une classe.
_BUDGETS_D_UNE_VERIFICATION = {"rien": 400_000, "indice": 400_000, "long": 100_000, "piege": 64_000}
_BUDGETS_D_UNE_CORRECTION = {"rien": 28_000, "indice": 10_000, "long": 8_000, "piege": 4_000}
# En dessous de ce poids, la description d’une retouche en dit moins qu’un diagnostic écrit.
_POIDS_D_UNE_FAUTE_PRECISE = 7
_SANS_RECHERCHE = (*INCIDENTS_EVIDENTS, AFFICHAGE_EN_TROP.code, RETURN_SANS_PRINT.code)


class Enquete:
    """`manques` va de l’essai le plus simple au moins simple."""

    def __init__(self, banc: Banc, manques: Sequence[Essai]) -> None:
        self._banc, self._manques = banc, manques
        self._essai, self._resultat = manques[0], banc.epreuve.resultat
        self._comparable = banc.epreuve.un_seul_resultat and self._resultat in (
            "renvoyee",
            "argument",
        )
        self._signes = Signes(banc, manques)
        self._constats = Constats(banc, manques)
        a_la_correction = not all(essai.visible for essai in banc.epreuve.essais)
        self._budgets = (
            _BUDGETS_D_UNE_CORRECTION if a_la_correction else _BUDGETS_D_UNE_VERIFICATION
        )

    def conclure(self) -> Diagnostic | None:
        signes = self._signes
        if self._essai.observation.trop_long:
            # L’élève a déjà attendu la fin d’un appel interminable.
            return self._reparer(signes.boucle_sans_fin(), "long")
        certain = self._certitude()
        if certain is not None:
            return certain
        piege = signes.piege_de_l_exercice()
        if piege is not None:
            return self._situer(piege)
        indice = self._indice()
        if indice is not None and indice.piege.code in _SANS_RECHERCHE:
            return indice
        return self._reparer(indice, "indice" if indice else "rien") or self._dernier_recours()

    def _certitude(self) -> Diagnostic | None:
        signes = self._signes
        certain = signes.prototype() or signes.append_affecte() or signes.donnee_ecrasee()
        if certain or self._resultat in ("affiche", "autre"):
            return certain
        return (
            (signes.affiche_sans_renvoyer() if self._resultat == "renvoyee" else None)
            or signes.memoire_des_appels()
            or signes.relecture()
            or signes.variable_globale()
        )

    def _indice(self) -> Diagnostic | None:
        """Ce que l’on dirait sans chercher de réparation."""
        signes, constats = self._signes, self._constats
        erreurs = [essai for essai in self._manques if essai.incident]
        indice = cause_du_vide(self._banc, self._manques, self._essai)
        if indice is not None:
            # Une erreur sur des données ordinaires compte plus que le cas vide.
            erreurs = [essai for essai in erreurs if not essai.cas.vides]
            indice = None if erreurs and signes.incident(erreurs[0]) else indice
        if self._resultat == "affiche":
            indice = signes.affichage()
        elif self._essai.exact:
            return signes.argument_modifie()
        indice = indice or constats.maladresse()
        if indice or erreurs:
            return indice or signes.incident(erreurs[0])
        if self._resultat == "renvoyee":
            return signes.return_oublie() or (
                signes.type_du_resultat() if self._comparable else None
            )
        return None

    def _dernier_recours(self) -> Diagnostic | None:
        signes, constats = self._signes, self._constats
        constat = (
            constats.variable_apres_sa_boucle()
            or constats.condition_figee()
            or constats.boucle_ecourtee()
            or signes.parametre_inutilise()
            or constats.variable_inutilisee()
        )
        if constat or not self._comparable:
            return constat
        constante = constats.reponse_constante() if self._resultat == "renvoyee" else None
        return constante or difference_commune(self._banc, signes.faux)

    def _chercher(self, connu: str) -> list[Reparation]:
        self._banc.budget = self._budgets[connu]
        return Recherche(self._banc, self._manques).reparations(en_deux_temps=connu == "rien")

    def _situer(self, piege: Diagnostic) -> Diagnostic:
        """Une réparation sans rivale donne sa ligne au piège ; décisive, elle le dément."""
        reparations = self._chercher("piege")
        if len(reparations) != 1:
            return piege
        retouche = reparations[0].retouches[0]
        if retouche.faute in FAUTES_DECISIVES:
            return self._raconter(reparations[0])
        if retouche.faute is CAS_VIDE or not self._banc.passe_par(piege.essai, retouche.ligne):
            return piege
        return replace(piege, ligne=retouche.ligne, retouche=_ecrire(reparations[0]))

    def _reparer(self, indice: Diagnostic | None, connu: str) -> Diagnostic | None:
        reparations = self._chercher(connu)
        if not reparations:
            return indice
        # Entre des réparations qui se valent, celle de la ligne déjà soupçonnée l’emporte.
        sur_place = [r for r in reparations if indice and r.retouches[0].ligne == indice.ligne]
        meilleure = (sur_place or reparations)[0]
        retouche = meilleure.retouches[0]
        if retouche.faute in (CAS_VIDE, RETURN_OUBLIE):
            oubli = self._oubli(meilleure) or indice
            return oubli and replace(oubli, retouche=_ecrire(meilleure))
        vague = retouche.poids < _POIDS_D_UNE_FAUTE_PRECISE
        if indice is not None:
            if sur_place and (vague or _dit_mieux(indice, retouche.faute in FAUTES_DECISIVES)):
                return replace(indice, retouche=_ecrire(meilleure))
            # Quand seul le cas vide échoue, bien des retouches le réparent par accident.
            fragile = all(e.cas.vides and e.sans_resultat for e in self._manques)
            if (vague or fragile) and indice.piege.code == CAS_VIDE.code:
                return indice
        if sur_place or len(reparations) == 1:
            return self._raconter(meilleure)
        return self._hesiter(reparations) or indice

    def _oubli(self, reparation: Reparation) -> Diagnostic | None:
        """Une ligne qui manque ne se cite pas : on dit ce que son absence a causé."""
        vide = cause_du_vide(self._banc, self._manques, reparation.essai)
        if reparation.retouches[0].faute is CAS_VIDE:
            return vide
        seuls = all(essai.cas.vides for essai in self._manques)
        return vide if vide and seuls else self._signes.return_oublie()

    def _raconter(self, reparation: Reparation) -> Diagnostic:
        retouche = reparation.retouches[0]
        piege = preciser(retouche.faute, extrait=retouche.texte.extrait(retouche.noeud))
        if len(reparation.retouches) > 1 or not reparation.complete:
            piege = replace(piege, conseil=f"{piege.conseil} Il restera ensuite une autre faute.")
        return Diagnostic(piege, reparation.essai, retouche.ligne, _ecrire(reparation))

    def _hesiter(self, reparations: list[Reparation]) -> Diagnostic | None:
        retouches = sorted((r.retouches[0] for r in reparations), key=lambda r: r.ligne.numero)
        essai = reparations[0].essai
        if len(retouches) > 2 or not all(self._banc.passe_par(essai, r.ligne) for r in retouches):
            return None
        premiere, seconde = (
            f"`{r.texte.extrait(r.noeud)}` (ligne {r.ligne.numero})" for r in retouches
        )
        piege = preciser(DEUX_PISTES, premiere=premiere, seconde=seconde)
        return Diagnostic(piege, essai, None, "\nou bien\n".join(map(_ecrire, reparations)))


def _dit_mieux(indice: Diagnostic, decisive: bool) -> bool:
    """Sur sa ligne, un diagnostic écrit à la main vaut mieux, sauf s’il ne dit que le symptôme."""
    symptomes = ("indice-hors-limites", "boucle-sans-fin", "return-oublie", "types-incompatibles")
    return not decisive and indice.piege.code not in symptomes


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
