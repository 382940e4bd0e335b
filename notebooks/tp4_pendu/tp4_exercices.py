"""Les exercices du TP 4 : exemples, indices et erreurs reconnues."""

from __future__ import annotations

from typing import Any, Callable

from dicos_kit import TP, Cas, Essai, Fonction, Piege, Redaction

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
ETATS_DE_PARTIE = ("victoire", "pendu", "en cours")


def _chaque_valeur(deformer: Callable[[Any], Any]) -> Callable[[Essai], bool]:
    """Reconnaît un dictionnaire qui a les bonnes clés, et ses valeurs déformées de cette façon."""
    return lambda e: bool(e.obtenu == {cle: deformer(v) for cle, v in e.attendu.items()})


def _sans_les_repetitions(motif: str) -> str:
    return "".join(signe if motif.index(signe) == rang else "_" for rang, signe in enumerate(motif))


def _a_cinq_erreurs(essai: Essai) -> bool:
    mot, lettres = essai.arguments
    return len(set(lettres) - set(mot)) == 5


MASQUER = Fonction(
    "masquer",
    "Masquer le mot",
    points=2,
    capacites=["parcours", "specification"],
    exemples=[
        Cas("pendu", "ne", attendu="_en__"),
        Cas("ananas", "a", attendu="a_a_a_"),
        Cas("pendu", "axe", attendu="_e___"),
        Cas("pendu", "", attendu="_____"),
        Cas("elle", "le", attendu="elle"),
        Cas("jeu", "abcd", attendu="___"),
    ],
    indices=[
        "Le motif a autant de caractères que le mot : c’est donc le mot qu’il faut parcourir.",
        "Comme dans `sans_voyelles`, partez d’une chaîne vide et allongez-la à chaque tour.",
        "À chaque tour, deux cas : la lettre a été proposée (`in` le dit), ou non. Dans les deux "
        "cas, le motif gagne un caractère.",
    ],
    pieges=[
        Piege(
            "premiere-occurrence",
            "Seule la première occurrence est dévoilée",
            cause="Une lettre qui revient dans le mot n’est dévoilée qu’à sa première place.",
            conseil="`index` et `find` s’arrêtent à la première place : examinez plutôt chaque "
            "lettre du mot, l’une après l’autre.",
            a_revoir="Chercher la première occurrence, ou les traiter toutes.",
            signe=lambda e: e.obtenu == _sans_les_repetitions(e.attendu),
        ),
        Piege(
            "replace-sans-effet",
            "Le résultat de `replace` est perdu",
            cause="Le mot ressort intact : `replace` ne modifie pas une chaîne, il en renvoie "
            "une nouvelle.",
            conseil="Rangez le résultat de `replace` dans la variable que vous renvoyez.",
            a_revoir="Les chaînes ne sont pas modifiables.",
            signe=lambda e: e.obtenu == e.arguments[0],
            si=lambda fonction: any(
                ligne.partition(".replace(")[0].strip().isidentifier()
                for ligne in fonction.source.splitlines()
                if ".replace(" in ligne
            ),
        ),
        Piege(
            "masque-inverse",
            "Un masque à l’envers",
            cause="Les lettres proposées sont cachées, et les autres sont visibles.",
            conseil="Relisez votre test : que doit-il se passer quand la lettre a été proposée ?",
            a_revoir="Une condition et sa négation : `in` et `not in`.",
            signe=lambda e: (
                [signe == "_" for signe in e.obtenu] == [signe != "_" for signe in e.attendu]
            ),
        ),
        Piege(
            "tirets-oublies",
            "Des lettres cachées sans tiret",
            cause="Les lettres à deviner disparaissent, au lieu d’être remplacées par `_`.",
            conseil="Prévoyez aussi le cas où la lettre n’a pas été proposée.",
            a_revoir="Filtrer (`if` seul) ou transformer (`if` et `else`).",
            signe=lambda e: e.obtenu == e.attendu.replace("_", ""),
        ),
        Piege(
            "tiret-systematique",
            "Un tiret ajouté à chaque tour",
            cause="Un `_` s’ajoute même quand la lettre vient d’être dévoilée.",
            conseil="C’est la lettre ou le tiret, jamais les deux : il manque un `else`.",
            a_revoir="Ce qui suit un `if` sans `else` s’exécute dans tous les cas.",
            signe=lambda e: e.obtenu == "".join(s.strip("_") + "_" for s in e.attendu),
        ),
        Piege(
            "motif-mal-ecrit",
            "Un motif écrit avec d’autres signes",
            cause="Les bonnes lettres sont dévoilées, mais le motif contient des espaces ou un "
            "autre signe que `_`.",
            conseil="Écrivez un seul tiret bas `_` par lettre cachée, sans espace.",
            a_revoir="Respecter à la lettre la forme du résultat.",
            signe=lambda e: any(
                e.attendu in (e.obtenu.replace(" ", ""), e.obtenu.replace(signe, "_"))
                for signe in "-*.? "
            ),
        ),
        Piege(
            "parcours-des-lettres",
            "Les propositions parcourues à la place du mot",
            cause="Le résultat a un caractère par lettre proposée, et non par lettre du mot.",
            conseil="Parcourez le mot ; les lettres proposées ne servent que dans le test.",
            a_revoir="Choisir ce que l’on parcourt d’après la forme du résultat.",
            signe=lambda e: isinstance(e.obtenu, str) and len(e.obtenu) == len(e.arguments[1]),
        ),
        Piege(
            "else-dans-recherche",
            "Un caractère par comparaison",
            cause="Le motif s’allonge à chaque comparaison entre une lettre du mot et une lettre "
            "proposée : il n’a plus la longueur du mot.",
            conseil="Une seule boucle suffit : `in` cherche d’un coup parmi toutes les lettres.",
            a_revoir="Le schéma « chercher » : on ne conclut à l’absence qu’à la fin du parcours.",
            signe=lambda e: len(e.obtenu) == len(e.arguments[0]) * len(e.arguments[1]),
        ),
    ],
)

