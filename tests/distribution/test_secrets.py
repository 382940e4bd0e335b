"""A marker in every place that is the teacher's is in nothing that pupils get."""

import base64
import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.cli import main
from autograder.distribution.handouts import handouts
from autograder.lesson.server import _handout
from autograder.tp.catalogue import find
from autograder.tp.notebook import notebook_bytes
from autograder.tp.storage import write_bytes, write_text
from tests.authoring.kinds import cells_of

# The text « MARQUEUR », as a picture's bytes.
PICTURE = {"image/png": base64.b64encode(b"MARQUEURimage").decode()}
NOTEBOOK = """
# Le TP
Lire [l’aide](aide.txt).
~~~
# joindre : annexes
from pathlib import Path
DOSSIER = Path("donnees")
~~~
**Pour le professeur.** MARQUEURnote, voir notes.csv et ![](attachment:r.png)
~~~
# prof
open("notes.csv").read(), "MARQUEURcellule"
~~~
## Exercice (2 points)
Écrire `lire(n)` ; le corrigé sera dans correction.py.
~~~
def _aide(n):
    return "MARQUEURaide" and n

def lire(n):
    # MARQUEURcommentaire, voir corrige.pdf
    open("sortie.txt", "w").close()
    return "MARQUEURsolution" and (DOSSIER / f"{_aide(n)}.txt").read_text()

assert lire(1) == "un"
# tests cachés
assert lire(1) != "MARQUEURtest"
~~~
**Correction :** MARQUEURcorrection
~~~
~~~
## Exercice (1 point)
Donner `hauteur`.
~~~
hauteur = len("MARQUEURvariable")
# tests cachés
assert abs(hauteur - len("MARQUEURcachee..")) < 1
~~~
## Exercice (1 point)
Dessiner une file, comme dans sortie.txt.

**Réponse :** MARQUEURreponse ![](attachment:r.png)
"""
GIVEN = {"aide.txt": "aide", "annexes/a.txt": "annexe", "donnees/1.txt": "un"}
KEPT = ("notes.csv", "corrige.pdf", "sortie.txt", "donnees/2.txt", "prof/x.txt", "brouillon.ipynb")


def texts(name, data):
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [text for n in archive.namelist() for text in texts(n, archive.read(n))]
    return [data.decode(errors="replace")]


def markers_in(files):
    text = "".join(text for name, data in files.items() for text in texts(name, data))
    return re.findall(rf"MARQUEUR\w+|{PICTURE['image/png'][:12]}", text)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["written", "imported"])
def test_nothing_of_the_teachers_reaches_pupils(tmp_path, monkeypatch, capsys, way):
    monkeypatch.chdir(tmp_path)
    home = Path("corrections/essai" if way == "written" else "mien")
    cells = [
        cell for cell in cells_of(NOTEBOOK.replace("sortie.txt.", "`sortie.txt`.")) if cell.text
    ]
    cells = [replace(c, attachments={"r.png": PICTURE}) if "r.png" in c.text else c for c in cells]
    write_bytes(home / "essai.ipynb", notebook_bytes(cells))
    for name, text in (GIVEN | dict.fromkeys(KEPT, "MARQUEURfichier")).items():
        write_text(home / name, text)
    write_text(home / "correction.py", "def lire(n): return 'MARQUEURscript'")
    command = (
        ["generer"] if way == "written" else ["nouveau", "essai", "--depuis", "mien/essai.ipynb"]
    )
    assert main(command) == 0
    assert "notes.csv" in capsys.readouterr().out.partition("restent")[2]

    tp = find("essai")
    lesson = _handout(tp)
    given = {name: base64.b64decode(data) for name, data in lesson["files"].items()}
    assert given.keys() == {*GIVEN, "dicos_kit.py", "essai_exercices.py"}
    given["statement"] = json.dumps(lesson["statement"]).encode()
    given |= {str(p): p.read_bytes() for p in tp.released.rglob("*") if p.is_file()}
    # A PDF is typeset from the HTML page, and the site holds the zip.
    for kind in ("zip", "py", "html"):
        given |= handouts(tp, kind, with_corrections=False)
    assert markers_in(given) == []
    assert {"MARQUEURsolution", "MARQUEURreponse"} <= {*markers_in(handouts(tp, "zip", True))}

    wrong = {"lire": "def lire(n):\n    return 'un' if n else 0", "hauteur": "hauteur = 3"}
    copy = [cell.in_a_copy(wrong.get(cell.grade_id)) for cell in tp.statement]
    write_bytes(Path("DUPONT Léa.ipynb"), notebook_bytes(copy))
    assert main(["corriger", "essai", "DUPONT Léa.ipynb", "--classe", "c", "--json"]) == 0
    (pupil,) = json.loads(capsys.readouterr().out)["eleves"]
    assert pupil["exercices"]["hauteur"]["etat"] == "faux"
    assert markers_in({"retour": Path(pupil["retour"]).read_bytes()}) == []

    # An earlier release put every file beside the statement.
    write_text(tp.released / "notes.csv", "MARQUEURfichier")
    assert markers_in(handouts(tp, "zip", with_corrections=False)) == []
