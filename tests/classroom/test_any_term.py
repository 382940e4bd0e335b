"""Seeded sequences of a teacher's actions, checked against a model that knows copies by content.

DICOS_SEEDS=200 tries more of them.
"""

import os
import random
import re

import pytest

from autograder.classroom import changes, run
from autograder.classroom.commit import Operation
from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from autograder.intake.names import without_rank
from tests.classroom.term import BLANK, PROSE, TP, Teacher, mark_by_hand, operated, work
from tests.support import gradebook_of

NAMES = ["DUPONT Léa", "PETIT Paul", "ROUX Paul", "MARTIN Thomas", "THOMAS Martin"]
FILES = ["dupont_lea", "petit_paul", "paul", "evaluation", "evaluation", "martin_thomas", "roux"]
SIGNATURES = [("", "")] * 3 + [("ROUX Paul", ""), ("DUPONT Léa", "PETIT Paul")]
WORKS = [work(f"n°{n}", n % 3, *SIGNATURES[n % 5]) for n in range(10)]
STEPS = 25


def written(pupil):
    return next((one for one in pupil.exercises if one.exercise.nom == PROSE), None)


def tag_of(path):
    found = re.search(r"n°(\d+)", path.read_text(encoding="utf-8"))
    return found and int(found[1])


class Term:
    def __init__(self, root, seed):
        self.random, self.teacher = random.Random(seed), Teacher(root)
        self.classroom = Classroom(self.teacher.folder)
        # The model: each work's first file name; by work, what was typed; the marks at each step.
        self.given, self.typed, self.past = {}, {}, {}
        self.results, self.comments = None, 0

    def give(self):
        files = {}
        for tag in self.random.sample(range(len(WORKS)), 2):
            name = self.given.get(tag) or self.random.choice(FILES)
            if f"{name}.ipynb" not in files:
                self.given[tag], files[f"{name}.ipynb"] = name, WORKS[tag]
        if self.random.random() < 0.3:
            files.setdefault("petit_paul.ipynb", BLANK)
        self.grade(
            [self.teacher.files(files)], None if self.results else self.teacher.list_of(*NAMES)
        )

    def relist(self):
        before = self.marks()
        self.grade([], self.teacher.list_of(*self.random.sample(NAMES, len(NAMES))))
        assert self.marks() == before

    def attribute(self):
        copy, names = (
            self.copy(),
            self.random.sample(self.results.roster, self.random.choice([1, 1, 2])),
        )
        self.amend(changes.attribute(copy.id, " et ".join(names)))
        assert all(p.copy == copy.id or p.exempt for p in self.results.pupils if p.name in names)

    def withdraw(self):
        self.amend(changes.withdraw((copy := self.copy()).id))
        assert all(pupil.copy != copy.id for pupil in self.results.pupils)

    def choose(self):
        if (copy := self.copy()).pupils:
            self.amend(changes.choose(copy.id))

    def arrange(self):
        name, granted = self.random.choice(self.results.roster), self.random.random() < 0.5
        exercises = changes.set_exercises(name, f"1,{PROSE}" if granted else None)
        self.amend(self.random.choice([changes.exempt(name, granted), exercises]))

    def mark(self):
        if pupils := [pupil for pupil in self.results.graded if tag_of(pupil.original) is not None]:
            pupil, self.comments = self.random.choice(pupils), self.comments + 1
            tag = tag_of(pupil.original)
            self.typed[tag] = self.random.choice([0, 0.5, 1, 2]), f"Sur {tag}, fois {self.comments}"
            mark_by_hand(self.classroom.root, pupil.student, *self.typed[tag])
            self.results = load_results(self.classroom, TP)
            # The earlier steps' marks no longer apply; whose copy is whose still does.
            self.past = {step: (owners, None) for step, (owners, _) in self.past.items()}

    def undo(self, forward=False):
        register = self.classroom.read_register()
        if register.to_redo if forward else register.position > 1:
            self.did(operated(self.classroom, Operation.travel, forward))
            owners, marks = self.past[self.classroom.read_register().position]
            assert self.owners() == owners and marks in (None, self.marks())

    def redo(self):
        self.undo(forward=True)

    def grade(self, copies, class_list):
        request = run.Request(TP, copies, self.classroom.root, class_list, confirmed=True)
        self.did(operated(self.classroom, run.grade, request))

    def amend(self, change):
        self.did(operated(self.classroom, run.amend, TP, [change]))

    def did(self, outcome):
        before = self.marks() if self.results else {}
        [self.results] = outcome
        for pupil in (pupil for pupil in self.results.pupils if pupil.matched):
            was = before.get(without_rank(pupil.name))
            said = [move for move in self.results.moves if move.name == pupil.name]
            assert [(m.before, m.after) for m in said] == [(was, pupil.mark)] * (
                was not in (None, pupil.mark)
            )
            assert all(move.sentence in pupil.flags for move in said)

    def copy(self):
        return self.random.choice(self.results.copies)

    def marks(self):
        return {without_rank(p.name): p.mark for p in self.results.pupils if p.matched}

    def owners(self):
        return [(pupil.name, pupil.original) for pupil in self.results.pupils]

    def check(self):
        results = self.results
        kept = {tag_of(path) for path in self.classroom.root.glob("originaux/*/*/*")}
        assert kept >= set(self.given)
        tags = {copy.id: tag_of(copy.original) for copy in results.copies}
        assert len(set(tags.values())) == len(tags)
        with gradebook_of(self.classroom.root) as gradebook:
            seated = {one.student_id for one in gradebook.assignment_submissions(TP)}
        assert seated == {pupil.student for pupil in results.graded}
        for pupil in results.graded:
            answer = written(pupil)
            if tags[pupil.copy] in self.typed:
                assert (answer.points, answer.comment) == self.typed[tags[pupil.copy]]
            elif answer.marked_by_hand or answer.comment:
                # Only an earlier version of the pupil's own lends its mark, and never silently.
                lenders = [self.typed.get(tags[version]) for version in pupil.versions]
                assert (answer.points, answer.comment) in lenders
                assert any("a changé" in flag for flag in pupil.flags)
        self.past[self.classroom.read_register().position] = self.owners(), self.marks()

    def recover_everything(self):
        for tag, typed in self.typed.items():
            self.grade([self.teacher.files({f"{self.given[tag]}.ipynb": WORKS[tag]})], None)
            [copy] = [copy for copy in self.results.copies if tag_of(copy.original) == tag]
            self.amend(changes.exempt(NAMES[0], False))
            self.amend(changes.attribute(copy.id, NAMES[0]))
            [answer] = [written(pupil) for pupil in self.results.pupils if pupil.name == NAMES[0]]
            assert (answer.points, answer.comment) == typed


@pytest.mark.slow
@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize("seed", range(int(os.environ.get("DICOS_SEEDS", "3"))))
def test_nothing_is_lost_and_undoing_restores_the_marks(tmp_path, seed):
    term = Term(tmp_path, seed)
    actions = [term.give, term.attribute, term.mark, term.undo] * 3
    actions += [term.relist, term.withdraw, term.choose, term.arrange, term.redo]
    for action in [term.give, *term.random.choices(actions, k=STEPS)]:
        action()
        term.check()
    term.recover_everything()