LETTRES_RATEES = Fonction(
    "lettres_ratees",
    "Les lettres ratées",
    points=2,
    capacites=["parcours", "specification"],
    exemples=[
        Cas("pendu", "sea", attendu="sa"),
        Cas("pendu", "une", attendu=""),
        Cas("ananas", "etarsi", attendu="etri"),
        Cas("jeu", "z", attendu="z"),
        Cas("jeu", "", attendu=""),
        Cas("pendu", "pa", attendu="a"),
        Cas("os", "aeiut", attendu="aeiut"),
    ],
    indices=[
        "Les lettres du résultat viennent-elles de `mot` ou de `lettres` ? Parcourez celle-là.",
        "Gardez seulement les lettres qui ne sont pas dans le mot : le test s’écrit avec `not in`.",
    ],
    pieges=[
        Piege(
            "bonnes-lettres-gardees",
            "Les bonnes lettres à la place des ratées",
            cause="La fonction garde les lettres qui sont dans le mot.",
            conseil="Une lettre ratée est absente du mot : inversez votre test.",
            a_revoir="Une condition et sa négation : `in` et `not in`.",
            signe=lambda e: set(e.obtenu) == set(e.arguments[0]) & set(e.arguments[1]),
        ),
        Piege(
            "lettres-a-deviner",
            "Les lettres à deviner à la place des ratées",
            cause="La fonction renvoie les lettres du mot qui n’ont pas encore été proposées.",
            conseil="Échangez les rôles : on cherche les propositions absentes du mot.",
            a_revoir="Choisir ce que l’on parcourt d’après la forme du résultat.",
            signe=lambda e: set(e.obtenu) == set(e.arguments[0]) - set(e.arguments[1]),
        ),
        Piege(
            "une-seule-ratee",
            "Une seule lettre ratée",
            cause="La fonction ne renvoie qu’une des lettres ratées.",
            conseil="Ajoutez chaque lettre ratée aux précédentes, et renvoyez après la boucle.",
            a_revoir="Les trois temps d’un accumulateur : initialiser, mettre à jour, renvoyer.",
            signe=lambda e: len(e.attendu) > 1 and e.obtenu in (e.attendu[0], e.attendu[-1]),
        ),
        Piege(
            "ratees-en-desordre",
            "Des lettres ratées dans le désordre",
            cause="Ce sont les bonnes lettres, mais pas dans l’ordre où elles ont été proposées.",
            conseil="Parcourez les propositions dans l’ordre, et ajoutez à la fin du résultat.",
            a_revoir="La concaténation n’est pas commutative.",
            signe=lambda e: isinstance(e.obtenu, str) and sorted(e.obtenu) == sorted(e.attendu),
        ),
    ],
)

