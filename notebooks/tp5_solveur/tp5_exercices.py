"""Les exercices du TP 5 : exemples, indices et erreurs reconnues."""

from __future__ import annotations

import functools
import itertools
import re
from typing import Any

from dicos_kit import (
    TP,
    Cas,
    Concours,
    Essai,
    Fonction,
    Partie,
    Piege,
    Redaction,
    Solveur,
    Variable,
    accorder,
)

PETITS_MOTS = ["chat", "char", "chou", "clou", "loup", "coup"]
RIMES = ["boule", "coule", "foule", "houle", "moule", "poule", "roule"]
PAIRES_D_ESSAI = {"#": {"a": 5, "s": 1}, "a": {"s": 20, "#": 300}, "s": {"a": 4000, "#": 50000}}
DONNEES = {"petits_mots": PETITS_MOTS, "rimes": RIMES, "paires_d_essai": PAIRES_D_ESSAI}

# Éliminer des mots

LONGUEUR_OUBLIEE = Piege(
    "longueur-oubliee",
    "Les longueurs ne sont pas comparées",
    cause="Un mot plus long ou plus court que le motif n’est pas écarté.",
    conseil="Comparez les deux longueurs avant de regarder les lettres.",
    a_revoir="Traiter un cas simple avant le parcours : il protège aussi les indices.",
    signe=lambda essai: len(essai.arguments[0]) != len(essai.arguments[1]),
)
LETTRE_VISIBLE_IGNOREE = Piege(
    "lettre-visible-ignoree",
    "Une lettre visible n’est pas comparée",
    cause="Un mot est accepté alors qu’il n’a pas la lettre visible à la même position.",
    conseil="Là où le motif montre une lettre, le mot doit avoir exactement celle-là.",
    a_revoir="Parcourir deux chaînes ensemble, par indice.",
)
RATEES_IGNOREES = Piege(
    "ratees-ignorees",
    "Une lettre ratée passe inaperçue",
    cause="Un mot est accepté alors qu’il contient une des lettres ratées.",
    conseil="Sous chaque `_`, vérifiez avec `in` que la lettre du mot n’est pas dans `ratees`.",
    a_revoir="`in` sur une chaîne ; une erreur au pendu est aussi une information.",
)
TIRET_SUR_LETTRE_VISIBLE = Piege(
    "tiret-sur-lettre-visible",
    "Un tiret cache une lettre visible ailleurs",
    cause="Un mot est accepté alors qu’un `_` y cache une lettre déjà visible dans le motif.",
    conseil="Une bonne lettre se montre partout à la fois : elle ne peut plus être sous un `_`.",
    a_revoir="Traduire en code chaque phrase d’une spécification.",
)
FILTRE_INVERSE = Piege(
    "filtre-inverse",
    "Les mots gardés sont ceux à écarter",
    cause="Le résultat contient les mots qui ne sont pas compatibles, et eux seuls.",
    conseil="Gardez un mot quand `compatible` renvoie `True`.",
    a_revoir="Lire une condition à voix haute avant de l’écrire.",
    signe=lambda e: e.obtenu == [mot for mot in e.arguments[0] if mot not in e.attendu],
)
BOOLEENS_POUR_MOTS = Piege(
    "booleens-pour-mots",
    "Des booléens à la place des mots",
    cause="La liste reçoit les réponses de `compatible`, et non les mots.",
    conseil="Servez-vous de `compatible` dans un `if`, et ajoutez le mot lui-même.",
    a_revoir="Filtrer une liste n’est pas la transformer.",
    signe=lambda essai: {type(element) for element in essai.obtenu} == {bool},
)
RETRAIT_EN_PARCOURS = Piege(
    "retrait-en-parcours",
    "Des mots retirés de la liste reçue",
    cause="La fonction modifie `mots`. Or retirer un élément pendant un parcours fait sauter le "
    "suivant.",
    conseil="Partez d’une nouvelle liste, vide, et ajoutez-y les mots à garder.",
    a_revoir="Construire une nouvelle liste plutôt que modifier celle que l’on parcourt.",
    signe=lambda essai: essai.observation.arguments_apres is not None,
    si=lambda portrait: "remove" in portrait.noms,
)


