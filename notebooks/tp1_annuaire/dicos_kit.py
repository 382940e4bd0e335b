"""Le kit de Dicos : vérifications, diagnostics, indices, dessins et activités.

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
        print(objet)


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
    """`0,5 point`, `3 points`."""
    mot = singulier if abs(nombre) < 2 else pluriel or singulier + "s"
    return f"{nombre:g} {mot}".replace(".", ",", 1 if nombre % 1 else 0)


# ==================================================================================================
# Ce que l’on observe d’un programme d’élève : de simples données, sans jugement.

from dataclasses import dataclass
from typing import Any, Callable, Protocol, Sequence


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
    """Les arguments d’un appel et, pour un programme, les lignes que lira `input()`."""

    arguments: tuple[Any, ...] = ()
    saisies: tuple[str, ...] | None = None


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
    inutilises: tuple[str, ...] = ()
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

    def dialoguer(
        self, nom: str, interlocuteur: Callable[[str], str | None], patience: float = 1
    ) -> Observation:
        """Lance un programme. À chaque lecture, `interlocuteur` reçoit ce que le programme a
        envoyé depuis la précédente et renvoie la ligne à lire, ou `None` pour fermer l’entrée.
        La patience vaut d’une lecture à la suivante.
        """


# ==================================================================================================
# Les règles du pendu et de son concours, pour les notebooks, le correcteur et l’arbitre.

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


# ==================================================================================================
# Arrête une boucle sans fin, sans fil d’exécution ni signal, en comptant les lignes exécutées.

import dis
import sys
from types import FrameType
from typing import Any, Callable

LIGNES_PAR_APPEL = 2_000_000
# En Python 3.11, `while True: pass` saute sur lui-même sans jamais signaler de nouvelle ligne.
_SAUT_SUR_PLACE = bytes([dis.opmap["JUMP_BACKWARD"], 1]) if sys.version_info[:2] == (3, 11) else b""


class TropLong(BaseException):
    """Interrompt un programme qui n’en finit pas."""

    rearmer: Callable[[], None] | None = None

    def __del__(self) -> None:
        # Lever une exception coupe le traçage. Si un `except:` l’avale, la garde doit reprendre.
        if self.rearmer is not None:
            self.rearmer()


class Garde:
    """Surveille un appel à la fois."""

    def __init__(self, patience: float) -> None:
        self._budget = int(LIGNES_PAR_APPEL * patience)
        self._reste = self._budget
        self._base: FrameType | None = None
        self._en_pause = False

    @property
    def epuisee(self) -> bool:
        return self._reste < 0

    def surveiller(self, action: Callable[[], Any]) -> Any:
        ancien = sys.gettrace()
        self._reste = self._budget
        self._base = sys._getframe()
        sys.settrace(self._entrer)
        try:
            return action()
        finally:
            self._base = None
            sys.settrace(ancien)

    def souffler(self, action: Callable[[], Any]) -> Any:
        """Exécute `action` sans la compter, puis rend tout son budget au programme."""
        self._en_pause = True
        try:
            return action()
        finally:
            self._reste = self._budget
            self._en_pause = False

    def _entrer(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if self._en_pause or cadre.f_code.co_name == "__del__":
            return None
        if _SAUT_SUR_PLACE and _SAUT_SUR_PLACE in cadre.f_code.co_code:
            cadre.f_trace_opcodes = True
        return self._compter

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        self._reste -= 1
        if self._reste < 0 and evenement in ("line", "opcode"):
            raise self._arret()
        return self._compter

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
# Un cas de test, ce qu’il a donné, et les erreurs que l’on sait y reconnaître.

import copy
from dataclasses import dataclass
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


def identiques(obtenu: Any, attendu: Any) -> bool:
    """L’égalité de Python, sauf que `1` ne vaut pas `True`."""
    return isinstance(obtenu, bool) == isinstance(attendu, bool) and bool(obtenu == attendu)


@dataclass(frozen=True)
class Piege:
    """Une erreur d’élève : son titre, sa cause, le conseil à donner et la notion à revoir.

    Elle est reconnue quand tout ce qui la décrit est vrai :
    - `imite(*arguments)` donne le même résultat que l’élève dans tous les essais ;
    - `signe(essai)` est vrai de tous les essais manqués ;
    - `si(portrait)` est vrai de la fonction ;
    - les exemples qui la citent donnent le résultat annoncé, et les autres réussissent.
    """

    code: str
    titre: str
    cause: str
    conseil: str
    a_revoir: str = ""
    imite: Callable[..., Any] | None = None
    signe: Callable[[Essai], bool] | None = None
    si: Callable[[Portrait], bool] | None = None

    def reconnu(self, essais: Sequence[Essai], portrait: Portrait) -> bool:
        exemples = [essai for essai in essais if essai.visible]
        cite = any(self.code in essai.cas.pieges for essai in exemples)
        if not (cite or self.imite or self.signe or self.si):
            return False
        try:
            return (
                (not cite or all(self._annonce(essai) for essai in exemples))
                and (self.si is None or bool(self.si(portrait)))
                and (self.signe is None or all(self.signe(e) for e in essais if not e.reussi))
                and (self.imite is None or all(_imite(self.imite, essai) for essai in essais))
            )
        except Exception:
            # Un résultat d’une forme imprévue n’est tout simplement pas ce piège.
            return False

    def _annonce(self, essai: Essai) -> bool:
        if self.code not in essai.cas.pieges:
            return essai.exact
        return essai.incident is None and identiques(essai.obtenu, essai.cas.pieges[self.code])


def _imite(modele: Callable[..., Any], essai: Essai) -> bool:
    try:
        prevu = modele(*copy.deepcopy(essai.arguments))
    except Exception as erreur:
        return essai.incident is not None and essai.incident.nature == type(erreur).__name__
    return essai.incident is None and identiques(essai.obtenu, prevu)


# ==================================================================================================
# Décrit une fonction de l’élève sans l’appeler.

import difflib
import dis
import inspect
import linecache
import tokenize
from types import CodeType, FunctionType, ModuleType
from typing import Any



def faire_portrait(espace: dict[str, Any], nom: str) -> Portrait:
    if nom not in espace:
        return Portrait(existe=False, voisins=_noms_voisins(espace, nom))
    objet = espace[nom]
    if not isinstance(objet, FunctionType):
        return Portrait(existe=True, nature=type(objet).__name__, appelable=callable(objet))
    code = objet.__code__
    parametres = code.co_varnames[: code.co_argcount]
    illimite = code.co_flags & inspect.CO_VARARGS
    lus, globaux = _noms_lus(code)
    source = _texte_de(code)
    return Portrait(
        existe=True,
        nature="function",
        appelable=True,
        arite=(
            len(parametres) - len(objet.__defaults__ or ()),
            99 if illimite else len(parametres),
        ),
        parametres=parametres,
        inutilises=tuple(parametre for parametre in parametres if parametre not in lus),
        noms=_noms_cites(espace, code),
        globales=tuple(sorted(n for n in globaux if n in espace and _est_une_donnee(espace[n]))),
        vide=_est_vide(objet),
        source=source,
        debut=Ligne(code.co_filename, code.co_firstlineno, source.partition("\n")[0]),
    )


def _texte_de(code: CodeType) -> str:
    # `inspect.getsource` ferait de même, après avoir fouillé tous les modules chargés.
    lignes = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    try:
        return "".join(inspect.getblock(lignes)) if lignes else ""
    except (SyntaxError, tokenize.TokenError):
        return ""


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


def _codes_imbriques(code: CodeType) -> list[CodeType]:
    codes = [code]
    for parent in codes:
        codes.extend(enfant for enfant in parent.co_consts if isinstance(enfant, CodeType))
    return codes


def _noms_lus(code: CodeType) -> tuple[set[str], set[str]]:
    """Les variables locales, puis les variables globales, que ce code lit."""
    locaux: set[str] = set(code.co_cellvars)
    globaux: set[str] = set()
    for partie in _codes_imbriques(code):
        for instruction in dis.get_instructions(partie):
            noms = instruction.argval
            if instruction.opname == "LOAD_GLOBAL":
                globaux.add(noms)
            elif "LOAD_FAST" in instruction.opname and partie is code:
                locaux.update(noms if isinstance(noms, tuple) else [noms])
    return locaux, globaux


def _noms_cites(espace: dict[str, Any], code: CodeType) -> tuple[str, ...]:
    noms: list[str] = []
    codes = _codes_imbriques(code)
    for partie in codes:
        for nom in partie.co_names:
            if nom not in noms:
                noms.append(nom)
                objet = espace.get(nom)
                if isinstance(objet, FunctionType) and objet.__globals__ is espace:
                    codes.extend(_codes_imbriques(objet.__code__))
    return tuple(noms)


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
# Repère dans le texte d’une fonction quelques fautes sans équivoque.
#
# Chaque recherche renvoie l’instruction fautive, ou `None`.

import ast
import textwrap
from typing import Iterator



def lire_fonction(portrait: Portrait) -> ast.FunctionDef | None:
    try:
        arbre = ast.parse(textwrap.dedent(portrait.source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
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


def append_affecte(fonction: ast.FunctionDef) -> ast.stmt | None:
    """`liste = liste.append(x)`, ou `d[cle] = d[cle].append(x)`."""
    for noeud in ast.walk(fonction):
        if isinstance(noeud, ast.Assign) and isinstance(noeud.value, ast.Call):
            methode = noeud.value.func
            if isinstance(methode, ast.Attribute) and methode.attr == "append":
                meme_nom = _nom_affecte(noeud) == getattr(methode.value, "id", None)
                if meme_nom or isinstance(noeud.targets[0], ast.Subscript):
                    return noeud
    return None


def trou_restant(fonction: ast.FunctionDef) -> ast.expr | None:
    """Des `...` qui tiennent encore la place d’une expression."""
    seuls = [noeud.value for noeud in ast.walk(fonction) if isinstance(noeud, ast.Expr)]
    for instruction in fonction.body:
        for noeud in ast.walk(instruction):
            if isinstance(noeud, ast.Constant) and noeud.value is ... and noeud not in seuls:
                return noeud
    return None


def peut_finir_sans_return(fonction: ast.FunctionDef) -> bool:
    return _sortie_certaine(fonction.body) is None


def return_au_premier_tour(fonction: ast.FunctionDef) -> ast.stmt | None:
    for boucle in _boucles(fonction):
        if not any(isinstance(noeud, (ast.Continue, ast.Break)) for noeud in ast.walk(boucle)):
            sortie = _sortie_certaine(boucle.body)
            if sortie is not None:
                return sortie
    return None


def resultat_remis_a_zero(fonction: ast.FunctionDef) -> ast.stmt | None:
    """La variable renvoyée reprend sa valeur de départ à chaque tour."""
    for boucle in _boucles(fonction):
        for instruction in boucle.body:
            nom = _nom_affecte(instruction)
            if nom in _noms_renvoyes(fonction, boucle) and _est_un_depart(instruction):
                return instruction
    return None


def total_ecrase(fonction: ast.FunctionDef) -> ast.stmt | None:
    """Un total parti de 0 est remplacé à chaque tour, au lieu d’être augmenté."""
    totaux = {
        _nom_affecte(instruction)
        for instruction in fonction.body
        if isinstance(instruction, ast.Assign) and getattr(instruction.value, "value", None) == 0
    }
    for boucle in _boucles(fonction):
        for instruction in boucle.body:
            nom = _nom_affecte(instruction)
            if nom in totaux & _noms_renvoyes(fonction, boucle):
                citations = [n for n in ast.walk(boucle) if getattr(n, "id", None) == nom]
                if len(citations) == 1:
                    return instruction
    return None


def parametre_remplace(fonction: ast.FunctionDef) -> ast.stmt | None:
    """Un paramètre reçoit une valeur écrite en toutes lettres avant d’avoir servi."""
    parametres = {parametre.arg for parametre in fonction.args.args}
    for instruction in fonction.body:
        cites = [noeud.id for noeud in ast.walk(instruction) if isinstance(noeud, ast.Name)]
        if _nom_affecte(instruction) in parametres and len(cites) == 1:
            return instruction
        parametres -= set(cites)
    return None


def _boucles(fonction: ast.FunctionDef) -> Iterator[ast.For | ast.While]:
    return (noeud for noeud in ast.walk(fonction) if isinstance(noeud, (ast.For, ast.While)))


def _sortie_certaine(bloc: list[ast.stmt]) -> ast.stmt | None:
    for instruction in bloc:
        if isinstance(instruction, ast.Return):
            return instruction
        if isinstance(instruction, ast.If) and _sortie_certaine(instruction.body):
            sinon = _sortie_certaine(instruction.orelse)
            if sinon is not None:
                return sinon
    return None


def _nom_affecte(instruction: ast.stmt) -> str:
    if isinstance(instruction, ast.Assign) and isinstance(instruction.targets[0], ast.Name):
        return instruction.targets[0].id
    return ""


def _est_un_depart(instruction: ast.stmt) -> bool:
    valeur = getattr(instruction, "value", None)
    if isinstance(valeur, ast.Constant):
        return valeur.value in (0, "") and valeur.value is not False
    return (isinstance(valeur, ast.Dict) and not valeur.keys) or (
        isinstance(valeur, ast.List) and not valeur.elts
    )


def _noms_renvoyes(fonction: ast.FunctionDef, boucle: ast.stmt) -> set[str]:
    return {
        noeud.value.id
        for noeud in fonction.body
        if isinstance(noeud, ast.Return)
        and isinstance(noeud.value, ast.Name)
        and noeud.lineno > boucle.lineno
    }


# ==================================================================================================
# Le clavier et l’écran prêtés au programme de l’élève pendant qu’on l’observe.

import builtins
import io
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
        self.invite = ""
        self._repondre = repondre

    @property
    def affiche(self) -> str:
        # La fin compte le plus : c’est là qu’un programme écrit sa réponse.
        return "".join(self.ecran.morceaux)[-SORTIE_GARDEE:]

    def __enter__(self) -> Console:
        self._anciens = (sys.stdin, sys.stdout, sys.stderr, builtins.input)
        sys.stdin, sys.stdout, sys.stderr = _Clavier(self._ligne_suivante), self.ecran, _Ecran()
        builtins.input = self._saisir
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdin, sys.stdout, sys.stderr, builtins.input = self._anciens

    def _ligne_suivante(self) -> str | None:
        if self._repondre is None:
            raise SaisieInattendue
        return self._repondre(self)

    def _saisir(self, invite: Any = "", /) -> str:
        self.invite = self.invite or str(invite)[:200]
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
# Le dessin d’une partie de pendu : la potence, le motif et les lettres ratées.

# Un trait par erreur : la tête, le tronc, les bras, les jambes.
_TRAITS_DU_PENDU = (
    '<circle cx="130" cy="62" r="16"',
    '<path d="M130 78v46"',
    '<path d="M130 88l-22 22"',
    '<path d="M130 88l22 22"',
    '<path d="M130 124l-18 32"',
    '<path d="M130 124l18 32"',
)
_MARGE_DU_MOTIF = 200
_PAS_DU_MOTIF = 28


def dessiner_potence(erreurs: int, motif: str, ratees: str) -> Vue:
    """L’état d’une partie ; les traits qui restent à perdre sont en pointillés."""
    if erreurs >= ERREURS_FATALES:
        issue, couleur = "Perdu ! ", ROUGE
    elif motif and "_" not in motif:
        issue, couleur = "Gagné ! ", VERT
    else:
        issue, couleur = "", ENCRE
    compte = f"{issue}{accorder(erreurs, 'erreur')} sur {ERREURS_FATALES}"
    intitule = "Lettres ratées" if len(ratees) > 1 else "Lettre ratée"
    rappel = f"{intitule} : {' '.join(ratees)}" if ratees else "Aucune lettre ratée"
    formes = (
        _tracer_la_potence(erreurs)
        + _tracer_le_motif(motif)
        + etiquette(_MARGE_DU_MOTIF, 128, rappel, 16, "start")
        + etiquette(
            _MARGE_DU_MOTIF, 158, compte, 16, "start", f'fill="{couleur}" font-weight="700"'
        )
    )
    largeur = _MARGE_DU_MOTIF + max(260, _PAS_DU_MOTIF * len(motif), 9 * len(rappel)) + 12
    return dessin(formes, largeur, 196, f"Motif : {' '.join(motif)}. {rappel}. {compte}.")


def _tracer_la_potence(erreurs: int) -> str:
    formes = (
        '<path d="M20 180h130M50 180V20h80M50 52l32-32" stroke="#8a5a2b" stroke-width="7"/>'
        '<path d="M130 20v26" stroke="#8a5a2b" stroke-width="2.5"/>'
    )
    trace = f'stroke="{ROUGE if erreurs >= ERREURS_FATALES else ENCRE}" stroke-width="4"'
    en_attente = f'stroke="{GRIS}" stroke-dasharray="1 5" opacity=".7"'
    for rang, trait in enumerate(_TRAITS_DU_PENDU):
        formes += f"{trait} {trace if rang < erreurs else en_attente}/>"
    return f'<g fill="none" stroke-linecap="round" stroke-linejoin="round">{formes}</g>'


def _tracer_le_motif(motif: str) -> str:
    formes = ""
    for rang, lettre in enumerate(motif):
        gauche = _MARGE_DU_MOTIF + rang * _PAS_DU_MOTIF
        formes += f'<path d="M{gauche} 84h22" stroke="{ENCRE}" stroke-width="2"/>'
        if lettre != "_":
            formes += etiquette(gauche + 11, 75, lettre, 26, style='font-weight="700"')
    return formes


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
# Les tuiles du Scrabble, dessinées sur leur chevalet.

from typing import Container, Mapping, Sequence


COTE_TUILE, PAS_TUILE, MARGE_TUILES = 44, 48, 10


def _tuile(x: int, lettre: str, points: object, joker: bool, estompee: bool) -> str:
    # Le pointillé et le mot « joker » redisent la couleur, pour une impression en noir et blanc.
    fond, bord = ("#fff", GRIS) if joker else ("#f6e3b4", "#a67c37")
    pointille = ' stroke-dasharray="4 3"' if joker or estompee else ""
    milieu, haut = x + COTE_TUILE / 2, MARGE_TUILES
    return (
        f'<g opacity="{0.35 if estompee else 1}">'
        f'<rect x="{x}" y="{haut}" width="{COTE_TUILE}" height="{COTE_TUILE}" rx="5" '
        f'fill="{fond}" stroke="{bord}" stroke-width="1.5"{pointille}/>'
        + etiquette(milieu - 2, haut + 31, lettre.upper(), 23, style='font-weight="bold"')
        + etiquette(x + COTE_TUILE - 3, haut + 41, points, 10, "end")
        + (etiquette(milieu, haut + 10, "joker", 9) if joker else "")
        + "</g>"
    )


def dessiner_tuiles(
    lettres: Sequence[str],
    valeur: Mapping[str, int],
    jokers: Container[int] = (),
    estompees: Container[int] = (),
) -> Vue:
    """Une tuile par lettre, avec ses points ; `jokers` et `estompees` sont des positions."""
    formes, legendes = "", []
    for position, lettre in enumerate(lettres):
        joker, estompee = position in jokers, position in estompees
        points = 0 if joker else valeur.get(lettre, valeur.get(lettre.swapcase(), "?"))
        formes += _tuile(MARGE_TUILES + position * PAS_TUILE, lettre, points, joker, estompee)
        mention = ", joker" if joker else ", de côté" if estompee else ""
        legendes.append(f"{lettre.upper()} ({points}{mention})")
    largeur = 2 * MARGE_TUILES + COTE_TUILE + (max(len(lettres), 1) - 1) * PAS_TUILE
    bas = MARGE_TUILES + COTE_TUILE
    formes += f'<rect x="4" y="{bas + 2}" width="{largeur - 8}" height="7" rx="3" fill="#7a5230"/>'
    return dessin(formes, largeur, bas + 14, " ".join(legendes) or "Aucune tuile")


# ==================================================================================================
# Explique en français les exceptions que rencontrent les débutants.

import re
from dataclasses import dataclass, replace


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


@dataclass(frozen=True)
class _Regle:
    """`motif` décrit « Type: message », `ligne` la ligne fautive ; `{0}` reprend un groupe."""

    motif: str
    piege: Piege
    ligne: str = ""


def _regle(motif: str, *textes: str, ligne: str = "") -> _Regle:
    code, titre, cause, conseil, a_revoir = textes
    return _Regle(motif, Piege(code, titre, cause, conseil, a_revoir), ligne)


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
        r"ValueError: (?:too many|not enough) values to unpack",
        "items-oublie",
        "`.items()` oublié",
        "Cette boucle attend des couples, mais parcourir un dictionnaire ne donne que ses clés.",
        "Pour obtenir les couples (clé, valeur) d’un dictionnaire, parcourez son `.items()`.",
        "Les trois parcours : `keys()`, `values()` et `items()`.",
        ligne=r"\bfor\s+\(?\w+\s*,\s*\w+\)?\s+in\s+\w+(?:\.(?:keys|values)\(\))?\s*(?::|if|[\]}])",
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
        r"TypeError: (?:string|list|tuple) indices must be integers",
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
        r"TypeError: 'int' object is not iterable",
        "boucle-sur-entier",
        "Une boucle sur un entier",
        "Une boucle `for` ne peut pas parcourir un entier.",
        "Parcourez la chaîne ou la liste elle-même, ou écrivez `range(n)`.",
        "Ce que `for` sait parcourir ; le rôle de `range`.",
        ligne=r"\bfor\b",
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
    ),
    _regle(
        r"RecursionError",
        "appels-sans-fin",
        "Une fonction qui s’appelle sans fin",
        "Une fonction s’appelle elle-même sans jamais s’arrêter.",
        "Si cet appel était un essai, sortez-le de la fonction en supprimant son indentation.",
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


def nommer_incident(incident: Incident) -> str:
    """`KeyError` (une clé est absente du dictionnaire)."""
    sens = _SENS_DES_EXCEPTIONS.get(incident.nature)
    return f"`{incident.nature}` ({sens})" if sens else f"`{incident.nature}`"


def ecrire_incident(incident: Incident) -> str:
    """L’exception, comme Python l’écrit."""
    return f"{incident.nature}: {incident.detail}" if incident.detail else incident.nature


def piege_de_l_incident(incident: Incident) -> Piege | None:
    ligne = incident.ligne.texte.partition("#")[0] if incident.ligne else ""
    for regle in REGLES_DES_INCIDENTS:
        trouve = re.match(regle.motif, ecrire_incident(incident))
        if trouve is None:
            continue
        cite = re.escape(trouve[1]) if trouve.groups() else ""
        if re.search(regle.ligne.replace("{0}", cite), ligne):
            return replace(
                regle.piege,
                cause=regle.piege.cause.format(*trouve.groups()),
                conseil=regle.piege.conseil.format(*trouve.groups()),
            )
    return None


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
    "Remplacez `print(…)` par `return …`.",
    "Afficher n’est pas renvoyer : seul `return` transmet un résultat au reste du programme.",
)
RETURN_OUBLIE = Piege(
    "return-oublie",
    "Un `return` oublié",
    "La fonction arrive à sa fin sans rencontrer de `return` : l’appel vaut donc `None`.",
    "Suivez cet appel ligne à ligne, et ajoutez le `return` qui manque.",
    "Tous les chemins d’une fonction doivent mener à un `return`.",
)
RETURN_DANS_BOUCLE = Piege(
    "return-dans-boucle",
    "Un `return` qui arrête la boucle au premier tour",
    "Ce `return` met fin à la fonction dès le premier tour de la boucle.",
    "Ce que l’on ne sait qu’après avoir tout parcouru se renvoie après la boucle, aligné sur elle.",
    "`return` quitte la fonction ; l’indentation décide s’il est dans la boucle ou après.",
)
ACCUMULATEUR_HORS_FONCTION = Piege(
    "accumulateur-hors-fonction",
    "Un accumulateur créé hors de la fonction",
    "Le résultat se construit dans une variable créée hors du corps de la fonction : elle ne "
    "repart pas de sa valeur de départ à chaque appel.",
    "Créez cette variable dans la fonction, avant la boucle.",
    "Variables locales et globales : chaque appel doit repartir de zéro.",
)
COMPTEUR_REINITIALISE = Piege(
    "compteur-reinitialise",
    "Un résultat remis à zéro à chaque tour",
    "Cette ligne est dans la boucle : à chaque tour, elle efface le travail des précédents.",
    "Placez-la avant la boucle.",
    "Les trois temps d’un accumulateur : initialiser, mettre à jour, renvoyer.",
)
TOTAL_ECRASE = Piege(
    "total-ecrase",
    "Un total remplacé au lieu d’être augmenté",
    "À chaque tour, cette ligne remplace le total : il ne reste que le dernier terme.",
    "Ajoutez le terme au total : `total = total + …`, ou `+=` (et non `=+`).",
    "Les trois temps d’un accumulateur : initialiser, mettre à jour, renvoyer.",
)
APPEND_AFFECTE = Piege(
    "append-affecte",
    "Le résultat de `append` rangé à la place de la liste",
    "`append` allonge la liste et renvoie `None` : c’est ce `None` que votre affectation range.",
    "Écrivez l’appel à `append` seul sur sa ligne, sans `=` devant.",
    "`append` modifie une liste et ne renvoie rien.",
)
PARAMETRE_REMPLACE = Piege(
    "parametre-remplace",
    "Un paramètre remplacé par une valeur fixe",
    "Cette ligne remplace un paramètre : l’argument donné à l’appel est perdu.",
    "Supprimez-la, ou choisissez un autre nom : c’est l’appel qui donne sa valeur au paramètre.",
    "Un paramètre reçoit sa valeur au moment de l’appel.",
)
VARIABLE_GLOBALE = Piege(
    "variable-globale",
    "Une variable globale lue à la place du paramètre",
    "La fonction lit la variable `{globale}` du notebook, et jamais son paramètre `{parametre}`.",
    "Utilisez `{parametre}` : la fonction doit marcher avec les données qu’on lui passe.",
    "Une fonction travaille sur ses paramètres, pas sur les variables du notebook.",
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
# Les erreurs que l’on commet en écrivant un solveur pour le concours de pendu.

_REVOIR_LE_DIALOGUE = "Le protocole : jouer une partie à deux voix, l’arbitre et le solveur."

SOLVEUR_A_TROUS = Piege(
    "trous-restants",
    "Des pointillés non remplis",
    "Il reste des `...` dans le programme.",
    "Remplacez-les par votre code, puis exécutez de nouveau la cellule.",
    "Lire un programme à trous avant de le compléter.",
)
RESSOURCE_EXTERIEURE = Piege(
    "ressource-exterieure",
    "Un solveur qui cherche de l’aide au-dehors",
    "Cette ligne ouvre un fichier ou importe un module du TP, ce que le concours interdit.",
    "Écrivez dans le programme tout ce qu’il doit savoir.",
    "Les règles du concours : la liste des mots ne tient pas dans le solveur.",
)
NOM_HORS_DU_SOLVEUR = Piege(
    "nom-hors-du-solveur",
    "Un nom que le solveur ne définit pas",
    "Le solveur est un programme à part : il ne voit ni les variables ni les fonctions du "
    "notebook, et ce nom n’y a pas encore de valeur.",
    "Vérifiez l’orthographe du nom, et définissez-le entre les triples guillemets.",
    "Un programme complet contient tout ce dont il se sert.",
)
INVITE_DANS_INPUT = Piege(
    "invite-dans-input",
    "Un message dans `input`",
    'Le message de `input("…")` part vers l’arbitre, qui le prend pour le début de la réponse.',
    "Écrivez `input()`, sans rien entre les parenthèses.",
    "Entrée et sortie standard : tout ce qui s’affiche est lu par l’arbitre.",
)
FLUSH_OUBLIE = Piege(
    "flush-oublie",
    "Une réponse qui n’est pas envoyée",
    "La lettre est écrite, mais Python la garde en attente : l’arbitre ne la reçoit pas.",
    "Écrivez `print(lettre, flush=True)`.",
    "La sortie standard passe par un tampon, que `flush` vide.",
)
FIN_DE_LIGNE_OUBLIEE = Piege(
    "fin-de-ligne-oubliee",
    "Une réponse sans fin de ligne",
    "L’arbitre lit des lignes entières, et cette réponse ne se termine pas par une fin de ligne.",
    "Écrivez `print(lettre, flush=True)`, sans `end=`.",
    "Une réponse est une ligne : `print` ajoute la fin de ligne, `write` ne l’ajoute pas.",
)
REPONSE_INVALIDE = Piege(
    "reponse-invalide",
    "Une ligne qui n’est pas une lettre",
    "L’arbitre prend chaque ligne affichée pour une réponse, et n’attend qu’une lettre de a à z.",
    "N’affichez que la lettre, en minuscule, sans phrase ni affichage de mise au point.",
    "Respecter à la lettre un format de sortie.",
)
LETTRE_REPETEE = Piege(
    "lettre-repetee",
    "Une lettre proposée deux fois",
    "Le solveur ne tient pas compte de toutes les lettres déjà proposées pour ce mot.",
    "Retenez chaque lettre proposée, bonne ou mauvaise, et choisissez parmi les autres.",
    "L’état d’une partie : ce qu’il faut retenir d’un tour de boucle au suivant.",
)
LETTRES_JAMAIS_OUBLIEES = Piege(
    "lettres-jamais-oubliees",
    "Des lettres retenues d’un mot à l’autre",
    "Une lettre proposée pour un mot ne l’est plus jamais pour les suivants.",
    "Au début de chaque mot, repartez de la première lettre de votre ordre.",
    "Deux boucles imbriquées : ce qui s’initialise une fois, ce qui s’initialise à chaque mot.",
)
ERREURS_JAMAIS_OUBLIEES = Piege(
    "erreurs-jamais-oubliees",
    "Des erreurs retenues d’un mot à l’autre",
    "Le solveur abandonne à sa sixième erreur depuis le début du concours, et non de la partie.",
    "Remettez le compteur d’erreurs à zéro au début de chaque mot.",
    "Deux boucles imbriquées : ce qui s’initialise une fois, ce qui s’initialise à chaque mot.",
)
COUPS_POUR_ERREURS = Piege(
    "coups-pour-erreurs",
    "Chaque coup compté comme une erreur",
    "Le solveur abandonne après six coups, alors que certains étaient bons.",
    "Ne comptez une erreur que si la lettre est absente du motif reçu après l’avoir proposée.",
    _REVOIR_LE_DIALOGUE,
)
ATTENTE_MUTUELLE = Piege(
    "attente-mutuelle",
    "Une lecture à la place d’une réponse",
    "Le solveur lit une ligne de trop, ou croit finie une partie qui ne l’est pas.",
    "Suivez ce dialogue dans votre programme, et cherchez la lecture qui arrive trop tôt.",
    _REVOIR_LE_DIALOGUE,
)
MOTIF_NON_LU = Piege(
    "motif-non-lu",
    "Une réponse donnée sans avoir lu le motif",
    "L’arbitre envoie un motif avant le premier coup et après chaque coup, même le dernier.",
    "Après chaque `print`, lisez le nouveau motif avec `input()`.",
    _REVOIR_LE_DIALOGUE,
)
MOTIF_FINAL_MAL_LU = Piege(
    "motif-final-mal-lu",
    "Le dernier motif pris pour le mot suivant",
    "Après le dernier coup, l’arbitre envoie deux lignes : le motif, puis les tirets du mot "
    "suivant (ou END). Le solveur n’en a lu qu’une.",
    "Quand la partie est finie, lisez encore une ligne avant de commencer la suivante.",
    _REVOIR_LE_DIALOGUE,
)
DEFAITE_NON_VUE = Piege(
    "defaite-non-vue",
    "Une partie perdue qui continue",
    "La sixième erreur a mis fin à la partie. L’arbitre ne l’annonce pas : c’est au solveur de "
    "compter.",
    "Comptez les lettres absentes du motif reçu, et passez au mot suivant dès la sixième.",
    _REVOIR_LE_DIALOGUE,
)
VICTOIRE_NON_VUE = Piege(
    "victoire-non-vue",
    "Une partie gagnée qui continue",
    "Le mot est trouvé, mais le solveur propose encore une lettre.",
    "Passez au mot suivant dès que le motif ne contient plus de `_`.",
    _REVOIR_LE_DIALOGUE,
)
ARRET_PREMATURE = Piege(
    "arret-premature",
    "Un solveur qui s’arrête avant END",
    "Le programme arrive à sa fin alors qu’il reste des coups à jouer.",
    "Il faut deux boucles : l’une sur les mots, jusqu’à END ; l’autre sur les coups d’une partie.",
    "Deux boucles imbriquées, chacune avec sa condition d’arrêt.",
)
END_IGNORE = Piege(
    "end-ignore",
    "La ligne END ignorée",
    "Le solveur prend la ligne END pour un nouveau mot.",
    'Comparez à `"END"` la ligne qui annonce chaque mot. Avec `readline()`, retirez d’abord sa '
    "fin de ligne par `.strip()`.",
    "Une boucle de lecture s’arrête sur une valeur convenue.",
)
SOLVEUR_TROP_GROS = Piege(
    "solveur-trop-gros",
    "Un solveur trop gros",
    "Tout compte : les commentaires, les espaces, les fins de ligne. Un « é » pèse deux octets.",
    "Retirez les commentaires et les données inutiles, puis raccourcissez les noms.",
    "La taille d’un texte en octets ; le codage UTF-8.",
)
TROP_PEU_DE_MOTS = Piege(
    "trop-peu-de-mots",
    "Un solveur qui trouve trop peu de mots",
    "Le dialogue est correct : c’est le choix des lettres qui fait perdre.",
    "Proposez d’abord les lettres qui ont le plus de chances d’être dans le mot.",
    "Comparer des stratégies en les mesurant.",
)


# ==================================================================================================
# Le verdict porté sur un exercice, et la façon de le dire à l’élève.

import html
from dataclasses import dataclass, replace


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


@dataclass(frozen=True)
class Verdict:
    """Un état, des points et, en cas d’échec, une seule chose à regarder.

    `preuve` est une suite de couples (légende, texte) : l’appel, l’attendu, l’obtenu.
    Un verdict juste est `provisoire` quand seule la correction peut contrôler l’essentiel.
    `ligne_ailleurs` signale une ligne qui n’est pas dans la fonction demandée.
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
        return Vue(encadre(contenu, couleur), f"{signe} {nom} : {mot}. {self.texte}")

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
# Exécute les fonctions de l’élève et note ce qu’elles font.

