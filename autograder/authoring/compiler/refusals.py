"""What would give a solution away, or leave an exercise without its mark."""

from autograder.authoring import wording
from autograder.authoring.compiler.outline import Outline
from autograder.authoring.compiler.statements import Statement, has_blanks
from autograder.tp.cell import NAME_CELL, TEST_SUFFIX, NotebookError


def check(outline: Outline) -> None:
    for index, error in outline.program.syntax_errors.items():
        unsolved = any(d.cell == index and not d.solved for d in outline.drafts)
        excused = any(d.cell == index and d.key == "fourni" for d in outline.directives)
        staged = "raises-exception" in outline.cells[index].tags
        if outline.section_of(index) and not (unsolved or excused or staged):
            line = error.lineno or 1
            problem = f"Python ne comprend pas cette ligne ({error.msg})"
            raise NotebookError(problem, index, range(line, line + 1))
    defined = set()
    for draft in sorted([*outline.drafts, *outline.untested], key=lambda draft: draft.cell):
        if draft.answer and (draft.name, draft.section) in defined:
            raise draft.answer[0].refused(
                f"cet exercice définit deux fois `{draft.name}` : gardez une seule définition, ou "
                "placez l’autre dans une cellule qui porte la ligne `# prof`"
            )
        defined.add((draft.name, draft.section))
    seen = {NAME_CELL}
    for draft in outline.drafts:
        identifiers = {draft.name, draft.name + TEST_SUFFIX}
        if identifiers & seen:
            problem = f"le nom `{draft.name}` est déjà pris : donnez-en un autre à cet exercice"
            raise NotebookError(problem, draft.cell)
        seen |= identifiers
    for draft in outline.untested:
        if not any(other.section is draft.section for other in outline.drafts):
            raise draft.answer[0].refused(
                f"`{draft.name}` n’a aucun test : ajoutez une assertion, ou bien la ligne "
                "`# à la main` pour la noter vous-même, ou `# fourni` pour la donner aux élèves"
            )
    for section in outline.sections:
        if section.points and not any(draft.section is section for draft in outline.drafts):
            raise NotebookError(
                f"« {section.label} » annonce des points, mais n’a ni solution testée, ni "
                "ligne `# saisie`, ni cases à cocher, ni « Réponse : »",
                section.cell,
            )
    for index, cell in enumerate(outline.cells):
        if cell.graded and not outline.section_of(index):
            raise NotebookError("cette cellule notée ne suit aucun titre d’exercice", index)
    if not outline.drafts:
        raise NotebookError(
            "ce notebook ne contient aucun exercice : il faut un titre comme "
            "« ## Exercice 1 », puis une solution et ses assertions"
        )


def left_in_the_open(outline: Outline, adapted: bool) -> list[str]:
    """Code that nothing marks is refused in an exercise. The lesson's is pointed out if tested."""
    given = {d.cell for d in outline.directives if d.key == "fourni"}
    given |= {index for index, cell in enumerate(outline.cells) if "BEGIN SOLUTION" in cell.text}
    given |= {draft.cell for draft in outline.drafts}
    statements = [s for s in outline.program.statements if s.cell not in given]
    if adapted:
        # The rest is the course's.
        own = {draft.section for draft in outline.drafts if draft.nature != "declared"}
        statements = [s for s in statements if outline.section_of(s.cell) in own]
    for statement in (s for s in statements if _may_answer(outline, s)):
        raise statement.refused(
            "rien ne note ce code, et les élèves le liraient : testez-le sous un titre "
            "« Exercice », ou ajoutez la ligne `# à la main` pour le noter, `# prof` pour le "
            "cacher, `# fourni` pour le donner"
        )
    owned = {test for draft in outline.drafts for test in draft.tests}
    tested = {name for s in statements if s.test and s not in owned for name in s.reads}
    outside = (s for s in statements if s.defines in tested and not outline.section_of(s.cell))
    return [
        f"Hors de tout exercice, `{name}` est laissée aux élèves comme exemple. Pour la noter, "
        "placez au-dessus un titre « Exercice » ; sinon, ajoutez la ligne `# fourni`."
        for name in dict.fromkeys(statement.defines for statement in outside)
    ]


def _may_answer(outline: Outline, statement: Statement) -> bool:
    section = outline.section_of(statement.cell)
    if has_blanks(statement.node) or statement.test or outline.belongs_to_tests(statement):
        return False
    if section is None:
        above = outline.cells[: statement.cell] if statement.defines else []
        prose = [cell.text for cell in above if cell.kind == "markdown" and not cell.private]
        return statement.defines in wording.to_write("".join(prose[-1:]))
    unmarked = not any(draft.section is section for draft in outline.drafts)
    untested = any(statement in draft.answer for draft in outline.untested)
    return untested or (unmarked and bool(statement.reads))
