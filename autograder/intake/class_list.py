"""The names in a class list, as Pronote, a spreadsheet or a teacher wrote it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from autograder.intake import tables
from autograder.intake.names import display_name, number_homonyms, surname_first, tidy, words
from autograder.intake.tables import Row, Unusable
from autograder.tp import limits
from autograder.tp.text import decode

_OF_PUPIL = r"( (de l|d|des?|du) (eleves?|etudiante?s?))?"
_FULL_NAME = re.compile(
    r"(eleves?|etudiante?s?|identite|nom complet|full name|name"
    rf"|noms? (et )?prenoms?|prenoms? (et )?noms?){_OF_PUPIL}"
)
_SURNAME = re.compile(rf"(noms?( de famille| d usage| eleve)?|last name|surname){_OF_PUPIL}")
_FIRST_NAME = re.compile(rf"(prenoms?( s| 1| usuel| eleve)?|first name){_OF_PUPIL}")
_NAME = re.compile(r"[^\W\d_]+(?:[ ,.'’‐‑–-]+[^\W\d_]+)*\.?(?: ?\(\d+\))?")
_NOT_A_PUPIL = re.compile(
    r"(total|moyennes?|effectifs?|liste|classe|groupe|lycee|premiere|terminale|professeure?"
    r"|specialite|annee|export|sep|nombre|edite le|imprime le|mme|\d+ eleves)\b.*"
)
_NOT_ONLY_A_NAME = re.compile(r"\w@\w|\d+[/.-]\d+[/.-]\d+")
# No name is spelt like these: `L‚a`, `LÇa`, `InŠs`, `MöLLER`.
_MISREAD = re.compile(
    r"\w*(?:[A-Za-z](?:[‚ƒ„†‡ˆ‰‹˜]|[•“][A-Za-z]|[À-ÝŠ][a-z])|[a-z][À-ÝŠ]|[A-Z][à-ÿš][A-Z]{2})\w*"
)
_NUMBERING = re.compile(r"^(\d+[.)]?|[-•]) (?!élèves)")
_ADD_HEADER = "ajoutez en première ligne les titres « Nom » et « Prénom », ou « Élèves »"
_SAVE_AGAIN = "enregistrez-la au format CSV ou xlsx"
# A sheet formatted to its last line is endless, but empty.
_LAST_ROW, _LAST_COLUMN = 2 * limits.LIST_ROWS, 200


def read_class_list(path: Path) -> list[str]:
    """Display names in the file's order. Homonyms end with (1), (2)…"""
    with tables.opened(path, "liste", _SAVE_AGAIN) as data:
        is_text = not data.startswith(tables.NOT_TEXT)
        return number_homonyms(_names(_text_rows(data)) if is_text else _workbook_names(data))


def _text_rows(data: bytes) -> list[Row]:
    text = decode(data)
    if odd := _MISREAD.search(text):
        raise Unusable(
            f"a des accents illisibles (« {tidy(odd[0])} »), sans doute à cause de son encodage : "
            "enregistrez-la au format « CSV UTF-8 » ou xlsx"
        )
    if text.count('"') % 2:
        raise Unusable("contient un guillemet qui n’est pas refermé")
    readings = [_rows(tables.csv_rows(text, separator)) for separator in tables.SEPARATORS]
    # Title rows mislead csv.Sniffer. The right separator shows the header, or splits most rows.
    return max(readings, key=lambda rows: (_header_width(rows), _split_rows(rows)))


def _split_rows(rows: Sequence[Row]) -> int:
    # Under a header of one column, a comma is part of the name: `DUPONT, Léa`.
    return 0 if _header_width(rows) == 1 else sum(len(row) > 1 for row in rows)


def _rows(table: Iterable[Iterable[object]]) -> list[Row]:
    rows = []
    for number, cells in enumerate(islice(table, _LAST_ROW)):
        row = ["" if cell is None else _NUMBERING.sub("", tidy(str(cell))) for cell in cells]
        if any(row) and number >= limits.LIST_ROWS:
            raise Unusable(tables.TOO_LONG)
        rows.append(row)
    return rows


def _workbook_names(data: bytes) -> list[str]:
    sheets = _sheets(data)
    headed = {title: rows for title, rows in sheets.items() if _header_width(rows)}
    lists = {title: _names(rows) for title, rows in (headed or sheets).items()}
    if len({frozenset(names) for names in lists.values()}) > 1:
        titles = ", ".join(f"« {title} »" for title in lists)
        raise Unusable(f"a plusieurs feuilles ({titles}) : ne gardez que celle de la classe")
    return next(iter(lists.values()), None) or _names([])