import linecache
import pickle
import sys
import traceback
from typing import Any, Callable, Sequence


FICHIER_DU_TEXTE = "<programme>"
_TYPES_SIMPLES = frozenset([type(None), bool, str, float])


def simplifier(valeur: Any) -> Any:
    """Une copie faite de types de base : aucun `__eq__` de l’élève ne sera consulté."""
    reste = 500_000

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
        profondeur += 1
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
        if cadre.f_globals is espace or fichier == FICHIER_DU_TEXTE:
            ligne = Ligne(fichier, numero or 1, linecache.getline(fichier, numero or 1).rstrip())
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
        self._espace = espace
        self._avec_garde = avec_garde

    def decrire(self, nom: str) -> Portrait:
        return faire_portrait(self._espace, nom)

    def lire(self, nom: str) -> Observation:
        if nom not in self._espace:
            return Observation(incident=Incident("NameError", f"name '{nom}' is not defined"))
        return Observation(simplifier(self._espace[nom]))

    def appeler(self, nom: str, appels: Sequence[Appel], patience: float = 1) -> list[Observation]:
        observations = []
        for appel in appels:
            observations.append(self._un_appel(nom, appel, Garde(patience)))
            if observations[-1].trop_long:
                break
        return observations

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
            nom: self._espace[nom]
            for nom in ("exit", "quit")
            if type(self._espace.get(nom)).__name__.endswith("ExitAutocall")
        }
        self._espace.update(dict.fromkeys(sorties, sys.exit))
        try:
            with console:
                valeur = garde.surveiller(action) if self._avec_garde else action()
        except (TropLong, KeyboardInterrupt):
            trop_long = True
        except BaseException as erreur:
            if not (programme and isinstance(erreur, SystemExit)):
                incident = decrire_incident(erreur, self._espace)
        self._espace.update(sorties)
        trop_long = trop_long or garde.epuisee
        return Observation(
            simplifier(valeur), console.affiche, incident, trop_long, invite=console.invite
        )

    def _un_appel(self, nom: str, appel: Appel, garde: Garde) -> Observation:
        if appel.saisies is not None:
            lignes = iter(appel.saisies)
            console = Console(lambda _: next(lignes, None))
            return self.observer(lambda: self._lancer(nom), console, garde, programme=True)
        # Chaque argument est copié à part : l’élève ne touche jamais aux données des tests.
        copies = [pickle.loads(pickle.dumps(argument)) for argument in appel.arguments]
        passes = [_fabriquer(copie) if isinstance(copie, Code) else copie for copie in copies]
        observation = self.observer(lambda: self._espace[nom](*passes), Console(None), garde)
        try:
            intacts = tuple(copies) == appel.arguments
        except Exception:
            intacts = False
        if intacts:
            return observation
        apres = tuple(simplifier(copie) for copie in copies)
        return Observation(**{**vars(observation), "arguments_apres": apres})

    def _lancer(self, nom: str) -> Any:
        programme = self._espace[nom]
        if not isinstance(programme, str):
            return programme()
        retenir_texte(FICHIER_DU_TEXTE, programme)
        code = compile(programme, FICHIER_DU_TEXTE, "exec", dont_inherit=True)
        exec(code, {"__name__": "__main__", "exit": sys.exit, "quit": sys.exit})
        return None


