"""Marks out: for a spreadsheet, for Pronote or for Moodle."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.results import ClassResults, PupilResult
from autograder.reports.marks_table import Table, as_csv, as_xlsx, csv_cell, table_of, term_table
from autograder.reports.moodle import fill_worksheet
from autograder.reports.rendering import shown_mark
from autograder.reports.term import Term
from autograder.tp.errors import UserError
from autograder.tp.text import counted, listed

SUFFIXES = {"csv": ".csv", "xlsx": ".xlsx", "pronote": ".txt", "moodle": ".csv"}


@dataclass(frozen=True)
class Export:
    data: bytes
    suffix: str
    warnings: list[str]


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
                "Il manque la feuille d’évaluation : téléchargez-la depuis le devoir Moodle, puis "
                "donnez-la avec --feuille."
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
    warnings = [f"« {tp} » n’est pas compté. {reason}" for tp, reason in term.left_out.items()]
    if not term.tps:
        nothing = f"Aucun TP n’a encore été corrigé dans « {term.classroom.root.name} »."
        raise UserError(next(iter(term.left_out.values()), nothing))
    warnings += [
        f"Dans {results.tp}, {doubt}" for results in term.tps for doubt in _doubts(results)
    ]
    return Export(_spreadsheet(term_table(term), format), SUFFIXES[format], warnings)


def _spreadsheet(table: Table, format: str) -> bytes:
    return as_xlsx(table) if format == "xlsx" else as_csv(table).encode("utf-8")


def pronote_pupils(results: ClassResults) -> Sequence[PupilResult]:
    """One for each line of the column."""
    if results.roster:
        return results.pupils[: len(results.roster)]
    return [pupil for pupil in results.pupils if pupil.matched]


def _pronote_column(results: ClassResults, warnings: list[str]) -> bytes:
    pupils = pronote_pupils(results)
    if not results.roster:
        warnings.append(
            "Sans liste de classe, les notes suivent l’ordre alphabétique des copies : un seul "
            "élève manquant les décalerait toutes. Avant de les coller, donnez la liste : "
            f'dicos corriger {results.tp} --classe "{results.classroom.root}" --liste FICHIER'
        )
    elif others := [p.name for p in results.graded if p.matched and p.name not in results.roster]:
        warnings.append(f"Hors de la liste de la classe, donc de la colonne : {listed(others)}.")
    lines = [csv_cell(shown_mark(pupil)) for pupil in pupils]
    return "".join(f"{line}\r\n" for line in lines).encode("ascii")


def _doubts(results: ClassResults) -> list[str]:
    doubts = []
    if provisional := sum(pupil.provisional for pupil in results.pupils):
        doubts.append(
            f"{counted(provisional, 'note est provisoire', 'notes sont provisoires')} : une "
            "réponse qui attend sa note compte pour 0. Pour noter à la main : "
            f'dicos formgrader --classe "{results.classroom.root}"'
        )
    if files := [f"« {pupil.file} »" for pupil in results.pupils if not pupil.matched]:
        count = counted(len(files), "copie n’est attribuée", "copies ne sont attribuées")
        doubts.append(f"{count} à aucun élève : {listed(files)}. Le rapport dit comment faire.")
    if names := [p.name for p in results.pupils if p.matched and p.state == "illisible"]:
        count = counted(len(names), "copie illisible reste", "copies illisibles restent")
        doubts.append(f"{count} sans note : {listed(names)}.")
    if names := [pupil.name for pupil in results.graded if pupil.matched and pupil.flags]:
        count = counted(len(names), "copie est signalée", "copies sont signalées")
        doubts.append(f"{count} dans le rapport : {listed(names)}.")
    if names := [pupil.name for pupil in results.graded if (pupil.mark or 0) > 20]:
        count = counted(len(names), "note dépasse", "notes dépassent")
        doubts.append(f"{count} 20 : {listed(names)}.")
    return doubts
