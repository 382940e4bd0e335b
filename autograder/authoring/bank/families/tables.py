"""Query a list of records; import, query and sort a CSV table."""

from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Comparison
from autograder.authoring.bank.model import Arguments, Draft
from autograder.authoring.bank.stories import RECORDS, Records


def _story(dice: Random, name: str) -> Records:
    return RECORDS[name or dice.choice(list(RECORDS))]


def _query(dice: Random, link: str, match: str, side: str, bound: str, story: str = "") -> Draft:
    records, test = _story(dice, story), Comparison.of(side, bound)
    item, label, category = records.item, records.label, records.category
    number, row, table = dice.choice(records.numbers), item.code, item.codes
    sign, verb = ("==", "sont") if match == "egal" else ("!=", "ne sont pas")
    operator, how_many = (
        ("and", "les deux conditions suivantes")
        if link == "et"
        else ("or", "au moins l’une des deux conditions suivantes")
    )

    def draw(dice: Random) -> Arguments:
        return records.draw(dice, 3, 5), dice.choice(category.values), dice.choice(number.values)

    return Draft(
        parameters=f"{table}: list, {category.key}: str, seuil: int",
        returns="list",
        context=f"La liste `{table}` {records.subject}. Chaque {item} y est "
        f"décrit{item.e} par un **enregistrement** (ou p-uplet nommé), c’est-à-dire un "
        f"dictionnaire dont voici les clés.\n\n{records.legend('Clé', chr(34))}",
        task=f"renvoie, dans l’ordre de `{table}`, la liste des {label.noun.many} des {item.many} "
        f"qui remplissent {how_many} :\n\n"
        f"- {item.il}s {verb} {records.belonging} `{category.key}` ;\n"
        f"- leur {number.noun} est {test.words(number.noun)} à `seuil`.",
        docstring=f"Renvoie les {label.noun.many} des {item.many} choisi{item.e}s d’après "
        f"{category.noun.le} {link} {number.noun.le}.",
        body=[
            "selection = []",
            f"for {row} in {table}:",
            f'    if ⟦{row}["{category.key}"] {sign} {category.key} {operator} '
            f'{row}["{number.key}"] {test.sign} seuil⟧:',
            f'        selection.append(⟦{row}["{label.key}"]⟧)',
            "return selection",
        ],
        steps=[
            f"Partir d’une liste vide, et parcourir les enregistrements de `{table}`.",
            "Écrire les deux conditions, et les relier par `and` ou par `or`.",
            f"Ajouter au résultat {label.noun.le} de chaque {item} qui convient.",
        ],
        hints=[
            f'Si `{row}` est un enregistrement, `{row}["{number.key}"]` est {number.noun.son}.',
            "`and` exige les deux conditions ; `or` se contente d’une seule.",
        ],
        remark="La boucle parcourt une liste, et les crochets lisent un dictionnaire : un champ "
        f"se désigne par son nom, et non par sa position. {test.remark}",
        draw=draw,
        edges=[([], category.values[0], number.values[1])],
        shares_data=True,
    )


def _sort(dice: Random, column: str, order: str, result: str, story: str = "") -> Draft:
    records = _story(dice, story)
    item, label, category = records.item, records.label, records.category
    number, separator = records.numbers[int(column)], records.separator
    name, value = f'{item.code}["{label.key}"]', f'int({item.code}["{number.key}"])'
    what, element = f"des {label.noun.many}", name
    if result == "couples":
        what, element = f"des couples ({label.noun}, {number.noun})", f"({name}, {value})"
    reverse = order == "decroissant"
    ranking = f"par {number.noun} {order.replace('dec', 'déc')}{number.noun.e}"
    reader = f'csv.DictReader(lignes, delimiter="{separator}")'

    def lines(rows: list[dict[str, object]]) -> list[str]:
        cells = [[c.key for c in records.columns], *(row.values() for row in rows)]
        return [separator.join(map(str, row)) for row in cells]

    def draw(dice: Random) -> Arguments:
        return lines(records.draw(dice, 4, 6)), dice.choice(category.values)

    return Draft(
        parameters=f"lignes: list, {category.key}: str",
        returns="list",
        context=f"Un fichier CSV {records.subject}. Ses lignes ont été placées dans "
        "la liste de chaînes `lignes` ; la première donne les descripteurs, séparés par des "
        f"{'virgules' if separator == ',' else 'points-virgules'}.\n\n"
        f"{records.legend('Descripteur', '')}\n\n"
        f"Après `import csv`, une boucle sur `{reader}` fournit un dictionnaire par {item}, dont "
        "toutes les valeurs sont des chaînes.",
        task=f"renvoie la liste {what} des {item.many} {records.belonging} "
        f"`{category.key}`, {ranking}. En cas d’égalité, l’ordre du fichier est conservé."
        + f" Dans chaque couple, {number.noun.le} est un entier."
        * (result == "couples"),
        docstring=f"Renvoie les {item.many} de {category.noun.ce}, {ranking}.",
        body=[
            "import csv",
            "",
            f"def critere({item.code}):",
            f"    return ⟦{value}⟧",
            "",
            "table = []",
            f"for {item.code} in ⟦{reader}⟧:",
            f'    if ⟦{item.code}["{category.key}"] == {category.key}⟧:',
            f"        table.append({item.code})",
            "resultat = []",
            "# sorted compare ce que renvoie critere ; reverse=True donne l’ordre décroissant.",
            f"for {item.code} in sorted(table, key=critere, reverse=⟦{reverse}⟧):",
            f"    resultat.append(⟦{element}⟧)",
            "return resultat",
        ],
        steps=[
            f"Importer la table, en ne gardant que les {item.many} qui conviennent.",
            f"Écrire une fonction `critere` qui reçoit un enregistrement et renvoie "
            f"{number.noun.son}, converti{number.noun.e} en entier.",
            "Trier avec `sorted(table, key=critere)`, qui respecte l’ordre des ex æquo"
            + " ; `reverse=True` donne l’ordre décroissant" * reverse
            + ".",
            "Construire la liste demandée à partir de la table triée.",
        ],
        hints=[
            'Entre chaînes, `"9" > "10"` : convertissez avec `int` avant de comparer.',
            "`sorted(table, key=critere)` trie selon ce que renvoie la fonction `critere` ; "
            "`reverse=True` donne l’ordre décroissant.",
        ],
        remark="Trois temps : importer, sélectionner, trier. Sans `int`, les nombres seraient "
        'triés comme des mots, `"10"` avant `"9"`. `sorted` est stable, même avec `reverse=True` : '
        "les ex æquo restent dans l’ordre du fichier. Un fichier ouvert par `open` se lirait "
        "exactement comme la liste `lignes`.",
        draw=draw,
        edges=[(lines([]), category.values[0])],
        shares_data=True,
    )


QUERY = Pattern(
    "enregistrements",
    "Enregistrements",
    ("p-uplets", "tables"),
    (4, 6, 8),
    _query,
    core={"link": ("et", "ou"), "match": ("egal", "different"), "side": ("dessus", "dessous")},
    details={"bound": ("strict", "large")},
)
SORT = Pattern(
    "table",
    "Tables CSV",
    ("importer", "tables", "trier"),
    (6, 9, 12),
    _sort,
    core={
        "column": ("0", "1"),
        "order": ("croissant", "decroissant"),
        "result": ("noms", "couples"),
    },
)
