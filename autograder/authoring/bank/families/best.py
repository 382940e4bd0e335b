"""Keep the best entry seen so far."""

from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.model import Arguments, Draft, Slip, early_return, reversed_test
from autograder.authoring.bank.stories import MEASURES


def _write(dice: Random, goal: str, tie: str, empty: str) -> Draft:
    story = dice.choice(MEASURES)
    table, item, measure = story.variable, story.item, story.measure
    target, _, result = goal.partition("-")
    close, the = target == "proche", measure.agree("le", "la")
    adjective = {"max": story.extremes[0], "min": story.extremes[1], "proche": "proche"}[target]
    best = f"dont {measure.le} est {the} plus {adjective}" + " de `cible`" * close
    compared = "ecart" if close else measure.code
    strict = ">" if target == "max" else "<"
    sign = strict + "=" * (tie == "dernier" and result != "tous")
    nothing = '""' if (result, empty) == ("nom", "chaine") else "None"
    value, also = item.code, []
    if result == "tous":
        nothing, value = "[]", f"[{item.code}]"
        also = [f"    elif ⟦{compared} == record⟧:", f"        resultat.append({item.code})"]
        wanted = f"la liste des {item.many} {best}"
        task = f"{wanted}. En cas d’égalité, {item.il}s y sont {item.agree('tous', 'toutes')}, "
        task += f"{story.in_order}."
        on_a_tie = "Un record battu fait repartir la liste de zéro ; un record égalé l’allonge."
    else:
        what = "le nom" if result == "nom" else f"le couple (nom, {measure})"
        value = value if result == "nom" else f"({item.code}, {measure.code})"
        wanted = f"{what} {item.du} {best}"
        task = f"{wanted}. En cas d’égalité, c’est {item.celui} qui figure en "
        task += f"{tie} dans `{table}` qui l’emporte."
        fate = "garde sa place" if tie == "premier" else "cède sa place"
        on_a_tie = f"Avec `{sign}`, le tenant du record {fate} en cas d’égalité."

    def draw(dice: Random) -> Arguments:
        return (story.draw(dice), dice.choice(story.values))[: 1 + close]

    low, high = story.values[0], story.values[-1]
    edges = [{}, {story.names[0]: low}, dict.fromkeys(story.names[1:3], high)]
    return Draft(
        parameters=f"{table}: dict" + ", cible: int" * close,
        returns="list" if result == "tous" else "",
        context=story.context,
        task=f"renvoie {task} Si le dictionnaire est vide, la fonction renvoie `{nothing}`.",
        docstring=f"Renvoie {wanted.replace('`cible`', 'la cible')}.",
        body=[
            f"resultat = ⟦{nothing}⟧",
            "record = None",
            story.loop,
            *[f"    ecart = abs(⟦{measure.code} - cible⟧)"] * close,
            f"    if record is None or ⟦{compared} {sign} record⟧:",
            f"        resultat = ⟦{value}⟧",
            f"        record = ⟦{compared}⟧",
            *also,
            "return resultat",
        ],
        steps=[
            "Prévoir deux variables : le résultat, et le record, qui vaut `None` au départ.",
            story.walk + " L’écart à la cible se calcule avec `abs`." * close,
            "Mettre à jour les deux variables à la première entrée, puis chaque fois que le record "
            "est battu. Décider de ce qui se passe quand il est égalé.",
        ],
        hints=[
            "Il faut retenir deux choses : la meilleure valeur vue jusqu’ici, et qui la détient.",
            "Suivez votre comparaison sur deux entrées à égalité : que devient le résultat ?",
        ],
        remark="C’est le schéma **garder le meilleur**. Le record part de `None`, et non de 0, "
        f"pour que la première entrée soit retenue quelle que soit sa valeur. {on_a_tie}",
        draw=draw,
        edges=[(entries, story.values[3])[: 1 + close] for entries in edges],
        slips=[
            reversed_test(compared, sign, "record"),
            Slip(
                f"record = {compared}",
                f"{compared} = record",
                "L’affectation était écrite à l’envers : le record ne changeait jamais.",
            ),
        ],
        spare_slips=[
            early_return("resultat"),
            Slip(
                f"resultat = {value}",
                f"resultat = {value.replace(item.code, measure.code, 1)}",
                f"C’est le nom qu’il faut retenir, et non {measure.le}.",
            ),
        ],
    )


BEST = Pattern(
    "meilleur",
    "Garder le meilleur",
    ("iterer", "parcours"),
    (4, 6, 8),
    _write,
    core={
        "goal": (
            *(f"{end}-{result}" for end in ("max", "min") for result in ("nom", "couple", "tous")),
            "proche-nom",
            "proche-couple",
        )
    },
    details={"tie": ("premier", "dernier"), "empty": ("none", "chaine")},
    twists=dict.fromkeys(("max-tous", "min-tous", "proche-nom", "proche-couple"), 1),
)
