"""Les exercices jugés sur des cas de test : une fonction, ou un programme qui lit et affiche."""

from __future__ import annotations

import copy
import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Mapping, Sequence

from ..affichage import abreger, accorder, ecrire_valeur
from ..expliquer.cas import Cas, Essai, identiques
from ..expliquer.epreuve import Epreuve
from ..expliquer.incidents import ecrire_incident
from ..expliquer.tirage import cas_tire
from ..expliquer.verdict import Verdict
from ..observer.observation import Appel, Observateur, Observation, Portrait
from .contraintes import contrainte_enfreinte
from .exercice import Exercice, ecrire_argument
from .tests_libres import Propriete, Scenario, a_l_ordre_pres

TIRAGES_PAR_DEFAUT = 24
_SANS_EXEMPLE = "Votre réponse ne sera essayée qu’à la correction."


@dataclass
class Fonction(Exercice):
    """Une fonction à écrire, qui ne doit pas modifier ses arguments.

    - `donnees` nomme les gros arguments, pour que les messages restent lisibles ;
    - `modifie` est la position de l’argument à modifier, qui tient alors lieu de résultat ;
    - `peut_modifier=True` lui permet de modifier ses arguments ;
    - `interdits` et `exiges` sont des noms, des `.methodes`, des tournures, ou `récursivité` ;
    - `accepte(essai)` remplace l’égalité quand plusieurs résultats sont justes ;
    - `partiel=False` refuse la moitié des points, par exemple quand le code est fourni ;
    - `patience` multiplie la durée accordée à chaque appel.
    """

    exemples: Sequence[Cas] = ()
    donnees: Mapping[str, Any] = field(default_factory=dict)
    modifie: int | None = None
    accepte: Callable[[Essai], bool] | None = None
    partiel: bool = True
    patience: float = 1
    peut_modifier: bool = False
    interdits: Sequence[str] = ()
    exiges: Sequence[str] = ()
    # Un scénario peut lire d’autres noms que celui de l’exercice.
    lit_tout_le_notebook: bool = False
    # Ce qui est demandé, si ce n’est pas `nom` : `Pile.depiler`, ou `f` pour l’exercice `f_2`.
    cible: str = ""
    # Tiré d’un corrigé quelconque : ce que le professeur n’a pas dit n’est pas une règle.
    importe: bool = False

    @property
    def defini(self) -> str:
        return self.cible.partition(".")[0] or self.nom

    def preparer(self, **options: Any) -> list[Cas]:
        return self._cas_caches(**options)

    def _cas_caches(
        self,
        reference: Callable[..., Any] | None = None,
        limites: Sequence[tuple[Any, ...]] = (),
        tirage: Callable[[random.Random], tuple[Any, ...]] | None = None,
        tirages: int = TIRAGES_PAR_DEFAUT,
        cas: Sequence[Cas] = (),
    ) -> list[Cas]:
        def fabriquer(arguments: Any) -> Cas:
            if reference is None:
                raise TypeError("Il manque la fonction de référence : reference=…")
            if not isinstance(arguments, tuple):
                raise TypeError(f"Les arguments d’un test forment un p-uplet : {arguments!r}.")
            copies = copy.deepcopy(arguments)
            resultat = reference(*copies)
            return Cas(
                *arguments, attendu=resultat if self.modifie is None else copies[self.modifie]
            )

        hasard = random.Random(self.nom)
        calcules = [fabriquer(arguments) for arguments in limites]
        calcules += [cas_tire(tirage, hasard, fabriquer) for _ in range(tirages) if tirage]
        connus = [exemple.arguments for exemple in self.exemples]
        return [*cas, *(calcule for calcule in calcules if calcule.arguments not in connus)]

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        tous = [*self.exemples, *(caches or ())]
        if not tous:
            recevable = Verdict("juste", self.points, _SANS_EXEMPLE, provisoire=True)
            vide = self._sans_reponse(observateur.decrire(self.defini))
            return vide or self._contrainte_enfreinte(observateur, []) or recevable
        appels = [self._appel(cas) for cas in tous]
        essais = self.jouer(observateur, tous)
        if all(essai.reussi for essai in essais):
            constat = f"{accorder(len(essais), 'test réussi', 'tests réussis')} sur {len(tous)}."
            juste = Verdict("juste", self.points, constat, conseil=self._remarque(essais))
            return self._contrainte_enfreinte(observateur, appels) or juste
        portrait = observateur.decrire(self.defini)
        refus = self._sans_reponse(portrait)
        if refus is None and self._points_partiels(essais):
            refus = self._contrainte_enfreinte(observateur, appels)
        return refus or self._echec(tous, essais, portrait, observateur)

    def jouer(self, observateur: Observateur, tous: Sequence[Cas]) -> list[Essai]:
        """Un essai par cas, jusqu’au premier qui est trop long. Les exemples viennent en tête."""
        appels = [self._appel(cas) for cas in tous]
        observations = observateur.appeler(self.defini, appels, self.patience)
        return [
            self._essai(cas, observation, visible=rang < len(self.exemples))
            for rang, (cas, observation) in enumerate(zip(tous, observations))
        ]

    def _contrainte_enfreinte(
        self, observateur: Observateur, appels: list[Appel]
    ) -> Verdict | None:
        return contrainte_enfreinte(observateur, self.defini, self.interdits, self.exiges, appels)

    def _sans_reponse(self, portrait: Portrait) -> Verdict | None:
        conseil = "Écrivez son code, exécutez-le, puis relancez la vérification."
        return self.rien_a_appeler(portrait, conseil)

    def _echec(
        self, tous: list[Cas], essais: list[Essai], portrait: Portrait, observateur: Observateur
    ) -> Verdict:
        # L’enquête tire plus d’un simple appel que d’un scénario.
        simples = [essai for essai in essais if not isinstance(essai.cas, Scenario)]
        suffisent = not all(essai.reussi for essai in simples)
        epreuve = Epreuve(
            self.defini,
            simples if suffisent else essais,
            portrait,
            observateur,
            appel=self._appel,
            juger=self._essai,
            preuve=self._preuve,
            resultat=self._resultat() if suffisent else "autre",
            pieges=self.pieges,
            cas=[cas for cas in tous if not (suffisent and isinstance(cas, Scenario))],
            un_seul_resultat=self.accepte is None
            and not any(isinstance(c, Propriete) for c in tous),
        )
        return epreuve.verdict(self._points_partiels(essais))

    def _resultat(self) -> str:
        return "renvoyee" if self.modifie is None else "argument"

    def _points_partiels(self, essais: list[Essai]) -> float:
        """La moitié pour deux tests cachés sur trois, s’il y a mieux qu’une réponse constante."""
        if not self.partiel or any(essai.observation.trop_long for essai in essais):
            return 0
        if any(isinstance(essai.cas, Scenario) for essai in essais):
            return 0
        caches = [essai for essai in essais if not essai.visible]
        exacts = sum(essai.exact for essai in caches)
        constante = max(Counter(repr(essai.attendu) for essai in caches).values(), default=0)
        return self.points / 2 if 3 * exacts >= 2 * len(caches) and exacts > constante else 0

    def _essai(self, cas: Cas, observation: Observation, visible: bool) -> Essai:
        if isinstance(cas, Scenario):
            manquee = cas.etape_manquee(observation)
            if manquee is not None and cas.valeur_fausse(observation):
                # Une erreur survenue plus loin n’est qu’une suite de cette valeur fausse.
                observation = replace(observation, incident=None, trop_long=False)
            reussi = manquee is None and not observation.incident and not observation.trop_long
            return Essai(cas, observation, observation.valeur, visible, reussi, reussi)
        essai = Essai(cas, observation, self._obtenu(cas, observation), visible)
        if observation.trop_long or observation.incident is not None:
            return essai
        exact = self._exact(essai)
        return replace(essai, exact=exact, reussi=exact and self._sans_defaut(essai))

    def _exact(self, essai: Essai) -> bool:
        if isinstance(essai.cas, Propriete):
            return essai.cas.verifiee_par(essai.obtenu)
        if self.accepte is None:
            # Que `1` ne vaille pas `True`, un corrigé quelconque ne le dit pas.
            egaux = self.importe and essai.obtenu == essai.attendu
            return egaux or identiques(essai.obtenu, essai.attendu)
        try:
            return bool(self.accepte(essai))
        except (TypeError, ValueError, LookupError, AttributeError):
            return False

    def _appel(self, cas: Cas) -> Appel:
        return cas.appel if isinstance(cas, Scenario) else Appel(cas.arguments)

    def _obtenu(self, cas: Cas, observation: Observation) -> Any:
        if self.modifie is None:
            return observation.valeur
        return (observation.arguments_apres or cas.arguments)[self.modifie]

    def _sans_defaut(self, essai: Essai) -> bool:
        return self.peut_modifier or self.importe or not self.arguments_abimes(essai)

    def arguments_abimes(self, essai: Essai) -> list[Any]:
        couples = enumerate(zip(essai.arguments, essai.observation.arguments_apres or ()))
        return [
            apres
            for rang, (avant, apres) in couples
            if rang != self.modifie and isinstance(avant, (list, dict, set)) and avant != apres
        ]

    def _remarque(self, essais: list[Essai]) -> str:
        return ""

    def _preuve(self, essai: Essai) -> tuple[tuple[str, str], ...]:
        if isinstance(essai.cas, Scenario):
            return essai.cas.preuve(essai.observation, essai.visible)
        plusieurs = isinstance(essai.cas, Propriete) or self.accepte is a_l_ordre_pres
        suite = "" if self.modifie is None else " après l’appel"
        preuve = [
            ("Appel", self._ecrire_appel(essai)),
            (f"Attendu{suite}{', par exemple' * plusieurs}", ecrire_valeur(essai.attendu)),
        ]
        if isinstance(essai.cas, Propriete):
            preuve.insert(1, ("Il faut", essai.cas.condition))
        if essai.incident is not None:
            preuve.append(("Erreur", ecrire_incident(essai.incident)))
        elif not essai.observation.trop_long:
            preuve.append((f"Obtenu{suite}", ecrire_valeur(essai.obtenu)))
            if essai.exact:
                preuve.append(("Argument devenu", ecrire_valeur(self.arguments_abimes(essai)[0])))
        return tuple(preuve)

    def _ecrire_appel(self, essai: Essai) -> str:
        arguments = ", ".join(ecrire_argument(a, self.donnees) for a in essai.arguments)
        return f"{self.defini}({arguments})"