def _sheets(data: bytes) -> dict[str, list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.LIST_BYTES:
                raise Unusable(tables.TOO_BIG)
        with warnings.catch_warnings(action="ignore"):  # about styles, in English
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {
                sheet.title: _rows(sheet.iter_rows(1, _LAST_ROW, 1, _LAST_COLUMN, values_only=True))
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except Unusable:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise Unusable(f"n’est pas lisible : {_SAVE_AGAIN}") from None
    return {title: rows for title, rows in sheets.items() if any(map(any, rows))}


def _name_columns(row: Row) -> tuple[int, ...]:
    """If this row is a header: the surname's and first name's columns, or the full name's."""
    titles = [" ".join(words(cell)) if cell else "" for cell in row]
    surname, first_name, full_name = (
        [column for column, title in enumerate(titles) if title and pattern.fullmatch(title)][:1]
        for pattern in (_SURNAME, _FIRST_NAME, _FULL_NAME)
    )
    return tuple(
        surname + first_name if surname and first_name else full_name or surname or first_name
    )


def _header(rows: Sequence[Row]) -> tuple[int, tuple[int, ...]]:
    """The header's position and name columns. A title such as `Élèves` may stand above it."""
    best: tuple[int, tuple[int, ...]] = (-1, ())
    for position, row in enumerate(rows[:30]):
        columns = _name_columns(row)
        if len(columns) > len(best[1]) or (
            len(columns) == len(best[1]) == 1 and _filled(row) > _filled(rows[best[0]])
        ):
            best = position, columns
    return best


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _header_width(rows: Sequence[Row]) -> int:
    position, columns = _header(rows)
    return len(rows[position]) if columns else 0


def _names(rows: Sequence[Row]) -> list[str]:
    position, columns = _header(rows)
    body = [
        row
        for row in rows[position + 1 :]
        if not _is_remark(row, columns) and not (columns and _name_columns(row) == columns)
    ]
    # Homonyms differ by their date of birth; the same line twice is one pupil.
    body = [
        row
        for position, row in enumerate(body)
        if not any(map(_NOT_ONLY_A_NAME.search, row)) or body.index(row) == position
    ]
    picked = [_cells(row, columns) for row in body] if columns else _without_header(body)
    names = [_name(cells) for cells in picked if any(map(str.isalpha, "".join(cells)))]
    if not names:
        raise Unusable(f"ne contient aucun nom reconnaissable : {_ADD_HEADER}")
    if odd := next(filter(_NOT_ONLY_A_NAME.search, names), None):
        raise Unusable(f"contient « {odd} » à la place d’un nom : corrigez cette ligne")
    return names


def _cells(row: Row, columns: Sequence[int]) -> Row:
    return [row[column] if column < len(row) else "" for column in columns]


def _is_remark(row: Row, columns: Sequence[int]) -> bool:
    # Beside the names, `Groupe 1` or `Première` is data.
    if columns:
        row = _cells(row, columns)
    elif _filled(row) > 1 and any(map(_NAME.fullmatch, row[1:])):
        return False
    first = next(filter(None, row), "")
    if not first:
        return True
    title = " ".join(words(first))
    if first.startswith("#") or (_filled(row) == 1 and first.endswith(":")):
        return True
    # `CLASSE Léa` and `Total;Léa` could be pupils; `Classe de 1G3` and `Total;24` could not.
    return bool(_NOT_A_PUPIL.fullmatch(title)) and not _is_written_as_pupil(row)


def _is_written_as_pupil(row: Row) -> bool:
    filled = [cell for cell in row if cell]
    parts = filled[0].split() if " " in filled[0] else filled[:2]
    return (
        len(parts) == 2
        and (parts[0].isupper() or " " not in filled[0])
        and parts[1].istitle()
        and bool(_NAME.fullmatch(parts[1]))
    )


def _without_header(rows: Sequence[Row]) -> list[Row]:
    """The name cells of each row, where the content leaves no doubt on their columns."""
    width = max(map(len, rows), default=0)
    table = [row + [""] * (width - len(row)) for row in rows]
    columns = [column for column in range(width) if _holds_names([row[column] for row in table])]
    if not columns:
        return []
    if _most(
        bool(re.search(r"\w [A-ZÀ-Ý][a-zà-ÿ]|^\S*[a-zà-ÿ] \w", row[columns[0]])) for row in table
    ):
        columns = columns[:1]
    elif len(columns) > 2:
        raise Unusable(f"a plusieurs colonnes qui peuvent être des noms : {_ADD_HEADER}")
    elif _most(row[columns[-1]].isupper() and not row[columns[0]].isupper() for row in table):
        columns.reverse()
    picked = [[row[column] for column in columns] for row in table]
    while picked and not all(map(_NAME.fullmatch, picked[0])):  # titles
        del picked[0]
    return picked


def _holds_names(cells: Sequence[str]) -> bool:
    # A column of sexes or options repeats itself.
    varied = 2 * len(set(cells)) > len(cells) or len(set(cells)) > 5
    return varied and _most(len(cell) > 1 and bool(_NAME.fullmatch(cell)) for cell in cells)


def _most(truths: Iterable[bool]) -> bool:
    listed = list(truths)
    return 2 * sum(listed) > len(listed)


def _name(cells: Row) -> str:
    if len(cells) == 2:
        return display_name(*cells)
    surname, comma, first_name = cells[0].partition(",")
    return display_name(surname, first_name) if comma else surname_first(cells[0])
