"""Un exercice où l’élève révèle, par des assertions, le défaut d’une fonction fournie."""

from __future__ import annotations

import ast
import random
from dataclasses import dataclass
from typing import Any

from ..affichage import accorder
from ..expliquer.cas import Piege, preciser
from ..expliquer.incidents import ecrire_incident, nommer_incident
from ..expliquer.pieges_communs import NOM_INCONNU, NOMBRE_DE_PARAMETRES
from ..expliquer.relecture import lire_fonction, situer
from ..expliquer.verdict import Verdict
from ..observer.observation import Appel, Code, Incident, Observateur, Observation, Portrait
from .exercice import Exercice

FONCTION_RECUE_IGNOREE = Piege(
    "fonction-recue-ignoree",
    "Des tests qui n’appellent pas la fonction reçue",
    "Vos tests n’interrogent pas, ou pas toujours, la fonction qu’ils reçoivent en paramètre.",
    "Dans chaque assertion, appelez ce paramètre, et non une fonction du notebook.",
    "Une fonction se passe en argument, comme toute autre valeur.",
)
ASSERT_OUBLIE = Piege(
    "assert-oublie",
    "Des tests sans `assert`",
    "Sans `assert`, une comparaison fausse n’arrête rien.",
    "Écrivez chaque test ainsi : `assert appel == resultat_attendu`.",
    "Une assertion ne dit rien si elle est vraie, et lève une erreur si elle est fausse.",
)
ASSERTION_CONSTANTE = Piege(
    "assertion-constante",
    "Une assertion qui ne teste rien",
    "Cette assertion est toujours vraie ou toujours fausse, quelle que soit la fonction.",
    "Écrivez `assert appel == resultat_attendu`, sans parenthèses autour du tout.",
    "La forme d’une assertion : une condition puis, si l’on veut, une virgule et un message.",
)
DEFAUT_NON_REVELE = Piege(
    "defaut-non-revele",
    "Des tests que la fonction défectueuse réussit",
    "Le défaut ne se voit pas sur vos cas, ou vous attendez ce que la fonction renvoie plutôt que "
    "ce qu’elle devrait renvoyer.",
    "Essayez d’autres cas, et calculez chaque résultat à la main, d’après la spécification.",
    "Des tests réussis ne prouvent pas qu’un programme est juste : chercher les cas limites.",
)
RESULTAT_NON_DIT = Piege(
    "resultat-non-dit",
    "Des tests qui ne disent pas le résultat attendu",
    "Vos tests réclament un résultat différent de celui de la fonction fournie, sans dire lequel.",
    "Choisissez un cas, calculez son résultat à la main, et comparez avec `==`.",
    "Le résultat attendu d’un test se tire de la spécification.",
)
ATTENDU_ERRONE = Piege(
    "attendu-errone",
    "Une assertion qui refuse une fonction juste",
    "Cette assertion exige autre chose que ce que prévoit la spécification.",
    "Recalculez à la main le résultat attendu.",
    "Le résultat attendu d’un test se tire de la spécification.",
)

# Toutes les versions ont le même nom, la même documentation et le même code apparent.
_FACADE = """
def habiller(version):
    def fonction(*arguments, **options):
        return version(*arguments, **options)
    return fonction

espace = {{}}
exec({texte!r}, espace)
fonction = habiller(espace[{nom!r}])
del espace
"""
# La version fournie, qui se trompe autrement là où elle se trompe.
_LEURRE = """
def leurre(*arguments, **options):
    from copy import deepcopy
    fournie, juste = {{}}, {{}}
    exec({fournie!r}, fournie)
    exec({juste!r}, juste)
    attendu = juste[{nom_juste!r}](*deepcopy(arguments), **deepcopy(options))
    obtenu = fournie[{nom_fournie!r}](*arguments, **options)
    return obtenu if obtenu == attendu else object()
"""
_SONDE = """
class AppelRecu(BaseException):
    pass

def sonde(*arguments, **options):
    raise AppelRecu
"""