ETAT_PARTIE = Fonction(
    "etat_partie",
    "Gagné ou perdu ?",
    points=2,
    capacites=["specification"],
    exemples=[
        Cas("jeu", "eauj", attendu="victoire"),
        Cas("jeu", "abcdfg", attendu="pendu"),
        Cas("jeu", "abcdf", attendu="en cours"),
        Cas("pendu", "eaindp", attendu="en cours"),
        Cas("elle", "le", attendu="victoire"),
        Cas("jeu", "abcdfeuj", attendu="victoire"),
        Cas("pendu", "eaisnrto", attendu="pendu"),
        Cas("jeu", "", attendu="en cours"),
        Cas("pendu", "endu", attendu="en cours"),
        Cas("pendu", "penu", attendu="en cours"),
    ],
    indices=[
        "Aucune boucle n’est nécessaire : appelez les deux fonctions que vous venez d’écrire.",
        "À quoi ressemble le motif quand le mot est trouvé ?",
        "Le nombre d’erreurs est la longueur de la chaîne des lettres ratées.",
    ],
    pieges=[
        Piege(
            "etat-mal-ecrit",
            "Un état mal écrit",
            cause="La fonction renvoie un texte qui n’est aucun des trois états prévus.",
            conseil='Recopiez exactement `"victoire"`, `"pendu"` et `"en cours"`, en minuscules.',
            a_revoir="Respecter à la lettre la forme du résultat.",
            signe=lambda e: isinstance(e.obtenu, str) and e.obtenu not in ETATS_DE_PARTIE,
        ),
        Piege(
            "defaite-non-vue",
            "La sixième erreur ne fait pas perdre",
            cause="Avec six lettres ratées, la fonction laisse la partie continuer.",
            conseil="Que vaut votre test de défaite quand il y a exactement six erreurs ?",
            a_revoir="Tester une comparaison à sa limite : `>` ou `>=`.",
            signe=lambda e: (e.attendu, e.obtenu) == ("pendu", "en cours"),
        ),
        Piege(
            "pendu-trop-tot",
            "Pendu dès la cinquième erreur",
            cause="Avec cinq lettres ratées, la fonction déclare déjà la partie perdue.",
            conseil="On ne perd qu’à la sixième erreur : revoyez votre comparaison.",
            a_revoir="Tester une comparaison à sa limite : `>` ou `>=`.",
            signe=lambda e: e.obtenu == "pendu" and _a_cinq_erreurs(e),
        ),
        Piege(
            "propositions-pour-erreurs",
            "Toutes les propositions comptées comme des erreurs",
            cause="Les bonnes lettres semblent compter, elles aussi, parmi les six erreurs.",
            conseil="Ne comptez que les lettres ratées.",
            a_revoir="Réutiliser une fonction déjà écrite.",
            signe=lambda e: e.obtenu == "pendu" and len(e.arguments[1]) >= 6,
        ),
        Piege(
            "victoire-non-vue",
            "Une victoire qui passe inaperçue",
            cause="Toutes les lettres du mot ont été proposées, mais la partie continue.",
            conseil="Les propositions sont dans le désordre, et une seule peut dévoiler plusieurs "
            "places : regardez plutôt le motif.",
            a_revoir="Réutiliser une fonction déjà écrite.",
            signe=lambda e: (e.attendu, e.obtenu) == ("victoire", "en cours"),
        ),
    ],
)

