"""Marks out: for a spreadsheet, for Pronote or for Moodle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom.results import ClassResults, PupilResult
from autograder.reports.marks_table import Table, as_csv, as_xlsx, csv_cell, table_of, term_table
from autograder.reports.moodle import fill_worksheet
from autograder.reports.rendering import shown_mark
from autograder.reports.term import Term
from autograder.tp.doubts import Doubt, Remedy
from autograder.tp.errors import UserError
from autograder.tp.text import listed

SUFFIXES = {"csv": ".csv", "xlsx": ".xlsx", "pronote": ".txt", "moodle": ".csv"}

# For one, then for several.
_WORDINGS = {
    "provisional": (
        "1 note est provisoire : une réponse qui attend sa note compte pour 0.",
        "{count} notes sont provisoires : une réponse qui attend sa note compte pour 0.",
    ),
    "unattributed": (
        "1 copie n’est attribuée à aucun élève : {names}.",
        "{count} copies ne sont attribuées à aucun élève : {names}.",
    ),
    "set-aside": (
        "1 fichier non corrigé est peut-être la copie d’un élève sans note : {names}.",
        "{count} fichiers non corrigés sont peut-être les copies d’élèves sans note : {names}.",
    ),
    "unreadable": (
        "1 copie illisible reste sans note : {names}.",
        "{count} copies illisibles restent sans note : {names}.",
    ),
    "flagged": (
        "1 copie est signalée dans le rapport : {names}.",
        "{count} copies sont signalées dans le rapport : {names}.",
    ),
    "above-20": ("1 note dépasse 20 : {names}.", "{count} notes dépassent 20 : {names}."),
}


@dataclass(frozen=True)
class Export:
    data: bytes
    suffix: str
    warnings: list[Doubt]


def export(results: ClassResults, format: str, worksheet: Path | None = None) -> Export:
    """`worksheet` is Moodle's, as the teacher downloaded it."""
    warnings = _doubts(results)
    match format:
        case "csv" | "xlsx":
            data = _spreadsheet(table_of(results), format)
        case "pronote":
            data = _pronote_column(results, warnings)
        case "moodle" if worksheet is not None:
            data = fill_worksheet(results, worksheet, warnings).encode("utf-8")
        case "moodle":
            raise UserError(
                "Il manque la feuille d’évaluation : téléchargez-la depuis le devoir Moodle.",
                Remedy("change", "la donner", value="feuille"),
            )
        case _:
            raise UserError(f"Le format « {format} » n’existe pas : {', '.join(SUFFIXES)}.")
    return Export(data, SUFFIXES[format], warnings)


def export_term(term: Term, format: str) -> Export:
    """One table for all the TP."""
    if format not in ("csv", "xlsx"):
        raise UserError(
            "Le tableau de tous les TP s’exporte en csv ou en xlsx : Pronote et Moodle reçoivent "
            "un TP à la fois."
        )
    warnings = [
        Doubt.of("left-out", "« {tp} » n’est pas compté. {reason}", tp=tp, reason=reason)
        for tp, reason in term.left_out.items()
    ]
    if not term.tps:
        nothing = f"Aucun TP n’a encore été corrigé dans « {term.classroom.root.name} »."
        raise UserError(next(iter(term.left_out.values()), nothing))
    warnings += [
        replace(doubt, wording=f"Dans {results.tp}, {doubt.wording}")
        for results in term.tps
        for doubt in _doubts(results)
    ]
    return Export(_spreadsheet(term_table(term), format), SUFFIXES[format], warnings)


def _spreadsheet(table: Table, format: str) -> bytes:
    return as_xlsx(table) if format == "xlsx" else as_csv(table).encode("utf-8")


def pronote_pupils(results: ClassResults) -> Sequence[PupilResult]:
    """One for each line of the column."""
    if results.roster:
        return results.pupils[: len(results.roster)]
    return [pupil for pupil in results.pupils if pupil.matched]


def _pronote_column(results: ClassResults, warnings: list[Doubt]) -> bytes:
    pupils = pronote_pupils(results)
    if not results.roster:
        # One missing pupil would shift a bare column, and every mark after it.
        wording = (
            "Sans liste de classe, l’ordre de Pronote est inconnu : chaque note suit un nom, et "
            "se saisit à la main."
        )
        remedy = Remedy("give_list", "obtenir une colonne à coller", results.tp)
        warnings.append(Doubt("no-list", wording, remedy=remedy))
        return as_csv([[pupil.name, shown_mark(pupil)] for pupil in pupils]).encode()
    if others := [p.name for p in results.graded if p.matched and p.name not in results.roster]:
        wording = "Hors de la liste de la classe, donc de la colonne : {names}."
        warnings.append(Doubt.of("unlisted", wording, names=listed(others)))
    return "".join(f"{csv_cell(shown_mark(pupil))}\r\n" for pupil in pupils).encode("ascii")


def _doubts(results: ClassResults) -> list[Doubt]:
    pupils, graded = results.pupils, [pupil for pupil in results.graded if pupil.matched]
    absent = not results.roster or any(one.state == "absente" and not one.exempt for one in pupils)
    found = {
        "provisional": [p.name for p in pupils if p.provisional],
        "unattributed": [f"« {p.file} »" for p in pupils if not p.matched],
        "set-aside": [f"« {one.file} »" for one in results.ignored if one.needs_teacher and absent],
        "unreadable": [p.name for p in pupils if p.matched and p.state == "illisible"],
        "flagged": [p.name for p in graded if p.flags],
        "above-20": [p.name for p in results.graded if (p.mark or 0) > 20],
    }
    return [
        Doubt(
            kind,
            _WORDINGS[kind][len(names) > 1],
            {"count": str(len(names)), "names": listed(names)},
            Remedy("mark", "noter à la main", results.tp) if kind == "provisional" else None,
        )
        for kind, names in found.items()
        if names
    ]
