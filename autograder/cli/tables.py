"""A class's results, worded for a terminal."""

from collections.abc import Iterator, Sequence

from rich import box, get_console
from rich.table import Table
from rich.text import Text

from autograder.classroom.results import ClassResults, ExerciseResult, PupilResult
from autograder.cli.summary import advised
from autograder.cli.terminal import section
from autograder.intake.names import words
from autograder.reports.attention import alerts_of
from autograder.reports.publish import marks_path, report_path
from autograder.reports.rendering import shown_exercises
from autograder.tp.text import counted, french_number, printable

# In characters.
_NAME_AND_MARK, _COLUMN = 20, 4
_STYLES = {"juste": "green", "non_traite": "dim", "a_noter": "blue"}
_STATES = {
    "comptee": "comptée",
    "remplacee": "autre version",
    "a_attribuer": "à attribuer",
    "retiree": "retirée",
    "ecartee": "écartée",
}


def by_pupil(results: ClassResults) -> Iterator[str | Table]:
    yield _grid(results)
    yield "Légende : « . » non traité ; « ? » à noter à la main ; « * » note provisoire."
    if marks := [pupil.mark for pupil in results.graded if pupil.mark is not None]:
        count = counted(len(marks), "copie corrigée", "copies corrigées")
        yield f"{count} ; moyenne : {french_number(sum(marks) / len(marks))}/20."
    yield from _remarks(results)
    yield from ("", f"Rapport : {report_path(results)}", f"Notes : {marks_path(results)}")
    if waiting := results.to_mark:
        command = f'dicos formgrader --classe "{results.classroom.root}"'
        yield f"Pour noter {counted(len(waiting), 'réponse')} à la main : {command}"


def by_copy(results: ClassResults) -> Iterator[str | Table]:
    table = Table(title=Text(results.title), box=box.SIMPLE_HEAD)
    for title in ("N°", "Fichier", "De qui", "État", "Note/20"):
        table.add_column(title, overflow="fold", justify="right" if title[0] == "N" else "left")
    exempt = {pupil.name for pupil in results.pupils if pupil.exempt}
    for copy in sorted(results.copies, key=lambda copy: words(" ".join(copy.pupils[:1]))):
        marks = [_mark(pupil).plain.strip() for pupil in results.pupils if pupil.copy == copy.id]
        details = {"vierge": copy.blank, "illisible": copy.unreadable, "notes séparées": copy.apart}
        state = [_STATES[copy.state], *(word for word, holds in details.items() if holds)]
        if 0 < len(copy.counts_for) < len(copy.pupils):
            state[0] += f" pour {' et '.join(copy.counts_for)}"
        elif copy.state == "remplacee" and exempt.issuperset(copy.pupils):
            state[0] = "dispense"
        row = (str(copy.id), copy.file, " et ".join(copy.pupils), ", ".join(state))
        table.add_row(*map(printable, row), " ; ".join(dict.fromkeys(marks)))
    yield table
    if absent := [p.name for p in results.pupils if not p.versions and p.state == "absente"]:
        yield f"Sans copie : {', '.join(absent)}."
    yield from _remarks(results)
    rulings = [f"[{r.code}] {r.text} {'Oui' if r.counts else 'Non'}." for r in results.rulings]
    yield from section("Vos réponses", rulings)


def moves(touched: Sequence[ClassResults]) -> Iterator[str]:
    for one in touched:
        yield from section(f"Notes modifiées ({one.tp})", [move.sentence for move in one.moves])


def _remarks(results: ClassResults) -> Iterator[str]:
    granted = [(pupil.name, _arrangements(pupil)) for pupil in results.pupils]
    yield from section("Aménagements", [f"{who} : {what}." for who, what in granted if what])
    yield from moves([results])
    command = f'dicos copies {results.tp} --classe "{results.classroom.root}"'
    moved = {move.sentence for move in results.moves}
    if alerts := [alert for alert in alerts_of(results) if alert.text not in moved]:
        lines = [f"[{alert.key}] {alert.subject} : {advised(results, alert)}" for alert in alerts]
        how = f"Pour ne plus voir une alerte : {command} --vu {alerts[0].key}"
        yield from section("À regarder", lines, how)
    if questions := results.questions:
        code = questions[0].code
        how = f"Pour répondre oui : {command} --compter {code} ; non : --ignorer {code}"
        yield from section("Questions", [f"[{one.code}] {one.text}" for one in questions], how)


def _arrangements(pupil: PupilResult) -> str:
    numbers = ", ".join(str(result.number) for result in pupil.exercises if result.number)
    kinds = {
        "dispense": pupil.exempt,
        f"exercices {numbers or 'à part'}": pupil.own_exercises,
        "rattrapage, la meilleure copie compte": pupil.retake == "meilleure",
        "rattrapage, la dernière copie compte": pupil.retake == "derniere",
    }
    return " ; ".join(kind for kind, holds in kinds.items() if holds)


def _grid(results: ClassResults) -> Table:
    table = Table(title=Text(results.title), box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    table.add_column("Élève", overflow="fold")
    marked = [one.nom for one in shown_exercises(results) if one.points]
    if _NAME_AND_MARK + _COLUMN * len(marked) > get_console().width:
        # The names would be squeezed out; the report has the whole grid.
        marked = []
    for title in (*map(results.assignment.tp.numero, marked), "Note/20"):
        table.add_column(str(title), justify="right", no_wrap=True)
    for pupil in results.pupils:
        cells = {result.exercise.nom: _cell(result) for result in pupil.exercises}
        table.add_row(printable(pupil.name), *map(cells.get, marked), _mark(pupil))
    return table


def _cell(result: ExerciseResult) -> Text:
    signs = {"non_traite": ".", "a_noter": "?"}
    text = signs.get(result.state) or french_number(result.points)
    return Text(text, _STYLES.get(result.state, "red"))


def _mark(pupil: PupilResult) -> Text:
    if pupil.exempt:
        return Text("dispense", "dim")
    if pupil.mark is None:
        lack = "non corrigée" if pupil.set_aside else "pas de copie"
        return Text(lack if pupil.state == "absente" else "illisible", "yellow")
    return Text(french_number(pupil.mark) + ("*" if pupil.provisional else " "), "bold")