# ==================================================================================================
# Cherche la cause d’un échec. Dans le doute, il n’y a pas de diagnostic.

import ast
import re
from dataclasses import dataclass, replace
from typing import Callable, Sequence


NOMS_DES_TYPES = {
    bool: "un booléen",
    int: "un nombre",
    float: "un nombre",
    str: "une chaîne de caractères",
    list: "une liste",
    tuple: "un p-uplet",
    dict: "un dictionnaire",
    set: "un ensemble",
}


@dataclass(frozen=True)
class Diagnostic:
    """Un piège, l’essai qui le montre le mieux et, si on la connaît, la ligne fautive."""

    piege: Piege
    essai: Essai
    ligne: Ligne | None = None


def preciser(piege: Piege, **details: str) -> Piege:
    """Le même piège, dont les phrases citent les noms de l’élève."""
    cause, conseil = piege.cause.format(**details), piege.conseil.format(**details)
    return replace(piege, cause=cause, conseil=conseil)


class Enquete:
    """Examine les essais d’une fonction, de la cause la plus sûre à la moins sûre.

    `varie(essai)` rejoue l’essai et dit si le résultat change d’une fois à l’autre.
    """

    def __init__(
        self, essais: Sequence[Essai], portrait: Portrait, varie: Callable[[Essai], bool]
    ) -> None:
        self._essais = essais
        self._portrait = portrait
        self._varie = varie
        self._arbre = lire_fonction(portrait)
        manques = [essai for essai in essais if not essai.reussi]
        # Un exemple de l’énoncé parle mieux qu’un cas caché ; parmi ceux-ci, le plus court.
        self._manques = sorted(manques, key=lambda e: 0 if e.visible else len(repr(e.arguments)))
        self._faux = [e for e in self._manques if not e.exact and e.incident is None]
        trop_longs = [essai for essai in manques if essai.observation.trop_long]
        self.essai_a_montrer = (trop_longs or self._manques)[0]

    def conclure(self, pieges: Sequence[Piege]) -> Diagnostic | None:
        if self.essai_a_montrer.observation.trop_long:
            return self._trous() or self._boucle_sans_fin()
        return (
            self._prototype()
            or self._trous()
            or self._append_affecte()
            or self._rien_renvoye()
            or self._memoire_des_appels()
            or self._relecture()
            or self._variable_globale()
            or self._piege_de_l_exercice(pieges)
            or self._incident()
            or self._argument_modifie()
            or self._type_du_resultat()
            or self._parametre_inutilise()
        )

    def conclure_sur_un_programme(self, pieges: Sequence[Piege]) -> Diagnostic | None:
        """Comme `conclure`, quand le résultat est ce qui s’affiche."""
        if self.essai_a_montrer.observation.trop_long:
            return self._trous() or self._boucle_sans_fin()
        return (
            self._trous()
            or self._append_affecte()
            or self._piege_de_l_exercice(pieges)
            or self._incident()
            or self._affichage()
        )

    def _retenir(
        self, piege: Piege, essai: Essai | None = None, noeud: ast.stmt | ast.expr | None = None
    ) -> Diagnostic:
        ligne = None if noeud is None else situer(noeud, self._portrait)
        return Diagnostic(piege, essai or self.essai_a_montrer, ligne)

    def _boucle_sans_fin(self) -> Diagnostic | None:
        noeuds = ast.walk(self._arbre) if self._arbre else ()
        boucles = [noeud for noeud in noeuds if isinstance(noeud, ast.While)]
        if not boucles:
            return None
        return self._retenir(BOUCLE_SANS_FIN, noeud=boucles[0] if len(boucles) == 1 else None)

    def _affichage(self) -> Diagnostic | None:
        essai = self.essai_a_montrer
        if not essai.obtenu and str(essai.observation.valeur) == essai.attendu:
            return self._retenir(RETURN_SANS_PRINT)
        if all(manque.exact for manque in self._manques):
            return self._retenir(AFFICHAGE_EN_TROP)
        return None

    def _prototype(self) -> Diagnostic | None:
        arite, essai = self._portrait.arite, self.essai_a_montrer
        # Un appel refusé d’emblée n’a traversé aucune ligne de l’élève.
        if arite is None or essai.incident is None or essai.incident.ligne is not None:
            return None
        if essai.incident.nature != "TypeError":
            return None
        piege = preciser(
            NOMBRE_DE_PARAMETRES,
            arguments=accorder(len(essai.arguments), "argument"),
            parametres=accorder(len(self._portrait.parametres), "paramètre"),
        )
        return Diagnostic(piege, essai, self._portrait.debut)

    def _trous(self) -> Diagnostic | None:
        trou = trou_restant(self._arbre) if self._arbre else None
        return None if trou is None else self._retenir(TROUS_RESTANTS, noeud=trou)

    def _append_affecte(self) -> Diagnostic | None:
        affectation = append_affecte(self._arbre) if self._arbre else None
        return None if affectation is None else self._retenir(APPEND_AFFECTE, noeud=affectation)

    def _rien_renvoye(self) -> Diagnostic | None:
        if not self._faux or any(essai.obtenu is not None for essai in self._faux):
            return None
        for essai in self._faux:
            reponse = re.escape(str(essai.attendu))
            affichee = essai.attendu != "" and re.search(
                rf"(?<!\w){reponse}\s*$", essai.observation.affiche
            )
            if affichee and not self._renvoie_parfois_le_resultat():
                return self._retenir(PRINT_SANS_RETURN, essai)
        if self._arbre and peut_finir_sans_return(self._arbre):
            attend_none = any(essai.attendu is None for essai in self._essais)
            if not attend_none or not self._cite(ast.Return):
                return self._retenir(RETURN_OUBLIE, self._faux[0])
        return None

    def _renvoie_parfois_le_resultat(self) -> bool:
        return any(essai.exact and essai.obtenu for essai in self._essais)

    def _cite(self, nature: type[ast.AST]) -> bool:
        noeuds = ast.walk(self._arbre) if self._arbre else ()
        return any(isinstance(noeud, nature) for noeud in noeuds)

    def _memoire_des_appels(self) -> Diagnostic | None:
        arite = self._portrait.arite
        peut_retenir = self._portrait.globales or (arite is not None and arite[0] < arite[1])
        au_hasard = {"random", "choice", "randint", "shuffle", "time"} & set(self._portrait.noms)
        if peut_retenir and not au_hasard:
            for essai in self._faux[:3]:
                if self._varie(essai):
                    return self._retenir(ACCUMULATEUR_HORS_FONCTION, essai)
        return None

    def _relecture(self) -> Diagnostic | None:
        if self._arbre is None or not self._faux:
            return None
        for chercher, piege in (
            (parametre_remplace, PARAMETRE_REMPLACE),
            (return_au_premier_tour, RETURN_DANS_BOUCLE),
            (resultat_remis_a_zero, COMPTEUR_REINITIALISE),
            (total_ecrase, TOTAL_ECRASE),
        ):
            instruction = chercher(self._arbre)
            if instruction is not None:
                # Sur une entrée vide, la boucle ne tourne pas : l’exemple ne montrerait rien.
                parlants = [e for e in self._faux if e.obtenu is not None or all(e.arguments)]
                return self._retenir(piege, (parlants or self._faux)[0], instruction)
        return None

    def _variable_globale(self) -> Diagnostic | None:
        inutilises, globales = self._portrait.inutilises, self._portrait.globales
        # Une constante, comme `ALPHABET`, se lit à bon droit : elle ne remplace pas le paramètre.
        if len(inutilises) == 1 and len(globales) == 1 and not globales[0].isupper():
            piege = preciser(VARIABLE_GLOBALE, globale=globales[0], parametre=inutilises[0])
            return self._retenir(piege)
        return None

    def _piege_de_l_exercice(self, pieges: Sequence[Piege]) -> Diagnostic | None:
        for piege in pieges:
            if piege.reconnu(self._essais, self._portrait):
                cites = [essai for essai in self._manques if piege.code in essai.cas.pieges]
                return self._retenir(piege, cites[0] if cites else None)
        return None

    def _incident(self) -> Diagnostic | None:
        incident = self.essai_a_montrer.incident
        piege = None if incident is None else piege_de_l_incident(incident)
        return None if piege is None else self._retenir(piege)

    def _argument_modifie(self) -> Diagnostic | None:
        if self.essai_a_montrer.exact:
            return self._retenir(ARGUMENT_MODIFIE)
        return None

    def _type_du_resultat(self) -> Diagnostic | None:
        attendus = {NOMS_DES_TYPES.get(type(essai.attendu)) for essai in self._essais}
        obtenus = {NOMS_DES_TYPES.get(type(essai.obtenu)) for essai in self._faux}
        if len(obtenus) != 1 or obtenus & (attendus | {None}):
            return None
        for essai in self._faux:
            if type(essai.attendu) in NOMS_DES_TYPES:
                obtenu, attendu = (NOMS_DES_TYPES[type(v)] for v in (essai.obtenu, essai.attendu))
                piege = preciser(TYPE_DU_RESULTAT, obtenu=obtenu, attendu=attendu)
                return self._retenir(piege, essai)
        return None

    def _parametre_inutilise(self) -> Diagnostic | None:
        if not self._portrait.inutilises or not self._faux:
            return None
        piege = preciser(PARAMETRE_INUTILISE, parametre=self._portrait.inutilises[0])
        return self._retenir(piege, self._faux[0])


