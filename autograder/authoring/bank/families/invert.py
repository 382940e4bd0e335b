"""Swap keys and values, when several keys may share a value."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Noun
from autograder.authoring.bank.model import Draft
from autograder.authoring.bank.stories import FIRST_NAMES, some_entries


@dataclass(frozen=True)
class _Story:
    variable: str
    item: Noun
    group: Noun
    associates: str
    names: Sequence[str]
    groups: Sequence[str]


_STORIES = (
    _Story(
        "inscriptions", Noun("élève"), Noun("club"), "à chaque élève le club qu’il a choisi",
        FIRST_NAMES, ("radio", "judo", "échecs"),
    ),
    _Story(
        "parc", Noun("animal", plural="animaux"), Noun("enclos", plural="enclos"),
        "à chaque animal d’un parc l’enclos où il vit",
        ("bison", "cerf", "daim", "lama", "mouflon", "renne", "yak"), ("nord", "sud", "est"),
    ),
    _Story(
        "jardin", Noun("plante", True), Noun("parcelle", True),
        "à chaque plante d’un potager la parcelle où elle pousse",
        ("ail", "carotte", "chou", "menthe", "navet", "radis", "thym"), ("A", "B", "C"),
    ),
    _Story(
        "planning", Noun("matière", True), Noun("salle", True),
        "à chaque matière la salle où elle est enseignée",
        ("anglais", "chimie", "dessin", "latin", "maths", "musique"), ("B12", "C4", "D7"),
    ),
)  # fmt: skip


def _write(dice: Random, clash: str, tie: str) -> Draft:
    story = dice.choice(_STORIES)
    table, item, group = story.variable, story.item, story.group
    key, entry = item.code, f"inverse[{group.code}]"
    new = f"{group.code} not in inverse"
    several = f"Quand plusieurs {item.many} ont {group.agree('le', 'la')} même {group}"
    one = f"à chaque {group} le nom d’{item.un} qui lui correspond. {several}, "
    order = f"dans `{table}`"
    body = [f"if ⟦{new}⟧:", f"    {entry} = ⟦{key}⟧"]
    if clash == "premier":
        task = f"{one}on garde {item.celui} qui figure en premier {order}."
        step = "Sinon, ne rien changer."
    elif clash == "conflit":
        task = f"{one}on ne choisit pas : la valeur associée est `None`."
        body += ["else:", f"    {entry} = ⟦None⟧"]
        step = "Sinon, remplacer sa valeur par `None`."
    elif clash == "liste":
        task = f"à chaque {group} la liste de ses {item.many}, dans l’ordre où {item.il}s figurent "
        task += f"{order}."
        body = [body[0], f"    {entry} = ⟦[{key}]⟧", "else:", f"    {entry}.append(⟦{key}⟧)"]
        step = "Sinon, allonger sa liste."
    elif clash == "nombre":
        task = f"à chaque {group} son nombre {item.de}."
        body = [body[0], f"    {entry} = ⟦1⟧", "else:", f"    {entry} = ⟦{entry} + 1⟧"]
        step = "Sinon, augmenter sa valeur."
    else:
        if clash in ("a", "z"):
            place, sign = ("premier", "<") if clash == "a" else ("dernier", ">")
            task = f"{one}on garde le {place} nom dans l’ordre alphabétique (c’est selon cet "
            task += "ordre que `<` et `>` comparent ces chaînes)."
            better = f"{key} {sign} {entry}"
        else:
            task = f"{one}on garde le nom le plus {clash} et, à longueur égale, celui qui figure "
            task += f"en {tie} {order}."
            sign = (">" if clash == "long" else "<") + "=" * (tie == "dernier")
            better = f"len({key}) {sign} len({entry})"
        body += [f"elif ⟦{better}⟧:", f"    {entry} = {key}"]
        step = "Sinon, comparer le nouveau nom à celui qui est déjà rangé, et garder le bon."
    return Draft(
        parameters=f"{table}: dict",
        returns="dict",
        context=f"Le dictionnaire `{table}` associe {story.associates}. On veut le consulter dans "
        "l’autre sens.",
        task=f"renvoie un nouveau dictionnaire, associant {task}",
        docstring=f"Renvoie un dictionnaire dont les clés sont les {group.many}.",
        body=[
            "inverse = {}",
            f"for {key}, {group.code} in ⟦{table}.items()⟧:",
            *(f"    {line}" for line in body),
            "return inverse",
        ],
        steps=[
            f"Partir d’un dictionnaire vide, et parcourir les couples ({item}, {group}).",
            f"Si {group.le} n’est pas encore une clé du résultat, créer son entrée.",
            step,
        ],
        hints=[
            f"Les valeurs de `{table}` deviennent les clés du résultat.",
            f"Que doit-il se passer quand {group.un} revient pour la deuxième fois ?",
        ],
        remark="Les clés d’un dictionnaire sont toutes différentes, mais pas ses valeurs : pour "
        "l’inverser, il faut décider du sort des doublons. Sans aucun test, la dernière "
        "affectation effacerait les précédentes.",
        draw=lambda dice: (some_entries(dice, story.names, dice.sample(story.groups, 2), 3, 5),),
        edges=[({},), (dict(zip(story.names, story.groups, strict=False)),)],
    )


INVERT = Pattern(
    "inverser",
    "Inverser",
    ("construire", "iterer"),
    (4, 6, 8),
    _write,
    core={"clash": ("premier", "conflit", "liste", "nombre", "a", "z", "long", "court")},
    details={"tie": ("premier", "dernier")},
    twists=dict.fromkeys(("conflit", "liste", "nombre", "a", "z"), 1) | {"long": 2, "court": 2},
)
