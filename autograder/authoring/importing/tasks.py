"""Finds, in a correction, each text that sets work, and the code and words that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.authoring import wording
from autograder.authoring.importing.pieces import Piece, as_prose
from autograder.tp.headings import Section, heading_level, prose_lines, sections_of


@dataclass(eq=False)
class Task:
    """A `prelude` or a `sequel` only prepares or follows the work that its exercise sets."""

    section: Section | None
    text: str = ""
    code: list[Piece] = field(default_factory=list)
    answers: list[Piece] = field(default_factory=list)
    prelude: bool = False
    sequel: bool = False

    @property
    def asks(self) -> bool:
        """By more than a title."""
        lines = (line for _, line in prose_lines(self.text))
        asking = (line for line in lines if wording.is_question(line) or not heading_level(line))
        return wording.may_ask("\n".join(asking).strip())


def tasks_in(pieces: Sequence[Piece], everything: bool) -> list[Task]:
    """What is in no task is the lesson. With `everything`, there is no lesson."""
    sections, tasks = sections_of(as_prose(pieces)), [Task(None)]
    task = tasks[0] if everything else None
    for rank, piece in enumerate(pieces):
        section = next((one for one in reversed(sections) if rank in one), None)
        titled = any(heading_level(line) for _, line in prose_lines(piece.prose))
        asks = wording.may_ask if section or not sections else wording.orders
        in_code = piece.kind != "prose"
        sets_work = wording.instructions(piece.prose) if in_code else asks(piece.prose)
        sets_work = sets_work or (not in_code and wording.is_question(piece.prose))
        if in_code and (piece.is_blank or not sets_work):
            (task or Task(None)).code.append(piece)
        elif piece.reply or (wording.answer_start(piece.prose) == 0 and in_code):
            if task is None:
                tasks.append(task := Task(section))
            task.answers.append(piece)
        elif sets_work or (section and rank == section.cell):
            if task is None or task.code or task.answers or titled or "?" in task.text:
                tasks.append(task := Task(section))
            task.text = f"{task.text}\n{piece.prose}"
        elif task and not task.code and (section or not titled):
            task.text += f"\n{piece.prose}"
        elif section or everything:
            tasks.append(task := Task(section, piece.prose))
        else:
            task = None
    for rank, task in enumerate(tasks):
        own = (
            line for line in task.text.split("\n") if task.section and line != task.section.heading
        )
        if task.section and not (task.asks or wording.orders("\n".join(own))):
            asking = [
                r for r, other in enumerate(tasks) if other.section is task.section and other.asks
            ]
            task.prelude = max(asking, default=0) > rank
            task.sequel = bool(asking) and not task.prelude
    return tasks