# ==================================================================================================
# Explique en français une erreur de syntaxe.

import re


_FAUTES_DE_SYNTAXE = (
    (r"expected ':'", "Il manque les deux-points à la fin de cette ligne, ou elle est mal formée."),
    (r"expected an indented block", "Après une ligne qui finit par `:`, il faut indenter."),
    (r"unexpected indent", "Cette ligne est trop indentée."),
    (r"unindent does not match", "Cette ligne n’est alignée sur aucune des précédentes."),
    (r"tabs and spaces", "L’indentation mélange des espaces et des tabulations."),
    (r"never closed|unexpected EOF", "Une parenthèse, un crochet ou une accolade reste ouvert."),
    (r"unmatched|does not match opening", "Ce signe fermant ne correspond à aucun signe ouvrant."),
    (r"unterminated|EOL while", "Un guillemet ouvre un texte, et aucun ne le ferme."),
    (r"'==' ", "Un seul `=` affecte une valeur ; pour comparer, il en faut deux : `==`."),
    (r"forgot a comma", "Il manque sans doute une virgule."),
    (r"outside function", "Ce `return` est hors de la fonction : il faut l’indenter."),
    (r"invalid (non-printable )?character", "Cette ligne contient un caractère inconnu de Python."),
)


def verdict_de_syntaxe(incident: Incident) -> Verdict:
    cause = next(
        (phrase for motif, phrase in _FAUTES_DE_SYNTAXE if re.search(motif, incident.detail)),
        "Cette ligne, ou la précédente, ne respecte pas la syntaxe de Python.",
    )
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

    def preparer(self, **options: Any) -> Any:
        """Transforme les options du bloc de tests cachés en ce que `juger` recevra."""
        if options:
            raise TypeError(f"L’exercice {self.nom} n’a pas de tests cachés.")

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        """Le même juge sert à l’élève (sans `caches`) et au correcteur."""
        raise NotImplementedError

    def introuvable(self, portrait: Portrait) -> Verdict:
        """Le verdict quand le nom demandé n’existe pas."""
        constat = f"Python ne connaît pas `{self.nom}`."
        voisins = [v for v in portrait.voisins if v not in self.noms_reserves]
        if voisins:
            piege = preciser(NOM_MAL_ORTHOGRAPHIE, nom=self.nom, voisin=voisins[0])
            return Verdict("erreur", 0, constat).explique_par(piege)
        piege = preciser(CELLULE_NON_EXECUTEE, nom=self.nom)
        return Verdict("non_traite", 0, constat).explique_par(piege)

    def rien_a_appeler(self, portrait: Portrait, conseil: str) -> Verdict | None:
        """Le verdict si la fonction demandée manque, a été écrasée ou est vide (d’où `conseil`)."""
        if not portrait.existe:
            return self.introuvable(portrait)
        if not portrait.appelable:
            piege = preciser(NOM_ECRASE, nom=self.nom, nature=portrait.nature)
            return Verdict("erreur", 0, f"`{self.nom}` n’est pas une fonction.").explique_par(piege)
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
    pas, ou l’un des `pieges` de l’exercice. Le bloc caché peut en ajouter un second.
    """

    controle: Callable[[Any], str | Piege | None] | None = None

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
# Fait dialoguer un solveur, donné par son texte, avec l’arbitre du concours.

import ast
import string
import warnings
from collections import deque
from dataclasses import replace
from typing import Callable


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
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            arbre = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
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

    def preparer(self, **options: Any) -> list[tuple[Code, bool]]:
        return self._versions(**options)

    def _versions(self, reference: str) -> list[tuple[Code, bool]]:
        # Plusieurs passages, dans un ordre caché : compter les appels ne distingue rien.
        versions = [(_sous_facade(reference), True), (_sous_facade(self.defectueuse), False)] * 5
        random.Random(reference).shuffle(versions)
        return versions

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        portrait = observateur.decrire(self.nom)
        refus = self._sans_reponse(portrait)
        if refus is not None:
            return refus
        versions = caches or [(_sous_facade(self.defectueuse), False)]
        essais = observateur.appeler(self.nom, [Appel((code,)) for code, _ in versions])
        for essai in essais:
            if essai.trop_long:
                return Verdict("trop_long", 0, "Vos tests ne se terminent pas.")
            if essai.incident is not None and essai.incident.nature != "AssertionError":
                return _tests_en_panne(essai.incident)
        acceptees = [juste for (_, juste), e in zip(versions, essais) if e.incident is None]
        refusees = [e for (_, juste), e in zip(versions, essais) if juste and e.incident]
        if caches and all(acceptees) and not refusees:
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
    conseil = "Seule une assertion fausse révèle le défaut : vérifiez les arguments de vos appels."
    preuve = (("Erreur", ecrire_incident(incident)),)
    verdict = Verdict("erreur", 0, constat, preuve, incident.ligne, conseil=conseil)
    # Les autres erreurs peuvent venir de la fonction testée, que l’élève n’a pas écrite.
    piege = piege_de_l_incident(incident) if incident.nature == "NameError" else None
    return verdict.explique_par(piege) if piege else verdict


# ==================================================================================================
# Les exercices jugés sur des cas de test : une fonction, ou un programme qui lit et affiche.

import copy
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Mapping, Sequence


TIRAGES_PAR_DEFAUT = 24


@dataclass
class Fonction(Exercice):
    """Une fonction à écrire, qui ne doit pas modifier ses arguments.

    - `donnees` nomme les gros arguments, pour que les messages restent lisibles ;
    - `modifie` est la position de l’argument à modifier, qui tient alors lieu de résultat ;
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

    def preparer(self, **options: Any) -> list[Cas]:
        return self._cas_caches(**options)

    def _cas_caches(
        self,
        reference: Callable[..., Any],
        limites: Sequence[tuple[Any, ...]] = (),
        tirage: Callable[[random.Random], tuple[Any, ...]] | None = None,
        tirages: int = TIRAGES_PAR_DEFAUT,
    ) -> list[Cas]:
        hasard = random.Random(self.nom)
        entrees = [*limites, *(tirage(hasard) for _ in range(tirages) if tirage is not None)]
        connus = [exemple.arguments for exemple in self.exemples]
        caches = []
        for arguments in entrees:
            if not isinstance(arguments, tuple):
                raise TypeError(f"Les arguments d’un test forment un p-uplet : {arguments!r}.")
            if arguments not in connus:
                copies = copy.deepcopy(arguments)
                resultat = reference(*copies)
                attendu = resultat if self.modifie is None else copies[self.modifie]
                caches.append(Cas(*arguments, attendu=attendu))
        return caches

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        tous = [*self.exemples, *(caches or ())]
        observations = observateur.appeler(self.nom, [self._appel(c) for c in tous], self.patience)
        essais = [
            self._essai(cas, observation, visible=rang < len(self.exemples))
            for rang, (cas, observation) in enumerate(zip(tous, observations))
        ]
        if all(essai.reussi for essai in essais):
            constat = f"{accorder(len(essais), 'test réussi', 'tests réussis')} sur {len(tous)}."
            return Verdict("juste", self.points, constat, conseil=self._remarque(essais))
        portrait = observateur.decrire(self.nom)
        return self._sans_reponse(portrait) or self._echec(essais, portrait, observateur)

    def _sans_reponse(self, portrait: Portrait) -> Verdict | None:
        conseil = "Écrivez son code, exécutez sa cellule, puis relancez la vérification."
        return self.rien_a_appeler(portrait, conseil)

    def _echec(self, essais: list[Essai], portrait: Portrait, observateur: Observateur) -> Verdict:
        def varie(essai: Essai) -> bool:
            rejeux = observateur.appeler(self.nom, [self._appel(essai.cas)] * 2, self.patience)
            return bool(rejeux[0].valeur != rejeux[-1].valeur)

        enquete = Enquete(essais, portrait, varie)
        diagnostic = self._diagnostiquer(enquete, portrait)
        essai = diagnostic.essai if diagnostic else enquete.essai_a_montrer
        if essai.incident and essai.incident.nature in ("SyntaxError", "IndentationError"):
            return verdict_de_syntaxe(essai.incident)
        etat, constat = self._constat(essai)
        points = self._points_partiels(essais)
        if diagnostic and diagnostic.piege is TROUS_RESTANTS and not points:
            inacheve = Verdict("non_traite", 0, "La fonction n’est pas terminée.")
            return inacheve.explique_par(diagnostic.piege, diagnostic.ligne)
        ligne = essai.incident.ligne if essai.incident else None
        conseil = "Refaites cet exemple à la main, ligne après ligne, en notant chaque variable."
        verdict = Verdict(
            "faux" if points else etat, points, constat, self._preuve(essai), ligne, conseil=conseil
        )
        if diagnostic:
            verdict = verdict.explique_par(diagnostic.piege, diagnostic.ligne)
        return replace(verdict, ligne_ailleurs=hors_de_la_fonction(verdict.ligne, portrait))

    def _points_partiels(self, essais: list[Essai]) -> float:
        """La moitié pour deux tests cachés sur trois, s’il y a mieux qu’une réponse constante."""
        if not self.partiel or any(essai.observation.trop_long for essai in essais):
            return 0
        caches = [essai for essai in essais if not essai.visible]
        exacts = sum(essai.exact for essai in caches)
        constante = max(Counter(repr(essai.attendu) for essai in caches).values(), default=0)
        return self.points / 2 if 3 * exacts >= 2 * len(caches) and exacts > constante else 0

    def _constat(self, essai: Essai) -> tuple[str, str]:
        if essai.observation.trop_long:
            return "trop_long", "Cet essai ne se termine pas, ou dure beaucoup trop longtemps."
        if essai.incident is not None:
            return "erreur", f"Cet essai s’arrête sur l’erreur {nommer_incident(essai.incident)}."
        if essai.exact:
            return "faux", "Le résultat est le bon, mais il reste un défaut."
        return "faux", "Cet essai ne donne pas le résultat attendu."

    def _essai(self, cas: Cas, observation: Observation, visible: bool) -> Essai:
        essai = Essai(cas, observation, self._obtenu(cas, observation), visible)
        if observation.trop_long or observation.incident is not None:
            return essai
        exact = self._exact(essai)
        return replace(essai, exact=exact, reussi=exact and self._sans_defaut(essai))

    def _exact(self, essai: Essai) -> bool:
        if self.accepte is None:
            return identiques(essai.obtenu, essai.attendu)
        try:
            return bool(self.accepte(essai))
        except (TypeError, ValueError, LookupError, AttributeError):
            return False

    def _appel(self, cas: Cas) -> Appel:
        return Appel(cas.arguments)

    def _obtenu(self, cas: Cas, observation: Observation) -> Any:
        if self.modifie is None:
            return observation.valeur
        return (observation.arguments_apres or cas.arguments)[self.modifie]

    def _sans_defaut(self, essai: Essai) -> bool:
        return not self._arguments_abimes(essai)

    def _arguments_abimes(self, essai: Essai) -> list[Any]:
        couples = enumerate(zip(essai.arguments, essai.observation.arguments_apres or ()))
        return [
            apres
            for rang, (avant, apres) in couples
            if rang != self.modifie and isinstance(avant, (list, dict, set)) and avant != apres
        ]

    def _diagnostiquer(self, enquete: Enquete, portrait: Portrait) -> Diagnostic | None:
        return enquete.conclure(self.pieges)

    def _remarque(self, essais: list[Essai]) -> str:
        return ""

    def _preuve(self, essai: Essai) -> tuple[tuple[str, str], ...]:
        arguments = ", ".join(ecrire_argument(a, self.donnees) for a in essai.arguments)
        suite = "" if self.modifie is None else " après l’appel"
        preuve = [
            ("Appel", f"{self.nom}({arguments})"),
            (f"Attendu{suite}", ecrire_valeur(essai.attendu)),
        ]
        if essai.incident is not None:
            preuve.append(("Erreur", ecrire_incident(essai.incident)))
        elif not essai.observation.trop_long:
            preuve.append((f"Obtenu{suite}", ecrire_valeur(essai.obtenu)))
            if essai.exact:
                preuve.append(("Argument devenu", ecrire_valeur(self._arguments_abimes(essai)[0])))
        return tuple(preuve)


