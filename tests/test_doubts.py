import pickle
from typing import get_args

from autograder.cli.remedies import with_remedy
from autograder.tp.doubts import Action, Doubt, Remedy
from autograder.tp.errors import UserError


def test_a_key_follows_the_kind_and_the_facts_but_not_the_wording():
    doubt = Doubt.of("signed", "Signé « {name} ».", name="{Léa}")
    assert doubt.text == "Signé « {Léa} »."
    assert doubt.key(3) == Doubt.of("signed", "{name} a signé.", name="{Léa}").key(3)
    others = [Doubt.of("signed", doubt.wording, name="Paul").key(3), doubt.key(4)]
    assert doubt.key(3) not in [*others, Doubt("other", doubt.wording, doubt.facts).key(3)]


def test_every_remedy_has_a_command_in_which_a_pupils_text_stays_text():
    for action in get_args(Action):
        remedy = Remedy(action, "agir", copy='a"$(b)', value="`c`")
        line = with_remedy("Doute.", remedy, "tp1", "1G3")
        assert line.startswith("Doute. Pour agir") and not {"$", "`"} & set(line)


def test_an_error_keeps_its_remedy_from_one_process_to_another():
    error = pickle.loads(pickle.dumps(UserError("Non.", Remedy("confirm", "continuer"))))
    assert (str(error), error.remedy.action) == ("Non.", "confirm")
