"""What a file's or a folder's name says about its author."""

import re
from collections.abc import Iterable

from autograder.intake.moodle import PREFIX
from autograder.intake.names import PARTICLES, display_name, surname_first, words

_ENDINGS = re.compile(r"(\.(ipynb|json|txt|zip|py)|[ _-]ipynb)(?![a-z])", re.IGNORECASE)
_NUMBER = re.compile(r"\((\d{1,4})\)|(?<![a-z])v(?:ersion)?[ _-]?(\d{1,4})", re.IGNORECASE)
_FILLER = re.compile(
    r"\(\d+\)|(?<![^\W_])(copie de|copy of|fait par|(tp|td|v|version|exo?)[ _-]?\d+"
    r"|\d+(?:[eè]re|nde|nsi|[a-z]{1,2})\d*)(?![^\W_])",
    re.IGNORECASE,
)
_CAMEL_CASE = re.compile(r"(?<=[a-zà-ÿ]{3})(?=[A-ZÀ-Ý])")
_COMMON_WORDS = """
    activite ancien archive avec backup binome bis bonne brouillon bureau capytale checkpoint
    classe classes cle colab complet complete copie copies copy correction corrige corrigee cours
    dans def definitif definitive depot dernier derniere desktop devoir devoirs dico dicos
    dictionnaire dictionnaires dm document documents dossier downloads ds eleve eleves enonce
    equipe essai et eval evaluation ex exercice exercices exo exos export fait fichier fichiers
    fin final finale fini groupe info informatique ipynb je jupyter les ma madame maison mes mme
    modifie mon monsieur moodle new nom notebook notebooks nouveau nouvelle nsi ok old pas pc
    poste pour premiere prenom projet python que qui rattrapage rendre rendu rendus retard salle
    sans sauvegarde seance spe sujet sur td telechargements temp termine test titre tmp tp travail
    travaux un une untitled usb v version vrai vraie
"""


def stem(file_name: str) -> str:
    return _ENDINGS.sub("", file_name)


def version(file_name: str) -> int:
    """The number in `… (2)` or `…_v2`; 0 without one."""
    return max((int(rank or number) for rank, number in _NUMBER.findall(file_name)), default=0)


class FileNames:
    """Tells the words that may be a pupil's name from those that describe the work."""

    def __init__(self, tp_names: Iterable[str], stems: Iterable[str] = ()) -> None:
        """`stems` name a test's versions, such as `ds1_B`, whose letter is nobody's initial."""
        self._stems = [re.compile(rf"{re.escape(one)}(?![^\W_])") for one in stems]
        self.noise = frozenset(_COMMON_WORDS.split()).union(*map(words, tp_names))

    @staticmethod
    def text(file_name: str) -> str:
        """The name without its endings, version numbers and class, nor what Moodle put before."""
        own = stem(PREFIX.sub("", file_name))
        return _FILLER.sub(" ", _CAMEL_CASE.sub(" ", own)).strip(" _-")

    def person(self, file_name: str) -> str:
        """`TP2 Léa DUPONT final (1).ipynb` gives `DUPONT Léa`; empty if the name says nothing."""
        for version_name in self._stems:
            file_name = version_name.sub("", file_name)
        text = self.text(file_name)
        tokens = [
            kept for token in re.split(r"[_\s.,()\[\]]+", text) if (kept := self._kept(token))
        ]
        if all(len(word) < 2 or word in PARTICLES for word in words(" ".join(tokens))):
            return ""
        if len(tokens) == 2 and "_" in text and "".join(tokens).islower():
            return display_name(*tokens)
        if len(words(" ".join(tokens))) == 1:  # `lea1` and `lea2` are rather two pupils
            tokens += re.findall(r"\d+", text)
        return surname_first(" ".join(tokens))

    def _kept(self, token: str) -> str:
        pieces = re.split(r"[-\d]+", token)
        return "-".join(piece for piece in pieces if not self.noise.issuperset(words(piece)))