@dataclass
class Programme(Fonction):
    """Un programme qui lit avec `input()` et répond avec `print()`.

    C’est une fonction sans paramètre ou, avec `texte=True`, une chaîne qui contient le programme.
    Les arguments d’un cas sont les lignes lues ; le résultat attendu est le texte affiché.
    """

    texte: bool = False

    def _appel(self, cas: Cas) -> Appel:
        return Appel(saisies=cas.arguments)

    def _obtenu(self, cas: Cas, observation: Observation) -> str:
        return "\n".join(ligne.rstrip() for ligne in observation.affiche.strip("\n").split("\n"))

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

    def _diagnostiquer(self, enquete: Enquete, portrait: Portrait) -> Diagnostic | None:
        if portrait.arite is not None and portrait.arite[0] > 0:
            parametres = accorder(len(portrait.parametres), "paramètre")
            piege = preciser(NOMBRE_DE_PARAMETRES, arguments="0 argument", parametres=parametres)
            return Diagnostic(piege, enquete.essai_a_montrer, portrait.debut)
        return enquete.conclure_sur_un_programme(self.pieges)

    def _remarque(self, essais: list[Essai]) -> str:
        if not any(essai.observation.invite for essai in essais):
            return ""
        return (
            'Un juge en ligne prendrait le message de `input("…")` pour une partie de la '
            "réponse : pour lui, écrivez `input()` tout court."
        )

    def _preuve(self, essai: Essai) -> tuple[tuple[str, str], ...]:
        preuve = [
            ("Lignes saisies", abreger("\n".join(essai.arguments))),
            ("Affichage attendu", essai.attendu or "(une ligne vide)"),
        ]
        if essai.incident is not None:
            preuve.append(("Erreur", ecrire_incident(essai.incident)))
        elif not essai.observation.trop_long:
            preuve.append(("Affichage obtenu", abreger(essai.obtenu) or "(rien)"))
        return tuple(preuve)


