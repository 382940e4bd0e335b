"""How a pupil's name is compared and shown."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from anyascii import anyascii

PARTICLES = frozenset(["d", "da", "de", "des", "di", "dos", "du", "l", "la", "le", "van", "von"])

_RANK = re.compile(r"\s*\(\d{1,4}\)$")


def tidy(text: str) -> str:
    """Composed accents, single spaces, nothing invisible."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return " ".join("".join(filter(str.isprintable, spaced)).split())


@lru_cache(maxsize=10_000)
def words(name: str) -> tuple[str, ...]:
    """`de La Tour-d’Aï` gives de, la, tour, d, ai."""
    return tuple(re.findall(r"[a-z]+|[0-9]+", anyascii(tidy(name)).lower()))


def ascii_only(name: str) -> str:
    """As in Capytale's file names: accents go, and so do œ, æ, ł, ø… whole."""
    return unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()


def name_key(name: str) -> str:
    """Equal whatever the accents, case, order and punctuation; a homonym's number counts."""
    return " ".join(sorted(words(name)))


def is_full_name(name: str) -> bool:
    return sum(map(str.isalpha, words(name))) > 1


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", anyascii(text).lower()))[:40].rstrip("-")


def without_rank(name: str) -> str:
    """`MARTIN Léa (2)` gives `MARTIN Léa`."""
    return _RANK.sub("", name)


def number_homonyms(names: Sequence[str]) -> list[str]:
    """The same names, where those that share a key end with (1), (2)… in order."""
    totals = Counter(map(name_key, names))
    taken = set(totals)
    numbered = []
    for name in names:
        if totals[name_key(name)] > 1:
            ranked = (f"{name} ({rank})" for rank in range(1, 2 * len(names) + 1))
            name = next(free for free in ranked if name_key(free) not in taken)
            taken.add(name_key(name))
        numbered.append(name)
    return numbered


def display_name(surname: str, first_name: str) -> str:
    """`DUPONT Léa`."""
    if first_name.islower() or first_name.isupper():
        first_name = first_name.title()
    return tidy(f"{surname.upper()} {first_name}")


def surname_first(name: str) -> str:
    """`Léa DUPONT` gives `DUPONT Léa`. Without capitals to tell the surname, the order stays."""
    parts = tidy(name).split()
    if name.islower():
        return " ".join(parts).title()
    if not parts or not parts[-1].isupper() or sum(map(str.isalpha, parts[-1])) < 2:
        return " ".join(parts)
    start = next(i for i, part in enumerate(parts) if part.isupper() or part.islower())
    return " ".join(parts[start:] + parts[:start])