def _defaut_du_candidat(mot: str) -> str | Piege | None:
    """Rejoue la partie de l’énoncé, comme si c’était le mot caché."""
    partie, motif = Partie(mot), "p__te"
    for lettre in "ptes":
        partie.proposer(lettre)
    if len(partie.motif) != len(motif):
        return f"« {mot} » n’a pas la longueur du motif."
    if partie.ratees != "s":
        return LETTRE_VISIBLE_IGNOREE if "s" in partie.ratees else RATEES_IGNOREES
    return None if partie.motif == motif else TIRET_SUR_LETTRE_VISIBLE


def _controler_survivants(liste: Any) -> str | Piege | None:
    if not isinstance(liste, (list, tuple, set)):
        return "Il faut une liste de mots, entre crochets."
    choisis = {mot.strip().lower() for mot in liste}
    proposes = ["porte", "perte", "poste", "pompe", "pinte", "patte", "pointe"]
    if not choisis <= set(proposes):
        return "Choisissez parmi les sept mots de l’énoncé, chacun entre ses propres guillemets."
    defauts = {mot: _defaut_du_candidat(mot) for mot in proposes}
    oubli = any(defauts[mot] is None for mot in set(proposes) - choisis)
    reproches = filter(None, (defauts[mot] for mot in proposes if mot in choisis))
    return next(reproches, "Il reste un mot possible." if oubli else None)


# Choisir une lettre et jouer