JOUER_ORDRE = Fonction(
    "jouer_ordre",
    "Un robot qui suit un ordre",
    points=1,
    partiel=False,
    capacites=["parcours"],
    donnees={"ALPHABET": ALPHABET},
    exemples=[
        Cas("face", ALPHABET, attendu="abcdef"),
        Cas("jeu", ALPHABET, attendu="abcdefg"),
        Cas("jeu", "eau", attendu="eau"),
        Cas("ete", "tes", attendu="te"),
        Cas("jeu", "", attendu=""),
    ],
    indices=[
        "Retrouvez les trois temps : avant la boucle, dans la boucle, après la boucle.",
        "L’état de la partie dépend de toutes les lettres proposées, pas seulement de la dernière.",
        "Un `return` sert quand la partie se termine ; l’autre, quand l’ordre est épuisé.",
    ],
    pieges=[
        Piege(
            "robot-sans-arret",
            "Un robot qui ne s’arrête pas",
            cause="Le robot propose tout son ordre, alors que la partie est déjà finie.",
            conseil="Testez l’état de la partie à chaque tour, avec toutes les lettres proposées "
            "jusque-là. Une victoire l’arrête, une défaite aussi.",
            a_revoir="Quitter une boucle avant la fin avec `return`.",
            signe=lambda e: e.obtenu == e.arguments[1],
        ),
        Piege(
            "aucun-coup-joue",
            "Un robot qui ne propose rien",
            cause="La fonction renvoie la chaîne vide : aucune lettre ne s’y est ajoutée.",
            conseil="La ligne qui ajoute la lettre est-elle atteinte tant que la partie est en "
            "cours ? Vérifiez le test et l’indentation.",
            a_revoir="L’indentation décide de ce qui dépend d’un `if`.",
            signe=lambda e: e.obtenu == "",
        ),
    ],
)

COMPTER_LETTRES = Fonction(
    "compter_lettres",
    "Dans combien de mots ?",
    points=3,
    capacites=["construire", "parcours"],
    exemples=[
        Cas(["le", "la"], attendu={"l": 2, "e": 1, "a": 1}),
        Cas(["ananas"], attendu={"a": 1, "n": 1, "s": 1}),
        Cas(["elle", "le", "ete"], attendu={"e": 3, "l": 2, "t": 1}),
        Cas(["os", "sol", "dos", "do"], attendu={"o": 4, "s": 3, "l": 1, "d": 2}),
        Cas([], attendu={}),
        Cas(["axe", "zoo"], attendu={"a": 1, "x": 1, "e": 1, "z": 1, "o": 1}),
    ],
    indices=[
        "Il faut deux boucles, l’une dans l’autre : sur les mots, puis sur les lettres d’un mot.",
        "Commencez par compter toutes les lettres. Il restera à sauter celles que vous avez déjà "
        "vues dans le mot en cours.",
        "Retenez dans une chaîne les lettres déjà vues. À quel moment doit-elle redevenir vide ?",
    ],
    pieges=[
        Piege(
            "occurrences-comptees",
            "Une lettre comptée plusieurs fois dans un mot",
            cause="Une lettre qui revient dans un mot est comptée à chaque fois.",
            conseil="Un mot ne compte qu’une fois par lettre : retenez les lettres déjà vues "
            "dans le mot en cours.",
            a_revoir="Compter des occurrences, ou compter les éléments qui ont une propriété.",
            signe=lambda e: (
                e.obtenu == {cle: "".join(e.arguments[0]).count(cle) for cle in e.attendu}
            ),
        ),
        Piege(
            "comptes-bloques-a-un",
            "Des comptes qui restent à 1",
            cause="Toutes les lettres valent 1, même celles qui sont dans plusieurs mots.",
            conseil="Une lettre déjà rencontrée dans un autre mot doit voir sa valeur augmenter. "
            "Si vous retenez les lettres vues, oubliez-les à chaque nouveau mot.",
            a_revoir="Boucles imbriquées : ce que l’on initialise une fois, ou à chaque tour.",
            signe=_chaque_valeur(lambda _: 1),
        ),
        Piege(
            "premier-mot-non-compte",
            "Des comptes trop petits de 1",
            cause="Il manque 1 à chaque compte : le premier mot qui contient la lettre est oublié.",
            conseil="Quand vous créez la clé, vous venez déjà de rencontrer la lettre une fois.",
            a_revoir="Le schéma « compter » : la première rencontre compte aussi.",
            signe=_chaque_valeur(lambda nombre: nombre - 1),
        ),
        Piege(
            "lettres-a-zero",
            "Des lettres absentes parmi les clés",
            cause="Les comptes sont justes, mais des lettres absentes des mots ont une entrée.",
            conseil="Ne créez une clé qu’au moment où vous rencontrez la lettre dans un mot.",
            a_revoir="Un dictionnaire grandit à la demande : nul besoin de prévoir ses clés.",
            signe=lambda e: {cle: n for cle, n in e.obtenu.items() if n != 0} == e.attendu,
        ),
        Piege(
            "mots-pour-lettres",
            "Des mots en guise de clés",
            cause="Les clés du résultat sont les mots, et non leurs lettres.",
            conseil="Parcourir la liste donne des mots ; une seconde boucle donne leurs lettres.",
            a_revoir="Boucles imbriquées : une liste de mots, puis les lettres d’un mot.",
            signe=lambda e: e.obtenu.keys() == set(e.arguments[0]),
        ),
    ],
)

