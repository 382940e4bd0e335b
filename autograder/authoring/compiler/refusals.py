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
    """Code that looks like a solution is refused if the text asks for it, else pointed out."""
    given = {d.cell for d in outline.directives if d.key == "fourni"}
    given |= {index for index, cell in enumerate(outline.cells) if "BEGIN SOLUTION" in cell.text}
    given |= {draft.cell for draft in outline.drafts}
    if adapted:
        # The rest is the course's.
        own = {d.section for d in outline.drafts if d.nature != "declared"}
        given |= {
            index for index in range(len(outline.cells)) if outline.section_of(index) not in own
        }
    statements = [s for s in outline.program.statements if s.cell not in given]
    shown = [s for s in statements if not (s.hidden or s.imports)]
    for statement in (s for s in shown if _is_asked_for(outline, s)):
        raise statement.refused(
            "le texte demande ce code, que rien ne note et que les élèves liraient : testez-le "
            "sous un titre « Exercice », ou ajoutez la ligne `# à la main` pour le noter, "
            "`# prof` pour le cacher, `# fourni` pour le donner"
        )
    used = {draft.section for draft in outline.drafts}
    idle = [s for s in outline.sections if s not in used and any(one.cell in s for one in shown)]
    owned = {test for draft in outline.drafts for test in draft.tests}
    tested = {name for s in statements if s.test and s not in owned for name in s.reads}
    outside = [s for s in statements if s.defines in tested and not outline.section_of(s.cell)]
    untested = [draft.answer[0] for draft in outline.untested if draft.cell not in given]
    labels = [f"« {section.label} »" for section in idle]
    labels += [f"`{statement.defines}`" for statement in [*untested, *outside]]
    return [
        f"Rien n’est noté dans {label}, dont le code est donné aux élèves. Si c’est voulu, ajoutez "
        "à sa cellule la ligne `# fourni` ; sinon, un test sous un titre « Exercice », ou `# prof`."
        for label in dict.fromkeys(labels)
    ]


def _is_asked_for(outline: Outline, statement: Statement) -> bool:
    """By its name, or as the only code under an order that nothing else answers."""
    section, above = outline.section_of(statement.cell), outline.cells[: statement.cell]
    prose = [cell.text for cell in above if cell.kind == "markdown" and not cell.private]
    if has_blanks(statement.node) or statement.test or outline.belongs_to_tests(statement):
        return False
    if statement.defines:
        return statement.defines in wording.to_write(
            outline.prose(section) if section else "".join(prose[-1:])
        )
    idle = section and not any(draft.section is section for draft in outline.drafts)
    order = prose[-1].replace(section.heading, "") if section and idle else ""
    return bool(statement.reads) and wording.orders(order)