LETTRE_DEJA_PROPOSEE = Piege(
    "lettre-deja-proposee",
    "Une lettre déjà proposée est choisie",
    cause="La lettre renvoyée est dans `lettres` : la rejouer n’apprendrait rien.",
    conseil="Ne comparez que les lettres qui ne sont pas dans `lettres`.",
    a_revoir="Garder le meilleur parmi les seuls éléments autorisés.",
    signe=lambda essai: len(essai.obtenu) == 1 and essai.obtenu in essai.arguments[1],
)
EGALITE_MAL_TRANCHEE = Piege(
    "egalite-mal-tranchee",
    "Une égalité mal tranchée",
    cause="La lettre renvoyée est à égalité avec la bonne, mais vient après elle dans l’alphabet.",
    conseil="Parcourez `ALPHABET`, et ne changez de lettre que pour une lettre strictement "
    "meilleure.",
    a_revoir="Garder le meilleur : l’ordre du parcours et le choix entre `>` et `>=`.",
    signe=lambda essai: (
        essai.obtenu > essai.attendu
        and essai.obtenu not in essai.arguments[1]
        and _presences(essai.obtenu, essai) == _presences(essai.attendu, essai)
    ),
)
OCCURRENCES_POUR_MOTS = Piege(
    "occurrences-pour-mots",
    "Les apparitions comptées à la place des mots",
    cause="Une lettre présente trois fois dans un mot compte pour trois, au lieu de un.",
    conseil="Servez-vous de `compter_lettres`, qui compte les mots.",
    a_revoir="Dire précisément ce que l’on compte.",
)
AUCUNE_LETTRE_CHOISIE = Piege(
    "aucune-lettre-choisie",
    "Aucune lettre quand toutes valent zéro",
    cause="Quand aucune lettre permise n’est dans un mot, la fonction n’en choisit pas.",
    conseil="Une lettre présente dans 0 mot doit pouvoir gagner : revoyez le record de départ, et "
    "parcourez tout `ALPHABET`.",
    a_revoir="Garder le meilleur : le choix de la valeur de départ.",
    signe=lambda e: e.incident is None and not e.obtenu and _presences(e.attendu, e) == 0,
)
SIX_ERREURS = Piege(
    "six-erreurs",
    "La partie ne s’arrête pas à la sixième erreur",
    cause="Les lettres sont les bonnes, mais la partie s’arrête trop tôt ou trop tard.",
    conseil="On joue tant qu’il y a strictement moins de six lettres ratées ; les bonnes lettres "
    "ne comptent pas.",
    a_revoir="La condition d’une boucle `while`, et ses bornes.",
    signe=lambda essai: _meme_debut(essai) and (_erreurs(essai) >= 5 or len(essai.obtenu) == 6),
)
JEU_APRES_VICTOIRE = Piege(
    "jeu-apres-victoire",
    "La partie continue après la victoire",
    cause="Le mot est trouvé, mais d’autres lettres sont encore proposées.",
    conseil="Pour continuer, il faut deux conditions à la fois (`and`), dont : le motif, remis à "
    "jour, contient encore un `_`.",
    a_revoir="Une boucle `while` à deux conditions : `and` ou `or` ?",
    signe=lambda essai: essai.obtenu.startswith(essai.attendu),
)
RATEES_RENVOYEES = Piege(
    "ratees-renvoyees",
    "Seules les lettres ratées sont renvoyées",
    cause="Le résultat ne contient que les lettres absentes du mot.",
    conseil="Renvoyez toutes les lettres proposées, bonnes ou mauvaises.",
    a_revoir="Deux accumulateurs, deux rôles : `lettres` et `ratees`.",
    signe=lambda essai: essai.obtenu == re.sub(f"[{essai.arguments[0]}]", "", essai.attendu),
)
FONCTION_NON_FOURNIE = Piege(
    "fonction-non-fournie",
    "Une fonction du TP 4 qui n’est pas fournie",
    cause="`etat_partie` et `lettres_ratees` n’existent pas dans ce notebook.",
    conseil="Tenez à jour `motif` et `ratees` : ils suffisent à savoir si la partie est finie.",
    a_revoir="Un notebook ne connaît pas les fonctions écrites dans un autre.",
    signe=lambda essai: (
        essai.incident is not None
        and essai.incident.nature == "NameError"
        and essai.incident.detail.split("'")[1] in ("etat_partie", "lettres_ratees")
    ),
)
MOTIF_VIDE_AU_DEPART = Piege(
    "motif-vide-au-depart",
    "Un motif qui part de la chaîne vide",
    cause='Le motif part de `""` : il n’a aucun `_`, et aucun mot n’a sa longueur.',
    conseil="Avant le premier coup, le joueur voit déjà un `_` par lettre : `masquer` donne ce "
    "motif.",
    a_revoir="L’état de départ d’une boucle : que vaut chaque variable avant le premier tour ?",
    # La boucle ne démarre pas ou, faute de candidat, le glouton commence par le a.
    signe=lambda essai: essai.obtenu[:1] in ("", "a"),
    si=lambda portrait: bool(re.search(r"""\bmotif *= *(""|'')""", portrait.source)),
)
CANDIDATS_JAMAIS_FILTRES = Piege(
    "candidats-jamais-filtres",
    "La lettre est choisie sur toute la liste",
    cause="Les lettres sont choisies d’après tous les mots, même ceux qui sont déjà éliminés.",
    conseil="Rangez le résultat de `filtrer` dans une variable, et passez-la à `choisir_lettre`.",
    a_revoir="Une fonction qui renvoie une nouvelle liste ne modifie pas l’ancienne.",
)
RATEES_NON_TRANSMISES = Piege(
    "ratees-non-transmises",
    "Les erreurs n’éliminent aucun mot",
    cause="Après une erreur, les mots qui contiennent la lettre ratée restent candidats.",
    conseil="Ajoutez chaque lettre ratée à `ratees`, et passez cette chaîne à `filtrer`.",
    a_revoir="L’état d’une partie : ce qu’il faut mettre à jour à chaque tour.",
)


def _presences(lettre: str, essai: Essai) -> int:
    return len([mot for mot in essai.arguments[0] if lettre in mot])


