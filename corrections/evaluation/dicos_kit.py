"""Le kit de Dicos : ce dont ce TP se sert pour vérifier, expliquer et dessiner.

Gardez ce fichier à côté du notebook. Il est produit par `dicos generer` : ne le modifiez pas.
Licence MIT, © les contributeurs de Dicos.
"""

from __future__ import annotations

# Les explications attendent la correction.
avec_enquete = None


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
# Un exercice où l’élève révèle, par des assertions, le défaut d’une fonction fournie.

import ast
import random
from dataclasses import dataclass
from typing import Any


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
