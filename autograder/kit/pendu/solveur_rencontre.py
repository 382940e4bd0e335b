"""Fait dialoguer un solveur, donné par son texte, avec l’arbitre du concours."""

from __future__ import annotations

import ast
import string
from collections import deque
from dataclasses import replace
from typing import Callable

from ..enquete.regles import piege_de_l_incident
from ..expliquer.cas import Piege
from ..expliquer.incidents import ecrire_incident, nommer_incident
from ..expliquer.syntaxe import verdict_de_syntaxe
from ..expliquer.verdict import Verdict
from ..observer.lecture import analyser
from ..observer.observateur import FICHIER_DU_TEXTE
from ..observer.observation import Incident, Ligne, Observateur, Observation
from .concours import ERREURS_FATALES, Concours, FauteDuSolveur, Partie
from .solveur_pieges import (
    ARRET_PREMATURE,
    ATTENTE_MUTUELLE,
    COUPS_POUR_ERREURS,
    DEFAITE_NON_VUE,
    END_IGNORE,
    ERREURS_JAMAIS_OUBLIEES,
    FIN_DE_LIGNE_OUBLIEE,
    FLUSH_OUBLIE,
    INVITE_DANS_INPUT,
    LETTRE_REPETEE,
    LETTRES_JAMAIS_OUBLIEES,
    MOTIF_FINAL_MAL_LU,
    MOTIF_NON_LU,
    NOM_HORS_DU_SOLVEUR,
    REPONSE_INVALIDE,
    RESSOURCE_EXTERIEURE,
    SOLVEUR_A_TROUS,
    VICTOIRE_NON_VUE,
)

LIGNE_LUE, LIGNE_ECRITE = "lit", "écrit"
_LETTRES_PERMISES = frozenset(string.ascii_lowercase)
_LIGNES_MONTREES = 8


