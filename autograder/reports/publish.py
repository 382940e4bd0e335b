"""Writes every page and table of one TP."""

from pathlib import Path

from autograder.grading.results import ClassResults


def report_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "rapport.html"


def marks_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "notes.csv"


def publish(results: ClassResults) -> None:
    """Feedback pages, the class report and the table of marks."""
