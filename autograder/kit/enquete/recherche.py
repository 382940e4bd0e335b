"""Trouve la ligne fautive en la réparant : quelle petite retouche fait réussir tous les essais ?"""

from __future__ import annotations

import ast
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Iterator, Sequence

from ..expliquer.cas import Cas, Diagnostic, Essai
from ..expliquer.verdict import est_du_corrige
from ..observer.ecart import Definition
from .banc import Banc, Rejeu
from .erreurs_connues import PRINT_SANS_RETURN, RETURN_OUBLIE
from .fautes import (
    CAS_D_EGALITE,
    CAS_VIDE,
    COMPARAISON_INCOMPLETE,
    ELSE_MAL_ALIGNE,
    NOM_ETRANGER,
    RESULTAT_NON_AFFICHE,
    TEST_DE_NONE,
)
from .retouches_expressions import retouches_d_expression
from .retouches_instructions import gardes_du_cas_vide, retouches_d_instruction
from .texte import Retouche

# Autant d’essais manqués que de réussis ; les autres ne servent qu’à confirmer une réparation.
_EXEMPLES_EXAMINES, _CAS_EXAMINES = 6, 2
_CAS_DE_CONFIRMATION = 3
# Une piste trouvée à la fin du budget mérite encore d’être vérifiée.
_CREDIT_PAR_CAS, _CREDIT_PAR_CONFIRMATION = 700, 3000
_PREMIER_LOT, _VARIANTES_PAR_LOT = 6, 16
_PROGRES_POURSUIVIS, _REMEDES_ESSAYES = 3, 12
# Une réparation moins vraisemblable que cette fraction de la meilleure ne fait pas douter d’elle.
_RIVALE = 0.85
# D’autres retouches gagnent trop souvent quelques essais par accident.
_FAUTES_SANS_HASARD = (
    CAS_D_EGALITE,
    COMPARAISON_INCOMPLETE,
    ELSE_MAL_ALIGNE,
    NOM_ETRANGER,
    TEST_DE_NONE,
)


@dataclass(frozen=True)
class Reparation:
    """Des retouches qui, ensemble, rendent justes tous les résultats, ou seulement certains.

    La première est celle dont on parle ; `essai` est un essai manqué qui passe par sa ligne.
    """

    retouches: tuple[Retouche, ...]
    essai: Essai
    vraisemblance: float
    complete: bool = True


@dataclass(frozen=True)
class _Piste:
    retouches: tuple[Retouche, ...]
    rejeux: list[Rejeu]

    @property
    def poids(self) -> float:
        return self.retouches[-1].poids