def _erreurs(essai: Essai) -> int:
    return len(set(essai.attendu) - set(essai.arguments[0]))


def _meme_debut(essai: Essai) -> bool:
    return bool(essai.obtenu) and all(a == b for a, b in zip(essai.obtenu, essai.attendu))


def _partie(mot: str, mots: list[str], attendu: str, sans_filtre: str, sans_ratees: str) -> Cas:
    pieges = {CANDIDATS_JAMAIS_FILTRES.code: sans_filtre, RATEES_NON_TRANSMISES.code: sans_ratees}
    return Cas(mot, mots, attendu=attendu, pieges={c: r for c, r in pieges.items() if r})


# Prendre le glouton en défaut

GROUPE_ECRASE = Piege(
    "groupe-ecrase",
    "Un groupe remplacé à chaque mot",
    cause="Chaque groupe ne garde que son dernier mot.",
    conseil="Ne créez la liste que si le motif n’est pas encore une clé ; sinon, allongez-la.",
    a_revoir="Le schéma « regrouper » : créer le groupe une fois, puis y ajouter.",
    signe=lambda e: (
        e.obtenu
        in ({c: g[-1:] for c, g in e.attendu.items()}, {c: g[-1] for c, g in e.attendu.items()})
    ),
)
PREMIER_MOT_PERDU = Piege(
    "premier-mot-perdu",
    "Le premier mot de chaque groupe est perdu",
    cause="Le mot qui crée un groupe n’y est pas rangé.",
    conseil="Ajoutez le mot dans les deux cas : groupe tout neuf ou groupe déjà là.",
    a_revoir="Le schéma « regrouper » : créer le groupe une fois, puis y ajouter.",
    signe=lambda e: e.obtenu == {cle: groupe[1:] for cle, groupe in e.attendu.items()},
)
GROUPE_DES_ABSENTS_OUBLIE = Piege(
    "groupe-des-absents-oublie",
    "Les mots sans la lettre sont oubliés",
    cause="Les mots qui ne contiennent pas la lettre ne sont dans aucun groupe.",
    conseil="Ils ont un motif, eux aussi : il n’est fait que de `_`.",
    a_revoir="Regrouper range chaque élément ; filtrer en écarte.",
    signe=lambda e: e.obtenu == {cle: g for cle, g in e.attendu.items() if cle.strip("_")},
)
COMPTER_POUR_REGROUPER = Piege(
    "compter-pour-regrouper",
    "Les mots sont comptés, pas regroupés",
    cause="Chaque motif est associé à un nombre de mots, et non à leur liste.",
    conseil="Une valeur est ici une liste, que l’on allonge avec `append`.",
    a_revoir="Les schémas « compter » et « regrouper » : même boucle, autres valeurs.",
    signe=lambda e: e.obtenu == {cle: len(groupe) for cle, groupe in e.attendu.items()},
)


@functools.lru_cache(maxsize=4096)
def _sauves(mots: tuple[str, ...], glouton: bool) -> int:
    """Le nombre de mots trouvés sans erreur par le glouton, ou par le meilleur des joueurs."""
    places = {
        lettre: [tuple(m.start() for m in re.finditer(lettre, mot)) for mot in mots]
        for lettre in sorted(set("".join(mots)))
    }
    coupes = [coupe for coupe in places.values() if len(set(coupe)) > 1]
    if glouton:
        coupes = sorted(coupes, key=lambda coupe: coupe.count(()))[:1]
    totaux = [
        sum(
            _sauves(tuple(itertools.compress(mots, map(place.__eq__, coupe))), glouton)
            for place in set(coupe) - {()}
        )
        for coupe in coupes
    ]
    return max(totaux, default=1)