MEILLEURE_LETTRE = Fonction(
    "meilleure_lettre",
    "Deux erreurs à corriger",
    points=2,
    partiel=False,
    capacites=["iterer", "tests"],
    exemples=[
        Cas({"a": 2, "e": 5, "s": 3}, "", attendu="e"),
        Cas({"a": 2, "e": 5, "s": 3}, "e", attendu="s"),
        Cas({"t": 1, "r": 4, "i": 4}, "", attendu="i"),
        Cas({"a": 2, "e": 5, "s": 1}, "zea", attendu="s"),
        Cas({"a": 3, "e": 5, "i": 3, "s": 2}, "e", attendu="a"),
        Cas({"a": 2, "e": 5}, "ea", attendu=""),
        Cas({}, "", attendu=""),
        Cas({"a": 2, "e": 3, "s": 4}, "", attendu="s"),
        Cas({"a": 5, "e": 1, "s": 3}, "", attendu="a"),
    ],
    indices=[
        "Déroulez le premier exemple à la main, en notant `meilleure` et `record` à chaque tour.",
        "Dans le schéma « garder le meilleur », combien de variables changent à chaque record ?",
        "Les lettres arrivent dans l’ordre alphabétique. À égalité, la nouvelle venue doit-elle "
        "prendre la place ?",
    ],
    pieges=[
        Piege(
            "record-fige",
            "Un record qui ne suit pas",
            cause="La dernière lettre disponible l’emporte, quelle que soit sa valeur.",
            conseil="Déroulez cet appel à la main : à quoi chaque valeur est-elle comparée ?",
            a_revoir="Le schéma « garder le meilleur » : le meilleur et son record vont ensemble.",
            signe=lambda e: e.obtenu == max(set(e.arguments[0]) - set(e.arguments[1])),
        ),
        Piege(
            "egalite-mal-departagee",
            "Une égalité mal départagée",
            cause="La lettre renvoyée a bien la plus grande valeur, mais une autre est à égalité "
            "et la précède dans l’alphabet.",
            conseil="Dans quel ordre les lettres sont-elles examinées, et que fait votre test "
            "quand une valeur est égale au record ?",
            a_revoir="Le schéma « garder le meilleur » : `>` garde le premier, `>=` le dernier.",
            signe=lambda e: (
                e.obtenu not in e.arguments[1]
                and e.arguments[0][e.obtenu] == e.arguments[0][e.attendu]
            ),
        ),
        Piege(
            "lettre-deja-proposee",
            "Une lettre déjà proposée",
            cause="La fonction renvoie une lettre qui figure déjà parmi les propositions.",
            conseil="Pour l’emporter, une lettre doit remplir deux conditions à la fois : ne pas "
            "avoir été proposée, et battre le record.",
            a_revoir="Les opérateurs `and` et `or`.",
            signe=lambda e: e.obtenu in list(e.arguments[1]),
        ),
    ],
)

