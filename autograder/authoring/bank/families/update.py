"""Read an entry and update it in place."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Noun
from autograder.authoring.bank.model import Arguments, Draft
from autograder.authoring.bank.stories import (
    BIRDS,
    FIRST_NAMES,
    GAMERS,
    GROCERIES,
    TEAMS,
    some_entries,
)


@dataclass(frozen=True)
class _Story:
    variable: str
    item: Noun
    measure: Noun
    amount: str
    associates: str
    # What has just happened, and why the entry changes.
    event: str
    names: Sequence[str]
    values: Sequence[int]


_STORIES = {
    "ajouter": (
        _Story(
            "stock", Noun("produit"), Noun("quantité", True), "nombre",
            "à chaque produit d’une épicerie sa quantité en rayon",
            "Une livraison vient d’arriver.", GROCERIES, range(1, 10),
        ),
        _Story(
            "releve", Noun("espèce", True), Noun("effectif"), "nombre",
            "à chaque espèce d’oiseau vue dans un jardin son effectif",
            "De nouveaux oiseaux se posent.", BIRDS, range(1, 10),
        ),
    ),
    "retirer": (
        _Story(
            "scores", Noun("équipe", True), Noun("score"), "penalite",
            "à chaque équipe d’un jeu de piste son score",
            "L’arbitre inflige une pénalité.", TEAMS, range(5, 45, 5),
        ),
        _Story(
            "energies", Noun("personnage"), Noun("énergie", True), "degats",
            "à chaque personnage d’un jeu vidéo son énergie",
            "Chaque coup reçu lui en fait perdre.", GAMERS, range(10, 90, 10),
        ),
    ),
    "max": (
        _Story(
            "records", Noun("joueur"), Noun("record"), "score",
            "à chaque joueur son record, c’est-à-dire son plus haut score",
            "Une partie vient de se terminer.", GAMERS, range(10, 100, 10),
        ),
        _Story(
            "records", Noun("élève"), Noun("record"), "longueur",
            "à chaque élève son record de saut en longueur, en centimètres",
            "Un nouveau saut vient d’être mesuré.", FIRST_NAMES, range(300, 460, 20),
        ),
    ),
    "min": (
        _Story(
            "records", Noun("élève"), Noun("record"), "temps",
            "à chaque élève son record sur un tour de piste, en secondes",
            "Une course vient de se terminer.", FIRST_NAMES, range(62, 80, 2),
        ),
        _Story(
            "tarifs", Noun("article"), Noun("prix", plural="prix"), "offre",
            "à chaque article son prix le plus bas, en euros, relevé par un comparateur",
            "Un magasin publie une nouvelle offre.", GROCERIES, range(1, 10),
        ),
    ),
}  # fmt: skip


def _write(dice: Random, change: str) -> Draft:
    operation, _, otherwise = change.partition("-")
    story = dice.choice(_STORIES[operation])
    table, item, measure, amount = story.variable, story.item, story.measure, story.amount
    entry, whose = f"{table}[nom]", f"{measure.le} {item.du} `nom`"
    body = [f"if ⟦nom in {table}⟧:"]
    if operation == "ajouter":
        task = f"augmente de `{amount}` {whose}."
        step = f"Si oui, lire {measure.son}, y ajouter `{amount}` et ranger le résultat."
        body += [f"    {entry} = ⟦{entry} + {amount}⟧"]
    elif operation == "retirer":
        fate = f"{item.le} est supprimé{item.e} du dictionnaire"
        fate = f"{measure.le} est fixé{measure.e} à 0" if otherwise == "zero" else fate
        task = f"diminue de `{amount}` {whose}. Si le résultat est négatif ou nul, {fate}."
        step = f"Si oui, soustraire `{amount}`, puis traiter le cas d’un résultat négatif ou nul."
        last = f"{entry} = ⟦0⟧" if otherwise == "zero" else f"del {table}[⟦nom⟧]"
        body += [f"    {entry} = ⟦{entry} - {amount}⟧", f"    if ⟦{entry} <= 0⟧:", " " * 8 + last]
    else:
        sign, better = (">", "supérieure") if operation == "max" else ("<", "inférieure")
        task = f"remplace {whose} par `{amount}`, si cette valeur lui est {better}."
        step = f"Si oui, comparer {measure.son} à `{amount}`, et le remplacer s’il y a lieu."
        body += [f"    if ⟦{amount} {sign} {entry}⟧:", f"        {entry} = ⟦{amount}⟧"]
    absent, last_step = "rien ne change", "Sinon, ne rien faire."
    if otherwise == "cree":
        absent = f"{item.il} y est ajouté{item.e}, avec la valeur `{amount}`"
        last_step = "Sinon, créer l’entrée."
        body += ["else:", f"    {entry} = ⟦{amount}⟧"]

    def draw(dice: Random) -> Arguments:
        entries = some_entries(dice, story.names, story.values, 2, 3)
        key = dice.choice(
            dice.choice([list(entries), list(entries), story.names, story.names, story.names])
        )
        return entries, key, dice.choice(story.values)

    first, second = story.names[:2]
    low, high = story.values[0], story.values[-1]
    return Draft(
        parameters=f"{table}: dict, nom: str, {amount}: int",
        returns="None",
        context=f"Le dictionnaire `{table}` associe {story.associates}. {story.event}",
        task=f"{task} Si {item.ce} ne figure pas dans le dictionnaire, {absent}. La fonction "
        f"modifie `{table}` et ne renvoie rien.",
        docstring=f"Met à jour {measure.le} de {item.ce}.",
        body=body,
        steps=[f"Tester si `nom` est une clé de `{table}`.", step, last_step],
        hints=[
            "Aucune boucle n’est utile : `in` dit si une clé est présente.",
            f"`{entry}` sert à lire la valeur et, à gauche du signe `=`, à la changer.",
        ],
        remark="Lire une clé absente provoque une `KeyError`, alors que l’affecter crée l’entrée : "
        "d’où le test avec `in`. Il n’y a pas de `return`, car la fonction reçoit le dictionnaire "
        "lui-même, et non une copie.",
        draw=draw,
        edges=[
            ({first: high, second: low}, first, low),
            ({}, first, low),
            *(({second: low + left}, second, low) for left in (0, 1) if operation == "retirer"),
        ],
        modifies=True,
    )


UPDATE = Pattern(
    "modifier",
    "Lire et mettre à jour",
    ("construire",),
    (3, 5, 6),
    _write,
    core={
        "change": (
            *(
                f"{how}-{absent}"
                for how in ("ajouter", "max", "min")
                for absent in ("cree", "ignore")
            ),
            "retirer-zero",
            "retirer-supprime",
        )
    },
    twists={"ajouter-ignore": -1, "max-cree": 1, "min-cree": 1},
)