def _controler_contre_exemple(liste: Any) -> str | None:
    if not isinstance(liste, (list, tuple)) or not 2 <= len(liste) <= 10:
        return "Il faut une liste de 2 à 10 mots."
    if not all(re.fullmatch("[a-z]{1,16}", mot) for mot in liste):
        return "Écrivez chaque mot en minuscules, sans accent, avec 16 lettres au plus."
    if len(set(map(len, liste))) > 1 or len(set(liste)) < len(liste):
        return "Les mots doivent être tous différents, et tous de la même longueur."
    sauves = _sauves(tuple(liste), True)
    if sauves < _sauves(tuple(liste), False):
        return None
    return (
        f"Sur cette liste, le glouton sauve {accorder(sauves, 'mot')}, et nul ne fait mieux. "
        "Il commence par la lettre la plus répandue, et perd tous les mots qui ne l’ont pas : "
        "faites en sorte que ces mots-là soient plus faciles à distinguer que les autres."
    )


# Le concours

DERNIER_MOTIF_OUBLIE = Piege(
    "dernier-motif-oublie",
    "Le motif du dernier coup est oublié",
    cause="Il manque le motif qui suit le coup gagnant.",
    conseil="L’arbitre répond à chaque coup, même au dernier, avant d’annoncer la suite.",
    a_revoir="Le protocole : jouer une partie à deux voix, l’arbitre et le solveur.",
)


def _controler_lignes_arbitre(lignes: Any) -> str | Piege | None:
    if not isinstance(lignes, (list, tuple)):
        return "Il faut une liste de chaînes de caractères, entre crochets."
    concours = Concours(["eau", "or"], graine=0)
    envoyees = concours.ouvrir()
    for lettre in "esauor":
        envoyees += concours.repondre(lettre)
    lignes = [ligne.replace(" ", "") for ligne in lignes]
    if lignes == [ligne for ligne in envoyees if ligne not in concours.mots]:
        return DERNIER_MOTIF_OUBLIE
    for numero, (ligne, envoyee) in enumerate(zip(lignes, envoyees), 1):
        if ligne != envoyee:
            return f"Votre ligne numéro {numero} n’est pas celle qu’envoie l’arbitre."
    if len(lignes) < len(envoyees):
        return "Tout est juste jusqu’ici, mais l’arbitre n’a pas fini."
    return "L’arbitre n’envoie plus rien après END." if len(lignes) > len(envoyees) else None


SERIE_VISIBLE = (
    "rire jazz taire trait buffle tarte noter saison entier vague "
    "route raison chou instant artiste sentier trousse escalier kiwi reine"
)
SERIE_DES_PAIRES = (
    "principe explication surveillance rester chair interdit disponible reprise coudre chemise "
    "signaler parole directeur planter chat entendre terrible planche couple transport"
)

