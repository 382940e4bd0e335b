"""What a teacher's text says: that it sets work, which names it cites, that it is an answer."""

import re

from autograder.tp.headings import heading_level, prose_lines

_MARKUP = r"(?><[^<>]*>|[\W_])*"
_NUMBER = r"(?:(?:\d+|[a-hIVX])[.)°][.\d]*\W*)*"
_LABEL = re.compile(
    rf"^{_MARKUP}{_NUMBER}(?:(?:exercice|exercise|exo?|question|q|d[ée]fi|probl[èe]me|activit[ée])"
    r"\s*(?:n\W?\s*)?\d|(?:exercice|question|application|[àa] faire|[àa] vous|travail)\b)",
    re.I,
)
_MAKES = "compl[ée]t|programm|impl[ée]ment|cod|cr[ée]|r[ée]alis|propos|modifi|corrig|ajout|r[ée]dig"
_DOES = "calcul|affich|d[ée]termin|donn|trouv|expliqu|justifi|dessin|trac|tri|affect|stock|adapt"
_DOES += "|indiqu|pr[ée]cis|repr[ée]sent|cherch"
_ORDER = re.compile(
    rf"\b(?:(?:{_MAKES}|{_DOES}|[ée]criv|d[ée]finiss|construis)ez|faites|[ée]cris|write|implement)\b"
    rf"|(?:^|[.,;:!)*>]|\b(?:puis|et|faut|devez|demande de|demande d.|à))[\W\d_]{{0,80}}+"
    rf"(?:(?:{_MAKES}|{_DOES})er|(?:ré-?)?[ée]crire|d[ée]finir|construire|en déduire|faire)\b",
    re.I | re.M,
)
_WRITES = re.compile(
    r"\b(?:[ée]cri[rv]e|compl[ée]te)[rz]?\b.*\b(?:fonction|m[ée]thode|classe)", re.I
)
_CREATES = re.compile(
    r"\b(?:cr[ée]e|d[ée]fini|construi|affect|initialis|d[ée]clar|compl[ée]t)", re.I
)
_ANSWER = re.compile(
    rf"{_MARKUP}(?:(?:une?|autre|la|ma|[ée]l[ée]ments? de)\s+)*"
    r"(?:corrig[ée]|correction|solution|r[ée]ponse)s?"
    r"(?:\s+(?:possible|attendue|propos[ée]e|\d+|(?:de|du|des|à)\b[^\n]{0,25}\d\W*?))?"
    r"(?:</[^<>]*>|[ \xa0*_])*(?::|\.?$)",
    re.I | re.M,
)
_FOLDED = re.compile(
    r"<details\b(?:(?!</summary>).)*?(?:corr|solution|r[ée]ponse).*?(?:</details>|\Z)"
    r"|^(?:\?\?\?|!!!|===)[^\n]*(?:corr|solution|r[ée]ponse)[^\n]*(?:\n(?:[ \t][^\n]*|$))*",
    re.I | re.S | re.M,
)
_COLOURED = re.compile(
    r"(?ims)^[ \t]*<(p|div|span|font)\b[^<>]*[ \"';]color\b[^<>]*>.*?</\1>[ \t]*$"
)
_SUPPLIED = re.compile(
    r"(?i)\b(?:on (?:vous )?(?:donne|fournit|dispose)|en utilisant|à l.aide d)(?:`[^`]*`|[^.,:\n])*"
)
_NOUNS = r"premier|dernier|entier|fichier|ordre|lettre|\w+oire|(?!\w*(?:faire|raire))\w+aire"
# An imperative, or an infinitive at the start of a sentence or after its opening words.
_COMMAND = re.compile(
    rf"\b(?!assez)\w{{3,}}ez\b|\b(?:faites|[ée]cris|write|implement|on (?:vous )?demande|à vous)\b"
    rf"|(?:^|[.:!]\s)(?:<[^<>]*>|\b\w[.)]|[\W\d_]){{0,80}}+"
    rf"(?:(?-i:(?!(?i:{_NOUNS})\b)[A-ZÉ]\w+(?:er|ir|ire|dre|ttre|clure))|en déduire"
    rf"|(?:[^.,\n]*,\s)?(?:(?:{_MAKES}|{_DOES})er|(?:ré-?)?[ée]crire|d[ée]finir|construire)"
    r"|propose|complète)\b(?! *:)",
    re.I | re.M,
)
_CODING = re.compile(rf"(?i)\b(?:(?:{_MAKES})e|(?:ré-?)?[ée]cri|d[ée]fini[rs]|construi|write)")
_INTRODUCES = re.compile(
    rf"(?i){_MARKUP}{_NUMBER}(?:[^.,\n]*,\s)?"
    r"(?:on (?:vous )?(?:consid[èe]re|donne|fournit|dispose|souhaite|veut|rappelle)|soit)\b"
)
_HELP = re.compile(
    rf"(?i){_MARKUP}(?:aide|indic|(?:par )?exemple|rappel|attention|(?:python\W*)?>>>"
    r"|(?:pour cela, )?on (?:ne |s.)?(?:\w+ra\b|suppose|rappelle))"
)
_CITED = re.compile(
    r"([^\W\d]\w*)(?=\()|\b([^\W\d_]\w*_\w*[^\W_])\b"
    r"|\b(?:fonction|m[ée]thode|classe|proc[ée]dure|variable)s?\s+[*_\"«\s]*([^\W\d_]\w*)"
)
_ROOM = re.compile(r"\b(?:r[ée]ponses?|ici|compl[ée]ter|answer)\b|^[\s.…]*$", re.I)
_CODE = re.compile(
    r"\s*(?:def|class|for|while|if|elif|else|return|import|print)\b|\s*[\w.\[\]]+ ?.?= ?\S"
)