class Rencontre:
    """Un solveur face à un `Concours`. `suivre()` est appelée après chaque mot.

    Au concours, une lettre répétée ou une ligne qui n’est pas une lettre ne fait que compter ;
    avec `strict=True`, elle arrête la rencontre. Après `jouer`, `ecart` décrit la première
    entorse au dialogue, même sans suite, et `journal` donne les dernières lignes lues et écrites.
    """

    def __init__(
        self, concours: Concours, strict: bool = False, suivre: Callable[[], object] | None = None
    ) -> None:
        self.concours = concours
        self.ecart: Verdict | None = None
        self.journal: deque[tuple[str, str]] = deque(maxlen=400)
        self._strict = strict
        self._suivre = suivre
        self._a_lire = deque(concours.ouvrir())
        self._ligne_entamee = ""
        self._lettres = ""
        self._premieres_lettres = ""
        self._precedente: tuple[Partie, str] | None = None
        self._arret: Verdict | None = None

    def jouer(self, observateur: Observateur, nom: str, source: str) -> Verdict | None:
        """Lance `source`, la valeur de `nom` ; renvoie ce qui l’empêche de finir proprement."""
        refus = _relire_le_solveur(source)
        if refus is not None:
            return refus
        observation = observateur.dialoguer(nom, self._echanger)
        if observation.invite:
            constat = "Le solveur envoie à l’arbitre autre chose que des lettres."
            verdict = Verdict("faux", 0, constat, (("Message", observation.invite),))
            return verdict.explique_par(INVITE_DANS_INPUT)
        faute = self._arret or self._fin_anormale(observation)
        if faute is None:
            return None
        muet = not self._premieres_lettres and faute.diagnostic == ATTENTE_MUTUELLE.code
        # D’un programme arrêté de force, le bac à sable ne garde pas l’affichage.
        a_ecrit = observation.affiche or (observation.trop_long and "print" in source)
        if muet and a_ecrit and "stdin" in source and "flush" not in source:
            return faute.explique_par(FLUSH_OUBLIE)
        lettres = self._premieres_lettres
        if self.concours.joues and len(set(lettres)) == len(lettres) > 20:
            return faute.explique_par(LETTRES_JAMAIS_OUBLIEES)
        # Un dialogue décalé finit par une autre faute, qui n’en est que la conséquence.
        return self.ecart or faute

    def _echanger(self, envoi: str) -> str | None:
        """Reçoit ce que le solveur a écrit et lui donne la ligne qu’il demande, sans rien lever."""
        *lignes, self._ligne_entamee = (self._ligne_entamee + envoi).split("\n")
        for ligne in lignes:
            if self._arret is None:
                self._recevoir(ligne.strip())
        if self._arret is None and not self._a_lire:
            self._arret = self._blocage()
        if self._arret is not None:
            return None
        self.journal.append((LIGNE_LUE, self._a_lire[0]))
        return self._a_lire.popleft()

    def _recevoir(self, reponse: str) -> None:
        self.journal.append((LIGNE_ECRITE, reponse[:80]))
        if self.concours.termine:
            if self._a_lire and self.ecart is None:
                self.ecart = self._reponse_en_avance(reponse)
            return
        faute = self._reponse_fautive(reponse)
        if self.ecart is None:
            en_avance = self._a_lire and reponse in _LETTRES_PERMISES
            self.ecart = self._reponse_en_avance(reponse) if en_avance else faute
        if self._strict and faute is not None:
            self._arret = faute
            return
        partie = self.concours.partie
        try:
            self._a_lire.extend(self.concours.repondre(reponse))
        except FauteDuSolveur:
            self._arret = self._constater("Le solveur répète sans fin une lettre.", LETTRE_REPETEE)
        if reponse in _LETTRES_PERMISES:
            self._lettres += reponse
            self._premieres_lettres = (self._premieres_lettres + reponse)[:27]
        if partie.finie:
            self._precedente, self._lettres = (partie, self._lettres), ""
            if self._suivre is not None:
                self._suivre()

    def _reponse_fautive(self, reponse: str) -> Verdict | None:
        if self.ecart is not None and not self._strict:
            return None
        if reponse not in _LETTRES_PERMISES:
            constat = "Le solveur écrit une ligne qui n’est pas une lettre minuscule."
            return self._constater(constat, REPONSE_INVALIDE)
        if reponse in self._lettres:
            constat = f"Le solveur propose deux fois « {reponse} » pour le même mot."
            return self._constater(constat, LETTRE_REPETEE)
        return None

    def _reponse_en_avance(self, reponse: str) -> Verdict:
        if self._precedente is None or self._lettres or len(self._a_lire) > 1:
            return self._constater("Le solveur répond alors qu’une ligne l’attend.", MOTIF_NON_LU)
        partie, lettres = self._precedente
        piege = VICTOIRE_NON_VUE if partie.gagnee else DEFAITE_NON_VUE
        if lettres.startswith(reponse):
            piege = MOTIF_FINAL_MAL_LU
        constat = "La partie est finie, et le solveur répond sans avoir lu la ligne suivante."
        return self._constater(constat, piege, partie)

    def _blocage(self) -> Verdict:
        concours, partie = self.concours, self.concours.partie
        if concours.termine:
            return self._constater("Le solveur attend encore une ligne après END.", END_IGNORE)
        piege = ATTENTE_MUTUELLE
        if self._ligne_entamee:
            piege = FIN_DE_LIGNE_OUBLIEE
        elif len(self._lettres) == ERREURS_FATALES and not concours.joues:
            piege = COUPS_POUR_ERREURS
        elif self._lettres and concours.erreurs + partie.erreurs == ERREURS_FATALES:
            piege = ERREURS_JAMAIS_OUBLIEES
        constat = "Tout est bloqué : le solveur attend une ligne, et l’arbitre attend une lettre."
        return self._constater(constat, piege)

    def _fin_anormale(self, observation: Observation) -> Verdict | None:
        if observation.incident is not None:
            return self._plantage(observation.incident)
        if observation.trop_long:
            constat = "Le solveur tourne sans fin, ou réfléchit beaucoup trop longtemps."
            if self._precedente is None or self._lettres or len(self._a_lire) != 1:
                conseil = "Cherchez une boucle `while` dont la condition reste vraie."
                return replace(self._constater(constat), etat="trop_long", conseil=conseil)
            verdict = self._constater(constat, MOTIF_FINAL_MAL_LU, self._precedente[0])
            return replace(verdict, etat="trop_long")
        if self.concours.termine:
            return None
        return self._constater("Le solveur s’arrête avant la fin du concours.", ARRET_PREMATURE)

    def _plantage(self, incident: Incident) -> Verdict:
        if incident.nature in ("SyntaxError", "IndentationError", "TabError"):
            return verdict_de_syntaxe(incident)
        piege = piege_de_l_incident(incident)
        if piege is not None and piege.code == "nom-inconnu":
            piege = NOM_HORS_DU_SOLVEUR
        constat = f"Le solveur s’arrête sur l’erreur {nommer_incident(incident)}."
        verdict = self._constater(constat, piege)
        preuve = (*verdict.preuve, ("Erreur", ecrire_incident(incident)))
        return replace(verdict, etat="erreur", preuve=preuve, ligne=incident.ligne)

    def _constater(
        self, constat: str, piege: Piege | None = None, partie: Partie | None = None
    ) -> Verdict:
        """Un échec, avec les dernières lignes telles que le solveur les a vécues."""
        lignes = [f"{verbe:<5} {ligne}" for verbe, ligne in self.journal]
        if len(lignes) > _LIGNES_MONTREES:
            lignes = ["…", *lignes[-_LIGNES_MONTREES:]]
        preuve = (
            ("Mot caché", (partie or self.concours.partie).mot),
            ("Le solveur", "\n".join(lignes)),
        )
        verdict = Verdict("faux", 0, constat, preuve if lignes else ())
        return verdict if piege is None else verdict.explique_par(piege)