class Recherche:
    """Essaie les retouches, des plus fréquentes aux plus rares, tant que le banc a du budget."""

    def __init__(self, banc: Banc, manques: Sequence[Essai]) -> None:
        self._banc = banc
        epreuve = banc.epreuve
        reussis = sorted((e for e in epreuve.essais if e.exact), key=lambda e: e.cas.taille)
        self._au_notebook = au_notebook = all(essai.visible for essai in epreuve.essais)
        nombre = _EXEMPLES_EXAMINES if au_notebook else _CAS_EXAMINES
        examines = [*_varies(manques, nombre), *reussis[:nombre]]
        # Un programme trop long interrompt la série : il passe en dernier.
        examines.sort(key=lambda essai: essai.observation.trop_long)
        self._avant = banc.originaux([essai.cas for essai in examines])
        self._fidele = len(self._avant) == len(examines) and all(
            essai.se_retrouve_dans(rejeu.essai) for essai, rejeu in zip(examines, self._avant)
        )
        self._cas = [essai.cas for essai in examines]
        joues = [essai.cas for essai in epreuve.essais]
        non_joues = [cas for cas in epreuve.cas if cas not in joues]
        groupes = [[e.cas for e in tous if e.cas not in self._cas] for tous in (manques, reussis)]
        exemples = [essai.cas for essai in epreuve.essais if essai.visible]
        self._autres = [cas for cas in exemples if cas not in self._cas]
        for groupe in (*groupes, non_joues):
            self._autres += _espaces([c for c in groupe if c not in exemples], _CAS_DE_CONFIRMATION)
        self._originaux = {essai.cas: essai for essai in examines}
        # Modifier son argument est un autre défaut, qui ne doit pas cacher celui que l’on cherche.
        self._indulgente = any(e.observation.arguments_apres for e in epreuve.essais)
        self._manques = [rejeu for rejeu in self._avant if not self._juste(rejeu)]
        self._progres: list[_Piste] = []

    def remede(self, soupcon: Diagnostic) -> Reparation | None:
        """Suit le conseil de ce soupçon : la meilleure de ses retouches, si l’une d’elles aide."""
        remedes = [r for r in self._possibles if r.faute.code in soupcon.piege.remedes]
        visee = soupcon.ligne.texte if soupcon.ligne else ""
        remedes.sort(key=lambda retouche: retouche.texte.extrait(retouche.noeud) not in visee)
        utiles = []
        for retouche in remedes[:_REMEDES_ESSAYES]:
            for piste in self._essayer([(retouche,)], self._cas, _CREDIT_PAR_CONFIRMATION):
                # Les signes ont déjà parlé : à la correction, il n’en faut pas davantage.
                if self._repare_tout(piste) and (not self._au_notebook or self._confirmee(piste)):
                    return Reparation(piste.retouches, soupcon.essai, piste.poids)
                utiles += [piste] if self._aide(piste) else []
        if not utiles:
            return None
        piste = max(utiles, key=self._part_reparee)
        return Reparation(piste.retouches, soupcon.essai, piste.poids, complete=False)

    def _aide(self, piste: _Piste) -> bool:
        """Elle répare la moitié des essais manqués, ou en débloque un sans en perdre aucun."""
        couples = zip(self._avant, piste.rejeux)
        debloque = any(a.essai.sans_resultat and not b.essai.sans_resultat for a, b in couples)
        if len(piste.rejeux) < len(self._cas) or not self._manques:
            return False
        return self._part_reparee(piste) >= 0.5 or (debloque and self._progresse(piste))

    def _repare_tout(self, piste: _Piste) -> bool:
        return len(piste.rejeux) == len(self._cas) and all(map(self._juste, piste.rejeux))

    @cached_property
    def _possibles(self) -> list[Retouche]:
        affiche = self._banc.epreuve.resultat == "affiche"
        hors_sujet = (PRINT_SANS_RETURN, RETURN_OUBLIE) if affiche else (RESULTAT_NON_AFFICHE,)
        retouches = [r for r in self._retouches() if not any(r.faute is f for f in hors_sujet)]
        return sorted(retouches, key=lambda retouche: -retouche.poids)

    def reparations(self, en_deux_temps: bool) -> list[Reparation]:
        """Les meilleures, une par ligne : s’il y en a plusieurs, rien ne les départage."""
        if not self._fidele or not self._manques:
            return []
        retouches = self._possibles
        trouvees = self._departager(self._explorer((), retouches, self._manques))
        # Tant qu’une seule retouche peut encore suffire, une demi-réparation ne prouve rien.
        if trouvees or not en_deux_temps or self._banc.budget <= 0:
            return trouvees
        progres = sorted(self._progres, key=lambda p: -p.poids - 6 * self._part_reparee(p))
        for piste in progres[:_PROGRES_POURSUIVIS]:
            restants = [rejeu for rejeu in piste.rejeux if not self._juste(rejeu)]
            premiere = piste.retouches[0]
            suites = [r for r in retouches if r.poids >= 5 and not r.chevauche(premiere)]
            trouvees = self._departager(self._explorer(piste.retouches, suites, restants))
            if trouvees:
                return trouvees[:1]
        return self._partielle(progres)

    def _juste(self, rejeu: Rejeu) -> bool:
        return rejeu.essai.reussi or (self._indulgente and rejeu.essai.exact)

    def _retouches(self) -> Iterator[Retouche]:
        """Celles des lignes qui ont servi dans un essai manqué."""
        servies = {ligne for rejeu in self._manques for ligne in rejeu.lignes}
        textes = self._banc.textes
        for texte in textes:
            fichier, debut = texte.definition.fichier, texte.definition.numero - 1
            if est_du_corrige(fichier):
                continue
            confiance = 1 if texte in self._banc.textes_de_la_cellule else 0.7
            for noeud in texte.noeuds[1:]:
                porteur = texte.englobant(noeud, ast.stmt)
                a_servi = (fichier, debut + porteur.lineno) in servies
                if isinstance(noeud, ast.FunctionDef) or (a_servi and noeud is porteur):
                    yield from _ponderees(retouches_d_instruction(texte, noeud), confiance)
                if a_servi and not isinstance(porteur, ast.FunctionDef):
                    yield from _ponderees(retouches_d_expression(texte, noeud), confiance)
        vides = {rang for rejeu in self._manques for rang in rejeu.essai.cas.vides}
        for texte in textes[:1]:
            yield from gardes_du_cas_vide(texte, sorted(vides))

    def _variante(self, retouches: Sequence[Retouche]) -> tuple[Definition, ...]:
        return tuple(texte.retouchee(retouches) for texte in self._banc.textes)

    def _explorer(
        self, acquises: tuple[Retouche, ...], retouches: list[Retouche], manques: list[Rejeu]
    ) -> list[_Piste]:
        # Un essai minuscule réussit trop facilement par hasard pour servir de premier filtre.
        parlants = [rejeu for rejeu in manques if not rejeu.essai.cas.vides] or manques
        if not parlants:
            return []
        pivot = parlants[len(parlants) // 2]
        vues = {self._variante(acquises)}
        trouvees: list[_Piste] = []
        # Les premières sont les plus probables : inutile d’en essayer beaucoup à la fois.
        debuts = [0, *range(_PREMIER_LOT, len(retouches), _VARIANTES_PAR_LOT)][: len(retouches)]
        for debut, fin in zip(debuts, [*debuts[1:], len(retouches)]):
            seuil = (0.7 if self._au_notebook else _RIVALE) * max(
                map(self._vraisemblance, trouvees), default=0
            )
            if self._banc.budget <= 0 or retouches[debut].poids < seuil:
                break
            lot = []
            for retouche in retouches[debut:fin]:
                variante = self._variante((*acquises, retouche))
                if variante not in vues:
                    vues.add(variante)
                    lot.append((*acquises, retouche))
            for piste in self._filtrer(lot, pivot.essai):
                if self._compte_encore(piste, trouvees) and self._confirmee(piste):
                    trouvees.append(piste)
        return trouvees

    def _essayer(
        self, lot: Sequence[tuple[Retouche, ...]], cas: Sequence[Cas], credit_par_cas: int = 0
    ) -> list[_Piste]:
        variantes = [self._variante(retouches) for retouches in lot]
        series = self._banc.essayer(variantes, cas, credit_par_cas * len(cas))
        return [_Piste(retouches, rejeux) for retouches, rejeux in zip(lot, series) if rejeux]

    def _filtrer(self, lot: list[tuple[Retouche, ...]], pivot: Essai) -> list[_Piste]:
        retenues = [p.retouches for p in self._essayer(lot, [pivot.cas]) if self._avance(p, pivot)]
        pistes = self._essayer(retenues, self._cas, _CREDIT_PAR_CAS)
        pistes = [piste for piste in pistes if len(piste.rejeux) == len(self._cas)]
        self._progres += [p for p in pistes if len(p.retouches) == 1 and self._progresse(p)]
        justes = [piste for piste in pistes if self._repare_tout(piste)]
        return sorted(justes, key=self._vraisemblance, reverse=True)

    def _compte_encore(self, piste: _Piste, trouvees: list[_Piste]) -> bool:
        """Confirmer coûte cher : inutile de le faire pour une piste qu’une autre éclipse."""
        ligne, vraisemblance = piste.retouches[0].ligne, self._vraisemblance(piste)
        return all(
            vraisemblance > self._vraisemblance(autre)
            if autre.retouches[0].ligne == ligne
            else vraisemblance >= _RIVALE * self._vraisemblance(autre)
            for autre in trouvees
        )

    def _confirmee(self, piste: _Piste) -> bool:
        return not self._autres or any(
            len(suite.rejeux) == len(self._autres) and all(map(self._juste, suite.rejeux))
            for suite in self._essayer([piste.retouches], self._autres, _CREDIT_PAR_CONFIRMATION)
        )

    def _avance(self, piste: _Piste, pivot: Essai) -> bool:
        """Le pivot devient juste ou, grâce à une retouche fréquente, donne enfin un résultat."""
        debloque = pivot.sans_resultat and not piste.rejeux[0].essai.sans_resultat
        seule = len(piste.retouches) == 1
        return self._juste(piste.rejeux[0]) or (debloque and seule and piste.poids >= 8.5)

    def _progresse(self, piste: _Piste) -> bool:
        couples = zip(self._avant, piste.rejeux)
        return not any(self._juste(avant) and not self._juste(apres) for avant, apres in couples)

    def _part_reparee(self, piste: _Piste) -> float:
        restants = sum(not self._juste(rejeu) for rejeu in piste.rejeux)
        return 1 - restants / len(self._manques)

    def _vraisemblance(self, piste: _Piste) -> float:
        """Un programme juste n’a d’ordinaire ni ligne qui ne sert jamais, ni variable isolée."""
        avant = "".join(definition.texte for definition in self._banc.definitions)
        apres = "".join(definition.texte for definition in self._variante(piste.retouches))
        servies_avant = len({ligne for rejeu in self._avant for ligne in rejeu.lignes})
        servies = len({ligne for rejeu in piste.rejeux for ligne in rejeu.lignes})
        ajoutees = apres.count("\n") - avant.count("\n")
        ranimees = servies - servies_avant - max(ajoutees, -1)
        isolees = self._variables_isolees(apres) - self._variables_isolees(avant)
        # Rendre un test toujours faux revient à l’effacer, ce qu’une autre retouche dit mieux.
        eteintes = 2 * (ranimees < 0 <= ajoutees)
        return piste.poids * 1.25 ** (
            max(min(ranimees, 1), -2) - eteintes - max(min(isolees, 2), -1)
        )

    def _variables_isolees(self, source: str) -> int:
        mots = Counter(re.findall(r"\w+", source))
        return sum(mots[nom] == 1 for texte in self._banc.textes for nom in texte.variables)

    def _departager(self, pistes: list[_Piste]) -> list[Reparation]:
        par_ligne: dict[object, Reparation] = {}
        for piste in sorted(pistes, key=self._vraisemblance, reverse=True):
            reparation = self._reparation(piste)
            if reparation is not None:
                par_ligne.setdefault(reparation.retouches[0].ligne, reparation)
        seuil = _RIVALE * max((r.vraisemblance for r in par_ligne.values()), default=0)
        return [r for r in par_ligne.values() if r.vraisemblance >= seuil]

    def _partielle(self, progres: list[_Piste]) -> list[Reparation]:
        """Une faute très fréquente, dont la réparation gagne plusieurs essais sans en perdre."""
        for piste in progres[:1]:
            gagnes = round(self._part_reparee(piste) * len(self._manques))
            reparation = self._reparation(piste, complete=False)
            if reparation and piste.retouches[0].faute in _FAUTES_SANS_HASARD and gagnes >= 2:
                return [reparation]
        return []

    def _reparation(self, piste: _Piste, complete: bool = True) -> Reparation | None:
        premiere = piste.retouches[0]
        seules = [p for p in (piste, *self._progres) if p.retouches == (premiere,)]
        temoins = [
            (not self._juste(apres), self._originaux[avant.essai.cas])
            for avant, apres in zip(self._avant, seules[0].rejeux if seules else ())
            if not (self._juste(avant) or avant.essai.se_retrouve_dans(apres.essai))
            and (avant.passe_par(premiere.ligne) or premiere.faute is CAS_VIDE)
        ]
        if not temoins:
            return None
        # Un essai ordinaire, et un résultat faux ne cache pas une exception que la retouche répare.
        _, essai = min(temoins, key=lambda t: (t[0], bool(t[1].cas.vides), t[1].incident is None))
        return Reparation(piste.retouches, essai, self._vraisemblance(piste), complete)


def _varies(manques: Sequence[Essai], nombre: int) -> list[Essai]:
    """Les plus simples, en commençant par un essai ordinaire de chaque façon d’échouer."""
    premiers = {e.symptome: e.cas for e in reversed(manques) if not e.cas.vides}.values()
    choisis = [e.cas for e in sorted(manques, key=lambda e: e.cas not in premiers)[:nombre]]
    return [essai for essai in manques if essai.cas in choisis]


def _espaces(cas: list[Cas], nombre: int) -> list[Cas]:
    """Au plus `nombre` de ces cas, pris d’un bout à l’autre."""
    return cas[:: (len(cas) - 1) // nombre + 1] if cas else []


def _ponderees(retouches: Iterator[Retouche], confiance: float) -> Iterator[Retouche]:
    return (Retouche(r.texte, r.noeud, r.faute, r.poids * confiance, r.coupes) for r in retouches)
