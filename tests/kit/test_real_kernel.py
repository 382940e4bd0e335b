"""What `verifier` and `bilan` say in a real kernel, whose state a pupil has muddled."""

import os

import pytest
from jupyter_client import KernelManager

from tests.platforms.kernels import basthon, pupils_folder
from tests.support import blank_copy, filled_copy, save, solutions

TP = "tp2_scrabble"
IMPORTS = "from tp2_exercices import bilan, verifier"
RIGHT = solutions(TP)
NO_COLON = RIGHT["signature"].replace("in mot:", "in mot")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return pupils_folder(TP, tmp_path_factory.mktemp("kernel"))


@pytest.fixture(scope="module")
def client(folder):
    manager = KernelManager()
    manager.start_kernel(cwd=folder, env=os.environ | {"IPYTHONDIR": str(folder.parent)})
    client = manager.client()
    client.start_channels()
    try:
        client.wait_for_ready(120)
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def run(client, folder):
    """Runs cells in turn, in an emptied kernel, and returns what the last one showed."""

    def run_cells(*cells):
        for code in cells:
            messages = []
            options = {"output_hook": messages.append, "stop_on_error": False, "timeout": 60}
            client.execute_interactive(code, **options)
        contents = [message["content"] for message in messages]
        shown = [c.get("text") or c.get("data", {}).get("text/plain", "") for c in contents]
        return "".join(shown).replace("\xa0", " ")

    save(blank_copy(TP), folder / f"{TP}.ipynb")
    run_cells("%reset -f in", "%reset -f", IMPORTS)
    return run_cells


@pytest.mark.parametrize("older", ["", "def signature(mot):\n    pass", RIGHT["signature"]])
@pytest.mark.parametrize(
    ("broken", "line"),
    [
        (NO_COLON, 4),
        (RIGHT["signature"].replace("-> dict:", "-> dict"), 1),
        (RIGHT["signature"].replace("def ", "Def "), 1),
        (RIGHT["signature"].replace("    return", "   return"), 9),
        (RIGHT["signature"].replace("    return", "return"), 9),
    ],
)
def test_a_syntax_error_is_not_hidden_by_an_older_definition(run, older, broken, line):
    shown = run(older, broken, "verifier('signature')")
    assert "erreur de syntaxe" in shown
    assert f"Ligne {line} " in shown
    assert "La signature d’un mot (2 points) : erreur" in run("bilan()")
    assert run(RIGHT["signature"], "verifier('signature')").startswith("✔")


@pytest.mark.parametrize(
    "trial",
    ["print(signature('a')", "signature('a'", "if signature('a')\n    pass", "def signatures(m)"],
)
def test_a_broken_trial_is_not_held_against_the_answer(run, trial):
    assert run(RIGHT["signature"], trial, "verifier('signature')").startswith("✔")


def test_the_pupils_own_helper_and_a_variable_are_watched_too(run):
    helper = RIGHT["signature"].replace("signature", "compter")
    answer = "def signature(mot):\n    return compter(mot)"
    shown = run(helper, answer, helper.replace("else:", "else"), "verifier('signature')")
    assert "La cellule de `compter` a échoué" in shown
    shown = run(RIGHT["mot_piege"], "mot_piege = tarte", "verifier('mot_piege')")
    assert "`tarte` n’est pas défini" in shown
    assert "erreur de syntaxe" in run('mot_piege = "tarte', "verifier('mot_piege')")


def test_after_a_restart_the_cells_to_run_again_are_named(run):
    shown = run(RIGHT["meilleur_mot"], "verifier('meilleur_mot')")
    cells = "`score_mot` (exercice 1), `signature` (exercice 5) et `mot_possible` (exercice 6)"
    assert f"Exécutez les cellules de {cells}" in shown
    assert "pas encore juste" not in shown
    summary = run("bilan()")
    assert "à faire" not in summary
    assert "Le meilleur mot (4 points) : attend d’autres cellules" in summary
    answers = [RIGHT[name] for name in ("score_mot", "signature", "mot_possible")]
    shown = run(*answers, RIGHT["programme_scrabble"], "verifier('programme_scrabble')")
    assert "Exécutez la cellule de `valeur` (dans le cours)" in shown


