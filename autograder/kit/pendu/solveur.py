"""L’exercice du concours : un solveur de pendu, écrit dans une chaîne de caractères."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Sequence

from ..affichage import accorder
from ..exercices.exercice import Exercice
from ..expliquer.verdict import Verdict
from ..observer.observation import Inconnu, Observateur
from .concours import OCTETS_LIMITE, Concours, octets_du_solveur, taille_admise
from .solveur_pieges import END_IGNORE, SOLVEUR_TROP_GROS, TROP_PEU_DE_MOTS
from .solveur_rencontre import Rencontre


@dataclass
class Solveur(Exercice):
    """Un programme qui joue la série `mots`, puis celle que le bloc caché donne par `mots=`.

    Jouer toutes les parties sans faute rapporte la moitié des points. Pour les avoir tous, il faut
    aussi s’arrêter à END, respecter la taille et trouver `objectif` mots dans chaque série.
    """

    mots: Sequence[str] = ()
    objectif: int = 1

    def preparer(self, **options: Any) -> Any:
        return list(options.pop("mots", ())) or super().preparer(**options)

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        lecture = observateur.lire(self.nom)
        if lecture.incident is not None:
            return self.introuvable(observateur.decrire(self.nom))
        source = lecture.valeur
        if not isinstance(source, str):
            constat = f"`{self.nom}` doit être une chaîne de caractères qui contient le programme."
            conseil = f'Écrivez tout le programme entre `{self.nom} = r"""` et `"""`.'
            etat = "non_traite" if source == Inconnu("ellipsis") else "erreur"
            return Verdict(etat, 0, constat, conseil=conseil)
        verdicts = []
        for serie in filter(None, [self.mots, caches]):
            verdicts.append(self._juger_la_serie(observateur, source, serie))
            if verdicts[-1].etat != "juste" and not verdicts[-1].points:
                return verdicts[-1]
        return min(verdicts, key=lambda verdict: verdict.points)

    def _juger_la_serie(
        self, observateur: Observateur, source: str, mots: Sequence[str]
    ) -> Verdict:
        concours = Concours(mots, graine=0)
        rencontre = Rencontre(concours, strict=True)
        faute = rencontre.jouer(observateur, self.nom, source)
        moitie = self.points / 2
        if faute is not None:
            # Toutes les parties ont été jouées sans écart : seule la sortie est manquée.
            fini = concours.termine and rencontre.ecart is None and faute.etat != "trop_long"
            presque = fini and (faute.diagnostic == END_IGNORE.code or faute.etat == "erreur")
            return replace(faute, etat="faux", points=moitie) if presque else faute
        score = f"{accorder(concours.trouves, 'mot trouvé', 'mots trouvés')} sur {len(mots)}"
        taille = accorder(octets_du_solveur(source), "octet")
        if concours.trouves < self.objectif:
            constat = f"{score} : il en faut au moins {self.objectif}."
            return rencontre.ecart or Verdict("faux", moitie, constat).explique_par(
                TROP_PEU_DE_MOTS
            )
        if not taille_admise(source):
            constat = f"Le solveur pèse {taille} : il en faut moins de {OCTETS_LIMITE}."
            return Verdict("faux", moitie, constat).explique_par(SOLVEUR_TROP_GROS)
        return Verdict("juste", self.points, f"Dialogue sans faute, {score}, {taille}.")
