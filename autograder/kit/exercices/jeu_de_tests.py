"""Un exercice où l’élève écrit les tests : il est noté sur les programmes faux qu’ils démasquent.

Les points sont partagés à égalité entre ces programmes. Les exemples de l’énoncé ne comptent pas.
Un test faux ne démasque rien, et en avoir écrit coûte une part, une seule fois.
"""

from __future__ import annotations

import copy
from dataclasses import dataclass, field
from typing import Any, Callable, Mapping, Sequence

from ..affichage import accorder, ecrire_valeur
from ..expliquer.cas import Cas, Piege, identiques, preciser
from ..expliquer.verdict import Verdict
from ..observer.observation import Inconnu, Observateur
from .exercice import Exercice

TESTS_AU_PLUS = 500

TEST_MAL_FORME = Piege(
    "test-mal-forme",
    "Un test qui n’a pas la forme demandée",
    "Chaque test doit s’écrire `{forme}`.",
    "Vérifiez les parenthèses, les guillemets et les virgules de ce test.",
    "Un test réunit une donnée et le résultat attendu.",
)
ATTENDU_FAUX = Piege(
    "attendu-faux",
    "Un test dont le résultat attendu est faux",
    "{raison}",
    "Refaites ce calcul à la main, règle après règle : un test faux accuse un programme juste.",
    "Le résultat attendu se déduit de la spécification, et se vérifie comme un programme.",
)
FAUTE_NON_DEMASQUEE = Piege(
    "faute-non-demasquee",
    "Un jeu de tests qui laisse passer une faute",
    "Aucun de vos tests ne démasque un programme qui {faute}.",
    "Cherchez une donnée où cette faute, à elle seule, change le résultat.",
    "Tester chaque règle séparément, de part et d’autre de sa limite.",
)


@dataclass(frozen=True)
class BancDeTests:
    """Les options du bloc caché.

    `fautifs` associe à la fin de la phrase « un programme qui… » la fonction qui a cette faute ;
    `explication(*arguments)` justifie en une phrase le résultat de `reference`.
    """

    reference: Callable[..., Any]
    fautifs: Mapping[str, Callable[..., Any]]
    explication: Callable[..., str] | None = None


@dataclass(frozen=True)
class _TestRefuse:
    element: Any
    constat: str
    piege: Piege | None = None

    def verdict(self, points: float, bilan: str = "") -> Verdict:
        preuve = (("Votre test", ecrire_valeur(self.element)),)
        verdict = Verdict("faux", points, f"{bilan} {self.constat}".strip(), preuve)
        return verdict if self.piege is None else verdict.explique_par(self.piege)


def _reussit_le_test(programme: Callable[..., Any], test: Cas) -> bool:
    try:
        return identiques(programme(*copy.deepcopy(test.arguments)), test.attendu)
    except Exception:
        return False