def is_label(line: str) -> bool:
    return bool(_LABEL.match(line))


def orders(text: str) -> bool:
    """« Écrire une fonction… », « À vous »."""
    lines = [line for _, line in prose_lines(text)]
    return any(map(is_label, lines)) or bool(_ORDER.search("\n".join(lines)))


def may_ask(text: str) -> bool:
    """Also a question mark or a numbered item, which lessons have too."""
    prose = "\n".join(line for _, line in prose_lines(text))
    return orders(text) or "?" in prose or is_numbered(prose)


def is_numbered(text: str) -> bool:
    return bool(re.match(rf"{_MARKUP}\d+[.)°]", text))


def is_later_item(text: str) -> bool:
    return is_label(text) or bool(re.match(rf"{_MARKUP}(?:[2-9]|1\d|[b-h])[.)°]", text))


def is_question(text: str) -> bool:
    """A heading that is itself what is asked: « ### 2. Convertissez 12. », or only its number."""
    words = _LABEL.sub("", line := text.strip().partition("\n")[0])
    asks = _ORDER.search(words) or re.search(r"\?|\w{4}ez\b|^[\W\d]+\)\s*$", words)
    return bool(heading_level(line) and (is_label(line) or is_numbered(line)) and asks)


def asks(paragraph: str) -> bool:
    """Stricter than `may_ask`, since answers too say « il faut ajouter », and are numbered."""
    prose = "\n".join(line for _, line in prose_lines(paragraph))
    prose = re.sub(r"`[^`]*`|\]\([^()]*\)|https?:\S+", "`code`", prose)
    return "?" in prose or bool(_COMMAND.search(prose))


def asks_for_code(paragraph: str) -> bool:
    return bool(_CODING.search(paragraph)) and "?" not in paragraph[-5:]


def introduces(paragraph: str) -> bool:
    """« On considère… »."""
    return bool(_INTRODUCES.match(paragraph))


def goes_on(given: str, paragraph: str) -> bool:
    """It helps with `given`, is the next item, or what `given` announces, unless to fill in."""
    announced = re.search(r"(?i):\W*$|suivant|ci-dessous", given) and "omplét" not in given
    return bool(announced or _HELP.match(paragraph) or all(map(is_numbered, (given, paragraph))))