@dataclass
class Assertions(Exercice):
    """Une fonction faite d’assertions, qui reçoit en argument la fonction à tester.

    Elle doit lever `AssertionError` sur `defectueuse`, le texte de la fonction fournie, et rien
    sur `reference`, le texte d’une version juste. Seul le bloc caché donne celle-ci : en classe,
    on ne vérifie donc que la première condition. C’est tout ou rien.
    """

    defectueuse: str = ""

    def preparer(self, **options: Any) -> list[tuple[Code, bool | None]]:
        return self._versions(**options)

    def _versions(self, reference: str) -> list[tuple[Code, bool | None]]:
        """Chacune, et si elle est juste ; `None` pour le leurre."""
        # Plusieurs passages, dans un ordre caché : compter les appels ne distingue rien.
        versions: list[tuple[Code, bool | None]] = [
            (_sous_facade(reference), True),
            (_sous_facade(self.defectueuse), False),
        ] * 5
        noms = {"nom_fournie": _nom_defini(self.defectueuse), "nom_juste": _nom_defini(reference)}
        leurre = _LEURRE.format(fournie=self.defectueuse, juste=reference, **noms)
        versions.append((_sous_facade(leurre), None))
        random.Random(reference).shuffle(versions)
        return versions

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        portrait = observateur.decrire(self.nom)
        refus = self._sans_reponse(portrait)
        if refus is not None:
            return refus
        versions = caches or [(_sous_facade(self.defectueuse), False)]
        essais = observateur.appeler(self.nom, [Appel((code,)) for code, _ in versions])
        leurres = [essai for (_, juste), essai in zip(versions, essais) if juste is None]
        essais = [essai for (_, juste), essai in zip(versions, essais) if juste is not None]
        versions = [version for version in versions if version[1] is not None]
        for essai in essais:
            if essai.trop_long:
                return Verdict("trop_long", 0, "Vos tests ne se terminent pas.")
            if essai.incident is not None and essai.incident.nature != "AssertionError":
                return _tests_en_panne(essai.incident)
        acceptees = [juste for (_, juste), e in zip(versions, essais) if e.incident is None]
        refusees = [e for (_, juste), e in zip(versions, essais) if juste and e.incident]
        if caches and all(acceptees) and not refusees:
            if any(e.incident is None for e in leurres) and not _cas_choisis(portrait):
                constat = "Vos assertions acceptent aussi une fonction qui se trompe autrement."
                return Verdict("faux", 0, constat).explique_par(RESULTAT_NON_DIT)
            constat = "Vos assertions refusent la fonction fournie et acceptent une version juste."
            return Verdict("juste", self.points, constat)
        if not all(acceptees):
            verdict = Verdict("faux", 0, "La fonction défectueuse réussit tous vos tests.")
            return self._vice_de_forme(verdict, observateur, portrait) or verdict.explique_par(
                DEFAUT_NON_REVELE
            )
        return self._apres_un_refus(observateur, portrait, refusees[0] if refusees else None)

    def _apres_un_refus(
        self, observateur: Observateur, portrait: Portrait, injuste: Observation | None
    ) -> Verdict:
        """Les assertions ont refusé la fonction fournie, et peut-être une version juste."""
        ligne = injuste.incident.ligne if injuste and injuste.incident else None
        verdict = Verdict("faux", 0, "Vos tests refusent même une fonction juste.", ligne=ligne)
        vice = self._vice_de_forme(verdict, observateur, portrait, toujours_faux=True)
        if vice is not None or injuste is not None:
            return vice or verdict.explique_par(ATTENDU_ERRONE)
        reserve = (
            "Cette vérification ne contrôle pas vos résultats attendus. À la correction, vos "
            "assertions devront aussi être toutes vraies pour une version juste de la fonction."
        )
        constat = "Une de vos assertions met la fonction fournie en défaut."
        return Verdict("juste", self.points, constat, conseil=reserve, provisoire=True)

    def _sans_reponse(self, portrait: Portrait) -> Verdict | None:
        conseil = "Écrivez vos assertions, exécutez la cellule, puis relancez la vérification."
        absente = self.rien_a_appeler(portrait, conseil)
        if absente is not None:
            return absente
        arbre = lire_fonction(portrait)
        if arbre and any(getattr(noeud, "value", None) is ... for noeud in ast.walk(arbre)):
            return Verdict("non_traite", 0, "Il reste des `...` à remplacer.", conseil=conseil)
        if portrait.arite is not None and not portrait.arite[0] <= 1 <= portrait.arite[1]:
            parametres = accorder(len(portrait.parametres), "paramètre")
            piege = preciser(NOMBRE_DE_PARAMETRES, arguments="1 argument", parametres=parametres)
            verdict = Verdict("erreur", 0, "Vos tests doivent recevoir la fonction à tester.")
            return verdict.explique_par(piege, portrait.debut)
        return None

    def _vice_de_forme(
        self,
        verdict: Verdict,
        observateur: Observateur,
        portrait: Portrait,
        toujours_faux: bool = False,
    ) -> Verdict | None:
        """Ce qui fait réussir, ou échouer, les tests quelle que soit la fonction."""
        arbre = lire_fonction(portrait)
        for instruction in arbre.body if arbre else ():
            if _valeur_imposee(instruction) is (not toujours_faux):
                return verdict.explique_par(ASSERTION_CONSTANTE, situer(instruction, portrait))
        direct = _appel_direct(arbre, _nom_defini(self.defectueuse)) if arbre else None
        if direct is not None:
            return verdict.explique_par(FONCTION_RECUE_IGNOREE, situer(direct, portrait))
        incident = observateur.appeler(self.nom, [Appel((_sous_facade(_SONDE),))])[0].incident
        if incident is None or incident.nature != "AppelRecu":
            return verdict.explique_par(FONCTION_RECUE_IGNOREE)
        if arbre and not toujours_faux and _compare_sans_assert(arbre):
            return verdict.explique_par(ASSERT_OUBLIE)
        return None


