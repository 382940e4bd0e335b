"""Combine two dictionaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Noun
from autograder.authoring.bank.model import Arguments, Draft
from autograder.authoring.bank.stories import BIRDS, GAMERS, GROCERIES, TEAMS, some_entries


@dataclass(frozen=True)
class _Story:
    first: str
    second: str
    item: Noun
    measure: Noun
    context: str
    names: Sequence[str]


_STORIES = (
    _Story(
        "manche1", "manche2", Noun("joueur"), Noun("score"),
        "Un jeu se dispute en deux manches. Pour chacune, un dictionnaire associe aux joueurs "
        "présents leur score", GAMERS,
    ),
    _Story(
        "matin", "soir", Noun("espèce", True), Noun("effectif"),
        "On compte les oiseaux d’un parc le matin, puis le soir. Chaque relevé est un dictionnaire "
        "qui associe aux espèces observées leur effectif", BIRDS,
    ),
    _Story(
        "centre", "gare", Noun("produit"), Noun("quantité", True),
        "Une épicerie a deux magasins. Pour chacun, un dictionnaire associe aux produits en rayon "
        "leur quantité", GROCERIES,
    ),
    _Story(
        "samedi", "dimanche", Noun("équipe", True), Noun("distance", True),
        "Un rallye à vélo dure deux jours. Pour chacun, un dictionnaire associe aux équipes "
        "engagées leur distance parcourue, en kilomètres", TEAMS,
    ),
)  # fmt: skip


def _write(dice: Random, keys: str, clash: str) -> Draft:
    story = dice.choice(_STORIES)
    first, second, item, measure = story.first, story.second, story.item, story.measure
    key, the = item.code, measure.agree("le", "la")
    pair = f"{first}[{key}]", f"{second}[{key}]"
    combined, words = {
        "somme": (" + ".join(pair), "la somme"),
        "max": (f"max({', '.join(pair)})", f"{the} plus grand{measure.e}"),
        "min": (f"min({', '.join(pair)})", f"{the} plus petit{measure.e}"),
    }[clash]
    both = f"{words} de ses deux {measure.many}"
    body = [f"for {key} in {first}:", f"    if ⟦{key} in {second}⟧:"]
    body += [f"        fusion[{key}] = ⟦{combined}⟧"]
    steps = [
        f"Partir d’un dictionnaire vide, et parcourir les clés de `{first}`.",
        f"Pour une clé qui est aussi dans `{second}`, combiner les deux valeurs.",
    ]
    shared = f"{item.un.capitalize()} qui figure dans les deux dictionnaires reçoit {both}"
    if keys == "communes":
        task = f"les {item.many} qui figurent à la fois dans `{first}` et dans `{second}`. "
        task += f"Chacun{item.e} reçoit {both}."
        steps += ["Ignorer les autres clés, et renvoyer le résultat après la boucle."]
    else:
        body += ["    else:", f"        fusion[{key}] = ⟦{pair[0]}⟧"]
        steps += ["Pour les autres, recopier la valeur."]
        task = f"les {item.many} de `{first}`, et {item.agree('eux seuls', 'elles seules')}"
        if keys == "toutes":
            task = f"{item.agree('tous', 'toutes')} les {item.many} de `{first}` et de `{second}`"
            body += [f"for {key} in {second}:", f"    if ⟦{key} not in {first}⟧:"]
            body += [f"        fusion[{key}] = {pair[1]}"]
            steps += [f"Ajouter enfin les entrées de `{second}` qui manquent encore."]
        task += f". {shared} ; les autres gardent leur {measure}."

    def draw(dice: Random) -> Arguments:
        names = dice.sample(story.names, 4)
        return tuple(some_entries(dice, names, range(1, 10), 2, 3) for _ in range(2))

    one = {story.names[0]: 4}
    return Draft(
        parameters=f"{first}: dict, {second}: dict",
        returns="dict",
        context=f"{story.context}.",
        task=f"renvoie un nouveau dictionnaire, dont les clés sont {task} Les deux dictionnaires "
        "reçus ne doivent pas être modifiés.",
        docstring=f"Renvoie un nouveau dictionnaire, qui combine les {measure.many}.",
        body=["fusion = ⟦{}⟧", *body, "return fusion"],
        steps=steps,
        hints=[
            "Une clé peut être dans le premier dictionnaire, dans le second, ou dans les deux : "
            "que devient-elle dans chaque cas ?",
            f"`fusion = {first}` ne ferait pas de copie : partez d’un dictionnaire vide.",
        ],
        remark="Une seule boucle suffit à trouver les clés communes, puisque `in` interroge "
        f"l’autre dictionnaire sans le parcourir. Partir de `fusion = {first}` modifierait "
        "l’argument : les deux noms désigneraient le même dictionnaire.",
        draw=draw,
        edges=[({}, one), (one, {}), ({}, {})],
    )


MERGE = Pattern(
    "fusionner",
    "Fusionner",
    ("construire", "iterer"),
    (4, 6, 8),
    _write,
    core={"keys": ("toutes", "communes", "premier"), "clash": ("somme", "max", "min")},
    twists={"toutes": 1},
)