def test_a_failed_check_raises_but_only_a_real_error_stops_the_cells_that_wait(run, client):
    cells = ["verifier('signature')", "verifier('familles')", "bilan()", "1 / 0", "bilan()"]
    # As JupyterLab does: all at once, with `stop_on_error`.
    client.execute("import time; time.sleep(0.3)")
    for code in cells:
        client.execute(code)
    replies = [client.get_shell_msg(timeout=120)["content"] for _ in range(len(cells) + 1)]
    states = [reply["status"] for reply in replies[1:]]
    assert states == ["error", "error", "ok", "error", "aborted"]


def test_the_summary_speaks_of_a_missing_name_and_a_blank_written_answer(run, folder):
    summary = run('nom = ""\nbinome = ""', "for nom in ['Alice']: pass", "bilan()")
    assert "Votre nom manque" in summary
    assert "Il reste à rédiger : exercice 9." in summary
    save(filled_copy(TP), folder / f"{TP}.ipynb")
    summary = run('nom = "DUPONT Léa"\nbinome = ""', "bilan()")
    assert "Votre nom" not in summary
    assert "(1 point) : rédigé" in summary
    (folder / f"{TP}.ipynb").unlink()
    assert "ne peut pas lire vos réponses rédigées" in run("bilan()")


def test_a_check_and_a_hint_outlive_a_restart_and_a_loop_variable(run):
    cells = {cell["source"].split("\n")[-1]: cell["source"] for cell in blank_copy(TP)["cells"]}
    shown = run("%reset -f", cells['verifier("signature")'])
    assert "n’a pas été exécutée" in shown and "Les activités ne sont pas chargées" in shown
    assert "Indice 1" in run("for indice in range(3): pass", cells['indice("signature")'])


def test_a_deleted_cell_is_said_to_be_gone_and_is_shown(run, folder):
    copy = filled_copy(TP)
    assert not any(c["metadata"].get("deletable", True) for c in copy["cells"] if "outputs" in c)
    answers = [RIGHT[name] for name in RIGHT if RIGHT[name].startswith("def ")]
    check = "verifier('programme_scrabble')"
    assert "Si une cellule du cours a disparu" in run(*answers, check)
    copy["cells"] = [c for c in copy["cells"] if "valeur_fr = {" not in c["source"]]
    copy["cells"] = [c for c in copy["cells"] if "_activites import" not in c["source"]]
    save(copy, folder / f"{TP}.ipynb")
    shown = run(check)
    assert "`valeur` a disparu du notebook" in shown and '"z": 10' in shown
    assert "Leur cellule a disparu" in shown and "from tp2_activites import" in shown


def test_the_summary_tells_an_edit_that_was_not_run_and_a_wrong_helper(run, folder):
    wrong = RIGHT["score_mot"].replace("total = 0", "total = 1")
    save(filled_copy(TP, score_mot=wrong, signature=NO_COLON + "\nx"), folder / f"{TP}.ipynb")
    summary = run(wrong, RIGHT["score_partie"], RIGHT["signature"] + "  # vu", "bilan()")
    assert "La signature d’un mot (2 points) : modifié depuis son exécution" in summary
    assert "Trouver l’erreur (1 point) : dépend de `score_mot`" in summary
    assert "n’est pas dans le fichier" not in summary
    untouched = RIGHT["score_partie"].replace("(mot, valeur)", "(mot)")
    assert "autant d’arguments" in run(untouched, "verifier('score_partie')")
    summary = run("bilan()")
    assert "Trouver l’erreur (1 point) : erreur" in summary
    assert "n’est pas dans le fichier" in summary


def test_a_cell_that_prints_for_ever_is_capped_then_stopped(run):
    shown = run("while True:\n    print('encore')")
    assert len(shown) < 10_000 and "la suite n’est pas montrée" in shown
    assert run("print('fini')") == "fini\n"


@pytest.mark.platform
def test_basthon_explains_a_hidden_syntax_error_and_shows_a_run(folder):
    with basthon(folder) as execute:
        for code in (IMPORTS, "from dicos_kit import pas_a_pas", RIGHT["signature"]):
            execute(code)
        assert "'a' → <b>2</b>" in execute("pas_a_pas(signature, 'aa')").html.replace("&#x27;", "'")
        execute(NO_COLON)
        assert "Il manque les deux-points" in execute("verifier('signature')").text
        assert "Votre nom manque" in execute("bilan()").text