ORDRE_PAR_FREQUENCE = Fonction(
    "ordre_par_frequence",
    "L’ordre des fréquences",
    points=2,
    capacites=["glouton", "iterer"],
    exemples=[
        Cas(["lac", "la", "a"], attendu="alc"),
        Cas(["assis", "sa", "a"], attendu="asi", pieges={"ordre-des-occurrences": "sai"}),
        Cas(["le", "les"], attendu="els", pieges={"egalites-en-desordre": "les"}),
        Cas(["zoo"], attendu="oz", pieges={"egalites-en-desordre": "zo"}),
        Cas([], attendu=""),
        Cas(["axe", "taxi"], attendu="axeit", pieges={"egalites-en-desordre": "axeti"}),
    ],
    indices=[
        "Comptez les lettres une seule fois, avant toute boucle.",
        "L’ordre se construit lettre après lettre. Il en faut une par clé du dictionnaire.",
        "Pour `meilleure_lettre`, l’ordre en construction tient lieu de lettres proposées.",
    ],
    pieges=[
        Piege(
            "egalites-en-desordre",
            "Des ex æquo dans le désordre",
            cause="Les lettres à égalité ne sont pas rangées dans l’ordre alphabétique.",
            conseil="`meilleure_lettre` sait déjà les départager : servez-vous-en.",
            a_revoir="Une spécification dit aussi quoi faire en cas d’égalité.",
        ),
        Piege(
            "ordre-des-occurrences",
            "Un ordre fondé sur les occurrences",
            cause="Une lettre qui revient dans un même mot pèse plusieurs fois dans le classement.",
            conseil="Classez d’après le nombre de mots, celui que donne `compter_lettres`.",
            a_revoir="Compter des occurrences, ou compter les éléments qui ont une propriété.",
        ),
        Piege(
            "ordre-incomplet",
            "Un ordre incomplet",
            cause="L’ordre commence bien, mais s’arrête avant d’avoir placé toutes les lettres.",
            conseil="Il faut autant de tours de boucle qu’il y a de lettres différentes.",
            a_revoir="Déterminer le nombre de tours d’une boucle ; `len` d’un dictionnaire.",
            signe=lambda e: e.obtenu != "" and e.attendu.startswith(e.obtenu),
        ),
        Piege(
            "meme-lettre-repetee",
            "Toujours la même lettre",
            cause="La meilleure lettre est choisie de nouveau à chaque tour.",
            conseil="Indiquez à `meilleure_lettre` les lettres déjà placées dans l’ordre.",
            a_revoir="Un algorithme glouton choisit, à chaque étape, parmi ce qui reste.",
            signe=lambda e: len(e.obtenu) > 1 and set(e.obtenu) == {e.attendu[0]},
        ),
        Piege(
            "ordre-a-l-envers",
            "Un ordre à l’envers",
            cause="L’ordre commence par la fin : la meilleure lettre arrive en dernier.",
            conseil="Ajoutez chaque nouvelle lettre à droite des précédentes.",
            a_revoir="La concaténation n’est pas commutative.",
            signe=lambda e: e.obtenu == e.attendu[::-1],
        ),
        Piege(
            "cles-non-classees",
            "Des clés prises sans regarder leurs valeurs",
            cause="Les lettres sont dans l’ordre de leur rencontre ou de l’alphabet : leurs "
            "comptes ne jouent aucun rôle.",
            conseil="Un dictionnaire ne se range pas selon ses valeurs : choisissez à chaque tour "
            "la meilleure lettre restante.",
            a_revoir="L’ordre d’un dictionnaire est celui de la création de ses clés.",
            signe=lambda e: (
                e.obtenu
                in ("".join(dict.fromkeys("".join(e.arguments[0]))), "".join(sorted(e.attendu)))
            ),
        ),
    ],
)

