"""Small statements, copies and archives for the intake tests."""

import io
import json
import zipfile
from types import SimpleNamespace

from autograder.classroom.enrolment import enrol
from autograder.classroom.listing import relist
from autograder.classroom.register import Record, Register
from autograder.classroom.seating import seat_pupils
from autograder.classroom.store import Store
from autograder.cli.remedies import with_remedy
from autograder.intake.copies import Clues
from autograder.intake.recognition import Fingerprint
from autograder.intake.settling import Settled
from autograder.intake.sorting import Sorter
from autograder.tp.cell import Cell, identified
from autograder.tp.notebook import as_notebook

ROSTER = [
    "DUPONT Léa",
    "MARTIN Paul",
    "DE LA TOUR Chloé",
    "N’DIAYE Maël",
    "LEFÈVRE-ROUX Anne Sophie",
    "PETIT Paul",
    "GARCIA Jean",
]


def name_cell(name="", partner=""):
    source = (
        f'nom = "{name}"  # par exemple "DUPONT Léa"\n'
        f'binome = "{partner}"  # si vous travaillez à deux, le nom de l’autre élève'
    )
    return identified("code", source, "identite")


def statement(subject, functions, supplied=()):
    cells = [name_cell(), Cell("markdown", "Exécutez chaque cellule, de haut en bas.")]
    cells += [Cell("code", f"def {function}(mot):\n    return {{}}") for function in supplied]
    for function in functions:
        cells += [
            Cell("markdown", f"Pour {subject}, écrire une fonction `{function}`."),
            identified("code", f"def {function}(mot):\n    ...", function),
            identified("code", f"verifier({function})", f"{function}_test"),
        ]
    return tuple(cells)


SCRABBLE = statement("le Scrabble", ["signature", "score_mot", "mot_possible", "meilleur_mot"])
TILES = statement("les tuiles", ["score_mot", "jokers", "score_limite"], supplied=["signature"])
TP = Fingerprint.of("tp2_scrabble", SCRABBLE)
OTHER = Fingerprint.of("tp3_tuiles", TILES)


def saved(cells):
    return json.dumps(as_notebook(cells), ensure_ascii=False, indent=1).encode()


def answered(cells=SCRABBLE, done=4, answer="return 1"):
    stubs = [cell for cell in cells if cell.text.endswith("...")][:done]
    return tuple(
        identified("code", cell.text.replace("...", answer), cell.grade_id)
        if cell in stubs
        else cell
        for cell in cells
    )


def work(name="", partner="", done=4, answer="return 1"):
    return saved((name_cell(name, partner), *answered(done=done, answer=answer)[1:]))


UNTOUCHED = saved([Cell("code", "")])


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def written(path, files):
    """A zip or a folder, according to its name."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def gather(*paths, roster=(), known=(), settled=None, exclude=None, solo=False):
    """Who gets which file. `settled` is in the order in which the teacher answered."""
    register, record, earlier = Register(), Record(solo=solo), Record()
    register.records = {"earlier": earlier, TP.name: record}
    relist(register, roster)
    earlier.add(Clues("", "", (), None, ""), "").pupils = list(map(register.student, known))
    delivery = Sorter(TP, [OTHER], roster or known).sort(paths, exclude)
    held = enrol(Store.empty(), register, TP.name, delivery)
    for label, answer in (settled or {}).items():
        names, held[label].alone = Settled((answer,)) if isinstance(answer, str) else answer
        held[label].answer = list(map(register.student, names))
        record.choose(held[label], held[label].answer)
    seat_pupils(register, TP.name)
    files = {held[one.label].id: one for one in delivery.hand_ins}
    copies = [
        SimpleNamespace(
            matched=seat.matched,
            notes=tuple(seat.notes),
            flags=tuple(seat.flags),
            pupil=register.students[student],
            hand_in=files[seat.copy],
            file=files[seat.copy].label,
            unreadable=files[seat.copy].unreadable,
            cells=files[seat.copy].cells,
            partners=register.names(s for s in record.copies[seat.copy].pupils if s != student),
            spares=tuple(
                files[c.id]
                for c in record.versions(student)
                if c.id != seat.copy and c.pupils[0] == student
            ),
        )
        for student, seat in record.seats.items()
    ]
    ignored, absent = (*delivery.ignored, *record.set_aside), register.names(record.without_copy)
    return SimpleNamespace(copies=tuple(copies), ignored=ignored, without_copy=absent)


def owners(intake):
    """Each matched pupil's file."""
    return {copy.pupil: copy.file for copy in intake.copies if copy.matched}


def flags(copy):
    return " ".join(with_remedy(one.text, one.remedy) for one in copy.flags).replace("\u00a0", " ")