tp = TP(
    "TP 5",
    [
        Variable(
            "survivants",
            "Éliminer à la main",
            points=1,
            capacites=["specification"],
            controle=_controler_survivants,
            indices=[
                "Prenez les mots un par un. Si c’était le mot caché, que verriez-vous après avoir "
                "proposé p, t, e et s ?"
            ],
        ),
        Fonction(
            "compatible",
            "Un mot est-il encore possible ?",
            points=3,
            capacites=["specification", "parcours"],
            exemples=[
                Cas("chat", "c_a_", "", attendu=True),
                Cas("chat", "c_o_", "", attendu=False, pieges={"lettre-visible-ignoree": True}),
                Cas("chats", "c_a_", "", attendu=False),
                Cas("cha", "c_a_", "", attendu=False),
                Cas("chat", "c_a_", "et", attendu=False, pieges={"ratees-ignorees": True}),
                Cas("tante", "ta___", "", attendu=False, pieges={"tiret-sur-lettre-visible": True}),
                Cas("tante", "___te", "", attendu=False, pieges={"tiret-sur-lettre-visible": True}),
                Cas("ananas", "a_a_a_", "eiu", attendu=True),
                Cas("kiwi", "kiwi", "e", attendu=True),
                Cas("chat", "b_a_", "", attendu=False, pieges={"lettre-visible-ignoree": True}),
                Cas("chat", "c_a_", "he", attendu=False, pieges={"ratees-ignorees": True}),
            ],
            pieges=[
                LONGUEUR_OUBLIEE,
                LETTRE_VISIBLE_IGNOREE,
                RATEES_IGNOREES,
                TIRET_SUR_LETTRE_VISIBLE,
            ],
            indices=[
                "Cherchez une raison de répondre `False`. On ne répond `True` qu’à la fin, faute "
                "d’en avoir trouvé.",
                "Une fois les longueurs comparées, parcourez les positions `i` : il y a deux cas, "
                "selon que `motif[i]` est un `_` ou une lettre.",
                "Sous un `_`, la lettre `mot[i]` est interdite si elle se trouve dans l’une de "
                "deux chaînes. Lesquelles ?",
            ],
        ),
        Fonction(
            "filtrer",
            "Les candidats",
            points=1,
            capacites=["parcours"],
            donnees=DONNEES,
            exemples=[
                Cas(PETITS_MOTS, "ch__", "", attendu=["chat", "char", "chou"]),
                Cas(PETITS_MOTS, "c___", "a", attendu=["chou", "clou", "coup"]),
                Cas(PETITS_MOTS, "____", "c", attendu=["loup"]),
                Cas(["or", "eau", "air"], "___", "", attendu=["eau", "air"]),
                Cas(PETITS_MOTS, "z___", "", attendu=[]),
                Cas([], "___", "", attendu=[]),
            ],
            pieges=[RETRAIT_EN_PARCOURS, FILTRE_INVERSE, BOOLEENS_POUR_MOTS],
            indices=["Partez d’une liste vide, et laissez `compatible` juger chaque mot."],
        ),
        Fonction(
            "choisir_lettre",
            "Le choix glouton",
            points=2,
            capacites=["glouton", "parcours", "construire"],
            donnees=DONNEES,
            exemples=[
                Cas(PETITS_MOTS, "", attendu="c"),
                Cas(PETITS_MOTS, "cou", attendu="h"),
                Cas(["sol", "col"], "", attendu="l"),
                Cas(["ananas", "os"], "", attendu="s", pieges={"occurrences-pour-mots": "a"}),
                Cas(["riz", "nez"], "e", attendu="z"),
                Cas(["bac"], "cab", attendu="d"),
                Cas([], "", attendu="a"),
                Cas(["sol"], "", attendu="l"),
            ],
            pieges=[
                LETTRE_DEJA_PROPOSEE,
                OCCURRENCES_POUR_MOTS,
                AUCUNE_LETTRE_CHOISIE,
                EGALITE_MAL_TRANCHEE,
            ],
            indices=[
                "Appelez `compter_lettres` une seule fois, puis parcourez `ALPHABET`.",
                "Une lettre qui n’est dans aucun mot n’est pas une clé du dictionnaire : son "
                "nombre de mots est 0.",
                "Quel record de départ est battu même par une lettre présente dans 0 mot ?",
            ],
        ),
        Fonction(
            "partie_gloutonne",
            "Une partie entière",
            points=3,
            capacites=["glouton", "specification"],
            donnees=DONNEES,
            exemples=[
                _partie("char", PETITS_MOTS, "char", "couhalpr", ""),
                _partie("chat", PETITS_MOTS, "chart", "couhalprt", ""),
                _partie("loup", PETITS_MOTS, "clopu", "couhalp", "copul"),
                _partie("or", ["or", "eau", "eux"], "or", "euaor", ""),
                _partie("poule", RIMES, "eloubcfhmp", "", ""),
                _partie("roule", RIMES, "eloubcfhmp", "", ""),
                _partie("kiwi", PETITS_MOTS, "clabde", "couhal", "couhal"),
                Cas("y", ["y"], attendu="y"),
            ],
            pieges=[
                FONCTION_NON_FOURNIE,
                MOTIF_VIDE_AU_DEPART,
                RATEES_RENVOYEES,
                CANDIDATS_JAMAIS_FILTRES,
                RATEES_NON_TRANSMISES,
                SIX_ERREURS,
                JEU_APRES_VICTOIRE,
            ],
            indices=[
                "Trois chaînes décrivent la partie : `lettres`, `ratees` et `motif`. Que "
                "valent-elles avant le premier coup ?",
                "Un tour de boucle `while` : filtrer, choisir, puis mettre à jour ces chaînes.",
                "On continue tant que le mot n’est pas trouvé et qu’il y a moins de six ratées.",
            ],
        ),
        Redaction("mots_inconnus", "Expliquer la chute", points=2, capacites=["glouton", "tests"]),
        Fonction(
            "regrouper_par_motif",
            "Ce qu’une lettre apprend",
            points=2,
            capacites=["construire", "parcours"],
            exemples=[
                Cas(["bol", "col"], "o", attendu={"_o_": ["bol", "col"]}),
                Cas(["ami", "bal", "sac"], "a", attendu={"a__": ["ami"], "_a_": ["bal", "sac"]}),
                Cas(["sol", "mer", "bol"], "l", attendu={"__l": ["sol", "bol"], "___": ["mer"]}),
                Cas(["papa", "as"], "a", attendu={"_a_a": ["papa"], "a_": ["as"]}),
                Cas([], "e", attendu={}),
            ],
            pieges=[
                GROUPE_ECRASE,
                PREMIER_MOT_PERDU,
                GROUPE_DES_ABSENTS_OUBLIE,
                COMPTER_POUR_REGROUPER,
            ],
            indices=[
                "La clé d’un mot est le motif que donne `masquer` pour cette seule lettre.",
                "Si cette clé est nouvelle, associez-lui d’abord une liste vide.",
            ],
        ),
        Variable(
            "contre_exemple",
            "Piéger le glouton",
            points=1,
            capacites=["glouton", "tests"],
            controle=_controler_contre_exemple,
            indices=[
                "Gardez bol, col et sol : ils attirent le glouton, qui n’en sauve qu’un. Ajoutez "
                "deux mots qui n’ont ni l ni o.",
                "Pour sauver vos deux mots, il faut une lettre présente dans les deux, et qui "
                "suffise à les distinguer.",
                "Une lettre distingue deux mots quand elle n’y est pas à la même place.",
            ],
        ),
        Variable(
            "lignes_arbitre",
            "Dans la peau de l’arbitre",
            points=1,
            capacites=["specification"],
            controle=_controler_lignes_arbitre,
            pieges=[DERNIER_MOTIF_OUBLIE],
            indices=[
                "Comptez : une ligne pour annoncer chaque mot, une ligne après chaque coup, raté "
                "ou non, et une ligne pour finir."
            ],
        ),
        Solveur(
            "solveur",
            "Votre solveur",
            points=4,
            capacites=["specification", "tests"],
            mots=SERIE_VISIBLE.split(),
            objectif=5,
            indices=[
                "Dans la boucle sur les mots, il faut une seconde boucle, sur les coups. Elle "
                "ressemble à celle de `partie_gloutonne`.",
                "Un coup : afficher une lettre, lire le motif. Si la lettre n’y est pas, c’est une "
                "erreur.",
                "Que faut-il remettre à zéro avant chaque partie ? Quelle ligne reste-t-il à lire "
                "après ?",
            ],
        ),
        Fonction(
            "compter_paires",
            "Compter les paires",
            points=0,
            capacites=["construire"],
            exemples=[
                Cas(["as"], attendu={"#": {"a": 1}, "a": {"s": 1}, "s": {"#": 1}}),
                Cas(["a", "as"], attendu={"#": {"a": 2}, "a": {"#": 1, "s": 1}, "s": {"#": 1}}),
                Cas(["papa"], attendu={"#": {"p": 1}, "p": {"a": 2}, "a": {"p": 1, "#": 1}}),
                Cas(["y", "a"], attendu={"#": {"y": 1, "a": 1}, "y": {"#": 1}, "a": {"#": 1}}),
                Cas([], attendu={}),
            ],
            indices=[
                "Encadrez le mot de deux `#`, puis regardez les positions `i` et `i + 1`.",
                "Deux clés peuvent manquer : celle de gauche, à associer à un dictionnaire vide, "
                "puis celle de droite, dans ce dictionnaire.",
            ],
        ),
        Fonction(
            "noter_lettre",
            "Noter une lettre",
            points=0,
            capacites=["construire", "parcours"],
            donnees=DONNEES,
            exemples=[
                Cas("a", "_s", PAIRES_D_ESSAI, attendu=25),
                Cas("a", "s_", PAIRES_D_ESSAI, attendu=4300),
                Cas("a", "___", PAIRES_D_ESSAI, attendu=305),
                Cas("s", "a_a_", PAIRES_D_ESSAI, attendu=54040),
                Cas("z", "a_", PAIRES_D_ESSAI, attendu=0),
                Cas("a", "ss", PAIRES_D_ESSAI, attendu=0),
            ],
            indices=[
                "Encadrez le motif de deux `#` : chaque `_` a alors deux voisins.",
                "Un voisin `_` n’est pas un cas à part : `lire_paire` renvoie 0 pour lui.",
            ],
        ),
        Solveur(
            "solveur_paires",
            "Un solveur qui connaît les paires",
            points=0,
            capacites=["glouton"],
            mots=SERIE_DES_PAIRES.split(),
            objectif=12,
            indices=[
                "Collez la table, puis `lire_paire`, votre `noter_lettre` et les boucles de votre "
                "solveur.",
                "À chaque coup, gardez la mieux notée des lettres pas encore proposées.",
            ],
        ),
    ],
    facultatifs=["contre_exemple", "lignes_arbitre", "solveur"],
    lecon=["ALPHABET", "masquer", "compter_lettres", "lire_paire"],
)
verifier, indice, bilan = tp.verifier, tp.indice, tp.bilan

