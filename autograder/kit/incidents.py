"""Explique en français les exceptions que rencontrent les débutants."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .cas import Piege
from .observation import Incident

_SENS_DES_EXCEPTIONS = {
    "AssertionError": "une assertion est fausse",
    "AttributeError": "cette méthode n’existe pas pour ce type de valeur",
    "EOFError": "il n’y a plus de ligne à lire",
    "FileNotFoundError": "un fichier est introuvable",
    "ImportError": "une importation a échoué",
    "IndentationError": "une ligne est mal indentée",
    "IndexError": "un indice est hors des limites",
    "KeyError": "une clé est absente du dictionnaire",
    "MemoryError": "la mémoire est pleine",
    "ModuleNotFoundError": "un module est introuvable",
    "NameError": "un nom n’est pas défini",
    "PermissionError": "cet accès est interdit",
    "RecursionError": "les appels s’enchaînent sans fin",
    "SaisieInattendue": "un appel à `input()` attend une saisie",
    "SyntaxError": "Python ne comprend pas une ligne",
    "SystemExit": "le programme a demandé à s’arrêter",
    "TabError": "l’indentation mélange espaces et tabulations",
    "TypeError": "une opération ne convient pas au type d’une valeur",
    "UnboundLocalError": "une variable est lue avant d’avoir une valeur",
    "ValueError": "une valeur ne convient pas",
    "ZeroDivisionError": "il y a une division par zéro",
}


@dataclass(frozen=True)
class _Regle:
    """`motif` décrit « Type: message », `ligne` la ligne fautive ; `{0}` reprend un groupe."""

    motif: str
    piege: Piege
    ligne: str = ""


def _regle(motif: str, *textes: str, ligne: str = "") -> _Regle:
    code, titre, cause, conseil, a_revoir = textes
    return _Regle(motif, Piege(code, titre, cause, conseil, a_revoir), ligne)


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
        r"ValueError: (?:too many|not enough) values to unpack",
        "items-oublie",
        "`.items()` oublié",
        "Cette boucle attend des couples, mais parcourir un dictionnaire ne donne que ses clés.",
        "Pour obtenir les couples (clé, valeur) d’un dictionnaire, parcourez son `.items()`.",
        "Les trois parcours : `keys()`, `values()` et `items()`.",
        ligne=r"\bfor\s+\(?\w+\s*,\s*\w+\)?\s+in\s+\w+(?:\.(?:keys|values)\(\))?\s*(?::|if|[\]}])",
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
        r"TypeError: (?:string|list|tuple) indices must be integers",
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
        r"TypeError: 'int' object is not iterable",
        "boucle-sur-entier",
        "Une boucle sur un entier",
        "Une boucle `for` ne peut pas parcourir un entier.",
        "Parcourez la chaîne ou la liste elle-même, ou écrivez `range(n)`.",
        "Ce que `for` sait parcourir ; le rôle de `range`.",
        ligne=r"\bfor\b",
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
    ),
    _regle(
        r"RecursionError",
        "appels-sans-fin",
        "Une fonction qui s’appelle sans fin",
        "Une fonction s’appelle elle-même sans jamais s’arrêter.",
        "Si cet appel était un essai, sortez-le de la fonction en supprimant son indentation.",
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


def nommer_incident(incident: Incident) -> str:
    """`KeyError` (une clé est absente du dictionnaire)."""
    sens = _SENS_DES_EXCEPTIONS.get(incident.nature)
    return f"`{incident.nature}` ({sens})" if sens else f"`{incident.nature}`"


def ecrire_incident(incident: Incident) -> str:
    """L’exception, comme Python l’écrit."""
    return f"{incident.nature}: {incident.detail}" if incident.detail else incident.nature


def piege_de_l_incident(incident: Incident) -> Piege | None:
    ligne = incident.ligne.texte.partition("#")[0] if incident.ligne else ""
    for regle in REGLES_DES_INCIDENTS:
        trouve = re.match(regle.motif, ecrire_incident(incident))
        if trouve is None:
            continue
        cite = re.escape(trouve[1]) if trouve.groups() else ""
        if re.search(regle.ligne.replace("{0}", cite), ligne):
            return replace(
                regle.piege,
                cause=regle.piege.cause.format(*trouve.groups()),
                conseil=regle.piege.conseil.format(*trouve.groups()),
            )
    return None