def texte_affiche(observation: Observation) -> str:
    """Sans les espaces en fin de ligne, ni les lignes vides du début et de la fin."""
    return "\n".join(ligne.rstrip() for ligne in observation.affiche.strip("\n").split("\n"))


def _meme_contenu(obtenu: str, attendu: str) -> bool:
    """À la présentation près : les espaces, la ponctuation, ou des mots autour des nombres."""
    if "".join(obtenu.lower().split()) == "".join(attendu.lower().split()):
        return True
    lus = [re.findall(r"-?\d+(?:\.\d+)?|[^\W\d]+", t.lower()) for t in (obtenu, attendu)]
    court, long = sorted(lus, key=len)
    restants = iter(long)
    en_plus = Counter(long) - Counter(court)
    anodins = all(mot.isalpha() and mot not in ("pas", "non", "not") for mot in en_plus)
    chiffre = any(not mot.isalpha() for mot in court)
    return (
        bool(court) and anodins and (chiffre or not en_plus) and all(m in restants for m in court)
    )


@dataclass
class Procedure(Fonction):
    """Une fonction qui affiche : le résultat attendu d’un cas est le texte affiché."""

    def _obtenu(self, cas: Cas, observation: Observation) -> str:
        return texte_affiche(observation)

    def _exact(self, essai: Essai) -> bool:
        libre = self.importe and self.accepte is None
        return super()._exact(essai) or (libre and _meme_contenu(essai.obtenu, str(essai.attendu)))

    def _resultat(self) -> str:
        return "affiche"

    def _entree(self, essai: Essai) -> tuple[str, str]:
        return "Appel", self._ecrire_appel(essai)

    def _preuve(self, essai: Essai) -> tuple[tuple[str, str], ...]:
        if isinstance(essai.cas, Scenario):
            return super()._preuve(essai)
        preuve = [self._entree(essai), ("Affichage attendu", essai.attendu or "(une ligne vide)")]
        if essai.incident is not None:
            preuve.append(("Erreur", ecrire_incident(essai.incident)))
        elif not essai.observation.trop_long:
            preuve.append(("Affichage obtenu", abreger(essai.obtenu) or "(rien)"))
        return tuple(preuve)


