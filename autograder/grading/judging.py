"""Which attempt counts for an exercise, and what it earns."""

import sys
from dataclasses import replace

from autograder.course.assignment import Assignment
from autograder.grading.answers import BLANK, UNDECIDED, Answer, MarkedCopy
from autograder.grading.programs import Block, CopyCode, Program
from autograder.kit.fonction import Programme
from autograder.kit.incidents import ecrire_incident, nommer_incident, piege_de_l_incident
from autograder.kit.observation import Incident, Ligne, Observation
from autograder.kit.syntaxe import verdict_de_syntaxe
from autograder.kit.verdict import Verdict
from autograder.sandbox.session import Session
from autograder.text import counted

# A pupil may well have these; the sandbox has not.
_USUAL_PACKAGES = {"IPython", "matplotlib", "numpy", "pandas", "scipy", "sympy", "unidecode"}
_EARLIER_ATTEMPTS_TRIED = 4


class Judging:
    def __init__(
        self, assignment: Assignment, session: Session, code: CopyCode, marked: MarkedCopy
    ) -> None:
        self._assignment = assignment
        self._session = session
        self._code = code
        self._marked = marked
        self._right: set[str] = set()
        self._verdicts: dict[object, Verdict] = {}
        self._ran: set[object] = set()
        self.chosen = {n: found[0] for n in code.attempts if (found := code.contenders(n))}

    def answer(self, name: str) -> Answer:
        contenders = self._code.contenders(name)
        if not contenders:
            return Answer(self._assignment.answer_cell(name).released_text, BLANK)
        attempt, verdict = contenders[0], self._judge(name, contenders[0])
        for other in contenders[1:] if verdict.etat != "juste" else ():
            if _rank(second := self._judge(name, other)) > _rank(verdict):
                attempt, verdict = other, second
        self.chosen[name] = attempt
        if not self._code.is_own(name, attempt):
            self._marked.repairs.append(f"« {name} » : la réponse était dans une autre cellule.")
        if verdict.etat == "juste":
            self._right.add(name)
            if attempt.split.syntax_error:
                note = f"« {name} » : une ligne incorrecte, à côté de la réponse, a été écartée."
                self._marked.repairs.append(note)
        else:
            self._flag_better_attempt(name, verdict, contenders)
        line = verdict.ligne
        inside = line is not None and line.fichier == attempt.filename
        text = attempt.piece.text if attempt.piece else ""
        return Answer(text, verdict, line.numero if line and inside else None)

    def report_unused_code(self) -> None:
        blocks = [b for b in self._code.pupil_blocks if b.piece and b.piece.origin != "edited"]
        if any(block.split.magics for block in blocks):
            self._marked.repairs.append("Des commandes magiques (% ou !) ont été écartées.")
        selected = set(self._marked.answers)
        skipped = [b for name, b in self.chosen.items() if name not in selected]
        unused = sum(
            (block, facts) not in self._ran and facts.nature not in ("stub", "def", "import")
            for block in blocks
            if block not in skipped
            for facts in block.split.statements
            if not block.split.text.split("\n")[facts.first - 1].startswith("pass")
        )
        if unused:
            count = counted(unused, "instruction d’essai écartée", "instructions d’essai écartées")
            self._marked.repairs.append(f"{count} : les réponses n’en ont pas besoin.")

    def _judge(self, name: str, attempt: Block) -> Verdict:
        program = self._code.program(name, attempt, self._others(name))
        verdict = self._run(name, attempt, program)
        for spoilt in sorted(program.protected):
            note = f"Une cellule modifiait « {spoilt} » : sa valeur d’origine a été rétablie."
            self._marked.repairs.append(note)
        if verdict.etat == "juste":
            return verdict
        if program.protected:
            written = self._run(name, attempt, self._code.as_written(name, attempt))
            verdict = max(verdict, written, key=lambda one: one.points)
        return self._with_right_helpers(name, attempt, program, verdict)

    def _with_right_helpers(
        self, name: str, attempt: Block, program: Program, verdict: Verdict
    ) -> Verdict:
        """A mistake is charged once: in the exercise where it was made."""
        if verdict.etat == "juste":
            return verdict
        names = list(self._code.attempts)
        earlier = names[: names.index(name)]
        for helper in earlier:
            # It was not set, so it has not been judged yet.
            unjudged = helper not in self._marked.answers and helper in self.chosen
            needed = unjudged and helper in program.names
            if needed and self._judge(helper, self.chosen[helper]).etat == "juste":
                self._right.add(helper)
        unfit = [helper for helper in earlier if not self._fit_to_help(helper, name)]
        wrong = [helper for helper in unfit if helper in program.names]
        if not wrong:
            return verdict
        # Ours may call any earlier function, which must then be right too.
        chosen = self._others(name) | {helper: self._code.solutions[helper] for helper in unfit}
        fair = self._run(name, attempt, self._code.program(name, attempt, chosen))
        if fair.points < verdict.points:
            return verdict
        if fair.ligne and fair.ligne.fichier.startswith("<corrigé"):
            # The line is ours, and so is any diagnosis that is not about this very exercise.
            own = [pitfall.code for pitfall in self._assignment.tp.exercices[name].pieges]
            bare = Verdict(fair.etat, fair.points, fair.constat, fair.preuve)
            fair = replace(fair, ligne=None) if fair.diagnostic in own else bare
        listed = ", ".join(f"`{helper}`" for helper in wrong)
        remark = (
            f"Essais faits avec une version juste de {listed} : une erreur ne se paie qu’une fois."
        )
        return replace(fair, constat=f"{fair.constat} {remark}")

    def _fit_to_help(self, helper: str, name: str) -> bool:
        """A stray `print` is no fault in a function, but it spoils a program that calls it."""
        if helper not in self._right:
            return False
        prints = any("print" in step.facts.reads for step in self.chosen[helper].steps)
        return not (prints and isinstance(self._assignment.tp.exercices[name], Programme))

    def _others(self, name: str) -> dict[str, Block]:
        return {other: block for other, block in self.chosen.items() if other != name}

    def _flag_better_attempt(self, name: str, verdict: Verdict, tried: list[Block]) -> None:
        earlier = [block for block in self._code.attempts[name] if block not in tried]
        for block in earlier[-_EARLIER_ATTEMPTS_TRIED:]:
            if self._judge(name, block).points > verdict.points:
                self._marked.flags.append(
                    f"« {name} » : la dernière tentative compte, mais une précédente valait plus."
                )
        if len(earlier) > _EARLIER_ATTEMPTS_TRIED:
            self._marked.flags.append(
                f"« {name} » : les premières tentatives n’ont pas été jugées."
            )

    def _run(self, name: str, attempt: Block, program: Program) -> Verdict:
        statements = tuple(step.statement for step in program.steps)
        self._ran.update((step.block, step.facts) for step in program.steps)
        key = (name, attempt, statements)
        if key not in self._verdicts:
            self._session.load(statements)
            self._verdicts[key] = self._observe(name, attempt, self._session)
        return self._verdicts[key]

    def _observe(self, name: str, attempt: Block, session: Session) -> Verdict:
        exercise = self._assignment.tp.exercices[name]
        try:
            verdict = exercise.juger(session, self._assignment.hidden[name])
        except Exception as error:
            problem = f"le correcteur n’a pas su juger cette réponse ({type(error).__name__})"
            self._marked.flags.append(f"« {name} » : {problem} ; notez-la à la main.")
            return UNDECIDED
        if session.out_of_time:
            self._marked.flags.append(
                f"« {name} » : le programme est resté bloqué ; si l’ordinateur était très occupé, "
                "relancez la correction."
            )
        if verdict.etat == "juste":
            if session.failed_statements:
                note = (
                    f"« {name} » : une instruction qui échoue, à côté de la réponse, a été écartée."
                )
                self._marked.repairs.append(note)
            return verdict
        if module := session.missing_module(_USUAL_PACKAGES | sys.stdlib_module_names):
            problem = f"le bac à sable n’a pas le module {module}"
            self._marked.flags.append(f"« {name} » : {problem} ; notez cette réponse à la main.")
            return UNDECIDED
        if verdict.points:
            return verdict
        if attempt.split.syntax_error:
            return verdict_de_syntaxe(_located(attempt.split.syntax_error, attempt))
        failures = [
            seen
            for statement, seen in session.failed_statements.items()
            if statement.filename == attempt.filename
        ]
        # A function that exists has been called: its own failure says more than its cell's.
        if failures and not session.decrire(name).appelable:
            return _verdict_on_cell(failures[0])
        if verdict.diagnostic == "cellule-non-executee":
            return self._on_missing_name(name)
        return verdict

    def _on_missing_name(self, name: str) -> Verdict:
        """The cell has work in it, under another name."""
        self._marked.flags.append(
            f"« {name} » : la cellule est remplie, mais ne définit pas ce nom."
        )
        advice = "Reprenez exactement le nom donné par l’énoncé."
        return Verdict("erreur", 0, f"Votre cellule ne définit pas `{name}`.", conseil=advice)


def _rank(verdict: Verdict) -> tuple[float, bool, bool]:
    return verdict.points, verdict.etat == "juste", verdict.etat != "non_traite"


def _located(error: Incident, block: Block) -> Incident:
    lines = block.split.text.split("\n")
    number = min(max(error.ligne.numero if error.ligne else 1, 1), len(lines))
    return replace(error, ligne=Ligne(block.filename, number, lines[number - 1][:300]))


def _verdict_on_cell(seen: Observation) -> Verdict:
    if seen.incident is None:
        return Verdict("trop_long", 0, "La cellule ne se termine pas.")
    finding = f"La cellule s’arrête sur l’erreur {nommer_incident(seen.incident)}."
    evidence = (("Erreur", ecrire_incident(seen.incident)),)
    verdict = Verdict("erreur", 0, finding, evidence, seen.incident.ligne)
    pitfall = piege_de_l_incident(seen.incident)
    return verdict.explique_par(pitfall) if pitfall else verdict