REGROUPER_PAR_LONGUEUR = Fonction(
    "regrouper_par_longueur",
    "Regrouper par longueur",
    points=2,
    capacites=["construire", "parcours"],
    exemples=[
        Cas(["jeu", "pendu", "mot"], attendu={3: ["jeu", "mot"], 5: ["pendu"]}),
        Cas(["os"], attendu={2: ["os"]}),
        Cas(["rue", "ami", "lac"], attendu={3: ["rue", "ami", "lac"]}),
        Cas(["ananas", "a", "or", "y"], attendu={6: ["ananas"], 1: ["a", "y"], 2: ["or"]}),
        Cas([], attendu={}),
    ],
    indices=[
        "Pour un mot donné, quelle est la clé ? Et de quel type est la valeur ?",
        "Deux cas : cette longueur a déjà sa liste, ou il faut la créer. Le mot y entre toujours.",
    ],
    pieges=[
        Piege(
            "groupe-d-un-seul-mot",
            "Un seul mot par groupe",
            cause="Chaque liste ne garde qu’un seul des mots de sa longueur.",
            conseil="Ne créez la liste que si la clé est nouvelle ; sinon, allongez-la avec "
            "`append`.",
            a_revoir="Le schéma « regrouper » : créer la liste une fois, puis l’allonger.",
            signe=lambda e: (
                _chaque_valeur(lambda g: g[:1])(e) or _chaque_valeur(lambda g: g[-1:])(e)
            ),
        ),
        Piege(
            "premier-mot-perdu",
            "Le premier mot de chaque groupe est perdu",
            cause="Le mot qui fait naître une liste n’y est pas rangé.",
            conseil="Quand vous créez la liste, le mot en cours doit y entrer lui aussi.",
            a_revoir="Le schéma « regrouper » : la première rencontre compte aussi.",
            signe=_chaque_valeur(lambda groupe: groupe[1:]),
        ),
        Piege(
            "groupe-sans-liste",
            "Des valeurs qui ne sont pas des listes",
            cause="Les clés sont justes, mais leurs valeurs ne sont pas des listes de mots.",
            conseil="Chaque valeur est une liste, même pour un seul mot : `[mot]`.",
            a_revoir="Le schéma « regrouper » : un dictionnaire dont les valeurs sont des listes.",
            signe=lambda e: (
                e.obtenu.keys() == e.attendu.keys()
                and all(isinstance(valeur, (str, int)) for valeur in e.obtenu.values())
            ),
        ),
        Piege(
            "liste-partagee",
            "Une même liste pour toutes les clés",
            cause="Tous les mots se retrouvent sous toutes les clés.",
            conseil="Donnez à chaque clé sa propre liste, créée en même temps qu’elle.",
            a_revoir="Affecter une liste ne la copie pas.",
            signe=lambda e: e.obtenu == dict.fromkeys(e.attendu, e.arguments[0]),
        ),
    ],
)