def _relire_le_solveur(source: str) -> Verdict | None:
    """Ce que le texte suffit à reprocher : programme vide, pointillés, ressource extérieure."""
    arbre = analyser(source)
    if arbre is None:
        # L’exécution tranchera : elle a peut-être lieu dans un Python plus récent que celui-ci.
        return None
    noeuds = [n for n in ast.walk(arbre) if isinstance(n, (ast.expr, ast.stmt))]
    trous = [n for n in noeuds if isinstance(n, ast.Constant) and n.value is ...]
    if not arbre.body or (trous and "print" not in source and "write" not in source):
        conseil = "Écrivez-le entre les triples guillemets, puis exécutez sa cellule."
        return Verdict("non_traite", 0, "Le solveur n’est pas encore écrit.", conseil=conseil)
    # Des pointillés seuls sur leur ligne ne gênent pas plus que `pass`.
    seuls = [noeud.value for noeud in noeuds if isinstance(noeud, ast.Expr)]
    for noeud in noeuds:
        if noeud in trous and noeud not in seuls:
            constat, piege = "Le solveur n’est pas terminé.", SOLVEUR_A_TROUS
        elif _sort_du_solveur(noeud):
            constat, piege = "Le solveur est hors concours.", RESSOURCE_EXTERIEURE
        else:
            continue
        texte = source.splitlines()[noeud.lineno - 1]
        ligne = Ligne(FICHIER_DU_TEXTE, noeud.lineno, texte[:300])
        return Verdict("faux", 0, constat).explique_par(piege, ligne)
    return None


def _sort_du_solveur(noeud: ast.AST) -> bool:
    if isinstance(noeud, ast.Call):
        appelee = getattr(noeud.func, "id", None) or getattr(noeud.func, "attr", None)
        return appelee in ("open", "read_text", "read_bytes")
    modules = [alias.name for alias in noeud.names] if isinstance(noeud, ast.Import) else []
    if isinstance(noeud, ast.ImportFrom):
        modules = [noeud.module or ""]
    return any(m.endswith(("_activites", "_exercices", "dicos_kit", "__main__")) for m in modules)
