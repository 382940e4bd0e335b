"""The stages' sentences, for someone who has buttons and no command line."""

import re

from markupsafe import Markup

from autograder.kit.affichage import en_html

# Files from the browser are saved under a folder with this prefix, then a number.
SCRATCH = "dicos-depot-"
_SCRATCH_PATH = re.compile(rf"(?<=«\s)[^«»]*?{SCRATCH}\w+[\\/]\d+[\\/]")

_REWORDINGS = {
    r"\s*Pour noter à la main\s: dicos .*": "",
    r"donnez la liste\s: dicos .*": "choisissez la liste des élèves, puis corrigez de nouveau.",
    r"\s*Le rapport dit comment faire\.": "",
    r"Avec --noyau jupyter, l": "Pour ce TP, l",
    r"choisissez --format html": "choisissez la page web, que votre navigateur sait imprimer",
    r"(?s)installez-le avec la commande suivante.*": "le manuel dit comment l’installer.",
    r"produisez-le d’abord": "mettez-le à jour dans l’onglet « Mes TP »",
    r"relancez «\sdicos corriger\s»": "cliquez sur « Corriger »",
    r"relancez la commande(?! avec)": "recommencez",
}
# Advice that has no rewording is dropped: the rest of its sentence, or the whole of it.
_COMMAND = r"(?:(?<=\s)--[a-z]{2}|\bdicos [a-z]{3})"
_UNQUOTED = r"(?:«(?!\sdicos )[^»]*»|«(?=\sdicos )|[^«.?:]|[.?:](?!\s))"
_ADVICE = re.compile(rf"(\s:|(?<=[.?]))\s{_UNQUOTED}*?{_COMMAND}.*?(?:\.(?=\s[A-ZÀÉ])|$)")


def reworded(sentence: str) -> str:
    sentence = _SCRATCH_PATH.sub("", sentence)
    for pattern, replacement in _REWORDINGS.items():
        sentence = re.sub(pattern, replacement, sentence)
    return _ADVICE.sub(lambda advice: "." if advice[1] else "", sentence)


def prose(sentence: str) -> Markup:
    """Reworded and escaped, with `code` set as such."""
    return Markup(en_html(reworded(sentence)))
