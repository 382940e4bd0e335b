"""Les erreurs que l’on reconnaît à leurs signes, dans n’importe quel exercice."""

from __future__ import annotations

from ..expliquer.cas import Piege

BOUCLE_SANS_FIN = Piege(
    "boucle-sans-fin",
    "Une boucle sans fin",
    "La condition d’une boucle `while` semble rester vraie pour toujours.",
    "Vérifiez que chaque tour fait avancer la variable testée, ou préférez une boucle `for`.",
    "La terminaison d’une boucle `while`.",
)
PRINT_SANS_RETURN = Piege(
    "print-sans-return",
    "`print` à la place de `return`",
    "La fonction affiche son résultat au lieu de le renvoyer : l’appel vaut donc `None`.",
    "Transmettez-le avec `return`, au lieu de l’afficher avec `print`.",
    "Afficher n’est pas renvoyer : seul `return` transmet un résultat au reste du programme.",
)
RETURN_OUBLIE = Piege(
    "return-oublie",
    "Un `return` oublié",
    "Après cette ligne, la fonction arrive à sa fin sans rencontrer de `return` : l’appel vaut "
    "donc `None`.",
    "Suivez cet appel ligne à ligne, et ajoutez le `return` qui manque.",
    "Tous les chemins d’une fonction doivent mener à un `return`.",
)
RETURN_SANS_VALEUR = Piege(
    "return-sans-valeur",
    "Un `return` sans valeur",
    "Rien ne suit ce `return` : l’appel vaut donc `None`.",
    "Écrivez la valeur à renvoyer juste après le mot `return`, sur la même ligne.",
    "Tous les chemins d’une fonction doivent mener à un résultat.",
)
RETURN_DANS_BOUCLE = Piege(
    "return-dans-boucle",
    "Un `return` qui arrête la boucle au premier tour",
    "Ce `return` met fin à la fonction dès le premier tour de la boucle.",
    "Ce que l’on ne sait qu’après avoir tout parcouru se renvoie après la boucle, aligné sur elle.",
    "`return` quitte la fonction ; l’indentation décide s’il est dans la boucle ou après.",
    remedes=("sortie-prematuree",),
)
PARAMETRE_INUTILISE = Piege(
    "parametre-inutilise",
    "Un paramètre qui ne sert pas",
    "La fonction n’utilise jamais son paramètre `{parametre}`.",
    "Relisez l’énoncé : quel rôle `{parametre}` joue-t-il dans le résultat ?",
    "Partir de la spécification : à quoi sert chaque paramètre ?",
)
TYPE_DU_RESULTAT = Piege(
    "type-du-resultat",
    "Un résultat du mauvais type",
    "La fonction renvoie {obtenu}, alors que l’énoncé demande {attendu}.",
    "Comparez les deux valeurs ci-dessus : guillemets, crochets, parenthèses, accolades.",
    "Le type du résultat fait partie de la spécification.",
)
NOMBRE_POUR_BOOLEEN = Piege(
    "nombre-pour-booleen",
    "Un nombre et un booléen confondus",
    "La fonction renvoie {obtenu}, alors que l’énoncé demande {attendu}.",
    "Un booléen s’écrit `True` ou `False` ; `1` et `0` sont des nombres.",
    "Le type du résultat fait partie de la spécification.",
)
DONNEE_ECRASEE = Piege(
    "donnee-ecrasee",
    "Une table du notebook remplacée par une autre valeur",
    "Cette ligne lit dans la variable `{nom}` du notebook, qui vaut maintenant `{valeur}` : une "
    "affectation ou une boucle `for` a dû réutiliser ce nom.",
    "Renommez cette variable-là, puis exécutez de nouveau la cellule qui crée `{nom}`.",
    "Un nom ne désigne qu’une chose à la fois ; une variable de boucle survit à sa boucle.",
)
RIEN_D_AFFICHE = Piege(
    "rien-d-affiche",
    "Un programme qui n’affiche rien",
    "Aucun `print` ne s’exécute : rien ne s’affiche, dans aucun essai.",
    "Affichez la réponse. Si un `print` est déjà écrit, cherchez pourquoi il n’est pas atteint.",
    "Une fonction renvoie ; un programme complet lit et affiche.",
)
ARGUMENT_MODIFIE = Piege(
    "argument-modifie",
    "Un argument modifié",
    "La fonction modifie la liste ou le dictionnaire qu’elle reçoit : celui qui l’appelle ne "
    "retrouve pas ses données.",
    "Lisez-le sans y toucher, ou travaillez sur une copie faite par `.copy()` (`b = a` ne copie "
    "rien).",
    "Un dictionnaire passé en argument est partagé, pas copié.",
)
RETURN_SANS_PRINT = Piege(
    "return-sans-print",
    "`return` à la place de `print`",
    "Le programme renvoie sa réponse au lieu de l’afficher.",
    "Ici, la réponse est ce qui s’affiche : utilisez `print`.",
    "Une fonction renvoie ; un programme complet lit et affiche.",
)
BOUCLE_QUITTEE = Piege(
    "boucle-quittee-au-premier-tour",
    "Une boucle quittée dès son premier tour",
    "La boucle ne dépasse jamais son premier tour : ici, c’est cette ligne qui l’arrête.",
    "Peut-on déjà conclure à ce moment ? Relisez la condition qui mène à cette ligne.",
    "`return` quitte la fonction, `break` quitte la boucle.",
)