ORDRES_PAR_LONGUEUR = Fonction(
    "ordres_par_longueur",
    "Un ordre par longueur",
    points=2,
    capacites=["iterer", "construire"],
    exemples=[
        Cas(["le", "la", "ete"], attendu={2: "lae", 3: "et"}),
        Cas(["zoo"], attendu={3: "oz"}),
        Cas(["os", "elle", "or", "pile", "y"], attendu={2: "ors", 4: "elip", 1: "y"}),
        Cas(["sol", "lac", "cil"], attendu={3: "lcaios"}),
        Cas([], attendu={}),
    ],
    indices=[
        "Deux de vos fonctions font presque tout le travail. Laquelle faut-il appeler d’abord ?",
        "Parcourez les couples (longueur, groupe), et remplissez un nouveau dictionnaire.",
    ],
    pieges=[
        Piege(
            "ordres-non-calcules",
            "Des valeurs qui ne sont pas des ordres",
            cause="Les clés sont justes, mais les valeurs sont des listes ou des dictionnaires.",
            conseil="Chaque valeur doit être un ordre : la chaîne que renvoie "
            "`ordre_par_frequence`.",
            a_revoir="Enchaîner des fonctions : ce que chacune reçoit, ce qu’elle renvoie.",
            signe=lambda e: (
                e.obtenu.keys() == e.attendu.keys()
                and all(isinstance(valeur, (list, dict)) for valeur in e.obtenu.values())
            ),
        ),
        Piege(
            "meme-ordre-partout",
            "Le même ordre pour toutes les longueurs",
            cause="Toutes les longueurs reçoivent le même ordre.",
            conseil="Calculez chaque ordre sur les seuls mots de sa longueur.",
            a_revoir="Parcourir les couples d’un dictionnaire, et se servir de la valeur.",
            signe=lambda e: (
                e.obtenu.keys() == e.attendu.keys()
                and len(e.obtenu) > 1
                and len(set(e.obtenu.values())) == 1
            ),
        ),
        Piege(
            "longueur-absente",
            "Une longueur qui n’est pas une clé",
            cause="La fonction lit dans un dictionnaire une longueur qui n’y a pas d’entrée.",
            conseil="Ne lisez que les longueurs présentes dans le regroupement. Dans le résultat, "
            "une entrée se crée avec un simple `=`.",
            a_revoir="Des clés entières ne sont pas des indices : elles ne se suivent pas.",
            signe=lambda e: (
                e.incident is not None
                and e.incident.nature == "KeyError"
                and e.incident.detail.isdigit()
            ),
        ),
        Piege(
            "longueurs-sans-mot",
            "Des longueurs sans aucun mot",
            cause="Le résultat a des entrées pour des longueurs qu’aucun mot ne possède.",
            conseil="Parcourez les clés du regroupement, plutôt qu’un `range`.",
            a_revoir="Parcourir un dictionnaire par ses clés, sans les deviner.",
            signe=lambda e: {cle: v for cle, v in e.obtenu.items() if v != ""} == e.attendu,
        ),
    ],
)

TRICHER = Fonction(
    "tricher",
    "Le pendu qui triche",
    points=0,
    capacites=["construire", "iterer", "glouton"],
    exemples=[
        Cas(["lac", "feu", "jeu", "mer", "ile"], "e", attendu=["feu", "jeu", "mer"]),
        Cas(["feu", "lac", "bol", "ile"], "e", attendu=["lac", "bol"]),
        Cas(["mer", "feu", "jeu"], "eu", attendu=["feu", "jeu"]),
        Cas(["ile", "feu", "jeu", "ane"], "e", attendu=["ile", "ane"]),
        Cas(["lac"], "a", attendu=["lac"]),
    ],
    indices=[
        "D’abord « regrouper » : la clé d’un mot est le motif qu’il donnerait.",
        "Ensuite « garder le meilleur », parmi les valeurs de ce dictionnaire.",
    ],
)

tp = TP(
    "TP 4",
    [
        MASQUER,
        LETTRES_RATEES,
        ETAT_PARTIE,
        JOUER_ORDRE,
        COMPTER_LETTRES,
        MEILLEURE_LETTRE,
        ORDRE_PAR_FREQUENCE,
        REGROUPER_PAR_LONGUEUR,
        ORDRES_PAR_LONGUEUR,
        Redaction("analyse_course", "Lire les résultats", points=2, capacites=["tests", "glouton"]),
        TRICHER,
    ],
    lecon=["ALPHABET"],
)
verifier, indice, bilan = tp.verifier, tp.indice, tp.bilan

tp.fournir('try:\n    from dicos_kit import pas_a_pas\n    from tp4_exercices import bilan, indice, verifier\n    from tp4_activites import charger_mots, jouer, proposer, regarder\n    from tp4_activites import course, mesurer, voir_lettres, voir_longueurs\nexcept ModuleNotFoundError as erreur:\n    print(f"Il manque le fichier {erreur.name}.py : placez-le dans le même dossier que ce notebook")\n    print("(dans Capytale, parmi les fichiers joints), puis exécutez de nouveau cette cellule.")', 'ALPHABET = "abcdefghijklmnopqrstuvwxyz"')
