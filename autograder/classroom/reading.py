"""A class's results, from its store: the one place where a pupil's mark is worked out."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from autograder.classroom.alerts import Alerts, changed_answer, named_in
from autograder.classroom.editions import assignment_of
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import HandMarks
from autograder.classroom.register import HeldCopy, Register
from autograder.classroom.results import ClassResults, CopyInfo, ExerciseResult, PupilResult
from autograder.classroom.store import Store
from autograder.classroom.verdicts import verdict_of
from autograder.grading.questions import Question, settle
from autograder.intake.copies import Ignored
from autograder.intake.names import words
from autograder.tp.catalogue import match_name
from autograder.tp.doubts import Doubt
from autograder.tp.errors import UserError

_UNJUDGED = Doubt("unjudged", "Cette copie n’est pas corrigée.").mended_by("grade", "la corriger")
_recent: dict[tuple[Classroom, str], tuple[object, ClassResults]] = {}
_UNKNOWN = (
    "Ce fichier a été reçu, mais la classe ne le connaît plus : classe.db a sans doute été "
    "remplacé par une version plus ancienne. Donnez-le de nouveau."
)


def graded_tps(classroom: Classroom) -> list[str]:
    return list(classroom.read_register().records)


def graded_tp(classroom: Classroom, register: Register, typed: str) -> str:
    if not register.records:
        raise UserError(f"Aucun TP n’a encore été corrigé dans « {classroom.root} ».")
    return match_name(typed, register.records)


def load_results(classroom: Classroom, typed: str) -> ClassResults:
    with classroom.reading() as store:
        register = store.register()
        return Reader(classroom, store, register, graded_tp(classroom, register, typed)).results()


def recent_results(classroom: Classroom, store: Store, register: Register, tp: str) -> ClassResults:
    """For the term, which reads every TP whenever one changes. Leave `register` as it is."""
    facts = register.records[tp], register.roster, register.listed, store.typed(tp)
    if _recent.get((classroom, tp), (None,))[0] != facts:
        _recent[classroom, tp] = facts, Reader(classroom, store, register, tp).results()
    return _recent[classroom, tp][1]


class Reader:
    def __init__(self, classroom: Classroom, store: Store, register: Register, tp: str) -> None:
        self._classroom, self._register, self._names = classroom, register, register.students
        self._tp, self._record = tp, register.records[tp]
        self._assignment = assignment_of(store, tp, self._record.edition)
        self._exercises = self._assignment.tp.exercices
        self._numbers = {name: self._assignment.tp.numero(name) for name in self._exercises}
        self._hand, self._alerts = HandMarks(store.typed(tp), self._record), Alerts(register, tp)
        seats = self._record.seats
        counting = [self._record.copies[seat.copy] for seat in seats.values()]
        counting += [copy for student in seats for copy in self._record.attempts(student)]
        judged = {c.id: marked for c in counting if (marked := verdict_of(store, self._record, c))}
        self.verdicts, self._questions = settle(judged, self._record.rulings)

    def results(self) -> ClassResults:
        record, register = self._record, self._register
        arranged = (student for student, one in record.arrangements.items() if one.exempt)
        others = {*record.seats, *record.without_copy, *arranged}.difference(register.listed)
        unlisted = sorted(others, key=lambda student: (words(self._names[student]), student))
        pupils = {student: self._pupil(student) for student in (*register.listed, *unlisted)}
        ignored, alerts = self._alerts.of_files(self._unknown_files())
        absent = [s for s, pupil in pupils.items() if pupil.state == "absente" and not pupil.exempt]
        for student in named_in(register, absent, [alert.subject for alert in alerts]):
            pupils[student] = replace(pupils[student], set_aside=True)
        return ClassResults(
            self._classroom,
            self._assignment,
            tuple(self._exercises[name] for name in record.exercises or self._asked()),
            tuple(pupils.values()),
            register.roster,
            ignored,
            tuple(self._copy(copy, label, pupils) for copy, label in record.labels().items()),
            alerts,
            tuple(record.moves.values()),
            frozenset(record.dismissed),
            record.date,
            record.coefficient,
            record.title,
            record.edition,
            tuple(self._still_asked(pupils.values())),
            tuple(record.rulings),
        )

    def marks(self) -> dict[str, float]:
        """By pupil, for those who have one."""
        matched = (student for student, seat in self._record.seats.items() if seat.matched)
        return {s: mark for s in matched if (mark := self._pupil(s).mark) is not None}

    def _still_asked(self, pupils: Collection[PupilResult]) -> Iterator[Question[int]]:
        """Not about an answer that does not count, or that was marked by hand."""
        attempts = (one for pupil in pupils for one in (pupil, *pupil.contenders))
        waiting = {(a.copy, r.exercise.nom) for a in attempts for r in a.exercises if r.waiting}
        for question in self._questions:
            given = {
                n: got for n, got in question.given.items() if (n, question.exercise) in waiting
            }
            if given:
                yield replace(question, given=given)

    def _pupil(self, student: str) -> PupilResult:
        record, doubts = self._record, list[Doubt]()
        arrangement, seat = record.arrangement(student), record.seats.get(student)
        pupil = PupilResult(
            self._names[student],
            "absente",
            student,
            versions=tuple(copy.id for copy in record.versions(student)),
            exempt=arrangement.exempt,
            own_exercises=arrangement.exercises is not None,
            retake=arrangement.retake,
            departed=student in self._register.departed,
            half_even=record.half_even,
        )
        if seat is not None:
            pupil, doubts = self._best(replace(pupil, matched=seat.matched))
        elif record.set_for and student not in (*record.set_for, *record.without_copy):
            pupil = replace(pupil, newcomer=not pupil.exempt)
        alerts = self._alerts.of(pupil.name, student, pupil.copy, doubts)
        if (move := record.moves.get(student)) and move.after == pupil.mark:
            alerts += self._alerts.of_move(student, move)
        return replace(pupil, alerts=tuple(alerts))

    def _best(self, pupil: PupilResult) -> tuple[PupilResult, list[Doubt]]:
        """The copy that counts: after a retake, it may not be the latest."""
        record, seat = self._record, self._record.seats[pupil.student]
        copies = [record.copies[seat.copy], *reversed(record.attempts(pupil.student))]
        attempts = [self._attempt(pupil, copy) for copy in copies]
        best = max(attempts, key=lambda attempt: -1 if attempt.mark is None else attempt.mark)
        others = tuple(one for one in attempts if one is not best and one.state == "corrigee")
        copy, seated = copies[attempts.index(best)], best is attempts[0]
        best = replace(best, attempts=others, notes=tuple(seat.notes) * seated)
        doubts = [*seat.flags] * seated
        if copy.hand_in.unreadable is not None:
            return best, [Doubt.worded("unreadable", copy.hand_in.unreadable), *doubts]
        doubts += [changed_answer(one.exercise.nom) for one in best.exercises if one.outdated]
        doubts += self.verdicts[copy.id].flags if best.state == "corrigee" else [_UNJUDGED]
        for other in best.contenders:
            wording = "La copie « {file} » pourrait être la meilleure."
            doubt = Doubt.of("may-be-best", wording, file=record.labels()[other.copy or 0])
            doubts.append(doubt.mended_by("mark", "la noter à la main"))
        return best, doubts

    def _attempt(self, pupil: PupilResult, copy: HeldCopy) -> PupilResult:
        pupil = replace(
            pupil,
            state="illisible",
            copy=copy.id,
            file=copy.hand_in.label,
            original=self._classroom.root / copy.original,
            apart=copy.apart,
            partners=tuple(self._names[other] for other in copy.pupils if other != pupil.student),
        )
        chosen, marked = self._record.exercises_of(pupil.student), self.verdicts.get(copy.id)
        if marked is None or not set(chosen or self._exercises) <= marked.answers.keys():
            return pupil
        typed, outdated = self._hand.of(pupil.student, copy)
        results = tuple(
            ExerciseResult(
                self._exercises[name],
                self._numbers[name],
                (answer := marked.answers[name]).verdict,
                answer.text,
                answer.line,
                typed.get((name, "points")),
                typed.get((name, "bonus")),
                typed.get((name, "comment")) or "",
                name in outdated,
                answer.file,
                answer.first_line,
            )
            for name in chosen or self._exercises
        )
        whole = replace(
            pupil,
            state="corrigee",
            exercises=results,
            repairs=tuple(marked.repairs),
            letter=marked.letter,
            elsewhere=tuple((n, one) for n, letters in marked.elsewhere.items() for one in letters),
        )
        names = chosen or self._asked()
        asked = replace(whole, exercises=tuple(one for one in results if one.exercise.nom in names))
        # What the statement does not ask for counts only where it helps.
        return whole if (whole.mark or 0) > (asked.mark or 0) else asked

    def _asked(self) -> list[str]:
        asked = self._assignment.tp.demandes
        return [name for name, one in self._exercises.items() if name in asked or not one.points]

    def _copy(self, number: int, label: str, pupils: Mapping[str, PupilResult]) -> CopyInfo:
        copy = self._record.copies[number]
        seated = [pupil for pupil in pupils.values() if pupil.copy == number]
        states: dict[Any, object] = {
            "retiree": copy.status == "retiree",
            "a_attribuer": any(not pupil.matched for pupil in seated),
            "comptee": seated,
            "remplacee": copy.pupils,
            "ecartee": True,
        }
        return CopyInfo(
            number,
            copy.hand_in.label,
            label,
            self._classroom.root / copy.original,
            tuple(self._names[student] for student in copy.pupils),
            tuple(pupil.name for pupil in seated if pupil.matched),
            next(state for state, holds in states.items() if holds),
            copy.hand_in.blank,
            copy.hand_in.unreadable,
            copy.apart,
        )

    def _unknown_files(self) -> Iterator[Ignored]:
        """An original is written only once the store knows it."""
        known = self._register.records.keys() | self._register.shelved.keys()
        for shelf in sorted(self._classroom.originals.glob("*")):
            if shelf.name == self._tp or shelf.name not in known:
                for path in sorted(shelf.glob("*/copie-*")):
                    if path.parent.name not in self._record.received:
                        name = path.relative_to(self._classroom.root).as_posix()
                        yield Ignored(name, _UNKNOWN, needs_teacher=True)