def _nom_defini(texte: str) -> str:
    noms = [noeud.name for noeud in ast.parse(texte).body if isinstance(noeud, ast.FunctionDef)]
    if not noms:
        raise ValueError("Il faut ici le texte d’une fonction, avec sa ligne def.")
    return noms[-1]


def _sous_facade(texte: str) -> Code:
    """La dernière fonction que définit ce texte, prête à être passée aux tests de l’élève."""
    return Code("fonction", _FACADE.format(texte=texte, nom=_nom_defini(texte)))


def _cas_choisis(portrait: Portrait) -> bool:
    """Chaque assertion porte sur un seul cas, écrit par l’élève, et sur la seule fonction reçue."""
    arbre = lire_fonction(portrait)
    if arbre is None:
        return False
    for instruction in arbre.body:
        noeuds = list(ast.walk(instruction))
        appelees = [getattr(n.func, "id", "") for n in noeuds if isinstance(n, ast.Call)]
        boucle = any(isinstance(n, (ast.For, ast.While, ast.comprehension)) for n in noeuds)
        if boucle or [nom for nom in appelees if nom != "len"] not in ([], [*portrait.parametres]):
            return False
    return True


def _appel_direct(tests: ast.FunctionDef, fournie: str) -> ast.Call | None:
    """Un appel à la fonction fournie, sur un cas qui n’est pas aussi soumis à la fonction reçue."""
    appels = [noeud for noeud in ast.walk(tests) if isinstance(noeud, ast.Call)]
    cas = [(getattr(a.func, "id", ""), [ast.dump(argument) for argument in a.args]) for a in appels]
    recues = [parametre.arg for parametre in tests.args.args]
    soumis = [arguments for nom, arguments in cas if nom in recues]
    directs = (a for a, (nom, args) in zip(appels, cas) if nom == fournie and args not in soumis)
    return next(directs, None)


def _valeur_imposee(instruction: ast.stmt) -> bool | None:
    """Ce que vaut à coup sûr `assert False`, ou `assert (condition, "message")`."""
    condition = instruction.test if isinstance(instruction, ast.Assert) else None
    if isinstance(condition, ast.Tuple):
        return bool(condition.elts)
    return bool(condition.value) if isinstance(condition, ast.Constant) else None


def _compare_sans_assert(fonction: ast.FunctionDef) -> bool:
    natures = {type(noeud) for noeud in ast.walk(fonction)}
    return ast.Compare in natures and not natures & {ast.Assert, ast.Raise}


def _tests_en_panne(incident: Incident) -> Verdict:
    constat = f"Vos tests s’arrêtent sur l’erreur {nommer_incident(incident)}."
    conseil = "Seule une assertion fausse révèle le défaut : vérifiez les noms et les arguments."
    preuve = (("Erreur", ecrire_incident(incident)),)
    verdict = Verdict("erreur", 0, constat, preuve, incident.ligne, conseil=conseil)
    # Les autres erreurs peuvent venir de la fonction testée, que l’élève n’a pas écrite.
    nom = incident.detail.split("'")[1:2] if incident.nature == "NameError" else []
    return verdict.explique_par(preciser(NOM_INCONNU, nom=nom[0])) if nom else verdict