def is_layout(paragraph: str) -> bool:
    """A rule, a closing tag, or the number of an item."""
    return bool(re.fullmatch(r"(?:<(?!img)[^<>]*>|[\W_])*+(?:\d\.\s*)?", paragraph))


def creates(text: str) -> bool:
    return bool(_CREATES.search(text))


def answer_start(text: str) -> int | None:
    """The rank of the line that announces an answer."""
    return next((rank for rank, line in prose_lines(text) if _ANSWER.match(line)), None)


def says_more(text: str) -> bool:
    """Than a label such as « Correction », or a rule."""
    label = _ANSWER.match(text)
    return bool(re.search(r"[^\W_]", text[label.end() :] if label else text))


def leaves_room(text: str) -> bool:
    """« Votre réponse ici », or a row of dots."""
    return len(text.split()) < 12 and "?" not in text and bool(_ROOM.search(text))


def is_version_of(name: str, first: str) -> bool:
    """`tri_bis`, `tri2` or `tri_v2`, after `tri` or `tri_v1`."""
    stem = re.escape(re.sub(r"(?i)_?v1$", "", first))
    return (
        bool(re.fullmatch(rf"(?i){stem}_?(?:v?\d|bis|ter|alt\w*|variante\w*)", name))
        and name != first
    )


def cited(text: str) -> list[str]:
    """The names written as code, less the parameters of a call."""
    spans = re.findall(r"`+([^`\n]+)`|<code>(.*?)</code>", text)
    code = re.sub(r"\([^()]*\)", "", " ".join(map("".join, spans)))
    found = _CITED.findall(re.sub(r"(?<=\w)\([^()]*\)", "()", text))
    return list(dict.fromkeys([*re.findall(r"\b[^\W\d]\w*", code), *map("".join, found)]))


def to_write(text: str) -> list[str]:
    """The name that each « Écrire une fonction… » gives."""
    starts = (text[found.end() - 8 : found.end() + 80] for found in _WRITES.finditer(text))
    return [name for start in starts for name in cited(start)[:1]]


def supplied(text: str) -> set[str]:
    """The names in « On donne la classe `Pile` », or in « En utilisant `tri` »."""
    return {name for found in _SUPPLIED.findall(text) for name in cited(found)}


def instructions(comment: str) -> str:
    """Of a comment among solutions, what sets the work: its other lines may give it away."""
    lines = comment.split("\n")
    words = [line.lstrip("#% ") for line in lines]
    if not any(is_label(line) or _WRITES.search(line) for line in words):
        return ""
    end, asking = answer_start("\n".join(words)), asks("\n".join(words))
    pairs = zip(lines[:end], words, strict=False)
    return "\n".join(a for a, b in pairs if is_label(b) or (asking and not _CODE.match(b)))


def squeezed(code: str) -> str:
    return "".join(re.sub(r"#.*", "", code).split())


def without_solutions(text: str, solutions: dict[str, str]) -> str:
    """Less its folded or coloured answers, and its blocks of code that give a solution.

    A text that sets work may show a definition to start from, under the very name.
    """

    def fenced(block: re.Match[str]) -> str:
        own = solutions.keys() & re.findall(r"\b(?:def|class) +(\w+)", block[0])
        bare = re.sub(r'(?s)("{3}|\'{3}).*?\1', "", block[0])
        whole = re.search(r"\breturn\b|\bprint\(|\w = ", bare) and not re.search(
            r"\.{3}|___|…", bare
        )
        same = any(squeezed(solutions[name]) in squeezed(block[0]) for name in own)
        return "" if same or (own and whole and not orders(text)) else block[0]

    text = _COLOURED.sub(lambda found: found[0] * may_ask(found[0]), _FOLDED.sub("", text))
    return re.sub(r"(?ms)^[ \t]*(```|~~~).*?^[ \t]*\1[`~]*", fenced, text)
