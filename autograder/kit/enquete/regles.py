"""Explique en français les exceptions que rencontrent les débutants."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Iterator

from ..expliquer.cas import Piege
from ..expliquer.incidents import ecrire_incident
from ..observer.observation import Incident

NOMS_DES_TYPES = {
    "bool": "un booléen",
    "int": "un nombre",
    "float": "un nombre",
    "str": "une chaîne de caractères",
    "list": "une liste",
    "tuple": "un p-uplet",
    "dict": "un dictionnaire",
    "set": "un ensemble",
}
# Ces erreurs se corrigent là où elles éclatent : inutile de chercher une autre ligne.
INCIDENTS_EVIDENTS = (
    "append-hors-liste",
    "chaine-immuable",
    "constante-mal-ecrite",
    "crochets-pour-parentheses",
    "input-dans-fonction",
    "items-oublie",
    "memoire-pleine",
    "nombre-d-arguments",
    "parentheses-oubliees",
    "programme-arrete",
    "variable-masque-fonction",
)


@dataclass(frozen=True)
class _Regle:
    """`motif` décrit « Type: message », `ligne` la ligne fautive ; `{0}` reprend un groupe.

    `{types[0]}` dit en français le type que nomme ce groupe.
    """

    motif: str
    piege: Piege
    ligne: str = ""


def _regle(motif: str, *textes: str, ligne: str = "", remedes: tuple[str, ...] = ()) -> _Regle:
    code, titre, cause, conseil, a_revoir = textes
    return _Regle(motif, Piege(code, titre, cause, conseil, a_revoir, remedes=remedes), ligne)


REGLES_DES_INCIDENTS = (
    _regle(
        r"KeyError: (.*)",
        "increment-cle-absente",
        "Modifier la valeur d’une clé qui n’existe pas encore",
        "Cette ligne part de l’ancienne valeur de la clé `{0}`, qui n’existe pas encore.",
        "Distinguez deux cas avec `in` : la clé est déjà là, ou il faut la créer.",
        "Le schéma « compter » : la première rencontre crée la clé, les suivantes la modifient.",
        ligne=r"^\s*(\w+\[(?:\w+|len\(\w+\))\])\s*(?:(?:\+=|=\s*\1\s*\+)\s*(?:1|\[\w+\])\s*$"
        r"|\.append\()",
    ),
    _regle(
        r"KeyError: (\d+)$",
        "indice-pour-cle",
        "Un numéro de position pris pour une clé",
        "Le nombre `{0}` sert ici de clé, et le dictionnaire n’a pas cette clé : on n’y lit pas "
        "par position, comme dans une liste.",
        "Entre les crochets, écrivez une clé du dictionnaire.",
        "Un dictionnaire s’interroge par clé, une liste par indice.",
    ),
    _regle(
        r"KeyError: '(.*)'$",
        "cle-mal-orthographiee",
        "Une clé mal orthographiée",
        'Cette ligne demande la clé `"{0}"`, et le dictionnaire n’a aucune clé écrite ainsi.',
        "Comparez-la aux clés de l’énoncé : accents, majuscules, pluriel. Si vous pensiez à une "
        "variable, retirez les guillemets.",
        "Deux clés ne sont égales que si tous leurs caractères le sont.",
        ligne=r"""\[\s*["']{0}["']\s*\]""",
    ),
    _regle(
        r"KeyError: (.*)",
        "cle-absente",
        "Lire une clé absente",
        "Cette ligne cherche la clé `{0}` dans un dictionnaire qui ne l’a pas.",
        "Est-ce bien la clé voulue ? Si elle peut manquer, testez d’abord sa présence avec `in`.",
        "`KeyError`, et le test `cle in dictionnaire` qui l’évite.",
    ),
    _regle(
        r"ValueError: (?:too many|not enough) values to unpack|TypeError: cannot unpack non-iter",
        "items-oublie",
        "`.items()` oublié",
        "Cette boucle attend des couples, et ce qu’elle parcourt n’en donne pas : un dictionnaire, "
        "par exemple, ne donne que ses clés.",
        "Pour obtenir les couples (clé, valeur) d’un dictionnaire, parcourez son `.items()`.",
        "Les trois parcours : `keys()`, `values()` et `items()`.",
        ligne=r"\bfor\s+\(?\w+\s*,\s*\w+\)?\s+in\s+(?!enumerate|zip|range)\w+(?:\([^()]*\))?"
        r"(?:\.(?:keys|values)\(\))?\s*(?::|if|[\]})])",
    ),
    _regle(
        r"TypeError: .*'builtin_function_or_method'",
        "parentheses-oubliees",
        "Une méthode sans ses parenthèses",
        "Une méthode est nommée sans être appelée.",
        "Ajoutez les parenthèses : `.keys()`, `.values()`, `.items()`.",
        "Appeler une méthode demande des parenthèses, même sans argument.",
        ligne=r"\.(?:keys|values|items)\b(?!\s*\()",
    ),
    _regle(
        r"TypeError: '(?:dict|list|str|int)' object is not callable",
        "parentheses-pour-crochets",
        "Des parenthèses à la place des crochets",
        "Cette ligne met des parenthèses derrière une variable qui n’est pas une fonction.",
        "Pour lire un élément, écrivez des crochets. Vérifiez aussi qu’aucune variable ne porte "
        "le nom d’une fonction (`max`, `len`, l’une des vôtres…).",
        "Les crochets lisent un élément, les parenthèses appellent une fonction.",
    ),
    _regle(
        r"TypeError: '(?:function|builtin_function_or_method)' object (?:is not subscr|does not)",
        "crochets-pour-parentheses",
        "Des crochets derrière une fonction",
        "Cette ligne met des crochets derrière le nom d’une fonction.",
        "Une fonction s’appelle avec des parenthèses ; les crochets vont derrière son résultat.",
        "Les crochets lisent un élément, les parenthèses appellent une fonction.",
    ),
    _regle(
        r"TypeError: (?:string|list|tuple) indices must be integers(?!.*float)",
        "element-pour-indice",
        "Un élément pris pour un indice",
        "Une chaîne, une liste ou un p-uplet se lit avec un indice entier ; ce qui est ici entre "
        "crochets n’en est pas un.",
        "Affichez ce qui est devant les crochets et ce qui est dedans. Dans `for x in sequence`, "
        "`x` est déjà l’élément, pas sa position.",
        "Parcours par élément et parcours par indice.",
    ),
    _regle(
        r"TypeError: (\w+)\(\) (?:missing \d+ required|takes \d+ positional)",
        "nombre-d-arguments",
        "Un appel avec le mauvais nombre d’arguments",
        "L’appel à `{0}` n’a pas autant d’arguments que cette fonction a de paramètres.",
        "Relisez la ligne `def {0}(…)` et donnez un argument par paramètre, dans l’ordre.",
        "Le prototype d’une fonction : un argument par paramètre.",
    ),
    _regle(
        r"TypeError: .*(?:'int' and 'str'|'str' and 'int'|concatenate str \(not \"int\"\)"
        r"|'str' object cannot be interpreted as an integer)",
        "texte-et-nombre",
        "Un texte pris pour un nombre",
        "Cette ligne mélange un texte (`str`) et un nombre (`int`), ou prend l’un pour l’autre.",
        "Affichez les valeurs de cette ligne : laquelle n’a pas le type que vous pensiez ?",
        "Les types `str` et `int` ; `input()` renvoie toujours un texte.",
    ),
    _regle(
        r"TypeError: .*'(?:type|function)'(?: object)? (?:is not|has no len)",
        "fonction-pour-valeur",
        "Le nom d’une fonction à la place d’une valeur",
        "Cette ligne prend une fonction, ou un type comme `list`, pour une valeur à parcourir.",
        "Est-ce bien le nom de votre variable ? Si c’est une fonction, a-t-elle été appelée ?",
        "Une fonction ne donne sa valeur que si on l’appelle.",
        ligne=r"\b(?:in|len)\b",
    ),
    _regle(
        r"TypeError: 'int' object is not iterable",
        "boucle-sur-entier",
        "Une boucle sur un entier",
        "Une boucle `for` ne peut pas parcourir un entier.",
        "Parcourez la chaîne ou la liste elle-même, ou écrivez `range(n)`.",
        "Ce que `for` sait parcourir ; le rôle de `range`.",
        ligne=r"\bfor\b",
    ),
    _regle(
        r"TypeError: '(int|float|bool)' object is not iterable",
        "element-pour-liste",
        "Un élément seul à la place d’une liste",
        "Cette ligne donne {types[0]} là où il faut une liste : `+=` et `extend` n’allongent une "
        "liste qu’avec une autre.",
        "Pour ajouter un seul élément à une liste, utilisez `append`.",
        "Ajouter un élément à une liste, ou mettre deux listes bout à bout.",
        ligne=r"\+=(?!.*\b(?:sum|min|max|list|sorted|tuple|set|join|for)\b)|\.extend\(",
    ),
    _regle(
        r"TypeError: 'tuple' object (?:does not|doesn't) support item",
        "p-uplet-immuable",
        "Modifier un p-uplet",
        "Cette ligne veut changer un élément d’un p-uplet, qui n’est pas modifiable.",
        "Est-ce bien lui qu’il fallait modifier ? Si oui, construisez-en un nouveau.",
        "Les p-uplets ne sont pas modifiables.",
    ),
    _regle(
        r"TypeError: 'str' object does not support item assignment",
        "chaine-immuable",
        "Modifier une chaîne",
        "On ne peut pas changer un caractère d’une chaîne.",
        'Construisez une nouvelle chaîne, caractère après caractère, à partir de `""`.',
        "Les chaînes ne sont pas modifiables.",
    ),
    _regle(
        r"AttributeError: '(dict|str)' object has no attribute '(append|add)'",
        "append-hors-liste",
        "`append` ailleurs que sur une liste",
        "`{1}` n’existe pas pour une valeur de type `{0}`.",
        "Une entrée de dictionnaire se crée par `d[cle] = valeur` ; une chaîne s’allonge avec `+`.",
        "Ajouter à une liste, à un dictionnaire, à une chaîne : trois écritures.",
    ),
    _regle(
        r"(?:TypeError|AttributeError): .*'NoneType'",
        "valeur-none",
        "Un calcul sur `None`",
        "Une valeur de cette ligne vaut `None`.",
        "Cherchez d’où elle vient : une valeur de départ, une fonction sans `return`, ou `append`, "
        "qui ne renvoie rien.",
        "`None`, résultat de ce qui ne renvoie rien.",
    ),
    _regle(
        r"TypeError: (?:unsupported operand type\(s\) for |')(\S+?)(?: or pow\(\))?"
        r"(?::|' not supported between instances of) '(\w+)' and '(\w+)'",
        "types-incompatibles",
        "Une opération entre deux valeurs qui ne vont pas ensemble",
        "Sur cette ligne, `{0}` porte sur {types[1]} et {types[2]} : c’est impossible.",
        "Regardez ces deux valeurs : l’une est-elle un tout, dont il ne fallait qu’un élément ?",
        "Le type de chaque valeur, et les opérations qu’il permet.",
    ),
    _regle(
        r"TypeError: can only concatenate (\w+) \(not \"(\w+)\"\)",
        "concatenation-impossible",
        "Mettre bout à bout deux valeurs de types différents",
        "Sur cette ligne, `+` veut mettre bout à bout {types[0]} et {types[1]}.",
        "Les deux côtés doivent être du même type. Un élément seul s’écrit `[x]` pour une liste, "
        "`(x,)` pour un p-uplet.",
        "La concaténation ; la liste et le p-uplet à un seul élément.",
    ),
    _regle(
        r"TypeError: (?:argument of type |object of type )?'(int|float|bool)' (?:object )?"
        r"(?:is not (?:subscriptable|iterable|a container)|has no len|does not support item)",
        "valeur-sans-elements",
        "Chercher des éléments dans une valeur qui n’en a pas",
        "Cette ligne traite {types[0]} comme une valeur qui contient des éléments.",
        "Regardez les variables de cette ligne : laquelle est déjà un élément, ou une position ?",
        "Distinguer une collection, ses éléments et leurs positions.",
    ),
    _regle(
        r"TypeError: '(\w+)' object is not subscriptable",
        "valeur-sans-indices",
        "Des crochets derrière une valeur sans positions",
        "Cette ligne met des crochets derrière {types[0]}, qui ne se lit pas par position.",
        "Parcourez cette valeur avec `for`, ou faites-en d’abord une liste.",
        "Ce qui se lit par indice : les chaînes, les listes, les p-uplets.",
    ),
    _regle(
        r"TypeError: '(\w+)' object cannot be interpreted as an integer",
        "entier-attendu",
        "Autre chose qu’un entier, là où il en faut un",
        "Cette ligne donne une valeur de type `{0}` à une fonction qui attend un entier.",
        "Fallait-il une longueur, une position, une division entière ?",
        "`range`, `pop` et `insert` attendent des entiers.",
    ),
    _regle(
        r"TypeError: (?:slice indices must be|\w+ indices must be integers.*not '?float)",
        "position-non-entiere",
        "Une position qui n’est pas un entier",
        "Entre les crochets de cette ligne, une position n’est pas un entier.",
        "Regardez sa valeur : une division par `/` ne donne jamais un entier, même `4 / 2`.",
        "Les types `int` et `float` ; la division entière.",
    ),
    _regle(
        r"TypeError: .*unhashable type: '(\w+)'",
        "cle-modifiable",
        "Une valeur modifiable prise pour clé",
        "Cette ligne prend {types[0]} pour une clé, ou pour un élément d’ensemble.",
        "Une clé est un nombre, une chaîne ou un p-uplet : est-ce la valeur que vous vouliez ?",
        "Ce qui peut servir de clé.",
    ),
    _regle(
        r"TypeError: (?:\w+\.)?(\w+)(?:\(\))? (?:takes (?:no|exactly|at)|expected .*argument)",
        "arguments-d-une-methode",
        "Une fonction de Python appelée avec les mauvais arguments",
        "`{0}` n’accepte pas les arguments que cette ligne lui donne.",
        "Comparez avec un exemple du cours : combien en faut-il, et lesquels faut-il nommer ?",
        "Ce qu’attendent les fonctions et les méthodes usuelles.",
    ),
    _regle(
        r"AttributeError: '(\w+)' object has no attribute '(\w+)'",
        "methode-inconnue",
        "Une méthode que cette valeur n’a pas",
        "Cette ligne demande `{1}` à {types[0]}, qui n’a rien de ce nom.",
        "Vérifiez l’orthographe, puis le type de ce qui est devant le point.",
        "Chaque type a ses propres méthodes.",
    ),
    _regle(
        r"ValueError: .*(?:not in (?:list|tuple)|substring not found)",
        "element-absent",
        "Chercher ou retirer un élément absent",
        "Cette ligne cherche un élément qui n’est pas, ou n’est plus, dans la séquence.",
        "Regardez cet élément et la séquence à ce moment : a-t-il la même forme que les autres ? "
        "A-t-il déjà été retiré ?",
        "`remove` et `index` exigent que l’élément soit présent.",
    ),
    _regle(
        r"ValueError: (min|max)\(\) .*empty",
        "extremum-du-vide",
        "Le plus grand ou le plus petit de rien",
        "Cette ligne appelle `{0}` sur une séquence vide.",
        "Devait-elle être vide à ce moment ? Si cela peut arriver, prévoyez ce cas avant.",
        "Toujours essayer la liste vide, la chaîne vide, le dictionnaire vide.",
    ),
    _regle(
        r"ValueError: (?:invalid literal for int|could not convert string).*: ('[^`]*')$",
        "conversion-impossible",
        "Un texte qui n’est pas un nombre",
        "Cette ligne veut convertir en nombre le texte `{0}`, qui ne s’y prête pas.",
        "D’où vient ce texte ? Est-ce bien lui qu’il fallait convertir ?",
        "Les conversions `int` et `float`.",
    ),
    _regle(
        r"ValueError: (?:too many|not enough) values to unpack|TypeError: cannot unpack non-iter",
        "depaquetage",
        "Pas autant de variables que de valeurs",
        "Cette ligne répartit une valeur entre plusieurs variables, et le compte n’y est pas.",
        "Regardez cette valeur : combien d’éléments a-t-elle ?",
        "Répartir un p-uplet entre plusieurs variables.",
    ),
    _regle(
        r"ZeroDivisionError",
        "division-par-zero",
        "Une division par zéro",
        "Le diviseur de cette ligne vaut 0.",
        "Devait-il valoir 0 à ce moment ? Si cela peut arriver, prévoyez ce cas avant.",
        "Les préconditions d’un calcul.",
    ),
    _regle(
        r"RuntimeError: dictionary (?:changed size|keys changed) during iteration",
        "dictionnaire-modifie-en-boucle",
        "Modifier un dictionnaire pendant son parcours",
        "Une clé est ajoutée ou supprimée dans le dictionnaire que la boucle parcourt.",
        "Rangez le résultat dans un autre dictionnaire, créé avant la boucle.",
        "Construire un nouveau dictionnaire plutôt que modifier celui que l’on parcourt.",
    ),
    _regle(
        r"IndexError",
        "indice-hors-limites",
        "Un indice hors des limites",
        "Cette ligne utilise une position qui n’existe pas.",
        "Les indices vont de `0` à `len(…) - 1` ; une chaîne ou une liste vide n’en a aucun.",
        "Les bornes d’un parcours, et le cas de la séquence vide.",
    ),
    _regle(
        r"NameError: name '(true|false|none|vrai|faux|Vrai|Faux)' is not defined",
        "constante-mal-ecrite",
        "`True`, `False` ou `None` mal écrit",
        "Python ne connaît pas `{0}`.",
        "Écrivez `True`, `False` ou `None` : en anglais, avec une majuscule.",
        "L’écriture des booléens et de `None`.",
    ),
    _regle(
        r"NameError: name '(\w+)' is not defined",
        "nom-inconnu",
        "Un nom que Python ne connaît pas",
        "Python ne connaît pas le nom `{0}`.",
        "Vérifiez son orthographe, et qu’il a reçu une valeur plus haut (ou que la cellule qui le "
        "définit a été exécutée).",
        "Lire un message `NameError` ; définir avant d’utiliser.",
    ),
    _regle(
        r"UnboundLocalError: .*?'(\w+)'",
        "variable-masque-fonction",
        "Une variable qui porte le nom d’une fonction",
        "Une variable s’appelle `{0}`, comme la fonction que cette ligne appelle : Python ne voit "
        "plus que la variable.",
        "Donnez un autre nom à cette variable, partout où elle sert.",
        "Un nom ne désigne qu’une chose à la fois.",
        ligne=r"(?<![\w.]){0}\s*\(",
    ),
    _regle(
        r"UnboundLocalError: .*?'(\w+)'",
        "variable-non-initialisee",
        "Une variable sans valeur de départ",
        "La variable `{0}` est lue avant d’avoir reçu une valeur dans la fonction.",
        "Donnez à `{0}` une valeur de départ dans la fonction, avant la boucle ou le test.",
        "Initialiser un accumulateur, dans la fonction et avant la boucle.",
        remedes=("variable-non-initialisee",),
    ),
    _regle(
        r"UnboundLocalError: .*?'(\w+)'",
        "variable-sans-valeur",
        "Une variable lue trop tôt",
        "Cette ligne lit `{0}`, alors qu’aucune des lignes qui lui donnent une valeur n’a encore "
        "été exécutée.",
        "Suivez cet appel : quelle ligne aurait dû passer avant celle-ci ?",
        "L’ordre des instructions compte.",
    ),
    _regle(
        r"MemoryError",
        "memoire-pleine",
        "Une valeur trop grosse pour la mémoire",
        "Cette ligne demande plus de mémoire qu’il n’en reste.",
        "Quelle valeur grandit ici ? Si c’est dans une boucle, vérifiez que celle-ci s’arrête.",
        "La terminaison d’une boucle ; la taille des données.",
    ),
    _regle(
        r"SystemExit",
        "programme-arrete",
        "Un ordre d’arrêt dans une fonction",
        "Cette ligne arrête tout le programme, et non la seule fonction.",
        "Pour quitter une fonction, utilisez `return`.",
        "`return` quitte la fonction ; `exit` quitte Python.",
    ),
    _regle(
        r"RecursionError",
        "appels-sans-fin",
        "Une fonction qui s’appelle sans fin",
        "Une fonction s’appelle elle-même sans jamais s’arrêter.",
        "Si cet appel était un essai, sortez-le de la fonction. Sinon, chaque appel doit se "
        "rapprocher d’un cas où elle s’arrête.",
        "Définir une fonction et l’appeler sont deux choses distinctes.",
    ),
    _regle(
        r"SaisieInattendue",
        "input-dans-fonction",
        "`input()` à la place d’un paramètre",
        "La fonction demande une saisie, alors qu’elle reçoit ses données par ses paramètres.",
        "Supprimez `input()` et utilisez directement les paramètres.",
        "Paramètres et `return` d’un côté, `input` et `print` de l’autre.",
    ),
    _regle(
        r"EOFError",
        "saisie-en-trop",
        "Une lecture de trop",
        "Le programme appelle `input()` alors que toutes les lignes ont été lues.",
        "Chaque appel à `input()` consomme une ligne : comptez-les sur cet exemple.",
        "Lire une entrée ligne par ligne.",
    ),
)


def piege_de_l_incident(incident: Incident) -> Piege | None:
    """Sans essai possible, la première explication qui ne prescrit rien."""
    return next((piege for piege in pieges_de_l_incident(incident) if not piege.remedes), None)


def pieges_de_l_incident(incident: Incident) -> Iterator[Piege]:
    """De la plus précise des explications à la plus générale."""
    ligne = incident.ligne.texte.partition("#")[0] if incident.ligne else ""
    for regle in REGLES_DES_INCIDENTS:
        trouve = re.match(regle.motif, ecrire_incident(incident))
        if trouve is None:
            continue
        cite = re.escape(trouve[1]) if trouve.groups() else ""
        if re.search(regle.ligne.replace("{0}", cite), ligne):
            types = [NOMS_DES_TYPES.get(g, f"une valeur de type `{g}`") for g in trouve.groups()]
            yield replace(
                regle.piege,
                cause=regle.piege.cause.format(*trouve.groups(), types=types),
                conseil=regle.piege.conseil.format(*trouve.groups()),
            )
