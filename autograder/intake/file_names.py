"""What a file's or a folder's name says about its author."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from autograder.intake.copies import HandIn
from autograder.intake.moodle import PREFIX
from autograder.intake.names import PARTICLES, display_name, is_full_name, surname_first, words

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


def names_in_paths(hand_ins: Sequence[HandIn], file_names: FileNames) -> dict[HandIn, str]:
    """For each file, the name that its path seems to give; empty if none."""
    contents: dict[tuple[str, ...], list[HandIn]] = defaultdict(list)
    for hand_in in hand_ins:
        for depth in range(len(hand_in.parts)):
            contents[hand_in.source, *hand_in.parts[:depth]].append(hand_in)
    own = {hand_in: file_names.person(hand_in.parts[-1]) for hand_in in hand_ins}
    # A folder that holds several pupils' files is a group's, whatever its name.
    personal = {
        folder: file_names.person(folder[-1])
        for folder, held in contents.items()
        if len({frozenset(words(own[one])) for one in held} - {frozenset()}) < 2
        and len({frozenset(words(one.authors[0])) for one in held if one.authors}) < 2
    }
    names = {}
    for hand_in in hand_ins:
        path = (hand_in.source, *hand_in.parts[:-1])
        folders = [personal.get(path[:depth], "") for depth in range(len(path), 1, -1)]
        clues = [*folders, own[hand_in]]
        # The name of what was given is seldom a pupil's, so it comes after every other clue.
        if len(contents[path[:1]]) == 1 and not any(clues) and not hand_in.authors:
            clues = list(filter(is_full_name, [personal[path[:1]]]))
        names[hand_in] = next(filter(is_full_name, clues), "") or next(filter(None, clues), "")
    return names
