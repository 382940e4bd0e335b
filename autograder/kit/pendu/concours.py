"""Les règles du pendu et de son concours, pour les notebooks, le correcteur et l’arbitre."""

from __future__ import annotations

import random
from typing import Iterable

ERREURS_FATALES = 6
OCTETS_LIMITE = 2048  # Un solveur doit peser strictement moins.
LIGNE_DE_FIN = "END"
# Répéter une bonne lettre ne coûte rien : sans cette borne, une partie pourrait ne jamais finir.
REPETITIONS_LIMITE = 1000


class FauteDuSolveur(Exception):
    """Le solveur empêche le concours de continuer ; le message dit pourquoi."""


class Partie:
    """Une partie de pendu.

    `motif` est ce que voit le joueur ; `ratees`, la chaîne des lettres absentes qu’il a proposées ;
    `repetitions`, le nombre de fois où il a proposé une lettre déjà visible.
    """

    def __init__(self, mot: str) -> None:
        if not mot or "_" in mot:
            raise ValueError("Le mot à deviner doit avoir au moins une lettre, et aucun « _ ».")
        self.mot = mot
        self.motif = "_" * len(mot)
        self.erreurs = 0
        self.ratees = ""
        self.repetitions = 0
        self.gagnee = False
        self.finie = False
        self._voile = dict.fromkeys(map(ord, mot), "_")  # La table des lettres encore cachées.

    def proposer(self, reponse: str) -> bool:
        """Joue `reponse` et indique si c’est une lettre du mot.

        Toute autre réponse (lettre absente, majuscule, plusieurs lettres, rien) est une erreur,
        chaque fois qu’elle est donnée.
        """
        if self.finie:
            raise ValueError("La partie est finie : il faut en commencer une autre.")
        if len(reponse) != 1 or reponse not in self.mot:
            self.erreurs += 1
            self.finie = self.erreurs == ERREURS_FATALES
            if len(reponse) == 1 and reponse not in self.ratees:
                self.ratees += reponse
            return False
        if self._voile.pop(ord(reponse), None):
            self.motif = self.mot.translate(self._voile)
            self.gagnee = self.finie = not self._voile
        else:
            self.repetitions += 1
        return True


class BilanDuPendu:
    """Sur plusieurs parties : le nombre de mots `joues`, de mots `trouves` et d’`erreurs`."""

    def __init__(self, joues: int = 0, trouves: int = 0, erreurs: int = 0) -> None:
        self.joues = joues
        self.trouves = trouves
        self.erreurs = erreurs

    def __repr__(self) -> str:
        return f"BilanDuPendu(joues={self.joues}, trouves={self.trouves}, erreurs={self.erreurs})"


class Concours:
    """Le concours, sans entrée ni sortie : l’appelant porte les lignes au solveur.

    `ouvrir()` donne les premières lignes à lui envoyer, puis `repondre(ligne)` donne les
    suivantes, jusqu’à ce que `termine` soit vrai. Une même `graine` donne toujours le même ordre
    des mots. Avec `transcrire=True`, `transcription` garde les couples (auteur, ligne), l’auteur
    étant "arbitre" ou "solveur".
    """

    def __init__(
        self, mots: Iterable[str], graine: int | None = None, transcrire: bool = False
    ) -> None:
        self.mots = list(mots)
        if not self.mots:
            raise ValueError("Le concours demande au moins un mot.")
        random.Random(graine).shuffle(self.mots)
        self.partie = Partie(self.mots[0])
        self.joues = 0
        self.trouves = 0
        self.erreurs = 0
        self.termine = False
        self.transcription: list[tuple[str, str]] = []
        self._transcrire = transcrire
        self._bilans = {n: BilanDuPendu() for n in sorted(set(map(len, self.mots)))}

    @property
    def par_longueur(self) -> dict[int, BilanDuPendu]:
        """Le bilan des parties finies pour chaque longueur de mot, par longueur croissante."""
        return {longueur: bilan for longueur, bilan in self._bilans.items() if bilan.joues}

    def ouvrir(self) -> list[str]:
        """Renvoie les lignes à envoyer au solveur avant sa première réponse."""
        if self._transcrire:
            self.transcription.append(("arbitre", self.partie.motif))
        return [self.partie.motif]

    def repondre(self, ligne: str) -> list[str]:
        """Joue la réponse du solveur et renvoie les lignes à lui envoyer.

        Le motif vient toujours, même après le dernier coup d’une partie ; il est alors suivi des
        tirets du mot suivant, ou de END.
        """
        partie = self.partie
        reponse = ligne.strip()
        if partie.proposer(reponse) and partie.repetitions >= REPETITIONS_LIMITE:
            raise FauteDuSolveur(
                f"Le solveur répète sans fin la lettre « {reponse} », déjà visible dans le motif "
                f"« {partie.motif} » ({REPETITIONS_LIMITE} répétitions pour ce mot). "
                "Il doit retenir les lettres déjà proposées, et en choisir une autre."
            )
        lignes = [partie.motif, self._mot_suivant()] if partie.finie else [partie.motif]
        if self._transcrire:
            self.transcription.append(("solveur", reponse))
            self.transcription.extend(("arbitre", envoi) for envoi in lignes)
        return lignes

    def _mot_suivant(self) -> str:
        """Compte la partie finie et renvoie la ligne qui annonce la suite."""
        partie = self.partie
        for bilan in (self, self._bilans[len(partie.mot)]):
            bilan.joues += 1
            bilan.trouves += partie.gagnee
            bilan.erreurs += partie.erreurs
        if self.joues == len(self.mots):
            self.termine = True
            return LIGNE_DE_FIN
        self.partie = Partie(self.mots[self.joues])
        return self.partie.motif


def cle_de_classement(trouves: float, erreurs: float) -> tuple[float, float]:
    """La clé d’un tri croissant : le plus de mots trouvés d’abord, puis le moins d’erreurs."""
    return (-trouves, erreurs)


def octets_du_solveur(source: str | bytes) -> int:
    """La taille d’un programme en octets ; un texte est compté en UTF-8."""
    return len(source.encode("utf-8") if isinstance(source, str) else source)


def taille_admise(source: str | bytes) -> bool:
    """Indique si ce programme est assez court pour concourir."""
    return octets_du_solveur(source) < OCTETS_LIMITE


def ligne_de_score(trouves: float, erreurs: float) -> str:
    """La dernière ligne de l’arbitre, en anglais comme au concours d’origine."""
    return f"score is {round(trouves, 2):.12g}, totalerr is {round(erreurs, 2):.12g}"