@dataclass
class JeuDeTests(Exercice):
    """Une liste de p-uplets : les arguments d’un appel, puis le résultat attendu.

    - `champs` nomme les éléments d’un test, pour les messages ;
    - `exemples` réunit tous les cas dont l’énoncé donne le résultat ;
    - `controle(test)` refuse un test hors sujet, par une phrase ou par l’un des `pieges` ;
    - en classe, sans le bloc caché, il faut `minimum` tests nouveaux, dont un dans chacune des
      `familles` (la fin de la phrase « un test… », et la fonction qui le reconnaît).
    """

    champs: Sequence[str] = ("donnee", "resultat_attendu")
    exemples: Sequence[Cas] = ()
    controle: Callable[[Cas], str | Piege | None] | None = None
    minimum: int = 1
    familles: Mapping[str, Callable[[Cas], bool]] = field(default_factory=dict)

    def preparer(self, **options: Any) -> BancDeTests:
        banc = BancDeTests(**options)
        if not banc.fautifs:
            raise ValueError(f"L’exercice {self.nom} demande au moins un programme fautif.")
        for exemple in self.exemples:
            if not _reussit_le_test(banc.reference, exemple):
                raise ValueError(f"La référence contredit l’exemple {exemple.arguments!r}.")
        return banc

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        observation = observateur.lire(self.nom)
        if observation.incident is not None:
            return self.introuvable(observateur.decrire(self.nom))
        valeur = observation.valeur
        elements = self._elements(valeur)
        if elements is None:
            constat = f"`{self.nom}` doit être une liste de tests `{self._forme}`, entre crochets."
            return Verdict("faux", 0, constat, ((self.nom, ecrire_valeur(valeur)),))
        if len(elements) > TESTS_AU_PLUS:
            return Verdict("faux", 0, f"Un jeu de tests en compte au plus {TESTS_AU_PLUS}.")
        tests, refuses = self._trier(elements)
        nouveaux = [t for t in tests if all(t.arguments != e.arguments for e in self.exemples)]
        if not nouveaux and not refuses:
            conseil = "Ajoutez vos propres tests à la liste, puis exécutez sa cellule."
            return Verdict("non_traite", 0, "Il n’y a encore aucun test nouveau.", conseil=conseil)
        if caches is not None:
            return self._noter(nouveaux, refuses, caches)
        return refuses[0].verdict(0) if refuses else self._relire(nouveaux)

    def lire_les_tests(self, observateur: Observateur) -> list[Cas]:
        """Les tests bien formés de l’élève, pour une activité qui les fait passer."""
        elements = self._elements(observateur.lire(self.nom).valeur) or []
        return self._trier(elements[:TESTS_AU_PLUS])[0]

    @property
    def _forme(self) -> str:
        return f"({', '.join(self.champs)})"

    def _elements(self, valeur: Any) -> list[Any] | None:
        trou = Inconnu("ellipsis")
        if isinstance(valeur, dict):
            return list(valeur.items())
        if isinstance(valeur, set):
            valeur = sorted(valeur, key=repr)
        if isinstance(valeur, (list, tuple)):
            return [element for element in valeur if element != trou]
        return [] if valeur == trou else None

    def _trier(self, elements: list[Any]) -> tuple[list[Cas], list[_TestRefuse]]:
        """Sépare les tests recevables, sans doublon, de ceux dont on voit déjà le défaut."""
        tests, refuses = [], []
        for element in elements:
            refus = self._refuser(element)
            if refus is None:
                tests.append(Cas(*element[:-1], attendu=element[-1]))
            else:
                refuses.append(refus)
        gardes: list[Cas] = []
        for test in tests:
            # Sans cette règle, essayer tous les résultats dispenserait de calculer le bon.
            autre = _test_contraire(test, tests)
            if autre is not None:
                raison = f"Pour la même donnée, un autre test attend `{autre.attendu!r}`."
                refuses.append(_attendu_faux(test, raison))
            elif all(test.arguments != garde.arguments for garde in gardes):
                gardes.append(test)
        return gardes, refuses

    def _refuser(self, element: Any) -> _TestRefuse | None:
        constat = "Ce test ne peut pas servir."
        mal_forme = _TestRefuse(element, constat, preciser(TEST_MAL_FORME, forme=self._forme))
        if not isinstance(element, (tuple, list)) or len(element) != len(self.champs):
            return mal_forme
        test = Cas(*element[:-1], attendu=element[-1])
        try:
            defaut = self.controle(test) if self.controle else None
        except (TypeError, ValueError, LookupError, AttributeError):
            return mal_forme
        if isinstance(defaut, Piege):
            return _TestRefuse(element, constat, defaut)
        if defaut is not None:
            return _TestRefuse(element, defaut)
        exemple = _test_contraire(test, self.exemples)
        if exemple is not None:
            return _attendu_faux(test, f"L’énoncé donne ici `{exemple.attendu!r}`.")
        return None

    def _relire(self, tests: list[Cas]) -> Verdict:
        """Ce que l’on peut dire en classe, sans connaître ni la solution ni les fautes."""
        nombre = accorder(len(tests), "test nouveau", "tests nouveaux")
        if len(tests) < self.minimum:
            constat = f"Vous avez écrit {nombre} ; prévoyez-en au moins {self.minimum}."
            conseil = "Reprenez les règles une à une : quelle donnée met chacune à l’épreuve ?"
            return Verdict("faux", 0, constat, conseil=conseil)
        for famille, reconnaitre in self.familles.items():
            if not any(_est_de_la_famille(reconnaitre, test) for test in tests):
                return Verdict("faux", 0, f"Il manque un test {famille}.")
        remarque = (
            "Cette vérification ne contrôle pas vos résultats attendus et n’essaie aucun programme "
            "faux : seule la correction dira si vos tests sont justes et suffisants."
        )
        constat = f"{nombre}, de la bonne forme."
        return Verdict("juste", self.points, constat, conseil=remarque, provisoire=True)

    def _noter(self, tests: list[Cas], refuses: list[_TestRefuse], banc: BancDeTests) -> Verdict:
        justes = [test for test in tests if _reussit_le_test(banc.reference, test)]
        refuses = refuses + [_corriger_le_test(t, banc) for t in tests if t not in justes]
        impunis = [
            faute
            for faute, programme in banc.fautifs.items()
            if all(_reussit_le_test(programme, test) for test in justes)
        ]
        total = len(banc.fautifs)
        demasques = total - len(impunis)
        points = round(self.points * max(demasques - bool(refuses), 0) / total, 2)
        nombre = accorder(demasques, "programme faux démasqué", "programmes faux démasqués")
        bilan = f"{nombre} sur {total}."
        if refuses:
            part = accorder(round(self.points / total, 2), "point")
            retrait = f" Un test faux ou mal écrit retire {part}." if demasques else ""
            return refuses[0].verdict(points, bilan + retrait)
        if impunis:
            piege = preciser(FAUTE_NON_DEMASQUEE, faute=impunis[0])
            return Verdict("faux", points, bilan).explique_par(piege)
        return Verdict("juste", self.points, bilan)


def _est_de_la_famille(reconnaitre: Callable[[Cas], bool], test: Cas) -> bool:
    try:
        return reconnaitre(test)
    except (TypeError, ValueError, LookupError, AttributeError):
        return False


def _test_contraire(test: Cas, autres: Sequence[Cas]) -> Cas | None:
    memes = (autre for autre in autres if autre.arguments == test.arguments and autre is not test)
    return next((autre for autre in memes if not identiques(autre.attendu, test.attendu)), None)


def _attendu_faux(test: Cas, raison: str) -> _TestRefuse:
    piege = preciser(ATTENDU_FAUX, raison=raison)
    return _TestRefuse((*test.arguments, test.attendu), "Ce test est à revoir.", piege)


def _corriger_le_test(test: Cas, banc: BancDeTests) -> _TestRefuse:
    try:
        resultat = banc.reference(*copy.deepcopy(test.arguments))
    except Exception:
        return _TestRefuse((*test.arguments, test.attendu), "L’énoncé ne prévoit pas cette donnée.")
    explication = banc.explication(*test.arguments) if banc.explication else ""
    raison = f"Le bon résultat est `{ecrire_valeur(resultat)}`. {explication}"
    return _attendu_faux(test, raison.strip())
