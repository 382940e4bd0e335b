"""Le kit de Dicos : ce dont ce TP se sert pour vérifier, expliquer et dessiner.

Gardez ce fichier à côté du notebook. Il est produit par `dicos generer` : ne le modifiez pas.
Licence MIT, © les contributeurs de Dicos.
"""

from __future__ import annotations


# ==================================================================================================
# Ce que le kit montre : du HTML dans un notebook, du texte partout ailleurs.

import html
import re
import sys

LONGUEUR_AFFICHEE = 1500


class Vue:
    """Un affichage sous ses deux formes ; le notebook choisit celle qu’il sait montrer."""

    def __init__(self, balises: str, texte: str) -> None:
        self.html = balises
        self.texte = texte

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.texte


def afficher(objet: object) -> None:
    """Montre une vue ou un widget sous la cellule."""
    # Un notebook a déjà chargé Basthon ou IPython ; ailleurs, l’importer serait lent et inutile.
    if "basthon" in sys.modules:
        sys.modules["basthon"].display(objet)
    elif "IPython" in sys.modules:
        from IPython.display import display

        display(objet)
    else:
        # La console de Windows ne connaît pas tous les signes.
        codage = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(str(objet).encode(codage, "replace").decode(codage))


def en_html(phrase: str) -> str:
    """Protège un texte ; ce qui est entre accents graves devient du code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(phrase, quote=False))


def encadre(contenu: str, couleur: str) -> str:
    """Un cadre lisible sur fond clair comme sur fond sombre : le texte garde sa couleur."""
    return (
        f'<div style="border-left:5px solid {couleur};background:{couleur}18;max-width:52em;'
        f'padding:.55em .9em;margin:.2em 0;border-radius:4px;line-height:1.5">{contenu}</div>'
    )


def message(phrase: str, couleur: str = "#3b78c4") -> Vue:
    """Une phrase dans un cadre."""
    return Vue(encadre(en_html(phrase), couleur), phrase)


def abreger(texte: str) -> str:
    """Un texte entier, sauf s’il est démesuré."""
    if len(texte) <= LONGUEUR_AFFICHEE:
        return texte
    return f"{texte[:LONGUEUR_AFFICHEE]}… ({len(texte)} caractères en tout)"


def ecrire_valeur(valeur: object) -> str:
    """Une valeur, comme Python l’écrit."""
    return abreger(repr(valeur))


def accorder(nombre: float, singulier: str, pluriel: str = "") -> str:
    """`0,5 point`, `3 points` ; un demi-centième s’arrondit au-dessus, comme en classe."""
    mot = singulier if abs(nombre) < 2 else pluriel or singulier + "s"
    return f"{round(nombre + 1e-9, 2):.12g}".replace(".", ",") + f" {mot}"


# ==================================================================================================
# Ce que l’on observe d’un programme d’élève : de simples données, sans jugement.

from dataclasses import dataclass
from typing import Any, Callable, Protocol, Sequence, TypeVar

Resultat = TypeVar("Resultat")


@dataclass(frozen=True)
class Inconnu:
    """Tient la place d’un objet qui n’est pas une simple donnée ; il n’est égal à aucune."""

    nature: str

    def __repr__(self) -> str:
        return "..." if self.nature == "ellipsis" else f"<objet de type {self.nature}>"


@dataclass(frozen=True)
class Code:
    """Une fonction à passer en argument, décrite par son texte."""

    nom: str
    source: str

    def __repr__(self) -> str:
        return self.nom


@dataclass(frozen=True)
class Appel:
    """Les arguments d’un appel et, pour un programme, les lignes que lira `input()`.

    Avec des `etapes`, ce sont ces instructions qui sont exécutées, à la place de l’appel.
    """

    arguments: tuple[Any, ...] = ()
    saisies: tuple[str, ...] | None = None
    etapes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ligne:
    """Une ligne du programme de l’élève."""

    fichier: str
    numero: int
    texte: str


@dataclass(frozen=True)
class Incident:
    """Une exception : son type, son message et la ligne qui l’a levée."""

    nature: str
    detail: str
    ligne: Ligne | None = None


@dataclass(frozen=True)
class Observation:
    """Ce qu’a fait un appel. `arguments_apres` vaut `None` s’ils n’ont pas changé."""

    valeur: Any = None
    affiche: str = ""
    incident: Incident | None = None
    trop_long: bool = False
    arguments_apres: tuple[Any, ...] | None = None
    invite: str = ""


@dataclass(frozen=True)
class Portrait:
    """Ce que l’on sait d’un nom sans rien exécuter. Son texte n’est pas toujours disponible."""

    existe: bool
    nature: str = ""
    appelable: bool = False
    arite: tuple[int, int] | None = None
    parametres: tuple[str, ...] = ()
    # Les noms cités par la fonction et par celles qu’elle appelle.
    noms: tuple[str, ...] = ()
    globales: tuple[str, ...] = ()
    voisins: tuple[str, ...] = ()
    vide: bool = False
    source: str = ""
    debut: Ligne | None = None


class Observateur(Protocol):
    """Un moyen d’observer : dans le notebook de l’élève, ou dans le bac à sable du correcteur.

    `patience` multiplie la durée accordée à chaque appel.
    """

    def decrire(self, nom: str) -> Portrait: ...

    def lire(self, nom: str) -> Observation:
        """La valeur d’une variable ; un incident `NameError` si elle n’existe pas."""

    def appeler(self, nom: str, appels: Sequence[Appel], patience: float = 1) -> list[Observation]:
        """Une observation par appel, jusqu’au premier qui est trop long.

        Avec des saisies, `nom` peut aussi désigner le texte d’un programme.
        """

    def employer(self, outil: Callable[..., Resultat], *arguments: Any) -> Resultat | None:
        """Appelle `outil(observateur_local, *arguments)` là où vit le programme de l’élève.

        L’outil est une fonction de ce dossier. Il renvoie de simples données, du type qu’il
        annonce ; `None` signifie que le bac à sable a dû l’arrêter.
        """

    def dialoguer(
        self, nom: str, interlocuteur: Callable[[str], str | None], patience: float = 1
    ) -> Observation:
        """Lance un programme. À chaque lecture, `interlocuteur` reçoit ce que le programme a
        envoyé depuis la précédente et renvoie la ligne à lire, ou `None` pour fermer l’entrée.
        La patience vaut d’une lecture à la suivante.
        """


# ==================================================================================================
# Borne ce qu’affiche une cellule de Jupyter : un affichage sans fin figerait l’onglet.

import sys
from typing import Any, Callable

_LIGNES_A_L_ECRAN, _CARACTERES_A_L_ECRAN = 1000, 100_000
_ECRITURES_CACHEES = 500_000


class AffichageSansFin(KeyboardInterrupt):
    """Un `except Exception` ne l’arrête pas."""

    def _render_traceback_(self) -> list[str]:
        return [
            "Cette cellule affichait sans s’arrêter : elle a été interrompue. Cherchez une boucle "
            "dont la condition reste toujours vraie, puis exécutez de nouveau la cellule."
        ]


class _Plafond:
    def repartir(self, *cellule: Any) -> None:
        self._lignes = self._caracteres = self._cachees = 0
        # Depuis sa version 9, IPython remplace lui aussi `write`, le temps de chaque cellule.
        sorties: list[Any] = [sys.stdout, sys.stderr]
        for sortie in sorties:
            du_noyau = type(sortie).__module__ == "ipykernel.iostream"
            if du_noyau and getattr(sortie.write, "__name__", "") != "ecrire_un_peu":
                sortie.write = self._borner(sortie.write)

    def _borner(self, ecrire: Callable[[str], Any]) -> Callable[[str], int]:
        def ecrire_un_peu(texte: str) -> int:
            if self._lignes < _LIGNES_A_L_ECRAN and self._caracteres < _CARACTERES_A_L_ECRAN:
                ecrire(texte[: _CARACTERES_A_L_ECRAN - self._caracteres])
                self._lignes += texte.count("\n")
                self._caracteres += len(texte)
                if self._caracteres <= _CARACTERES_A_L_ECRAN:
                    return len(texte)
            if not self._cachees:
                ecrire("\n[L’affichage est trop long : la suite n’est pas montrée.]\n")
            self._cachees += 1
            if self._cachees % _ECRITURES_CACHEES == 0:
                raise AffichageSansFin
            return len(texte)

        return ecrire_un_peu


def load_ipython_extension(interpreteur: Any) -> None:
    """Sous ce nom, `dicos lab` le charge dès le démarrage du noyau."""
    # Le site a son propre plafond.
    if hasattr(interpreteur, "kernel") and sys.platform != "emscripten":
        evenements = interpreteur.events
        inscrits = [getattr(f, "__qualname__", "") for f in evenements.callbacks["pre_run_cell"]]
        if "_Plafond.repartir" not in inscrits:
            evenements.register("pre_run_cell", _Plafond().repartir)


# ==================================================================================================
# L’image d’une variable à un instant donné : petite, même si sa valeur est énorme.

from dataclasses import dataclass
from itertools import islice
from types import FunctionType
from typing import Any

# Combien d’éléments sont regardés, selon la profondeur à laquelle ils sont rangés.
_ELEMENTS_REGARDES = (60, 26, 5, 0)
_ELEMENTS_EN_TOUT = 200
_ENTREES_DU_CLICHE = 10
_LONGUEUR_DU_CLICHE = 90
_TAILLE_DEMESUREE = 2_000_000
_SCALAIRES = frozenset([type(None), bool, int, float, str, range])
_BORDS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}


@dataclass(frozen=True)
class Entree:
    """Une entrée de dictionnaire, écrite ; `etat` vaut `nouvelle`, `modifiee` ou rien."""

    cle: str
    valeur: str
    etat: str = ""


@dataclass(frozen=True)
class Cliche:
    """Une variable, écrite. Pour un dictionnaire : quelques entrées, et leur nombre total."""

    nom: str
    texte: str
    entrees: tuple[Entree, ...] | None = None
    taille: int = 0


def figer(valeur: Any) -> Any:
    """Une copie partielle, faite pour être comparée, qui n’exécute aucun code de l’élève."""
    reste = _ELEMENTS_EN_TOUT

    def copier(objet: Any, profondeur: int) -> Any:
        nonlocal reste
        nature = type(objet)
        base: Any = next((base for base in nature.__mro__ if base in _BORDS), None)
        if base is None:
            return (None, f"<{objet.__name__ if nature is FunctionType else nature.__name__}>")
        largeur = _ELEMENTS_REGARDES[profondeur] if reste > 0 else 0
        if base is dict:
            elements = [x for couple in islice(dict.items(objet), largeur) for x in couple]
        else:
            elements = list(islice(base.__iter__(objet), largeur))
        reste -= len(elements)
        copies = [x if type(x) in _SCALAIRES else copier(x, profondeur + 1) for x in elements]
        return (base, base.__len__(objet), copies)

    return valeur if type(valeur) in _SCALAIRES else copier(valeur, 0)


def est_demesure(fige: Any) -> bool:
    """Une valeur qui double à chaque tour remplirait la mémoire en quelques dizaines de pas."""
    nature = type(fige)
    taille = len(fige) if nature is str else fige.bit_length() if nature is int else 0
    if nature is tuple and fige[0] is not None:
        taille = fige[1]
    return taille > _TAILLE_DEMESUREE


def ecrire_fige(fige: Any, place: int = _LONGUEUR_DU_CLICHE) -> str:
    """Comme Python l’écrit, en `place` caractères environ."""
    if type(fige) is int and fige.bit_length() > 3 * _LONGUEUR_DU_CLICHE:
        return "<entier très grand>"
    if type(fige) is str and len(fige) > place:
        return repr(fige[:place] + "…")
    if type(fige) is not tuple:
        return repr(fige)
    if fige[0] is None:
        return str(fige[1])
    base, taille, copies = fige
    if not taille:
        return repr(base())
    morceaux: list[str] = []
    for element in zip(copies[::2], copies[1::2]) if base is dict else zip(copies):
        if place <= 0:
            break
        morceaux.append(": ".join(ecrire_fige(x, max(place, 20)) for x in element))
        place -= len(morceaux[-1]) + 2
    suite = ["…"] if len(morceaux) < taille else []
    virgule = "," if base is tuple and taille == 1 else ""
    return _BORDS[base][0] + ", ".join(morceaux + suite) + virgule + _BORDS[base][1]


def faire_cliche(nom: str, fige: Any, avant: Any = None) -> Cliche:
    """`avant`, l’état précédent d’un dictionnaire, fait ressortir les entrées qui ont changé."""
    texte = ecrire_fige(fige)
    if type(fige) is not tuple or fige[0] is None:
        return Cliche(nom, texte)
    if fige[0] is not dict:
        return Cliche(nom, texte + (f" ({fige[1]} éléments)" if texte[-2] == "…" else ""))
    couples = _couples_figes(fige)
    anciens = _couples_figes(avant) if type(avant) is tuple and avant[0] is dict else couples
    etats = {
        cle: "nouvelle" if cle not in anciens else "modifiee" if anciens[cle] != valeur else ""
        for cle, valeur in couples.items()
    }
    montrees = set(sorted(couples, key=lambda cle: not etats[cle])[:_ENTREES_DU_CLICHE])
    entrees = tuple(
        Entree(cle, ecrire_fige(valeur, 60), etats[cle])
        for cle, valeur in couples.items()
        if cle in montrees
    )
    return Cliche(nom, texte, entrees, fige[1])


def _couples_figes(fige: Any) -> dict[str, Any]:
    return {ecrire_fige(cle): valeur for cle, valeur in zip(fige[2][::2], fige[2][1::2])}


# ==================================================================================================
# Arrête une boucle sans fin, sans fil d’exécution ni signal, en comptant les lignes exécutées.
#
# Quand chaque tour coûte plus cher que le précédent, compter ne suffit pas : la garde regarde aussi,
# de loin en loin, le temps de calcul et la taille des variables.

import dis
import functools
import gc
import sys
import time
from types import FrameType
from typing import Any, Callable

LIGNES_PAR_APPEL = 2_000_000
_LIGNES_ENTRE_DEUX_RELEVES = 256
_SECONDES_TOUJOURS_ACCORDEES = 0.25
_OCTETS_DEMESURES = {int: 100_000, str: 50_000_000, list: 100_000_000, tuple: 100_000_000}
# En Python 3.11, `while True: pass` saute sur lui-même sans jamais signaler de nouvelle ligne.
_SAUT_SUR_PLACE = bytes([dis.opmap["JUMP_BACKWARD"], 1]) if sys.version_info[:2] == (3, 11) else b""
# Dans Pyodide, donc dans Capytale, `process_time` reste à zéro.
temps_de_calcul = time.perf_counter if sys.platform == "emscripten" else time.process_time


class TropLong(BaseException):
    """Interrompt un programme qui n’en finit pas."""

    rearmer: Callable[[], None] | None = None

    def __del__(self) -> None:
        # Lever une exception coupe le traçage. Si un `except:` l’avale, la garde doit reprendre.
        if self.rearmer is not None:
            self.rearmer()


@functools.lru_cache(maxsize=None)
def duree_accordee() -> float:
    """En secondes : environ trois fois ce que coûte, ici, une boucle sans fin ordinaire."""
    durees = []
    for _ in range(5):
        garde, cadre, debut = Garde(1), sys._getframe(), time.perf_counter()
        garde._releve = -1
        for _ in range(5000):
            garde._compter(cadre, "line", None)
        durees.append(time.perf_counter() - debut)
    return max(min(durees) / 5000 * 2_000_000 * 4, 2 * _SECONDES_TOUJOURS_ACCORDEES)


class Garde:
    """Surveille un appel à la fois."""

    def __init__(self, patience: float) -> None:
        self._budget = int(LIGNES_PAR_APPEL * patience)
        self._reste = self._releve = self._budget
        self._patience, self._depart = patience, 0.0
        self._base: FrameType | None = None
        self._en_pause = False

    @property
    def epuisee(self) -> bool:
        return self._reste < 0

    def surveiller(self, action: Callable[[], Any]) -> Any:
        ancien = sys.gettrace()
        self._recharger()
        self._base = sys._getframe()
        # Avant Python 3.10, un ramasse-miettes déclenché au fond d’une récursion tue le noyau.
        suspendu = sys.version_info < (3, 10) and gc.isenabled()
        if suspendu:
            gc.disable()
        sys.settrace(self._entrer)
        try:
            return action()
        finally:
            self._base = None
            sys.settrace(ancien)
            if suspendu:
                gc.enable()

    def souffler(self, action: Callable[[], Any]) -> Any:
        """Exécute `action` sans la compter, puis rend tout son budget au programme."""
        self._en_pause = True
        try:
            return action()
        finally:
            self._recharger()
            self._en_pause = False

    def _recharger(self) -> None:
        self._reste, self._releve = self._budget, max(self._budget - 12, 0)
        self._depart = temps_de_calcul()

    def _entrer(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if self._en_pause or cadre.f_code.co_name == "__del__":
            return None
        if _SAUT_SUR_PLACE and _SAUT_SUR_PLACE in cadre.f_code.co_code:
            cadre.f_trace_opcodes = True
        return self._compter

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        self._reste -= 1
        if self._reste < self._releve:
            if self._reste >= 0:
                self._relever(cadre)
            if self._reste < 0 and evenement in ("line", "opcode"):
                raise self._arret()
        return self._compter

    def _relever(self, cadre: FrameType) -> None:
        # Souvent au début : une valeur qui double remplit la mémoire en trente tours.
        intervalle = min((self._budget - self._reste) // 16, _LIGNES_ENTRE_DEUX_RELEVES)
        self._releve = max(self._reste - intervalle, 0)
        duree = temps_de_calcul() - self._depart
        lent = duree > _SECONDES_TOUJOURS_ACCORDEES and duree > duree_accordee() * self._patience
        valeurs = [v for v in cadre.f_locals.values() if type(v) in _OCTETS_DEMESURES]
        if lent or any(v.__sizeof__() > _OCTETS_DEMESURES[type(v)] for v in valeurs):
            self._reste = -1

    def _arret(self) -> TropLong:
        arret = TropLong()
        arret.rearmer = self._rearmer
        return arret

    def _rearmer(self) -> None:
        if self._base is None:
            return
        cadre: FrameType | None = sys._getframe(2)
        while cadre is not None and cadre is not self._base:
            cadre.f_trace = self._compter
            cadre = cadre.f_back
        sys.settrace(self._entrer)


# ==================================================================================================
# Déroule, parmi les variables de l’élève, un test fait de plusieurs instructions.

import ast
import builtins
from collections import deque
from typing import Any, Callable, Sequence

FICHIER_DU_TEST = "<test>"
_SANS_METHODE = frozenset([type(None), bool, int, float, str])
_CONTRAIRES: tuple[tuple[Any, ...], ...] = ((object(),), (0, 1), ("", "a"), ([], [0]), ({}, {0: 0}))


class ObjetEgalATout(BaseException):
    """Un objet prétend être égal à deux valeurs différentes : aucun test ne lui est acquis."""


class Deroulement:
    """`releves` reçoit, pour chaque étape achevée, sa valeur si c’est une expression.

    Une assertion fausse arrête le test ; `vues` dit alors ce qu’elle comparait.
    """

    def __init__(self, espace: dict[str, Any], nom: str, etapes: Sequence[str]) -> None:
        self._espace = espace
        self._arbres = [ast.parse(etape) for etape in etapes]
        noeuds = [noeud for arbre in self._arbres for noeud in ast.walk(arbre)]
        self._propres = {nom, "super", *map(_nom_lie, noeuds)}
        self._operandes: deque[tuple[str, Any]] = deque(maxlen=2)
        self.releves: list[Any] = []
        self.vues: list[tuple[str, Any]] = []
        self._codes = [self._compiler(*etape) for etape in zip(etapes, self._arbres)]

    def __enter__(self) -> Deroulement:
        self._avant = dict(self._espace)
        self._espace.update(_test_natif=builtins, _test_operande=self._operande)
        return self

    def __exit__(self, *exception: object) -> None:
        """Les noms que le test a liés retrouvent leur valeur."""
        for nom in self._espace.keys() - self._avant.keys():
            del self._espace[nom]
        self._espace.update(self._avant)

    def jouer(self, relever: Callable[[Any], Any]) -> None:
        for arbre, code in zip(self._arbres, self._codes):
            self._operandes.clear()
            try:
                self.releves.append(relever(eval(code, self._espace)))
            except AssertionError as erreur:
                if _levee_par_l_eleve(erreur):
                    raise
                lies = dict.fromkeys(filter(None, map(_nom_lie, ast.walk(arbre))))
                vues = [(nom, self._espace[nom]) for nom in lies if nom in self._espace]
                self.vues = [(texte, relever(v)) for texte, v in [*vues, *self._operandes]]
                return

    def _operande(self, texte: str, valeur: Any) -> Any:
        if _egal_a_tout(valeur, 0):
            raise ObjetEgalATout(f"{texte} se dit égal à n’importe quelle valeur")
        self._operandes.append((texte, valeur))
        return valeur

    def _compiler(self, texte: str, arbre: ast.Module) -> Any:
        arbre = ast.fix_missing_locations(_Surveillance(texte, self._propres).visit(arbre))
        seule = arbre.body[0]
        if isinstance(seule, ast.Expr):
            return compile(ast.Expression(seule.value), FICHIER_DU_TEST, "eval", dont_inherit=True)
        return compile(arbre, FICHIER_DU_TEST, "exec", dont_inherit=True, optimize=0)


class _Surveillance(ast.NodeTransformer):
    """Contrôle ce que le test compare, et lui garde `sum` ou `len` si l’élève les a écrasés."""

    def __init__(self, texte: str, propres: set[str]) -> None:
        self._texte = texte
        self._propres = propres

    def visit_Name(self, noeud: ast.Name) -> ast.AST:
        if noeud.id in self._propres or noeud.id[0] == "_" or not hasattr(builtins, noeud.id):
            return noeud
        return ast.Attribute(ast.Name("_test_natif", ast.Load()), noeud.id, ast.Load())

    def visit_Compare(self, noeud: ast.Compare) -> ast.AST:
        gauche, *droites = map(self._controle, [noeud.left, *noeud.comparators])
        return ast.Compare(gauche, noeud.ops, droites)

    def visit_Assert(self, noeud: ast.Assert) -> ast.AST:
        simple = isinstance(noeud.test, (ast.Call, ast.Name, ast.Attribute, ast.Subscript))
        condition = self._controle(noeud.test) if simple else self.visit(noeud.test)
        return ast.copy_location(ast.Assert(condition, None), noeud)

    def _controle(self, noeud: ast.expr) -> ast.expr:
        texte = ast.Constant(ast.get_source_segment(self._texte, noeud) or "")
        return ast.Call(ast.Name("_test_operande", ast.Load()), [texte, self.visit(noeud)], [])


def _nom_lie(noeud: ast.AST) -> str:
    if isinstance(noeud, ast.Name):
        return "" if isinstance(noeud.ctx, ast.Load) else noeud.id
    if isinstance(noeud, ast.alias):
        return noeud.asname or noeud.name
    return getattr(noeud, "arg", None) or getattr(noeud, "name", None) or ""


def _levee_par_l_eleve(erreur: BaseException) -> bool:
    pile = erreur.__traceback__
    while pile is not None and pile.tb_next is not None:
        pile = pile.tb_next
    return pile is not None and pile.tb_frame.f_code.co_filename != FICHIER_DU_TEST


def _egal_a_tout(valeur: Any, profondeur: int) -> bool:
    nature = type(valeur)
    if nature in _SANS_METHODE or profondeur > 8:
        return False
    if isinstance(valeur, (list, tuple, set, frozenset, dict, deque)):
        contenu = [*valeur, *(dict.values(valeur) if isinstance(valeur, dict) else ())]
        simple = _SANS_METHODE.issuperset(map(type, contenu))
        if not simple and any(_egal_a_tout(element, profondeur + 1) for element in contenu):
            return True
    return any(_egal_a(valeur, contraires) for contraires in _CONTRAIRES)


def _egal_a(valeur: Any, contraires: tuple[Any, ...]) -> bool:
    try:
        return all(valeur == contraire for contraire in contraires)
    except Exception:
        # Un `__eq__` de débutant ne sait comparer que deux objets de sa classe.
        return False


# ==================================================================================================
# Ce que seul le fichier du notebook contient : ses cellules, telles qu’elles seront rendues.

import hashlib
import json
import re
from pathlib import Path
from typing import Any, Collection

_INVITATION_A_REDIGER = "Double-cliquez ici pour écrire votre réponse"


def cellules_enregistrees(espace: dict[str, Any], exercices: Collection[str]) -> dict[str, Any]:
    """Ses cellules, par identifiant ou par rang ; rien si le fichier du notebook est inconnu."""
    # JupyterLab donne son chemin, qui est périmé si on l’a renommé. Capytale n’a pas de fichier.
    ouvert = Path(str(espace.get("__session__", "")))
    fichiers = [ouvert] if ouvert.is_file() else sorted(Path().glob("*.ipynb"))
    copies = [cellules for cellules in map(_cellules_du_fichier, fichiers) if cellules]
    copies = [cellules for cellules in copies if _est_une_copie(cellules, exercices)]
    return copies[0] if len(copies) == 1 else {}


def _est_une_copie(cellules: dict[str, Any], exercices: Collection[str]) -> bool:
    # Une cellule a pu être effacée, et les méthodes d’une classe n’en ont qu’une pour toutes.
    presents = [nom for nom in exercices if nom in cellules or f"{nom}_test" in cellules]
    return 2 * len(presents) > len(exercices)


def texte_enregistre(cellule: dict[str, Any]) -> str:
    return "".join(cellule["source"])


def est_redigee(cellule: dict[str, Any]) -> bool:
    ecrit = re.search(r"\w", texte_enregistre(cellule).replace(_INVITATION_A_REDIGER, ""))
    return bool(ecrit) and not est_intacte(cellule)


def est_intacte(cellule: dict[str, Any]) -> bool:
    marques = cellule["metadata"]["nbgrader"]
    notee = bool(marques.get("grade"))
    # L’empreinte que nbgrader a notée dans l’énoncé : elle reconnaît aussi un début de réponse.
    champs = [
        texte_enregistre(cellule),
        cellule["cell_type"],
        notee,
        True,
        False,
        marques["grade_id"],
    ]
    champs += [float(marques.get("points", 0))] * notee
    empreinte = hashlib.md5("".join(map(str, champs)).encode(errors="replace")).hexdigest()
    return bool(empreinte == marques.get("checksum"))


def porte_un_nom(cellule: str) -> bool:
    """La cellule d’identité donne-t-elle un nom ?"""
    return bool(re.search(r"""^ *(nom|binome) *= *["']? *[^\W\d]""", cellule, re.M))


def _cellules_du_fichier(fichier: Path) -> dict[str, Any]:
    try:
        cellules = json.loads(fichier.read_bytes())["cells"]
        marques = (cellule["metadata"].get("nbgrader", {}) for cellule in cellules)
        return {m.get("grade_id") or str(r): c for r, (m, c) in enumerate(zip(marques, cellules))}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


# ==================================================================================================
# Le cadre commun des dessins, en SVG.

import base64
import html


ENCRE, BLEU, ORANGE, VERT, ROUGE, GRIS = (
    "#1f2933",
    "#2f6db5",
    "#c96a00",
    "#2e8b57",
    "#c8372d",
    "#7b8794",
)


def dessin(formes: str, largeur: float, hauteur: float, description: str) -> Vue:
    """Des formes SVG sur fond blanc ; `description` les remplace pour qui ne voit pas l’image."""
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{largeur:g}" height="{hauteur:g}" '
        f'viewBox="0 0 {largeur:g} {hauteur:g}" font-family="sans-serif" fill="{ENCRE}">'
        f'<rect width="100%" height="100%" rx="6" fill="#fff"/>{formes}</svg>'
    )
    # Une image reste visible dans un notebook rouvert, alors que Jupyter y efface le SVG.
    adresse = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    balise = f'<img src="{adresse}" alt="{html.escape(description)}" style="max-width:100%">'
    return Vue(balise, description)


def etiquette(
    x: float, y: float, texte: object, taille: float = 14, ancre: str = "middle", style: str = ""
) -> str:
    """Un texte SVG posé sur la ligne `y` ; `style` ajoute des attributs."""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{taille:g}" text-anchor="{ancre}" {style}>'
        f"{html.escape(str(texte))}</text>"
    )


def empiler(*vues: Vue) -> Vue:
    """Plusieurs vues, l’une sous l’autre."""
    balises = "".join(f'<div style="margin:.3em 0">{vue.html}</div>' for vue in vues)
    return Vue(balises, "\n".join(vue.texte for vue in vues))


# ==================================================================================================
# Une vérification manquée fait échouer sa cellule, sans arrêter « Tout exécuter ».

import inspect
import sys
from typing import Any



class VerificationEchouee(AssertionError):
    """Fait échouer la cellule, pour nbval, sans dérouler la pile des appels."""

    def _render_traceback_(self) -> list[str]:
        _laisser_passer_les_cellules_suivantes()
        return [str(self)]

    if "basthon" in sys.modules:
        # Basthon ignore la méthode précédente et déroule la pile qu’il trouve dans cet attribut.
        __traceback__ = property(lambda _: None, lambda _, pile: None)


def interpreteur_ipython() -> Any:
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def est_un_script(espace: dict[str, Any]) -> bool:
    """Un fichier lancé par Thonny ou par `python`, et non un notebook."""
    return "__file__" in espace and "In" not in espace


def echouer(phrase: str, espace: dict[str, Any]) -> None:
    """Une exception arrêterait un script, ou les cellules en attente de JupyterLite."""
    if est_un_script(espace):
        afficher(message(phrase + "\n"))
    elif sys.platform == "emscripten" and "basthon" not in sys.modules:
        afficher(message(phrase, "#808080"))
    else:
        raise VerificationEchouee(phrase) from None


def _laisser_passer_les_cellules_suivantes() -> None:
    # Après une erreur, le noyau de Jupyter abandonne les cellules en attente. L’étiquette
    # `raises-exception` l’en empêcherait, mais nbval accepterait alors une réponse fausse.
    noyau: Any = getattr(interpreteur_ipython(), "kernel", None)
    abandonner = getattr(type(noyau), "_abort_queues", None)
    if abandonner is None or inspect.iscoroutinefunction(abandonner):
        return

    def sauf_apres_une_verification(*arguments: Any, **options: Any) -> Any:
        if isinstance(getattr(sys, "last_value", None), VerificationEchouee):
            return None
        return abandonner(noyau, *arguments, **options)

    noyau._abort_queues = sauf_apres_une_verification


# ==================================================================================================
# Un cas de test, ce qu’il a donné, et les erreurs que l’on sait y reconnaître.

import math
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Callable, Mapping, Sequence



class Cas:
    """Des arguments (pour un programme : les lignes saisies) et le résultat attendu.

    `pieges` donne, pour le code d’un piège, ce qu’obtient ici l’élève qui y tombe.
    """

    def __init__(
        self, *arguments: Any, attendu: Any, pieges: Mapping[str, Any] | None = None
    ) -> None:
        self.arguments = arguments
        self.attendu = attendu
        self.pieges = pieges or {}
        self.plus_simples: Callable[[], list[Cas]] = list

    @cached_property
    def taille(self) -> int:
        return len(repr(self.arguments))

    @property
    def vides(self) -> list[int]:
        """Les positions des arguments qui n’ont aucun élément."""
        return [rang for rang, a in enumerate(self.arguments) if a in ("", [], (), {}, set())]


@dataclass(frozen=True)
class Essai:
    """Un cas joué. Un essai `exact` donne le bon résultat ; `reussi`, il n’a aucun autre défaut."""

    cas: Cas
    observation: Observation
    obtenu: Any
    visible: bool
    exact: bool = False
    reussi: bool = False

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.cas.arguments

    @property
    def attendu(self) -> Any:
        return self.cas.attendu

    @property
    def incident(self) -> Incident | None:
        return self.observation.incident

    @property
    def symptome(self) -> tuple[Any, ...]:
        """Ce qu’ont en commun deux essais qui échouent de la même façon."""
        erreur = self.incident and (self.incident.nature, self.incident.ligne)
        return self.reussi, self.exact, self.observation.trop_long, erreur, self.obtenu is None

    @property
    def sans_resultat(self) -> bool:
        oublie = self.obtenu is None and self.attendu is not None
        return oublie or self.incident is not None or self.observation.trop_long

    def se_retrouve_dans(self, rejeu: Essai) -> bool:
        if self.observation.trop_long:
            return rejeu.observation.trop_long
        return self.symptome == rejeu.symptome and identiques(rejeu.obtenu, self.obtenu)


def identiques(obtenu: Any, attendu: Any) -> bool:
    """L’égalité de Python, sauf que `1` ne vaut pas `True` et qu’un arrondi est toléré."""
    if isinstance(obtenu, bool) != isinstance(attendu, bool):
        return False
    return _proches(obtenu, attendu)


def _proches(obtenu: Any, attendu: Any) -> bool:
    if obtenu == attendu:
        return True
    if isinstance(attendu, float) and type(obtenu) in (int, float):
        # Les derniers chiffres dépendent de l’ordre des calculs, et de la version de Python.
        if obtenu != obtenu or abs(obtenu) > sys.float_info.max:
            return repr(obtenu) == repr(attendu)
        return math.isclose(obtenu, attendu, rel_tol=1e-9, abs_tol=1e-9)
    for nature in (list, tuple, set, dict):
        if isinstance(obtenu, nature) and isinstance(attendu, nature):
            return len(obtenu) == len(attendu) and _memes_elements(obtenu, attendu)
    return False


def _memes_elements(obtenu: Any, attendu: Any) -> bool:
    if isinstance(attendu, (list, tuple)):
        return all(map(_proches, obtenu, attendu))
    if isinstance(attendu, set):
        return all(any(_proches(o, a) for o in obtenu - attendu) for a in attendu - obtenu)
    return all(cle in obtenu and _proches(obtenu[cle], attendu[cle]) for cle in attendu)


@dataclass(frozen=True)
class Piege:
    """Une erreur d’élève : son titre, sa cause, le conseil à donner et la notion à revoir.

    Elle est reconnue quand tout ce qui la décrit est vrai :
    - `imite(*arguments)` donne le même résultat que l’élève dans tous les essais ;
    - `signe(essai)` est vrai de tous les essais manqués ;
    - `si(portrait)` est vrai de la fonction ;
    - les exemples qui la citent donnent le résultat annoncé, et les autres réussissent.

    Quand le conseil prescrit un geste, `remedes` donne les codes des retouches qui le font : le
    piège n’est alors montré que si l’une d’elles, essayée sur le programme, l’améliore.
    """

    code: str
    titre: str
    cause: str
    conseil: str
    a_revoir: str = ""
    imite: Callable[..., Any] | None = None
    signe: Callable[[Essai], bool] | None = None
    si: Callable[[Portrait], bool] | None = None
    remedes: Sequence[str] = ()


@dataclass(frozen=True)
class Diagnostic:
    """Un piège, l’essai qui le montre le mieux et, si on les connaît, sa ligne et sa réparation.

    Il est `confirme` quand suivre son conseil fait réussir tous les essais.
    """

    piege: Piege
    essai: Essai
    ligne: Ligne | None = None
    retouche: str = ""
    confirme: bool = False


def preciser(piege: Piege, **details: str) -> Piege:
    """Le même piège, dont les phrases citent les noms de l’élève."""
    cause, conseil = piege.cause.format(**details), piege.conseil.format(**details)
    return replace(piege, cause=cause, conseil=conseil)


# ==================================================================================================
# Nomme une exception en français.

_SENS_DES_EXCEPTIONS = {
    "AssertionError": "une assertion est fausse",
    "AttributeError": "cette méthode n’existe pas pour ce type de valeur",
    "EOFError": "il n’y a plus de ligne à lire",
    "FileNotFoundError": "un fichier est introuvable",
    "ImportError": "une importation a échoué",
    "IndentationError": "une ligne est mal indentée",
    "IndexError": "un indice est hors des limites",
    "KeyError": "une clé est absente du dictionnaire",
    "MemoryError": "la mémoire est pleine",
    "ModuleNotFoundError": "un module est introuvable",
    "NameError": "un nom n’est pas défini",
    "PermissionError": "cet accès est interdit",
    "RecursionError": "les appels s’enchaînent sans fin",
    "SaisieInattendue": "un appel à `input()` attend une saisie",
    "SyntaxError": "Python ne comprend pas une ligne",
    "SystemExit": "le programme a demandé à s’arrêter",
    "TabError": "l’indentation mélange espaces et tabulations",
    "TypeError": "une opération ne convient pas au type d’une valeur",
    "UnboundLocalError": "une variable est lue avant d’avoir une valeur",
    "ValueError": "une valeur ne convient pas",
    "ZeroDivisionError": "il y a une division par zéro",
}


def nommer_incident(incident: Incident) -> str:
    """`KeyError` (une clé est absente du dictionnaire)."""
    sens = _SENS_DES_EXCEPTIONS.get(incident.nature)
    return f"`{incident.nature}` ({sens})" if sens else f"`{incident.nature}`"


def ecrire_incident(incident: Incident) -> str:
    """L’exception, comme Python l’écrit."""
    return f"{incident.nature}: {incident.detail}" if incident.detail else incident.nature


# ==================================================================================================
# Lit le code de l’élève sans l’exécuter : son texte, son arbre, les noms qu’il cite.

import ast
import functools
import inspect
import linecache
import tokenize
import warnings
from types import CodeType, FunctionType
from typing import Any, Sequence



def analyser(texte: str) -> ast.Module | None:
    """L’arbre d’un texte, s’il est correct, sans répéter les avertissements de Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(texte)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@functools.lru_cache(maxsize=1024)
def forme_de(texte: str) -> str:
    """Ce qui reste d’un texte sans ses commentaires, ses espaces et ses parenthèses inutiles."""
    arbre = analyser(texte)
    return ast.dump(arbre) if arbre else "".join(texte.split())


def ligne_de(fichier: str, numero: int) -> Ligne:
    return Ligne(fichier, numero, linecache.getline(fichier, numero).rstrip()[:300])


def bloc_de(fichier: str, numero: int) -> str:
    # `inspect.getsource` ferait de même, après avoir fouillé tous les modules chargés.
    return _premier_bloc(tuple(linecache.getlines(fichier)[numero - 1 :]))


@functools.lru_cache(maxsize=64)
def _premier_bloc(lignes: tuple[str, ...]) -> str:
    try:
        return "".join(inspect.getblock(list(lignes))) if lignes else ""
    except (SyntaxError, tokenize.TokenError, IndexError):
        return ""


def arbre_du_bloc(texte: str, numero: int) -> Any:
    """La première instruction d’un texte qui commence à la ligne `numero`, ou `None`."""
    # Une chaîne collée à la marge empêcherait de désindenter une méthode.
    indente = texte[:1].isspace()
    arbre: Any = analyser("if 1:\n" * indente + texte)
    if not (arbre and arbre.body):
        return None
    ast.increment_lineno(arbre, numero - 1 - indente)
    return arbre.body[0].body[0] if indente else arbre.body[0]


def definition_de(code: CodeType) -> Any:
    return arbre_du_bloc(bloc_de(code.co_filename, code.co_firstlineno), code.co_firstlineno)


def fonctions_de(objet: Any, espace: dict[str, Any]) -> list[FunctionType]:
    """Celles que l’élève a écrites : l’objet lui-même, ses méthodes, ou ce qu’il décore."""
    parties = [objet] if callable(objet) else []
    if isinstance(objet, type):
        parties = [partie for classe in objet.__mro__ for partie in vars(classe).values()]
    for lien in ("__func__", "fget", "__wrapped__"):
        parties += [getattr(p, lien, None) for p in parties if p is not None]
    parties += [v for p in parties if isinstance(p, FunctionType) for v in valeurs_captees(p)]
    return [p for p in parties if isinstance(p, FunctionType) and p.__globals__ is espace]


def valeurs_captees(fonction: FunctionType) -> list[Any]:
    return [case.cell_contents for case in fonction.__closure__ or () if "empty" not in repr(case)]


def codes_imbriques(code: CodeType) -> list[CodeType]:
    codes = [code]
    for parent in codes:
        codes.extend(enfant for enfant in parent.co_consts if isinstance(enfant, CodeType))
    return codes


def noms_cites(espace: dict[str, Any], racines: Sequence[str]) -> list[str]:
    """Par ces fonctions ou ces classes, et par toutes celles dont elles se servent."""
    cites: list[str] = []
    a_lire = list(racines)
    for nom in a_lire:
        for fonction in fonctions_de(espace.get(nom), espace):
            for code in codes_imbriques(fonction.__code__):
                nouveaux = [cite for cite in code.co_names if cite not in cites]
                cites += nouveaux
                a_lire += nouveaux
    return cites


# ==================================================================================================
# Le clavier et l’écran prêtés au programme de l’élève pendant qu’on l’observe.

import builtins
import io
import os
import sys
from typing import Any, Callable


SORTIE_MAXIMALE = 2_000_000
SORTIE_GARDEE = 20_000


class SaisieInattendue(Exception):
    """Une fonction a appelé `input()` alors que tout lui est donné en argument."""


class _Ecran(io.TextIOBase):
    def __init__(self) -> None:
        self.morceaux: list[str] = []
        self.envoyes = 0
        self.taille = 0

    def write(self, texte: str) -> int:
        self.morceaux.append(str.__str__(texte))
        self.taille += len(texte) + 1
        if self.taille > SORTIE_MAXIMALE:
            self.morceaux.pop()
            raise TropLong
        return len(texte)

    def flush(self) -> None:
        self.envoyes = len(self.morceaux)

    def relever(self) -> str:
        """Retire et renvoie ce qui a été envoyé par `flush`."""
        texte = "".join(self.morceaux[: self.envoyes])
        del self.morceaux[: self.envoyes]
        self.taille -= len(texte) + self.envoyes
        self.envoyes = 0
        return texte


class _Clavier(io.TextIOBase):
    def __init__(self, ligne_suivante: Callable[[], str | None]) -> None:
        self._ligne_suivante = ligne_suivante

    def readline(self, taille: int = -1) -> str:  # type: ignore[override]
        ligne = self._ligne_suivante()
        return "" if ligne is None else ligne + "\n"

    def read(self, taille: int | None = -1) -> str:
        return "".join(iter(self.readline, ""))


class Console:
    """Dans un bloc `with`, capte `print` et fait répondre `repondre` à `input`."""

    def __init__(self, repondre: Callable[[Console], str | None] | None) -> None:
        self.ecran = _Ecran()
        self._flux = _Clavier(self._ligne_suivante), self.ecran, _Ecran()
        self.invite = ""
        self._repondre = repondre

    @property
    def affiche(self) -> str:
        # La fin compte le plus : c’est là qu’un programme écrit sa réponse.
        return "".join(self.ecran.morceaux)[-SORTIE_GARDEE:]

    @property
    def est_vierge(self) -> bool:
        """Elle peut alors resservir : en créer une coûte plus cher qu’un petit appel."""
        a_servi = self.ecran.taille or self._flux[2].taille or self.invite
        return not (a_servi or any(flux.closed for flux in self._flux))

    def __enter__(self) -> Console:
        self._anciens = (sys.stdin, sys.stdout, sys.stderr, builtins.input, os._exit)
        sys.stdin, sys.stdout, sys.stderr = self._flux
        builtins.input = self._saisir
        # Le vrai `os._exit` emporterait le noyau, et tout le travail en cours.
        os._exit = sys.exit  # type: ignore[assignment]
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdin, sys.stdout, sys.stderr, builtins.input, os._exit = self._anciens

    def _ligne_suivante(self) -> str | None:
        if self._repondre is None:
            raise SaisieInattendue
        return self._repondre(self)

    def _saisir(self, prompt: Any = "", password: bool = False) -> str:
        # Les paramètres sont ceux de Basthon, où l’on peut les nommer.
        self.invite = self.invite or str(prompt)[:200]
        self.ecran.flush()
        ligne = self._ligne_suivante()
        if ligne is None:
            raise EOFError("EOF when reading a line")
        return ligne


# ==================================================================================================
# Des diagrammes en barres et des courbes, pour des valeurs positives ou nulles.

import math
from typing import Mapping, Sequence


# Chaque courbe a aussi son propre trait : la couleur ne suffit pas, sur papier par exemple.
_TRAITS_DES_COURBES = (
    (BLEU, "none"),
    (ORANGE, "9 4"),
    (VERT, "2 4"),
    (ROUGE, "10 4 2 4"),
    (ENCRE, "5 5"),
)


def ecrire_nombre(nombre: float) -> str:
    """`12 000`, `3,14`, `0,0025` : à la française, et sans décimale inutile."""
    decimales = max(0, 2 - math.floor(math.log10(abs(nombre)))) if nombre else 0
    entier, _, fraction = f"{nombre:,.{decimales}f}".partition(".")
    entier = entier.replace(",", "\u00a0" if abs(nombre) >= 10_000 else "")
    return f"{entier},{fraction}".rstrip("0").rstrip(",") if fraction else entier


def dessiner_barres(
    valeurs: Mapping[str, float], titre: str = "", en_avant: Sequence[str] = ()
) -> Vue:
    """Une barre par clé, dans l’ordre ; debout si les clés sont courtes, couchée sinon."""
    if not isinstance(valeurs, Mapping) or not all(
        isinstance(v, (int, float)) for v in valeurs.values()
    ):
        return message("Pour dessiner des barres, il faut un dictionnaire de nombres.")
    if not valeurs:
        return message("Il n’y a aucune barre à dessiner : le dictionnaire est vide.")
    sommet = max(valeurs.values()) or 1
    barres = [
        (str(cle), ecrire_nombre(valeur), max(0, valeur / sommet), cle in list(en_avant))
        for cle, valeur in valeurs.items()
    ]
    debout = all(len(nom) <= 2 for nom, _, _, _ in barres)
    formes, largeur, hauteur = (_barres_debout if debout else _barres_couchees)(barres)
    resume = " ; ".join(f"{nom} : {nombre}" for nom, nombre, _, _ in barres)
    return _graphique_titre(titre, formes, largeur, hauteur, resume)


def _barres_debout(barres: Sequence[tuple[str, str, float, bool]]) -> tuple[str, float, float]:
    pas = max(26, 4 + 6.5 * max(len(nombre) for _, nombre, _, _ in barres))
    formes = ""
    for rang, (nom, nombre, part, marquee) in enumerate(barres):
        x, haut = 14 + pas * (rang + 0.5), 165 - 140 * part
        formes += _barre(x - pas / 2 + 3, haut, pas - 6, 140 * part, marquee)
        formes += etiquette(x, haut - 5, nombre, 11)
        formes += etiquette(x, 183, nom, 14, style='font-weight="bold"' if marquee else "")
    return formes, 28 + pas * len(barres), 195


def _barres_couchees(barres: Sequence[tuple[str, str, float, bool]]) -> tuple[str, float, float]:
    marge = 24 + 8 * max(len(nom) for nom, _, _, _ in barres)
    formes = ""
    for rang, (nom, nombre, part, marquee) in enumerate(barres):
        y = 10 + 26 * rang
        formes += etiquette(
            marge - 8, y + 15, nom, 14, "end", 'font-weight="bold"' if marquee else ""
        )
        formes += _barre(marge, y, 320 * part, 20, marquee)
        formes += etiquette(marge + 320 * part + 6, y + 15, nombre, 13, "start")
    return formes, marge + 400, 16 + 26 * len(barres)


def _barre(x: float, y: float, largeur: float, hauteur: float, marquee: bool) -> str:
    style = f'fill="{ORANGE}" stroke="{ENCRE}" stroke-width="2"' if marquee else f'fill="{BLEU}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{largeur:.1f}" height="{hauteur:.1f}" {style}/>'


def dessiner_courbes(
    series: Mapping[str, Sequence[tuple[float, float]]],
    titre: str = "",
    abscisse: str = "",
    ordonnee: str = "",
) -> Vue:
    """Une courbe par série de points `(x, y)`, dans un repère qui part de zéro."""
    tous = [point for points in series.values() for point in points]
    if not tous:
        return message("Il n’y a aucun point à dessiner.")
    graduations_x = _graduations(max(x for x, _ in tous))
    graduations_y = _graduations(max(y for _, y in tous))

    def placer(x: float, y: float) -> tuple[float, float]:
        return round(70 + 480 * x / graduations_x[-1], 1), round(
            250 - 215 * y / graduations_y[-1], 1
        )

    formes = etiquette(14, 20, ordonnee, 13, "start") + etiquette(310, 290, abscisse, 13)
    for valeur in graduations_y:
        _, y = placer(0, valeur)
        formes += f'<path d="M70 {y}h480" stroke="{GRIS}" stroke-opacity=".3"/>'
        formes += etiquette(62, y + 4, ecrire_nombre(valeur), 12, "end")
    for valeur in graduations_x:
        x, _ = placer(valeur, 0)
        formes += f'<path d="M{x} 250v5" stroke="{ENCRE}"/>' + etiquette(
            x, 269, ecrire_nombre(valeur), 12
        )
    formes += f'<path d="M70 30V250H555" fill="none" stroke="{ENCRE}"/>'
    lignes = []
    for rang, (nom, points) in enumerate(series.items()):
        formes += _courbe_et_legende(rang, nom, [placer(x, y) for x, y in points])
        couples = (f"({ecrire_nombre(x)} ; {ecrire_nombre(y)})" for x, y in points)
        lignes.append(f"{nom} : {' '.join(couples)}")
    return _graphique_titre(titre, formes, 590, 304 + 20 * len(series), "\n".join(lignes))


def _courbe_et_legende(rang: int, nom: str, points: Sequence[tuple[float, float]]) -> str:
    couleur, tirets = _TRAITS_DES_COURBES[rang % len(_TRAITS_DES_COURBES)]
    trait = f'fill="none" stroke="{couleur}" stroke-width="2.5" stroke-dasharray="{tirets}"'
    trace = " ".join(f"{x},{y}" for x, y in points)
    formes = f'<polyline points="{trace}" {trait}/><path d="M70 {306 + 20 * rang}h36" {trait}/>'
    if len(points) <= 30:
        formes += "".join(
            f'<circle cx="{x}" cy="{y}" r="3.5" fill="{couleur}"/>' for x, y in points
        )
    return formes + etiquette(114, 311 + 20 * rang, nom, 13, "start")


def _graduations(maximum: float) -> list[float]:
    """Des nombres ronds, de zéro jusqu’au premier qui atteint `maximum`."""
    maximum = maximum if maximum > 0 else 1
    unite = 10.0 ** math.floor(math.log10(maximum / 6))
    pas = next(unite * facteur for facteur in (1, 2, 5, 10, 20) if 6 * unite * facteur >= maximum)
    return [pas * rang for rang in range(math.ceil(round(maximum / pas, 6)) + 1)]


def _graphique_titre(titre: str, formes: str, largeur: float, hauteur: float, resume: str) -> Vue:
    if not titre:
        return dessin(formes, largeur, hauteur, resume)
    entete = etiquette(14, 24, titre, 15, "start", 'font-weight="bold"')
    formes = f'{entete}<g transform="translate(0 30)">{formes}</g>'
    return dessin(formes, max(largeur, 28 + 9 * len(titre)), hauteur + 30, f"{titre}\n{resume}")


# ==================================================================================================
# Un dictionnaire dessiné : ses clés à gauche, une flèche vers chaque valeur.

from typing import Any, Mapping, Sequence


ENTREES_DESSINEES = 14
_CARACTERES_PAR_CASE = 56
_PAS_DES_ENTREES = 34


def dessiner_dictionnaire(
    d: Mapping[Any, Any], titre: str = "", en_avant: Sequence[Any] = ()
) -> Vue:
    """Dessine les premières entrées de `d` ; celles dont la clé est `en_avant` ressortent."""
    if not isinstance(d, Mapping):
        return message(f"Il faut un dictionnaire, et non une valeur de type `{type(d).__name__}`.")
    cles = list(d)[:ENTREES_DESSINEES]
    couples = [(_texte_de_case(cle), _texte_de_case(d[cle])) for cle in cles]
    gauche = _largeur_des_cases([cle for cle, _ in couples])
    droite = _largeur_des_cases([valeur for _, valeur in couples])
    colonne = 14 + gauche + 56
    formes = etiquette(14, 24, titre, 15, "start", 'font-weight="bold"')
    y = 54 if titre else 26
    if d:
        formes += etiquette(14 + gauche / 2, y - 6, "clés", 13)
        formes += etiquette(colonne + droite / 2, y - 6, "valeurs", 13)
    for cle, (texte_cle, texte_valeur) in zip(cles, couples):
        marquee = cle in list(en_avant)
        trait = ORANGE if marquee else GRIS
        formes += (
            _case_du_schema(14, y, gauche, texte_cle, ORANGE if marquee else BLEU, marquee)
            + f'<path d="M{14 + gauche + 4:g} {y + 14}h42" stroke="{trait}" stroke-width="2"/>'
            + f'<path d="M{colonne - 3:g} {y + 14}l-10 -5v10z" fill="{trait}"/>'
            + _case_du_schema(colonne, y, droite, texte_valeur, trait, marquee)
        )
        y += _PAS_DES_ENTREES
    lignes = [titre] if titre else []
    lignes += [f"{cle} → {valeur}" for cle, valeur in couples]
    reste = accorder(len(d) - len(cles), "autre entrée", "autres entrées")
    if not d or len(d) > len(cles):
        lignes.append(f"… et {reste}" if d else "Aucune entrée")
        formes += etiquette(14, y + 10, lignes[-1], 13, "start", 'font-style="italic"')
        y += 20
    return dessin(formes, max(colonne + droite + 14, 28 + 9 * len(titre)), y + 8, "\n".join(lignes))


def _texte_de_case(valeur: object) -> str:
    texte = repr(valeur)
    return texte if len(texte) <= _CARACTERES_PAR_CASE else texte[: _CARACTERES_PAR_CASE - 1] + "…"


def _largeur_des_cases(textes: Sequence[str]) -> float:
    return max(56, 20 + 8.5 * max(map(len, textes), default=0))


def _case_du_schema(
    x: float, y: float, largeur: float, texte: str, couleur: str, epais: bool
) -> str:
    cadre = (
        f'<rect x="{x:g}" y="{y:g}" width="{largeur:g}" height="28" rx="5" fill="{couleur}" '
        f'fill-opacity=".12" stroke="{couleur}" stroke-width="{3 if epais else 1}"/>'
    )
    police = 'font-family="monospace" xml:space="preserve"'
    return cadre + etiquette(x + 10, y + 19, texte, 14, "start", police)


# ==================================================================================================
# Les erreurs que l’on peut commettre dans n’importe quel exercice.

NOM_MAL_ORTHOGRAPHIE = Piege(
    "nom-mal-orthographie",
    "Un nom mal orthographié",
    "Le nom `{voisin}` existe, mais l’énoncé demande `{nom}`.",
    "Reprenez exactement le nom de l’énoncé, puis exécutez de nouveau la cellule.",
    "Respecter le prototype donné, à la lettre près.",
)
CELLULE_NON_EXECUTEE = Piege(
    "cellule-non-executee",
    "Une cellule non exécutée",
    "La cellule qui définit `{nom}` n’a pas été exécutée, ou s’est arrêtée sur une erreur.",
    "Cliquez dans cette cellule et tapez Maj + Entrée, puis relancez la vérification.",
    "Python ne connaît que les cellules qui ont été exécutées.",
)
NOM_INCONNU = Piege(
    "nom-inconnu",
    "Un nom que Python ne connaît pas",
    "`{nom}` n’est pas défini : Python n’a donc pas pu exécuter cette ligne.",
    "Si c’est un texte, écrivez-le entre guillemets ; sinon, vérifiez son orthographe, et que ce "
    "qui le définit a été exécuté.",
    "Lire un message `NameError` ; définir avant d’utiliser.",
)
NOM_ECRASE = Piege(
    "nom-ecrase",
    "Une variable qui porte le nom de la fonction",
    "Une affectation `{nom} = …` a remplacé la fonction par une valeur de type `{nature}`.",
    "Donnez un autre nom à cette variable, puis exécutez de nouveau la cellule de la fonction.",
    "Un nom ne désigne qu’une chose à la fois.",
)
NOMBRE_DE_PARAMETRES = Piege(
    "nombre-de-parametres",
    "Un prototype qui n’est pas celui de l’énoncé",
    "La fonction est appelée avec {arguments}, mais sa ligne `def` prévoit {parametres}.",
    "Recopiez la ligne `def` de l’énoncé.",
    "Le prototype d’une fonction : un paramètre par argument.",
)
TROUS_RESTANTS = Piege(
    "trous-restants",
    "Des pointillés non remplis",
    "Il reste des `...` dans la fonction.",
    "Remplacez chacun d’eux par une expression, puis exécutez de nouveau la cellule.",
    "Lire un programme à trous avant de le compléter.",
)
ACCUMULATEUR_HORS_FONCTION = Piege(
    "accumulateur-hors-fonction",
    "Un accumulateur créé hors de la fonction",
    "Le résultat se construit dans une variable créée hors du corps de la fonction : elle ne "
    "repart pas de sa valeur de départ à chaque appel.",
    "Créez cette variable dans la fonction, avant la boucle.",
    "Variables locales et globales : chaque appel doit repartir de zéro.",
    remedes=("variable-non-initialisee",),
)
AFFICHAGE_EN_TROP = Piege(
    "affichage-en-trop",
    "Un affichage en trop",
    "La bonne réponse est là, mais le programme affiche aussi autre chose.",
    "N’affichez que la réponse, sans phrase. Retirez les `print` de mise au point, y compris dans "
    "les fonctions que le programme appelle.",
    "Respecter à la lettre un format de sortie.",
)
FONCTION_APPELEE_FAUSSE = Piege(
    "fonction-appelee-fausse",
    "Une fonction qui s’appuie sur une fonction fausse",
    "Votre réponse utilise `{aide}`, qui n’est pas encore juste : l’erreur peut venir de là.",
    "Reprenez d’abord `{aide}`, ou passez à la suite : à la correction, une erreur dans `{aide}` "
    "ne coûte pas les points de cet exercice-ci.",
    "Vérifier chaque fonction avant de s’en servir.",
)


# ==================================================================================================
# Le verdict porté sur un exercice, et la façon de le dire à l’élève.

import html
from dataclasses import dataclass, field, replace


# Pour chaque état : un signe, un mot et une couleur, car la couleur ne suffit jamais.
ETATS = {
    "juste": ("✔", "juste", "#2e8b57"),
    "faux": ("✘", "à corriger", "#d1453b"),
    "erreur": ("✘", "erreur", "#d1453b"),
    "trop_long": ("✘", "trop long", "#d1453b"),
    "non_traite": ("○", "à faire", "#808080"),
    "a_noter": ("✎", "noté par le professeur", "#3b78c4"),
}
_RECEVABLE = ("✔", "recevable, à confirmer à la correction", "#3b78c4")


def est_du_corrige(fichier: str) -> bool:
    """Le correcteur prête des fonctions du corrigé : l’élève n’en répond pas, et ne les lit pas."""
    return fichier.startswith("<corrigé")


@dataclass(frozen=True)
class Verdict:
    """Un état, des points et, en cas d’échec, une seule chose à regarder.

    `preuve` est une suite de couples (légende, texte) : l’appel, l’attendu, l’obtenu.
    Un verdict juste est `provisoire` quand seule la correction peut contrôler l’essentiel.
    `ligne_ailleurs` signale une ligne qui n’est pas dans la fonction demandée.
    `pas_a_pas` est un volet HTML ; `retouche`, qui répare la réponse, est réservée au professeur.
    """

    etat: str
    points: float
    constat: str
    preuve: tuple[tuple[str, str], ...] = ()
    ligne: Ligne | None = None
    diagnostic: str | None = None
    titre: str = ""
    cause: str = ""
    conseil: str = ""
    a_revoir: str = ""
    provisoire: bool = False
    ligne_ailleurs: bool = False
    pas_a_pas: str = field(default="", repr=False)
    retouche: str = field(default="", repr=False)

    def explique_par(self, piege: Piege, ligne: Ligne | None = None) -> Verdict:
        return replace(
            self,
            diagnostic=piege.code,
            titre=piege.titre,
            cause=piege.cause,
            conseil=piege.conseil,
            a_revoir=piege.a_revoir,
            ligne=ligne or self.ligne,
        )

    @property
    def apparence(self) -> tuple[str, str, str]:
        """Le signe, le mot et la couleur qui annoncent ce verdict."""
        return _RECEVABLE if self.provisoire else ETATS[self.etat]

    @property
    def texte(self) -> str:
        lignes = [self.constat]
        for legende, contenu in self._pieces():
            lignes.append(f"{legende} : " + contenu.replace("\n", "\n" + " " * (len(legende) + 3)))
        lignes += [f"{legende} : {phrase}" for legende, phrase in self._explications()]
        return "\n".join(lignes)

    def vue(self, nom: str) -> Vue:
        signe, mot, couleur = self.apparence
        contenu = f"<b>{signe} {html.escape(nom)} : {mot}.</b> {en_html(self.constat)}"
        # Une grille plutôt qu’un tableau, que chaque notebook habille à sa façon.
        cases = "".join(
            f'<span>{html.escape(legende)}</span><code style="white-space:pre-wrap;'
            f'overflow-wrap:anywhere;background:none;align-self:center">{html.escape(texte)}</code>'
            for legende, texte in self._pieces()
        )
        if cases:
            grille = "display:grid;grid-template-columns:max-content 1fr;gap:0 1em;margin:.4em 0"
            contenu += f'<div style="{grille}">{cases}</div>'
        for legende, phrase in self._explications():
            contenu += f"<div><b>{legende} :</b> {en_html(phrase)}</div>"
        return Vue(
            encadre(contenu + self.pas_a_pas, couleur), f"{signe} {nom} : {mot}. {self.texte}"
        )

    def _pieces(self) -> list[tuple[str, str]]:
        pieces = list(self.preuve)
        if self.ligne is not None and self.ligne.texte.strip():
            lieu = ", dans une fonction appelée" if self.ligne_ailleurs else ""
            pieces.append((f"Ligne {self.ligne.numero}{lieu}", self.ligne.texte.strip()))
        return pieces

    def _explications(self) -> list[tuple[str, str]]:
        conseil = "Remarque" if self.etat == "juste" else "À essayer"
        explications = [("Cause probable", self.cause), (conseil, self.conseil)]
        return [(legende, phrase) for legende, phrase in explications if phrase]


# ==================================================================================================
# Simplifie un cas tiré au hasard, sans sortir des préconditions de l’exercice.
#
# On ne touche pas aux arguments : on rejoue le tirage du professeur en lui soufflant des choix plus
# petits. Tout cas obtenu est donc un cas que ce tirage aurait pu donner.

import functools
import random
from itertools import islice
from typing import Any, Callable, Iterator, Sequence


_TIRAGES_PAR_REDUCTION = 60
_CAS_PAR_REDUCTION = 16


class _HasardSouffle(random.Random):
    """Reprend les choix `souffles`, puis ceux de `source`, et les note tous."""

    def __new__(cls, *arguments: Any) -> _HasardSouffle:
        return super().__new__(cls)

    def __init__(self, source: random.Random, souffles: Sequence[float] = ()) -> None:
        super().__init__(0)
        self._source = source
        self._souffles = iter(souffles)
        self.choix: list[float] = []

    def random(self) -> float:
        choix = next(self._souffles, None)
        self.choix.append(self._source.random() if choix is None else float(choix % 1))
        return self.choix[-1]

    def getrandbits(self, bits: int, /) -> int:
        return self._source.getrandbits(bits)

    def _randbelow(self, borne: int) -> int:
        choix = next(self._souffles, None)
        entier = self._source.randrange(borne) if choix is None else min(int(choix), borne - 1)
        self.choix.append(entier)
        return entier


def cas_tire(
    tirage: Callable[[random.Random], Any],
    hasard: random.Random,
    fabriquer: Callable[[Any], Cas],
) -> Cas:
    """Le cas `fabriquer(tirage(hasard))`, qui sait proposer des cas plus simples que lui."""

    def completer(arguments: Any, choix: list[float]) -> Cas:
        cas = fabriquer(arguments)
        cas.plus_simples = functools.lru_cache(None)(lambda: voisins(cas, choix))
        return cas

    def voisins(cas: Cas, choix: list[float]) -> list[Cas]:
        tires = {}
        for souffles in islice(_choix_plus_petits(choix), _TIRAGES_PAR_REDUCTION):
            souffleur = _HasardSouffle(random.Random(0), souffles)
            arguments = tirage(souffleur)
            tires[repr(arguments)] = arguments, souffleur.choix
        courts = sorted((t for t in tires if len(t) < len(repr(cas.arguments))), key=len)
        # Les plus courts réussissent souvent : il faut aussi des cas à peine réduits.
        pas = len(courts) // _CAS_PAR_REDUCTION + 1
        return [completer(*tires[texte]) for texte in courts[::pas]]

    temoin = _HasardSouffle(hasard)
    return completer(tirage(temoin), temoin.choix)


def _choix_plus_petits(choix: list[float]) -> Iterator[list[float]]:
    """Un petit entier est souvent une longueur : on le diminue, avec ou sans les choix suivants."""
    entiers = [(rang, c) for rang, c in enumerate(choix) if isinstance(c, int) and c > 0]
    for rang, valeur in entiers:
        avant, apres = choix[:rang], choix[rang + 1 :]
        for moindre in sorted({0, valeur // 2, valeur - 1}):
            yield [*avant, moindre, *apres]
        if rang < 3:
            for largeur in (1, 2):
                for debut in range(0, min(len(apres), 6 * largeur), largeur):
                    yield [*avant, valeur - 1, *apres[:debut], *apres[debut + largeur :]]


# ==================================================================================================
# Les erreurs que l’on reconnaît à leurs signes, dans n’importe quel exercice.

BOUCLE_SANS_FIN = Piege(
    "boucle-sans-fin",
    "Une boucle sans fin",
    "La condition d’une boucle `while` semble rester vraie pour toujours.",
    "Vérifiez que chaque tour fait avancer la variable testée, ou préférez une boucle `for`.",
    "La terminaison d’une boucle `while`.",
)
PRINT_SANS_RETURN = Piege(
    "print-sans-return",
    "`print` à la place de `return`",
    "La fonction affiche son résultat au lieu de le renvoyer : l’appel vaut donc `None`.",
    "Transmettez-le avec `return`, au lieu de l’afficher avec `print`.",
    "Afficher n’est pas renvoyer : seul `return` transmet un résultat au reste du programme.",
)
RETURN_OUBLIE = Piege(
    "return-oublie",
    "Un `return` oublié",
    "Après cette ligne, la fonction arrive à sa fin sans rencontrer de `return` : l’appel vaut "
    "donc `None`.",
    "Suivez cet appel ligne à ligne, et ajoutez le `return` qui manque.",
    "Tous les chemins d’une fonction doivent mener à un `return`.",
)
RETURN_SANS_VALEUR = Piege(
    "return-sans-valeur",
    "Un `return` sans valeur",
    "Rien ne suit ce `return` : l’appel vaut donc `None`.",
    "Écrivez la valeur à renvoyer juste après le mot `return`, sur la même ligne.",
    "Tous les chemins d’une fonction doivent mener à un résultat.",
)
RETURN_DANS_BOUCLE = Piege(
    "return-dans-boucle",
    "Un `return` qui arrête la boucle au premier tour",
    "Ce `return` met fin à la fonction dès le premier tour de la boucle.",
    "Ce que l’on ne sait qu’après avoir tout parcouru se renvoie après la boucle, aligné sur elle.",
    "`return` quitte la fonction ; l’indentation décide s’il est dans la boucle ou après.",
    remedes=("sortie-prematuree",),
)
PARAMETRE_INUTILISE = Piege(
    "parametre-inutilise",
    "Un paramètre qui ne sert pas",
    "La fonction n’utilise jamais son paramètre `{parametre}`.",
    "Relisez l’énoncé : quel rôle `{parametre}` joue-t-il dans le résultat ?",
    "Partir de la spécification : à quoi sert chaque paramètre ?",
)
TYPE_DU_RESULTAT = Piege(
    "type-du-resultat",
    "Un résultat du mauvais type",
    "La fonction renvoie {obtenu}, alors que l’énoncé demande {attendu}.",
    "Comparez les deux valeurs ci-dessus : guillemets, crochets, parenthèses, accolades.",
    "Le type du résultat fait partie de la spécification.",
)
NOMBRE_POUR_BOOLEEN = Piege(
    "nombre-pour-booleen",
    "Un nombre et un booléen confondus",
    "La fonction renvoie {obtenu}, alors que l’énoncé demande {attendu}.",
    "Un booléen s’écrit `True` ou `False` ; `1` et `0` sont des nombres.",
    "Le type du résultat fait partie de la spécification.",
)
DONNEE_ECRASEE = Piege(
    "donnee-ecrasee",
    "Une table du notebook remplacée par une autre valeur",
    "Cette ligne lit dans la variable `{nom}` du notebook, qui vaut maintenant `{valeur}` : une "
    "affectation ou une boucle `for` a dû réutiliser ce nom.",
    "Renommez cette variable-là, puis exécutez de nouveau la cellule qui crée `{nom}`.",
    "Un nom ne désigne qu’une chose à la fois ; une variable de boucle survit à sa boucle.",
)
RIEN_D_AFFICHE = Piege(
    "rien-d-affiche",
    "Un programme qui n’affiche rien",
    "Aucun `print` ne s’exécute : rien ne s’affiche, dans aucun essai.",
    "Affichez la réponse. Si un `print` est déjà écrit, cherchez pourquoi il n’est pas atteint.",
    "Une fonction renvoie ; un programme complet lit et affiche.",
)
ARGUMENT_MODIFIE = Piege(
    "argument-modifie",
    "Un argument modifié",
    "La fonction modifie la liste ou le dictionnaire qu’elle reçoit : celui qui l’appelle ne "
    "retrouve pas ses données.",
    "Lisez-le sans y toucher, ou travaillez sur une copie faite par `.copy()` (`b = a` ne copie "
    "rien).",
    "Un dictionnaire passé en argument est partagé, pas copié.",
)
RETURN_SANS_PRINT = Piege(
    "return-sans-print",
    "`return` à la place de `print`",
    "Le programme renvoie sa réponse au lieu de l’afficher.",
    "Ici, la réponse est ce qui s’affiche : utilisez `print`.",
    "Une fonction renvoie ; un programme complet lit et affiche.",
)
BOUCLE_QUITTEE = Piege(
    "boucle-quittee-au-premier-tour",
    "Une boucle quittée dès son premier tour",
    "La boucle ne dépasse jamais son premier tour : ici, c’est cette ligne qui l’arrête.",
    "Peut-on déjà conclure à ce moment ? Relisez la condition qui mène à cette ligne.",
    "`return` quitte la fonction, `break` quitte la boucle.",
)


# ==================================================================================================
# Les fautes que révèle une retouche. `{extrait}` cite l’élève ; la réparation reste tue.

_LIRE_UNE_CONDITION = "Évaluer une condition à la main, sur un exemple."
_BORNES_D_UN_PARCOURS = "Les bornes d’un parcours : le premier indice, le dernier, celui de trop."
_ROLE_DE_L_INDENTATION = "L’indentation décide de ce qui est dans une boucle ou dans un test."
_TROIS_TEMPS = "Les trois temps d’un accumulateur : initialiser, mettre à jour, renvoyer."

CAS_D_EGALITE = Piege(
    "cas-d-egalite",
    "Le cas d’égalité mal traité",
    "La comparaison `{extrait}` se trompe quand ses deux côtés sont égaux.",
    "Dans cet exemple, repérez le moment où ils le sont : que devrait-il se passer alors ?",
    "Inégalité stricte ou large : toujours essayer le cas d’égalité.",
)
SENS_DE_COMPARAISON = Piege(
    "sens-de-comparaison",
    "Une comparaison à l’envers",
    "La comparaison `{extrait}` est dans le mauvais sens.",
    "Dites en français quand elle doit être vraie, puis relisez-la avec les valeurs de l’exemple.",
    _LIRE_UNE_CONDITION,
)
AUTRE_COMPARAISON = Piege(
    "autre-comparaison",
    "Une comparaison mal choisie",
    "L’opérateur de la comparaison `{extrait}` ne pose pas la bonne question.",
    "Dites en français quand elle doit être vraie, puis relisez-la avec les valeurs de l’exemple.",
    _LIRE_UNE_CONDITION,
)
CONDITION_CONTRAIRE = Piege(
    "condition-contraire",
    "Une condition qui dit le contraire",
    "La condition `{extrait}` est vraie quand il la faudrait fausse, et inversement.",
    "Calculez-la sur cet exemple, et regardez quelles lignes s’exécutent ensuite.",
    _LIRE_UNE_CONDITION,
)
CONDITION_COMPOSEE = Piege(
    "condition-composee",
    "Des conditions mal combinées",
    "Les conditions de `{extrait}` ne sont pas combinées comme il faut.",
    "Calculez chacune sur cet exemple. Les faut-il toutes à la fois ? Une seule suffit-elle ?",
    "Les tables de `and` et de `or`.",
)
CONDITION_EN_TROP = Piege(
    "condition-en-trop",
    "Une condition en trop",
    "La condition `{extrait}` change ici la décision, alors qu’elle ne le devrait pas.",
    "Calculez-la sur cet exemple : l’énoncé demande-t-il ce test ?",
    _LIRE_UNE_CONDITION,
)
COMPARAISON_INCOMPLETE = Piege(
    "comparaison-incomplete",
    "Une comparaison écrite à moitié",
    "Dans `{extrait}`, une des valeurs n’est comparée à rien : Python la lit seule, comme une "
    "condition.",
    "De chaque côté de `or` ou de `and`, écrivez une comparaison entière.",
    "`or` et `and` relient des conditions, pas des valeurs.",
)
MAUVAISE_OPERATION = Piege(
    "mauvaise-operation",
    "Une opération pour une autre",
    "L’opération de `{extrait}` n’est pas celle qu’il faut.",
    "Faites ce calcul à la main sur l’exemple, et comparez avec ce que trouve Python.",
    "Les opérateurs `+`, `-`, `*`, `/`, `//`, `%` et `**`.",
)
ORDRE_DES_VALEURS = Piege(
    "ordre-des-valeurs",
    "Deux valeurs interverties",
    "Dans `{extrait}`, les valeurs ne sont pas dans le bon ordre.",
    "Notez le rôle de chacune : laquelle doit venir en premier ?",
    "L’ordre des arguments, des opérandes et des éléments d’un p-uplet.",
)
TERME_EN_TROP = Piege(
    "terme-en-trop",
    "Un calcul en trop",
    "`{extrait}` fait une opération de trop.",
    "Calculez cette expression morceau par morceau : à quel moment s’écarte-t-elle du but ?",
    "Évaluer une expression pas à pas.",
)
BORNE_DECALEE = Piege(
    "borne-decalee",
    "Un parcours qui commence ou finit au mauvais endroit",
    "`{extrait}` ne commence pas, ou ne s’arrête pas, au bon endroit.",
    "Écrivez toutes les positions parcourues sur cet exemple : la borne de fin est exclue.",
    _BORNES_D_UN_PARCOURS,
)
MAUVAISE_POSITION = Piege(
    "mauvaise-position",
    "Un élément pris à la mauvaise position",
    "`{extrait}` ne désigne pas le bon élément.",
    "Sur cet exemple, notez la position utilisée et l’élément qui s’y trouve : on compte dès 0.",
    _BORNES_D_UN_PARCOURS,
)
DECALAGE_DE_UN = Piege(
    "decalage-de-un",
    "Un décalage de 1",
    "Sur cette ligne, `{extrait}` est trop grand ou trop petit de 1.",
    "Calculez sa valeur sur cet exemple, et comparez-la à celle qu’il faudrait.",
    "Compter à partir de 0 ou de 1 ; essayer le plus petit cas.",
)
MAUVAISE_CONSTANTE = Piege(
    "mauvaise-constante",
    "Une valeur fixe qui n’est pas la bonne",
    "Sur cette ligne, la valeur `{extrait}` n’est pas la bonne.",
    "Relisez l’énoncé : que faut-il ici, dans le cas de cet exemple ?",
    "Justifier chaque constante d’un programme par l’énoncé.",
)
VALEUR_DE_DEPART = Piege(
    "valeur-de-depart",
    "Une mauvaise valeur de départ",
    "`{extrait}` ne donne pas à cette variable la bonne valeur de départ.",
    "Que doit-elle valoir tant que rien n’a été parcouru ? Regardez le premier tour de boucle.",
    _TROIS_TEMPS,
)
TYPE_DE_DEPART = Piege(
    "type-de-depart",
    "Une valeur de départ du mauvais type",
    "`{extrait}` ne crée pas le type de valeur dont la suite a besoin.",
    "Regardez comment cette variable sert ensuite : est-ce un nombre, une chaîne, une liste, un "
    "dictionnaire ?",
    'Les valeurs vides : `0`, `""`, `[]`, `{}`.',
)
VALEUR_RENVOYEE = Piege(
    "valeur-renvoyee",
    "Un `return` qui ne renvoie pas la bonne valeur",
    "`{extrait}` ne renvoie pas ce que l’énoncé demande dans ce cas.",
    "Dans quelle situation arrive-t-on à cette ligne ? Relisez ce que l’énoncé prévoit alors.",
    "Associer à chaque `return` un cas de la spécification.",
)
MAUVAISE_VARIABLE = Piege(
    "mauvaise-variable",
    "Une variable pour une autre",
    "Sur cette ligne, `{extrait}` n’est pas la variable qu’il faut.",
    "Dites en français ce que contient chaque variable à ce moment : de laquelle a-t-on besoin ?",
    "Donner à chaque variable un rôle, et un nom qui le dit.",
)
GUILLEMETS = Piege(
    "guillemets",
    "Un texte et une variable confondus",
    "Avec `{extrait}`, cette ligne confond un nom et le texte qui s’écrit de même.",
    "Entre guillemets, c’est un texte, pris tel quel ; sans guillemets, Python cherche la valeur.",
    "Un nom de variable s’écrit sans guillemets.",
)
ELEMENT_OU_POSITION = Piege(
    "element-ou-position",
    "Un élément confondu avec sa position ou sa clé",
    "Avec `{extrait}`, cette ligne confond une position (ou une clé) et la valeur qui s’y trouve.",
    "Regardez ce que vaut cette expression sur l’exemple : est-ce ce dont la ligne a besoin ?",
    "Distinguer `i` et `liste[i]`, `cle` et `dictionnaire[cle]`.",
)
TOUT_POUR_PARTIE = Piege(
    "tout-pour-partie",
    "Le tout à la place d’une partie",
    "`{extrait}` travaille sur une valeur entière, là où seule une partie (ou sa taille) compte.",
    "Regardez ce que contient cette valeur sur l’exemple : qu’est-ce qui doit servir ici ?",
    "Accéder à un élément d’un p-uplet, d’une liste ou d’un dictionnaire.",
)
PARTIE_POUR_TOUT = Piege(
    "partie-pour-tout",
    "Une partie à la place du tout",
    "`{extrait}` ne prend qu’une partie d’une valeur, là où il la faut entière.",
    "Regardez ce que vaut cette expression sur l’exemple : qu’est-ce qui se perd ?",
    "Accéder à un élément d’un p-uplet, d’une liste ou d’un dictionnaire.",
)
MAUVAISE_FONCTION = Piege(
    "mauvaise-fonction",
    "Une fonction ou une méthode pour une autre",
    "`{extrait}` n’appelle pas la fonction ou la méthode qui convient ici.",
    "Essayez cet appel seul dans une cellule, sur un petit exemple : fait-il ce que vous pensez ?",
    "Ce que font, et ce que renvoient, les fonctions et les méthodes usuelles.",
)
APPEL_NON_FAIT = Piege(
    "parentheses-oubliees",
    "Une méthode sans ses parenthèses",
    "`{extrait}` nomme une méthode sans l’appeler.",
    "Un appel s’écrit avec des parenthèses, même sans argument.",
    "Appeler une méthode demande des parenthèses, même sans argument.",
)
ORDRE_DU_RESULTAT = Piege(
    "ordre-du-resultat",
    "Des éléments dans le mauvais ordre",
    "`{extrait}` ne donne pas les éléments dans l’ordre qu’il faut.",
    "Comparez l’ordre attendu et l’ordre obtenu : dans quel sens, et selon quel critère ?",
    "Trier et parcourir : le sens, le critère.",
)
FORME_DE_LA_VALEUR = Piege(
    "forme-de-la-valeur",
    "Une valeur qui n’a pas la bonne forme",
    "Sur cette ligne, `{extrait}` n’a pas le type qu’il faut.",
    "Faut-il ici un élément seul, une liste, un p-uplet, un texte, un nombre ?",
    "Le type de chaque valeur ; les conversions.",
)
ELEMENT_POUR_LISTE = Piege(
    "element-pour-liste",
    "Un élément seul à la place d’une liste",
    "`{extrait}` est un seul élément, mais `+` et `+=` mettent bout à bout deux listes : un texte "
    "ou un p-uplet ajouté par `+=` est découpé en morceaux.",
    "Pour ajouter un seul élément à une liste, utilisez `append`.",
    "Ajouter un élément à une liste, ou mettre deux listes bout à bout.",
)
RESULTAT_NON_AFFICHE = Piege(
    "rien-d-affiche",
    "Un programme qui n’affiche rien",
    "`{extrait}` calcule la réponse, mais cette ligne ne l’affiche pas.",
    "Dans une fonction, une valeur ne s’affiche jamais toute seule : il faut `print`.",
    "Une fonction renvoie ; un programme complet lit et affiche.",
)
MAUVAIS_PARCOURS = Piege(
    "mauvais-parcours",
    "Une boucle qui ne parcourt pas ce qu’il faut",
    "Parcourir `{extrait}` ne donne pas à la boucle les valeurs dont elle se sert.",
    "Regardez ce que vaut la variable de boucle : un élément, une position, une clé, une valeur ?",
    "Parcours par élément, par indice, par clé, par valeur.",
)
MODIFIEE_EN_BOUCLE = Piege(
    "liste-modifiee-en-boucle",
    "Modifier une liste pendant son parcours",
    "La boucle parcourt `{extrait}` et la modifie en même temps : elle saute ou répète des "
    "éléments.",
    "Rangez le résultat dans une autre liste, créée avant la boucle.",
    "Construire une nouvelle liste plutôt que modifier celle que l’on parcourt.",
)
COPIE_OUBLIEE = Piege(
    "copie-oubliee",
    "Deux noms pour le même objet",
    "`{extrait}` ne copie rien : modifier la valeur sous un nom la modifie aussi sous l’autre.",
    "Faites une vraie copie avant de la modifier.",
    "Une affectation partage une liste ou un dictionnaire ; elle ne les copie pas.",
)
RESULTAT_NONE = Piege(
    "methode-sans-resultat",
    "Le résultat d’une méthode qui ne renvoie rien",
    "`{extrait}` modifie la valeur sur place et renvoie `None` : c’est ce `None` qui sert ici.",
    "Écrivez cet appel seul sur sa ligne, puis servez-vous de la variable.",
    "`sort`, `reverse` et `append` modifient une liste et ne renvoient rien.",
)
RESULTAT_PERDU = Piege(
    "resultat-perdu",
    "Un résultat calculé, puis perdu",
    "`{extrait}` calcule une nouvelle valeur, que cette ligne ne garde nulle part.",
    "Un résultat que l’on ne range pas dans une variable, et que l’on ne renvoie pas, est perdu.",
    "Distinguer ce qui modifie une valeur et ce qui en renvoie une nouvelle.",
)
COMPARAISON_POUR_AFFECTATION = Piege(
    "comparaison-pour-affectation",
    "Une comparaison à la place d’une affectation",
    "`{extrait}` compare deux valeurs : cette ligne ne range rien.",
    "Le double signe égal pose une question ; il ne modifie jamais une variable.",
    "`=` affecte, `==` compare.",
)
VALEUR_ECRASEE = Piege(
    "valeur-ecrasee",
    "Une valeur remplacée au lieu d’être complétée",
    "`{extrait}` remplace l’ancienne valeur, alors qu’il fallait en tenir compte.",
    "Suivez cette valeur d’un passage à l’autre : que reste-t-il des précédents ?",
    _TROIS_TEMPS,
)
VALEUR_CUMULEE = Piege(
    "valeur-cumulee",
    "Une valeur cumulée au lieu d’être remplacée",
    "`{extrait}` part de l’ancienne valeur, alors qu’il fallait l’oublier.",
    "Suivez cette valeur d’un passage à l’autre : que doit-elle représenter ?",
    _TROIS_TEMPS,
)
ECHANGE_MANQUE = Piege(
    "echange-manque",
    "Un échange qui perd une valeur",
    "`{extrait}` efface une valeur dont la ligne suivante a encore besoin.",
    "Pour échanger deux valeurs, mettez d’abord l’une d’elles à l’abri.",
    "Échanger le contenu de deux variables.",
)
TROP_INDENTEE = Piege(
    "ligne-trop-indentee",
    "Une ligne trop indentée",
    "`{extrait}` dépend d’une boucle ou d’un test dont elle ne devrait pas dépendre.",
    "Quand cette ligne doit-elle s’exécuter, et combien de fois ? Son indentation en décide.",
    _ROLE_DE_L_INDENTATION,
)
PAS_ASSEZ_INDENTEE = Piege(
    "ligne-pas-assez-indentee",
    "Une ligne restée hors de son bloc",
    "`{extrait}` est en dehors de la boucle ou du test dont elle devrait dépendre.",
    "Quand cette ligne doit-elle s’exécuter, et combien de fois ? Son indentation en décide.",
    _ROLE_DE_L_INDENTATION,
)
LIGNE_TROP_TARD = Piege(
    "ligne-trop-tard",
    "Une ligne qui vient trop tard",
    "`{extrait}` s’exécute trop tard : le bloc qui la précède devrait passer après.",
    "Suivez les variables de ce bloc et de cette ligne : lequel a besoin de l’autre ?",
    "L’ordre des instructions compte.",
)
LIGNE_TROP_TOT = Piege(
    "ligne-trop-tot",
    "Une ligne qui vient trop tôt",
    "`{extrait}` s’exécute trop tôt : l’instruction qui la suit devrait passer avant.",
    "Suivez les variables de ces deux instructions : laquelle a besoin de l’autre ?",
    "L’ordre des instructions compte.",
)
LIGNE_EN_TROP = Piege(
    "ligne-en-trop",
    "Une instruction en trop",
    "`{extrait}` s’exécute ici, et fausse le résultat.",
    "Regardez ce que cette instruction change sur l’exemple : l’énoncé le demande-t-il ?",
    "Justifier chaque ligne d’un programme par l’énoncé.",
)
SORTIE_PREMATUREE = Piege(
    "sortie-prematuree",
    "Une boucle quittée trop tôt",
    "`{extrait}` arrête la boucle, alors qu’il restait des éléments à examiner.",
    "Un élément qui ne convient pas ne dit rien des suivants : concluez après la boucle.",
    "`return` quitte la fonction, `break` quitte la boucle.",
)
SORTIE_OUBLIEE = Piege(
    "sortie-oubliee",
    "Une boucle qui continue trop longtemps",
    "Après `{extrait}`, la boucle continue alors qu’elle devrait s’arrêter.",
    "Regardez ce que les tours suivants font du résultat déjà trouvé.",
    "Arrêter une recherche dès que l’on a trouvé.",
)
MAUVAIS_BLOC = Piege(
    "mauvais-bloc",
    "`if`, `elif` et `while` confondus",
    "Le mot-clé qui ouvre `{extrait}` ne convient pas.",
    "Ce test doit-il se faire une fois ou se répéter ? Toujours, ou si le précédent est faux ?",
    "`if` teste une fois, `while` répète, `elif` dépend du test précédent.",
)
MISE_A_JOUR_OUBLIEE = Piege(
    "mise-a-jour-oubliee",
    "Une variable qui n’est pas mise à jour",
    "Une variable de la condition `{extrait}` n’est pas mise à jour quand il le faudrait.",
    "Suivez chacune de ses variables d’un tour à l’autre : laquelle devrait changer ?",
    _TROIS_TEMPS,
)
TEST_OUBLIE = Piege(
    "test-oublie",
    "Un test qui manque",
    "`{extrait}` s’exécute sans que l’on ait regardé si l’élément est déjà présent.",
    "Distinguez deux cas : l’élément est là, ou il n’y est pas.",
    "Tester la présence d’un élément avec `in`.",
)
CAS_VIDE = Piege(
    "cas-vide",
    "Le cas vide oublié",
    "Dans cet essai, {vide}, et {effet}.",
    "Que doit répondre la fonction dans ce cas ? Prévoyez-le avant cette ligne.",
    "Toujours essayer la liste vide, la chaîne vide, le dictionnaire vide.",
)
COMPARAISON_DE_TYPES = Piege(
    "comparaison-de-types",
    "Une comparaison entre deux valeurs qui ne peuvent pas être égales",
    "`{extrait}` compare {gauche} et {droite}, qui ne sont jamais égaux : sa réponse est toujours "
    "la même.",
    "Regardez ces deux valeurs sur l’exemple. Quelle question vouliez-vous poser ?",
    "`==` compare deux valeurs ; `in` cherche un élément ; les crochets en lisent un.",
)
TEST_DE_NONE = Piege(
    "test-de-none-oublie",
    "Une comparaison avec une valeur qui vaut encore `None`",
    "`{extrait}` est calculée alors qu’un de ses côtés vaut encore `None`, qui n’est ni plus grand "
    "ni plus petit qu’un nombre.",
    "Que doit-il se passer la première fois ? Testez ce cas avec `is None`, avant de comparer.",
    "`None` signale qu’il n’y a pas encore de valeur.",
)
NOM_ETRANGER = Piege(
    "variable-globale",
    "Une variable du notebook lue à la place d’une autre",
    "`{extrait}` n’est ni un paramètre ni une variable de cette fonction : Python lit la valeur "
    "qu’une autre cellule a laissée sous ce nom.",
    "De quelle valeur cette ligne a-t-elle besoin ? Tirez-la des paramètres de la fonction.",
    "Une fonction travaille sur ses paramètres, pas sur les variables du notebook.",
)
MAUVAISE_VALEUR = Piege(
    "mauvaise-valeur",
    "Une valeur pour une autre",
    "Sur cette ligne, `{extrait}` n’est pas la valeur dont le programme a besoin.",
    "Calculez-la sur cet exemple, puis dites en français ce qu’il faudrait à cet endroit.",
    "Évaluer une expression pas à pas.",
)
SANS_VALEUR_DE_DEPART = Piege(
    "variable-non-initialisee",
    "Une variable sans valeur de départ",
    "`{extrait}` sert ici sans avoir reçu de valeur de départ dans la fonction.",
    "Donnez-lui cette valeur dans la fonction, avant la boucle ou le test.",
    _TROIS_TEMPS,
)
ELSE_MAL_ALIGNE = Piege(
    "else-mal-aligne",
    "Un `else` aligné sur la mauvaise ligne",
    "Le `else` qui mène à `{extrait}` ne dépend pas de la bonne ligne : un `else` se rattache à "
    "la ligne sur laquelle il est aligné, `if` ou boucle.",
    "De quel test ce `else` doit-il être le contraire ? Revoyez son indentation.",
    _ROLE_DE_L_INDENTATION,
)
LIGNE_APRES_RETURN = Piege(
    "ligne-apres-return",
    "Une ligne placée derrière une sortie",
    "Après `{extrait}`, une ligne ne s’exécute jamais : elle suit, dans le même bloc, un "
    "`return`, un `break` ou un `continue`.",
    "Quand cette ligne-là devait-elle s’exécuter ? Revoyez sa place et son indentation.",
    "`return` quitte la fonction ; l’indentation décide de ce qui est dans un bloc.",
)
PARAMETRE_REMPLACE = Piege(
    "parametre-remplace",
    "Un paramètre remplacé par une valeur fixe",
    "Cette ligne remplace un paramètre : l’argument donné à l’appel est perdu.",
    "Supprimez-la, ou choisissez un autre nom : c’est l’appel qui donne sa valeur au paramètre.",
    "Un paramètre reçoit sa valeur au moment de l’appel.",
)
COMPTEUR_REINITIALISE = Piege(
    "compteur-reinitialise",
    "Un résultat remis à zéro à chaque tour",
    "Cette ligne est dans la boucle : à chaque tour, elle efface le travail des précédents.",
    "Placez-la avant la boucle.",
    _TROIS_TEMPS,
)
PRIORITE_DES_OPERATIONS = Piege(
    "priorite-des-operations",
    "Des opérations faites dans le mauvais ordre",
    "Dans `{extrait}`, Python ne fait pas les opérations dans l’ordre qu’il faudrait.",
    "Laquelle Python fait-il en premier ? Les parenthèses en décident.",
    "La priorité des opérations.",
)

# L’élève voulait autre chose que ce qu’il a écrit. Son programme peut alors ressembler par hasard à
# un piège prévu, dont le conseil l’égarerait.
ETOURDERIES = (
    APPEL_NON_FAIT,
    COMPARAISON_DE_TYPES,
    COMPARAISON_INCOMPLETE,
    COMPARAISON_POUR_AFFECTATION,
    COMPTEUR_REINITIALISE,
    CONDITION_COMPOSEE,
    ECHANGE_MANQUE,
    ELSE_MAL_ALIGNE,
    GUILLEMETS,
    LIGNE_APRES_RETURN,
    MAUVAISE_OPERATION,
    MAUVAISE_VALEUR,
    MAUVAISE_VARIABLE,
    NOM_ETRANGER,
    PARAMETRE_REMPLACE,
    PAS_ASSEZ_INDENTEE,
    RESULTAT_NONE,
    RESULTAT_PERDU,
    SORTIE_PREMATUREE,
    TEST_DE_NONE,
    TROP_INDENTEE,
)


# ==================================================================================================
# Explique en français les exceptions que rencontrent les débutants.

import re
from dataclasses import dataclass, replace
from typing import Iterator


NOMS_DES_TYPES = {
    "bool": "un booléen",
    "int": "un nombre",
    "float": "un nombre",
    "str": "une chaîne de caractères",
    "list": "une liste",
    "tuple": "un p-uplet",
    "dict": "un dictionnaire",
    "set": "un ensemble",
}
# Ces erreurs se corrigent là où elles éclatent : inutile de chercher une autre ligne.
INCIDENTS_EVIDENTS = (
    "append-hors-liste",
    "chaine-immuable",
    "constante-mal-ecrite",
    "crochets-pour-parentheses",
    "input-dans-fonction",
    "items-oublie",
    "memoire-pleine",
    "nombre-d-arguments",
    "parentheses-oubliees",
    "programme-arrete",
    "variable-masque-fonction",
)


@dataclass(frozen=True)
class _Regle:
    """`motif` décrit « Type: message », `ligne` la ligne fautive ; `{0}` reprend un groupe.

    `{types[0]}` dit en français le type que nomme ce groupe.
    """

    motif: str
    piege: Piege
    ligne: str = ""


def _regle(motif: str, *textes: str, ligne: str = "", remedes: tuple[str, ...] = ()) -> _Regle:
    code, titre, cause, conseil, a_revoir = textes
    return _Regle(motif, Piege(code, titre, cause, conseil, a_revoir, remedes=remedes), ligne)


REGLES_DES_INCIDENTS = (
    _regle(
        r"KeyError: (.*)",
        "increment-cle-absente",
        "Modifier la valeur d’une clé qui n’existe pas encore",
        "Cette ligne part de l’ancienne valeur de la clé `{0}`, qui n’existe pas encore.",
        "Distinguez deux cas avec `in` : la clé est déjà là, ou il faut la créer.",
        "Le schéma « compter » : la première rencontre crée la clé, les suivantes la modifient.",
        ligne=r"^\s*(\w+\[(?:\w+|len\(\w+\))\])\s*(?:(?:\+=|=\s*\1\s*\+)\s*(?:1|\[\w+\])\s*$"
        r"|\.append\()",
    ),
    _regle(
        r"KeyError: (\d+)$",
        "indice-pour-cle",
        "Un numéro de position pris pour une clé",
        "Le nombre `{0}` sert ici de clé, et le dictionnaire n’a pas cette clé : on n’y lit pas "
        "par position, comme dans une liste.",
        "Entre les crochets, écrivez une clé du dictionnaire.",
        "Un dictionnaire s’interroge par clé, une liste par indice.",
    ),
    _regle(
        r"KeyError: '(.*)'$",
        "cle-mal-orthographiee",
        "Une clé mal orthographiée",
        'Cette ligne demande la clé `"{0}"`, et le dictionnaire n’a aucune clé écrite ainsi.',
        "Comparez-la aux clés de l’énoncé : accents, majuscules, pluriel. Si vous pensiez à une "
        "variable, retirez les guillemets.",
        "Deux clés ne sont égales que si tous leurs caractères le sont.",
        ligne=r"""\[\s*["']{0}["']\s*\]""",
    ),
    _regle(
        r"KeyError: (.*)",
        "cle-absente",
        "Lire une clé absente",
        "Cette ligne cherche la clé `{0}` dans un dictionnaire qui ne l’a pas.",
        "Est-ce bien la clé voulue ? Si elle peut manquer, testez d’abord sa présence avec `in`.",
        "`KeyError`, et le test `cle in dictionnaire` qui l’évite.",
    ),
    _regle(
        r"ValueError: (?:too many|not enough) values to unpack|TypeError: cannot unpack non-iter",
        "items-oublie",
        "`.items()` oublié",
        "Cette boucle attend des couples, et ce qu’elle parcourt n’en donne pas : un dictionnaire, "
        "par exemple, ne donne que ses clés.",
        "Pour obtenir les couples (clé, valeur) d’un dictionnaire, parcourez son `.items()`.",
        "Les trois parcours : `keys()`, `values()` et `items()`.",
        ligne=r"\bfor\s+\(?\w+\s*,\s*\w+\)?\s+in\s+(?!enumerate|zip|range)\w+(?:\([^()]*\))?"
        r"(?:\.(?:keys|values)\(\))?\s*(?::|if|[\]})])",
    ),
    _regle(
        r"TypeError: .*'builtin_function_or_method'",
        "parentheses-oubliees",
        "Une méthode sans ses parenthèses",
        "Une méthode est nommée sans être appelée.",
        "Ajoutez les parenthèses : `.keys()`, `.values()`, `.items()`.",
        "Appeler une méthode demande des parenthèses, même sans argument.",
        ligne=r"\.(?:keys|values|items)\b(?!\s*\()",
    ),
    _regle(
        r"TypeError: '(?:dict|list|str|int)' object is not callable",
        "parentheses-pour-crochets",
        "Des parenthèses à la place des crochets",
        "Cette ligne met des parenthèses derrière une variable qui n’est pas une fonction.",
        "Pour lire un élément, écrivez des crochets. Vérifiez aussi qu’aucune variable ne porte "
        "le nom d’une fonction (`max`, `len`, l’une des vôtres…).",
        "Les crochets lisent un élément, les parenthèses appellent une fonction.",
    ),
    _regle(
        r"TypeError: '(?:function|builtin_function_or_method)' object (?:is not subscr|does not)",
        "crochets-pour-parentheses",
        "Des crochets derrière une fonction",
        "Cette ligne met des crochets derrière le nom d’une fonction.",
        "Une fonction s’appelle avec des parenthèses ; les crochets vont derrière son résultat.",
        "Les crochets lisent un élément, les parenthèses appellent une fonction.",
    ),
    _regle(
        r"TypeError: (?:string|list|tuple) indices must be integers(?!.*float)",
        "element-pour-indice",
        "Un élément pris pour un indice",
        "Une chaîne, une liste ou un p-uplet se lit avec un indice entier ; ce qui est ici entre "
        "crochets n’en est pas un.",
        "Affichez ce qui est devant les crochets et ce qui est dedans. Dans `for x in sequence`, "
        "`x` est déjà l’élément, pas sa position.",
        "Parcours par élément et parcours par indice.",
    ),
    _regle(
        r"TypeError: (\w+)\(\) (?:missing \d+ required|takes \d+ positional)",
        "nombre-d-arguments",
        "Un appel avec le mauvais nombre d’arguments",
        "L’appel à `{0}` n’a pas autant d’arguments que cette fonction a de paramètres.",
        "Relisez la ligne `def {0}(…)` et donnez un argument par paramètre, dans l’ordre.",
        "Le prototype d’une fonction : un argument par paramètre.",
    ),
    _regle(
        r"TypeError: .*(?:'int' and 'str'|'str' and 'int'|concatenate str \(not \"int\"\)"
        r"|'str' object cannot be interpreted as an integer)",
        "texte-et-nombre",
        "Un texte pris pour un nombre",
        "Cette ligne mélange un texte (`str`) et un nombre (`int`), ou prend l’un pour l’autre.",
        "Affichez les valeurs de cette ligne : laquelle n’a pas le type que vous pensiez ?",
        "Les types `str` et `int` ; `input()` renvoie toujours un texte.",
    ),
    _regle(
        r"TypeError: .*'(?:type|function)'(?: object)? (?:is not|has no len)",
        "fonction-pour-valeur",
        "Le nom d’une fonction à la place d’une valeur",
        "Cette ligne prend une fonction, ou un type comme `list`, pour une valeur à parcourir.",
        "Est-ce bien le nom de votre variable ? Si c’est une fonction, a-t-elle été appelée ?",
        "Une fonction ne donne sa valeur que si on l’appelle.",
        ligne=r"\b(?:in|len)\b",
    ),
    _regle(
        r"TypeError: 'int' object is not iterable",
        "boucle-sur-entier",
        "Une boucle sur un entier",
        "Une boucle `for` ne peut pas parcourir un entier.",
        "Parcourez la chaîne ou la liste elle-même, ou écrivez `range(n)`.",
        "Ce que `for` sait parcourir ; le rôle de `range`.",
        ligne=r"\bfor\b",
    ),
    _regle(
        r"TypeError: '(int|float|bool)' object is not iterable",
        "element-pour-liste",
        "Un élément seul à la place d’une liste",
        "Cette ligne donne {types[0]} là où il faut une liste : `+=` et `extend` n’allongent une "
        "liste qu’avec une autre.",
        "Pour ajouter un seul élément à une liste, utilisez `append`.",
        "Ajouter un élément à une liste, ou mettre deux listes bout à bout.",
        ligne=r"\+=(?!.*\b(?:sum|min|max|list|sorted|tuple|set|join|for)\b)|\.extend\(",
    ),
    _regle(
        r"TypeError: 'tuple' object (?:does not|doesn't) support item",
        "p-uplet-immuable",
        "Modifier un p-uplet",
        "Cette ligne veut changer un élément d’un p-uplet, qui n’est pas modifiable.",
        "Est-ce bien lui qu’il fallait modifier ? Si oui, construisez-en un nouveau.",
        "Les p-uplets ne sont pas modifiables.",
    ),
    _regle(
        r"TypeError: 'str' object does not support item assignment",
        "chaine-immuable",
        "Modifier une chaîne",
        "On ne peut pas changer un caractère d’une chaîne.",
        'Construisez une nouvelle chaîne, caractère après caractère, à partir de `""`.',
        "Les chaînes ne sont pas modifiables.",
    ),
    _regle(
        r"AttributeError: '(dict|str)' object has no attribute '(append|add)'",
        "append-hors-liste",
        "`append` ailleurs que sur une liste",
        "`{1}` n’existe pas pour une valeur de type `{0}`.",
        "Une entrée de dictionnaire se crée par `d[cle] = valeur` ; une chaîne s’allonge avec `+`.",
        "Ajouter à une liste, à un dictionnaire, à une chaîne : trois écritures.",
    ),
    _regle(
        r"(?:TypeError|AttributeError): .*'NoneType'",
        "valeur-none",
        "Un calcul sur `None`",
        "Une valeur de cette ligne vaut `None`.",
        "Cherchez d’où elle vient : une valeur de départ, une fonction sans `return`, ou `append`, "
        "qui ne renvoie rien.",
        "`None`, résultat de ce qui ne renvoie rien.",
    ),
    _regle(
        r"TypeError: (?:unsupported operand type\(s\) for |')(\S+?)(?: or pow\(\))?"
        r"(?::|' not supported between instances of) '(\w+)' and '(\w+)'",
        "types-incompatibles",
        "Une opération entre deux valeurs qui ne vont pas ensemble",
        "Sur cette ligne, `{0}` porte sur {types[1]} et {types[2]} : c’est impossible.",
        "Regardez ces deux valeurs : l’une est-elle un tout, dont il ne fallait qu’un élément ?",
        "Le type de chaque valeur, et les opérations qu’il permet.",
    ),
    _regle(
        r"TypeError: can only concatenate (\w+) \(not \"(\w+)\"\)",
        "concatenation-impossible",
        "Mettre bout à bout deux valeurs de types différents",
        "Sur cette ligne, `+` veut mettre bout à bout {types[0]} et {types[1]}.",
        "Les deux côtés doivent être du même type. Un élément seul s’écrit `[x]` pour une liste, "
        "`(x,)` pour un p-uplet.",
        "La concaténation ; la liste et le p-uplet à un seul élément.",
    ),
    _regle(
        r"TypeError: (?:argument of type |object of type )?'(int|float|bool)' (?:object )?"
        r"(?:is not (?:subscriptable|iterable|a container)|has no len|does not support item)",
        "valeur-sans-elements",
        "Chercher des éléments dans une valeur qui n’en a pas",
        "Cette ligne traite {types[0]} comme une valeur qui contient des éléments.",
        "Regardez les variables de cette ligne : laquelle est déjà un élément, ou une position ?",
        "Distinguer une collection, ses éléments et leurs positions.",
    ),
    _regle(
        r"TypeError: '(\w+)' object is not subscriptable",
        "valeur-sans-indices",
        "Des crochets derrière une valeur sans positions",
        "Cette ligne met des crochets derrière {types[0]}, qui ne se lit pas par position.",
        "Parcourez cette valeur avec `for`, ou faites-en d’abord une liste.",
        "Ce qui se lit par indice : les chaînes, les listes, les p-uplets.",
    ),
    _regle(
        r"TypeError: '(\w+)' object cannot be interpreted as an integer",
        "entier-attendu",
        "Autre chose qu’un entier, là où il en faut un",
        "Cette ligne donne une valeur de type `{0}` à une fonction qui attend un entier.",
        "Fallait-il une longueur, une position, une division entière ?",
        "`range`, `pop` et `insert` attendent des entiers.",
    ),
    _regle(
        r"TypeError: (?:slice indices must be|\w+ indices must be integers.*not '?float)",
        "position-non-entiere",
        "Une position qui n’est pas un entier",
        "Entre les crochets de cette ligne, une position n’est pas un entier.",
        "Regardez sa valeur : une division par `/` ne donne jamais un entier, même `4 / 2`.",
        "Les types `int` et `float` ; la division entière.",
    ),
    _regle(
        r"TypeError: .*unhashable type: '(\w+)'",
        "cle-modifiable",
        "Une valeur modifiable prise pour clé",
        "Cette ligne prend {types[0]} pour une clé, ou pour un élément d’ensemble.",
        "Une clé est un nombre, une chaîne ou un p-uplet : est-ce la valeur que vous vouliez ?",
        "Ce qui peut servir de clé.",
    ),
    _regle(
        r"TypeError: (?:\w+\.)?(\w+)(?:\(\))? (?:takes (?:no|exactly|at)|expected .*argument)",
        "arguments-d-une-methode",
        "Une fonction de Python appelée avec les mauvais arguments",
        "`{0}` n’accepte pas les arguments que cette ligne lui donne.",
        "Comparez avec un exemple du cours : combien en faut-il, et lesquels faut-il nommer ?",
        "Ce qu’attendent les fonctions et les méthodes usuelles.",
    ),
    _regle(
        r"AttributeError: '(\w+)' object has no attribute '(\w+)'",
        "methode-inconnue",
        "Une méthode que cette valeur n’a pas",
        "Cette ligne demande `{1}` à {types[0]}, qui n’a rien de ce nom.",
        "Vérifiez l’orthographe, puis le type de ce qui est devant le point.",
        "Chaque type a ses propres méthodes.",
    ),
    _regle(
        r"ValueError: .*(?:not in (?:list|tuple)|substring not found)",
        "element-absent",
        "Chercher ou retirer un élément absent",
        "Cette ligne cherche un élément qui n’est pas, ou n’est plus, dans la séquence.",
        "Regardez cet élément et la séquence à ce moment : a-t-il la même forme que les autres ? "
        "A-t-il déjà été retiré ?",
        "`remove` et `index` exigent que l’élément soit présent.",
    ),
    _regle(
        r"ValueError: (min|max)\(\) .*empty",
        "extremum-du-vide",
        "Le plus grand ou le plus petit de rien",
        "Cette ligne appelle `{0}` sur une séquence vide.",
        "Devait-elle être vide à ce moment ? Si cela peut arriver, prévoyez ce cas avant.",
        "Toujours essayer la liste vide, la chaîne vide, le dictionnaire vide.",
    ),
    _regle(
        r"ValueError: (?:invalid literal for int|could not convert string).*: ('[^`]*')$",
        "conversion-impossible",
        "Un texte qui n’est pas un nombre",
        "Cette ligne veut convertir en nombre le texte `{0}`, qui ne s’y prête pas.",
        "D’où vient ce texte ? Est-ce bien lui qu’il fallait convertir ?",
        "Les conversions `int` et `float`.",
    ),
    _regle(
        r"ValueError: (?:too many|not enough) values to unpack|TypeError: cannot unpack non-iter",
        "depaquetage",
        "Pas autant de variables que de valeurs",
        "Cette ligne répartit une valeur entre plusieurs variables, et le compte n’y est pas.",
        "Regardez cette valeur : combien d’éléments a-t-elle ?",
        "Répartir un p-uplet entre plusieurs variables.",
    ),
    _regle(
        r"ZeroDivisionError",
        "division-par-zero",
        "Une division par zéro",
        "Le diviseur de cette ligne vaut 0.",
        "Devait-il valoir 0 à ce moment ? Si cela peut arriver, prévoyez ce cas avant.",
        "Les préconditions d’un calcul.",
    ),
    _regle(
        r"RuntimeError: dictionary (?:changed size|keys changed) during iteration",
        "dictionnaire-modifie-en-boucle",
        "Modifier un dictionnaire pendant son parcours",
        "Une clé est ajoutée ou supprimée dans le dictionnaire que la boucle parcourt.",
        "Rangez le résultat dans un autre dictionnaire, créé avant la boucle.",
        "Construire un nouveau dictionnaire plutôt que modifier celui que l’on parcourt.",
    ),
    _regle(
        r"IndexError",
        "indice-hors-limites",
        "Un indice hors des limites",
        "Cette ligne utilise une position qui n’existe pas.",
        "Les indices vont de `0` à `len(…) - 1` ; une chaîne ou une liste vide n’en a aucun.",
        "Les bornes d’un parcours, et le cas de la séquence vide.",
    ),
    _regle(
        r"NameError: name '(true|false|none|vrai|faux|Vrai|Faux)' is not defined",
        "constante-mal-ecrite",
        "`True`, `False` ou `None` mal écrit",
        "Python ne connaît pas `{0}`.",
        "Écrivez `True`, `False` ou `None` : en anglais, avec une majuscule.",
        "L’écriture des booléens et de `None`.",
    ),
    _regle(
        r"NameError: name '(\w+)' is not defined",
        "nom-inconnu",
        "Un nom que Python ne connaît pas",
        "Python ne connaît pas le nom `{0}`.",
        "Vérifiez son orthographe, et qu’il a reçu une valeur plus haut (ou que la cellule qui le "
        "définit a été exécutée).",
        "Lire un message `NameError` ; définir avant d’utiliser.",
    ),
    _regle(
        r"UnboundLocalError: .*?'(\w+)'",
        "variable-masque-fonction",
        "Une variable qui porte le nom d’une fonction",
        "Une variable s’appelle `{0}`, comme la fonction que cette ligne appelle : Python ne voit "
        "plus que la variable.",
        "Donnez un autre nom à cette variable, partout où elle sert.",
        "Un nom ne désigne qu’une chose à la fois.",
        ligne=r"(?<![\w.]){0}\s*\(",
    ),
    _regle(
        r"UnboundLocalError: .*?'(\w+)'",
        "variable-non-initialisee",
        "Une variable sans valeur de départ",
        "La variable `{0}` est lue avant d’avoir reçu une valeur dans la fonction.",
        "Donnez à `{0}` une valeur de départ dans la fonction, avant la boucle ou le test.",
        "Initialiser un accumulateur, dans la fonction et avant la boucle.",
        remedes=("variable-non-initialisee",),
    ),
    _regle(
        r"UnboundLocalError: .*?'(\w+)'",
        "variable-sans-valeur",
        "Une variable lue trop tôt",
        "Cette ligne lit `{0}`, alors qu’aucune des lignes qui lui donnent une valeur n’a encore "
        "été exécutée.",
        "Suivez cet appel : quelle ligne aurait dû passer avant celle-ci ?",
        "L’ordre des instructions compte.",
    ),
    _regle(
        r"MemoryError",
        "memoire-pleine",
        "Une valeur trop grosse pour la mémoire",
        "Cette ligne demande plus de mémoire qu’il n’en reste.",
        "Quelle valeur grandit ici ? Si c’est dans une boucle, vérifiez que celle-ci s’arrête.",
        "La terminaison d’une boucle ; la taille des données.",
    ),
    _regle(
        r"SystemExit",
        "programme-arrete",
        "Un ordre d’arrêt dans une fonction",
        "Cette ligne arrête tout le programme, et non la seule fonction.",
        "Pour quitter une fonction, utilisez `return`.",
        "`return` quitte la fonction ; `exit` quitte Python.",
    ),
    _regle(
        r"RecursionError",
        "appels-sans-fin",
        "Une fonction qui s’appelle sans fin",
        "Une fonction s’appelle elle-même sans jamais s’arrêter.",
        "Si cet appel était un essai, sortez-le de la fonction. Sinon, chaque appel doit se "
        "rapprocher d’un cas où elle s’arrête.",
        "Définir une fonction et l’appeler sont deux choses distinctes.",
    ),
    _regle(
        r"SaisieInattendue",
        "input-dans-fonction",
        "`input()` à la place d’un paramètre",
        "La fonction demande une saisie, alors qu’elle reçoit ses données par ses paramètres.",
        "Supprimez `input()` et utilisez directement les paramètres.",
        "Paramètres et `return` d’un côté, `input` et `print` de l’autre.",
    ),
    _regle(
        r"EOFError",
        "saisie-en-trop",
        "Une lecture de trop",
        "Le programme appelle `input()` alors que toutes les lignes ont été lues.",
        "Chaque appel à `input()` consomme une ligne : comptez-les sur cet exemple.",
        "Lire une entrée ligne par ligne.",
    ),
)


def piege_de_l_incident(incident: Incident) -> Piege | None:
    """Sans essai possible, la première explication qui ne prescrit rien."""
    return next((piege for piege in pieges_de_l_incident(incident) if not piege.remedes), None)


def pieges_de_l_incident(incident: Incident) -> Iterator[Piege]:
    """De la plus précise des explications à la plus générale."""
    ligne = incident.ligne.texte.partition("#")[0] if incident.ligne else ""
    for regle in REGLES_DES_INCIDENTS:
        trouve = re.match(regle.motif, ecrire_incident(incident))
        if trouve is None:
            continue
        cite = re.escape(trouve[1]) if trouve.groups() else ""
        if re.search(regle.ligne.replace("{0}", cite), ligne):
            types = [NOMS_DES_TYPES.get(g, f"une valeur de type `{g}`") for g in trouve.groups()]
            yield replace(
                regle.piege,
                cause=regle.piege.cause.format(*trouve.groups(), types=types),
                conseil=regle.piege.conseil.format(*trouve.groups()),
            )


# ==================================================================================================
# Décrit une fonction de l’élève sans l’appeler.

import difflib
import dis
import inspect
from types import FunctionType, ModuleType
from typing import Any



def faire_portrait(espace: dict[str, Any], nom: str) -> Portrait:
    if nom not in espace:
        return Portrait(existe=False, voisins=_noms_voisins(espace, nom))
    objet, noms = espace[nom], tuple(noms_cites(espace, [nom]))
    if isinstance(objet, type):
        methodes = [m for m in vars(objet).values() if isinstance(m, FunctionType)]
        methodes = [m for m in methodes if m.__code__.co_name != "__annotate__"]
        vide = bool(methodes) and all(map(_est_vide, methodes))
        return Portrait(True, "type", appelable=True, noms=noms, vide=vide)
    if not isinstance(objet, FunctionType):
        return Portrait(True, type(objet).__name__, appelable=callable(objet), noms=noms)
    code = objet.__code__
    exiges = code.co_argcount - len(objet.__defaults__ or ())
    instructions = (i for partie in codes_imbriques(code) for i in dis.get_instructions(partie))
    lus = {i.argval for i in instructions if i.opname == "LOAD_GLOBAL" and i.argval in espace}
    return Portrait(
        existe=True,
        nature="function",
        appelable=True,
        arite=(exiges, 99 if code.co_flags & inspect.CO_VARARGS else code.co_argcount),
        parametres=code.co_varnames[: code.co_argcount],
        noms=noms,
        globales=tuple(sorted(lu for lu in lus if _est_une_donnee(espace[lu]))),
        vide=_est_vide(objet),
        source=bloc_de(code.co_filename, code.co_firstlineno),
        debut=ligne_de(code.co_filename, code.co_firstlineno),
    )


def _noms_voisins(espace: dict[str, Any], nom: str) -> tuple[str, ...]:
    autres = {
        autre.lower(): autre
        for autre, objet in espace.items()
        if autre != nom and not autre.startswith("_")
        # Les fonctions importées ne sont pas des fautes de frappe de l’élève.
        if getattr(objet, "__globals__", espace) is espace
    }
    return tuple(autres[n] for n in difflib.get_close_matches(nom.lower(), autres, cutoff=0.8))


def _est_une_donnee(objet: object) -> bool:
    return not callable(objet) and not isinstance(objet, ModuleType)


def _est_vide(fonction: FunctionType) -> bool:
    """Rien d’autre qu’une documentation, `pass`, `...` ou `raise NotImplementedError`."""
    code = fonction.__code__
    if code.co_names == ("NotImplementedError",):
        return True
    utiles = (
        instruction
        for instruction in dis.get_instructions(code)
        if instruction.opname not in ("RESUME", "NOP", "POP_TOP", "RETURN_VALUE")
    )
    return all("CONST" in i.opname and i.argval in (None, ...) for i in utiles)


# ==================================================================================================
# Lit le texte d’une fonction de l’élève.

import ast
import textwrap



def lire_fonction(portrait: Portrait) -> ast.FunctionDef | None:
    arbre = analyser(textwrap.dedent(portrait.source))
    if arbre is None:
        return None
    return next((noeud for noeud in arbre.body if isinstance(noeud, ast.FunctionDef)), None)


def situer(noeud: ast.stmt | ast.expr, portrait: Portrait) -> Ligne | None:
    if portrait.debut is None:
        return None
    texte = portrait.source.split("\n")[noeud.lineno - 1]
    return Ligne(portrait.debut.fichier, portrait.debut.numero + noeud.lineno - 1, texte)


def hors_de_la_fonction(ligne: Ligne | None, portrait: Portrait) -> bool:
    debut = portrait.debut
    if ligne is None or debut is None or not portrait.source:
        return False
    rang = ligne.numero - debut.numero
    return ligne.fichier != debut.fichier or not 0 <= rang < len(portrait.source.splitlines())


def trou_restant(fonction: ast.FunctionDef) -> ast.expr | None:
    """Des `...` qui tiennent encore la place d’une expression."""
    seuls = [noeud.value for noeud in ast.walk(fonction) if isinstance(noeud, ast.Expr)]
    for instruction in fonction.body:
        for noeud in ast.walk(instruction):
            if isinstance(noeud, ast.Constant) and noeud.value is ... and noeud not in seuls:
                return noeud
    return None


# ==================================================================================================
# Les instructions d’une fonction, lues dans son texte : où elles sont, ce qu’elles commandent.

import ast
import linecache
from types import CodeType
from typing import Any


_GENRES = {ast.If: "if", ast.For: "for", ast.While: "while", ast.Return: "return"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Instruction:
    """Une instruction et ses compteurs. `corps` : les numéros des lignes qu’elle commande."""

    def __init__(self, ligne: Ligne, genre: str = "", corps: range = range(0)) -> None:
        self.ligne, self.genre, self.corps = ligne, genre, corps
        self.sans_condition = False
        self.fois = self.entrees = self.vraie = 0


class Plan:
    """Sans le texte de la fonction, il n’est pas `lisible` : chaque ligne est une instruction."""

    def __init__(self, code: CodeType) -> None:
        self.fonction = "" if code.co_name == "<module>" else code.co_name
        self._fichier = code.co_filename
        self._par_ligne: dict[int, Instruction] = {}
        self.instructions: list[Instruction] = []
        self.debut = ligne_de(self._fichier, code.co_firstlineno)
        corps = _lire_le_corps(code)
        self.lisible = bool(corps)
        for noeud in corps:
            self._relever(noeud)
        self.boucles = [i for i in self.instructions if i.genre in ("for", "while") and i.corps]

    def instruction(self, numero: int) -> Instruction | None:
        """Celle qui occupe cette ligne ; aucune pour `else:` ou `except:`."""
        if not self.lisible and numero not in self._par_ligne:
            self._par_ligne[numero] = Instruction(ligne_de(self._fichier, numero))
            self.instructions.append(self._par_ligne[numero])
        return self._par_ligne.get(numero)

    def _relever(self, noeud: Any) -> None:
        muet = isinstance(noeud, ast.Expr) and isinstance(noeud.value, ast.Constant)
        if isinstance(noeud, (ast.Global, ast.Nonlocal)) or (muet and noeud.value.value is not ...):
            return
        enfants = [] if isinstance(noeud, _DEFINITIONS) else _instructions_filles(noeud)
        debut = noeud.lineno
        fin = max(debut, enfants[0].lineno - 1 if enfants else noeud.end_lineno)
        genre = _GENRES.get(type(noeud), "")
        if debut in self._par_ligne:
            # `if trouve: return nom` ne fait qu’une ligne, donc qu’une instruction.
            if genre == "return" and self._par_ligne[debut].genre in ("", "if"):
                self._par_ligne[debut].genre = genre
        else:
            instruction = Instruction(ligne_de(self._fichier, debut), genre)
            if genre and enfants and enfants[0].lineno > noeud.lineno:
                instruction.corps = range(fin + 1, noeud.body[-1].end_lineno + 1)
            instruction.sans_condition = genre == "while" and isinstance(noeud.test, ast.Constant)
            self.instructions.append(instruction)
            self._par_ligne.update(dict.fromkeys(range(debut, fin + 1), instruction))
        for enfant in enfants:
            self._relever(enfant)


def _instructions_filles(noeud: ast.AST) -> list[ast.stmt]:
    filles: list[ast.stmt] = []
    for enfant in ast.iter_child_nodes(noeud):
        if isinstance(enfant, ast.stmt):
            filles.append(enfant)
        elif not isinstance(enfant, ast.expr):
            filles += _instructions_filles(enfant)
    return filles


def _lire_le_corps(code: CodeType) -> list[ast.stmt]:
    programme = code.co_name == "<module>"
    texte = "".join(linecache.getlines(code.co_filename))
    arbre = analyser(texte) if programme else definition_de(code)
    return arbre.body if arbre and getattr(arbre, "name", "<module>") == code.co_name else []


# ==================================================================================================
# Ce que tous les exercices ont en commun, et les plus simples d’entre eux.

from dataclasses import dataclass
from typing import Any, Callable, Mapping, Sequence



@dataclass
class Exercice:
    """Un exercice : `nom` est celui de la fonction ou de la variable demandée.

    Un exercice à 0 point est un défi facultatif. `capacites` le rattache au programme officiel.
    """

    nom: str
    titre: str
    points: float
    indices: Sequence[str] = ()
    pieges: Sequence[Piege] = ()
    capacites: Sequence[str] = ()

    @property
    def defini(self) -> str:
        """Le nom que la réponse définit."""
        return self.nom

    def preparer(self, **options: Any) -> Any:
        """Transforme les options du bloc de tests cachés en ce que `juger` recevra."""
        if options:
            raise TypeError(f"L’exercice {self.nom} n’a pas de tests cachés.")

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        """Le même juge sert à l’élève (sans `caches`) et au correcteur."""
        raise NotImplementedError

    def introuvable(self, portrait: Portrait) -> Verdict:
        """Le verdict quand le nom demandé n’existe pas."""
        constat = f"Python ne connaît pas `{self.defini}`."
        voisins = [v for v in portrait.voisins if v not in self.noms_reserves]
        if voisins:
            piege = preciser(NOM_MAL_ORTHOGRAPHIE, nom=self.defini, voisin=voisins[0])
            return Verdict("erreur", 0, constat).explique_par(piege)
        piege = preciser(CELLULE_NON_EXECUTEE, nom=self.defini)
        return Verdict("non_traite", 0, constat).explique_par(piege)

    def rien_a_appeler(self, portrait: Portrait, conseil: str) -> Verdict | None:
        """Le verdict si la fonction demandée manque, a été écrasée ou est vide (d’où `conseil`)."""
        if not portrait.existe:
            return self.introuvable(portrait)
        if not portrait.appelable:
            piege = preciser(NOM_ECRASE, nom=self.defini, nature=portrait.nature)
            return Verdict("erreur", 0, f"`{self.defini}` n’est pas une fonction.").explique_par(
                piege
            )
        if portrait.vide:
            return Verdict("non_traite", 0, "La fonction est encore vide.", conseil=conseil)
        return None

    # Les noms des autres exercices du TP, qui ne sont pas des fautes de frappe.
    noms_reserves = frozenset([""])


@dataclass
class Redaction(Exercice):
    """Une réponse rédigée, que le professeur note."""

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        return Verdict("a_noter", 0, "Cette réponse est lue par votre professeur.")


@dataclass
class Variable(Exercice):
    """Une variable à construire.

    `controle(valeur)` renvoie `None` si elle est juste ; sinon une phrase qui dit ce qui ne va
    pas, ou l’un des `pieges` de l’exercice. Le bloc caché peut en ajouter un second : la valeur
    est alors `a_confirmer`, comme lorsque rien ne la contrôle en classe.
    """

    controle: Callable[[Any], str | Piege | None] | None = None
    a_confirmer: bool = False

    def preparer(self, **options: Any) -> Any:
        return options.pop("controle", None) or super().preparer(**options)

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        observation = observateur.lire(self.nom)
        if observation.incident is not None:
            return self.introuvable(observateur.decrire(self.nom))
        valeur = observation.valeur
        if valeur == Inconnu("ellipsis"):
            conseil = "Remplacez les `...` par votre réponse, puis exécutez la cellule."
            return Verdict("non_traite", 0, f"`{self.nom}` attend sa valeur.", conseil=conseil)
        for controle in filter(None, [self.controle, caches]):
            defaut = _controler(controle, valeur)
            if defaut is not None:
                constat = defaut if isinstance(defaut, str) else "Ce n’est pas la valeur attendue."
                verdict = Verdict("faux", 0, constat, ((self.nom, ecrire_valeur(valeur)),))
                return verdict if isinstance(defaut, str) else verdict.explique_par(defaut)
        if caches is None and (self.a_confirmer or self.controle is None):
            constat = "Votre valeur est bien lue, mais seule la correction dira si elle est juste."
            return Verdict("juste", self.points, constat, provisoire=True)
        return Verdict("juste", self.points, "C’est bien la valeur attendue.")


def _controler(controle: Callable[[Any], str | Piege | None], valeur: Any) -> str | Piege | None:
    try:
        return controle(valeur)
    except (TypeError, ValueError, LookupError, AttributeError):
        return "Cette valeur n’a pas la forme demandée par l’énoncé."


def ecrire_argument(argument: Any, donnees: Mapping[str, Any]) -> str:
    """Le nom de l’argument si l’énoncé lui en donne un, sinon sa valeur."""
    for nom, donnee in donnees.items():
        if type(argument) is type(donnee) and argument == donnee:
            return nom
    return ecrire_valeur(argument)


# ==================================================================================================
# Explique en français une erreur de syntaxe. Un geste n’est conseillé que s’il répare la ligne.

import re
from typing import Any


_SIGNE_EGAL = r"(?<![=!<>+\-*/:])=(?!=)"
# Ce que l’on remplace, par quoi, et la faute que cela répare.
_RETOUCHES_DE_SYNTAXE: tuple[tuple[str, Any, str], ...] = (
    (r"\s*(#[^\"']*)?$", ":", "Il manque les deux-points à la fin de cette ligne."),
    (
        rf"(?<=[\"'])\s*{_SIGNE_EGAL}(?=[^{{]*(?:}}|,\s*$|[\"']\s*$))",
        ":",
        "Dans un dictionnaire, une clé et sa valeur sont séparées par `:`, et non par `=`.",
    ),
    (
        rf"^(\s*(?:if|elif|while|assert|return)\b.*?){_SIGNE_EGAL}",
        r"\1==",
        "Un seul `=` affecte une valeur ; pour comparer, il en faut deux : `==`.",
    ),
    (r"=([<>!])", r"\1=", "Dans `<=`, `>=` et `!=`, le signe `=` vient en second."),
    (r"\belse\s+if\b", "elif", "En Python, « sinon, si » s’écrit en un mot : `elif`."),
    (r"\belse\b(?=\s*[^\s:])", "elif", "`else` ne prend pas de condition ; `elif` en prend une."),
    (
        r"\b(?:Def|If|Else|Elif|For|While|Return|In|And|Or|Not)\b",
        lambda mot: mot[0].lower(),
        "Les mots-clés de Python s’écrivent sans majuscule.",
    ),
    (
        r"(?<![\w\"' ]) *\b\d+(?: \d+)+",
        r'"\g<0>"',
        "Des chiffres séparés par des espaces font un texte, qui s’écrit entre guillemets.",
    ),
    (
        r"""(?<=[\w"'\])]) +(?=["'][^"']*["']\s*:)""",
        ", ",
        "Il manque une virgule entre deux entrées.",
    ),
)
_FAUTES_DE_SYNTAXE = (
    (r"expected an indented block", "Après une ligne qui finit par `:`, il faut indenter."),
    (r"unexpected indent", "Cette ligne est trop indentée."),
    (r"unindent does not match", "Cette ligne n’est alignée sur aucune des précédentes."),
    (r"tabs and spaces", "L’indentation mélange des espaces et des tabulations."),
    (r"never closed|unexpected EOF", "Une parenthèse, un crochet ou une accolade reste ouvert."),
    (r"unmatched|does not match opening", "Ce signe fermant ne correspond à aucun signe ouvrant."),
    (r"unterminated|EOL while", "Un guillemet ouvre un texte, et aucun ne le ferme."),
    (r"outside function", "Ce `return` est hors de la fonction : il faut l’indenter."),
    (r"invalid (non-printable )?character", "Cette ligne contient un caractère inconnu de Python."),
)


def verdict_de_syntaxe(incident: Incident) -> Verdict:
    lues = (phrase for motif, phrase in _FAUTES_DE_SYNTAXE if re.search(motif, incident.detail))
    cause = next(lues, "") or _faute_reparee(incident.ligne.texte.strip() if incident.ligne else "")
    cause = cause or "Cette ligne, ou la précédente, ne respecte pas la syntaxe de Python."
    piege = Piege(
        "erreur-de-syntaxe",
        "Une erreur de syntaxe",
        cause,
        "Corrigez cette ligne, puis exécutez la cellule jusqu’à ce qu’elle passe sans erreur.",
        "Exécuter chaque cellule avant de rendre sa copie ; lire la ligne que Python désigne.",
    )
    endroit = f"la ligne {incident.ligne.numero}" if incident.ligne else "ce programme"
    preuve = (("Erreur", ecrire_incident(incident)),)
    constat = f"Python ne comprend pas {endroit} : c’est une erreur de syntaxe."
    return Verdict("erreur", 0, constat, preuve, incident.ligne).explique_par(piege)


def _faute_reparee(ligne: str) -> str:
    for motif, retouche, phrase in () if _se_comprend(ligne) else _RETOUCHES_DE_SYNTAXE:
        if _se_comprend(re.sub(motif, retouche, ligne, count=motif.endswith("$"))):
            return phrase
    return ""


def _se_comprend(ligne: str) -> bool:
    """Seule, à la tête d’un bloc, à la suite d’un test, ou dans un dictionnaire ouvert."""
    cadres = ("{}", "{}\n pass", "if 1: pass\n{}\n pass", "{{{}\n}}", "{}\n}}", "{{{}")
    return any(analyser(cadre.format(ligne)) for cadre in cadres)


# ==================================================================================================
# Exécute les fonctions de l’élève et note ce qu’elles font.

import linecache
import os
import pickle
import sys
import traceback
from dataclasses import replace
from typing import Any, Callable, Sequence


FICHIER_DU_TEXTE = "<programme>"
_TYPES_SIMPLES = frozenset([type(None), bool, str, float])


def simplifier(valeur: Any) -> Any:
    """Une copie faite de types de base : aucun `__eq__` de l’élève ne sera consulté."""
    if type(valeur) in _TYPES_SIMPLES:
        return valeur
    reste = 500_000
    scalaire_numpy: Any = getattr(sys.modules.get("numpy"), "generic", None)

    def copier(objet: Any, profondeur: int) -> Any:
        nonlocal reste
        nature = type(objet)
        reste -= 1
        if reste < 0 or profondeur > 20:
            raise OverflowError
        if nature in _TYPES_SIMPLES:
            return objet
        if issubclass(nature, int) and int.bit_length(objet) < 4000:
            return int.__add__(objet, 0)
        if issubclass(nature, str):
            return str.__str__(objet)
        if issubclass(nature, float):
            return float.__mul__(objet, 1.0)
        profondeur += 1
        if isinstance(scalaire_numpy, type) and issubclass(nature, scalaire_numpy):
            return copier(objet.item(), profondeur)
        if issubclass(nature, dict):
            return {copier(c, profondeur): copier(v, profondeur) for c, v in dict.items(objet)}
        for base in (list, tuple, set, frozenset):
            if issubclass(nature, base):
                return base([copier(element, profondeur) for element in base.__iter__(objet)])
        return Inconnu(nature.__name__)

    try:
        return copier(valeur, 0)
    except (OverflowError, TypeError):
        return Inconnu(f"{type(valeur).__name__}, démesuré")


def decrire_incident(erreur: BaseException, espace: dict[str, Any]) -> Incident:
    """L’exception, avec la dernière ligne traversée parmi celles de l’élève."""
    nature = type(erreur).__name__
    if isinstance(erreur, SyntaxError):
        texte = (erreur.text or "").rstrip()[:300]
        return Incident(nature, erreur.msg, Ligne(erreur.filename or "", erreur.lineno or 1, texte))
    ligne = None
    for cadre, numero in traceback.walk_tb(erreur.__traceback__):
        fichier = cadre.f_code.co_filename
        de_l_eleve = cadre.f_globals is espace and fichier != FICHIER_DU_TEST
        if de_l_eleve or fichier == FICHIER_DU_TEXTE:
            ligne = ligne_de(fichier, numero or 1)
    try:
        detail = str(erreur)[:300]
    except Exception:
        detail = ""
    return Incident(nature, detail, ligne)


def retenir_texte(fichier: str, texte: str) -> None:
    """Permet de retrouver une ligne de ce texte d’après son numéro."""
    linecache.cache[fichier] = (len(texte), None, [f"{t}\n" for t in texte.split("\n")], fichier)


def _fabriquer(code: Code) -> Any:
    espace: dict[str, Any] = {}
    exec(code.source, espace)
    return espace[code.nom]


class ObservateurLocal:
    """Observe dans cet interpréteur. Le bac à sable, qui a sa propre limite, se passe de garde."""

    def __init__(self, espace: dict[str, Any], avec_garde: bool = True) -> None:
        self.espace = espace
        self.avec_garde = avec_garde
        self._console = Console(None)

    def decrire(self, nom: str) -> Portrait:
        return faire_portrait(self.espace, nom)

    def lire(self, nom: str) -> Observation:
        if nom not in self.espace:
            return Observation(incident=Incident("NameError", f"name '{nom}' is not defined"))
        return Observation(simplifier(self.espace[nom]))

    def appeler(self, nom: str, appels: Sequence[Appel], patience: float = 1) -> list[Observation]:
        observations = []
        for appel in appels:
            observations.append(self._un_appel(nom, appel, Garde(patience)))
            if observations[-1].trop_long:
                break
        return observations

    def employer(self, outil: Callable[..., Resultat], *arguments: Any) -> Resultat | None:
        return outil(self, *arguments)

    def dialoguer(
        self, nom: str, interlocuteur: Callable[[str], str | None], patience: float = 1
    ) -> Observation:
        garde = Garde(patience)
        ecran_reel = sys.stdout
        entree_fermee = False

        def repondre(console: Console) -> Any:
            nonlocal entree_fermee
            if entree_fermee:
                # Sans cela, lire sans fin une entrée fermée renouvellerait sans fin le budget.
                return None
            # L’interlocuteur peut afficher, une barre d’avancement par exemple.
            ecran_prete, sys.stdout = sys.stdout, ecran_reel
            try:
                ligne = garde.souffler(lambda: interlocuteur(console.ecran.relever()))
            finally:
                sys.stdout = ecran_prete
            entree_fermee = ligne is None
            return ligne

        return self.observer(lambda: self._lancer(nom), Console(repondre), garde, programme=True)

    def observer(
        self, action: Callable[[], Any], console: Console, garde: Garde, programme: bool = False
    ) -> Observation:
        """Exécute `action`, quoi qu’il lui arrive. Un programme a le droit de finir par `exit`."""
        valeur, incident, trop_long = None, None, False
        # Dans Jupyter, `exit()` arrêterait le noyau.
        sorties: dict[str, Any] = {
            nom: self.espace[nom]
            for nom in ("exit", "quit", "_exit")
            if nom in self.espace
            if type(self.espace.get(nom)).__name__.endswith("ExitAutocall")
            or self.espace.get(nom) is os._exit
        }
        self.espace.update(dict.fromkeys(sorties, sys.exit))
        try:
            with console:
                valeur = garde.surveiller(action) if self.avec_garde else action()
        except (TropLong, KeyboardInterrupt):
            trop_long = True
        except BaseException as erreur:
            if not (programme and isinstance(erreur, SystemExit)):
                incident = decrire_incident(erreur, self.espace)
        self.espace.update(sorties)
        trop_long = trop_long or garde.epuisee
        return Observation(
            simplifier(valeur), console.affiche, incident, trop_long, invite=console.invite
        )

    def _un_appel(self, nom: str, appel: Appel, garde: Garde) -> Observation:
        if appel.etapes:
            with Deroulement(self.espace, nom, appel.etapes) as test:
                vu = self.observer(lambda: test.jouer(simplifier), Console(None), garde)
            return replace(vu, valeur=(test.releves, test.vues))
        if appel.saisies is not None:
            lignes = iter(appel.saisies)
            console = Console(lambda _: next(lignes, None))
            return self.observer(lambda: self._lancer(nom), console, garde, programme=True)
        # Chaque argument est copié à part : l’élève ne touche jamais aux données des tests.
        copies = [pickle.loads(pickle.dumps(argument)) for argument in appel.arguments]
        passes = [_fabriquer(copie) if isinstance(copie, Code) else copie for copie in copies]
        self._console = self._console if self._console.est_vierge else Console(None)
        observation = self.observer(lambda: self.espace[nom](*passes), self._console, garde)
        try:
            intacts = tuple(copies) == appel.arguments
        except Exception:
            intacts = False
        if intacts:
            return observation
        return replace(observation, arguments_apres=tuple(map(simplifier, copies)))

    def _lancer(self, nom: str) -> Any:
        programme = self.espace[nom]
        if not isinstance(programme, str):
            return programme()
        retenir_texte(FICHIER_DU_TEXTE, programme)
        code = compile(programme, FICHIER_DU_TEXTE, "exec", dont_inherit=True)
        exec(code, {"__name__": "__main__", "exit": sys.exit, "quit": sys.exit})
        return None


# ==================================================================================================
# Un exercice manqué : l’essai à regarder, et ce qui est confié à l’enquête.

from dataclasses import dataclass
from typing import Callable, Sequence



@dataclass(frozen=True)
class Epreuve:
    """Des essais, dont un au moins est manqué, et de quoi en jouer et en juger d’autres.

    `resultat` dit ce qui est jugé : la valeur `"renvoyee"`, le texte `"affiche"`, l’`"argument"`
    après l’appel, ou `"autre"` chose, dont l’enquête sait seulement si l’essai est réussi.
    """

    nom: str
    essais: Sequence[Essai]
    portrait: Portrait
    observateur: Observateur
    appel: Callable[[Cas], Appel]
    juger: Callable[[Cas, Observation, bool], Essai]
    preuve: Callable[[Essai], tuple[tuple[str, str], ...]]
    resultat: str = "renvoyee"
    pieges: Sequence[Piege] = ()
    # Tous les cas, y compris ceux qu’un essai trop long a empêché de jouer.
    cas: Sequence[Cas] = ()
    # Faux quand `attendu` n’est qu’un résultat juste parmi d’autres.
    un_seul_resultat: bool = True

    @property
    def manques(self) -> list[Essai]:
        """Un exemple de l’énoncé parle mieux qu’un cas caché, un résultat faux qu’un défaut."""
        manques = [essai for essai in self.essais if not essai.reussi]
        manques = [essai for essai in manques if not essai.exact] or manques
        return sorted(
            manques, key=lambda e: (not e.observation.trop_long, not e.visible, e.cas.taille)
        )

    def verdict(self, points: float) -> Verdict:
        """La cause n’est cherchée que si l’observateur sait `expliquer`."""
        essai, arbre = self.manques[0], lire_fonction(self.portrait)
        if essai.incident and essai.incident.nature in ("SyntaxError", "IndentationError"):
            return verdict_de_syntaxe(essai.incident)
        trou = trou_restant(arbre) if arbre else None
        if trou:
            inacheve = Verdict("non_traite", 0, "La fonction n’est pas terminée.")
            verdict = self.constater(essai, points) if points else inacheve
            return verdict.explique_par(TROUS_RESTANTS, situer(trou, self.portrait))
        expliquer = getattr(self.observateur, "expliquer", None)
        return expliquer(self, points) if expliquer else self.constater(essai, points)

    def constater(self, essai: Essai, points: float) -> Verdict:
        etat, constat = "faux", "Cet essai ne donne pas le résultat attendu."
        if essai.observation.trop_long:
            etat = "trop_long"
            constat = "Cet essai ne se termine pas, ou dure beaucoup trop longtemps."
        elif essai.incident is not None:
            etat = "erreur"
            constat = f"Cet essai s’arrête sur l’erreur {nommer_incident(essai.incident)}."
        elif essai.exact:
            constat = "Le résultat est le bon, mais il reste un défaut."
        return Verdict("faux" if points else etat, points, constat, self.preuve(essai))


# ==================================================================================================
# Ce que les cellules déjà exécutées apprennent : Python garde la dernière version qui a marché.

import ast
import builtins
import difflib
import functools
import re
import sys
import warnings
from dataclasses import replace
from typing import Any, Collection


# Une ligne qui définit un nom, même mal tapée : `def f x`, `Def f(x):`, `f(x):`, `x = …`.
_LIGNE_QUI_DEFINIT = (
    r"^(?:[ \t]*[dD]ef[ \t]*{0}\b"
    r"| ?(?!(?:if|for|while|print|assert)\b)(?:\w+ )?{0} *\(.*\) *(?:->.*)?:\s*$"
    r"| ?{0} *(?::[^=\n]*)?(?:=(?!=)|\{{))"
)


class Historique:
    """Jupyter et Basthon rangent dans `In` le texte de chaque cellule, même incorrecte."""

    def __init__(self, espace: dict[str, Any], exercices: Collection[str]) -> None:
        self._espace = espace
        self._exercices = exercices
        entrees = espace.get("In")
        textes = entrees if isinstance(entrees, list) else []
        self._cellules = [texte for texte in textes if isinstance(texte, str)]

    def derniere_cellule(self, *noms: str) -> str | None:
        """Le texte de la dernière cellule exécutée qui définit tous ces noms."""
        recentes = reversed(self._cellules)
        return next((c for c in recentes if all(_definit(c, nom) for nom in noms)), None)

    def a_execute(self, cellule: str) -> bool:
        """Aux commentaires et aux espaces près."""
        # IPython récrit les commandes magiques : une telle cellule ne se reconnaît plus.
        if not any(self._cellules) or re.search(r"^\s*[%!]", cellule, re.M):
            return True
        return forme_de(cellule) in map(forme_de, self._cellules)

    def definition_manquee(self, nom: str) -> Verdict | None:
        """L’erreur qui a empêché la dernière version de `nom` de remplacer la précédente."""
        cellule = self.derniere_cellule(nom)
        if cellule is None:
            return None
        faute = _faute_de_syntaxe(cellule)
        if faute is None:
            return self._nom_inconnu(nom, cellule)
        if self._corrigee_depuis(cellule):
            return None
        verdict = verdict_de_syntaxe(faute)
        constat = f"La cellule de `{nom}` a échoué à sa dernière exécution. {verdict.constat}"
        return replace(verdict, constat=constat)

    def _corrigee_depuis(self, cellule: str) -> bool:
        """En corrigeant sa cellule, l’élève a pu aussi changer le nom qu’elle définit."""
        suivantes = self._cellules[len(self._cellules) - self._cellules[::-1].index(cellule) :]
        return any(
            difflib.SequenceMatcher(None, cellule[:600], autre[:600], False).ratio() > 0.85
            and not any(_definit(autre, exercice) for exercice in self._exercices)
            and _faute_de_syntaxe(autre) is None
            for autre in suivantes[:20]
        )

    def _nom_inconnu(self, nom: str, cellule: str) -> Verdict | None:
        """Des guillemets oubliés dans une valeur, ou un type mal écrit sur la ligne `def`."""
        # Depuis Python 3.14, ou sur demande, une annotation n’est plus calculée.
        types = sys.version_info < (3, 14) and "annotations" not in self._espace
        instructions = getattr(analyser(cellule), "body", ())
        noeuds = [n for i in instructions for n in _evalue_pour_definir(i, nom, types)]
        cites = [n for racine in noeuds for n in ast.walk(racine)]
        if any(
            isinstance(n, (ast.Lambda, ast.comprehension, ast.IfExp, ast.BoolOp)) for n in cites
        ):
            return None
        connus = {*self._espace, *vars(builtins)}
        inconnu = next((n for n in cites if isinstance(n, ast.Name) and n.id not in connus), None)
        if inconnu is None or any(
            re.search(rf"\bdel\b.*\b{inconnu.id}\b", c) for c in self._cellules
        ):
            return None
        piege = preciser(NOM_INCONNU, nom=inconnu.id)
        ligne = _ligne_de_cellule(cellule, inconnu.lineno)
        constat = f"La cellule de `{nom}` a échoué à sa dernière exécution."
        return Verdict("erreur", 0, constat).explique_par(piege, ligne)


def _definit(cellule: str, nom: str) -> bool:
    if nom not in cellule:
        return False
    noms = _noms_de_la_cellule(cellule)
    if noms is None:
        return bool(re.search(_LIGNE_QUI_DEFINIT.format(re.escape(nom)), cellule, re.M))
    return nom in noms


def noms_de_la_cellule(cellule: str) -> frozenset[str]:
    return _noms_de_la_cellule(cellule) or frozenset()


@functools.lru_cache(maxsize=None)
def _noms_de_la_cellule(cellule: str) -> frozenset[str] | None:
    """`bilan()` cherche chaque nom dans tout l’historique : une cellule n’est lue qu’une fois."""
    arbre = analyser(cellule)
    return frozenset(_noms_definis(arbre)) if arbre else None


def _noms_definis(noeud: ast.AST) -> set[str]:
    if isinstance(noeud, (ast.FunctionDef, ast.ClassDef)):
        return {noeud.name}
    if isinstance(noeud, ast.alias):
        return {noeud.asname or noeud.name}
    if isinstance(noeud, ast.Name) and isinstance(noeud.ctx, ast.Store):
        return {noeud.id}
    return {nom for enfant in ast.iter_child_nodes(noeud) for nom in _noms_definis(enfant)}


def _evalue_pour_definir(instruction: ast.stmt, nom: str, avec_types: bool) -> list[ast.expr]:
    """Ce que Python calcule avant de donner sa valeur à `nom`."""
    if isinstance(instruction, ast.Assign) and nom in _noms_definis(instruction):
        return [instruction.value]
    if not isinstance(instruction, ast.FunctionDef) or instruction.name != nom:
        return []
    types = [instruction.returns, *(parametre.annotation for parametre in instruction.args.args)]
    return [
        *instruction.args.defaults,
        *(filter(None, types) if avec_types else ()),
    ]


def _faute_de_syntaxe(cellule: str) -> Incident | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(cellule, "<cellule>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError) as erreur:
        ligne = _ligne_de_cellule(cellule, getattr(erreur, "lineno", 1) or 1)
        return Incident(type(erreur).__name__, getattr(erreur, "msg", str(erreur)), ligne)
    return None


def _ligne_de_cellule(cellule: str, numero: int) -> Ligne:
    lignes = cellule.rstrip().split("\n")
    numero = min(numero, len(lignes))
    return Ligne("<cellule>", numero, lignes[numero - 1][:300])


# ==================================================================================================
# Les tests qui ne se réduisent pas à un appel et à son résultat.

import ast
import builtins
import copy
import math
import re
from collections import Counter
from typing import Any, Mapping


_RIEN_A_COMPARER = Inconnu("étape sans valeur attendue")


class Propriete(Cas):
    """Un appel dont le `resultat` doit vérifier `condition`, une expression Python.

    Elle est évaluée hors du programme de l’élève. `attendu` n’est qu’un résultat juste.
    """

    def __init__(
        self,
        *arguments: Any,
        attendu: Any,
        condition: str,
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(*arguments, attendu=attendu)
        self.condition = condition
        self.variables = variables or {}

    def verifiee_par(self, resultat: Any) -> bool:
        valeurs = {"attendu": self.attendu, **self.variables, "resultat": resultat}
        espace = {"math": math, "__builtins__": builtins, **copy.deepcopy(valeurs)}
        try:
            return "<objet de type" not in repr(resultat) and bool(eval(self.condition, espace))
        except Exception:
            return False


def a_l_ordre_pres(essai: Essai) -> bool:
    """Pour `accepte` : les mêmes éléments, autant de fois chacun, dans n’importe quel ordre."""
    if type(essai.obtenu) is not type(essai.attendu):
        return False
    if not isinstance(essai.attendu, (list, tuple, str)):
        return identiques(essai.obtenu, essai.attendu)
    if Counter(map(repr, essai.obtenu)) == Counter(map(repr, essai.attendu)):
        return True
    restants = list(essai.obtenu)
    for element in essai.attendu:
        rang = next((r for r, autre in enumerate(restants) if identiques(autre, element)), None)
        if rang is None:
            return False
        del restants[rang]
    return not restants


class Scenario(Cas):
    """Des instructions et des assertions, exécutées parmi les variables de l’élève.

    Dans `assert expression == valeur`, seule l’expression y entre : la valeur reste au juge.
    """

    def __init__(self, *instructions: str) -> None:
        etapes = [_separer(instruction) for instruction in instructions]
        super().__init__(*instructions, attendu=[attendu for _, attendu in etapes])
        self.appel = Appel(etapes=tuple(texte for texte, _ in etapes))

    def etape_manquee(self, observation: Observation) -> int | None:
        releves = depouiller(observation)[0]
        for rang, attendu in enumerate(self.attendu):
            if rang >= len(releves):
                return rang
            obtenu = releves[rang]
            if attendu is not _RIEN_A_COMPARER and not (
                obtenu == attendu or identiques(obtenu, attendu)
            ):
                return rang
        return None

    def valeur_fausse(self, observation: Observation) -> bool:
        rang = self.etape_manquee(observation)
        return rang is not None and rang < len(depouiller(observation)[0])

    def preuve(self, observation: Observation, visible: bool) -> tuple[tuple[str, str], ...]:
        if not visible:
            return self._preuve_discrete(observation)
        releves, vues = depouiller(observation)
        rang = self.etape_manquee(observation) or 0
        if observation.trop_long and not releves:
            return (("Test", abreger("\n".join(self.arguments))),)
        preuve = [("Après", abreger("\n".join(self.arguments[:rang])))] if rang else []
        preuve.append(("Test", abreger(self.arguments[rang])))
        if rang < len(releves):
            preuve.append(("Obtenu", ecrire_valeur(releves[rang])))
        elif observation.incident is not None:
            preuve.append(("Erreur", ecrire_incident(observation.incident)))
        else:
            valeurs = [f"{t} vaut {ecrire_valeur(v)}" for t, v in vues if not _est_ecrite(t)]
            preuve += [("Obtenu", "\n".join(dict.fromkeys(valeurs)))] if valeurs else []
        return tuple(preuve)

    def _preuve_discrete(self, observation: Observation) -> tuple[tuple[str, str], ...]:
        """D’un test caché : ce qui a été demandé au programme, jamais le texte d’une assertion."""
        releves, vues = depouiller(observation)
        rang = self.etape_manquee(observation) or 0
        etapes = [
            t[1:-1] if a is not _RIEN_A_COMPARER else t
            for t, a in zip(self.appel.etapes, self.attendu)
        ]
        faites = (
            etapes
            if observation.trop_long and not releves
            else etapes[: rang + (rang >= len(releves))]
        )
        suite = "\n".join(texte for texte in faites if "assert" not in texte)
        preuve = [("Après", abreger(suite))] if suite else []
        if rang < len(releves):
            vues = [(etapes[rang], releves[rang])]
            # Sans appel, la valeur attendue serait la réponse elle-même.
            if _vient_de_l_eleve(etapes[rang]) and "(" in etapes[rang]:
                preuve.append(("Attendu", ecrire_valeur(self.attendu[rang])))
        elif observation.incident is not None:
            return (*preuve, ("Erreur", ecrire_incident(observation.incident)))
        valeurs = [f"{t} vaut {ecrire_valeur(v)}" for t, v in vues if _vient_de_l_eleve(t)]
        return (*preuve, *([("Obtenu", "\n".join(dict.fromkeys(valeurs)))] if valeurs else []))


def _vient_de_l_eleve(texte: str) -> bool:
    """Une de ses variables, ou un appel à son code : pas un calcul du test."""
    trouve = re.fullmatch(r"([^\W\d]\w*)(?:\.\w+)*(?:[(\[].*[)\]](?:\.\w+)*)?", texte, re.S)
    return trouve is not None and not hasattr(builtins, trouve[1])


def depouiller(observation: Observation) -> tuple[list[Any], list[tuple[str, Any]]]:
    """La valeur de chaque étape achevée, et ce que comparait une assertion fausse."""
    try:
        releves, vues = observation.valeur
        return list(releves), [(str(texte), valeur) for texte, valeur in vues]
    except (TypeError, ValueError):
        return [], []


def _est_ecrite(texte: str) -> bool:
    return _valeur_ecrite(texte) is not _RIEN_A_COMPARER


def _valeur_ecrite(expression: str | ast.expr) -> Any:
    try:
        valeur = ast.literal_eval(expression)
    except (ValueError, TypeError, SyntaxError):
        return _RIEN_A_COMPARER
    return valeur if simplifier(valeur) == valeur else _RIEN_A_COMPARER


def _separer(instruction: str) -> tuple[str, Any]:
    """Ce qu’il faut exécuter, et la valeur que cela doit donner."""
    noeud = ast.parse(instruction).body[0]
    test = noeud.test if isinstance(noeud, ast.Assert) else None
    if isinstance(test, ast.Compare) and [type(signe) for signe in test.ops] == [ast.Eq]:
        for calcul, valeur in (test.left, test.comparators[0]), (test.comparators[0], test.left):
            attendu = _valeur_ecrite(valeur)
            if attendu is not _RIEN_A_COMPARER:
                return f"({ast.get_source_segment(instruction, calcul)})", attendu
    return instruction, _RIEN_A_COMPARER


# ==================================================================================================
# Enregistre un appel pas à pas : les lignes exécutées et les variables qui changent.

import inspect
import sys
from collections import deque
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any, Sequence


LIGNES_SUIVIES = 10_000
# Au-delà, les pas ne sont plus que comptés : regarder les variables coûte cher.
_PAS_DETAILLES = 500
_PREMIERS_PAS, _DERNIERS_PAS = 60, 20
_VARIABLES_SUIVIES = 30
_SUSPENDABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@dataclass(frozen=True)
class Pas:
    """Une instruction exécutée, et les variables qu’elle a changées.

    `issue` vaut `debut` (d’une fonction), `appelle` (la fonction `detail`), `tour` (numéro
    `detail`), `fin` (d’une boucle, après `detail` tours), `vrai`, `faux`, `renvoie` (la valeur
    `detail`), `sans_return`, `erreur` (de type `detail`), ou rien.
    """

    rang: int
    ligne: Ligne
    fonction: str
    profondeur: int
    issue: str = ""
    detail: str = ""
    changes: tuple[Cliche, ...] = ()
    affiche: str = ""


@dataclass(frozen=True)
class Passage:
    """Une instruction d’une fonction appelée, exécutée tant de `fois`.

    Son bloc l’a été `vraie` fois : ce sont les tours d’une boucle, qui compte aussi ses `entrees`.
    """

    ligne: Ligne
    fois: int
    vraie: int
    entrees: int


@dataclass(frozen=True)
class Trace:
    """Un appel : quelques-uns de ses `total` pas, et des comptes qui portent sur tous.

    `retour` est le `return` qui l’a terminé ; `variables`, l’état final de la fonction.
    Si elle n’est pas `complete` (appel arrêté, texte introuvable), un compte nul ne prouve rien.
    """

    observation: Observation
    pas: tuple[Pas, ...]
    total: int
    passages: tuple[Passage, ...]
    retour: Ligne | None
    variables: tuple[Cliche, ...]
    complete: bool


def tracer(
    observateur: ObservateurLocal,
    nom: str,
    appel: Appel,
    lignes: int = LIGNES_SUIVIES,
    survoles: Sequence[str] = (),
) -> Trace:
    """L’outil à passer à `Observateur.employer`. L’appel est arrêté après `lignes` lignes.

    Les fonctions des fichiers `survoles` s’exécutent sans être suivies.
    """
    enregistreur = Enregistreur(observateur.espace, lignes, survoles)
    garde = ObservateurLocal(observateur.espace, avec_garde=True)
    return enregistreur.conclure(garde._un_appel(nom, appel, enregistreur))


class _AppelSuivi:
    """Un appel en cours : l’instruction commencée, les variables vues, les boucles ouvertes."""

    def __init__(self, cadre: FrameType, plan: Plan) -> None:
        self.cadre, self.plan = cadre, plan
        self.instruction: Instruction | None = None
        self.erreur = ""
        self.annonce = False
        self.vues: dict[str, Any] = {}
        self.tours: dict[Instruction, int] = {}

    def changements(self, avec_globales: bool = True) -> tuple[Cliche, ...]:
        cadre, changes = self.cadre, []
        citees = cadre.f_code.co_names if avec_globales else ()
        variables = {nom: cadre.f_globals[nom] for nom in citees if nom in cadre.f_globals}
        variables.update(cadre.f_locals)
        donnees = [c for c in variables.items() if not c[0].startswith("__") and not callable(c[1])]
        for nom, valeur in donnees[-_VARIABLES_SUIVIES:]:
            fige, avant = figer(valeur), self.vues.get(nom, ...)
            if type(fige) is not type(avant) or (fige is not avant and fige != avant):
                self.vues[nom] = fige
                changes.append(faire_cliche(nom, fige, avant))
        return tuple(changes)

    def avancer(self, suivante: Instruction | None) -> tuple[str, str]:
        """Termine l’instruction commencée, sachant laquelle vient après, et dit son issue."""
        finie, numero = self.instruction, suivante.ligne.numero if suivante else 0
        issue, detail = ("erreur", self.erreur) if self.erreur else ("", "")
        if finie is not None and finie.corps and not self.erreur:
            vraie = numero in finie.corps
            finie.vraie += vraie
            if finie in self.tours:
                self.tours[finie] += vraie
                issue, detail = "tour" if vraie else "fin", str(self.tours[finie])
            else:
                issue = "vrai" if vraie else "faux"
        for boucle in [b for b in self.tours if b is not suivante and numero not in b.corps]:
            del self.tours[boucle]
        if suivante is not None:
            suivante.fois += 1
            if suivante in self.plan.boucles and suivante not in self.tours:
                suivante.entrees += 1
                self.tours[suivante] = 0
        self.instruction, self.erreur, self.annonce = suivante, "", False
        return issue, detail

    def boucles_muettes(self, suivante: Instruction) -> list[Instruction]:
        """Avant Python 3.10, un tour de `while True:` commence sans passer par sa ligne."""
        rang = self.plan.instructions.index(suivante)
        boucle = self.plan.instructions[rang - 1]
        muette = rang and boucle.sans_condition and boucle is not self.instruction
        return [boucle] if muette and boucle.corps and suivante not in self.tours else []


class Enregistreur(Garde):
    """Une garde qui note ce que font les fonctions définies dans `espace`."""

    def __init__(self, espace: dict[str, Any], lignes: int, survoles: Sequence[str] = ()) -> None:
        super().__init__(lignes / LIGNES_PAR_APPEL)
        self._espace, self._survoles = espace, survoles
        self._plans: dict[CodeType, Plan] = {}
        self._pile: list[_AppelSuivi] = []
        self._racine: _AppelSuivi | None = None
        self._premiers: list[Pas] = []
        self._derniers: deque[Pas] = deque(maxlen=_DERNIERS_PAS)
        self._total = self._ecrits = 0
        self._retour: Ligne | None = None

    def conclure(self, observation: Observation) -> Trace:
        plans = self._plans.values()
        instructions = (instruction for plan in plans for instruction in plan.instructions)
        passages = tuple(Passage(i.ligne, i.fois, i.vraie, i.entrees) for i in instructions)
        variables: tuple[Cliche, ...] = ()
        if self._racine is not None:
            self._racine.vues.clear()
            variables = self._racine.changements(avec_globales=False)
        lisible = bool(plans) and all(plan.lisible for plan in plans)
        complete = lisible and not self._pile and not observation.trop_long
        pas = (*self._premiers, *self._derniers)
        return Trace(observation, pas, self._total, passages, self._retour, variables, complete)

    def _entrer(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        compter, code = super()._entrer(cadre, evenement, argument), cadre.f_code
        a_l_eleve = cadre.f_globals is self._espace or code.co_filename == FICHIER_DU_TEXTE
        anonyme = code.co_name.startswith("<") and code.co_name != "<module>"
        survole = anonyme or code.co_flags & _SUSPENDABLE or code.co_filename in self._survoles
        if compter is not None and a_l_eleve and not survole:
            self._commencer(cadre)
        return compter

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if self._pile and self._pile[-1].cadre is cadre and not self.epuisee:
            appel = self._pile[-1]
            if evenement == "line":
                self._changer_de_ligne(appel, cadre.f_lineno)
            elif evenement == "return":
                self._terminer(appel, argument)
            elif evenement == "exception" and argument[0] is not StopIteration:
                appel.erreur = argument[0].__name__
        return super()._compter(cadre, evenement, argument)

    def _commencer(self, cadre: FrameType) -> None:
        if cadre.f_code not in self._plans:
            self._plans[cadre.f_code] = Plan(cadre.f_code)
        appel = _AppelSuivi(cadre, self._plans[cadre.f_code])
        appelant = self._pile[-1] if self._pile else None
        if appelant is not None and appelant.instruction is not None and not appelant.annonce:
            appelant.annonce = True
            self._noter(appelant.instruction.ligne, "appelle", appel.plan.fonction)
        self._pile.append(appel)
        self._racine = self._racine or appel
        if appel.plan.fonction:
            self._noter(appel.plan.debut, "debut")

    def _changer_de_ligne(self, appel: _AppelSuivi, numero: int) -> None:
        suivante = appel.plan.instruction(numero)
        if suivante is None:
            return
        muettes = appel.boucles_muettes(suivante) if sys.version_info < (3, 10) else []
        # Une instruction écrite sur plusieurs lignes, ou une compréhension, ne fait qu’un pas.
        boucle_en_une_ligne = suivante.genre in ("for", "while") and not suivante.corps
        nouveau_tour = boucle_en_une_ligne or (muettes and numero == suivante.ligne.numero)
        if suivante is appel.instruction and not nouveau_tour:
            return
        for instruction in (*muettes, suivante):
            finie, issue = appel.instruction, appel.avancer(instruction)
            if finie is not None:
                self._noter(finie.ligne, *issue)

    def _terminer(self, appel: _AppelSuivi, valeur: Any) -> None:
        finie, (issue, detail) = appel.instruction, appel.avancer(None)
        if finie is not None and issue != "erreur":
            # Sur une seule ligne, un `if …: return …` a pu finir la fonction sans rien renvoyer.
            seul = finie.genre == "return" and finie.ligne.texte.lstrip().startswith("return")
            if seul or valeur is not None or not appel.plan.lisible:
                issue, detail = "renvoie", ecrire_fige(figer(valeur))
                self._retour = finie.ligne if appel is self._racine else self._retour
        if finie is not None:
            self._noter(finie.ligne, issue, detail)
        if issue not in ("renvoie", "erreur") and appel.plan.fonction:
            self._noter(appel.plan.debut, "sans_return")
        self._pile.pop()

    def _noter(self, ligne: Ligne, issue: str = "", detail: str = "") -> None:
        self._total += 1
        appel, affiche = self._pile[-1], ""
        changes: tuple[Cliche, ...] = ()
        if self._total <= _PAS_DETAILLES:
            changes, affiche = self._regarder(appel, issue)
        elif appel is self._racine and issue in ("renvoie", "sans_return", "erreur"):
            self._derniers.clear()
        else:
            return
        fonction, profondeur = appel.plan.fonction, len(self._pile) - 1
        pas = Pas(self._total, ligne, fonction, profondeur, issue, detail, changes, affiche)
        (self._premiers if self._total <= _PREMIERS_PAS else self._derniers).append(pas)

    def _regarder(self, appel: _AppelSuivi, issue: str) -> tuple[tuple[Cliche, ...], str]:
        """Les variables qui ont changé et le texte affiché depuis le pas précédent."""
        changes = appel.changements(avec_globales=issue != "debut")
        if issue == "debut":
            # Une variable globale n’est montrée que si la fonction la change.
            appel.changements()
        if any(est_demesure(appel.vues[cliche.nom]) for cliche in changes):
            self._reste = -1
        morceaux = getattr(sys.stdout, "morceaux", [])
        affiche = "".join(morceau[:200] for morceau in morceaux[self._ecrits :][:40])[:200]
        self._ecrits = len(morceaux)
        return changes, affiche


# ==================================================================================================
# Ce dont se sert une fonction de l’élève, avec toutes celles qu’elle appelle.

import ast
import builtins
import dis
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any, Iterator


_TOURNURES: dict[type, tuple[str, ...]] = {
    ast.For: ("for", "boucle"),
    ast.While: ("while", "boucle"),
    ast.comprehension: ("for", "boucle", "compréhension"),
    ast.If: ("if",),
    ast.IfExp: ("if",),
    ast.Break: ("break",),
    ast.Continue: ("continue",),
    ast.Try: ("try",),
    ast.Assert: ("assert",),
    ast.Lambda: ("lambda",),
    ast.Global: ("global",),
    ast.Slice: ("tranche",),
    ast.In: ("in",),
    ast.NotIn: ("in",),
    ast.Add: ("+",),
    ast.Sub: ("-",),
    ast.Mult: ("*",),
    ast.Div: ("/",),
    ast.FloorDiv: ("//",),
    ast.Mod: ("%",),
    ast.Pow: ("**",),
}
TOURNURES_CONNUES = frozenset(mot for mots in _TOURNURES.values() for mot in mots)


def inventorier(observateur: ObservateurLocal, nom: str) -> list[tuple[str, Ligne]]:
    """Des noms (`max`), des méthodes (`.sort`) et des tournures (`while`), avec leur ligne.

    Les fonctions de l’élève sont notées `def nom`. Sans son texte, une fonction est notée `?`.
    """
    espace = observateur.espace
    fonctions = fonctions_de(espace.get(nom), espace)
    trouves: dict[str, Ligne] = {}
    if not fonctions:
        # `maximum = max`
        trouves[str(getattr(espace.get(nom), "__name__", ""))] = Ligne("", 1, "")
    for fonction in fonctions:
        code = fonction.__code__
        for mot, numero in [*_noms_employes(code, espace, fonctions), *_tournures(code)]:
            trouves.setdefault(mot, ligne_de(code.co_filename, numero))
    return list(trouves.items())


def _noms_employes(
    code: CodeType, espace: dict[str, Any], fonctions: list[FunctionType]
) -> Iterator[tuple[str, int]]:
    """Ajoute à `fonctions` celles de l’élève qu’il rencontre."""
    debuts, numero = dict(dis.findlinestarts(code)), code.co_firstlineno
    modules: list[Any] = []
    for instruction in dis.get_instructions(code):
        numero, mot = debuts.get(instruction.offset) or numero, instruction.argval
        if isinstance(mot, CodeType):
            yield from _noms_employes(mot, espace, fonctions)
        elif instruction.opname in ("IMPORT_NAME", "IMPORT_FROM"):
            modules.append(sys.modules.get(mot))
            yield mot, numero
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            yield f".{mot}", numero
            if any(hasattr(module, mot) for module in modules):
                yield mot, numero
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            objet = espace.get(mot, getattr(builtins, mot, None))
            siennes = fonctions_de(objet, espace)
            fonctions.extend(f for f in siennes if f not in fonctions)
            if siennes:
                yield f"def {mot}", numero
            elif callable(objet) or isinstance(objet, ModuleType):
                modules += [objet] if isinstance(objet, ModuleType) else []
                # Un alias, comme `trier = sorted`, ne cache rien.
                vrai_nom = str(getattr(objet, "__name__", mot))
                methode = "." if hasattr(objet, "__objclass__") else ""
                origine = str(getattr(objet, "__module__", "")).lstrip("_")
                yield from ((n, numero) for n in (mot, methode + vrai_nom, origine))


def _tournures(code: CodeType) -> Iterator[tuple[str, int]]:
    definition = definition_de(code)
    if definition is None:
        yield "?", code.co_firstlineno
        return
    for parent in ast.walk(definition):
        for noeud in ast.iter_child_nodes(parent):
            ligne = getattr(noeud, "lineno", None) or getattr(parent, "lineno", code.co_firstlineno)
            yield from ((mot, ligne) for mot in _TOURNURES.get(type(noeud), ()))


# ==================================================================================================
# Une fonction est récursive quand elle confie vraiment une part du travail à un autre appel.

import contextlib
import sys
from types import CodeType, FrameType
from typing import Any, Iterator, Sequence


_RAPPELS_SUIVIS = 50


def se_rappelle(observateur: ObservateurLocal, nom: str, appels: Sequence[Appel]) -> bool:
    """Les rappels portent sur d’autres données que l’appel, en dépendent, et changent l’issue."""
    # Une fonction qui retient ses résultats ne se rappelle plus : il faut les lui faire oublier.
    for oublier in (False, True):
        rappels: list[set[str]] = []
        utiles = False
        for appel in appels:
            with _memoire_pretee(observateur.espace, nom, oublier):
                issue, vus = _guetter(observateur, nom, appel)
            if vus:
                rappels.append({arguments for _, arguments in vus})
                with _memoire_pretee(observateur.espace, nom, oublier):
                    noms = {code.co_name for code, _ in vus}
                    utiles = utiles or _sans_rappel(observateur, nom, appel, noms) != issue
            if utiles and len(set().union(*rappels)) > 1:
                return True
        # Deux appels seulement peuvent mener au même cas de base ; davantage, c’est un leurre.
        if utiles and len(rappels) <= max(2, len(appels) // 3):
            return True
    return False


def _guetter(
    observateur: ObservateurLocal, nom: str, appel: Appel
) -> tuple[Any, list[tuple[CodeType, str]]]:
    """L’issue de l’appel, et les fonctions qui redémarrent en route, avec leurs données."""
    pile: list[tuple[CodeType, str]] = []
    vus: list[tuple[CodeType, str]] = []

    def guetter(cadre: FrameType, evenement: str, argument: Any) -> None:
        code = cadre.f_code
        if cadre.f_globals is not observateur.espace or code.co_name.startswith("<"):
            return
        if evenement == "return":
            del pile[-1:]
        elif evenement == "call":
            valeurs = [cadre.f_locals.get(p) for p in code.co_varnames[: code.co_argcount]]
            # Un drapeau n’est pas une donnée ; un objet, que l’on ne sait pas lire, a pu changer.
            donnees = [v for v in valeurs if not isinstance(v, bool)]
            lisibles = donnees and all(type(v).__module__ == "builtins" for v in donnees)
            ecrites = repr([figer(v) for v in donnees]) if lisibles else f"appel {len(pile)}"
            if any(code is autre and ecrites != siennes for autre, siennes in pile):
                vus.append((code, ecrites))
            pile.append((code, ecrites))
            if len(vus) > _RAPPELS_SUIVIS:
                sys.setprofile(None)

    ancien = sys.getprofile()
    sys.setprofile(guetter)
    try:
        return observateur.appeler(nom, [appel]), vus
    finally:
        sys.setprofile(ancien)


def _sans_rappel(observateur: ObservateurLocal, nom: str, appel: Appel, noms: set[str]) -> Any:
    """L’issue quand les rappels de ces fonctions ne font rien ; `None` si on ne le sait pas."""
    espace = observateur.espace
    if not all(fonctions_de(espace.get(n), espace) for n in noms):
        return None
    vraies, en_cours = {n: espace[n] for n in noms}, set()

    def doublure(cite: str) -> Any:
        def fonction(*arguments: Any, **options: Any) -> Any:
            if cite in en_cours:
                return None
            en_cours.add(cite)
            try:
                return vraies[cite](*arguments, **options)
            finally:
                en_cours.discard(cite)

        return fonction

    espace.update({n: doublure(n) for n in noms})
    try:
        return observateur.appeler(nom, [appel])
    finally:
        espace.update(vraies)


@contextlib.contextmanager
def _memoire_pretee(espace: dict[str, Any], nom: str, oublier: bool) -> Iterator[None]:
    """Rend à la fin leur contenu aux tables où les fonctions de l’élève ont pu écrire."""
    valeurs = [espace.get(cite) for cite in (nom, *noms_cites(espace, [nom]))]
    for objet in list(filter(callable, valeurs)):
        getattr(objet, "cache_clear", list)()
        for fonction in fonctions_de(objet, espace):
            valeurs += [*valeurs_captees(fonction), *(fonction.__defaults__ or ())]
    tables: list[Any] = [valeur for valeur in valeurs if isinstance(valeur, (dict, list))]
    copies = [table.copy() for table in tables]
    for table in tables if oublier else ():
        if isinstance(table, dict):
            table.clear()
        else:
            # La dernière case d’un tableau de résultats est d’ordinaire restée à sa valeur vide.
            table[:] = table[-1:] * len(table) if table[-1:] in ([None], [0], [-1]) else []
    try:
        yield
    finally:
        for table, copie in zip(tables, copies):
            table.clear()
            (table.update if isinstance(table, dict) else table.extend)(copie)


# ==================================================================================================
# Rejoue le programme de l’élève à l’écart : sur des copies de ses variables, sans rien écrire.

import ast
import builtins
import contextlib
import functools
import io
import linecache
import operator
import pickle
import random
import re
import warnings
from dataclasses import dataclass
from itertools import islice
from types import CodeType, ModuleType
from typing import Any, Callable, Iterator, Sequence


_MODULES_SANS_EFFET = re.compile(
    r"_?(bisect|collections|copy|csv|dataclasses|datetime|decimal|enum|fractions|functools|heapq"
    r"|itertools|json|math|operator|random|re|statistics|string|sys|typing|unicodedata"
    r"|\w+_exercices|\w+_activites)(\.\w+)*"
)
_OPERATIONS_BORNEES: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Mult": operator.mul,
    "Pow": operator.pow,
    "LShift": operator.lshift,
}
_TAILLE_D_UN_CALCUL = 50_000
# Un produit grandit d’un coup ; une somme de valeurs rangées dans d’autres, hors de toute variable.
CALCUL_A_BORNER = re.compile(
    r"\*|<<|\.extend\(|\+=\s*(?:map|zip|filter|enumerate)\(|(?:[\])]|\.\w+)\s*\+=?\s*\w+[\[.]"
)


@dataclass(frozen=True)
class Definition:
    """Le texte d’une fonction ou d’une classe, qui commence à la ligne `numero` de `fichier`."""

    fichier: str
    numero: int
    texte: str


def definitions_de(observateur: ObservateurLocal, noms: Sequence[str]) -> list[Definition]:
    """Les définitions de ces noms, et celles dont elles se servent, directement ou non."""
    espace, trouvees = observateur.espace, []
    for objet in map(espace.get, [*noms, *noms_cites(espace, noms)]):
        for fonction in fonctions_de(objet, espace)[:1]:
            code = getattr(fonction, "__wrapped__", fonction).__code__
            fichier, numero = code.co_filename, code.co_firstlineno
            if isinstance(objet, type):
                lignes = enumerate(linecache.getlines(fichier)[:numero], 1)
                numero = max((n for n, t in lignes if t.startswith("class ")), default=0)
            texte = bloc_de(fichier, numero).rstrip() if numero else ""
            trouvees += [Definition(fichier, numero, texte + "\n")] if texte else []
    return list(dict.fromkeys(trouvees))


def a_l_ecart(
    observateur: ObservateurLocal,
    noms: Sequence[str],
    definitions: Sequence[Definition],
    outil: Callable[..., Any],
    *arguments: Any,
) -> Any:
    """Comme `employer(outil, noms[0], *arguments)`, sans toucher au programme de l’élève."""
    with Ecart(observateur.espace, noms) as ecart:
        copie = ecart.preparer(definitions)
        return None if copie is None else outil(copie, noms[0], *arguments)


def _sans_effet(objet: Any) -> bool:
    module = objet.__name__ if isinstance(objet, ModuleType) else getattr(objet, "__module__", "")
    return bool(_MODULES_SANS_EFFET.fullmatch(str(module)))


class _Copiste(pickle.Pickler):
    def reducer_override(self, objet: Any) -> Any:
        # Copié, un chemin ou un objet de l’élève agirait encore sur les originaux.
        if not (_sans_effet(objet) or objet in (int, list, set, dict, str, float, range)):
            raise pickle.PicklingError
        return NotImplemented


def _importer(nom: str, *arguments: Any, **options: Any) -> Any:
    if not _MODULES_SANS_EFFET.fullmatch(nom):
        raise ImportError(nom)
    return __import__(nom, *arguments, **options)


def _ouvrir_en_lecture(fichier: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    if set(mode) - set("rtb"):
        raise PermissionError(fichier)
    return open(fichier, mode, *arguments, **options)  # noqa: PTH123


def _intervalle_borne(*bornes: int) -> range:
    if range(*bornes)[20 * _TAILLE_D_UN_CALCUL :]:
        raise TropLong
    return range(*bornes)


def _operande_borne(operation: str, gauche: Any, droite: Any) -> Any:
    """Renvoie `droite`, sauf si le résultat du calcul doit être démesuré."""
    if operation == "Add":
        if isinstance(droite, Iterator):
            # `t.extend(zip(t))` ne finirait jamais, sans exécuter une seule ligne.
            droite = iter(list(islice(droite, _TAILLE_D_UN_CALCUL)))
        if isinstance(droite, (str, list, tuple)) and len(droite) > _TAILLE_D_UN_CALCUL:
            raise TropLong
        return droite
    for base, fois in ((gauche, droite), (droite, gauche)):
        if not isinstance(fois, int):
            continue
        if operation == "Mult" and isinstance(base, (str, list, tuple)):
            taille = len(base) * fois
        elif operation == "Mult":
            taille = fois.bit_length() * 10
        else:
            taille = base.bit_length() * fois if isinstance(base, int) and base is gauche else 0
        if taille > _TAILLE_D_UN_CALCUL:
            raise TropLong
    return droite


def _puissance_bornee(base: Any, exposant: Any, modulo: Any = None) -> Any:
    return pow(base, exposant if modulo else _operande_borne("Pow", base, exposant), modulo)


def _calcul_borne(operation: str, gauche: Any, droite: Any) -> Any:
    _operande_borne(operation, gauche, droite)
    return _OPERATIONS_BORNEES[operation](gauche, droite)


class _Borneur(ast.NodeTransformer):
    def visit_BinOp(self, noeud: ast.BinOp) -> ast.AST:
        self.generic_visit(noeud)
        return self._borner("__calcul__", noeud, noeud.op, noeud.left, noeud.right) or noeud

    def visit_AugAssign(self, noeud: ast.AugAssign) -> ast.AST:
        self.generic_visit(noeud)
        # La cible d’un `+=` n’est pas relue : l’évaluer deux fois pourrait avoir un effet.
        relue = type(noeud.target)(**{**vars(noeud.target), "ctx": ast.Load()})
        cible = ast.Constant(None) if isinstance(noeud.op, ast.Add) else relue
        valeur = noeud.value
        noeud.value = self._borner("__operande__", valeur, noeud.op, cible, valeur) or valeur
        return noeud

    def visit_Call(self, noeud: ast.Call) -> ast.AST:
        self.generic_visit(noeud)
        if getattr(noeud.func, "attr", "") == "extend":
            rien = ast.Constant(None)
            noeud.args = [
                self._borner("__operande__", a, ast.Add(), rien, a) or a for a in noeud.args
            ]
        return noeud

    def _borner(
        self, outil: str, lieu: ast.expr, operation: ast.operator, *operandes: ast.expr
    ) -> ast.expr | None:
        if type(operation).__name__ not in _OPERATIONS_BORNEES:
            return None
        arguments = [ast.Constant(type(operation).__name__), *operandes]
        return ast.copy_location(ast.Call(ast.Name(outil, ast.Load()), arguments, []), lieu)


@functools.lru_cache(maxsize=64)
def _compiler_borne(definition: Definition) -> CodeType:
    source: Any = "\n" * (definition.numero - 1) + definition.texte
    if CALCUL_A_BORNER.search(source):
        source = ast.fix_missing_locations(_Borneur().visit(ast.parse(source)))
    code: CodeType = compile(source, definition.fichier, "exec", dont_inherit=True)
    return code


class Ecart:
    """Dans un bloc `with`, fabrique des copies neuves de ce dont `noms` ont besoin.

    Ce qui pourrait agir au dehors y manque : le programme qui s’en sert y échoue.
    """

    def __init__(self, espace: dict[str, Any], noms: Sequence[str]) -> None:
        self._donnees: dict[str, bytes] = {}
        primitives = {
            **vars(builtins),
            "__import__": _importer,
            "__calcul__": _calcul_borne,
            "__operande__": _operande_borne,
            "open": _ouvrir_en_lecture,
            "range": _intervalle_borne,
            "pow": _puissance_bornee,
            "input": lambda *invite: builtins.input(*invite),
        }
        self._partages: dict[str, Any] = {"__name__": "__main__", "__builtins__": primitives}
        for cite in espace.keys() & {*noms, *noms_cites(espace, noms)}:
            objet, tampon = espace[cite], io.BytesIO()
            if callable(objet) or isinstance(objet, ModuleType):
                self._partages.update({cite: objet} if _sans_effet(objet) else {})
                continue
            with contextlib.suppress(Exception):
                _Copiste(tampon).dump(objet)
                self._donnees[cite] = tampon.getvalue()
        self.octets = sum(map(len, self._donnees.values()))

    def __enter__(self) -> Ecart:
        self._hasard = random.getstate()
        self._silence = warnings.catch_warnings()
        self._silence.__enter__()
        warnings.simplefilter("ignore")
        return self

    def __exit__(self, *exception: Any) -> None:
        self._silence.__exit__(*exception)
        random.setstate(self._hasard)

    def preparer(self, definitions: Sequence[Definition]) -> ObservateurLocal | None:
        """`None` si ces définitions ne s’exécutent pas."""
        espace = {nom: pickle.loads(octets) for nom, octets in self._donnees.items()}
        espace.update(self._partages)
        try:
            # Une classe mère, ou un décorateur, doit exister avant ce qui s’en sert.
            for definition in reversed(definitions):
                exec(_compiler_borne(definition), espace)
        except (Exception, TropLong):
            return None
        return ObservateurLocal(espace)


# ==================================================================================================
# Reconnaît, dans les essais de l’élève, les pièges que son exercice a prévus.

import copy
from typing import Any, Callable, Iterator, Sequence



def pieges_reconnus(
    epreuve: Epreuve, manques: Sequence[Essai], dans_le_texte: bool
) -> Iterator[Diagnostic]:
    """Ceux qui se voient `dans_le_texte`, ou les autres, même si un essai lève une erreur."""
    pieges = [piege for piege in epreuve.pieges if (piege.si is not None) == dans_le_texte]
    aboutis = [essai for essai in epreuve.essais if essai.incident is None]
    for essais in (epreuve.essais, aboutis)[: 1 + (len(aboutis) < len(epreuve.essais))]:
        temoins = [essai for essai in manques if essais is not aboutis or not essai.incident]
        for piege in pieges if temoins else ():
            if _reconnu(piege, essais, epreuve.portrait):
                cites = [essai for essai in temoins if piege.code in essai.cas.pieges]
                yield Diagnostic(piege, (cites or temoins)[0])


def _reconnu(piege: Piege, essais: Sequence[Essai], portrait: Portrait) -> bool:
    exemples = [essai for essai in essais if essai.visible]
    cite = any(piege.code in essai.cas.pieges for essai in exemples)
    if not (cite or piege.imite or piege.signe or piege.si):
        return False
    try:
        return (
            (not cite or all(_annonce(piege, essai) for essai in exemples))
            and (piege.si is None or bool(piege.si(portrait)))
            and (piege.signe is None or all(piege.signe(e) for e in essais if not e.reussi))
            and (piege.imite is None or all(_imite(piege.imite, essai) for essai in essais))
        )
    except Exception:
        # Un résultat d’une forme imprévue n’est tout simplement pas ce piège.
        return False


def _annonce(piege: Piege, essai: Essai) -> bool:
    if piege.code not in essai.cas.pieges:
        return essai.exact
    return essai.incident is None and identiques(essai.obtenu, essai.cas.pieges[piege.code])


def _imite(modele: Callable[..., Any], essai: Essai) -> bool:
    try:
        prevu = modele(*copy.deepcopy(essai.arguments))
    except Exception as erreur:
        return essai.incident is not None and essai.incident.nature == type(erreur).__name__
    return essai.incident is None and identiques(essai.obtenu, prevu)


# ==================================================================================================
# Ce qu’un échec doit au reste du notebook : cellule oubliée ou effacée, fonction fausse.

import html
from dataclasses import replace
from functools import cached_property
from typing import Any, Iterator, Protocol, Sequence


# Ce que renvoie une fonction appelée ne peut pas en être la cause.
_FAUTES_BIEN_A_SOI = frozenset(
    "comparaison-pour-affectation constante-mal-ecrite erreur-de-syntaxe "  # noqa: SIM905
    "input-dans-fonction nom-inconnu nombre-d-arguments nombre-de-parametres return-dans-boucle "
    "variable-masque-fonction variable-non-initialisee".split()
)


class Enonce(Protocol):
    """Ce qu’une séance lit d’un TP."""

    titre: str
    exercices: dict[str, Exercice]
    demandes: list[str]
    lecon: Sequence[str]
    cellules_fournies: Sequence[str]

    def numero(self, nom: str) -> int | None: ...


class Seance:
    """Le notebook de l’élève, au moment d’une vérification ou d’un bilan."""

    def __init__(self, tp: Enonce, observateur: ObservateurLocal) -> None:
        self.tp, self.observateur, self.espace = tp, observateur, observateur.espace
        self.historique = Historique(self.espace, tp.exercices)
        self._verdicts: dict[str, Verdict] = {}

    @cached_property
    def cellules(self) -> dict[str, Any]:
        script = est_un_script(self.espace)
        return {} if script else cellules_enregistrees(self.espace, self.tp.exercices)

    def verdict(self, nom: str) -> Verdict:
        """Sans enquête, et une seule fois."""
        if nom not in self._verdicts:
            self._verdicts[nom] = self.tp.exercices[nom].juger(self.observateur)
        return self._verdicts[nom]

    def cellule_en_echec(self, nom: str) -> Verdict | None:
        """La dernière version de la réponse, ou d’une fonction écrite pour elle, est refusée."""
        exercices, historique = self.tp.exercices, self.historique
        nom = exercices[nom].defini if nom in exercices else nom
        cites = self.observateur.decrire(nom).noms
        aides = [n for n in cites if n not in exercices and n not in self.tp.lecon]
        # Un nom de méthode, ou de variable d’essai, ne désigne pas une fonction de l’élève.
        aides = [n for n in aides if f"def {n}" in (historique.derniere_cellule(n) or "")]
        return next(filter(None, map(historique.definition_manquee, [nom, *aides])), None)

    def a_executer(self, nom: str) -> list[str]:
        """Les noms du TP dont cette réponse se sert, et que Python ne connaît pas."""
        cites = set(self._cites(nom)) - set(self.espace)
        definis = [n for n, exercice in self.tp.exercices.items() if exercice.defini == n]
        return [autre for autre in (*self.tp.lecon, *definis) if autre in cites]

    def aide_fausse(self, nom: str) -> str | None:
        """La première des réponses précédentes dont celle-ci se sert, et qui n’est pas juste."""
        noms, cites = list(self.tp.exercices), self._cites(nom)
        aides = (aide for aide in noms[: noms.index(nom)] if aide in cites)
        return next((a for a in aides if self.verdict(a).etat not in ("juste", "a_noter")), None)

    def imputer(self, nom: str, verdict: Verdict) -> Verdict:
        """Ne reproche pas à un exercice une cellule non exécutée, ni l’erreur d’un précédent."""
        if verdict.etat in ("juste", "non_traite"):
            return verdict
        absents = self.a_executer(nom)
        if absents:
            echecs = filter(None, map(self.cellule_en_echec, absents))
            return next(echecs, None) or self._verdict_d_attente(absents)
        aide = self.aide_fausse(nom)
        sienne = verdict.diagnostic in _FAUTES_BIEN_A_SOI and not verdict.ligne_ailleurs
        if aide is None or sienne:
            return verdict
        # Une retouche de cette réponse-ci n’a pu que compenser l’autre erreur.
        verdict = verdict if verdict.ligne_ailleurs else replace(verdict, ligne=None)
        return verdict.explique_par(preciser(FONCTION_APPELEE_FAUSSE, aide=aide))

    def outils_manquants(self) -> Iterator[Vue]:
        """La cellule qui importe les activités, si elle n’a pas été exécutée."""
        connus = {*self.espace} - {"verifier", "indice", "bilan"}
        for cellule in () if est_un_script(self.espace) else self.tp.cellules_fournies:
            if "_activites import" in cellule and not noms_de_la_cellule(cellule) & connus:
                phrase = f"Les activités ne sont pas chargées. {self._ou_la_trouver(cellule)}"
                volet = f"<summary>{phrase}</summary><pre>{html.escape(cellule)}</pre>"
                yield Vue(encadre(f"<details>{volet}</details>", "#c98a00"), f"{phrase}\n{cellule}")

    def _cites(self, nom: str) -> tuple[str, ...]:
        return self.observateur.decrire(self.tp.exercices[nom].defini).noms

    def _a_disparu(self, cellule: str) -> bool:
        noms = noms_de_la_cellule(cellule)
        enregistrees = map(texte_enregistre, self.cellules.values())
        return bool(self.cellules) and all(noms - noms_de_la_cellule(t) for t in enregistrees)

    def _ou_la_trouver(self, cellule: str) -> str:
        if self._a_disparu(cellule):
            return "Leur cellule a disparu du notebook : recopiez celle-ci, puis exécutez-la."
        return "Exécutez leur cellule, au début du notebook ; si elle a disparu, recopiez celle-ci."

    def _verdict_d_attente(self, absents: Sequence[str]) -> Verdict:
        fournies = {
            nom: cellule
            for cellule in reversed(self.tp.cellules_fournies)
            for nom in absents
            if nom in noms_de_la_cellule(cellule)
        }
        cause = (
            "Quand le noyau redémarre ou que le notebook est rouvert, Python oublie tout : il ne "
            "connaît que les cellules exécutées depuis."
        )
        conseil = f"Exécutez {self._les_cellules(absents)}, puis relancez la vérification."
        disparus = [nom for nom, cellule in fournies.items() if self._a_disparu(cellule)]
        if disparus:
            cause = f"La cellule qui définit `{disparus[0]}` a disparu du notebook."
            conseil = "Recopiez son texte, donné ci-dessus, dans une cellule, et exécutez-la."
        elif fournies:
            conseil += " Si une cellule du cours a disparu, recopiez son texte, donné ci-dessus."
        preuve = tuple(("Cellule du cours", texte) for texte in dict.fromkeys(fournies.values()))
        constat = "Il manque à Python une partie de ce dont votre réponse se sert."
        piege = replace(CELLULE_NON_EXECUTEE, cause=cause, conseil=conseil)
        return Verdict("erreur", 0, constat, preuve).explique_par(piege)

    def _les_cellules(self, noms: Sequence[str]) -> str:
        lieux = []
        for nom in noms:
            numero = self.tp.numero(nom) if nom in self.tp.exercices else None
            exercice = f"exercice {numero}" if numero else "défi"
            lieux.append(f"`{nom}` ({'dans le cours' if nom in self.tp.lecon else exercice})")
        liste = " et ".join(filter(None, [", ".join(lieux[:-1]), lieux[-1]]))
        return f"les cellules de {liste}" if lieux[1:] else f"la cellule de {liste}"


# ==================================================================================================
# Montre un appel pas à pas : la ligne, ce qu’elle fait, les variables qu’elle change.

import copy
import html
import inspect
from typing import Any, Callable, Sequence


_DEBUT_MONTRE, _FIN_MONTREE = 36, 10
_LIGNES_D_UN_PAS_A_PAS = 300_000
_ISSUES = {
    "debut": "l’appel commence",
    "appelle": "appelle `{}`",
    "tour": "tour {}",
    "vrai": "la condition est vraie",
    "faux": "la condition est fausse",
    "renvoie": "renvoie `{}`",
    "sans_return": "la fonction se termine sans `return` : elle renvoie `None`",
    "erreur": "erreur `{}`",
}
_MARQUES_D_ENTREE = {"nouvelle": "nouvelle clé", "modifiee": "valeur modifiée"}
# Tout le style est dans les balises, car un notebook rouvert efface les feuilles de style. Le
# texte garde sa couleur et les fonds sont translucides : le thème peut être clair ou sombre.
_STYLE_CODE = "font-family:monospace;white-space:pre-wrap;overflow-wrap:anywhere"
_STYLE_RANGEE = "display:flex;flex-wrap:wrap;gap:0 1em;padding:.15em .3em;border-top:1px solid"


def pas_a_pas(
    fonction: Callable[..., Any], *arguments: Any, saisies: Sequence[str] | None = None
) -> None:
    """Montre un appel ligne après ligne. Exemple : `pas_a_pas(signature, "ananas")`.

    La fonction reçoit des copies des arguments ; `saisies` donne les lignes que lira `input()`.
    """
    origine = getattr(inspect.unwrap(fonction), "__func__", inspect.unwrap(fonction))
    if not inspect.isfunction(origine):
        afficher(message(_mode_d_emploi(fonction), "#c98a00"))
        return
    lignes = iter(saisies or ())
    console = Console(None if saisies is None else lambda _: next(map(str, lignes), None))
    enregistreur = Enregistreur(origine.__globals__, _LIGNES_D_UN_PAS_A_PAS)
    copies = [_copie_si_possible(argument) for argument in arguments]
    appel = f"{origine.__name__}({', '.join(ecrire_fige(figer(a), 40) for a in arguments)})"
    observateur = ObservateurLocal(origine.__globals__)
    observation = observateur.observer(lambda: fonction(*copies), console, enregistreur)
    vue = vue_pas_a_pas(enregistreur.conclure(observation))
    titre = f'<b>Pas à pas :</b> <span style="{_STYLE_CODE}">{html.escape(appel)}</span>'
    afficher(Vue(encadre(titre + vue.html, "#3b78c4"), f"Pas à pas : {appel}\n{vue.texte}"))


def volet_pas_a_pas(trace: Trace) -> str:
    """Le pas-à-pas replié, à placer sous un échec ; rien si aucune ligne n’a été exécutée."""
    if not trace.pas:
        return ""
    return (
        '<details style="margin:.3em 0"><summary style="cursor:pointer;display:list-item">'
        f"<b>Voir cet appel pas à pas</b></summary>{vue_pas_a_pas(trace).html}</details>"
    )


def vue_pas_a_pas(trace: Trace) -> Vue:
    """Le début et la fin de l’appel, s’il est long."""
    montres = list(trace.pas)
    if trace.observation.trop_long:
        del montres[_DEBUT_MONTRE:]
    elif len(montres) > _DEBUT_MONTRE + _FIN_MONTREE + 5:
        fin = [pas for pas in montres if pas.rang > trace.total - _FIN_MONTREE]
        montres = montres[:_DEBUT_MONTRE] + fin
    rangees, rang = [], 0
    for pas in [*montres, None]:
        sautes = (pas.rang - 1 if pas else trace.total) - rang
        if sautes:
            rangees.append(_remarque_du_trace(f"… {accorder(sautes, 'autre pas', 'autres pas')} …"))
        if pas is not None:
            rangees.append(_rangee_du_pas(pas))
            rang = pas.rang
    if len(montres) < trace.total and trace.variables:
        moment = "Au moment de l’arrêt :" if trace.observation.trop_long else "À la fin :"
        rangees.append(_remarque_du_trace(moment, trace.variables))
    if _conclusion_du_trace(trace):
        rangees.append(_remarque_du_trace(_conclusion_du_trace(trace)))
    balises = "".join(rangee.html for rangee in rangees)
    texte = "\n".join(rangee.texte for rangee in rangees)
    return Vue(f'<div style="margin:.4em 0;line-height:1.5">{balises}</div>', texte)


def _mode_d_emploi(objet: object) -> str:
    if callable(objet):
        return "`pas_a_pas` ne peut suivre qu’une fonction écrite en Python, avec `def`."
    return (
        "Donnez le nom de la fonction, sans guillemets ni parenthèses, puis ses arguments : "
        "`pas_a_pas(f, a, b)` montre l’appel `f(a, b)`."
    )


def _copie_si_possible(argument: Any) -> Any:
    try:
        return copy.deepcopy(argument)
    except TypeError:
        # Un fichier ouvert, ou `annuaire.keys()`, ne se copie pas.
        return argument


def _conclusion_du_trace(trace: Trace) -> str:
    incident = trace.observation.incident
    if trace.observation.trop_long:
        return "Le pas-à-pas s’arrête ici : l’appel n’était toujours pas terminé."
    if incident is None:
        return (
            ""
            if trace.pas
            else f"L’appel renvoie `{ecrire_fige(figer(trace.observation.valeur))}`."
        )
    if incident.nature == "SaisieInattendue":
        return "La fonction appelle `input()`, mais aucune saisie n’est prévue pour cet appel."
    return f"L’appel s’arrête sur l’erreur `{incident.nature}: {incident.detail}`."


def _issue_du_pas(pas: Pas) -> str:
    if pas.issue != "fin":
        return _ISSUES.get(pas.issue, "").format(pas.detail.replace("`", "ˋ"))
    if pas.detail == "0":
        return "la boucle ne fait aucun tour"
    return f"fin de la boucle, après {accorder(int(pas.detail), 'tour')}"


def _rangee_du_pas(pas: Pas) -> Vue:
    issue, fin = _issue_du_pas(pas), pas.issue == "sans_return"
    numero, code = ("", "") if fin else (str(pas.ligne.numero), pas.ligne.texte.expandtabs(4))
    effets = [Vue(f"<i>{en_html(issue)}</i>", issue)] if issue else []
    effets += [_vue_du_cliche(cliche) for cliche in pas.changes]
    if pas.affiche:
        affiche = pas.affiche.rstrip("\n")
        balises = f'<i>affiche</i> <span style="{_STYLE_CODE}">{html.escape(affiche)}</span>'
        effets.append(Vue(f"<span>{balises}</span>", f"affiche {affiche!r}"))
    retrait = min(pas.profondeur, 6)
    # Une ligne trop longue se replie à droite de son indentation, qui doit rester lisible.
    marge = len(code) - len(code.lstrip()) + 2
    suspendu = f"padding-left:{marge}ch;text-indent:-{marge}ch"
    # Un trait plus marqué sépare les tours d’une boucle.
    trait = "#888c" if pas.issue in ("tour", "fin") else "#8882"
    fond = ";background:#8881" if retrait else ""
    balises = (
        f'<div style="{_STYLE_RANGEE} {trait}{fond}"><div style="flex:1 1 22em;display:flex">'
        f'<span style="flex:none;width:{2 + 1.2 * retrait:g}em;margin-right:.7em;opacity:.7;'
        f'text-align:right">{numero}</span><span style="{_STYLE_CODE};{suspendu}">'
        f"{html.escape(code)}</span></div>{_colonne_des_effets(effets)}</div>"
    )
    # Aucune ligne ne commence par « Ligne » : ce mot désigne la ligne fautive d’un verdict.
    gauche = f"{'│ ' * retrait}{numero:>3} {code}"
    droite = " ; ".join(effet.texte for effet in effets)
    return Vue(balises, f"{gauche:<44} # {droite}" if droite else gauche)


def _colonne_des_effets(effets: Sequence[Vue]) -> str:
    style = "flex:1 1 20em;display:flex;flex-wrap:wrap;gap:.1em 1.2em;align-items:flex-start"
    return f'<div style="{style}">{"".join(effet.html for effet in effets)}</div>'


def _remarque_du_trace(phrase: str, variables: Sequence[Cliche] = ()) -> Vue:
    effets = [_vue_du_cliche(cliche) for cliche in variables]
    colonne = _colonne_des_effets(effets) if effets else ""
    balises = f'<div style="{_STYLE_RANGEE} #888c"><i style="flex:1 1 22em">{en_html(phrase)}</i>'
    texte = " ".join([phrase, " ; ".join(effet.texte for effet in effets)]).rstrip()
    return Vue(f"{balises}{colonne}</div>", texte)


def _vue_du_cliche(cliche: Cliche) -> Vue:
    nom, texte = f"<b>{html.escape(cliche.nom)}</b> = ", f"{cliche.nom} = {cliche.texte}"
    if not cliche.entrees:
        return Vue(f'<span style="{_STYLE_CODE}">{nom}{html.escape(cliche.texte)}</span>', texte)
    cases = "".join(map(_case_de_l_entree, cliche.entrees))
    ecrites = [f"{entree.cle}: {entree.valeur}" for entree in cliche.entrees]
    if cliche.taille > len(ecrites):
        ecrites.append(f"… {accorder(cliche.taille, 'entrée')} en tout")
        cases += f"<i>{ecrites[-1]}</i>"
    style = "display:flex;flex-wrap:wrap;gap:.2em .3em;align-items:baseline"
    balises = f'<div style="{style}"><span style="{_STYLE_CODE}">{nom}</span>{cases}</div>'
    return Vue(balises, f"{cliche.nom} = {{{', '.join(ecrites)}}}")


def _case_de_l_entree(entree: Entree) -> str:
    """Ce qui vient de changer est en gras, dans un cadre plus épais : la couleur ne suffit pas."""
    cle, valeur = html.escape(entree.cle), html.escape(entree.valeur)
    cadre, titre = "1px solid #2f6db5", ""
    if entree.etat:
        cadre, titre = "2px solid #d97a10", f' title="{_MARQUES_D_ENTREE[entree.etat]}"'
        cle, valeur = f"<b>{cle}</b>" if entree.etat == "nouvelle" else cle, f"<b>{valeur}</b>"
    style = f"{_STYLE_CODE};border:{cadre};border-radius:4px;padding:0 .35em"
    return f'<span style="{style}"{titre}>{cle} → {valeur}</span>'


# ==================================================================================================
# Ce qu’un énoncé interdit ou exige : un nom, une méthode, une tournure, la récursivité.

from typing import Sequence


RECURSIVITE = "récursivité"
CONSTRUCTION_INTERDITE = Piege(
    "construction-interdite",
    "Un outil interdit par l’énoncé",
    "Votre code utilise {outil}, ce que l’énoncé interdit.",
    "Écrivez vous-même, étape par étape, le travail que vous lui confiez.",
    "Relire les contraintes d’un énoncé avant de programmer.",
)
CONSTRUCTION_EXIGEE = Piege(
    "construction-exigee",
    "Une méthode imposée qui n’est pas suivie",
    "L’énoncé demande d’utiliser {outil}, et votre code s’en passe.",
    "Reprenez l’exercice en suivant la méthode demandée.",
    "Relire les contraintes d’un énoncé avant de programmer.",
)
_EN_TOUTES_LETTRES = {
    RECURSIVITE: "la récursivité",
    "boucle": "une boucle",
    "compréhension": "une compréhension",
    "tranche": "une tranche (`t[a:b]`)",
}


def nommer_outil(mot: str) -> str:
    """`max`, la méthode `sort`, une boucle."""
    if mot.startswith("."):
        return f"la méthode `{mot[1:]}`"
    return _EN_TOUTES_LETTRES.get(mot, f"`{mot}`")


def contrainte_enfreinte(
    observateur: Observateur,
    nom: str,
    interdits: Sequence[str],
    exiges: Sequence[str],
    appels: Sequence[Appel],
) -> Verdict | None:
    """Le verdict, sans aucun point, de la première contrainte qui n’est pas respectée."""
    if not interdits and not exiges:
        return None
    inventaire = observateur.employer(inventorier, nom)
    if inventaire is None:
        return Verdict("a_noter", 0, "Votre professeur vérifiera les contraintes de l’énoncé.")
    employes: dict[str, Ligne | None] = dict(inventaire)
    if RECURSIVITE in (*interdits, *exiges):
        vue = observateur.employer(se_rappelle, nom, list(appels)) if appels else None
        # Quand on ne peut pas l’essayer, on en croit le texte de la fonction.
        if vue or (vue is None and f"def {nom}" in employes):
            employes[RECURSIVITE] = employes.get(f"def {nom}")
    refus = Verdict("faux", 0, "Une contrainte de l’énoncé n’est pas respectée.")
    for mot in interdits:
        if mot in employes:
            piege = preciser(CONSTRUCTION_INTERDITE, outil=nommer_outil(mot))
            return refus.explique_par(piege, employes[mot])
    for mot in exiges:
        illisible = "?" in employes and mot in TOURNURES_CONNUES
        if not (mot in employes or f"def {mot}" in employes or illisible):
            return refus.explique_par(preciser(CONSTRUCTION_EXIGEE, outil=nommer_outil(mot)))
    return None


# ==================================================================================================
# Essaie des variantes du programme de l’élève, dans un budget de pas et de mémoire.

import math
import pickle
from dataclasses import dataclass
from itertools import islice
from types import FrameType
from typing import Any, Sequence


# Tout se compte en pas, pour qu’une recherche donne le même résultat sur toutes les machines.
_PAS_PAR_APPEL = 80
_OCTETS_COPIES_PAR_PAS = 8
_OCTETS_TENUS_PAR_PAS = 4000
_OCTETS_MAXIMAUX = 2_000_000
_PAS_ENTRE_DEUX_PESEES = (10, 3)
_LIGNES_AVEC_NATURES = 40
_NATURES_PESEES = frozenset([str, list, tuple])


@dataclass(frozen=True)
class Execution:
    """Un appel d’une variante : ce qu’il a fait, en combien de pas, et par quelles lignes.

    `natures` donne les types qu’a pris chaque variable `t`, et ses éléments `t[]` et `t[][]`.
    """

    observation: Observation
    pas: int
    lignes: tuple[tuple[str, int], ...]
    natures: tuple[str, ...]


@dataclass(frozen=True)
class Serie:
    """Les appels d’une variante, jusqu’au premier qui est trop long, et leur coût en pas."""

    executions: tuple[Execution, ...]
    cout: int


def essayer_variantes(
    observateur: ObservateurLocal,
    noms: Sequence[str],
    variantes: Sequence[Sequence[Definition]],
    appels: Sequence[tuple[Appel, int]],
    budget: int,
    secondes: float = 0,
    avec_natures: bool = False,
) -> list[Serie]:
    """Une série par variante, tant que le budget dure. Chaque appel vient avec sa limite de pas.

    Le premier des `noms` est celui que l’on appelle. Avec des `secondes`, le temps compte aussi.
    """
    series: list[Serie] = []
    fin = temps_de_calcul() + secondes if secondes else math.inf
    tailles = [len(pickle.dumps(appel.arguments)) for appel, _ in appels]
    with Ecart(observateur.espace, noms) as ecart:
        for definitions in variantes:
            if budget <= 0:
                break
            copie, executions = ecart.preparer(definitions), []
            cout = ecart.octets // _OCTETS_COPIES_PAR_PAS + _cout_de_compilation(
                definitions, variantes[0]
            )
            for (appel, limite), taille in zip(appels, tailles):
                if copie is None or cout > budget or temps_de_calcul() > fin:
                    break
                garde = (_GardeCurieuse if avec_natures else _GardeEconome)(copie.espace, limite)
                observation = copie._un_appel(noms[0], appel, garde)
                lignes, natures = tuple(garde.lignes), tuple(garde.natures)
                executions.append(Execution(observation, garde.pas, lignes, natures))
                cout += _PAS_PAR_APPEL + garde.pas + taille // _OCTETS_COPIES_PAR_PAS
                if isinstance(observation.valeur, (list, tuple, set, dict)):
                    cout += len(observation.valeur)
                if observation.trop_long:
                    break
            series.append(Serie(tuple(executions), cout))
            budget -= cout
    return series


def _cout_de_compilation(definitions: Sequence[Definition], deja: Sequence[Definition]) -> int:
    textes = [d.texte for d in definitions if definitions is deja or d not in deja]
    return sum(
        len(texte.split()) * (16 if CALCUL_A_BORNER.search(texte) else 4) for texte in textes
    )


class _GardeEconome(Garde):
    """Note les lignes exécutées, et fait payer en pas la place que prennent les variables.

    Une valeur qui double à chaque tour épuise ainsi la limite avant de remplir la mémoire.
    """

    def __init__(self, espace: dict[str, Any], limite: int) -> None:
        super().__init__(limite / LIGNES_PAR_APPEL)
        self._espace = espace
        self.lignes: set[tuple[str, int]] = set()
        self.natures: set[str] = set()
        self._vues: dict[str, Any] = {}

    @property
    def pas(self) -> int:
        return self._budget - self._reste

    def _relever(self, cadre: FrameType) -> None:
        valeurs = [*cadre.f_locals.values(), *self._espace.values()]
        octets = sum([v.__sizeof__() for v in valeurs if type(v) in _NATURES_PESEES])
        self._reste = (
            -1 if octets > _OCTETS_MAXIMAUX else self._reste - octets // _OCTETS_TENUS_PAR_PAS
        )
        # Tant que tout est petit, quelques tours de plus ne rempliront pas la mémoire.
        self._releve = max(self._reste - _PAS_ENTRE_DEUX_PESEES[octets > _OCTETS_TENUS_PAR_PAS], 0)
        for valeur in valeurs if self.epuisee else ():
            # Ce ne sont que des copies, et les relever après l’appel serait long.
            if type(valeur) is list:
                valeur.clear()

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if evenement == "line" and cadre.f_globals is self._espace:
            self.lignes.add((cadre.f_code.co_filename, cadre.f_lineno))
        return Garde._compter(self, cadre, evenement, argument)


class _GardeCurieuse(_GardeEconome):
    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        # À la sortie de la fonction, les tables qu’elle a remplies ne sont plus vides.
        appelant = cadre.f_back if evenement == "return" else None
        sortie = appelant is not None and appelant.f_globals is not self._espace
        if cadre.f_globals is self._espace and (sortie or self.pas < _LIGNES_AVEC_NATURES):
            for nom, valeur in cadre.f_locals.items():
                if sortie or self._vues.get(nom, self) is not valeur:
                    self._vues[nom] = valeur
                    self._noter(nom, valeur)
            for nom, valeur in self._espace.items() if sortie else ():
                if not (nom.startswith("__") or callable(valeur)):
                    self._noter(nom, valeur)
        return _GardeEconome._compter(self, cadre, evenement, argument)

    def _noter(self, nom: str, valeur: Any) -> None:
        nature = type(valeur)
        self.natures.add(f"{nom} {nature.__name__}")
        if nature in (dict, list, tuple, str) and not nom.endswith("[][]"):
            for element in islice(
                valeur.values() if nature is dict else valeur, 1 + (nature is tuple)
            ):
                self._noter(nom + "[]", element)


# ==================================================================================================
# Le texte d’une définition, son arbre, et les retouches que l’on peut y faire.

import ast
from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import AbstractSet, Any, Iterator, Mapping, Sequence, Tuple


# Les octets de `debut` à `fin` sont remplacés par un texte.
Coupe = Tuple[int, int, str]
NOMBRES = frozenset(["int", "float", "bool"])
SEQUENCES = frozenset(["str", "list", "tuple"])
COLLECTIONS = SEQUENCES | {"dict", "set"}
_NATURES_ECRITES = {ast.List: "list", ast.ListComp: "list", ast.Tuple: "tuple", ast.Dict: "dict"}
_NATURES_RENVOYEES = {
    "len": "int",
    "count": "int",
    "index": "int",
    "sorted": "list",
    "range": "range",
}
_ATOMES = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.Dict)


def nom_appele(noeud: Any) -> str:
    fonction = getattr(noeud, "func", None)
    return str(getattr(fonction, "id", None) or getattr(fonction, "attr", ""))


@dataclass(frozen=True)
class Retouche:
    """Une petite modification, la faute qu’elle répare, et la fréquence de celle-ci, de 1 à 10.

    `noeud` est ce que l’on montre à l’élève.
    """

    texte: Texte
    noeud: Any
    faute: Piege
    poids: float
    coupes: tuple[Coupe, ...]

    @property
    def ligne(self) -> Ligne:
        return self.texte.ligne(self.noeud)

    def chevauche(self, autre: Retouche) -> bool:
        return self.texte is autre.texte and any(
            debut < sa_fin and son_debut < fin
            for debut, fin, _ in self.coupes
            for son_debut, sa_fin, _ in autre.coupes
        )


class Texte:
    """Retoucher le texte, et non l’arbre, garde à l’élève ses lignes et sa façon d’écrire."""

    def __init__(self, definition: Definition, natures: Mapping[str, set[str]]) -> None:
        self.definition = definition
        # Les types qu’ont pris les variables, d’après les essais rejoués.
        self._natures = natures
        # Les colonnes de l’arbre se comptent en octets.
        self._octets = definition.texte.encode(errors="replace")
        self._lignes = self._octets.splitlines(keepends=True)
        self._debuts = [0, *accumulate(map(len, self._lignes))]
        self.arbre = analyser(self._octets.decode()) or ast.parse("")
        self._selections: dict[object, list[Any]] = {}
        self.parents: dict[ast.AST, Any] = {}
        self.noeuds: list[Any] = [self.arbre]
        for noeud in self.noeuds:
            # Avant Python 3.12, les positions sont fausses dans une f-string.
            for enfant in () if isinstance(noeud, ast.JoinedStr) else ast.iter_child_nodes(noeud):
                self.parents[enfant] = noeud
                self.noeuds.append(enfant)
        noms = [n for n in ast.walk(self.arbre) if isinstance(n, ast.Name)]
        self.lectures = Counter(n.id for n in noms if isinstance(n.ctx, ast.Load))
        self.parametres = [n.arg for n in self.noeuds if isinstance(n, ast.arg)]
        ecrites = (n.id for n in noms if isinstance(n.ctx, ast.Store))
        self.variables = list(dict.fromkeys([*self.parametres, *ecrites]))

    def de_type(self, *natures: type, dans: ast.AST | None = None) -> list[Any]:
        if (natures, dans) not in self._selections:
            noeuds = self.noeuds if dans is None else ast.walk(dans)
            choisis = [n for n in noeuds if isinstance(n, natures) and n in self.parents]
            self._selections[natures, dans] = choisis
        return self._selections[natures, dans]

    def ancetres(self, noeud: ast.AST) -> Iterator[Any]:
        while noeud in self.parents:
            noeud = self.parents[noeud]
            yield noeud

    def englobant(self, noeud: ast.AST, *natures: type) -> Any:
        """Le nœud lui-même ou son plus proche ancêtre de l’une de ces natures, sinon `None`."""
        return next((n for n in (noeud, *self.ancetres(noeud)) if isinstance(n, natures)), None)

    def natures(self, noeud: Any) -> set[str]:
        """Les types qu’a pris cette expression, ou la variable de ce nom, si on les connaît."""
        if isinstance(noeud, ast.Constant):
            return {type(noeud.value).__name__}
        connue = _NATURES_ECRITES.get(type(noeud)) or _NATURES_RENVOYEES.get(nom_appele(noeud))
        suffixe = ""
        while isinstance(noeud, ast.Subscript):
            suffixe += "" if isinstance(noeud.slice, ast.Slice) else "[]"
            noeud = noeud.value
        nom = noeud if isinstance(noeud, str) else getattr(noeud, "id", "")
        return {connue} if connue else self._natures.get(nom + suffixe, set())

    def peut_etre(self, noeud: Any, natures: AbstractSet[str]) -> bool:
        """Ce que l’on a vu de cette expression ne l’exclut pas."""
        vues = self.natures(noeud)
        return not vues or bool(vues & natures or vues - COLLECTIONS - NOMBRES - {"NoneType"})

    def compare_sans_espoir(self, noeud: Any) -> bool:
        """Un `==` ou un `!=` entre deux valeurs qui n’ont jamais été de la même sorte."""
        if not isinstance(noeud, ast.Compare) or not isinstance(noeud.ops[0], (ast.Eq, ast.NotEq)):
            return False
        cotes = noeud.left, noeud.comparators[0]
        gauche, droite = ({NOMS_DES_TYPES.get(n) for n in self.natures(c)} for c in cotes)
        # Comparer à `()` une liste est une précaution ; à `True`, un nombre peut être égal.
        ecrite = any(
            isinstance(c, (ast.List, ast.Tuple, ast.Dict)) or self.de(c) in ('""', "''")
            for c in cotes
        )
        douteuses = {None, NOMS_DES_TYPES["bool"]} & (gauche | droite)
        return len(gauche) == len(droite) == 1 and gauche != droite and not (ecrite or douteuses)

    def preciser(self, piege: Piege, noeud: Any) -> Piege:
        """Ce piège, qui cite ce nœud."""
        cotes = [noeud.left, noeud.comparators[0]] if self.compare_sans_espoir(noeud) else []
        types = dict(
            zip(("gauche", "droite"), (NOMS_DES_TYPES[min(self.natures(c))] for c in cotes))
        )
        return preciser(piege, extrait=self.extrait(noeud), **types)

    def ligne(self, noeud: Any) -> Ligne:
        texte = self._lignes[noeud.lineno - 1].decode().rstrip()
        return Ligne(self.definition.fichier, self.definition.numero + noeud.lineno - 1, texte)

    def bornes(self, noeud: Any) -> tuple[int, int]:
        debut = self._debuts[noeud.lineno - 1] + noeud.col_offset
        return debut, self._debuts[noeud.end_lineno - 1] + noeud.end_col_offset

    def entre(self, debut: int, fin: int) -> str:
        return self._octets[debut:fin].decode()

    def de(self, noeud: ast.AST) -> str:
        return self.entre(*self.bornes(noeud))

    def atome(self, noeud: ast.AST) -> str:
        """Le texte du nœud, entre parenthèses s’il en faut pour l’insérer dans un calcul."""
        return self.de(noeud) if isinstance(noeud, _ATOMES) else f"({self.de(noeud)})"

    def extrait(self, noeud: ast.AST) -> str:
        """De quoi reconnaître le nœud dans une phrase."""
        debut = self.de(noeud).partition("\n")[0].strip().replace("`", "'")
        return debut if len(debut) <= 60 else debut[:59] + "…"

    def marge(self, instruction: Any) -> str | None:
        """L’indentation d’une instruction, si elle commence sa ligne."""
        avant = self._lignes[instruction.lineno - 1][: instruction.col_offset].decode()
        return None if avant.strip() else avant

    def etendue(self, premiere: Any, derniere: Any = None) -> tuple[int, int]:
        """Les lignes entières qu’occupent ces instructions."""
        return self._debuts[premiere.lineno - 1], self._debuts[(derniere or premiere).end_lineno]

    def decalees(self, instructions: Sequence[Any], marge: str) -> str:
        """Les lignes de ces instructions, sous une autre indentation."""
        ancienne = self.marge(instructions[0]) or ""
        lignes = self.entre(*self.etendue(instructions[0], instructions[-1])).splitlines(True)
        return "".join(marge + t[len(ancienne) :] if t.startswith(ancienne) else t for t in lignes)

    def retouche(self, noeud: Any, faute: Piege, poids: float, *coupes: Coupe) -> Retouche:
        return Retouche(self, noeud, faute, poids, coupes)

    def remplacer(
        self, noeud: Any, nouveau: str, faute: Piege, poids: float, montre: Any = None
    ) -> Retouche:
        return self.retouche(montre or noeud, faute, poids, (*self.bornes(noeud), nouveau))

    def retouchee(self, retouches: Sequence[Retouche]) -> Definition:
        coupes = [c for retouche in retouches if retouche.texte is self for c in retouche.coupes]
        octets = self._octets
        for debut, fin, nouveau in sorted(coupes, reverse=True):
            octets = octets[:debut] + nouveau.encode(errors="replace") + octets[fin:]
        return replace(self.definition, texte=octets.decode()) if coupes else self.definition


# ==================================================================================================
# Le tableau d’avancement de `bilan()`, et ce qu’il reste à faire avant de rendre sa copie.

import html
from dataclasses import dataclass
from typing import Sequence


_ETATS_DU_BILAN = {
    **ETATS,
    "recevable": Verdict("juste", 0, "", provisoire=True).apparence,
    "non_execute": ("…", "cellule à exécuter", "#808080"),
    "en_attente": ("…", "attend d’autres cellules", "#808080"),
    "modifie": ("…", "modifié depuis son exécution", "#c98a00"),
    "depend": ("…", "dépend de `{}`", "#c98a00"),
    "redigee": ("✎", "rédigé, sera noté par le professeur", "#3b78c4"),
    "a_rediger": ("○", "à rédiger", "#c98a00"),
    "a_relire": ("✎", "à rédiger, si ce n’est pas fait", "#3b78c4"),
}
_RAPPELS = {
    ("non_execute", "en_attente"): "Le bilan ne juge que les cellules exécutées depuis le "
    "démarrage du noyau : exécutez celles des exercices que vous avez faits, et celles dont elles "
    "se servent.",
    ("modifie",): "C’est la cellule enregistrée qui sera notée, et elle n’a pas été exécutée : {}. "
    "Exécutez-la, enregistrez le notebook (Ctrl + S), puis relancez le bilan.",
    ("depend",): "Certaines réponses en appellent une autre, qui est fausse : le bilan ne peut pas "
    "les juger. À la correction, cette erreur ne sera comptée qu’une fois.",
    ("a_rediger",): "Il reste à rédiger : {}. Si c’est déjà fait, enregistrez le notebook "
    "(Ctrl + S), puis relancez le bilan.",
    ("a_relire",): "Ici, le bilan ne peut pas lire vos réponses rédigées. Vérifiez vous-même "
    "qu’aucune n’est restée vide : {}.",
}
_NON_ENREGISTRE = "Ce que vous avez exécuté n’est pas dans le fichier : enregistrez-le (Ctrl + S)."
_SANS_FICHIER = "Si vous avez modifié une cellule depuis son exécution, exécutez-la de nouveau."
_NOM_MANQUANT = "Votre nom manque : écrivez-le dans la première cellule de code, et exécutez-la."


@dataclass(frozen=True)
class _LigneDuBilan:
    """Un exercice, son numéro (un défi n’en a pas), son état et la réponse dont il dépend."""

    exercice: Exercice
    numero: int | None
    demande: bool
    etat: str
    aide: str = ""


def faire_le_bilan(seance: Seance, temoin: Observateur) -> Vue:
    """`temoin` ne sert qu’à savoir si une réponse qui en appelle une fausse a sa propre faute."""
    tp = seance.tp
    lignes = [
        _LigneDuBilan(exercice, tp.numero(nom), nom in tp.demandes, *_etat(seance, nom, temoin))
        for nom, exercice in tp.exercices.items()
    ]
    rappels = [] if est_un_script(seance.espace) else _rappels(seance, lignes)
    return _vue_du_bilan(tp.titre, lignes, rappels, bool(seance.cellules))


def _etat(seance: Seance, nom: str, temoin: Observateur) -> tuple[str, str]:
    exercice, cellule = seance.tp.exercices[nom], seance.cellules.get(nom)
    if isinstance(exercice, Redaction):
        redigee = cellule and est_redigee(cellule)
        return "redigee" if redigee else "a_rediger" if cellule else "a_relire", ""
    if seance.cellule_en_echec(nom):
        return "erreur", ""
    if exercice.defini not in seance.espace:
        return "non_execute", ""
    ecrite = texte_enregistre(cellule) if cellule and not est_intacte(cellule) else None
    if ecrite is not None and not seance.historique.a_execute(ecrite):
        return "modifie", ""
    verdict = seance.verdict(nom)
    if verdict.etat in ("juste", "non_traite"):
        return "recevable" if verdict.provisoire else verdict.etat, ""
    if seance.a_executer(nom):
        return "en_attente", ""
    aide = seance.aide_fausse(nom)
    cause = seance.imputer(nom, exercice.juger(temoin)).diagnostic if aide else None
    if aide and cause == FONCTION_APPELEE_FAUSSE.code:
        return "depend", aide
    return verdict.etat, ""


def _rappels(seance: Seance, lignes: Sequence[_LigneDuBilan]) -> list[str]:
    rappels = [_NOM_MANQUANT] if _nom_manquant(seance) else []
    for etats, phrase in _RAPPELS.items():
        vues = [n for n in lignes if n.etat in etats and (n.demande or n.etat == "modifie")]
        if vues:
            noms = (f"exercice {n.numero}" if n.numero else n.exercice.titre for n in vues)
            rappels.append(phrase.format(", ".join(dict.fromkeys(noms))))
    a_jour = (n for n in lignes if n.etat not in ("modifie", "non_execute") and seance.cellules)
    jugees = [n.exercice.defini for n in a_jour]
    enregistrees = Historique({"In": [texte_enregistre(c) for c in seance.cellules.values()]}, ())
    executees = filter(None, map(seance.historique.derniere_cellule, jugees))
    return rappels + [_NON_ENREGISTRE] * (not all(map(enregistrees.a_execute, executees)))


def _vue_du_bilan(
    titre: str, lignes: Sequence[_LigneDuBilan], rappels: Sequence[str], relu: bool
) -> Vue:
    notes = [n.etat for n in lignes if n.demande and not isinstance(n.exercice, Redaction)]
    provisoires = notes.count("recevable")
    justes = notes.count("juste") + provisoires
    resume = f"{accorder(justes, 'exercice réussi', 'exercices réussis')} sur {len(notes)}"
    if provisoires:
        resume += f", dont {provisoires} à confirmer"
    if "depend" in notes:
        resume += f", et {notes.count('depend')} en suspens"
    cases, textes = "", [resume]
    for ligne in lignes:
        signe, mot, couleur = _ETATS_DU_BILAN[ligne.etat]
        exercice, numero, mot = ligne.exercice, ligne.numero, mot.format(ligne.aide)
        intitule = f"{numero}. {exercice.titre}" if numero else f"Défi : {exercice.titre}"
        bareme = accorder(exercice.points, "point") if ligne.demande else "facultatif"
        textes.append(f"{signe} {intitule} ({bareme}) : {mot}")
        cases += (
            f"<span>{en_html(intitule)}</span><span>{bareme}</span>"
            f'<span><b style="color:{couleur}">{signe}</b> {en_html(mot)}</span>'
        )
    grille = "display:grid;grid-template-columns:auto auto auto;gap:0 1.5em;margin:.4em 0"
    contenu = (
        f"<b>{html.escape(titre)} : {resume}</b> "
        f'<progress value="{justes}" max="{len(notes)}"></progress>'
        f'<div style="{grille}">{cases}</div>'
        "Ce bilan n’est pas une note : la correction essaie aussi d’autres cas. "
        + ("" if relu else _SANS_FICHIER)
    )
    alertes = "".join(encadre(en_html(rappel), "#c98a00") for rappel in rappels)
    return Vue(encadre(contenu, "#3b78c4") + alertes, "\n".join([*textes, *rappels]))


def _nom_manquant(seance: Seance) -> bool:
    cellules, espace = seance.cellules, seance.espace
    if cellules and "identite" not in cellules:
        return False
    # La variable `nom` a pu resservir dans une boucle : c’est sa cellule qui compte.
    executee = seance.historique.derniere_cellule("nom", "binome")
    if executee is None and isinstance(espace.get("nom"), str):
        executee = f"nom = {espace['nom']!r}"
    enregistree = texte_enregistre(cellules["identite"]) if cellules else ""
    return not (porte_un_nom(executee or "") or porte_un_nom(enregistree))


# ==================================================================================================
# Les exercices jugés sur des cas de test : une fonction, ou un programme qui lit et affiche.

import copy
import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Mapping, Sequence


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


# ==================================================================================================
# Le banc d’essai de l’enquête : il rejoue à l’écart le programme de l’élève, ou ses variantes.

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Sequence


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


# ==================================================================================================
# Les petites retouches que l’on peut faire à une expression.

import ast
import builtins
import difflib
import re
from typing import Any, Callable, Iterator


_SIGNES: dict[type, str] = {
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Mod: "%", ast.Pow: "**", ast.BitXor: "^", ast.And: "and", ast.Or: "or"},
}
_COMPARAISONS_VOISINES = (
    (CAS_D_EGALITE, 10, "<:<= <=:< >:>= >=:>"),
    (SENS_DE_COMPARAISON, 9, "<:> >:< <=:>= >=:<="),
    (SENS_DE_COMPARAISON, 7, "<:>= >:<= <=:> >=:<"),
    (CONDITION_CONTRAIRE, 8, "==:!= !=:== in:not_in not_in:in is:is_not is_not:is"),
    (AUTRE_COMPARAISON, 7, "is:== is_not:!="),
    (AUTRE_COMPARAISON, 6, "==:<= ==:>= <=:== >=:== !=:< !=:> <:!= >:!="),
    (AUTRE_COMPARAISON, 5, "==:< ==:> ==:in in:== !=:not_in"),
    (AUTRE_COMPARAISON, 4, "<:== >:== <=:!= >=:!= !=:<= !=:>="),
)
_OPERATIONS_VOISINES = {
    "+": "- *",
    "-": "+",
    "*": "+ / // **",
    "/": "// * %",
    "//": "/ % *",
    "%": "// /",
    "**": "*",
    "^": "**",
}
_FONCTIONS_SOEURS = [
    ["min", "max", "sum", "len"],
    ["any", "all"],
    ["int", "float", "round", "str"],
    ["list", "tuple", "set", "sorted"],
    ["sorted", "reversed"],
    ["append", "extend", "add"],
    ["keys", "values", "items"],
    ["upper", "lower", "capitalize"],
    ["pop", "remove"],
    ["index", "count", "find", "rfind"],
    ["startswith", "endswith"],
    ["strip", "lstrip", "rstrip"],
    ["floor", "ceil"],
    ["sort", "reverse"],
    ["isupper", "islower"],
    ["isalpha", "isdigit", "isalnum"],
    ["get", "pop", "setdefault"],
    ["ord", "chr"],
]
_METHODES = {nom for nature in (list, dict, str, set) for nom in dir(nature)}
METHODES_SANS_RESULTAT = frozenset(
    ["sort", "reverse", "append", "extend", "insert", "remove", "clear", "update", "add"]
)
VALEURS_VIDES = ("0", "[]", '""', "{}", "()", "None", "False", "True", "1", "-1")
VIDES_ECRITS: dict[str, Any] = {
    **{"0": 0, '""': "", "''": "", "[]": [], "()": (), "{}": {}},
    **{"list()": [], "tuple()": (), "dict()": {}, "set()": set()},
}


def retouches_d_expression(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    for natures, retoucher in _RETOUCHES_PAR_NATURE:
        if isinstance(noeud, natures):
            for retouche in retoucher(texte, noeud):
                if retouche.faute is not BORNE_DECALEE or not _parcourt_tout(texte, retouche.noeud):
                    yield retouche


def indice_de(noeud: ast.Subscript) -> Any:
    # Python 3.8 enveloppe l’indice dans un nœud `Index`.
    tranche: Any = noeud.slice
    return tranche.value if type(tranche).__name__ == "Index" else tranche


def _porteur(texte: Texte, noeud: ast.AST) -> Any:
    parent = texte.parents[noeud]
    return texte.parents[parent] if type(parent).__name__ in ("Index", "Slice") else parent


def _entier(noeud: Any) -> int | None:
    if isinstance(noeud, ast.UnaryOp) and isinstance(noeud.op, ast.USub):
        oppose = _entier(noeud.operand)
        return None if oppose is None else -oppose
    valeur = noeud.value if isinstance(noeud, ast.Constant) else None
    return valeur if type(valeur) is int else None


def _est_lue(noeud: Any) -> bool:
    return isinstance(getattr(noeud, "ctx", ast.Load()), ast.Load)


def _est_une_valeur(texte: Texte, noeud: Any) -> bool:
    return _est_lue(noeud) and getattr(texte.parents[noeud], "func", None) is not noeud


def _disponibles(texte: Texte, lecture: Any) -> list[str]:
    """Les variables qui peuvent déjà avoir une valeur à cet endroit."""
    boucles = [a for a in texte.ancetres(lecture) if isinstance(a, (ast.For, ast.While))]
    fin = boucles[-1].end_lineno if boucles else texte.englobant(lecture, ast.stmt).end_lineno
    ecrites = {n.id for n in texte.de_type(ast.Name) if not _est_lue(n) and n.lineno <= fin}
    return [nom for nom in texte.variables if nom in ecrites or nom in texte.parametres]


def _parcourt_tout(texte: Texte, noeud: Any) -> bool:
    """Un `range(len(t))` dont l’indice sert tel quel : personne ne l’écrit par étourderie."""
    boucle = texte.parents.get(noeud)
    entier = re.fullmatch(r"range\((?:0, *)?len\((\w+)\)\)", texte.de(noeud))
    if not isinstance(boucle, ast.For) or not entier:
        return False
    calculs, indice = texte.de_type(ast.BinOp, dans=boucle), texte.de(boucle.target)
    indices = [c for c in calculs if indice in (texte.de(c.left), texte.de(c.right))]
    bout_a_part = re.search(rf"\b{entier[1]}\[(0|-1)\]", texte.entre(0, texte.bornes(boucle)[0]))
    return not indices and not bout_a_part


def _autre_signe(
    texte: Texte, gauche: ast.AST, droite: ast.AST, ancien: str, nouveau: str
) -> tuple[int, int, str]:
    debut, fin = texte.bornes(gauche)[1], texte.bornes(droite)[0]
    motif = r"\s*" + re.escape(ancien).replace(r"\ ", r"\s+") + r"\s*"
    return debut, fin, re.sub(motif, f" {nouveau} ", texte.entre(debut, fin), count=1)


def _echanger(texte: Texte, noeud: Any, un: ast.AST, autre: ast.AST, poids: float) -> Retouche:
    coupes = (*texte.bornes(un), texte.de(autre)), (*texte.bornes(autre), texte.de(un))
    return texte.retouche(noeud, ORDRE_DES_VALEURS, poids, *coupes)


def _faute_de_nombre(texte: Texte, noeud: Any, sinon: Piege) -> tuple[Piege, Any]:
    """La faute et le nœud à montrer quand un nombre est faux : cela dépend d’où il sert."""
    calcul = noeud
    while isinstance(texte.parents[calcul], ast.BinOp):
        calcul = texte.parents[calcul]
    porteur = _porteur(texte, calcul)
    if nom_appele(porteur) == "range" or isinstance(texte.parents[calcul], ast.Slice):
        return BORNE_DECALEE, porteur
    if isinstance(porteur, ast.Subscript) and porteur.value is not calcul:
        return MAUVAISE_POSITION, porteur
    if nom_appele(porteur) in ("pop", "insert") and porteur.args[:1] == [calcul]:
        return MAUVAISE_POSITION, porteur
    if sinon is DECALAGE_DE_UN:
        return sinon, calcul
    if isinstance(porteur, ast.Return) and calcul is noeud:
        return VALEUR_RENVOYEE, porteur
    if _est_une_initialisation(texte, porteur) and calcul is noeud:
        return VALEUR_DE_DEPART, porteur
    return sinon, noeud


def _est_une_initialisation(texte: Texte, instruction: Any) -> bool:
    """Une affectation dont une boucle, plus bas, reprend la variable."""
    cible = instruction.targets[0] if isinstance(instruction, ast.Assign) else None
    return isinstance(cible, ast.Name) and any(
        nom.id == cible.id
        for boucle in texte.de_type(ast.For, ast.While)
        if boucle.lineno > instruction.lineno
        for nom in texte.de_type(ast.Name, dans=boucle)
    )


def _retoucher_comparaison(texte: Texte, noeud: ast.Compare) -> Iterator[Retouche]:
    cotes = [noeud.left, *noeud.comparators]
    sans_espoir = texte.compare_sans_espoir(noeud)
    ordonnes = cotes if isinstance(noeud.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)) else []
    for cote in (c for c in ordonnes if isinstance(c, ast.Name) and "NoneType" in texte.natures(c)):
        for garde in (f"{cote.id} is None or", f"{cote.id} is not None and"):
            yield texte.remplacer(noeud, f"({garde} {texte.de(noeud)})", TEST_DE_NONE, 10.5)
    for gauche, operateur, droite in zip(cotes, noeud.ops, cotes[1:]):
        signe = _SIGNES[type(operateur)]
        for faute, poids, couples in _COMPARAISONS_VOISINES:
            for couple in couples.split():
                ancien, nouveau = couple.replace("_", " ").split(":")
                if ancien == signe:
                    coupe = _autre_signe(texte, gauche, droite, ancien, nouveau)
                    if not sans_espoir:
                        yield texte.retouche(noeud, faute, poids, coupe)
                    elif nouveau.endswith("in"):
                        yield texte.retouche(noeud, COMPARAISON_DE_TYPES, 10, coupe)
        if signe.endswith("in"):
            yield _echanger(texte, noeud, gauche, droite, 5)
            if texte.peut_etre(droite, {"dict"}):
                valeurs = f"{texte.atome(droite)}.values()"
                yield texte.remplacer(droite, valeurs, ELEMENT_OU_POSITION, 6)
            continue
        seuil = _entier(droite)
        if seuil is not None and len(cotes) == 2:
            for autre in (f"{s} {seuil + e}" for s in ("==", "!=") for e in (-1, 1)):
                yield texte.remplacer(noeud, f"{texte.de(gauche)} {autre}", AUTRE_COMPARAISON, 4.4)
        if texte.de(gauche) in texte.parametres and texte.de(droite) in VIDES_ECRITS:
            coupes = [(*texte.bornes(gauche), f"len({texte.de(gauche)})")]
            yield texte.retouche(noeud, CAS_VIDE, 6, *coupes, (*texte.bornes(droite), "0"))
        tables = texte.peut_etre(gauche, COLLECTIONS) and texte.peut_etre(droite, COLLECTIONS)
        for modele in ("{}[0]", "{}[1]", "{}[-1]", "len({})") if tables else ():
            coupes = [(*texte.bornes(c), modele.format(texte.atome(c))) for c in (gauche, droite)]
            yield texte.retouche(noeud, TOUT_POUR_PARTIE, 6, *coupes)
        if isinstance(gauche, ast.Subscript) and isinstance(droite, ast.Subscript):
            indices = [indice_de(gauche), indice_de(droite)]
            for rang in "01" if all(_entier(i) is not None for i in indices) else "":
                coupes = [(*texte.bornes(indice), rang) for indice in indices]
                yield texte.retouche(gauche, MAUVAISE_POSITION, 6, *coupes)


def _retoucher_connecteur(texte: Texte, noeud: ast.BoolOp) -> Iterator[Retouche]:
    signe, termes = _SIGNES[type(noeud.op)], noeud.values
    for gauche, droite in zip(termes, termes[1:]):
        coupe = _autre_signe(texte, gauche, droite, signe, "or" if signe == "and" else "and")
        yield texte.retouche(noeud, CONDITION_COMPOSEE, 8, coupe)
        yield _echanger(texte, noeud, gauche, droite, 4)
        if isinstance(gauche, ast.Compare) and not isinstance(droite, (ast.Compare, ast.BoolOp)):
            entiere = f"{texte.de(gauche.left)} {_SIGNES[type(gauche.ops[0])]} {texte.de(droite)}"
            yield texte.remplacer(droite, entiere, COMPARAISON_INCOMPLETE, 10, noeud)
        if isinstance(droite, ast.Compare) and isinstance(gauche, (ast.Name, ast.Constant)):
            suite = texte.entre(texte.bornes(droite.left)[1], texte.bornes(droite)[1])
            yield texte.remplacer(
                gauche, texte.de(gauche) + suite, COMPARAISON_INCOMPLETE, 9, noeud
            )
    for terme in termes:
        autres = (texte.de(t) for t in termes if t is not terme)
        yield texte.remplacer(noeud, f" {signe} ".join(autres), CONDITION_EN_TROP, 6.2, terme)


def _retoucher_condition(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent = texte.parents[noeud]
    if isinstance(noeud, ast.UnaryOp) and isinstance(noeud.op, ast.Not):
        yield texte.remplacer(noeud, texte.de(noeud.operand), CONDITION_CONTRAIRE, 8)
    elif (
        getattr(parent, "test", None) is noeud
        or isinstance(parent, ast.BoolOp)
        or noeud in getattr(parent, "ifs", ())
    ) and not isinstance(noeud, ast.Compare):
        yield texte.remplacer(noeud, f"not {texte.atome(noeud)}", CONDITION_CONTRAIRE, 7)


def _retoucher_operation(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    signe = _SIGNES.get(type(noeud.op), "")
    cumul = isinstance(noeud, ast.AugAssign)
    gauche, droite = (noeud.target, noeud.value) if cumul else (noeud.left, noeud.right)
    for rang, autre in enumerate(_OPERATIONS_VOISINES.get(signe, "").split()):
        coupe = _autre_signe(texte, gauche, droite, signe + "=" * cumul, autre + "=" * cumul)
        yield texte.retouche(noeud, MAUVAISE_OPERATION, 5 if rang else 7.5, coupe)
    if cumul:
        return
    if signe != "*":
        yield _echanger(texte, noeud, gauche, droite, 5)
    if _entier(droite) == 1 and signe in ("+", "-"):
        faute, montre = _faute_de_nombre(texte, noeud, DECALAGE_DE_UN)
        yield texte.remplacer(noeud, texte.de(gauche), faute, 8, montre)
    for reste in (gauche, droite):
        constante = isinstance(droite if reste is gauche else gauche, ast.Constant)
        yield texte.remplacer(noeud, texte.atome(reste), TERME_EN_TROP, 6 if constante else 3)
    if isinstance(gauche, ast.BinOp) and type(gauche.op) is not type(noeud.op):
        groupe = f"({texte.de(gauche.right)} {signe} {texte.de(droite)})"
        priorite = f"{texte.atome(gauche.left)} {_SIGNES.get(type(gauche.op))} {groupe}"
        yield texte.remplacer(noeud, priorite, PRIORITE_DES_OPERATIONS, 5)
    if isinstance(droite, ast.BinOp) and type(droite.op) is not type(noeud.op):
        groupe = f"({texte.de(gauche)} {signe} {texte.de(droite.left)})"
        priorite = f"{groupe} {_SIGNES.get(type(droite.op))} {texte.atome(droite.right)}"
        yield texte.remplacer(noeud, priorite, PRIORITE_DES_OPERATIONS, 5)


def _decaler(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent = texte.parents[noeud]
    if not _est_une_valeur(texte, noeud) or not texte.peut_etre(noeud, NOMBRES):
        return
    faute, montre = _faute_de_nombre(texte, noeud, DECALAGE_DE_UN)
    dans_un_calcul = isinstance(parent, ast.BinOp)
    if faute is not DECALAGE_DE_UN and not dans_un_calcul:
        poids = 7.0 if faute is BORNE_DECALEE else 5.0
    elif nom_appele(noeud) == "len" or isinstance(parent, ast.Return):
        poids = 4.5
    elif isinstance(parent, (ast.Compare, ast.Assign, ast.AugAssign)) or dans_un_calcul:
        poids = 2.5
    else:
        return
    for ecart in ("+", "-"):
        decale = f"{texte.de(noeud)} {ecart} 1"
        yield texte.remplacer(
            noeud, f"({decale})" if dans_un_calcul else decale, faute, poids, montre
        )


def _retoucher_constante(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent, entier, ecrit = texte.parents[noeud], _entier(noeud), texte.de(noeud)
    vide = ecrit in VIDES_ECRITS and not isinstance(noeud, ast.Constant)
    if isinstance(parent, ast.Expr) or _entier(parent) is not None:
        return
    if getattr(parent, "arg", "") == "reverse":
        return
    if isinstance(noeud, ast.List) and noeud.elts and _est_une_initialisation(texte, parent):
        yield texte.remplacer(noeud, "[]", VALEUR_DE_DEPART, 6, parent)
    if entier is None and not vide and not isinstance(noeud, ast.Constant):
        return
    valeur = getattr(noeud, "value", ...)
    faute, montre = _faute_de_nombre(texte, noeud, MAUVAISE_CONSTANTE)
    autres: dict[str, float] = {}
    if isinstance(parent, (ast.Return, ast.Assign, ast.AugAssign, ast.Compare, ast.IfExp)):
        autres.update(dict.fromkeys(texte.variables, 3 - isinstance(parent, ast.Compare)))
    if faute in (VALEUR_RENVOYEE, VALEUR_DE_DEPART):
        autres.update({m.format(p): 3.5 for p in texte.parametres for m in ("len({})", "{}[0]")})
    if faute is VALEUR_DE_DEPART and entier is not None:
        autres.update({'float("inf")': 4, '-float("inf")': 4})
    if isinstance(parent, (ast.Return, ast.Assign)) or vide or valeur is None:
        autres.update(dict.fromkeys(VALEURS_VIDES, 5 if vide or entier is None else 4))
    if entier is not None:
        autres.update({"0": 5, "1": 5, str(-entier): 5, str(entier + 1): 7, str(entier - 1): 7})
    elif isinstance(valeur, bool):
        autres[str(not valeur)] = 8
        for cumul in texte.de_type(ast.AugAssign) if isinstance(parent, ast.Return) else ():
            autres.update({f"{texte.de(cumul.target)} {t}": 3.4 for t in ("== 1", "> 0", "== 0")})
    elif isinstance(valeur, str):
        proches = (valeur.lower(), valeur.upper(), valeur.strip(), valeur + " ", "", " ")
        ailleurs = [c.value for c in texte.de_type(ast.Constant) if isinstance(c.value, str)]
        autres.update({repr(autre): 4.5 for autre in (*proches, *ailleurs) if len(autre) < 30})
        if valeur in (*texte.variables, "True", "False", "None") or valeur.isdigit():
            yield texte.remplacer(noeud, valeur, GUILLEMETS, 9)
    for autre, poids in autres.items():
        ancienne = VIDES_ECRITS[ecrit] if vide else valeur if entier is None else entier
        type_change = type(VIDES_ECRITS.get(autre, ancienne)) is not type(ancienne)
        if faute is VALEUR_DE_DEPART and type_change and not isinstance(ancienne, (float, bool)):
            yield texte.remplacer(noeud, autre, TYPE_DE_DEPART, 7, montre)
        else:
            yield texte.remplacer(noeud, autre, faute, poids, montre)


def _retoucher_nom(texte: Texte, noeud: ast.Name) -> Iterator[Retouche]:
    nom, parent = noeud.id, texte.parents[noeud]
    appele = getattr(parent, "func", None) is noeud
    etranger = nom not in texte.variables
    if appele or (etranger and isinstance(parent, ast.keyword) and hasattr(builtins, nom)):
        return
    proches = difflib.get_close_matches(nom, texte.variables, 3, 0.7) if etranger else []
    # Comparer une variable à elle-même ne réparerait rien qu’un autre geste ne dise mieux.
    cotes = (
        map(texte.de, [parent.left, *parent.comparators]) if isinstance(parent, ast.Compare) else ()
    )
    voisins = [nom, *cotes]
    passe = isinstance(parent, ast.Call) and nom in texte.parametres
    boucle = texte.englobant(noeud, ast.For) if passe else None
    delaissees = {texte.de(boucle.target)} if boucle and noeud.lineno > boucle.lineno else set()
    delaissees -= {n.id for n in texte.de_type(ast.Name) if n.lineno == noeud.lineno}
    faute = NOM_ETRANGER if etranger and texte.natures(noeud) else MAUVAISE_VARIABLE
    for autre in _disponibles(texte, noeud) if _est_lue(noeud) else texte.variables:
        if autre not in voisins and (_est_lue(noeud) or autre not in texte.parametres):
            oubliee = not texte.lectures[autre if _est_lue(noeud) else nom]
            poids = (4.5 if _est_lue(noeud) else 3.5) + 3 * (etranger or oubliee)
            # On confond surtout deux variables de même type.
            poids += 2 * (autre in proches) + bool(texte.natures(noeud) & texte.natures(autre))
            # Un calcul qui, dans une boucle, ne dépend pas du tour.
            poids += 3.5 * (autre in delaissees and texte.natures(noeud) == texte.natures(autre))
            yield texte.remplacer(noeud, autre, faute, min(poids, 10))
    memes = [n for n in texte.de_type(ast.Name) if n.id == nom]
    memes = [meme for meme in memes if etranger or meme.lineno == noeud.lineno]
    for autre in texte.variables if memes[1:] and memes[0] is noeud else ():
        coupes = [(*texte.bornes(meme), autre) for meme in memes]
        yield texte.retouche(noeud, faute, 4 + 4 * etranger, *coupes)
    for inconnu in () if _est_lue(noeud) else texte.lectures:
        if inconnu not in texte.variables and not hasattr(builtins, inconnu):
            yield texte.remplacer(
                noeud, inconnu, MAUVAISE_VARIABLE, 3.5 if texte.lectures[nom] else 7
            )
    if etranger:
        yield texte.remplacer(noeud, repr(nom), GUILLEMETS, 6)
    elif _est_lue(noeud):
        # Ce que le programme lit déjà ailleurs avec ce nom, ou ce qu’il parcourt.
        lus = [s for s in texte.de_type(ast.Subscript) if s is not _porteur(texte, noeud)]
        tables = [*texte.parametres, *(texte.de(s.value) for s in lus)]
        deja_lus = {texte.de(s) for s in lus}
        indexables = {"dict", *(SEQUENCES if texte.peut_etre(noeud, NOMBRES) else ())}
        tables = [table for table in tables if table != nom and texte.peut_etre(table, indexables)]
        for lecture in dict.fromkeys(f"{table}[{nom}]" for table in tables):
            yield texte.remplacer(
                noeud, lecture, ELEMENT_OU_POSITION, 3 + 2 * (lecture in deja_lus)
            )
        for boucle in (b for b in texte.de_type(ast.For) if texte.de(b.target) == nom):
            if isinstance(boucle.iter, ast.Name) and isinstance(parent, (ast.Return, ast.Assign)):
                position = f"{boucle.iter.id}.index({nom})"
                yield texte.remplacer(noeud, position, ELEMENT_OU_POSITION, 5)
        for lecture in (s for s in lus if texte.de(s.value) == nom):
            yield texte.remplacer(noeud, texte.de(lecture), TOUT_POUR_PARTIE, 4)


def _changer_de_forme(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    parent = texte.parents[noeud]
    if not _est_une_valeur(texte, noeud):
        return
    ecrit, atome = texte.de(noeud), texte.atome(noeud)
    ajoute = isinstance(parent, (ast.AugAssign, ast.BinOp)) and isinstance(parent.op, ast.Add)
    if isinstance(noeud, (ast.List, ast.Tuple)):
        for variable in _disponibles(texte, noeud) if ajoute and not noeud.elts else ():
            yield texte.remplacer(noeud, f"[{variable}]", MAUVAISE_VALEUR, 6)
        elements = ", ".join(map(texte.de, noeud.elts))
        for forme in (f"[{elements}]", f"({elements},)", f"({elements})") if elements else ():
            yield texte.remplacer(noeud, forme, FORME_DE_LA_VALEUR, 6)
    elif isinstance(noeud, (ast.Name, ast.Subscript, ast.Call)) and not isinstance(
        parent, ast.Expr
    ):
        for modele in ("{}[0]", "{}[1]", "len({})"):
            if texte.peut_etre(noeud, SEQUENCES if "[" in modele else COLLECTIONS):
                yield texte.remplacer(noeud, modele.format(atome), TOUT_POUR_PARTIE, 3)
    if ajoute or isinstance(parent, (ast.Assign, ast.Return)):
        for modele in ("[{}]", "({},)", "str({})", "int({})", "list({})", "tuple({})"):
            seul = ajoute and modele == "[{}]"
            faute, poids = (ELEMENT_POUR_LISTE, 6) if seul else (FORME_DE_LA_VALEUR, 4)
            yield texte.remplacer(noeud, modele.format(ecrit), faute, poids)
    if isinstance(parent, ast.Return):
        for modele in ('"".join({})', "bool({})", "dict({})", "set({})"):
            yield texte.remplacer(noeud, modele.format(ecrit), FORME_DE_LA_VALEUR, 4)
        for forme in (f"{atome}[::-1]", f"sorted({ecrit})") * texte.peut_etre(noeud, SEQUENCES):
            yield texte.remplacer(noeud, forme, ORDRE_DU_RESULTAT, 3.5)
        yield texte.remplacer(noeud, f"not {atome}", VALEUR_RENVOYEE, 4, parent)


def _remplacer_la_valeur(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    """Une variable, ou un calcul que le programme fait ailleurs, à la place de cette valeur."""
    parent = texte.parents[noeud]
    if not _est_une_valeur(texte, noeud) or (
        getattr(parent, "value", None) is noeud
        and isinstance(parent, (ast.Expr, ast.Subscript, ast.Attribute))
    ):
        return
    racine = noeud.value if isinstance(noeud, ast.Subscript) else noeud
    etrangere = (
        isinstance(racine, ast.Name) and racine.id not in texte.variables and texte.natures(racine)
    )
    disponibles = _disponibles(texte, noeud)
    autres = [] if isinstance(noeud, ast.Name) else list(disponibles)
    for calcul in texte.de_type(ast.Subscript, ast.Call):
        cites = {nom.id for nom in texte.de_type(ast.Name, dans=calcul)} & set(texte.variables)
        agit = nom_appele(calcul) in ("print", "input", "range", "pop", *METHODES_SANS_RESULTAT)
        if (
            cites
            and cites <= set(disponibles)
            and not agit
            and noeud not in texte.de_type(ast.expr, dans=calcul)
        ):
            autres.append(texte.de(calcul))
    if etrangere and texte.peut_etre(noeud, NOMBRES):
        tables = [p for p in texte.parametres if texte.peut_etre(p, SEQUENCES)]
        autres += [
            f"{table}.count({v})"
            for table in tables
            for v in disponibles
            if v not in texte.parametres
        ]
    for autre in dict.fromkeys(autres):
        if etrangere:
            yield texte.remplacer(noeud, autre, NOM_ETRANGER, 8.5, racine)
        else:
            yield texte.remplacer(noeud, autre, MAUVAISE_VALEUR, 3.2)


def _retoucher_p_uplet(texte: Texte, noeud: ast.Tuple) -> Iterator[Retouche]:
    for un, autre in zip(noeud.elts[:3], noeud.elts[1:]):
        yield _echanger(texte, noeud, un, autre, 6)


def _retoucher_crochets(texte: Texte, noeud: ast.Subscript) -> Iterator[Retouche]:
    table, indice = texte.atome(noeud.value), indice_de(noeud)
    # `t[1:]` ou `t[0]` pour `t` : une position écrite en toutes lettres a pu être ajoutée à tort.
    ecrite = isinstance(indice, ast.Slice) or _entier(indice) is not None
    yield texte.remplacer(noeud, table, PARTIE_POUR_TOUT, 5.5 if ecrite else 4)
    if isinstance(indice, ast.Slice):
        for borne in filter(None, (indice.lower, indice.upper)):
            yield texte.remplacer(borne, "", BORNE_DECALEE, 5, noeud)
        if indice.step is not None:
            yield texte.remplacer(indice.step, "", ORDRE_DU_RESULTAT, 7.5, noeud)
        if (indice.lower is None) != (indice.upper is None):
            seule = texte.de(indice.lower or indice.upper or noeud)
            autre_cote = f"{table}[:{seule}]" if indice.lower else f"{table}[{seule}:]"
            yield texte.remplacer(noeud, autre_cote, BORNE_DECALEE, 6)
    elif _est_lue(noeud) and hasattr(indice, "lineno"):
        yield texte.remplacer(noeud, texte.atome(indice), ELEMENT_OU_POSITION, 4)


def _retoucher_appel(texte: Texte, noeud: ast.Call) -> Iterator[Retouche]:
    nom, arguments = nom_appele(noeud), noeud.args
    fin_du_nom, fin = texte.bornes(noeud.func)[1], texte.bornes(noeud)[1]
    for soeur in (s for f in _FONCTIONS_SOEURS if nom in f for s in f if s != nom):
        poids = 8 if {nom, soeur} == {"min", "max"} else 6
        coupe = (fin_du_nom - len(nom), fin_du_nom, soeur)
        yield texte.retouche(noeud, MAUVAISE_FONCTION, poids, coupe)
    for un, autre in zip(arguments, arguments[1:]):
        yield _echanger(texte, noeud, un, autre, 6)
    objet = noeud.func.value if isinstance(noeud.func, ast.Attribute) else None
    seul = isinstance(texte.parents[noeud], ast.Expr)
    for reste in filter(None, [objet or (arguments[0] if len(arguments) == 1 else None)]):
        if not seul and nom != "range":
            yield texte.remplacer(noeud, texte.atome(reste), TERME_EN_TROP, 4)
    ecrits = [texte.de(argument) for argument in arguments]
    for ecrit in ecrits if nom in ("min", "max") and len(ecrits) == 2 else ():
        yield texte.remplacer(noeud, ecrit, TERME_EN_TROP, 5)
    if nom in ("sort", "sorted", "min", "max"):
        options = {str(option.arg): texte.de(option.value) for option in noeud.keywords}
        criteres = [{"key": cle} for cle in ("lambda e: e[1]", "lambda e: e[0]", "len", "None")]
        for choix in ({"reverse": "True"}, {"reverse": "False"}, *criteres):
            nommes = [f"{cle}={valeur}" for cle, valeur in {**options, **choix}.items()]
            coupe = (fin_du_nom, fin, f"({', '.join(ecrits + nommes)})")
            faute = ORDRE_DU_RESULTAT if nom.startswith("sort") else TOUT_POUR_PARTIE
            yield texte.retouche(noeud, faute, 7, coupe)
    elif nom == "range":
        for bornes in (["1", *ecrits], ecrits[1:], ecrits[:2], [*ecrits, "-1"]):
            if len(bornes) != len(ecrits):
                yield texte.remplacer(noeud, f"range({', '.join(bornes)})", BORNE_DECALEE, 6)
    elif nom == "pop" and len(ecrits) < 2:
        coupe = (fin_du_nom, fin, "()" if ecrits else "(0)")
        yield texte.retouche(noeud, MAUVAISE_POSITION, 6, coupe)
    elif nom == "get" and len(ecrits) == 1:
        yield texte.retouche(noeud, TEST_OUBLIE, 6, (fin - 1, fin, ", 0)"))
    elif nom == "append" and objet is not None and ecrits:
        en_tete = f"{texte.de(objet)}.insert(0, {ecrits[0]})"
        yield texte.remplacer(noeud, en_tete, ORDRE_DU_RESULTAT, 3.5)
    elif nom == "insert" and objet is not None and ecrits:
        yield texte.remplacer(
            noeud, f"{texte.de(objet)}.append({ecrits[-1]})", ORDRE_DU_RESULTAT, 9
        )
    if objet is not None and nom in METHODES_SANS_RESULTAT and not seul:
        yield from _separer_l_appel(texte, noeud, objet)


def _separer_l_appel(texte: Texte, appel: ast.Call, objet: ast.expr) -> Iterator[Retouche]:
    instruction = texte.englobant(appel, ast.stmt)
    marge, debut = texte.marge(instruction), texte.etendue(instruction)[0]
    cibles = [texte.de(cible) for cible in getattr(instruction, "targets", ())]
    if cibles == [texte.de(objet)] and instruction.value is appel:
        yield texte.remplacer(instruction, texte.de(appel), RESULTAT_NONE, 10, appel)
    elif marge is not None and isinstance(objet, (ast.Name, ast.Subscript)):
        avant = (debut, debut, f"{marge}{texte.de(appel)}\n")
        yield texte.retouche(
            appel, RESULTAT_NONE, 10, avant, (*texte.bornes(appel), texte.de(objet))
        )


def _retoucher_attribut(texte: Texte, noeud: ast.Attribute) -> Iterator[Retouche]:
    if getattr(texte.parents[noeud], "func", None) is noeud:
        return
    if noeud.attr in _METHODES and _est_lue(noeud):
        yield texte.remplacer(noeud, f"{texte.de(noeud)}()", APPEL_NON_FAIT, 10)
    objet = texte.de(noeud.value)
    for voisin in (a for a in texte.de_type(ast.Attribute) if texte.de(a.value) == objet):
        yield texte.remplacer(noeud, texte.de(voisin), MAUVAISE_VARIABLE, 4.5)
    yield texte.remplacer(noeud, noeud.attr, MAUVAISE_VARIABLE, 4.5)


def _retoucher_attribut_oublie(texte: Texte, noeud: ast.Name) -> Iterator[Retouche]:
    for attribut in texte.de_type(ast.Attribute):
        if attribut.attr == noeud.id:
            yield texte.remplacer(noeud, texte.de(attribut), MAUVAISE_VARIABLE, 7)


def _retoucher_parcours(texte: Texte, boucle: Any) -> Iterator[Retouche]:
    parcouru = boucle.iter
    ecrit, atome = texte.de(parcouru), texte.atome(parcouru)
    formes = [f"{atome}.items()", f"{atome}.values()"] * texte.peut_etre(parcouru, {"dict"})
    formes += [f"range({ecrit})"] * texte.peut_etre(parcouru, NOMBRES)
    if nom_appele(parcouru) != "range":
        couples = isinstance(boucle.target, ast.Tuple)
        formes += [f"enumerate({ecrit})" if couples else f"range(len({ecrit}))"]
    formes += re.findall(r"^range\((?:0, *)?len\((\w+)\)\)$", ecrit)
    for forme in formes:
        yield texte.remplacer(parcouru, forme, MAUVAIS_PARCOURS, 7)
    # Trier d’abord les données fait réussir par hasard bien des programmes faux.
    for forme in (
        (f"reversed({ecrit})", f"sorted({ecrit})") if ecrit not in texte.parametres else ()
    ):
        yield texte.remplacer(parcouru, forme, ORDRE_DU_RESULTAT, 3)
    bout_a_part = re.search(rf"\b{re.escape(ecrit)}\[(0|-1)\]", texte.definition.texte)
    for tranche in ("[1:]", "[:-1]") if bout_a_part else ():
        yield texte.remplacer(parcouru, atome + tranche, BORNE_DECALEE, 3)
    if isinstance(parcouru, ast.Name) and isinstance(boucle, ast.For) and texte.lectures[ecrit] > 1:
        yield texte.remplacer(parcouru, f"list({ecrit})", MODIFIEE_EN_BOUCLE, 10)


_CALCULS = (ast.Name, ast.Call, ast.Subscript, ast.BinOp, ast.Attribute)
_RETOUCHES_PAR_NATURE: list[tuple[Any, Callable[[Texte, Any], Iterator[Retouche]]]] = [
    (ast.Compare, _retoucher_comparaison),
    (ast.BoolOp, _retoucher_connecteur),
    (ast.expr, _retoucher_condition),
    ((ast.BinOp, ast.AugAssign), _retoucher_operation),
    (_CALCULS, _decaler),
    (ast.expr, _retoucher_constante),
    (ast.Name, _retoucher_nom),
    (ast.Name, _retoucher_attribut_oublie),
    ((*_CALCULS, ast.List, ast.Tuple, ast.ListComp), _changer_de_forme),
    ((ast.Name, ast.Subscript, ast.Call, ast.List), _remplacer_la_valeur),
    (ast.Tuple, _retoucher_p_uplet),
    (ast.Subscript, _retoucher_crochets),
    (ast.Call, _retoucher_appel),
    (ast.Attribute, _retoucher_attribut),
    ((ast.For, ast.comprehension), _retoucher_parcours),
]


# ==================================================================================================
# Trouve la condition fautive en la forçant à répondre autrement, à quelques passages.

import ast
from itertools import combinations
from typing import Any, Sequence


MAUVAISE_DECISION = Piege(
    "mauvaise-decision",
    "Une condition qui décide mal",
    "Dans cet essai, la condition `{extrait}` est toujours {constat}. Si elle répondait le "
    "contraire {quand}, le résultat serait le bon.",
    "Regardez dans le pas-à-pas les valeurs qu’elle teste à ce moment : pose-t-elle la bonne "
    "question ?",
    "Évaluer une condition à la main, sur un exemple.",
)
_PASSAGES_FORCES, _ESSAIS_FORCES = 7, 3


def decision_fautive(banc: Banc, faux: Sequence[Essai]) -> Diagnostic | None:
    """La seule condition qui, forcée, répare chacun des plus petits essais manqués."""
    essais = [essai for essai in faux if not essai.cas.vides][:_ESSAIS_FORCES]
    trace = banc.trace(essais[0]) if essais else None
    # Un seul passage inversé change un booléen, d’où que vienne la faute.
    if trace is None or not trace.complete or isinstance(essais[0].attendu, bool):
        return None
    tests = [(t, test) for t in banc.textes[:1] for test in t.de_type(ast.If, ast.While)]
    trouvees = list(filter(None, (_cause(banc, *test, essais, trace) for test in tests)))
    return trouvees[0] if len(trouvees) == 1 and banc.budget > 0 else None


def _cause(
    banc: Banc, texte: Texte, test: Any, essais: Sequence[Essai], trace: Trace
) -> Diagnostic | None:
    ligne = texte.ligne(test)
    fois, vraie = next(((p.fois, p.vraie) for p in trace.passages if p.ligne == ligne), (0, 0))
    # Forcer une condition qui varie compense trop facilement une faute commise ailleurs.
    figee = fois > 1 and vraie in (0, fois)
    rangs = _a_inverser(banc, texte, test, essais[0], fois) if figee else ()
    if not (rangs and all(_a_inverser(banc, texte, test, e, _PASSAGES_FORCES) for e in essais[1:])):
        return None
    constat, quand = "vraie" if vraie else "fausse", _en_francais(rangs)
    piege = preciser(
        MAUVAISE_DECISION, extrait=texte.extrait(test.test), constat=constat, quand=quand
    )
    return Diagnostic(piege, essais[0], ligne)


def _a_inverser(banc: Banc, texte: Texte, test: Any, essai: Essai, fois: int) -> Sequence[int]:
    forcee = f"(bool({texte.de(test.test)}) != next(__inverses__, False))"
    retouche = texte.remplacer(test.test, forcee, MAUVAISE_DECISION, 0)
    definitions = [autre.retouchee([retouche]) for autre in banc.textes]
    passages = range(min(fois, _PASSAGES_FORCES))
    for nombre in (1, 2, 3):
        choix = list(combinations(passages, nombre))
        consignes = (f"__inverses__ = iter({[p in rangs for p in passages]})" for rangs in choix)
        variantes = [[*definitions, Definition("<décision>", 1, c)] for c in consignes]
        for rangs, rejeux in zip(choix, banc.essayer(variantes, [essai.cas])):
            if rejeux and rejeux[0].essai.exact:
                return rangs
    return ()


def _en_francais(rangs: Sequence[int]) -> str:
    *premiers, dernier = (str(rang + 1) for rang in rangs)
    if not premiers:
        return f"à son passage numéro {dernier}"
    return f"à ses passages numéro {', '.join(premiers)} et {dernier}"


# ==================================================================================================
# Dit en quoi un résultat diffère de celui que l’on attend, quand tous les essais s’accordent.

import re
from collections import Counter
from dataclasses import replace
from typing import Any, Sequence


_A_REVOIR = "Comparer le résultat obtenu au résultat attendu, élément par élément."
ELEMENTS_EN_DESORDRE = Piege(
    "elements-en-desordre",
    "Les bons éléments, dans le désordre",
    "Le résultat contient les bons éléments, mais `{element}` arrive avant `{autre}`, qui devrait "
    "le précéder.",
    "Cherchez dans le pas-à-pas le moment où leur ordre se décide : selon quel critère ?",
    _A_REVOIR,
)
ELEMENTS_PERDUS = Piege(
    "elements-perdus",
    "Des éléments perdus en route",
    "Le résultat ne contient rien de trop, mais il perd des éléments : ici, il manque `{element}`.",
    "Cherchez dans le pas-à-pas le moment où cet élément aurait dû être gardé.",
    _A_REVOIR,
)
ELEMENTS_EN_TROP = Piege(
    "elements-en-trop",
    "Des éléments en trop",
    "Le résultat contient tout ce qu’il faut, mais garde des éléments de trop : ici, `{element}`.",
    "Cherchez dans le pas-à-pas le moment où cet élément aurait dû être écarté.",
    _A_REVOIR,
)
ELEMENTS_REPETES = Piege(
    "elements-repetes",
    "Des éléments répétés",
    "Des éléments figurent trop de fois dans le résultat : ici, `{element}`.",
    "Cherchez dans le pas-à-pas le moment où cet élément y entre une fois de trop.",
    _A_REVOIR,
)


def difference_commune(banc: Banc, faux: Sequence[Essai]) -> Diagnostic | None:
    pieges = [_difference(essai.obtenu, essai.attendu) for essai in faux]
    premier = pieges[0] if pieges else None
    if premier is None or not all(pieges):
        return None
    if len({piege.code for piege in pieges if piege}) > 1:
        return None
    ligne = _ligne_qui_decide(banc, premier, faux[0])
    cause = premier.cause + " Cela se joue à cette ligne." * bool(ligne)
    return Diagnostic(replace(premier, cause=cause), faux[0], ligne)


def _difference(obtenu: Any, attendu: Any) -> Piege | None:
    if type(obtenu) is not type(attendu):
        return None
    if not isinstance(obtenu, (list, tuple, set, dict)):
        return None
    if isinstance(obtenu, dict) and any(obtenu[c] != attendu[c] for c in obtenu if c in attendu):
        return None
    presents, voulus = Counter(map(repr, obtenu)), Counter(map(repr, attendu))
    manquants, superflus = list(voulus - presents), list(presents - voulus)
    if superflus and all(element in voulus for element in superflus):
        return preciser(ELEMENTS_REPETES, element=_citer(superflus[0]))
    if manquants and superflus:
        return None
    if manquants or superflus:
        piege = ELEMENTS_PERDUS if manquants else ELEMENTS_EN_TROP
        return preciser(piege, element=_citer(min(manquants or superflus)))
    if not isinstance(obtenu, (list, tuple)) or obtenu == attendu:
        return None
    element, autre = next(couple for couple in zip(obtenu, attendu) if couple[0] != couple[1])
    return preciser(ELEMENTS_EN_DESORDRE, element=_citer(repr(element)), autre=_citer(repr(autre)))


def _citer(ecrit: str) -> str:
    return (ecrit if len(ecrit) <= 60 else ecrit[:59] + "…").replace("`", "'")


def _ligne_qui_decide(banc: Banc, piege: Piege, essai: Essai) -> Ligne | None:
    """Là où l’élément cité est ajouté, retiré ou déplacé."""
    trace, cites = banc.trace(essai), piege.cause.split("`")[1::2]
    etats: dict[str, Any] = {}
    ligne = None
    for pas in trace.pas if trace and trace.total == len(trace.pas) else ():
        for variable in (v for v in pas.changes if v.texte[:1] in "[{("):
            places = [_places(element, variable.texte) for element in cites]
            etat = len(places[0]) if len(places) == 1 else all(places) and places[0] < places[1]
            avant, etats[variable.nom] = etats.get(variable.nom, 0), etat
            change = etat < avant if piege.code == ELEMENTS_PERDUS.code else etat > avant
            ligne = pas.ligne if change and pas.issue == "" else ligne
    if ligne is None and trace and trace.retour and piege.code == ELEMENTS_EN_DESORDRE.code:
        return trace.retour if re.search(r"\b(sorted|set|reversed)\(", trace.retour.texte) else None
    return ligne


def _places(element: str, texte: str) -> list[int]:
    return [m.start() for m in re.finditer(rf"(?<![\w.-]){re.escape(element)}(?![\w.])", texte)]


# ==================================================================================================
# Précise une cause avec les valeurs qu’avaient les variables quand l’appel s’est arrêté.

import ast
import contextlib
from dataclasses import replace
from typing import Any


_SANS_VALEUR = (ValueError, SyntaxError, TypeError, LookupError, RecursionError, MemoryError)


def variables_a_l_erreur(banc: Banc, essai: Essai) -> dict[str, str]:
    """Écrites comme en Python. On ne les connaît que dans le premier appel de la fonction."""
    arret, epreuve = essai.incident.ligne if essai.incident else None, banc.epreuve
    trace = banc.trace(essai)
    if arret is None or trace is None or hors_de_la_fonction(arret, epreuve.portrait):
        return {}
    if any(pas.issue == "appelle" and pas.detail == epreuve.nom for pas in trace.pas):
        return {}
    return {variable.nom: variable.texte for variable in trace.variables}


def avec_la_position_absente(piege: Piege, banc: Banc, essai: Essai) -> Piege:
    """Cite l’accès qui sort de sa séquence, s’il est le seul de sa ligne."""
    variables, causes = variables_a_l_erreur(banc, essai), set()
    for texte in banc.textes[:1] if variables and essai.incident else ():
        for acces in texte.de_type(ast.Subscript):
            if essai.incident and _meme_ligne(texte.ligne(acces), essai.incident.ligne):
                with contextlib.suppress(*_SANS_VALEUR):
                    causes |= _depassement(texte, acces, variables)
    return replace(piege, cause=causes.pop()) if len(causes) == 1 else piege


def avec_la_condition_immobile(piege: Piege, banc: Banc, essai: Essai, ligne: Ligne) -> Piege:
    """Cite la condition de cette boucle `while`, si ses variables ne changent plus."""
    trace = banc.trace(essai)
    tours = [pas.rang for pas in trace.pas if pas.ligne == ligne] if trace else []
    if trace is None or len(tours) < 2:
        return piege
    dernier_tour = [pas for pas in trace.pas if tours[-2] < pas.rang <= tours[-1]]
    changees = {variable.nom for pas in dernier_tour for variable in pas.changes}
    # Une longue valeur n’est relevée qu’en partie : elle peut changer sans que cela se voie.
    connues = {v.nom for v in trace.variables if "…" not in v.texte and "<" not in v.texte}
    for texte in banc.textes[:1] if len(dernier_tour) == tours[-1] - tours[-2] else ():
        for boucle in (b for b in texte.de_type(ast.While) if _meme_ligne(texte.ligne(b), ligne)):
            citees = {nom.id for nom in texte.de_type(ast.Name, dans=boucle.test)} - {"len"}
            if citees and citees <= connues - changees:
                cause = (
                    f"La condition `{texte.extrait(boucle.test)}` reste vraie : d’un tour à "
                    "l’autre, aucune de ses variables ne change plus."
                )
                return replace(piege, cause=cause)
    return piege


def _meme_ligne(ligne: Ligne, autre: Ligne | None) -> bool:
    return autre is not None and (ligne.fichier, ligne.numero) == (autre.fichier, autre.numero)


def _depassement(texte: Texte, acces: ast.Subscript, variables: dict[str, str]) -> set[str]:
    sequence, position = (_valeur_de(n, variables) for n in (acces.value, indice_de(acces)))
    if not isinstance(sequence, (list, tuple, str)) or -len(sequence) <= position < len(sequence):
        return set()
    tailles = {0: "est vide", 1: "n’a qu’un élément"}
    taille = tailles.get(len(sequence), f"n’a que {len(sequence)} éléments")
    table, indice = texte.extrait(acces.value), texte.extrait(indice_de(acces))
    cause = (
        f"`{texte.extrait(acces)}` demande la position {position}, alors que `{table}` {taille}."
    )
    boucles = (b for b in texte.ancetres(acces) if isinstance(b, ast.For))
    if any((texte.de(b.target), texte.de(b.iter)) == (indice, table) for b in boucles):
        cause += f" Dans cette boucle, `{indice}` est un élément, et non une position."
    return {cause}


def _valeur_de(noeud: Any, variables: dict[str, str]) -> Any:
    """Calcule une position ou une séquence, sans exécuter le code de l’élève."""
    if isinstance(noeud, ast.Name):
        return ast.literal_eval(variables[noeud.id])
    if isinstance(noeud, ast.Subscript):
        return _valeur_de(noeud.value, variables)[_valeur_de(indice_de(noeud), variables)]
    if nom_appele(noeud) == "len":
        return len(_valeur_de(noeud.args[0], variables))
    if isinstance(noeud, ast.BinOp) and isinstance(noeud.op, (ast.Add, ast.Sub)):
        gauche, droite = _valeur_de(noeud.left, variables), _valeur_de(noeud.right, variables)
        return gauche + droite if isinstance(noeud.op, ast.Add) else gauche - droite
    return ast.literal_eval(noeud)


# ==================================================================================================
# Dit ce qui arrive à un argument vide, et pourquoi le test prévu pour lui n’a pas servi.

import ast
import re
from dataclasses import replace
from typing import Any, Callable, Iterator, Sequence


_MESURES_DU_VIDE: dict[str, Callable[[Any], Any]] = {"len": len, "list": list, "tuple": tuple}
_VIDE_NON_RECONNU = replace(
    CAS_VIDE,
    cause="Dans cet essai, `{nom}` vaut `{valeur}`, et pourtant `{extrait}` est faux : ce test ne "
    "reconnaît pas cette valeur vide.",
    conseil='`[]`, `()`, `""` et `0` sont des valeurs différentes. Qu’ont en commun toutes les '
    "séquences vides ?",
)


def cause_du_vide(banc: Banc, manques: Sequence[Essai], essai: Essai) -> Diagnostic | None:
    """Cet essai a un argument vide, et les autres n’échouent pas comme lui."""
    couples = enumerate(zip(banc.epreuve.portrait.parametres, essai.arguments))
    vides = {nom: valeur for rang, (nom, valeur) in couples if rang in essai.cas.vides}
    pareils = [e for e in manques if e.symptome == essai.symptome]
    if essai.incident and essai.incident.nature == "UnboundLocalError":
        pareils = [e for e in manques if e.incident and e.incident.nature == "UnboundLocalError"]
    if not vides or not all(e.cas.vides for e in pareils):
        return None
    seuls = all(e.cas.vides for e in manques)
    trace = banc.trace(essai)
    effet = _effet_du_vide(essai, trace, seuls) if trace and trace.complete else None
    if trace is None or effet is None:
        return None
    sujet = " et ".join(f"`{nom}`" for nom in vides)
    vide = f"{sujet} {'sont vides' if len(vides) > 1 else 'est vide'}"
    constat = Diagnostic(preciser(CAS_VIDE, vide=vide, effet=effet[0]), essai, effet[1])
    for texte in banc.textes[:1]:
        constat = _avec_le_test_prevu(constat, texte, vides, trace)
    if seuls:
        return constat
    conseil = f"{constat.piege.conseil} D’autres essais échouent aussi."
    return replace(constat, piege=replace(constat.piege, conseil=conseil))


def _effet_du_vide(essai: Essai, trace: Trace, seuls: bool) -> tuple[str, Ligne | None] | None:
    incident = essai.incident
    sautees = [boucle.ligne for boucle in trace.passages if boucle.entrees and not boucle.vraie]
    if incident and incident.nature in ("IndexError", "ValueError", "ZeroDivisionError"):
        return "cette ligne a besoin d’au moins un élément", incident.ligne
    if incident and incident.nature == "UnboundLocalError" and sautees:
        nom = "".join(re.findall(r"'(\w+)'", incident.detail)[:1])
        return f"cette ligne lit `{nom}`, qui n’a reçu aucune valeur", incident.ligne
    if incident is None and trace.retour is None and sautees and essai.sans_resultat:
        return "cette boucle ne fait aucun tour : la fonction finit sans `return`", sautees[-1]
    if incident is None and trace.retour and seuls:
        return "ce `return` ne donne pas la réponse attendue", trace.retour
    return None


def _avec_le_test_prevu(
    constat: Diagnostic, texte: Texte, vides: dict[str, Any], trace: Trace
) -> Diagnostic:
    """Il ne faut pas demander de prévoir le cas vide à l’élève qui y a pensé."""
    tests = list(_tests_du_vide(texte, vides))
    servies = {passage.ligne.numero for passage in trace.passages if passage.fois}
    atteints = [test for test in tests if texte.ligne(test[0]).numero in servies]
    if tests and not atteints:
        test = tests[0][0]
        conseil = (
            f"Votre test `{texte.extrait(test)}` (ligne {texte.ligne(test).numero}) n’est pas "
            "atteint dans cet essai : le cas vide se traite avant tout le reste."
        )
        return replace(constat, piege=replace(constat.piege, conseil=conseil))
    reconnu = any(vrai for _, _, vrai in atteints)
    if reconnu and trace.retour:
        conseil = "Votre test reconnaît ce cas : relisez ce que l’énoncé demande de répondre alors."
        return replace(constat, piege=replace(constat.piege, conseil=conseil))
    if reconnu or not atteints:
        return constat
    test, nom, _ = atteints[0]
    if texte.ligne(test) == constat.ligne:
        return constat
    parent = texte.parents[test]
    if isinstance(parent, ast.BoolOp) and any(texte.de(v) in VIDES_ECRITS for v in parent.values):
        piege = preciser(COMPARAISON_INCOMPLETE, extrait=texte.extrait(parent))
    else:
        valeur = repr(vides[nom])
        piege = preciser(_VIDE_NON_RECONNU, nom=nom, valeur=valeur, extrait=texte.extrait(test))
    return Diagnostic(piege, constat.essai, texte.ligne(test))


def _tests_du_vide(texte: Texte, vides: dict[str, Any]) -> Iterator[tuple[Any, str, bool]]:
    """Chaque test `nom == []` ou `len(nom) == 0`, le nom qu’il teste, et s’il est vrai ici."""
    affectes = {n.id for n in texte.de_type(ast.Name) if isinstance(n.ctx, ast.Store)}
    for test in texte.de_type(ast.Compare):
        sujet, ecrit = test.left, texte.de(test.comparators[0])
        mesure = _MESURES_DU_VIDE.get(nom_appele(sujet))
        nom = texte.de(sujet.args[0] if mesure and sujet.args else sujet)
        egalite = isinstance(test.ops[0], ast.Eq) and ecrit in VIDES_ECRITS
        if egalite and nom in vides and nom not in affectes:
            yield test, nom, (mesure(vides[nom]) if mesure else vides[nom]) == VIDES_ECRITS[ecrit]


# ==================================================================================================
# Les causes que l’on tire du déroulement d’un essai, quand aucune retouche n’a suffi.

import ast
import re
from typing import Any, Iterator, Sequence


BOUCLE_SANS_TOUR = Piege(
    "boucle-sans-tour",
    "Une boucle qui ne fait aucun tour",
    "Dans cet essai, cette boucle ne fait aucun tour : ce qu’elle contient n’est pas exécuté.",
    "Regardez ce qu’elle parcourt, ou ce que vaut sa condition, au moment d’y entrer.",
    "Les bornes d’un parcours ; la condition d’entrée dans une boucle.",
)
LIGNE_SANS_EFFET = Piege(
    "ligne-sans-effet",
    "Une ligne qui ne fait rien",
    "Dans une fonction, écrire `{extrait}` seul sur une ligne ne fait rien : cette valeur n’est ni "
    "rangée, ni affichée, ni renvoyée.",
    "Que devait devenir cette valeur ?",
    "Distinguer une expression, qui a une valeur, et une instruction, qui agit.",
)
VARIABLE_APRES_SA_BOUCLE = Piege(
    "variable-apres-sa-boucle",
    "Une variable de boucle lue après sa boucle",
    "Cette ligne lit `{nom}` après la fin de sa boucle : c’est toujours sa valeur du dernier tour, "
    "quoi que la boucle ait trouvé.",
    "Ce que la boucle trouve doit être rangé dans une autre variable, au moment où elle le trouve.",
    "Une variable de boucle change à chaque tour, et garde ensuite sa dernière valeur.",
)
REPONSE_CONSTANTE = Piege(
    "reponse-constante",
    "Toujours la même réponse",
    "La fonction renvoie `{valeur}` dans tous les essais, quels que soient ses arguments.",
    "Remontez depuis le `return` : à quel moment les arguments devraient-ils changer la réponse ?",
    "Le résultat d’une fonction dépend de ses paramètres.",
)
_VALEURS_SEULES = (ast.Name, ast.Subscript, ast.List, ast.Tuple)
_SANS_EFFET = frozenset(
    "sorted reversed list tuple set str int float len sum min max abs round upper lower strip "  # noqa: SIM905
    "replace split join copy count index".split()
)


class Constats:
    """Chaque méthode regarde une chose dans les essais manqués, rangés du plus simple au moins."""

    def __init__(self, banc: Banc, manques: Sequence[Essai]) -> None:
        self._banc, self._manques = banc, manques
        self._essais = banc.epreuve.essais

    def maladresse(self) -> Diagnostic | None:
        """Une écriture qui ne fait jamais ce que l’on croit, et qu’un essai manqué traverse."""
        for texte in self._banc.textes_de_la_cellule:
            for piege, noeud in _maladresses(texte):
                for essai in self._manques[:3]:
                    plausible = _va_avec(piege, essai, texte.parents[noeud])
                    if plausible and self._banc.passe_par(essai, texte.ligne(noeud)):
                        cite = texte.preciser(piege, noeud)
                        return Diagnostic(cite, essai, texte.ligne(noeud))
        return None

    def boucle_sans_tour(self) -> Diagnostic | None:
        essais = [essai for essai in self._manques if not (essai.cas.vides or essai.incident)][:4]
        for texte in self._banc.textes[:1] if essais[1:] else ():
            for boucle in texte.de_type(ast.For, ast.While):
                entete, corps = texte.ligne(boucle), texte.ligne(boucle.body[0])
                atteinte = all(self._banc.passe_par(essai, entete) for essai in essais)
                if atteinte and not any(self._banc.passe_par(essai, corps) for essai in essais):
                    return Diagnostic(BOUCLE_SANS_TOUR, essais[0], entete)
        return None

    def variable_apres_sa_boucle(self) -> Diagnostic | None:
        essai = next((e for e in self._manques if not e.cas.vides), None)
        for texte in self._banc.textes[:1]:
            for nom in _lectures_apres_la_boucle(texte):
                if essai and self._banc.passe_par(essai, texte.ligne(nom)):
                    piege = preciser(VARIABLE_APRES_SA_BOUCLE, nom=nom.id)
                    return Diagnostic(piege, essai, texte.ligne(nom))
        return None

    def reponse_constante(self) -> Diagnostic | None:
        essai, obtenus = self._manques[0], {repr(e.obtenu) for e in self._essais}
        varies = len({repr(e.attendu) for e in self._essais}) > 1 and len(self._essais) > 2
        trace = self._banc.trace(essai)
        if not varies or len(obtenus) > 1 or any(e.incident for e in self._essais):
            return None
        if trace is None or trace.retour is None or len(repr(essai.obtenu)) > 60:
            return None
        # Si le `return` ne fait que rendre une variable, la faute est plus haut.
        rendue = re.search(r"return\s+(?!True|False|None)[^\W\d]\w*\s*(#|$)", trace.retour.texte)
        piege = preciser(REPONSE_CONSTANTE, valeur=obtenus.pop())
        return Diagnostic(piege, essai, None if rendue else trace.retour)


def _lectures_apres_la_boucle(texte: Texte) -> Iterator[Any]:
    """La boucle trie ses éléments par un test, va jusqu’au bout, et sa variable sert ensuite."""
    for boucle in texte.de_type(ast.For):
        memes = [n for n in texte.de_type(ast.Name) if n.id == getattr(boucle.target, "id", "")]
        ecrite_ailleurs = sum(isinstance(nom.ctx, ast.Store) for nom in memes) > 1
        quittee = texte.de_type(ast.Break, ast.Return, dans=boucle)
        if texte.de_type(ast.If, dans=boucle) and not (ecrite_ailleurs or quittee):
            yield from (nom for nom in memes if nom.lineno > boucle.end_lineno)


def _va_avec(piege: Piege, essai: Essai, parent: Any) -> bool:
    """Une exception ne s’explique que par ce qui peut l’avoir causée."""
    detail = essai.incident.detail if essai.incident else ""
    if piege is RESULTAT_NONE:
        visible = "None" in repr(essai.obtenu) or isinstance(parent, ast.Compare)
        return "NoneType" in detail or (visible and not essai.incident)
    if piege is APPEL_NON_FAIT:
        seul = isinstance(parent, ast.Expr) and not essai.incident
        return seul or "builtin_function_or_method" in detail + repr(essai.obtenu)
    return essai.incident is None or piege is COMPARAISON_POUR_AFFECTATION


def _maladresses(texte: Texte) -> Iterator[tuple[Piege, Any]]:
    for test in texte.de_type(ast.If):
        for sortie, suivante in zip(test.body, test.body[1:]):
            calcule = isinstance(suivante, (ast.Assign, ast.AugAssign, ast.If, ast.For, ast.While))
            if isinstance(sortie, ast.Return) and calcule:
                yield LIGNE_APRES_RETURN, sortie
    for noeud in texte.de_type(ast.expr):
        parent, nom = texte.parents[noeud], nom_appele(noeud)
        seul = isinstance(parent, ast.Expr)
        if seul and isinstance(noeud, ast.Compare) and isinstance(noeud.ops[0], ast.Eq):
            yield COMPARAISON_POUR_AFFECTATION, noeud
        elif texte.compare_sans_espoir(noeud):
            yield COMPARAISON_DE_TYPES, noeud
        elif seul and (nom in _SANS_EFFET or isinstance(noeud, ast.BinOp)):
            yield RESULTAT_PERDU, noeud
        elif seul and (isinstance(noeud, _VALEURS_SEULES) or texte.de(noeud) in ("True", "False")):
            yield LIGNE_SANS_EFFET, noeud
        elif not seul and nom in METHODES_SANS_RESULTAT and isinstance(noeud.func, ast.Attribute):
            yield RESULTAT_NONE, noeud
        elif isinstance(noeud, ast.Attribute) and getattr(parent, "func", None) is not noeud:
            if any(hasattr(nature, noeud.attr) for nature in (list, dict, str)):
                yield APPEL_NON_FAIT, noeud
        elif isinstance(noeud, ast.BoolOp) and isinstance(noeud.values[0], ast.Compare):
            if isinstance(noeud.values[1], (ast.Constant, ast.List, ast.Tuple)):
                yield COMPARAISON_INCOMPLETE, noeud
        elif isinstance(parent, ast.For) and parent.iter is noeud and _modifie(texte, parent):
            yield MODIFIEE_EN_BOUCLE, noeud


def _modifie(texte: Texte, boucle: ast.For) -> bool:
    """La boucle retire ou ajoute des éléments à ce qu’elle parcourt, et ne s’arrête pas là."""
    appels = [a for a in texte.de_type(ast.Call, dans=boucle) if isinstance(a.func, ast.Attribute)]
    return not texte.de_type(ast.Break, ast.Return, dans=boucle) and any(
        appel.func.attr in ("remove", "pop", "append", "insert")
        and texte.de(appel.func.value) == texte.de(boucle.iter)
        for appel in appels
    )


# ==================================================================================================
# Les petites retouches qui déplacent, ajoutent ou retirent une instruction.

import ast
from typing import Any, Iterator, Sequence


_BOUCLES = (ast.For, ast.While)
_SORTIES = (ast.Return, ast.Break)


def retouches_d_instruction(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if isinstance(noeud, ast.FunctionDef):
        yield from _ajouter_un_return(texte, noeud)
        yield from _initialiser(texte, noeud)
    elif isinstance(noeud, ast.Expr) and isinstance(getattr(noeud.value, "value", None), int):
        yield texte.remplacer(noeud, f"return {texte.de(noeud)}", RESULTAT_PERDU, 9)
    elif texte.englobant(noeud, ast.FunctionDef) and not est_un_commentaire(noeud):
        yield from _recrire(texte, noeud)
        if texte.marge(noeud) is not None:
            for retoucher in (
                _supprimer,
                _sortir_du_bloc,
                _entrer_dans_un_bloc,
                _realigner,
                _completer,
            ):
                yield from retoucher(texte, noeud)


def gardes_du_cas_vide(texte: Texte, vides: Sequence[int]) -> Iterator[Retouche]:
    """Répond d’emblée quand l’un de ces arguments est vide, sans consulter le résultat attendu."""
    for fonction in texte.de_type(ast.FunctionDef)[:1]:
        premiere = next((i for i in fonction.body if not est_un_commentaire(i)), fonction)
        parametres, marge = fonction.args.args, texte.marge(premiere)
        for nom in (parametres[rang].arg for rang in vides if rang < len(parametres) and marge):
            debut = texte.etendue(premiere)[0]
            for valeur in (*VALEURS_VIDES, *(parametre.arg for parametre in parametres)):
                garde = f"{marge}if len({nom}) == 0:\n{marge}{marge}return {valeur}\n"
                yield texte.retouche(premiere, CAS_VIDE, 5.5, (debut, debut, garde))


def est_un_commentaire(noeud: Any) -> bool:
    seule = isinstance(noeud, ast.Expr) and isinstance(noeud.value, ast.Constant)
    return seule or isinstance(noeud, ast.Pass)


def _bloc_de(texte: Texte, instruction: ast.stmt) -> list[Any]:
    parent = texte.parents[instruction]
    blocs = (getattr(parent, champ, []) for champ in ("body", "orelse", "finalbody"))
    return next(bloc for bloc in blocs if instruction in bloc)


def _est_un_elif(texte: Texte, noeud: Any) -> bool:
    return isinstance(noeud, ast.If) and texte.de(noeud).startswith("elif")


def _est_une_sortie_voulue(texte: Texte, noeud: Any) -> bool:
    """Un test écrit pour elle seule : s’il y a une faute, elle est plutôt dans ce test."""
    parent = texte.parents[noeud]
    return isinstance(noeud, _SORTIES) and isinstance(parent, ast.If) and parent.body == [noeud]


def _apres(texte: Texte, instruction: ast.stmt, lignes: str) -> Coupe:
    fin = texte.etendue(instruction)[1]
    return fin, fin, lignes


def _retirer(texte: Texte, instructions: Sequence[Any]) -> Coupe:
    debut, fin = texte.etendue(instructions[0], instructions[-1])
    parent, bloc = texte.parents[instructions[0]], _bloc_de(texte, instructions[0])
    if len(bloc) > len(instructions):
        return debut, fin, ""
    if bloc is getattr(parent, "orelse", None) and not isinstance(parent, ast.Try):
        return texte.etendue(parent.body[-1])[1], fin, ""
    return debut, fin, f"{texte.marge(instructions[0])}pass\n"


def _recrire(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if isinstance(noeud, ast.Expr):
        yield from _garder_le_resultat(texte, noeud.value)
    elif isinstance(noeud, ast.Assign):
        yield from _recrire_l_affectation(texte, noeud)
    elif isinstance(noeud, ast.AugAssign):
        cible, valeur = texte.de(noeud.target), texte.de(noeud.value)
        yield texte.remplacer(
            noeud, f"{cible} = {valeur}", VALEUR_CUMULEE, 4 if valeur == "1" else 7
        )
        yield texte.remplacer(noeud, f"{cible} = {valeur} + {cible}", ORDRE_DU_RESULTAT, 4)
    elif isinstance(noeud, ast.Break):
        yield texte.remplacer(noeud, "continue", SORTIE_PREMATUREE, 7)
    elif isinstance(noeud, ast.Continue):
        yield texte.remplacer(noeud, "break", SORTIE_OUBLIEE, 7)
    elif isinstance(noeud, ast.Return) and noeud.value is None:
        for valeur in (*texte.variables, *VALEURS_VIDES):
            yield texte.remplacer(noeud, f"return {valeur}", VALEUR_RENVOYEE, 6)
    elif isinstance(noeud, (ast.If, ast.While)):
        debut = texte.bornes(noeud)[0]
        mot = "while" if isinstance(noeud, ast.While) else "if"
        mot = "elif" if _est_un_elif(texte, noeud) else mot
        for autre in ("while", "elif") if mot == "if" else ("if",):
            yield texte.retouche(noeud, MAUVAIS_BLOC, 5, (debut, debut + len(mot), autre))


def _garder_le_resultat(texte: Texte, calcul: Any) -> Iterator[Retouche]:
    ecrit = texte.de(calcul)
    if isinstance(calcul, ast.Compare) and isinstance(calcul.ops[0], ast.Eq):
        affectation = f"{texte.de(calcul.left)} = {texte.de(calcul.comparators[0])}"
        yield texte.remplacer(calcul, affectation, COMPARAISON_POUR_AFFECTATION, 10)
    if nom_appele(calcul) == "print":
        for argument in calcul.args[-1:]:
            yield texte.remplacer(calcul, f"return {texte.de(argument)}", PRINT_SANS_RETURN, 9)
    elif nom_appele(calcul) not in METHODES_SANS_RESULTAT:
        poids = 4 if nom_appele(calcul) == "pop" else 9
        yield texte.remplacer(calcul, f"return {ecrit}", RESULTAT_PERDU, poids)
        yield texte.remplacer(calcul, f"print({ecrit})", RESULTAT_NON_AFFICHE, poids)
        for nom in (n.id for n in texte.de_type(ast.Name, dans=calcul) if n.id in texte.variables):
            yield texte.remplacer(calcul, f"{nom} = {ecrit}", RESULTAT_PERDU, poids)


def _recrire_l_affectation(texte: Texte, noeud: ast.Assign) -> Iterator[Retouche]:
    cible, valeur = texte.de(noeud.targets[0]), texte.de(noeud.value)
    if texte.englobant(noeud, *_BOUCLES) or not isinstance(noeud.targets[0], ast.Name):
        for signe, poids in (("+=", 8), ("-=", 4), ("*=", 4)):
            yield texte.remplacer(noeud, f"{cible} {signe} {valeur}", VALEUR_ECRASEE, poids)
    test, lus = texte.parents[noeud], texte.de_type(ast.Name, dans=noeud.value)
    if isinstance(test, ast.If) and cible in map(texte.de, lus):
        for ligne in (t for t in _mises_a_jour(texte, test) if t.startswith(f"{cible} = ")):
            yield texte.remplacer(noeud, ligne, VALEUR_CUMULEE, 7)
    if isinstance(noeud.value, (ast.Name, ast.Subscript)):
        yield texte.remplacer(noeud, f"{valeur} = {cible}", ORDRE_DES_VALEURS, 5)
        if texte.peut_etre(noeud.value, {"list", "dict", "set"}):
            yield texte.remplacer(noeud.value, f"{valeur}.copy()", COPIE_OUBLIEE, 9, noeud)
    if isinstance(noeud.targets[0], ast.Subscript):
        table, cle = noeud.targets[0].value, indice_de(noeud.targets[0])
        if hasattr(cle, "lineno"):
            inverse = f"{texte.de(table)}[{valeur}] = {texte.de(cle)}"
            yield texte.remplacer(noeud, inverse, ORDRE_DES_VALEURS, 6)
    bloc = _bloc_de(texte, noeud)
    for suivante in bloc[bloc.index(noeud) + 1 :][:1]:
        if isinstance(suivante, ast.Assign) and texte.de(suivante.value) == cible:
            echange = f"{cible}, {texte.de(suivante.targets[0])} = {valeur}, {cible}"
            coupe = (texte.bornes(noeud)[0], texte.bornes(suivante)[1], echange)
            yield texte.retouche(noeud, ECHANGE_MANQUE, 10, coupe)


def _supprimer(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if _est_un_elif(texte, noeud) or isinstance(noeud, _BOUCLES):
        return
    if isinstance(noeud, _SORTIES) and texte.englobant(noeud, *_BOUCLES):
        poids = 4.5 if _est_une_sortie_voulue(texte, noeud) else 7
        yield texte.retouche(noeud, SORTIE_PREMATUREE, poids, _retirer(texte, [noeud]))
    elif isinstance(noeud, ast.If):
        yield texte.retouche(noeud.test, CONDITION_EN_TROP, 3.5, _retirer(texte, [noeud]))
        if texte.marge(noeud.body[0]) is not None:
            sans_test = texte.decalees(noeud.body, texte.marge(noeud) or "")
            yield texte.retouche(
                noeud.test, CONDITION_EN_TROP, 4.8, (*texte.etendue(noeud), sans_test)
            )
    elif isinstance(noeud, ast.Assign) and _efface_un_parametre(texte, noeud):
        yield texte.retouche(noeud, PARAMETRE_REMPLACE, 10, _retirer(texte, [noeud]))
    else:
        yield texte.retouche(noeud, LIGNE_EN_TROP, 4, _retirer(texte, [noeud]))


def _efface_un_parametre(texte: Texte, noeud: ast.Assign) -> bool:
    fixe = not texte.de_type(ast.Name, dans=noeud.value)
    return fixe and texte.de(noeud.targets[0]) in texte.parametres


def _sortir_du_bloc(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    if _est_un_elif(texte, noeud):
        return
    bloc = _bloc_de(texte, noeud)
    suite = bloc[bloc.index(noeud) :]
    blocs = [a for a in texte.ancetres(noeud) if isinstance(a, (ast.If, *_BOUCLES))]
    for rang, englobant in enumerate([b for b in blocs if not _est_un_elif(texte, b)][:3]):
        marge, boucle = texte.marge(englobant) or "", isinstance(englobant, _BOUCLES)
        sort = boucle and isinstance(noeud, ast.Return)
        if len(suite) < len(bloc) or (len(bloc) == 1 and (boucle or englobant.orelse)):
            apres = _apres(texte, englobant, texte.decalees(suite, marge))
            poids = (
                8.5 - (len(bloc) == 1)
                if sort
                else 7.5 - 2 * rang - (len(suite) > 1) - 3 * (len(bloc) == 1)
            )
            poids = 4.5 if _est_une_sortie_voulue(texte, noeud) else poids
            faute = SORTIE_PREMATUREE if sort else TROP_INDENTEE
            yield texte.retouche(noeud, faute, poids, _retirer(texte, suite), apres)
        if boucle and isinstance(noeud, ast.Assign) and texte.parents[noeud] is englobant:
            debut = texte.etendue(englobant)[0]
            avant = (debut, debut, texte.decalees([noeud], marge))
            depart = texte.de(noeud.value).replace("'", '"') in VALEURS_VIDES
            faute = COMPTEUR_REINITIALISE if depart else TROP_INDENTEE
            yield texte.retouche(noeud, faute, 8 + 2 * depart, avant, _retirer(texte, [noeud]))


def _entrer_dans_un_bloc(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    bloc = _bloc_de(texte, noeud)
    rang = bloc.index(noeud)
    precedente = bloc[rang - 1] if rang else None
    while isinstance(precedente, (ast.If, *_BOUCLES)):
        for interieur in filter(None, (precedente.body, precedente.orelse)):
            marge = texte.marge(interieur[-1])
            for groupe in ([noeud], bloc[rang : rang + 2]) if marge else ():
                dedans = _apres(texte, interieur[-1], texte.decalees(groupe, marge or ""))
                poids = 4 if isinstance(noeud, ast.Return) else 9 - 1.5 * len(groupe)
                yield texte.retouche(
                    noeud, PAS_ASSEZ_INDENTEE, poids, dedans, _retirer(texte, groupe)
                )
        precedente = (precedente.orelse or precedente.body)[-1]
    for ecart, suivante in enumerate(bloc[rang + 1 : rang + 4]):
        if ecart == 0 and texte.marge(suivante) and not isinstance(suivante, _SORTIES):
            apres = _apres(texte, suivante, texte.entre(*texte.etendue(noeud)))
            tardive = isinstance(noeud, (ast.If, *_BOUCLES))
            montre, faute = (suivante, LIGNE_TROP_TARD) if tardive else (noeud, LIGNE_TROP_TOT)
            yield texte.retouche(montre, faute, 5, _retirer(texte, [noeud]), apres)
        marge = texte.marge(suivante.body[0]) if isinstance(suivante, _BOUCLES) else None
        if marge and isinstance(noeud, ast.Assign):
            debut = texte.etendue(suivante.body[0])[0]
            dedans = (debut, debut, texte.decalees([noeud], marge))
            yield texte.retouche(noeud, PAS_ASSEZ_INDENTEE, 7, _retirer(texte, [noeud]), dedans)


def _realigner(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    """Le `else` qui commence par cette instruction, ou ce qui la suit quand c’est une sortie."""
    parent, bloc = texte.parents[noeud], _bloc_de(texte, noeud)
    englobants = [a for a in texte.ancetres(noeud) if isinstance(a, (ast.If, *_BOUCLES))]
    # Si la sortie n’est jamais atteinte, c’est son test que l’on montre.
    for sortie in noeud.body if isinstance(noeud, ast.If) else [noeud]:
        suite = _bloc_de(texte, sortie)[_bloc_de(texte, sortie).index(sortie) + 1 :]
        if isinstance(sortie, (*_SORTIES, ast.Continue)) and suite and texte.marge(suite[0]):
            blocs = [a for a in texte.ancetres(sortie) if isinstance(a, (ast.If, *_BOUCLES))]
            poids, retrait = 10 if sortie is noeud else 8, _retirer(texte, suite)
            for cible in (b for b in blocs[:3] if not _est_un_elif(texte, b)):
                apres = _apres(texte, cible, texte.decalees(suite, texte.marge(cible) or ""))
                yield texte.retouche(noeud, LIGNE_APRES_RETURN, poids, retrait, apres)
    if getattr(parent, "orelse", [])[:1] != [noeud] or parent not in englobants:
        return
    # Un `else` peut passer au dernier test du bloc précédent, ou à ce qui englobe le sien.
    voisins, dernier = (
        [e for e in englobants[1:3] if e.end_lineno == parent.end_lineno],
        parent.body[-1],
    )
    while isinstance(dernier, (ast.If, *_BOUCLES)):
        voisins.append(dernier)
        dernier = (dernier.orelse or dernier.body)[-1]
    debut, fin = texte.etendue(parent.body[-1])[1], texte.etendue(bloc[-1])[1]
    for voisin in voisins:
        marge, dedans = texte.marge(voisin), texte.marge(voisin.body[0])
        if marge is not None and dedans is not None and not voisin.orelse:
            entete, corps = (
                ("", marge) if _est_un_elif(texte, noeud) else (f"{marge}else:\n", dedans)
            )
            poids = 6 if isinstance(voisin, _BOUCLES) else 10
            yield texte.retouche(
                noeud, ELSE_MAL_ALIGNE, poids, (debut, fin, entete + texte.decalees(bloc, corps))
            )


def _initialiser(texte: Texte, fonction: ast.FunctionDef) -> Iterator[Retouche]:
    """Une variable que la fonction fait évoluer, sans lui avoir d’abord donné de valeur."""
    premiere = next(
        (i for i in fonction.body if not (est_un_commentaire(i) or isinstance(i, ast.Global))),
        fonction,
    )
    arguments = fonction.args.args
    vus: set[str] = set()
    recus = [a.arg for a in arguments[: len(arguments) - len(fonction.args.defaults)]]
    creees = [c for i in fonction.body if isinstance(i, ast.Assign) for c in i.targets]
    noms = sorted(texte.de_type(ast.Name, dans=fonction), key=lambda n: (n.lineno, n in creees))
    for nom in noms if texte.marge(premiere) else ():
        parent = texte.parents[nom]
        remplie = (
            isinstance(getattr(parent, "ctx", None), ast.Store)
            and getattr(parent, "value", None) is nom
        )
        remplie = remplie or getattr(parent, "attr", "") in METHODES_SANS_RESULTAT
        affectee = nom.id in texte.variables and not isinstance(
            parent, (ast.For, ast.Tuple, ast.comprehension)
        )
        if nom.id not in (*vus, *recus) and nom not in creees and (remplie or affectee):
            debut = texte.etendue(premiere)[0]
            for valeur in VALEURS_VIDES[:6]:
                depart = (debut, debut, f"{texte.marge(premiere)}{nom.id} = {valeur}\n")
                yield texte.retouche(nom, SANS_VALEUR_DE_DEPART, 3.3, depart)
        if remplie or affectee:
            vus.add(nom.id)


def _completer(texte: Texte, noeud: Any) -> Iterator[Retouche]:
    marge, parent = texte.marge(noeud), texte.parents[noeud]
    termine_un_test = isinstance(parent, ast.If) and _bloc_de(texte, noeud)[-1] is noeud
    if termine_un_test and texte.englobant(noeud, *_BOUCLES):
        yield texte.retouche(noeud, SORTIE_OUBLIEE, 5, _apres(texte, noeud, f"{marge}break\n"))
    if isinstance(noeud, (ast.If, ast.While)):
        derniere = noeud.body[-1]
        for ligne in _mises_a_jour(texte, noeud) if texte.marge(derniere) else ():
            ajout = _apres(texte, derniere, f"{texte.marge(derniere)}{ligne}\n")
            ecrits = (
                n for n in texte.de_type(ast.Name, dans=noeud) if isinstance(n.ctx, ast.Store)
            )
            deja_faite = ligne.split()[0] in (nom.id for nom in ecrits)
            yield texte.retouche(noeud.test, MISE_A_JOUR_OUBLIEE, 4 if deja_faite else 6.5, ajout)
    elif not isinstance(noeud, ast.For):
        for test in _tests_de_presence(texte, noeud):
            protegee = f"{marge}if {test}:\n" + texte.decalees([noeud], f"{marge}    ")
            yield texte.retouche(noeud, TEST_OUBLIE, 4.5, (*texte.etendue(noeud), protegee))


def _mises_a_jour(texte: Texte, noeud: Any) -> Iterator[str]:
    if isinstance(noeud, ast.While):
        for nom in texte.de_type(ast.Name, dans=noeud.test):
            if nom.id in texte.variables:
                yield from (f"{nom.id} += 1", f"{nom.id} -= 1")
    elif texte.englobant(noeud, *_BOUCLES):
        for test in texte.de_type(ast.Compare, dans=noeud.test):
            cotes = test.left, test.comparators[0]
            for record, valeur in (cotes, cotes[::-1]):
                if isinstance(record, ast.Name):
                    yield f"{record.id} = {texte.de(valeur)}"


def _tests_de_presence(texte: Texte, instruction: ast.stmt) -> Iterator[str]:
    for noeud in texte.de_type(ast.Call, ast.Subscript, ast.AugAssign, dans=instruction):
        if isinstance(noeud, ast.Subscript):
            table, element = noeud.value, indice_de(noeud)
        elif isinstance(noeud, ast.AugAssign):
            table, element = noeud.target, next(iter(getattr(noeud.value, "elts", ())), noeud.value)
        elif isinstance(noeud.func, ast.Attribute) and noeud.args:
            table, element = noeud.func.value, noeud.args[0]
        else:
            continue
        if isinstance(element, (ast.Name, ast.Subscript)):
            yield from (f"{texte.de(element)} {s} {texte.de(table)}" for s in ("in", "not in"))


def _ajouter_un_return(texte: Texte, fonction: ast.FunctionDef) -> Iterator[Retouche]:
    derniere = next((i for i in reversed(fonction.body) if not est_un_commentaire(i)), None)
    if derniere is None or isinstance(derniere, ast.Return) or not texte.marge(derniere):
        return
    longueurs = [f"len({parametre.arg})" for parametre in fonction.args.args]
    for valeur in (*texte.variables, *VALEURS_VIDES, *longueurs):
        ajout = _apres(texte, derniere, f"{texte.marge(derniere)}return {valeur}\n")
        yield texte.retouche(derniere, RETURN_OUBLIE, 6.5, ajout)


# ==================================================================================================
# Reconnaît les erreurs décrites à la main. Ce que le texte suggère, une exécution le confirme.

import ast
import re
from dataclasses import replace
from typing import Iterator, Sequence



class Signes:
    """Chaque méthode cherche une erreur dans les essais `manques`, dont le plus simple d’abord."""

    def __init__(self, banc: Banc, manques: Sequence[Essai]) -> None:
        self._banc, self._manques = banc, manques
        self._epreuve = banc.epreuve
        self._essais, self._portrait = banc.epreuve.essais, banc.epreuve.portrait
        self._arbre = lire_fonction(self._portrait)
        self._essai = manques[0]
        self.faux = [e for e in manques if not (e.exact or e.incident or e.observation.trop_long)]

    def prototype(self) -> Diagnostic | None:
        arite, essai = self._portrait.arite, self._essai
        appel = self._epreuve.appel(essai.cas)
        # Un appel refusé d’emblée n’a traversé aucune ligne de l’élève.
        if arite is None or essai.incident is None or essai.incident.ligne is not None:
            return None
        if self._epreuve.resultat == "autre":
            return None
        if essai.incident.nature != "TypeError" or arite[0] <= len(appel.arguments) <= arite[1]:
            return None
        piege = preciser(
            NOMBRE_DE_PARAMETRES,
            arguments=accorder(len(appel.arguments), "argument"),
            parametres=accorder(len(self._portrait.parametres), "paramètre"),
        )
        return Diagnostic(piege, essai, self._portrait.debut)

    def boucle_sans_fin(self) -> Diagnostic | None:
        trace = self._banc.trace(self._essai)
        # La plus intérieure de celles qui ont tourné longtemps depuis leur dernière entrée.
        longues = [
            b
            for b in (trace.passages if trace else ())
            if b.vraie > 100 * b.entrees > 0 and b.ligne.texte.lstrip().startswith("while")
        ]
        if not longues:
            return None
        ligne = longues[-1].ligne
        piege = avec_la_condition_immobile(BOUCLE_SANS_FIN, self._banc, self._essai, ligne)
        return Diagnostic(piege, self._essai, ligne)

    def affiche_sans_renvoyer(self) -> Diagnostic | None:
        if any(e.obtenu is not None for e in self.faux) or any(
            e.exact and e.obtenu for e in self._essais
        ):
            return None
        # Sur une entrée vide, on affiche le bon résultat par hasard.
        ordinaires = [essai for essai in self._manques if not essai.cas.vides]
        for essai in (e for e in self.faux if e in ordinaires or not ordinaires):
            reponse = rf"(?<!\w){re.escape(str(essai.attendu))}\s*$"
            if essai.attendu != "" and re.search(reponse, essai.observation.affiche):
                return Diagnostic(PRINT_SANS_RETURN, essai, self._dernier_affichage(essai))
        return None

    def return_oublie(self) -> Diagnostic | None:
        attend_none = any(essai.attendu is None for essai in self._essais)
        sans_reponse = [essai for essai in self.faux if essai.obtenu is None]
        for essai in sorted(sans_reponse, key=lambda essai: bool(essai.cas.vides))[:1]:
            trace = self._banc.trace(essai)
            if (
                trace
                and trace.retour
                and trace.retour.texte.strip() == "return"
                and not attend_none
            ):
                return Diagnostic(RETURN_SANS_VALEUR, essai, trace.retour)
            if trace is None or trace.retour is not None or not trace.complete:
                return None
            if attend_none and re.search(r"\breturn\b", self._portrait.source):
                return None
            suivis = [p for p in trace.pas if p.fonction == self._epreuve.nom]
            derniers = [p.ligne for p in suivis if p.ligne != self._portrait.debut]
            if derniers:
                return Diagnostic(self._fin_sans_return(derniers[-1]), essai, derniers[-1])
        return None

    def _fin_sans_return(self, derniere: Ligne) -> Piege:
        piege = RETURN_OUBLIE
        if re.match(r"\s*(for|while)\b", derniere.texte):
            cause = piege.cause.replace("Après cette ligne", "Une fois cette boucle terminée")
            piege = replace(piege, cause=cause)
        if self._arbre and any(isinstance(n, ast.Return) for n in ast.walk(self._arbre)):
            conseil = (
                "Suivez cet appel : un de vos `return` aurait-il dû être atteint ? Sinon, il en "
                "manque un pour ce cas."
            )
            piege = replace(piege, conseil=conseil)
        return piege

    def memoire_des_appels(self) -> Diagnostic | None:
        arite = self._portrait.arite
        ecritures = (
            rf"global .*\b{n}\b|\b{n}(\[.*\] *[-+]?=[^=]|(\[.*\])?\.(?!get|items|keys|values))"
            for n in self._portrait.globales
        )
        ecrite = any(re.search(ecriture, self._portrait.source) for ecriture in ecritures)
        peut_retenir = ecrite or (arite is not None and arite[0] < arite[1])
        au_hasard = {"random", "choice", "randint", "shuffle", "time"} & set(self._portrait.noms)
        for essai in self.faux[:3] if peut_retenir and not au_hasard else ():
            rejeux = self._banc.rejouer([essai.cas] * 2)
            # Dans une variable globale, la première valeur a déjà pu être modifiée par la seconde.
            obtenus = {repr(e.obtenu) for e in (essai, *(rejeu.essai for rejeu in rejeux))}
            if len(obtenus) > 1 and len(rejeux) == 2 and not rejeux[0].essai.incident:
                ligne = self._lecture_de(self._portrait.globales, rejeux[0].essai)
                return Diagnostic(ACCUMULATEUR_HORS_FONCTION, essai, ligne)
        return None

    def return_du_premier_tour(self) -> Iterator[Diagnostic]:
        """Une boucle dont tous les chemins mènent à un `return`."""
        # Sur une entrée vide, la boucle ne tourne pas : l’exemple ne montrerait rien.
        parlants = [essai for essai in self.faux if not essai.cas.vides][:4]
        for boucle in ast.walk(self._arbre) if self._arbre else ():
            if not isinstance(boucle, (ast.For, ast.While)) or not _sort_toujours(boucle.body):
                continue
            noeuds = [noeud for instruction in boucle.body for noeud in ast.walk(instruction)]
            sauts = any(isinstance(noeud, (ast.Continue, ast.Break)) for noeud in noeuds)
            sorties = [noeud for noeud in noeuds if isinstance(noeud, ast.Return) and not sauts]
            for sortie in sorted(sorties, key=lambda sortie: -sortie.lineno):
                ligne = situer(sortie, self._portrait)
                for essai in (e for e in parlants if ligne and self._banc.passe_par(e, ligne)):
                    yield Diagnostic(RETURN_DANS_BOUCLE, essai, ligne)
                    # Si déplacer ce `return` n’arrange rien, il reste vrai qu’il écourte la boucle.
                    yield Diagnostic(BOUCLE_QUITTEE, essai, ligne)

    def donnee_ecrasee(self) -> Diagnostic | None:
        """La ligne en erreur lit dans une table du notebook qui n’en est plus une."""
        incident = self._essai.incident
        if incident is None or incident.ligne is None:
            return None
        for nom in self._portrait.globales:
            usage = rf"(?<![\w.]){nom}\s*(\[|\.(get|items|keys|values)\b)|\bin\s+{nom}\s*[:\])]"
            if re.search(usage, incident.ligne.texte):
                valeur = self._epreuve.observateur.lire(nom).valeur
                nature = type(valeur).__name__
                accusee = f"'{nature}'" in incident.detail or "string indices" in incident.detail
                if type(valeur) in (int, float, str) and accusee and len(repr(valeur)) < 30:
                    piege = preciser(DONNEE_ECRASEE, nom=nom, valeur=repr(valeur))
                    return Diagnostic(piege, self._essai, incident.ligne)
        return None

    def incident(self, essai: Essai) -> Iterator[Diagnostic]:
        for piege in pieges_de_l_incident(essai.incident) if essai.incident else ():
            if piege.code == "indice-hors-limites":
                piege = avec_la_position_absente(piege, self._banc, essai)
            yield Diagnostic(piege, essai, essai.incident.ligne if essai.incident else None)

    def argument_modifie(self) -> Diagnostic | None:
        if not self._essai.exact or self._essai.observation.arguments_apres is None:
            return None
        trace, parametres = self._banc.trace(self._essai), set(self._portrait.parametres)
        for pas in trace.pas if trace else ():
            reaffectes = re.match(r"\s*(?:for\s)?([\w, ]+?)\s*(?:=[^=]|\bin\b)", pas.ligne.texte)
            changes = {cliche.nom for cliche in pas.changes if cliche.texte.startswith(("[", "{"))}
            changes -= set(re.findall(r"\w+", reaffectes[1] if reaffectes else ""))
            if pas.issue != "debut" and changes & parametres:
                return Diagnostic(ARGUMENT_MODIFIE, self._essai, pas.ligne)
        return Diagnostic(ARGUMENT_MODIFIE, self._essai)

    def affichage(self) -> Diagnostic | None:
        essai = self._essai
        if essai.exact:
            return Diagnostic(AFFICHAGE_EN_TROP, essai)
        if essai not in self.faux or essai.obtenu:
            return None
        if str(essai.observation.valeur) == essai.attendu:
            return Diagnostic(RETURN_SANS_PRINT, essai, self._retour(essai))
        muet = not any(e.observation.affiche for e in self._essais)
        return Diagnostic(RIEN_D_AFFICHE, essai) if muet else None

    def type_du_resultat(self) -> Diagnostic | None:
        attendus = {NOMS_DES_TYPES.get(type(essai.attendu).__name__) for essai in self._essais}
        for essai in self.faux:
            obtenu, attendu = (
                NOMS_DES_TYPES.get(type(v).__name__) for v in (essai.obtenu, essai.attendu)
            )
            if not obtenu or not attendu or obtenu in attendus or essai.obtenu is None:
                continue
            piege = preciser(TYPE_DU_RESULTAT, obtenu=obtenu, attendu=attendu)
            if {type(essai.obtenu), type(essai.attendu)} == {int, bool}:
                piege = preciser(NOMBRE_POUR_BOOLEEN, obtenu=obtenu, attendu=attendu)
            elif essai.attendu is None:
                continue
            return Diagnostic(piege, essai, self._retour(essai))
        return None

    def parametre_inutilise(self) -> Diagnostic | None:
        lus = self._banc.textes[0].lectures if self._banc.textes else self._portrait.parametres
        inutilises = [nom for nom in self._portrait.parametres if nom not in lus]
        if not inutilises or not self.faux:
            return None
        piege = preciser(PARAMETRE_INUTILISE, parametre=inutilises[0])
        return Diagnostic(piege, self.faux[0], self._portrait.debut)

    def _retour(self, essai: Essai) -> Ligne | None:
        trace = self._banc.trace(essai)
        return trace.retour if trace else None

    def _dernier_affichage(self, essai: Essai) -> Ligne | None:
        trace = self._banc.trace(essai)
        return (
            next((pas.ligne for pas in reversed(trace.pas) if pas.affiche), None) if trace else None
        )

    def _lecture_de(self, noms: Sequence[str], essai: Essai) -> Ligne | None:
        """La première ligne exécutée qui cite ce nom, s’il n’y en a qu’un."""
        citations = ast.walk(self._arbre) if self._arbre and len(noms) == 1 else ()
        noeuds = [n for n in citations if isinstance(n, ast.Name) and n.id == noms[0]]
        lignes = (situer(n, self._portrait) for n in sorted(noeuds, key=lambda n: n.lineno))
        return next((t for t in lignes if t and self._banc.passe_par(essai, t)), None)


def _sort_toujours(bloc: list[ast.stmt]) -> bool:
    return any(
        isinstance(i, ast.Return)
        or (isinstance(i, ast.If) and _sort_toujours(i.body) and _sort_toujours(i.orelse))
        for i in bloc
    )


# ==================================================================================================
# Trouve la ligne fautive en la réparant : quelle petite retouche fait réussir tous les essais ?

import ast
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Iterator, Sequence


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


# ==================================================================================================
# Le seul passage par où une cause arrive à l’élève. Dans le doute, il n’y en a pas.
#
# Chaque source ne fournit que des soupçons, dont elle a vu les signes dans les essais. Un soupçon ne
# passe que si sa ligne a été exécutée, si son conseil, quand il prescrit un geste, a été suivi avec
# profit, et si aucune réparation sûre ne raconte une autre histoire.

import difflib
from dataclasses import replace
from functools import cached_property
from typing import Iterator, Sequence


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


# ==================================================================================================
# Ajoute au verdict d’un exercice manqué la ligne, la cause et le pas-à-pas.

import re
from dataclasses import replace
from typing import Any, cast


_SANS_CAUSE = "Suivez cet appel ligne après ligne : où s’écarte-t-il de ce que vous vouliez ?"
_REDUCTIONS_SUCCESSIVES = 6


class _Enqueteur:
    def __init__(self, observateur: Observateur) -> None:
        self._observateur = observateur

    def __getattr__(self, nom: str) -> Any:
        return getattr(self._observateur, nom)

    def expliquer(self, epreuve: Epreuve, points: float) -> Verdict:
        """Les `points` sont déjà acquis : l’explication n’y change rien."""
        # Le cas vide est le plus petit, mais rarement celui qui montre le mieux la faute.
        manques = sorted(
            epreuve.manques,
            key=lambda e: (not e.observation.trop_long, not e.visible, bool(e.cas.vides)),
        )
        banc = Banc(epreuve)
        try:
            manques = list({e.cas: e for e in (_reduire(banc, manques[0]), *manques)}.values())
            return _expliquer(banc, Enquete(banc, manques).conclure(), manques, points)
        except Exception:
            # Le juge du professeur peut buter sur le résultat d’une variante : la note reste due.
            return epreuve.constater(manques[0], points)


def avec_enquete(observateur: Observateur) -> Observateur:
    """Le même observateur, pour qui veut aussi la cause d’un échec."""
    return cast(Observateur, _Enqueteur(observateur))


def _reduire(banc: Banc, essai: Essai) -> Essai:
    """Le plus petit cas voisin qui échoue de la même façon."""
    for _ in range(0 if essai.observation.trop_long else _REDUCTIONS_SUCCESSIVES):
        try:
            voisins = essai.cas.plus_simples()
        except Exception:
            # Le tirage ou le corrigé bute sur un cas qu’il n’avait jamais rencontré.
            break
        if not voisins:
            break
        joues = (rejeu.essai for rejeu in banc.rejouer(voisins))
        pareils = (autre for autre in joues if autre.symptome == essai.symptome)
        pareil = next((autre for autre in pareils if autre.cas.vides == essai.cas.vides), None)
        if pareil is None:
            break
        essai = pareil
    return essai


def _expliquer(
    banc: Banc, diagnostic: Diagnostic | None, manques: list[Essai], points: float
) -> Verdict:
    # Sans cause, une exception a au moins une ligne à montrer.
    essai = (
        diagnostic.essai
        if diagnostic
        else min(
            manques, key=lambda e: (bool(e.cas.vides), not (e.incident or e.observation.trop_long))
        )
    )
    verdict = banc.epreuve.constater(essai, points)
    arret = essai.incident.ligne if essai.incident else None
    verdict = replace(verdict, ligne=arret, conseil=_SANS_CAUSE)
    if diagnostic:
        verdict = verdict.explique_par(diagnostic.piege, diagnostic.ligne)
        verdict = replace(verdict, retouche=diagnostic.retouche)
    trace, preuve = banc.trace(essai, verdict.ligne), list(verdict.preuve)
    if arret and arret != verdict.ligne and not est_du_corrige(arret.fichier):
        preuve.append(("Survenue dans", arret.texte.strip()))
    cites = re.findall(r"\w+", arret.texte) if arret else []
    variables = variables_a_l_erreur(banc, essai)
    valeurs = [f"{nom} = {valeur}" for nom, valeur in variables.items() if nom in cites]
    if valeurs:
        preuve.append(("À ce moment", "\n".join(valeurs)))
    return replace(
        verdict,
        preuve=tuple(preuve),
        ligne_ailleurs=hors_de_la_fonction(verdict.ligne, banc.epreuve.portrait),
        pas_a_pas=volet_pas_a_pas(trace) if trace else "",
    )


# ==================================================================================================
# Les trois commandes de l’élève : `verifier`, `indice` et `bilan`.

import os
import sys
import warnings
from dataclasses import replace
from typing import Any, Callable, Mapping, Sequence


# Le kit d’un contrôle n’en a pas.
_ENQUETE: Callable[[Observateur], Observateur] | None = avec_enquete
_DEFINITION_PLUS_BAS = replace(
    CELLULE_NON_EXECUTEE,
    cause="Quand Python arrive à cette vérification, il lui manque une définition.",
    conseil="Écrivez votre réponse, et ce dont elle se sert, au-dessus de sa vérification.",
)


class TP:
    """Les exercices d’un notebook, dans l’ordre.

    `numeros` remplace leur rang ; `lecon` cite les noms que leur fournissent les autres cellules.
    Les `facultatifs` gardent leurs points, mais l’énoncé ne les demande pas.
    Avec `controle=True`, l’élève n’a ni explication ni indice : ils attendent la correction.
    """

    def __init__(
        self,
        titre: str,
        exercices: Sequence[Exercice],
        numeros: Mapping[str, int] | None = None,
        lecon: Sequence[str] = (),
        controle: bool = False,
        facultatifs: Sequence[str] = (),
    ) -> None:
        self.titre = titre
        self.exercices = {exercice.nom: exercice for exercice in exercices}
        self.lecon = lecon
        self.controle = controle
        self.demandes = [e.nom for e in exercices if e.points and e.nom not in facultatifs]
        self._enquete = None if controle else _ENQUETE
        self.cellules_fournies: Sequence[str] = ()
        self._numeros = numeros
        self._indices_lus = dict.fromkeys(self.exercices, 0)
        for exercice in exercices:
            exercice.noms_reserves = frozenset(self.exercices)
        load_ipython_extension(interpreteur_ipython())

    def numero(self, nom: str) -> int | None:
        """Le rang parmi les exercices notés ; un défi n’en a pas."""
        if self._numeros is not None:
            return self._numeros.get(nom)
        notes = [exercice.nom for exercice in self.exercices.values() if exercice.points]
        return notes.index(nom) + 1 if nom in notes else None

    def confirmer_a_la_correction(self, *noms: str) -> None:
        """Signale les variables qui ont un contrôle caché : `verifier` ne les dira pas justes."""
        for nom in noms:
            exercice = self.exercices[nom]
            if isinstance(exercice, Variable):
                exercice.a_confirmer = True

    def fournir(self, *cellules: str) -> None:
        """Le texte des cellules dont l’élève a besoin, pour les lui rendre s’il les efface."""
        self.cellules_fournies = cellules

    def verifier(self, nom: str, **caches: Any) -> float | None:
        """Essaie votre réponse et dit ce qui ne va pas. Exemple : `verifier("signature")`."""
        espace = sys._getframe(1).f_globals
        exercice, observateur = self._trouver(nom, espace), ObservateurLocal(espace)
        if exercice is None:
            return None
        nom, prepares = exercice.nom, exercice.preparer(**caches) if caches else None
        a_la_correction = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        enquete = _ENQUETE if a_la_correction else self._enquete
        temoin = enquete(observateur) if enquete else observateur
        if a_la_correction:
            # nbgrader lit la note dans la valeur de la cellule.
            verdict = exercice.juger(temoin, prepares)
            afficher((verdict if enquete else _sans_explication(verdict)).vue(nom))
            return float(verdict.points)
        with warnings.catch_warnings():
            # Relire le code de l’élève répéterait les avertissements de Python, en rouge.
            warnings.simplefilter("ignore")
            seance = Seance(self, observateur)
            refus = seance.cellule_en_echec(nom)
            verdict = refus or seance.imputer(nom, exercice.juger(temoin, prepares))
        if est_un_script(espace) and verdict.diagnostic == CELLULE_NON_EXECUTEE.code:
            verdict = verdict.explique_par(_DEFINITION_PLUS_BAS)
        afficher((verdict if self._enquete else _sans_explication(verdict)).vue(nom))
        for rappel in seance.outils_manquants():
            afficher(rappel)
        if verdict.etat not in ("juste", "a_noter"):
            aide = exercice.indices and self._enquete
            suite = f' Un coup de pouce ? Exécutez indice("{nom}").' if aide else ""
            echouer(f"La vérification n’est pas encore réussie.{suite}", espace)
        return None

    def indice(self, nom: str) -> None:
        """Propose les indices d’un exercice, à ouvrir un par un : `indice("signature")`."""
        exercice = self._trouver(nom, sys._getframe(1).f_globals)
        if exercice is None:
            return
        nom, indices = exercice.nom, exercice.indices
        if not indices or not self._enquete:
            afficher(message("Il n’y a pas d’indice pour cet exercice."))
            return
        volets = ""
        for rang in range(len(indices), 0, -1):
            volets = (
                '<details style="margin:.2em 0"><summary style="cursor:pointer;display:list-item">'
                f"<b>Indice {rang} sur {len(indices)}</b></summary>"
                f'<div style="margin:.2em 0 .4em 1.1em">{en_html(indices[rang - 1])}</div>'
                f"{volets}</details>"
            )
        # Sans HTML, pas de volet : chaque appel dévoile un indice de plus.
        lus = self._indices_lus[nom] = min(self._indices_lus[nom] + 1, len(indices))
        lignes = [f"Indice {r + 1} sur {len(indices)} : {indices[r]}" for r in range(lus)]
        afficher(Vue(encadre(volets, "#c98a00"), "\n".join(lignes)))

    def bilan(self) -> None:
        """Refait toutes les vérifications et montre où vous en êtes."""
        observateur = ObservateurLocal(sys._getframe(1).f_globals)
        temoin = self._enquete(observateur) if self._enquete else observateur
        afficher(faire_le_bilan(Seance(self, observateur), temoin))

    def _trouver(self, nom: Any, espace: dict[str, Any]) -> Exercice | None:
        # `indice(signature)`, sans guillemets, se comprend aussi.
        cle = getattr(nom, "__name__", nom)
        if not isinstance(cle, str) or cle not in self.exercices:
            connus = ", ".join(f'"{connu}"' for connu in self.exercices)
            echouer(f"Cet exercice n’existe pas. Choisissez parmi {connus}.", espace)
            return None
        return self.exercices[cle]


def _sans_explication(verdict: Verdict) -> Verdict:
    """Ce qui se dit en contrôle : l’exemple manqué, la syntaxe, une cellule à exécuter."""
    if verdict.etat == "juste":
        return verdict
    constat = Verdict(verdict.etat, verdict.points, verdict.constat, verdict.preuve)
    if verdict.diagnostic == "erreur-de-syntaxe":
        return replace(constat, constat=f"{verdict.constat} {verdict.cause}", ligne=verdict.ligne)
    if verdict.diagnostic == CELLULE_NON_EXECUTEE.code:
        return replace(constat, constat=f"{verdict.constat} {verdict.conseil}")
    return constat


# ==================================================================================================
# Le socle des activités : faire tourner les fonctions de l’élève, avec ou sans widgets.

import sys
from pathlib import Path
from typing import Any, Callable



class ActiviteImpossible(VerificationEchouee):
    """Ce qui empêche une activité de tourner, dit en une phrase."""


def charger_widgets() -> Any:
    """Le module ipywidgets, ou `None` là où il manque (Capytale, Basthon)."""
    try:
        import ipywidgets
    except ImportError:
        return None
    return ipywidgets


def afficher_activite(widget: Any, titre: str) -> None:
    """Montre un widget ; un notebook rouvert, où il n’existe plus, garde une phrase à sa place."""
    from IPython.display import display

    if not hasattr(widget, "_repr_mimebundle_"):
        # C’est le cas avec ipywidgets 7, celui des anciennes installations d’Anaconda.
        display(widget)
        return
    formes = widget._repr_mimebundle_()
    formes["text/plain"] = f"{titre} : exécutez cette cellule pour lancer l’activité."
    display(formes, raw=True)


def lire_fichier(nom: str) -> str:
    """Le texte d’un fichier de données du TP."""
    for dossier in (Path(), Path(__file__).parent):
        if (dossier / nom).is_file():
            return (dossier / nom).read_text(encoding="utf-8")
    raise ActiviteImpossible(
        f"Il manque le fichier {nom} : placez-le dans le même dossier que ce notebook (dans "
        "Capytale, parmi les fichiers joints), puis exécutez de nouveau cette cellule."
    ) from None


class Atelier:
    """Donne accès aux fonctions du notebook ; à créer dans la fonction que la cellule appelle.

    Elles sont cherchées à chaque appel : l’activité suit les corrections de l’élève.
    """

    def __init__(self, tp: TP) -> None:
        self._tp = tp
        self.observateur = ObservateurLocal(sys._getframe(2).f_globals)

    def exiger(self, *noms: str) -> None:
        """Refuse de continuer tant que ces exercices ne sont pas justes."""
        for nom in noms:
            if self._tp.exercices[nom].juger(self.observateur).etat != "juste":
                raise ActiviteImpossible(
                    f"Cette activité se sert de votre réponse à l’exercice `{nom}` : réussissez "
                    "sa vérification, puis revenez ici."
                )

    def appeler(self, nom: str, *arguments: Any, patience: float = 1) -> Any:
        """Le résultat d’une fonction de l’élève, appelée sur des copies et sous surveillance."""
        portrait = self.observateur.decrire(nom)
        if not portrait.appelable or portrait.vide:
            raise ActiviteImpossible(
                f"Cette activité se sert de votre fonction `{nom}` : écrivez-la, exécutez sa "
                "cellule, puis revenez ici."
            )
        observation = self.observateur.appeler(nom, [Appel(arguments)], patience)[0]
        if observation.trop_long:
            raise ActiviteImpossible(f"Votre fonction `{nom}` ne se termine pas à temps.")
        if observation.incident is not None:
            erreur = nommer_incident(observation.incident)
            raise ActiviteImpossible(f"Votre fonction `{nom}` s’arrête sur l’erreur {erreur}.")
        return observation.valeur


def vue_ou_excuse(dessiner: Callable[[], Vue]) -> Vue:
    """La vue demandée ou, si l’activité est impossible, la phrase qui dit pourquoi."""
    try:
        return dessiner()
    except ActiviteImpossible as obstacle:
        return message(str(obstacle), "#c98a00")
