"""Just enough French grammar and typography for a statement to agree with its story."""

import re
from dataclasses import dataclass

from anyascii import anyascii

_CODE = re.compile(r"(```.*?```|`[^`]*`)", re.S)


@dataclass(frozen=True)
class Noun:
    """Each property is named after its masculine form: `le` gives « la ville » or « l’article »."""

    one: str
    feminine: bool = False
    plural: str = ""

    def __str__(self) -> str:
        return self.one

    def agree(self, masculine: str, feminine: str) -> str:
        return feminine if self.feminine else masculine

    @property
    def many(self) -> str:
        return self.plural or f"{self.one}s"

    @property
    def e(self) -> str:
        return self.agree("", "e")

    @property
    def il(self) -> str:
        return self.agree("il", "elle")

    @property
    def celui(self) -> str:
        return self.agree("celui", "celle")

    @property
    def le(self) -> str:
        return f"l’{self}" if self._elides else f"{self.agree('le', 'la')} {self}"

    @property
    def du(self) -> str:
        return f"de {self.le}" if self._elides or self.feminine else f"du {self}"

    @property
    def un(self) -> str:
        return f"un{self.e} {self}"

    @property
    def aucun(self) -> str:
        return f"aucun{self.e} {self}"

    @property
    def ce(self) -> str:
        return f"{self.agree('cet' if self._elides else 'ce', 'cette')} {self}"

    @property
    def son(self) -> str:
        return f"{'sa' if self.feminine and not self._elides else 'son'} {self}"

    @property
    def de(self) -> str:
        """As in « le nombre d’articles »."""
        return f"d’{self.many}" if self._elides else f"de {self.many}"

    @property
    def code(self) -> str:
        return _identifier(self.one)

    @property
    def codes(self) -> str:
        return _identifier(self.many)

    @property
    def _elides(self) -> bool:
        # No noun of the stories starts with an h.
        return anyascii(self.one[0]) in "aeiou"


def _identifier(words: str) -> str:
    return re.sub(r"\W+", "_", anyascii(words))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def typeset(markdown: str) -> str:
    """Makes unbreakable the spaces that French wants so, outside code."""
    parts = _CODE.split(markdown)
    parts[::2] = [re.sub(r" (?=[:;?!»%])|(?<=«) ", "\u00a0", part) for part in parts[::2]]
    return "".join(parts)


@dataclass(frozen=True)
class Comparison:
    """One side of a threshold, in Python and in words."""

    above: bool
    strict: bool

    @classmethod
    def of(cls, side: str, bound: str) -> "Comparison":
        return cls(side == "dessus", bound == "strict")

    @property
    def sign(self) -> str:
        return (">" if self.above else "<") + ("" if self.strict else "=")

    def words(self, noun: Noun, plural: bool = False) -> str:
        """What comes between « est » and « à »."""
        side = f"{'supérieur' if self.above else 'inférieur'}{noun.e}{'s' * plural}"
        equal = noun.agree("égaux", "égales") if plural else f"égal{noun.e}"
        return f"strictement {side}" if self.strict else f"{side} ou {equal}"

    def in_short(self, plural: bool = False) -> str:
        """Follows its subject, in a docstring."""
        verbs = {
            ">": ("dépasse", "dépassent"),
            ">=": ("atteint", "atteignent"),
            "<": ("n’atteint pas", "n’atteignent pas"),
            "<=": ("ne dépasse pas", "ne dépassent pas"),
        }
        return f"{verbs[self.sign][plural]} le seuil"

    @property
    def remark(self) -> str:
        fate = "écartée" if self.strict else "retenue"
        return f"Avec `{self.sign}`, une valeur égale au seuil est {fate}."