# ==================================================================================================
# Un exercice où l’élève écrit les tests : il est noté sur les programmes faux qu’ils démasquent.
#
# Les points sont partagés à égalité entre ces programmes. Les exemples de l’énoncé ne comptent pas.
# Un test faux ne démasque rien, et en avoir écrit coûte une part, une seule fois.

import copy
from dataclasses import dataclass, field
from typing import Any, Callable, Mapping, Sequence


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


# ==================================================================================================
# Les trois commandes de l’élève : `verifier`, `indice` et `bilan`.

import html
import os
import sys
from typing import Any, Sequence



class VerificationEchouee(AssertionError):
    """Fait échouer la cellule, pour Validate et nbval, sans dérouler la pile des appels."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]

    if "basthon" in sys.modules:
        # Basthon ignore la méthode précédente et déroule la pile qu’il trouve dans cet attribut.
        __traceback__ = property(lambda _: None, lambda _, pile: None)


class TP:
    """Les exercices d’un notebook, dans l’ordre."""

    def __init__(self, titre: str, exercices: Sequence[Exercice]) -> None:
        self.titre = titre
        self.exercices = {exercice.nom: exercice for exercice in exercices}
        self._indices_lus = dict.fromkeys(self.exercices, 0)
        for exercice in exercices:
            exercice.noms_reserves = frozenset(self.exercices)

    def numero(self, nom: str) -> int | None:
        """Le rang parmi les exercices notés ; un défi n’en a pas."""
        notes = [exercice.nom for exercice in self.exercices.values() if exercice.points]
        return notes.index(nom) + 1 if nom in notes else None

    def verifier(self, nom: str, **caches: Any) -> float | None:
        """Essaie votre réponse et dit ce qui ne va pas. Exemple : `verifier("signature")`."""
        exercice = self._trouver(nom)
        nom = exercice.nom
        observateur = ObservateurLocal(sys._getframe(1).f_globals)
        verdict = exercice.juger(observateur, exercice.preparer(**caches) if caches else None)
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            # nbgrader lit la note dans la valeur de la cellule.
            afficher(verdict.vue(nom))
            return float(verdict.points)
        afficher(self._imputer(nom, verdict, observateur).vue(nom))
        if verdict.etat in ("juste", "a_noter"):
            return None
        suite = f' Un coup de pouce ? Exécutez indice("{nom}").' if exercice.indices else ""
        raise VerificationEchouee(f"La vérification n’est pas encore réussie.{suite}") from None

    def indice(self, nom: str) -> None:
        """Propose les indices d’un exercice, à ouvrir un par un : `indice("signature")`."""
        exercice = self._trouver(nom)
        nom, indices = exercice.nom, exercice.indices
        if not indices:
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
        verdicts = {nom: exercice.juger(observateur) for nom, exercice in self.exercices.items()}
        notes = [e for e in self.exercices.values() if e.points and not isinstance(e, Redaction)]
        justes = sum(verdicts[exercice.nom].etat == "juste" for exercice in notes)
        resume = f"{accorder(justes, 'exercice réussi', 'exercices réussis')} sur {len(notes)}"
        provisoires = sum(verdicts[exercice.nom].provisoire for exercice in notes)
        if provisoires:
            resume += f", dont {provisoires} à confirmer"
        cases, lignes = "", [resume]
        for nom, exercice in self.exercices.items():
            signe, mot, couleur = verdicts[nom].apparence
            numero = self.numero(nom)
            titre = f"{numero}. {exercice.titre}" if numero else f"Défi : {exercice.titre}"
            bareme = accorder(exercice.points, "point") if numero else "facultatif"
            lignes.append(f"{signe} {titre} ({bareme}) : {mot}")
            cases += (
                f"<span>{en_html(titre)}</span><span>{bareme}</span>"
                f'<span><b style="color:{couleur}">{signe}</b> {mot}</span>'
            )
        grille = "display:grid;grid-template-columns:auto auto auto;gap:0 1.5em;margin:.4em 0"
        contenu = (
            f"<b>{html.escape(self.titre)} : {resume}</b> "
            f'<progress value="{justes}" max="{len(notes)}"></progress>'
            f'<div style="{grille}">{cases}</div>'
            "Ce bilan n’est pas une note : la correction essaie aussi d’autres cas."
        )
        afficher(Vue(encadre(contenu, "#3b78c4"), "\n".join(lignes)))

    def _trouver(self, nom: Any) -> Exercice:
        # `indice(signature)`, sans guillemets, se comprend aussi.
        cle = getattr(nom, "__name__", nom)
        if not isinstance(cle, str) or cle not in self.exercices:
            connus = ", ".join(f'"{connu}"' for connu in self.exercices)
            raise VerificationEchouee(f"Cet exercice n’existe pas. Choisissez parmi {connus}.")
        return self.exercices[cle]

    def _imputer(self, nom: str, verdict: Verdict, observateur: Observateur) -> Verdict:
        """Ne reproche pas à un exercice l’erreur d’une fonction précédente qu’il appelle."""
        if verdict.etat in ("juste", "non_traite"):
            return verdict
        cites = observateur.decrire(nom).noms
        for aide in list(self.exercices)[: list(self.exercices).index(nom)]:
            if aide in cites and self.exercices[aide].juger(observateur).etat != "juste":
                return verdict.explique_par(preciser(FONCTION_APPELEE_FAUSSE, aide=aide))
        return verdict


# ==================================================================================================
# L’exercice du concours : un solveur de pendu, écrit dans une chaîne de caractères.

from dataclasses import dataclass, replace
from typing import Any, Sequence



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


# ==================================================================================================
# Une barre d’avancement, pour les calculs qui font attendre.

from typing import Any


_CRANS_D_AVANCEMENT = 20


class Avancement:
    """S’utilise dans un bloc `with` ; appeler `avancer()` à chaque étape ne coûte presque rien.

    Avec ipywidgets, la barre disparaît à la fin. Sans, c’est une ligne de texte qui s’allonge.
    """

    def __init__(self, titre: str, total: int) -> None:
        self._titre = titre
        self._total = max(total, 1)
        self._faits = 0
        self._crans = 0
        self._barre: Any = None

    def __enter__(self) -> Avancement:
        widgets = charger_widgets()
        if widgets is None:
            print(f"{self._titre} : ", end="", flush=True)
        else:
            self._barre = widgets.IntProgress(
                max=_CRANS_D_AVANCEMENT,
                description=self._titre,
                style={"description_width": "initial"},
                layout={"width": "32em", "max_width": "95%"},
            )
            afficher_activite(self._barre, self._titre)
        return self

    def avancer(self, etapes: int = 1) -> None:
        """Compte des étapes de plus."""
        self._faits = min(self._faits + etapes, self._total)
        while self._crans < self._faits * _CRANS_D_AVANCEMENT // self._total:
            self._crans += 1
            if self._barre is not None:
                self._barre.value = self._crans
            elif self._crans % 5:
                # Ni retour chariot ni effacement : tous les notebooks ne les comprennent pas.
                print("·", end="", flush=True)
            else:
                print(f" {100 * self._crans // _CRANS_D_AVANCEMENT} % ", end="", flush=True)

    def __exit__(self, *exception: object) -> None:
        if self._barre is None:
            print()
        else:
            self._barre.close()