@dataclass
class Programme(Procedure):
    """Un programme qui lit avec `input()` et répond avec `print()`.

    C’est une fonction sans paramètre ou, avec `texte=True`, une chaîne qui contient le programme.
    Les arguments d’un cas sont les lignes lues ; le résultat attendu est le texte affiché.
    """

    texte: bool = False

    def _appel(self, cas: Cas) -> Appel:
        return cas.appel if isinstance(cas, Scenario) else Appel(saisies=cas.arguments)

    def _exact(self, essai: Essai) -> bool:
        # La bonne réponse en dernier, après d’autres affichages, vaut la moitié des points.
        return super()._exact(essai) or essai.obtenu.split()[-1:] == [essai.attendu]

    def _sans_defaut(self, essai: Essai) -> bool:
        return super()._exact(essai)

    def _sans_reponse(self, portrait: Portrait) -> Verdict | None:
        if not (self.texte and portrait.existe):
            return super()._sans_reponse(portrait)
        if portrait.nature == "str":
            return None
        constat = f"`{self.nom}` doit être une chaîne de caractères qui contient le programme."
        return Verdict("non_traite" if portrait.nature == "ellipsis" else "erreur", 0, constat)

    def _remarque(self, essais: list[Essai]) -> str:
        if not any(essai.observation.invite for essai in essais):
            return ""
        return (
            'Un juge en ligne prendrait le message de `input("…")` pour une partie de la '
            "réponse : pour lui, écrivez `input()` tout court."
        )

    def _entree(self, essai: Essai) -> tuple[str, str]:
        return "Lignes saisies", abreger("\n".join(essai.arguments))
