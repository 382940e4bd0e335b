"""The families, by theme, in the order of the course."""

from autograder.authoring.bank.families.best import BEST
from autograder.authoring.bank.families.faults import Debugging, Testing
from autograder.authoring.bank.families.filtering import SELECT
from autograder.authoring.bank.families.invert import INVERT
from autograder.authoring.bank.families.merge import MERGE
from autograder.authoring.bank.families.search import SEARCH
from autograder.authoring.bank.families.tables import QUERY, SORT
from autograder.authoring.bank.families.total import TOTAL
from autograder.authoring.bank.families.update import UPDATE
from autograder.authoring.bank.families.words import COUNT, GROUP
from autograder.authoring.bank.family import Family

PATTERNS = {
    pattern.name: pattern
    for pattern in (UPDATE, SEARCH, TOTAL, SELECT, COUNT, BEST, GROUP, INVERT, MERGE, QUERY, SORT)
}
DEBUG = Debugging(
    "corriger", "Trouver l’erreur", ("tests",), (3, 5, 6), (TOTAL, SELECT, COUNT, BEST, GROUP)
)
TEST = Testing(
    "tester",
    "Écrire des tests",
    ("tests", "specification"),
    (4, 6, 7),
    (SEARCH, TOTAL, SELECT, COUNT, BEST),
)
FAMILIES: dict[str, Family] = {**PATTERNS, DEBUG.name: DEBUG, TEST.name: TEST}
