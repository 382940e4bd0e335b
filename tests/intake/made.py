"""Small statements, copies and archives for the intake tests."""

import io
import json
import zipfile

from autograder.cli.remedies import with_remedy
from autograder.intake.collect import authorship_of, collect
from autograder.intake.copies import Decisions
from autograder.intake.recognition import Fingerprint
from autograder.intake.settling import Settled
from autograder.intake.sorting import sort_files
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
    """`settled` is in the order in which the teacher answered."""
    delivery = sort_files(paths, TP, [OTHER], roster or known, exclude)
    answers = [
        (label, Settled((one,)) if isinstance(one, str) else one)
        for label, one in (settled or {}).items()
    ]
    chosen = {
        (label, pupil): moment
        for moment, (label, answer) in enumerate(answers, 1)
        for pupil in answer.names
    }
    decisions = Decisions(dict(answers), chosen, solo=solo)
    authorship = authorship_of(delivery, [TP.name, OTHER.name], roster, known, decisions)
    return collect(delivery, authorship, decisions)


def owners(intake):
    """Each matched pupil's file."""
    return {copy.pupil: copy.file for copy in intake.copies if copy.matched}


def flags(copy):
    return " ".join(with_remedy(one.text, one.remedy) for one in copy.flags).replace("\u00a0", " ")
