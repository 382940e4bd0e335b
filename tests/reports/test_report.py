from urllib.parse import unquote

from autograder.intake.copies import Ignored
from autograder.reports.class_report import spread
from autograder.reports.mastery import mastery, success_rates
from autograder.reports.mistakes import commonest_mistakes
from autograder.reports.publish import report_path
from autograder.reports.term import Term
from tests.reports.made import (
    WRITTEN,
    Page,
    absent,
    answer,
    id_of,
    publish,
    pupil,
    results_of,
    unreadable,
)
from tests.support import save

PROSE = "Je crois que le temps double quand le lexique double, vu qu’on lit tous les mots."


def report_of(results):
    publish(results)
    return Page(report_path(results))


def wrong(exercise, diagnosis, text="x = 1", **more):
    return answer(exercise, "faux", text, diagnostic=diagnosis, titre=diagnosis, **more)


def test_doubts_come_first_and_routine_repairs_are_grouped(tmp_path):
    results = results_of(
        tmp_path,
        pupil("DUPONT Léa", answer(WRITTEN, "a_noter"), repairs=("Cellule dupliquée.",)),
        pupil("MARTIN Noé", repairs=("Cellule dupliquée.",), flags=("Deux fichiers.",)),
        absent("ZIANI Sofia"),
        unreadable("RENAUD Côme"),
        pupil("sans titre", matched=False, flags=("À qui est-elle ?",)),
        listed=4,
        ignored=(Ignored("tp1.ipynb", "Autre TP.", True), Ignored("a.jpg", "Image.", False)),
    )
    text = report_of(results).text
    in_order = [
        *("1 copie à attribuer", "À qui est-elle ?", "1 copie illisible", "Le fichier est vide."),
        *("Autre TP.", "Deux fichiers.", "1 réponse à noter", "ZIANI Sofia"),
        *("Cellule dupliquée. DUPONT Léa et MARTIN Noé.", "Image.", "Résultats par exercice"),
        *("Répartition des notes", "Les erreurs les plus fréquentes", "capacités du programme"),
    ]
    assert sorted(in_order, key=text.index) == in_order
    assert "19,67/20Moyenne provisoire" in text
    assert "Rien ne demande" not in text and "dicos " not in text


def test_a_class_with_no_doubt_is_told_so(tmp_path):
    own = answer("signature", text="signature = Counter"), answer(WRITTEN, text="Il double.")
    results = results_of(tmp_path, pupil("DUPONT Léa", *own, answer("meilleur_mot", "non_traite")))
    assert "Rien ne demande" in report_of(results).text


def test_a_class_with_no_graded_copy_still_has_a_report(tmp_path):
    text = report_of(results_of(tmp_path, unreadable("A B"), absent("C D"))).text
    assert "0 copie corrigée" in text
    assert "Moyenne" not in text


def test_every_link_leads_to_a_file_and_to_its_anchor(tmp_path):
    original = save({}, tmp_path / "originaux" / "a b.ipynb")
    skipped = answer("familles", "non_traite")
    one = pupil("N’DIAYE Zoé #2 à 100%", skipped, original=original, flags=("Doute.",))
    results = results_of(tmp_path, one)
    links = report_of(results).links
    assert any(link.endswith("#signature") for link in links)
    for link in links:
        file, _, anchor = link.partition("#")
        target = report_path(results).parent / (unquote(file) or "rapport.html")
        assert target.is_file()
        assert not anchor or anchor in Page(target).ids


def test_the_spread_counts_each_mark_once():
    found = spread([0, 1.99, 2, 10, 20, 21])
    assert [count for _, _, count in found.bands] == [2, 1, 0, 0, 0, 1, 0, 0, 0, 2]
    assert (found.median, found.lowest, found.highest) == (6, 0, 21)


def test_mistakes_are_ranked_by_pupils_and_follow_the_teacher(tmp_path):
    results = results_of(
        tmp_path,
        pupil("A A", *(wrong(name, "seul") for name in ("signature", "score_mot", "mot_piege"))),
        pupil("B B", wrong("signature", "commun", a_revoir="Les clés.")),
        pupil("C C", wrong("score_mot", "commun", "x = 1 + 2", line=1, a_revoir="Les clés.")),
        pupil("D D", wrong("signature", "seul", hand=("juste", 2)), wrong("score_mot", None)),
    )
    first, second = commonest_mistakes(results)
    assert (first.title, first.pupils, first.to_reteach) == ("commun", 2, "Les clés.")
    assert [exercise.nom for exercise in first.exercises] == ["score_mot", "signature"]
    assert first.example.code == "x = 1 + 2"
    assert (second.title, second.pupils) == ("seul", 1)
    assert "1 réponse fausse n’a pas de cause reconnue" in report_of(results).text


def test_an_example_names_nobody_and_keeps_its_line(tmp_path):
    code = (
        "# par Bichette\n"
        "def signature(mot):\n"
        '    """Fait avec\n    Doudou."""\n'
        "    sigLea = {}  # Bichette\n"
        '    print("# LÉA, noe_du_92, titi@exemple.fr, 06 39 98 12 34", dupontlea)\n'
        "    return max(sigLea)"
    )
    why = {"cause": "`sigLea` est vide.", "preuve": (("Obtenu", "'Dupont'"),)}
    others = absent("MARTIN Noé"), absent("MOT Max")
    one = pupil("DUPONT Léa", wrong("signature", "vide", code, line=5, **why))
    results = results_of(tmp_path, one, *others)
    example = commonest_mistakes(results)[0].example
    assert example.code.split("\n") == [
        "def signature(mot):",
        "    anonyme1 = {}",
        '    print("# anonyme2, anonyme3, anonyme4, anonyme5", anonyme6)',
        "    return max(anonyme1)",
    ]
    assert example.faulty_line == 2
    publish(results)
    projected = Page(report_path(results).with_name("a-projeter.html")).text
    assert "anonyme1 est vide" in projected
    assert "dupont" not in projected.lower()


def test_mastery_counts_blanks_but_neither_absences_nor_unmarked_questions(tmp_path):
    results = results_of(
        tmp_path,
        pupil("A A", answer("mot_possible", "faux", points=1.5), answer(WRITTEN, "a_noter")),
        pupil("B B", answer("mot_possible", "non_traite"), answer(WRITTEN, "non_traite")),
        absent("C C"),
    )
    found = mastery(Term(results.classroom, [results], {}))
    capacities = {capacity.label.split()[0]: capacity for capacity in found.capacities}
    iterating = capacities["Parcourir"]
    assert iterating.overall.share == 0.25
    assert [iterating.share_of(id_of(name)) for name in ("A A", "B B", "C C")] == [0.5, 0, None]
    assert "Raisonner" not in capacities
    assert success_rates(results)[WRITTEN] is None
