"""Keep the entries that meet a condition."""

from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Comparison
from autograder.authoring.bank.model import Arguments, Draft, Slip, early_return, reversed_test
from autograder.authoring.bank.stories import MEASURES


def _write(dice: Random, side: str, result: str, bound: str, style: str = "boucle") -> Draft:
    story = dice.choice(MEASURES)
    table, item, measure = story.variable, story.item, story.measure
    key, value = item.code, measure.code
    above, below = Comparison.of("dessus", bound), Comparison.of("dessous", bound)
    two_bounds = side in ("entre", "hors")
    if side == "entre":
        test = f"{value} {above.sign} mini and {value} {below.sign} maxi"
        words = f"compris{measure.e} entre `mini` et `maxi`, bornes "
        words += "exclues" if above.strict else "incluses"
        brief = "est entre mini et maxi"
    elif side == "hors":
        test = f"{value} {below.sign} mini or {value} {above.sign} maxi"
        words = f"soit {below.words(measure)} à `mini`, soit {above.words(measure)} à `maxi`"
        brief = "n’est pas entre mini et maxi"
    else:
        only = above if side == "dessus" else below
        test, words = f"{value} {only.sign} seuil", f"{only.words(measure)} à `seuil`"
        brief = only.in_short()
    kept = f"{item.many} dont {measure.le} est {words}"
    if result == "dict":
        task = f"un nouveau dictionnaire, réduit aux {kept}. Chacun{item.e} y garde {measure.son}."
        empty, start, add = "{}", "d’un dictionnaire vide", f"selection[{key}] = ⟦{value}⟧"
        short = f"{{⟦{key}: {value}⟧ for {key}, {value} in {table}.items() if ⟦{test}⟧}}"
        model = "`{cle: 2 * n for cle, n in d.items() if n != 0}` double les valeurs non nulles"
    else:
        task = f"la liste des {kept}, {story.in_order}."
        empty, start, add = "[]", "d’une liste vide", f"selection.append(⟦{key}⟧)"
        short = f"[⟦{key}⟧ for {key}, {value} in {table}.items() if ⟦{test}⟧]"
        model = "`[2 * n for cle, n in d.items() if n != 0]` double les valeurs non nulles"
    task += " On suppose `mini` strictement inférieur à `maxi`." * two_bounds
    body = [f"selection = ⟦{empty}⟧", story.loop, f"    if ⟦{test}⟧:", f"        {add}"]
    body += ["return selection"]
    remark = "On construit le résultat à côté : supprimer des entrées pendant le parcours "
    remark += "provoquerait une erreur, et abîmerait le dictionnaire reçu."
    if style == "comprehension":
        body = [f"return {short}"]
        task += f" Une ligne suffit, avec une **compréhension** : par exemple, {model} "
        task += "d’un dictionnaire `d` et écarte les autres."
        remark = "Une compréhension réunit la création du résultat, la boucle et le test. Elle se "
        remark += "lit à partir du `for` ; ce qui le précède décrit un élément du résultat."

    def draw(dice: Random) -> Arguments:
        if not two_bounds:
            return story.with_threshold(dice)
        return story.draw(dice), *sorted(dice.sample(story.values, 2))

    kept_line = add.replace("⟦", "").replace("⟧", "")
    return Draft(
        parameters=f"{table}: dict, " + ("mini: int, maxi: int" if two_bounds else "seuil: int"),
        returns=result,
        context=story.context,
        task=f"renvoie {task}",
        docstring=f"Renvoie les {item.many} dont {measure.le} {brief}.",
        body=body,
        steps=[
            f"Partir {start}.",
            story.walk,
            f"Ajouter au résultat les {item.many} qui conviennent, et le renvoyer à la fin.",
        ],
        hints=[
            f"Le test porte sur {measure.le}, qui est la valeur, et non sur la clé.",
            f"Une valeur égale {'à une borne' if two_bounds else 'au seuil'} est-elle gardée ?",
        ],
        remark=remark if two_bounds else f"{remark} {Comparison.of(side, bound).remark}",
        draw=draw,
        edges=[({}, *story.values[2 : 4 if two_bounds else 3])],
        slips=[early_return("selection")],
        spare_slips=[
            reversed_test(*test.split()[:3]),
            Slip(
                kept_line,
                f"selection = {{{key}: {value}}}" if result == "dict" else f"selection = [{key}]",
                "L’affectation remplaçait tout le résultat, au lieu de le compléter.",
            ),
            Slip(
                kept_line,
                f"selection[{value}] = {key}" if result == "dict" else f"selection.append({value})",
                "La clé et la valeur étaient confondues.",
            ),
        ],
        shares_data=True,
        requires="compréhension" * (style == "comprehension"),
    )


SELECT = Pattern(
    "filtrer",
    "Filtrer",
    ("construire", "iterer"),
    (3, 5, 7),
    _write,
    core={"side": ("dessus", "dessous", "entre", "hors"), "result": ("dict", "list")},
    details={"bound": ("strict", "large")},
    twists={"entre": 1, "hors": 1},
)
