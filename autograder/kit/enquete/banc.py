"""Le banc d’essai de l’enquête : il rejoue à l’écart le programme de l’élève, ou ses variantes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Sequence

from ..expliquer.cas import Cas, Essai
from ..expliquer.epreuve import Epreuve
from ..expliquer.verdict import est_du_corrige
from ..observer.ecart import Definition, a_l_ecart, definitions_de
from ..observer.garde import duree_accordee, temps_de_calcul
from ..observer.observation import Ligne
from ..observer.trace import LIGNES_SUIVIES, Trace, tracer
from ..observer.variantes import essayer_variantes
from .texte import Texte

_PATIENCE_DE_L_ELEVE = 1.5
_TEXTE_MAXIMAL = 12_000
_PAS_POUR_JUGER = 60
_PAS_MAXIMAUX = 20_000
_LIGNES_D_UN_APPEL_SANS_FIN = 3000
# De quoi rejouer le programme tel qu’il est, que la recherche ait épuisé son budget ou non.
_BUDGET_D_UN_REJEU = 60_000


@dataclass(frozen=True)
class Rejeu:
    """Un essai joué sur le banc, et les lignes (fichier, numéro) par lesquelles il est passé."""

    essai: Essai
    lignes: frozenset[tuple[str, int]]

    def passe_par(self, ligne: Ligne) -> bool:
        return (ligne.fichier, ligne.numero) in self.lignes


class Banc:
    """Seuls des appels et du code partent chez l’élève : les résultats attendus restent ici."""

    def __init__(self, epreuve: Epreuve) -> None:
        self.epreuve = epreuve
        self.budget = 0
        self._pas: dict[Cas, int] = {}
        self._originaux: dict[Cas, Rejeu] = {}
        self._traces: dict[tuple[Cas, tuple[str, ...]], Trace | None] = {}
        self._sans_fin = {e.cas for e in epreuve.essais if e.observation.trop_long}
        etapes = " ".join(t for essai in epreuve.essais for t in epreuve.appel(essai.cas).etapes)
        self._noms = list(dict.fromkeys([epreuve.nom, *re.findall(r"\w+", etapes)]))
        self._natures: dict[str, set[str]] = {}
        # Hors du bac à sable, qui compte le travail, un appel lent ne se voit qu’à l’horloge.
        self._depart = (
            temps_de_calcul() if getattr(epreuve.observateur, "avec_garde", False) else None
        )
        self._arrete = False
        self._visibles = {essai.cas for essai in epreuve.essais if essai.visible}

    @cached_property
    def definitions(self) -> list[Definition]:
        trouvees = self.epreuve.observateur.employer(definitions_de, self._noms) or []
        return trouvees if sum(len(d.texte) for d in trouvees) <= _TEXTE_MAXIMAL else []

    @cached_property
    def textes(self) -> list[Texte]:
        return [Texte(definition, self._natures) for definition in self.definitions]

    @property
    def textes_de_la_cellule(self) -> list[Texte]:
        """Une fonction d’une autre cellule a sans doute déjà été vérifiée."""
        return [t for t in self.textes if t.definition.fichier == self.definitions[0].fichier]

    def essayer(
        self, variantes: Sequence[Sequence[Definition]], cas: Sequence[Cas], credit: int = 0
    ) -> list[list[Rejeu]]:
        """Les essais de chaque variante, tant que durent `budget` ou, à défaut, `credit` pas."""
        if max(self.budget, credit) <= 0 or not variantes:
            return []
        rejeux, cout = self._jouer(variantes, cas, max(self.budget, credit))
        self.budget -= cout
        return rejeux

    def rejouer(self, cas: Sequence[Cas]) -> list[Rejeu]:
        """Les essais du programme tel qu’il est écrit."""
        return next(iter(self._jouer([self.definitions], cas, _BUDGET_D_UN_REJEU, True)[0]), [])

    def originaux(self, cas: Sequence[Cas]) -> list[Rejeu]:
        """De même, sans rejouer ceux qui l’ont déjà été."""
        nouveaux = [un_cas for un_cas in cas if un_cas not in self._originaux]
        if nouveaux:
            self.rejouer(nouveaux)
        return [self._originaux[un_cas] for un_cas in takewhile(self._originaux.get, cas)]

    def passe_par(self, essai: Essai, ligne: Ligne) -> bool:
        """Cette ligne s’exécute pendant cet essai."""
        return any(rejeu.passe_par(ligne) for rejeu in self.originaux([essai.cas]))

    def trace(self, essai: Essai, accusee: Ligne | None = None) -> Trace | None:
        """Le déroulement de cet essai, s’il se reproduit à l’identique."""
        survoles = self._survoles(essai, accusee)
        if (essai.cas, survoles) not in self._traces:
            epreuve = self.epreuve
            appel = epreuve.appel(essai.cas)
            lignes = _LIGNES_D_UN_APPEL_SANS_FIN if essai.observation.trop_long else LIGNES_SUIVIES
            trace = epreuve.observateur.employer(
                a_l_ecart, self._noms, self.definitions, tracer, appel, lignes, survoles
            )
            fidele = isinstance(trace, Trace) and essai.se_retrouve_dans(
                epreuve.juger(essai.cas, trace.observation, essai.visible)
            )
            self._traces[essai.cas, survoles] = trace if fidele else None
        return self._traces[essai.cas, survoles]

    def _survoles(self, essai: Essai, accusee: Ligne | None) -> tuple[str, ...]:
        """Les fonctions des autres cellules noieraient le pas-à-pas, sauf si la faute y est."""
        fichiers = [definition.fichier for definition in self.definitions]
        en_cause = filter(None, (accusee, essai.incident.ligne if essai.incident else None))
        suivis = [*fichiers[:1], *(ligne.fichier for ligne in en_cause)]
        suivis = fichiers if essai.observation.trop_long else suivis
        return tuple(f for f in fichiers if f not in suivis or est_du_corrige(f))

    def _jouer(
        self,
        variantes: Sequence[Sequence[Definition]],
        cas: Sequence[Cas],
        budget: int,
        original: bool = False,
    ) -> tuple[list[list[Rejeu]], int]:
        epreuve = self.epreuve
        appels = [(epreuve.appel(un_cas), self._limite(un_cas, original)) for un_cas in cas]
        secondes, series = self._secondes_restantes(), None
        if not self._arrete:
            series = epreuve.observateur.employer(
                essayer_variantes, self._noms, variantes, appels, budget, secondes, original
            )
        self._arrete = series is None
        rejeux: list[list[Rejeu]] = []
        for serie in series or ():
            rejeux.append([])
            for un_cas, execution in zip(cas, serie.executions):
                essai = epreuve.juger(un_cas, execution.observation, un_cas in self._visibles)
                rejeux[-1].append(Rejeu(essai, frozenset(execution.lignes)))
                if original:
                    for nom, nature in (n.partition(" ")[::2] for n in execution.natures):
                        self._natures.setdefault(nom, set()).add(nature)
                    self._originaux[un_cas] = rejeux[-1][-1]
                    self._pas[un_cas] = 0 if essai.observation.trop_long else execution.pas
        return rejeux, sum(
            max(serie.cout, 0) + _PAS_POUR_JUGER for serie in series
        ) if series else budget

    def _secondes_restantes(self) -> float:
        """Une réponse lente ne doit pas faire attendre l’élève une fois par variante."""
        if self._depart is None:
            return 0
        ecoulees = temps_de_calcul() - self._depart
        reste = (duree_accordee() if ecoulees > 0.2 else 0.7) * _PATIENCE_DE_L_ELEVE - ecoulees
        self._arrete = self._arrete or reste <= 0
        return reste

    def _limite(self, cas: Cas, original: bool) -> int:
        if original and cas not in self._sans_fin:
            return _PAS_MAXIMAUX
        # Le programme faux s’arrête parfois bien plus tôt que le juste.
        selon_la_taille = min(300 + 12 * cas.taille, 4000)
        return min(max(selon_la_taille, 4 * self._pas.get(cas, 0)), _PAS_MAXIMAUX)
