"""Look for the first or the last entry that meets a condition."""

from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Comparison
from autograder.authoring.bank.model import Draft
from autograder.authoring.bank.stories import MEASURES


def _write(dice: Random, which: str, side: str, result: str, bound: str, missing: str) -> Draft:
    story, test = dice.choice(MEASURES), Comparison.of(side, bound)
    table, item, measure = story.variable, story.item, story.measure
    rank = item.agree(which, which.replace("ier", "ière"))
    found = f"{item.agree('du', 'de la')} {rank} {item}"
    if result == "nom":
        what, value = f"le nom {found}", item.code
    else:
        what = f"le couple (nom, {measure}) {found}"
        value = f"({item.code}, {measure.code})"
    nothing = '""' if (result, missing) == ("nom", "chaine") else "None"
    condition = f"    if ⟦{measure.code} {test.sign} seuil⟧:"
    if which == "premier":
        body = [story.loop, condition, f"        return ⟦{value}⟧", f"return ⟦{nothing}⟧"]
        steps = [
            story.walk,
            f"Dès qu’{item.un} convient, renvoyer le résultat.",
            f"Après la boucle, traiter le cas où {item.aucun} ne convient.",
        ]
        hint = f"À quel moment est-on sûr qu’{item.aucun} ne convient ?"
        remark = (
            "Le premier `return` interrompt la boucle dès qu’elle a trouvé. Le second vient après "
            "elle : placé dans un `else`, il abandonnerait dès la première entrée."
        )
    else:
        body = [f"resultat = ⟦{nothing}⟧", story.loop, condition, f"        resultat = ⟦{value}⟧"]
        body += ["return resultat"]
        steps = [
            f"Placer dans une variable ce qu’il faut renvoyer si {item.aucun} ne convient.",
            story.walk,
            f"Mettre cette variable à jour chaque fois qu’{item.un} convient.",
        ]
        hint = "Peut-on s’arrêter avant d’avoir vu toutes les entrées ?"
        remark = (
            "Chaque entrée qui convient remplace la précédente : à la fin, il reste la dernière. "
            "La valeur de départ règle le cas où aucune ne convient."
        )
    return Draft(
        parameters=f"{table}: dict, seuil: int",
        returns="",
        context=story.context,
        task=f"renvoie {what} dont {measure.le} est {test.words(measure)} à `seuil`. Les "
        f"{item.many} sont examiné{item.e}s {story.in_order}. Si aucun{item.e} ne convient, la "
        f"fonction renvoie `{nothing}`.",
        docstring=f"Renvoie {what} dont {measure.le} {test.in_short()}.",
        body=body,
        steps=steps,
        hints=["`items()` fournit à la fois chaque clé et sa valeur.", hint],
        remark=f"{remark} {test.remark}",
        draw=story.with_threshold,
        edges=[({}, story.values[2]), ({}, story.values[0])],
        shares_data=True,
    )


SEARCH = Pattern(
    "chercher",
    "Chercher",
    ("iterer", "parcours"),
    (3, 5, 7),
    _write,
    core={
        "which": ("premier", "dernier"),
        "side": ("dessus", "dessous"),
        "result": ("nom", "couple"),
    },
    details={"bound": ("strict", "large"), "missing": ("none", "chaine")},
)
