"""Count the words of a list, or group them, by something that they have in common."""

from dataclasses import dataclass
from random import Random

from autograder.authoring.bank.family import Pattern
from autograder.authoring.bank.french import Comparison, Noun, capital
from autograder.authoring.bank.model import Arguments, Draft, Slip, early_return, reversed_test
from autograder.authoring.bank.stories import WORDS

_LENGTH = Noun("longueur", feminine=True)


@dataclass(frozen=True)
class _Key:
    noun: Noun
    variable: str
    expression: str
    # Follows « les mots ».
    sharing: str
    hint: str


_KEYS = {
    "initiale": _Key(
        Noun("initiale", feminine=True),
        "initiale",
        "{}[0]",
        "qui commencent par cette lettre",
        "Le premier caractère d’une chaîne a pour indice 0.",
    ),
    "finale": _Key(
        Noun("dernière lettre", feminine=True),
        "finale",
        "{}[-1]",
        "qui se terminent par cette lettre",
        "Le dernier caractère d’une chaîne a pour indice `-1`.",
    ),
    "longueur": _Key(
        _LENGTH,
        "longueur",
        "len({})",
        "qui ont cette longueur",
        "`len` donne la longueur d’une chaîne, et un entier peut servir de clé.",
    ),
}


def _count(dice: Random, by: str, side: str, bound: str, style: str = "in") -> Draft:
    story, test = dice.choice(WORDS), Comparison.of(side, bound)
    words, item = story.variable, story.item
    if by == "mot":
        key, lines, hints = item.code, [], []
        task = f"à chaque {item} son nombre d’apparitions dans la liste."
        docstring = f"Renvoie le nombre d’apparitions de chaque {item}."
        as_key = f"Chaque {item} sert de clé."
    else:
        chosen = _KEYS[by]
        key, hints = chosen.variable, [chosen.hint]
        lines = [f"{key} = ⟦{chosen.expression.format(item.code)}⟧"]
        task = (
            f"à chaque {chosen.noun} rencontrée le nombre {item.de} {chosen.sharing}, répétitions "
            "comprises."
        )
        docstring = f"Renvoie le nombre {item.de} pour chaque {chosen.noun}."
        as_key = f"{capital(chosen.noun.le)} de chaque {item} sert de clé."
    if style == "get":
        lines += [f"compte[{key}] = ⟦compte.get({key}, 0) + 1⟧"]
        task += " Aucun `if` n’est utile, car `d.get(cle, 0)` vaut `d[cle]` si la clé "
        task += "existe, et `0` sinon."
        last_step = "Lire le compte de cette clé avec `get`, lui ajouter 1 et ranger le résultat."
    else:
        lines += [f"if ⟦{key} in compte⟧:", f"    compte[{key}] = ⟦compte[{key}] + 1⟧"]
        lines += ["else:", f"    compte[{key}] = ⟦1⟧"]
        last_step = "Si la clé est déjà présente, augmenter sa valeur ; sinon, créer l’entrée."
    filtered = side != "tous"
    if filtered:
        lines = [f"if ⟦len({item.code}) {test.sign} seuil⟧:", *(f"    {line}" for line in lines)]
        task += (
            f" Seul{item.e}s comptent les {item.many} dont la longueur est {test.words(_LENGTH)} à "
            f"`seuil` : les autres ne créent aucune clé."
        )
    walk = f"Parcourir `{words}`" + f", en écartant les {item.many} à ne pas compter" * filtered

    def draw(dice: Random) -> Arguments:
        return (story.draw(dice), dice.randint(3, 6))[: 1 + filtered]

    return Draft(
        parameters=f"{words}: list" + ", seuil: int" * filtered,
        returns="dict",
        context=story.context,
        task=f"renvoie un dictionnaire associant {task}",
        docstring=docstring,
        body=[
            "compte = ⟦{}⟧",
            f"for {item.code} in {words}:",
            *(f"    {line}" for line in lines),
            "return compte",
        ],
        steps=["Partir d’un dictionnaire vide.", f"{walk}. {as_key}", last_step],
        hints=[*hints, "Que doit valoir le compte d’une clé rencontrée pour la première fois ?"],
        remark="C’est le schéma **compter** : la première rencontre crée l’entrée et compte déjà "
        "pour 1, les suivantes l’augmentent. "
        + (
            "`get` réunit ces deux cas en une ligne ; il lit le dictionnaire sans le modifier."
            if style == "get"
            else "Le dictionnaire est créé avant la boucle, et renvoyé après elle."
        ),
        draw=draw,
        edges=[([], 4)[: 1 + filtered]],
        slips=[
            Slip(
                f"compte[{key}] = 1", f"compte[{key}] = 0", "La première rencontre compte pour 1."
            ),
            Slip(
                f"= compte[{key}] + 1",
                "= +1",
                "`= +1` range la valeur 1, sans rien ajouter au compte précédent.",
            ),
        ],
        spare_slips=[
            early_return("compte"),
            reversed_test(f"len({item.code})", test.sign, "seuil"),
        ],
        shares_data=filtered,
        requires=".get" * (style == "get"),
    )