tp.fournir('try:\n    from dicos_kit import pas_a_pas\n    from tp5_exercices import bilan, indice, verifier\n    from tp5_activites import charger_mots, mesurer_le_glouton, rejouer, voir_groupes\n    from tp5_activites import compacter, enregistrer, mesurer, voir_dialogue, voir_suivantes\nexcept ModuleNotFoundError as erreur:\n    print(f"Il manque le fichier {erreur.name}.py : placez-le dans le même dossier que ce notebook")\n    print("(dans Capytale, parmi les fichiers joints), puis exécutez de nouveau cette cellule.")', 'ALPHABET = "abcdefghijklmnopqrstuvwxyz"\npetits_mots = ["chat", "char", "chou", "clou", "loup", "coup"]\nrimes = ["boule", "coule", "foule", "houle", "moule", "poule", "roule"]\n\n\ndef masquer(mot: str, lettres: str) -> str:\n    """Renvoie mot, avec un _ à la place de chaque lettre qui n’est pas dans lettres."""\n    motif = ""\n    for lettre in mot:\n        if lettre in lettres:\n            motif = motif + lettre\n        else:\n            motif = motif + "_"\n    return motif\n\n\ndef compter_lettres(mots: list) -> dict:\n    """Associe à chaque lettre rencontrée le nombre de mots qui la contiennent."""\n    compte = {}\n    for mot in mots:\n        vues = ""\n        for lettre in mot:\n            if lettre not in vues:\n                vues = vues + lettre\n                if lettre in compte:\n                    compte[lettre] = compte[lettre] + 1\n                else:\n                    compte[lettre] = 1\n    return compte', 'paires_d_essai = {"#": {"a": 5, "s": 1}, "a": {"s": 20, "#": 300}, "s": {"a": 4000, "#": 50000}}\n\n\ndef lire_paire(paires, gauche, droite):\n    if gauche in paires and droite in paires[gauche]:\n        return paires[gauche][droite]\n    return 0')
