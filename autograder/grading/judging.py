"""Finds the best state of each answer: in the copy as saved first, then with repairs."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import pairwise

from autograder.grading.answers import BLANK, UNDECIDED, Answer, MarkedCopy
from autograder.grading.attempts import Block, CopyCode
from autograder.grading.doubts import on_answer
from autograder.grading.obstacles import Obstacles
from autograder.grading.readings import Checkpoint, Program, Readings
from autograder.grading.scripts import in_its_module
from autograder.grading.trials import Trial, Trials
from autograder.grading.unrunnable import on_cell, on_missing_name, on_syntax
from autograder.grading.unstated import Unstated
from autograder.kit.exercices.choix import Choix
from autograder.kit.exercices.fonction import Fonction, Programme
from autograder.kit.exercices.objet import CodeRelu
from autograder.kit.exercices.tests_libres import Scenario
from autograder.kit.expliquer.verdict import Verdict, est_du_corrige
from autograder.sandbox.guest.fingerprint import own_digest
from autograder.sandbox.replay import CRASH, place_of
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment

_EARLIER_ATTEMPTS_TRIED = 4
_STAND_INS = "un module absent du bac à sable a été remplacé"
_PAST_ERRORS = "la copie a été remise en ordre et exécutée en passant ses erreurs"
_RESTORED = "ce que d’autres cellules avaient écrasé a été rétabli"


class Judging:
    def __init__(
        self,
        code: CopyCode,
        readings: Readings,
        session: Session,
        trials: Trials,
        unstated: Mapping[str, Unstated],
        marked: MarkedCopy,
        explain: bool,
    ) -> None:
        self._assignment: Assignment = code.assignment
        self._code, self._readings, self._session = code, readings, session
        self._blank, self._marked, self._explain = trials.blank, marked, explain
        self._unstated = unstated
        self._trials = trials
        self._obstacles = Obstacles(code, readings.facts, session.replay)
        self._tried: dict[str, list[Trial]] = {}
        reached = {name: code.reached_from([code.defined[name]]) for name in code.slots}
        # By exercise, the earlier ones that its answer, or a scenario that tests it, may use.
        used = {name: {code.defined[name], *self._named_by_tests(name)} for name in code.slots}
        self._helpers = {
            name: [helper for helper in code.earlier(name) if used[name] & reached[helper]]
            for name in code.slots
        }
        self._latest: Program = ()
        self._repaired: dict[str, list[str]] = {}
        # Right, once lent the helpers that they call.
        self._cleared: set[str] = set()
        # Right on their examples, but not like the correction.
        self._doubtful: set[str] = set()
        self.answering: list[Block] = []

    def _named_by_tests(self, name: str) -> list[str]:
        exercise = self._assignment.tp.exercices[name]
        if not isinstance(exercise, Fonction):
            return []
        cases = [*exercise.exemples, *(self._assignment.hidden[name] or ())]
        steps = (step for case in cases if isinstance(case, Scenario) for step in case.arguments)
        return re.findall(r"\w+", "\n".join(steps))

    def answers(self, names: Collection[str]) -> dict[str, Answer]:
        needed = {*names, *(helper for name in names for helper in self._helpers[name])}
        self._tried = {name: [] for name in self._code.slots if name in needed}
        self._search()
        endless = [name for name in self._tried if self._best(name).verdict.etat == "trop_long"]
        slow = [p for name in self._wrong() for p in self._obstacles.runaways_behind(name, endless)]
        if self._session.replay.retry(list(dict.fromkeys(slow))):
            self._search()
        # In order: a solution enters the interpreter only once its own exercise is settled.
        answers = {name: self._answer(name, endless) for name in self._tried if name in names}
        self._marked.flags += self._trials.flags
        for repair, rescued in self._repaired.items():
            self._marked.repairs.append(f"Pour {', '.join(rescued)}, {repair}.")
        return answers

    def _search(self) -> None:
        saved = self._readings.as_saved()
        self._try(saved)
        if self._session.replay.missing:
            self._try(self._readings.as_saved(stand_ins=True), _STAND_INS)
        if not self._wrong():
            return
        repaired, replay = self._readings.repaired(), self._session.replay
        program = saved[-1][1]
        stopped = any(
            after.chained and place_of(before) in replay.failures
            for before, after in pairwise(program)
        )
        if stopped or replay.missing or not self._readings.alike(saved, repaired):
            self._try(repaired, _PAST_ERRORS)
            program = repaired[-1][1]
        chosen = {name: block for name in self._code.slots if (block := self._attempt(name))}
        program = self._readings.restored(program, chosen)
        for name in self._wrong():
            for attempt in self._code.contenders(name):
                program += self._readings.attempt(name, attempt)
                self._try([(name, program)], _RESTORED)
            program = self._flag_better_attempt(name, program)
            if attempt_that_counts := self._attempt(name):
                program += self._readings.attempt(name, attempt_that_counts)
        self._latest = program

    def _try(self, checkpoints: Iterable[Checkpoint], repair: str = "") -> None:
        for name, program in checkpoints:
            tried = self._tried.get(name)
            if tried is not None and not any(trial.right for trial in tried):
                # The first verdict usually stands, unless a wrong helper calls for another.
                alone = not set(self._helpers[name]) & set(self._wrong())
                explain = self._explain and alone and not tried and name not in self._blank
                tried.append(replace(self._trials.judge(name, program, explain), repair=repair))

    def _wrong(self) -> list[str]:
        return [name for name, tried in self._tried.items() if not any(t.right for t in tried)]

    def _best(self, name: str) -> Trial:
        return max(self._tried[name], key=lambda trial: trial.rank)

    def _attempt(self, name: str) -> Block | None:
        """The cell that gave the best state its answer."""
        contenders = self._code.contenders(name)
        if not self._tried.get(name):
            return next(iter(contenders), None)
        best = self._best(name)
        blocks = {block.filename: block for block in self._code.attempts[name]}
        defining = [b for b in self._code.pupil_blocks if b.filename == best.fingerprint.filename]
        run = [blocks[one.filename] for one in reversed(best.program) if one.filename in blocks]
        return next(iter([*defining, *run, *contenders]), None)

    def _flag_better_attempt(self, name: str, program: Program) -> Program:
        earlier = [b for b in self._code.attempts[name] if b not in self._code.contenders(name)]
        if self._best(name).right:
            return program
        for block in earlier[-_EARLIER_ATTEMPTS_TRIED:]:
            program += self._readings.attempt(name, block)
            if self._trials.judge(name, program).verdict.points > self._best(name).verdict.points:
                self._flag(name, "earlier-attempt")
        if len(earlier) > _EARLIER_ATTEMPTS_TRIED:
            self._flag(name, "many-attempts")
        return program

    def _answer(self, name: str, endless: Collection[str]) -> Answer:
        best, attempt = self._best(name), self._attempt(name)
        starter = self._assignment.answer_cell(name).released_text
        by_hand = isinstance(self._assignment.tp.exercices[name], CodeRelu)
        if by_hand and not attempt and (strays := self._code.strays(name)):
            return Answer("\n\n".join(one.split.text.strip("\n") for one in strays), UNDECIDED)
        if self._untouched(name):
            return Answer(starter, BLANK)
        verdict = best.verdict if best.right else self._on_failure(name, attempt, endless)
        if attempt and not self._code.is_own(name, attempt):
            self._note(name, "la réponse était dans une autre cellule")
        elif best.repair and best.verdict.points:
            self._repaired.setdefault(best.repair, []).append(f"« {name} »")
        run = {statement.filename for statement in best.program}
        sequels = [block for block in self._code.sequels(name, attempt) if block.filename in run]
        self.answering += [*filter(None, [attempt]), *sequels]
        texts = [block.piece.text if block and block.piece else starter for block in [attempt]]
        texts += [block.piece.text for block in sequels if block.piece]
        line = verdict.ligne
        inside = line is not None and attempt is not None and line.fichier == attempt.filename
        answer = Answer("\n\n".join(texts), verdict, line.numero if line and inside else None)
        if attempt and attempt.piece and attempt.piece.file:
            answer = in_its_module(answer, attempt.piece.file)
        return self._compared(name, answer) if verdict.etat == "juste" else answer

    def _untouched(self, name: str) -> bool:
        """Starter code earns nothing, even if it passes."""
        if name not in self._blank:
            verdict, filename = (best := self._best(name)).verdict, best.fingerprint.filename
            waits = verdict.etat == "a_noter" and self._code.is_function(name)
            return (verdict.points > 0 or waits) and self._code.is_untouched(name, filename)
        defined = self._code.defined[name]
        # What passes may be the answer to another exercise that defines the same name.
        if list(self._code.defined.values()).count(defined) > 1:
            return True
        # A given variable changes with the answers that it is computed from.
        if not self._code.is_function(name) and not self._code.mentions(defined):
            return True
        # Code can give a function its name in ways that no reading finds: points show it.
        idle = not self._code.rebinds(name) and not self._best(name).verdict.points
        if self._code.is_function(name) and idle:
            return True
        blank = (self._blank[name].fingerprint.own, own_digest(...))
        return all(trial.fingerprint.own in blank for trial in self._tried[name])

    def _compared(self, name: str, answer: Answer) -> Answer:
        """With what it does that no test settles. A helper's own differences are not its fault."""
        if (unstated := self._unstated.get(name)) is None:
            return answer
        best = self._best(name)
        lending = self._readings.with_solutions(best.program, self._code.earlier(name))
        programs = [best.program] * best.right + [lending] * bool(
            self._helpers[name] or not best.right
        )
        answer = unstated.compare(self._session, programs, answer, self._explain)
        if best.fingerprint.reaches_data:
            self._session.replay.forget()
        if any(one.aspect == "resultat" for one in answer.differences):
            self._doubtful.add(name)
        return answer

    def _on_failure(self, name: str, attempt: Block | None, endless: Collection[str]) -> Verdict:
        if isinstance(self._assignment.tp.exercices[name], CodeRelu):
            # Code that does not run may still deserve some of the teacher's points.
            return self._best(name).verdict
        best, lent = self._with_right_helpers(name, attempt)
        if not best.right:
            if why := self._obstacles.behind(name, self._trials.incidents[name]):
                self._marked.flags.append(why)
                return UNDECIDED
            if CRASH in self._trials.incidents[name]:
                self._flag(name, "crash")
            if self._obstacles.runaways_behind(name, endless):
                self._flag(name, "cut-short")
        if attempt and not best.verdict.points and (kind := self._misshapen(name, attempt, best)):
            self._flag(name, kind)
            return UNDECIDED
        if attempt and not best.verdict.points and (cell := self._on_cell(name, attempt, best)):
            return cell
        if self._explain and not (best.explained or best.right):
            best = self._trials.judge(name, best.program, explain=True)
        verdict = best.verdict
        if attempt and verdict.diagnostic == "cellule-non-executee":
            self._flag(name, "undefined")
            return on_missing_name(self._code.defined[name])
        if not lent:
            return verdict
        if verdict.ligne and est_du_corrige(verdict.ligne.fichier):
            # The line is ours, and so is any diagnosis that is not about this very exercise.
            own = [pitfall.code for pitfall in self._assignment.tp.exercices[name].pieges]
            bare = Verdict(verdict.etat, verdict.points, verdict.constat, verdict.preuve)
            verdict = replace(verdict, ligne=None) if verdict.diagnostic in own else bare
        if best.right:
            self._cleared.add(name)
        faulty = [helper for helper in lent if helper not in self._cleared]
        listed = ", ".join(f"`{helper}`" for helper in faulty or lent)
        remark = (
            f"Essais faits avec une version juste de {listed} : une erreur ne se paie qu’une fois."
        )
        return replace(verdict, constat=f"{verdict.constat} {remark}")

    def _misshapen(self, name: str, attempt: Block, best: Trial) -> str | None:
        """Why an answer that may be right cannot be tried."""
        exercise = self._assignment.tp.exercices[name]
        if isinstance(exercise, Choix) and self._on_cell(name, attempt, best):
            return "unquoted"
        text = attempt.piece.text if attempt.piece and not attempt.split.syntax_error else ""
        wants_a_function = isinstance(exercise, Programme) and not exercise.texte
        if wants_a_function and "print(" in text and "def " not in text:
            return "outside-function"
        return None

    def _on_cell(self, name: str, attempt: Block, best: Trial) -> Verdict | None:
        """The verdict when it is the answer's cell that does not run."""
        if attempt.split.syntax_error:
            return on_syntax(attempt.split.syntax_error, attempt)
        failures = self._session.replay.failures
        failed = [seen for (file, _), seen in sorted(failures.items()) if file == attempt.filename]
        # An answer that exists has been tried: its own failure says more than its cell's.
        if not failed or best.fingerprint.filename.startswith("<cellule"):
            return None
        self._session.load(best.program)
        is_class = self._session.decrire(self._code.defined[name]).nature == "type"
        return None if is_class else on_cell(failed[0])

    def _with_right_helpers(self, name: str, attempt: Block | None) -> tuple[Trial, list[str]]:
        """A mistake is charged once: in the exercise where it was made."""
        best = self._best(name)
        unfit = [
            helper for helper in self._code.earlier(name) if not self._fit_to_help(helper, name)
        ]
        lent = [helper for helper in unfit if helper in self._helpers[name]]
        if not lent:
            return best, []
        # Ours may call any earlier function, which must then be right too.
        programs = self._programs_lending(name, attempt, unfit)
        explain = self._explain and len(programs) == 1
        fair = max((self._trials.judge(name, p, explain) for p in programs), key=lambda t: t.rank)
        if fair.fingerprint.whole == best.fingerprint.whole != "":
            return best, []
        return (best, []) if fair.verdict.points < best.verdict.points else (fair, lent)

    def _programs_lending(
        self, name: str, attempt: Block | None, unfit: list[str]
    ) -> list[Program]:
        """One for each version of the answer, in its most repaired state."""
        tried = [self._best(name), *self._tried[name]]
        versions = {trial.fingerprint.whole: trial.program for trial in tried}
        if attempt and len(versions) == 1 and not tried[0].fingerprint.reaches_data:
            # Nothing was computed with the helpers, so the copy need not be replayed.
            self._latest += self._readings.attempt(name, attempt) + self._readings.solutions(unfit)
            return [self._latest]
        return [self._readings.with_solutions(program, unfit) for program in versions.values()]

    def _fit_to_help(self, helper: str, name: str) -> bool:
        """A stray `print` is no fault in a function, but it spoils a program that calls it."""
        if helper not in self._tried or not self._best(helper).right or helper in self._doubtful:
            return False
        attempt = self._attempt(helper)
        prints = attempt and any("print" in facts.reads for facts in attempt.binders(helper))
        return not (prints and isinstance(self._assignment.tp.exercices[name], Programme))

    def _flag(self, name: str, kind: str) -> None:
        self._marked.flags.append(on_answer(kind, name))

    def _note(self, name: str, sentence: str) -> None:
        self._marked.repairs.append(f"« {name} » : {sentence}.")