def _group(dice: Random, by: str, kept: str) -> Draft:
    story, key = dice.choice(WORDS), _KEYS[by]
    words, item = story.variable, story.item
    group, word = f"groupes[{key.variable}]", item.code
    loop = [f"for {word} in {words}:"]
    add = [f"    {group}.append(⟦{word}⟧)"]
    members = f"des {item.many} {key.sharing}"
    order = f"Chaque liste suit l’ordre de `{words}`"
    if kept == "indices":
        loop = [f"for i in range(len({words})):", f"    {word} = {words}[i]"]
        add = [f"    {group}.append(⟦i⟧)"]
        members = f"des indices, dans `{words}`, {members}"
        order = "Dans chaque liste, les indices vont en croissant."
        last_step = "Dans tous les cas, ajouter l’indice à la liste de cette clé."
    elif kept == "uniques":
        add = [f"    if ⟦{word} not in {group}⟧:", f"    {add[0]}"]
        order += f", mais {item.un} n’y figure qu’une fois, à sa première apparition."
        last_step = (
            f"Ajouter {item.le} à la liste de cette clé, à moins qu’{item.il} n’y soit déjà."
        )
    else:
        order += " et garde les répétitions."
        last_step = f"Dans tous les cas, ajouter {item.le} à la liste de cette clé."
    added = "i" if kept == "indices" else word
    return Draft(
        parameters=f"{words}: list",
        returns="dict",
        context=story.context,
        task=f"renvoie un dictionnaire associant à chaque {key.noun} rencontrée la liste "
        f"{members}. {order}",
        docstring=f"Regroupe les {'indices des ' * (kept == 'indices')}{item.many} par {key.noun}.",
        body=[
            "groupes = {}",
            *loop,
            f"    {key.variable} = ⟦{key.expression.format(word)}⟧",
            f"    if ⟦{key.variable} not in groupes⟧:",
            f"        {group} = ⟦[]⟧",
            *add,
            "return groupes",
        ],
        steps=[
            f"Partir d’un dictionnaire vide, et parcourir {'les indices de ' * (added == 'i')}"
            f"`{words}`.",
            f"Si {key.noun.le} {item.du} n’est pas encore une clé, lui associer une liste vide.",
            last_step,
        ],
        hints=[key.hint, "Chaque valeur est une liste : il faut la créer avant de l’allonger."],
        remark="C’est le schéma **regrouper** : une clé nouvelle reçoit une liste vide, que "
        "`append` allonge ensuite sur place. On n’affecte pas le résultat d’`append`, qui vaut "
        "`None`.",
        draw=lambda dice: (story.draw(dice),),
        edges=[([],)],
        slips=[
            Slip(
                f"{group}.append({added})",
                f"{group} = [{added}]",
                "L’affectation remplace toute la liste, alors qu’`append` l’allonge.",
            ),
            Slip(
                f"if {key.variable} not in groupes",
                f"if {word} not in groupes",
                f"Les clés ne sont pas les {item.many} : ce test était toujours vrai, et la liste "
                "repartait de zéro à chaque tour.",
            ),
        ],
        spare_slips=[
            early_return("groupes"),
            Slip(
                f".append({added})",
                f".append({key.variable})",
                f"{capital(key.noun.le)} sert de clé : ce n’est pas elle qu’il faut ranger.",
            ),
        ],
    )


COUNT = Pattern(
    "compter",
    "Compter",
    ("construire", "parcours"),
    (4, 6, 8),
    _count,
    core={"by": ("mot", *_KEYS), "side": ("dessus", "dessous")},
    details={"bound": ("strict", "large")},
    twists=dict.fromkeys(_KEYS, 1),
)
GROUP = Pattern(
    "regrouper",
    "Regrouper",
    ("construire", "parcours"),
    (4, 6, 8),
    _group,
    core={"by": tuple(_KEYS), "kept": ("tous", "uniques", "indices")},
    twists={"uniques": 1, "indices": 1},
)
