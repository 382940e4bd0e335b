"""Les fautes que révèle une retouche. `{extrait}` cite l’élève ; la réparation reste tue."""

from __future__ import annotations

from ..expliquer.cas import Piege

_LIRE_UNE_CONDITION = "Évaluer une condition à la main, sur un exemple."
_BORNES_D_UN_PARCOURS = "Les bornes d’un parcours : le premier indice, le dernier, celui de trop."
_ROLE_DE_L_INDENTATION = "L’indentation décide de ce qui est dans une boucle ou dans un test."
_TROIS_TEMPS = "Les trois temps d’un accumulateur : initialiser, mettre à jour, renvoyer."

CAS_D_EGALITE = Piege(
    "cas-d-egalite",
    "Le cas d’égalité mal traité",
    "La comparaison `{extrait}` se trompe quand ses deux côtés sont égaux.",
    "Dans cet exemple, repérez le moment où ils le sont : que devrait-il se passer alors ?",
    "Inégalité stricte ou large : toujours essayer le cas d’égalité.",
)
SENS_DE_COMPARAISON = Piege(
    "sens-de-comparaison",
    "Une comparaison à l’envers",
    "La comparaison `{extrait}` est dans le mauvais sens.",
    "Dites en français quand elle doit être vraie, puis relisez-la avec les valeurs de l’exemple.",
    _LIRE_UNE_CONDITION,
)
AUTRE_COMPARAISON = Piege(
    "autre-comparaison",
    "Une comparaison mal choisie",
    "L’opérateur de la comparaison `{extrait}` ne pose pas la bonne question.",
    "Dites en français quand elle doit être vraie, puis relisez-la avec les valeurs de l’exemple.",
    _LIRE_UNE_CONDITION,
)
CONDITION_CONTRAIRE = Piege(
    "condition-contraire",
    "Une condition qui dit le contraire",
    "La condition `{extrait}` est vraie quand il la faudrait fausse, et inversement.",
    "Calculez-la sur cet exemple, et regardez quelles lignes s’exécutent ensuite.",
    _LIRE_UNE_CONDITION,
)
CONDITION_COMPOSEE = Piege(
    "condition-composee",
    "Des conditions mal combinées",
    "Les conditions de `{extrait}` ne sont pas combinées comme il faut.",
    "Calculez chacune sur cet exemple. Les faut-il toutes à la fois ? Une seule suffit-elle ?",
    "Les tables de `and` et de `or`.",
)
CONDITION_EN_TROP = Piege(
    "condition-en-trop",
    "Une condition en trop",
    "La condition `{extrait}` change ici la décision, alors qu’elle ne le devrait pas.",
    "Calculez-la sur cet exemple : l’énoncé demande-t-il ce test ?",
    _LIRE_UNE_CONDITION,
)
COMPARAISON_INCOMPLETE = Piege(
    "comparaison-incomplete",
    "Une comparaison écrite à moitié",
    "Dans `{extrait}`, une des valeurs n’est comparée à rien : Python la lit seule, comme une "
    "condition.",
    "De chaque côté de `or` ou de `and`, écrivez une comparaison entière.",
    "`or` et `and` relient des conditions, pas des valeurs.",
)
MAUVAISE_OPERATION = Piege(
    "mauvaise-operation",
    "Une opération pour une autre",
    "L’opération de `{extrait}` n’est pas celle qu’il faut.",
    "Faites ce calcul à la main sur l’exemple, et comparez avec ce que trouve Python.",
    "Les opérateurs `+`, `-`, `*`, `/`, `//`, `%` et `**`.",
)
ORDRE_DES_VALEURS = Piege(
    "ordre-des-valeurs",
    "Deux valeurs interverties",
    "Dans `{extrait}`, les valeurs ne sont pas dans le bon ordre.",
    "Notez le rôle de chacune : laquelle doit venir en premier ?",
    "L’ordre des arguments, des opérandes et des éléments d’un p-uplet.",
)
TERME_EN_TROP = Piege(
    "terme-en-trop",
    "Un calcul en trop",
    "`{extrait}` fait une opération de trop.",
    "Calculez cette expression morceau par morceau : à quel moment s’écarte-t-elle du but ?",
    "Évaluer une expression pas à pas.",
)
BORNE_DECALEE = Piege(
    "borne-decalee",
    "Un parcours qui commence ou finit au mauvais endroit",
    "`{extrait}` ne commence pas, ou ne s’arrête pas, au bon endroit.",
    "Écrivez toutes les positions parcourues sur cet exemple : la borne de fin est exclue.",
    _BORNES_D_UN_PARCOURS,
)
MAUVAISE_POSITION = Piege(
    "mauvaise-position",
    "Un élément pris à la mauvaise position",
    "`{extrait}` ne désigne pas le bon élément.",
    "Sur cet exemple, notez la position utilisée et l’élément qui s’y trouve : on compte dès 0.",
    _BORNES_D_UN_PARCOURS,
)
DECALAGE_DE_UN = Piege(
    "decalage-de-un",
    "Un décalage de 1",
    "Sur cette ligne, `{extrait}` est trop grand ou trop petit de 1.",
    "Calculez sa valeur sur cet exemple, et comparez-la à celle qu’il faudrait.",
    "Compter à partir de 0 ou de 1 ; essayer le plus petit cas.",
)
MAUVAISE_CONSTANTE = Piege(
    "mauvaise-constante",
    "Une valeur fixe qui n’est pas la bonne",
    "Sur cette ligne, la valeur `{extrait}` n’est pas la bonne.",
    "Relisez l’énoncé : que faut-il ici, dans le cas de cet exemple ?",
    "Justifier chaque constante d’un programme par l’énoncé.",
)
VALEUR_DE_DEPART = Piege(
    "valeur-de-depart",
    "Une mauvaise valeur de départ",
    "`{extrait}` ne donne pas à cette variable la bonne valeur de départ.",
    "Que doit-elle valoir tant que rien n’a été parcouru ? Regardez le premier tour de boucle.",
    _TROIS_TEMPS,
)
TYPE_DE_DEPART = Piege(
    "type-de-depart",
    "Une valeur de départ du mauvais type",
    "`{extrait}` ne crée pas le type de valeur dont la suite a besoin.",
    "Regardez comment cette variable sert ensuite : est-ce un nombre, une chaîne, une liste, un "
    "dictionnaire ?",
    'Les valeurs vides : `0`, `""`, `[]`, `{}`.',
)
VALEUR_RENVOYEE = Piege(
    "valeur-renvoyee",
    "Un `return` qui ne renvoie pas la bonne valeur",
    "`{extrait}` ne renvoie pas ce que l’énoncé demande dans ce cas.",
    "Dans quelle situation arrive-t-on à cette ligne ? Relisez ce que l’énoncé prévoit alors.",
    "Associer à chaque `return` un cas de la spécification.",
)
MAUVAISE_VARIABLE = Piege(
    "mauvaise-variable",
    "Une variable pour une autre",
    "Sur cette ligne, `{extrait}` n’est pas la variable qu’il faut.",
    "Dites en français ce que contient chaque variable à ce moment : de laquelle a-t-on besoin ?",
    "Donner à chaque variable un rôle, et un nom qui le dit.",
)
GUILLEMETS = Piege(
    "guillemets",
    "Un texte et une variable confondus",
    "Avec `{extrait}`, cette ligne confond un nom et le texte qui s’écrit de même.",
    "Entre guillemets, c’est un texte, pris tel quel ; sans guillemets, Python cherche la valeur.",
    "Un nom de variable s’écrit sans guillemets.",
)
ELEMENT_OU_POSITION = Piege(
    "element-ou-position",
    "Un élément confondu avec sa position ou sa clé",
    "Avec `{extrait}`, cette ligne confond une position (ou une clé) et la valeur qui s’y trouve.",
    "Regardez ce que vaut cette expression sur l’exemple : est-ce ce dont la ligne a besoin ?",
    "Distinguer `i` et `liste[i]`, `cle` et `dictionnaire[cle]`.",
)
TOUT_POUR_PARTIE = Piege(
    "tout-pour-partie",
    "Le tout à la place d’une partie",
    "`{extrait}` travaille sur une valeur entière, là où seule une partie (ou sa taille) compte.",
    "Regardez ce que contient cette valeur sur l’exemple : qu’est-ce qui doit servir ici ?",
    "Accéder à un élément d’un p-uplet, d’une liste ou d’un dictionnaire.",
)
PARTIE_POUR_TOUT = Piege(
    "partie-pour-tout",
    "Une partie à la place du tout",
    "`{extrait}` ne prend qu’une partie d’une valeur, là où il la faut entière.",
    "Regardez ce que vaut cette expression sur l’exemple : qu’est-ce qui se perd ?",
    "Accéder à un élément d’un p-uplet, d’une liste ou d’un dictionnaire.",
)
MAUVAISE_FONCTION = Piege(
    "mauvaise-fonction",
    "Une fonction ou une méthode pour une autre",
    "`{extrait}` n’appelle pas la fonction ou la méthode qui convient ici.",
    "Essayez cet appel seul dans une cellule, sur un petit exemple : fait-il ce que vous pensez ?",
    "Ce que font, et ce que renvoient, les fonctions et les méthodes usuelles.",
)
APPEL_NON_FAIT = Piege(
    "parentheses-oubliees",
    "Une méthode sans ses parenthèses",
    "`{extrait}` nomme une méthode sans l’appeler.",
    "Un appel s’écrit avec des parenthèses, même sans argument.",
    "Appeler une méthode demande des parenthèses, même sans argument.",
)
ORDRE_DU_RESULTAT = Piege(
    "ordre-du-resultat",
    "Des éléments dans le mauvais ordre",
    "`{extrait}` ne donne pas les éléments dans l’ordre qu’il faut.",
    "Comparez l’ordre attendu et l’ordre obtenu : dans quel sens, et selon quel critère ?",
    "Trier et parcourir : le sens, le critère.",
)
FORME_DE_LA_VALEUR = Piege(
    "forme-de-la-valeur",
    "Une valeur qui n’a pas la bonne forme",
    "Sur cette ligne, `{extrait}` n’a pas le type qu’il faut.",
    "Faut-il ici un élément seul, une liste, un p-uplet, un texte, un nombre ?",
    "Le type de chaque valeur ; les conversions.",
)
ELEMENT_POUR_LISTE = Piege(
    "element-pour-liste",
    "Un élément seul à la place d’une liste",
    "`{extrait}` est un seul élément, mais `+` et `+=` mettent bout à bout deux listes : un texte "
    "ou un p-uplet ajouté par `+=` est découpé en morceaux.",
    "Pour ajouter un seul élément à une liste, utilisez `append`.",
    "Ajouter un élément à une liste, ou mettre deux listes bout à bout.",
)
RESULTAT_NON_AFFICHE = Piege(
    "rien-d-affiche",
    "Un programme qui n’affiche rien",
    "`{extrait}` calcule la réponse, mais cette ligne ne l’affiche pas.",
    "Dans une fonction, une valeur ne s’affiche jamais toute seule : il faut `print`.",
    "Une fonction renvoie ; un programme complet lit et affiche.",
)
MAUVAIS_PARCOURS = Piege(
    "mauvais-parcours",
    "Une boucle qui ne parcourt pas ce qu’il faut",
    "Parcourir `{extrait}` ne donne pas à la boucle les valeurs dont elle se sert.",
    "Regardez ce que vaut la variable de boucle : un élément, une position, une clé, une valeur ?",
    "Parcours par élément, par indice, par clé, par valeur.",
)
MODIFIEE_EN_BOUCLE = Piege(
    "liste-modifiee-en-boucle",
    "Modifier une liste pendant son parcours",
    "La boucle parcourt `{extrait}` et la modifie en même temps : elle saute ou répète des "
    "éléments.",
    "Rangez le résultat dans une autre liste, créée avant la boucle.",
    "Construire une nouvelle liste plutôt que modifier celle que l’on parcourt.",
)
COPIE_OUBLIEE = Piege(
    "copie-oubliee",
    "Deux noms pour le même objet",
    "`{extrait}` ne copie rien : modifier la valeur sous un nom la modifie aussi sous l’autre.",
    "Faites une vraie copie avant de la modifier.",
    "Une affectation partage une liste ou un dictionnaire ; elle ne les copie pas.",
)
RESULTAT_NONE = Piege(
    "methode-sans-resultat",
    "Le résultat d’une méthode qui ne renvoie rien",
    "`{extrait}` modifie la valeur sur place et renvoie `None` : c’est ce `None` qui sert ici.",
    "Écrivez cet appel seul sur sa ligne, puis servez-vous de la variable.",
    "`sort`, `reverse` et `append` modifient une liste et ne renvoient rien.",
)
RESULTAT_PERDU = Piege(
    "resultat-perdu",
    "Un résultat calculé, puis perdu",
    "`{extrait}` calcule une nouvelle valeur, que cette ligne ne garde nulle part.",
    "Un résultat que l’on ne range pas dans une variable, et que l’on ne renvoie pas, est perdu.",
    "Distinguer ce qui modifie une valeur et ce qui en renvoie une nouvelle.",
)
COMPARAISON_POUR_AFFECTATION = Piege(
    "comparaison-pour-affectation",
    "Une comparaison à la place d’une affectation",
    "`{extrait}` compare deux valeurs : cette ligne ne range rien.",
    "Le double signe égal pose une question ; il ne modifie jamais une variable.",
    "`=` affecte, `==` compare.",
)
VALEUR_ECRASEE = Piege(
    "valeur-ecrasee",
    "Une valeur remplacée au lieu d’être complétée",
    "`{extrait}` remplace l’ancienne valeur, alors qu’il fallait en tenir compte.",
    "Suivez cette valeur d’un passage à l’autre : que reste-t-il des précédents ?",
    _TROIS_TEMPS,
)
VALEUR_CUMULEE = Piege(
    "valeur-cumulee",
    "Une valeur cumulée au lieu d’être remplacée",
    "`{extrait}` part de l’ancienne valeur, alors qu’il fallait l’oublier.",
    "Suivez cette valeur d’un passage à l’autre : que doit-elle représenter ?",
    _TROIS_TEMPS,
)
ECHANGE_MANQUE = Piege(
    "echange-manque",
    "Un échange qui perd une valeur",
    "`{extrait}` efface une valeur dont la ligne suivante a encore besoin.",
    "Pour échanger deux valeurs, mettez d’abord l’une d’elles à l’abri.",
    "Échanger le contenu de deux variables.",
)
TROP_INDENTEE = Piege(
    "ligne-trop-indentee",
    "Une ligne trop indentée",
    "`{extrait}` dépend d’une boucle ou d’un test dont elle ne devrait pas dépendre.",
    "Quand cette ligne doit-elle s’exécuter, et combien de fois ? Son indentation en décide.",
    _ROLE_DE_L_INDENTATION,
)
PAS_ASSEZ_INDENTEE = Piege(
    "ligne-pas-assez-indentee",
    "Une ligne restée hors de son bloc",
    "`{extrait}` est en dehors de la boucle ou du test dont elle devrait dépendre.",
    "Quand cette ligne doit-elle s’exécuter, et combien de fois ? Son indentation en décide.",
    _ROLE_DE_L_INDENTATION,
)
LIGNE_TROP_TARD = Piege(
    "ligne-trop-tard",
    "Une ligne qui vient trop tard",
    "`{extrait}` s’exécute trop tard : le bloc qui la précède devrait passer après.",
    "Suivez les variables de ce bloc et de cette ligne : lequel a besoin de l’autre ?",
    "L’ordre des instructions compte.",
)
LIGNE_TROP_TOT = Piege(
    "ligne-trop-tot",
    "Une ligne qui vient trop tôt",
    "`{extrait}` s’exécute trop tôt : l’instruction qui la suit devrait passer avant.",
    "Suivez les variables de ces deux instructions : laquelle a besoin de l’autre ?",
    "L’ordre des instructions compte.",
)
LIGNE_EN_TROP = Piege(
    "ligne-en-trop",
    "Une instruction en trop",
    "`{extrait}` s’exécute ici, et fausse le résultat.",
    "Regardez ce que cette instruction change sur l’exemple : l’énoncé le demande-t-il ?",
    "Justifier chaque ligne d’un programme par l’énoncé.",
)
SORTIE_PREMATUREE = Piege(
    "sortie-prematuree",
    "Une boucle quittée trop tôt",
    "`{extrait}` arrête la boucle, alors qu’il restait des éléments à examiner.",
    "Un élément qui ne convient pas ne dit rien des suivants : concluez après la boucle.",
    "`return` quitte la fonction, `break` quitte la boucle.",
)
SORTIE_OUBLIEE = Piege(
    "sortie-oubliee",
    "Une boucle qui continue trop longtemps",
    "Après `{extrait}`, la boucle continue alors qu’elle devrait s’arrêter.",
    "Regardez ce que les tours suivants font du résultat déjà trouvé.",
    "Arrêter une recherche dès que l’on a trouvé.",
)
MAUVAIS_BLOC = Piege(
    "mauvais-bloc",
    "`if`, `elif` et `while` confondus",
    "Le mot-clé qui ouvre `{extrait}` ne convient pas.",
    "Ce test doit-il se faire une fois ou se répéter ? Toujours, ou si le précédent est faux ?",
    "`if` teste une fois, `while` répète, `elif` dépend du test précédent.",
)
MISE_A_JOUR_OUBLIEE = Piege(
    "mise-a-jour-oubliee",
    "Une variable qui n’est pas mise à jour",
    "Une variable de la condition `{extrait}` n’est pas mise à jour quand il le faudrait.",
    "Suivez chacune de ses variables d’un tour à l’autre : laquelle devrait changer ?",
    _TROIS_TEMPS,
)
TEST_OUBLIE = Piege(
    "test-oublie",
    "Un test qui manque",
    "`{extrait}` s’exécute sans que l’on ait regardé si l’élément est déjà présent.",
    "Distinguez deux cas : l’élément est là, ou il n’y est pas.",
    "Tester la présence d’un élément avec `in`.",
)
CAS_VIDE = Piege(
    "cas-vide",
    "Le cas vide oublié",
    "Dans cet essai, {vide}, et {effet}.",
    "Que doit répondre la fonction dans ce cas ? Prévoyez-le avant cette ligne.",
    "Toujours essayer la liste vide, la chaîne vide, le dictionnaire vide.",
)
COMPARAISON_DE_TYPES = Piege(
    "comparaison-de-types",
    "Une comparaison entre deux valeurs qui ne peuvent pas être égales",
    "`{extrait}` compare {gauche} et {droite}, qui ne sont jamais égaux : sa réponse est toujours "
    "la même.",
    "Regardez ces deux valeurs sur l’exemple. Quelle question vouliez-vous poser ?",
    "`==` compare deux valeurs ; `in` cherche un élément ; les crochets en lisent un.",
)
TEST_DE_NONE = Piege(
    "test-de-none-oublie",
    "Une comparaison avec une valeur qui vaut encore `None`",
    "`{extrait}` est calculée alors qu’un de ses côtés vaut encore `None`, qui n’est ni plus grand "
    "ni plus petit qu’un nombre.",
    "Que doit-il se passer la première fois ? Testez ce cas avec `is None`, avant de comparer.",
    "`None` signale qu’il n’y a pas encore de valeur.",
)
NOM_ETRANGER = Piege(
    "variable-globale",
    "Une variable du notebook lue à la place d’une autre",
    "`{extrait}` n’est ni un paramètre ni une variable de cette fonction : Python lit la valeur "
    "qu’une autre cellule a laissée sous ce nom.",
    "De quelle valeur cette ligne a-t-elle besoin ? Tirez-la des paramètres de la fonction.",
    "Une fonction travaille sur ses paramètres, pas sur les variables du notebook.",
)
MAUVAISE_VALEUR = Piege(
    "mauvaise-valeur",
    "Une valeur pour une autre",
    "Sur cette ligne, `{extrait}` n’est pas la valeur dont le programme a besoin.",
    "Calculez-la sur cet exemple, puis dites en français ce qu’il faudrait à cet endroit.",
    "Évaluer une expression pas à pas.",
)
SANS_VALEUR_DE_DEPART = Piege(
    "variable-non-initialisee",
    "Une variable sans valeur de départ",
    "`{extrait}` sert ici sans avoir reçu de valeur de départ dans la fonction.",
    "Donnez-lui cette valeur dans la fonction, avant la boucle ou le test.",
    _TROIS_TEMPS,
)
ELSE_MAL_ALIGNE = Piege(
    "else-mal-aligne",
    "Un `else` aligné sur la mauvaise ligne",
    "Le `else` qui mène à `{extrait}` ne dépend pas de la bonne ligne : un `else` se rattache à "
    "la ligne sur laquelle il est aligné, `if` ou boucle.",
    "De quel test ce `else` doit-il être le contraire ? Revoyez son indentation.",
    _ROLE_DE_L_INDENTATION,
)
LIGNE_APRES_RETURN = Piege(
    "ligne-apres-return",
    "Une ligne placée derrière une sortie",
    "Après `{extrait}`, une ligne ne s’exécute jamais : elle suit, dans le même bloc, un "
    "`return`, un `break` ou un `continue`.",
    "Quand cette ligne-là devait-elle s’exécuter ? Revoyez sa place et son indentation.",
    "`return` quitte la fonction ; l’indentation décide de ce qui est dans un bloc.",
)
PARAMETRE_REMPLACE = Piege(
    "parametre-remplace",
    "Un paramètre remplacé par une valeur fixe",
    "Cette ligne remplace un paramètre : l’argument donné à l’appel est perdu.",
    "Supprimez-la, ou choisissez un autre nom : c’est l’appel qui donne sa valeur au paramètre.",
    "Un paramètre reçoit sa valeur au moment de l’appel.",
)
COMPTEUR_REINITIALISE = Piege(
    "compteur-reinitialise",
    "Un résultat remis à zéro à chaque tour",
    "Cette ligne est dans la boucle : à chaque tour, elle efface le travail des précédents.",
    "Placez-la avant la boucle.",
    _TROIS_TEMPS,
)
PRIORITE_DES_OPERATIONS = Piege(
    "priorite-des-operations",
    "Des opérations faites dans le mauvais ordre",
    "Dans `{extrait}`, Python ne fait pas les opérations dans l’ordre qu’il faudrait.",
    "Laquelle Python fait-il en premier ? Les parenthèses en décident.",
    "La priorité des opérations.",
)

# L’élève voulait autre chose que ce qu’il a écrit. Son programme peut alors ressembler par hasard à
# un piège prévu, dont le conseil l’égarerait.
ETOURDERIES = (
    APPEL_NON_FAIT,
    COMPARAISON_DE_TYPES,
    COMPARAISON_INCOMPLETE,
    COMPARAISON_POUR_AFFECTATION,
    COMPTEUR_REINITIALISE,
    CONDITION_COMPOSEE,
    ECHANGE_MANQUE,
    ELSE_MAL_ALIGNE,
    GUILLEMETS,
    LIGNE_APRES_RETURN,
    MAUVAISE_OPERATION,
    MAUVAISE_VALEUR,
    MAUVAISE_VARIABLE,
    NOM_ETRANGER,
    PARAMETRE_REMPLACE,
    PAS_ASSEZ_INDENTEE,
    RESULTAT_NONE,
    RESULTAT_PERDU,
    SORTIE_PREMATUREE,
    TEST_DE_NONE,
    TROP_INDENTEE,
)
