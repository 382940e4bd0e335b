"""A teacher tries the grader by handing in the notebook that they wrote."""

import json
from pathlib import Path

from autograder.cli import main


def test_ticked_boxes_and_model_answers_are_read_as_answers(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["nouveau", "mon_tp"]) == 0
    text = Path("corrections/mon_tp/mon_tp.ipynb").read_text(encoding="utf-8")
    wrong = text.replace("[x]", "[ ]").replace("[ ]", "[x]", 1)
    Path("DURAND Léa.ipynb").write_text(text, encoding="utf-8")
    Path("PETIT Paul.ipynb").write_text(wrong, encoding="utf-8")
    capsys.readouterr()
    copies = ["DURAND Léa.ipynb", "PETIT Paul.ipynb"]
    assert main(["corriger", "mon_tp", *copies, "--classe", "1re", "--json"]) == 0
    pupils = json.loads(capsys.readouterr().out)["eleves"]
    states = [[one["etat"] for one in pupil["exercices"].values()] for pupil in pupils]
    assert states == [["juste", "juste", "a_noter"], ["juste", "faux", "a_noter"]]
