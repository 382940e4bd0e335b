"""Accumulate over the entries on one side of a threshold."""

from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Comparison
from autograder.authoring.bank.model import Draft, Slip, early_return, reversed_test
from autograder.authoring.bank.stories import ADDITIVE


def _write(dice: Random, what: str, side: str, bound: str, empty: str) -> Draft:
    story = dice.choice(ADDITIVE)
    # A value on the threshold adds nothing to the gaps: the bound makes no difference there.
    test = Comparison.of(side, "strict" if what == "ecarts" else bound)
    table, item, measure = story.variable, story.item, story.measure
    value, plural = measure.code, test.words(measure, plural=True)
    kept = f"{measure.many} {plural} à `seuil`"
    start, term, end = ["total = ⟦0⟧"], value, ["return total"]
    nothing = "0"
    steps = [
        "Créer, avant la boucle, un total nul.",
        f"Parcourir les valeurs de `{table}`, et augmenter le total pour celles qui conviennent.",
        "Renvoyer le total après la boucle.",
    ]
    hint = "Quelle ligne ne doit s’exécuter qu’une fois, avant la boucle ?"
    remark = f"Le total part de 0 avant la boucle et se renvoie après elle. {test.remark}"
    last_slip = early_return("total")
    if what == "somme":
        task = f"la somme des {kept}"
        docstring = f"la somme des {measure.many} qui {test.in_short(True)}"
    elif what == "nombre":
        term = "1"
        task = f"le nombre {item.de} dont {measure.le} est {test.words(measure)} à `seuil`"
        docstring = f"le nombre {item.de} dont {measure.le} {test.in_short()}"
    elif what == "ecarts":
        term = f"({value} - seuil)" if test.above else f"(seuil - {value})"
        task = f"la somme des écarts entre `seuil` et les {measure.many} qui lui sont {plural}, "
        task += "chaque écart étant compté positivement"
        docstring = (
            f"la somme des écarts au seuil des {measure.many} qui lui sont {plural.split()[-1]}"
        )
        remark = "Le total part de 0 ; le sens de la soustraction rend chaque écart positif."
    else:
        nothing = "None" if empty == "none" else "0"
        task = f"la moyenne, non arrondie, des {kept}"
        docstring = f"la moyenne des {measure.many} qui {test.in_short(True)}"
        start += ["nombre = 0"]
        end = ["        nombre = nombre + 1", "if ⟦nombre == 0⟧:", f"    return {nothing}"]
        end += ["return ⟦total / nombre⟧"]
        steps = [
            "Créer, avant la boucle, un total et un compteur nuls.",
            f"Parcourir les valeurs de `{table}` : chacune de celles qui conviennent augmente le "
            "total et le compteur.",
            "Après la boucle, diviser, sauf si le compteur est resté nul.",
        ]
        last_slip = Slip(
            "total / nombre", f"total / len({table})", "Seules comptent les valeurs retenues."
        )
        hint = "Par quel nombre faut-il diviser ? Peut-il être nul ?"
        remark = f"On divise par le nombre de valeurs retenues, s’il n’est pas nul. {test.remark}"
    return Draft(
        parameters=f"{table}: dict, seuil: int",
        returns="" if what == "moyenne" else "int",
        context=story.context,
        task=f"renvoie {task}. Si {measure.aucun} ne convient, la fonction renvoie `{nothing}`.",
        docstring=f"Renvoie {docstring}.",
        body=[
            *start,
            f"for {value} in ⟦{table}.values()⟧:",
            f"    if ⟦{value} {test.sign} seuil⟧:",
            f"        total = ⟦total + {term}⟧",
            *end,
        ],
        steps=steps,
        hints=["Les clés ne servent pas ici : `values()` fournit les valeurs seules.", hint],
        remark=remark,
        draw=story.with_threshold,
        edges=[({}, story.values[2]), ({}, story.values[0])],
        slips=[
            Slip(
                f"total = total + {term}",
                f"total = {term.strip('()')}",
                "Le total était remplacé à chaque tour, au lieu d’être augmenté.",
            ),
            Slip("total = 0", "total = 1", "Une somme part de 0."),
        ],
        spare_slips=[reversed_test(value, test.sign, "seuil"), last_slip],
        shares_data=True,
    )


TOTAL = Pattern(
    "sommer",
    "Sommer",
    ("iterer", "parcours"),
    (3, 5, 7),
    _write,
    core={"what": ("somme", "nombre", "ecarts", "moyenne"), "side": ("dessus", "dessous")},
    details={"bound": ("strict", "large"), "empty": ("none", "zero")},
    twists={"moyenne": 1},
)
