"""What changes marks from the desk. Each change says who moved, and offers the way back."""

from collections.abc import Sequence

from markupsafe import Markup

from autograder.classroom.changes import Change
from autograder.classroom.results import ClassResults
from autograder.desk.bench import Bench
from autograder.desk.parts import bullets
from autograder.reports.jobs import amend, redo, undo
from autograder.tp.text import counted

BACK = "Revenir en arrière"


def decide(bench: Bench, *changes: Change) -> bool:
    """False if they were refused, or failed."""
    with bench.working("Mise à jour des notes"):
        results = amend(bench.choice.classroom(), bench.choice.tp, changes, bench.banner)
        announce(bench, "C’est enregistré.", results)
        return True
    return False


def announce(bench: Bench, news: str, results: ClassResults) -> None:
    bench.banner.say(Markup("<p><b>{}</b></p>{}").format(news, _moves([results])))
    if results.classroom.read_register().position > bench.register.position:
        bench.banner.offer(BACK, lambda: step_back(bench))


def step_back(bench: Bench, forward: bool = False) -> None:
    with bench.working("Mise à jour des notes"):
        classroom, shown = bench.choice.classroom(), bench.register
        held = classroom.read_register()
        if (held.steps, held.position) != (shown.steps, shown.position):
            bench.banner.warn("La classe a changé ailleurs entre-temps : rien n’a été fait.")
        elif step := held.to_redo if forward else held.to_undo:
            touched = (redo if forward else undo)(classroom, bench.banner)
            news = f"{'Rétabli' if forward else 'Annulé'} : {step.label}."
            bench.banner.say(Markup("<p><b>{}</b></p>{}").format(news, _moves(touched)))
            bench.choice.select(tp=step.tp)


def _moves(touched: Sequence[ClassResults]) -> Markup:
    moves = [
        move.sentence if len(touched) == 1 else f"{results.tp} : {move.sentence}"
        for results in touched
        for move in results.moves
    ]
    count = counted(len(moves), "note a changé", "notes ont changé")
    return Markup("<p>{} :</p>{}").format(count, bullets(moves)) if moves else Markup()
