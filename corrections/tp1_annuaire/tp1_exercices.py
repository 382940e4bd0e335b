"""Les exercices du TP 1 : exemples, indices et erreurs reconnues."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, Callable

from dicos_kit import (
    ACCUMULATEUR_HORS_FONCTION,
    TP,
    Cas,
    Essai,
    Fonction,
    Piege,
    Portrait,
    Redaction,
    Variable,
)

ALICE, BILAL, CHLOE = "06 39 98 12 34", "06 39 98 56 78", "06 39 98 24 68"
BAPTISTE, ANOUK, TOM = "06 39 98 13 57", "06 39 98 90 12", "06 39 98 00 02"
ANNUAIRE = {"Alice": ALICE, "Bilal": BILAL, "Chloé": CHLOE, "Baptiste": BAPTISTE, "Anouk": ANOUK}


def _fiche(nom: str, ville: str) -> dict[str, str]:
    return {"nom": nom, "numero": ANNUAIRE.get(nom, TOM), "ville": ville}


FICHES = list(map(_fiche, ANNUAIRE, ["Lyon", "Nantes", "Lyon", "Lille", "Lyon"]))
A_BREST = [_fiche("Tom", "Brest")]
DEUX_VILLES = [_fiche("Tom", "Brest"), _fiche("Alice", "Dijon")]
MEME_VILLE = [_fiche("Tom", "Brest"), _fiche("Alice", "Brest")]
DONNEES = {"annuaire": ANNUAIRE, "fiches": FICHES}


def _contient(motif: str) -> Callable[[Portrait], bool]:
    """Le texte de la fonction, commentaires à part, contient-il ce motif ?"""
    return lambda portrait: bool(re.search(motif, re.sub(r"#.*", "", portrait.source)))


def _erreur(essai: Essai) -> str:
    return f"{essai.incident.nature}: {essai.incident.detail}" if essai.incident else ""


def _vide_et_sans_valeur(essai: Essai) -> bool:
    """Sur une entrée vide, la variable de boucle n’a jamais reçu de valeur."""
    return not essai.arguments[0] and _erreur(essai).startswith("UnboundLocalError")


# Créer et modifier un dictionnaire

CLE_VALEUR_ECHANGEES = Piege(
    "cle-valeur-echangees",
    "La clé et la valeur échangées",
    "Un numéro sert de clé, et un nom de valeur.",
    "On cherche par le nom : c’est lui la clé, et le numéro est sa valeur.",
    "La clé est ce que l’on connaît, la valeur ce que l’on veut obtenir.",
    signe=lambda essai: any(cle.startswith("06") for cle in dict(essai.obtenu)),
)
PAS_UN_DICTIONNAIRE = Piege(
    "pas-un-dictionnaire",
    "Une autre structure qu’un dictionnaire",
    "Cette valeur n’est pas un dictionnaire.",
    "Un dictionnaire s’écrit entre accolades, avec deux-points entre une clé et sa valeur, et une "
    "virgule entre deux entrées.",
    "L’écriture d’un dictionnaire : accolades, deux-points, virgules.",
)
NUMERO_SANS_GUILLEMETS = Piege(
    "numero-sans-guillemets",
    "Un numéro écrit comme un entier",
    "Un numéro est ici un entier : il a perdu son zéro et ses espaces.",
    "Écrivez-le entre guillemets, comme dans l’énoncé.",
    "Un numéro de téléphone est un texte : on ne calcule pas avec lui.",
)
CLE_MAL_ECRITE = Piege(
    "cle-mal-ecrite",
    "Une clé écrite autrement",
    "Une clé diffère de celle de l’énoncé par une majuscule ou une espace : pour Python, c’est "
    "une autre clé.",
    "Recopiez chaque nom exactement.",
    "Deux clés ne sont égales que si tous leurs caractères le sont.",
)
ENTREE_NON_SUPPRIMEE = Piege(
    "entree-non-supprimee",
    "Une entrée vidée au lieu d’être supprimée",
    "La clé `'Tom'` existe toujours : seule sa valeur a été effacée.",
    "L’instruction `del` retire l’entrée entière, clé comprise.",
    "Remplacer une valeur et supprimer une entrée sont deux opérations distinctes.",
)
_PIEGES_D_ECRITURE = [
    PAS_UN_DICTIONNAIRE,
    CLE_VALEUR_ECHANGEES,
    NUMERO_SANS_GUILLEMETS,
    CLE_MAL_ECRITE,
]


def _controler_les_entrees(valeur: Any, **fins: str) -> str | Piege | None:
    """`fins` donne, pour chaque nom de l’énoncé, les derniers chiffres de son numéro."""
    if not isinstance(valeur, dict):
        return PAS_UN_DICTIONNAIRE
    if any(str(numero) in fins for numero in valeur.values()):
        return CLE_VALEUR_ECHANGEES
    if any(isinstance(numero, int) for numero in valeur.values()):
        return NUMERO_SANS_GUILLEMETS
    if any(nom not in fins and str(nom).strip().capitalize() in fins for nom in valeur):
        return CLE_MAL_ECRITE
    for nom, fin in fins.items():
        if nom not in valeur:
            return f"Il manque la clé `{nom!r}`."
        # Les espaces d’un numéro recopié ne sont pas l’objet de l’exercice.
        if not isinstance(valeur[nom], str) or "".join(valeur[nom].split()) != "063998" + fin:
            return f"La valeur de la clé `{nom!r}` n’est pas le numéro demandé."
    return next((f"La clé `{nom!r}` est en trop." for nom in valeur if nom not in fins), None)


def _controler_le_carnet(valeur: Any) -> str | Piege | None:
    if isinstance(valeur, dict) and valeur.get("Tom", TOM) in ("", " ", None, 0):
        return ENTREE_NON_SUPPRIMEE
    return _controler_les_entrees(valeur, Nora="7777", Sacha="0003")


FAVORIS = Variable(
    "favoris",
    "Créer un dictionnaire",
    points=1,
    capacites=["construire"],
    controle=lambda valeur: _controler_les_entrees(valeur, Nora="0001", Tom="0002", Sacha="0003"),
    pieges=_PIEGES_D_ECRITURE,
    indices=[
        "Prenez modèle sur la cellule qui crée `annuaire`.",
        "Entre les accolades, une entrée s’écrit `cle: valeur` ; une virgule sépare deux entrées.",
        "Les noms et les numéros sont des chaînes de caractères : chacun a ses guillemets.",
    ],
)
CARNET = Variable(
    "carnet",
    "Tenir un carnet à jour",
    points=1,
    capacites=["construire"],
    controle=_controler_le_carnet,
    pieges=[*_PIEGES_D_ECRITURE, ENTREE_NON_SUPPRIMEE],
    indices=[
        "Un dictionnaire vide s’écrit avec deux accolades, sans rien entre elles.",
        "Ajouter et modifier s’écrivent de la même façon : `carnet[cle] = valeur`.",
        "Pour supprimer une entrée, relisez la ligne de l’exemple qui commence par `del`.",
    ],
)


# Tester la présence d’une clé


def _echouer_sur_les_absents(annuaire: dict[str, str], nom: str) -> None:
    if nom not in annuaire:
        raise KeyError(nom)


ABSENCE_SANS_NONE = Piege(
    "absence-sans-none",
    "Autre chose que `None` pour une absence",
    "Quand il n’y a rien à trouver, la fonction renvoie autre chose que `None`.",
    "Renvoyez `None`, sans guillemets : ce n’est ni un texte, ni `False`, ni `0`.",
    "`None` signale l’absence de résultat.",
    signe=lambda essai: (
        essai.attendu is None
        and isinstance(essai.obtenu, (str, int))
        and essai.obtenu not in [*essai.arguments[0], *essai.arguments[0].values()]
    ),
)
CLE_ENTRE_GUILLEMETS = Piege(
    "cle-entre-guillemets",
    "Une variable mise entre guillemets",
    'Avec ses guillemets, `"nom"` désigne le mot de trois lettres, et non le contenu de la '
    "variable `nom`.",
    "Retirez les guillemets : la clé est le contenu de la variable.",
    "Distinguer une variable et une chaîne de caractères.",
    si=_contient(r"""\[["']nom["']\]|["']nom["']\s+(not\s+)?in\b"""),
)
CLE_POUR_VALEUR = Piege(
    "cle-pour-valeur",
    "La clé renvoyée à la place de la valeur",
    "La fonction renvoie le nom, et non le numéro qui lui est associé.",
    "Servez-vous du nom comme d’une clé, entre crochets, pour obtenir le numéro.",
    "Une clé `cle`, sa valeur `d[cle]`.",
    signe=lambda essai: essai.attendu is not None and essai.obtenu == essai.arguments[1],
)
NOM_PARMI_LES_VALEURS = Piege(
    "nom-parmi-les-valeurs",
    "Une clé cherchée parmi les valeurs",
    "Le nom est cherché parmi les numéros ou parmi les couples : il ne s’y trouve jamais.",
    "Le nom est une clé : `in`, appliqué au dictionnaire lui-même, suffit.",
    "Ce que teste `in` sur un dictionnaire, sur ses `values()` et sur ses `items()`.",
    si=_contient(r"if\s+nom\s+(not\s+)?in\s+\w+\.(values|items)\(\)"),
)
_TEST_INVERSE = (
    "test-inverse",
    "Un test à l’envers",
    "La fonction traite un nom présent comme s’il était absent, et inversement.",
    "Lisez votre condition à voix haute : faut-il `in` ou `not in` ?",
    "`in` et `not in` ; ce que fait chaque branche d’un `if`.",
)
NUMERO_ECRASE = Piege(
    "numero-ecrase",
    "Un numéro écrasé",
    "Le nom était déjà dans l’annuaire, et son numéro a été remplacé.",
    "Une affectation écrase sans prévenir : ne la faites que si le nom n’est pas déjà une clé.",
    "`d[cle] = valeur` crée l’entrée ou remplace sa valeur, selon le cas.",
    signe=lambda essai: (
        essai.arguments[1] in essai.arguments[0]
        and essai.obtenu[essai.arguments[1]] == essai.arguments[2]
    ),
)
ANNUAIRE_INCHANGE = Piege(
    "annuaire-inchange",
    "Un dictionnaire qui n’est jamais modifié",
    "L’annuaire reçu reste tel quel, même quand le nom est nouveau.",
    "Il faut affecter une valeur à une clé de `annuaire` lui-même. Écrire `annuaire = …` ou faire "
    "une copie donne un autre dictionnaire, que l’appelant ne voit pas.",
    "Modifier un dictionnaire, ou en créer un autre.",
    imite=lambda annuaire, nom, numero: annuaire,
)


def _ajout(avant: dict[str, str], nom: str, numero: str, apres: dict[str, str]) -> Cas:
    a_l_envers = {**avant, nom: numero} if avant == apres else avant
    return Cas(avant, nom, numero, attendu=apres, pieges={"test-inverse": a_l_envers})


NUMERO_DE = Fonction(
    "numero_de",
    "Lire sans erreur",
    points=1,
    capacites=["construire", "specification"],
    donnees=DONNEES,
    exemples=[
        Cas(ANNUAIRE, "Bilal", attendu=BILAL),
        Cas(ANNUAIRE, "Zoé", attendu=None),
        Cas(ANNUAIRE, "Alice", attendu=ALICE),
        Cas({"Tom": TOM}, "Tom", attendu=TOM),
        Cas(ANNUAIRE, "alice", attendu=None),
        Cas({}, "Alice", attendu=None),
        Cas(ANNUAIRE, "Ali", attendu=None),
    ],
    pieges=[
        CLE_ENTRE_GUILLEMETS,
        NOM_PARMI_LES_VALEURS,
        Piege(*_TEST_INVERSE, imite=_echouer_sur_les_absents),
        CLE_POUR_VALEUR,
        ABSENCE_SANS_NONE,
    ],
    indices=[
        "Il y a deux cas : le nom est une clé de l’annuaire, ou non. Quel mot de Python le dit ?",
        "Si le nom est une clé, sa valeur se lit avec des crochets. Aucune boucle n’est utile.",
        "`nom` est une variable et `None` une valeur spéciale : ni l’un ni l’autre ne prend de "
        "guillemets.",
    ],
)
AJOUTER_CONTACT = Fonction(
    "ajouter_contact",
    "Ajouter sans écraser",
    points=2,
    capacites=["construire", "specification"],
    modifie=0,
    exemples=[
        _ajout({"Alice": ALICE}, "Tom", TOM, {"Alice": ALICE, "Tom": TOM}),
        _ajout({"Alice": ALICE}, "Alice", TOM, {"Alice": ALICE}),
        _ajout({}, "Tom", TOM, {"Tom": TOM}),
        _ajout({"Alice": ALICE, "Tom": TOM}, "Tom", BILAL, {"Alice": ALICE, "Tom": TOM}),
        _ajout({"Alice": ALICE}, "Tom", ALICE, {"Alice": ALICE, "Tom": ALICE}),
    ],
    pieges=[
        CLE_ENTRE_GUILLEMETS,
        CLE_VALEUR_ECHANGEES,
        NUMERO_ECRASE,
        ANNUAIRE_INCHANGE,
        Piege(*_TEST_INVERSE),
    ],
    indices=[
        "Dans quel cas y a-t-il quelque chose à faire ? Dans l’autre, la fonction ne fait rien.",
        "Le contraire de `in` s’écrit `not in`.",
        "L’ajout s’écrit comme pour `carnet`, avec les paramètres à la place des textes.",
    ],
)


# Parcourir un dictionnaire

IN_SUR_LES_CLES = Piege(
    "in-sur-les-cles",
    "Un numéro utilisé comme une clé",
    "La fonction traite le numéro comme une clé. Or c’est une valeur : `in` et les crochets ne "
    "regardent que les clés.",
    "Parcourez les couples de l’annuaire, et comparez chaque valeur au numéro cherché.",
    "Un dictionnaire se consulte dans un seul sens : de la clé vers la valeur.",
)
CLE_COMPAREE_AU_NUMERO = Piege(
    "cle-comparee-au-numero",
    "Une clé comparée au numéro",
    "Le numéro cherché est comparé aux noms, qui sont les clés, et non aux numéros.",
    "Affichez vos variables de boucle : `items()` donne d’abord la clé, puis la valeur.",
    "Ce que donne chacun des trois parcours.",
    remedes=["mauvaise-variable", "ordre-des-valeurs", "element-ou-position"],
)
TROUVAILLE_EFFACEE = Piege(
    "trouvaille-effacee",
    "Un résultat trouvé, puis effacé",
    "La fonction ne trouve que le dernier contact de l’annuaire : seul le dernier tour de boucle "
    "décide du résultat.",
    "Faites le test à chaque tour, et renvoyez le nom dès qu’il est trouvé, sans `else`.",
    "Le schéma « chercher » : on s’arrête dès que l’on a trouvé.",
    remedes=["sortie-oubliee", "ligne-en-trop", "ligne-pas-assez-indentee"],
)
PARAMETRE_MASQUE = Piege(
    "parametre-masque",
    "Une variable de boucle qui efface un paramètre",
    "La variable de boucle s’appelle `numero`, comme le paramètre : le numéro cherché est perdu.",
    "Donnez-lui un autre nom, puis comparez les deux numéros.",
    "Deux rôles, deux noms de variables.",
    si=_contient(r"(?s)def \w+\([^)]*\bnumero\b.*\bfor\s+\(?(\w+\s*,\s*)?numero\)?\s+in\b"),
)
VALEUR_POUR_CLE = Piege(
    "valeur-pour-cle",
    "La valeur renvoyée à la place de la clé",
    "La fonction renvoie le numéro, que l’on connaissait déjà, et non le nom.",
    "Renvoyez la clé de l’entrée trouvée ; `items()` la donne, `values()` non.",
    "Choisir son parcours selon ce que l’on doit renvoyer.",
    signe=lambda essai: essai.attendu is not None and essai.obtenu == essai.arguments[1],
)
DERNIER_NOM = Piege(
    "dernier-nom",
    "Un nom renvoyé quand la recherche échoue",
    "Quand aucun numéro ne convient, la fonction renvoie le dernier nom parcouru.",
    "Arriver après la boucle, c’est n’avoir rien trouvé : que faut-il renvoyer alors ?",
    "Le schéma « chercher » : l’échec se constate après la boucle.",
    signe=lambda essai: (
        _vide_et_sans_valeur(essai)
        or (essai.attendu is None and essai.obtenu == list(essai.arguments[0])[-1])
    ),
)
ENTREE_NON_INVERSEE = Piege(
    "entree-non-inversee",
    "Un annuaire recopié sans être inversé",
    "Dans le résultat, les clés sont toujours les noms.",
    "Dans `d[cle] = valeur`, la clé est entre les crochets : ici, ce doit être le numéro.",
    "La place de la clé et celle de la valeur dans une affectation.",
    signe=lambda essai: essai.obtenu == essai.arguments[0],
)
LIGNE_EN_TROP_GARDEE = Piege(
    "ligne-en-trop-gardee",
    "Des entrées dans les deux sens",
    "Le résultat contient chaque entrée deux fois : à l’endroit et à l’envers.",
    "Seuls les numéros doivent être des clés. L’une des lignes proposées est en trop : laquelle ?",
    "La place de la clé et celle de la valeur dans une affectation.",
    signe=lambda essai: essai.obtenu == {**essai.arguments[0], **essai.attendu},
)
DERNIERE_ENTREE_SEULE = Piege(
    "derniere-entree-seule",
    "Seule la dernière entrée est gardée",
    "Le résultat ne contient que la dernière entrée.",
    "Créez le dictionnaire une seule fois, avant la boucle ; ajoutez-lui une entrée à chaque "
    "tour, avec des crochets, sur une ligne indentée dans la boucle.",
    "Construire un dictionnaire : vide avant la boucle, une entrée de plus à chaque tour.",
    signe=lambda essai: (
        _vide_et_sans_valeur(essai)
        or list(essai.obtenu.items()) == list(essai.attendu.items())[-1:]
    ),
)
# Ici, refaire le même appel ne change rien : ce sont les clés d’un autre appel qui trahissent.
ENTREES_D_UN_AUTRE_APPEL = replace(
    ACCUMULATEUR_HORS_FONCTION,
    signe=lambda essai: essai.obtenu.keys() > essai.attendu.keys(),
    si=lambda portrait: any(
        _contient(rf"\breturn\s+{globale}\b")(portrait) for globale in portrait.globales
    ),
)
_CONFONDU = {"in-sur-les-cles": None, "cle-comparee-au-numero": None}

PROPRIETAIRE = Fonction(
    "proprietaire",
    "Qui m’appelle ?",
    points=2,
    capacites=["iterer", "parcours"],
    donnees=DONNEES,
    exemples=[
        Cas(ANNUAIRE, CHLOE, attendu="Chloé", pieges={**_CONFONDU, "trouvaille-effacee": None}),
        Cas(ANNUAIRE, "06 39 98 99 99", attendu=None),
        Cas(ANNUAIRE, ALICE, attendu="Alice", pieges={**_CONFONDU, "trouvaille-effacee": None}),
        Cas(ANNUAIRE, ANOUK, attendu="Anouk", pieges=_CONFONDU),
        Cas({"Tom": TOM}, TOM, attendu="Tom", pieges=_CONFONDU),
        Cas(ANNUAIRE, "06 39 98", attendu=None),
        Cas(
            ANNUAIRE,
            "Bilal",
            attendu=None,
            pieges={"in-sur-les-cles": BILAL, "cle-comparee-au-numero": "Bilal"},
        ),
        Cas({}, ALICE, attendu=None),
        Cas(
            ANNUAIRE,
            BILAL,
            attendu="Bilal",
            pieges={
                "cle-comparee-au-numero": None,
                "in-sur-les-cles": None,
                "trouvaille-effacee": None,
            },
        ),
    ],
    pieges=[
        PARAMETRE_MASQUE,
        IN_SUR_LES_CLES,
        CLE_COMPAREE_AU_NUMERO,
        TROUVAILLE_EFFACEE,
        VALEUR_POUR_CLE,
        DERNIER_NOM,
        ABSENCE_SANS_NONE,
    ],
    indices=[
        "À chaque tour, il vous faut un nom et son numéro : lequel des trois parcours les donne ?",
        "Ne confondez pas `son_numero`, qui change à chaque tour, et `numero`, que l’on cherche.",
        "Le premier `return` sert quand on a trouvé ; le second, quand on a tout lu en vain.",
    ],
)
INVERSER = Fonction(
    "inverser",
    "L’annuaire inversé",
    points=2,
    partiel=False,
    capacites=["construire", "iterer"],
    donnees=DONNEES,
    exemples=[
        Cas({"Alice": ALICE, "Tom": TOM}, attendu={ALICE: "Alice", TOM: "Tom"}),
        Cas({"Tom": TOM}, attendu={TOM: "Tom"}),
        Cas({"Tom": ALICE, "Bilal": TOM}, attendu={ALICE: "Tom", TOM: "Bilal"}),
        Cas(
            ANNUAIRE,
            attendu={
                ALICE: "Alice",
                BILAL: "Bilal",
                CHLOE: "Chloé",
                BAPTISTE: "Baptiste",
                ANOUK: "Anouk",
            },
        ),
        Cas({}, attendu={}),
    ],
    pieges=[
        ENTREE_NON_INVERSEE,
        LIGNE_EN_TROP_GARDEE,
        ENTREES_D_UN_AUTRE_APPEL,
        DERNIERE_ENTREE_SEULE,
    ],
    indices=[
        "Trois temps : préparer un résultat vide, le remplir, le renvoyer.",
        "Dans le résultat, les clés sont les numéros : cela désigne la ligne en trop.",
        "Une seule ligne doit se répéter : elle seule est indentée sous le `for`.",
    ],
)


# Des fiches : compter, regrouper, garder le meilleur

CHAMP_SANS_GUILLEMETS = Piege(
    "champ-sans-guillemets",
    "Un nom de champ sans guillemets",
    "Sans guillemets, le nom du champ est pris pour une variable.",
    'Les clés d’une fiche sont des textes : `"nom"`, `"numero"` et `"ville"`.',
    "Distinguer une variable et une chaîne de caractères.",
    signe=lambda essai: _erreur(essai).startswith(("NameError", "KeyError", "UnboundLocalError")),
    # Une fiche se reconnaît à son nom, à son indice dans la liste, ou à la boucle qui la donne.
    si=_contient(
        r"(?s)(?:\bfiche|\bfiches\[\w+\]|\bfor\s+(\w+)\s+in\s+fiches\b.*\b\1)"
        r"\[(?:nom|numero|ville)\]"
    ),
)
NOM_NON_LU = Piege(
    "nom-non-lu",
    "Un nom qui n’est pas lu dans la fiche",
    "La fonction utilise `nom` sans lui donner de valeur. Hors de la fonction, `nom` est la "
    "variable du début du notebook, où vous écrivez le vôtre.",
    'Le nom du contact est le champ `"nom"` de sa fiche : lisez-le à chaque tour de boucle.',
    "Adapter un schéma : d’où vient chaque variable de l’exemple ?",
    si=lambda portrait: "nom" in portrait.noms and not _contient(r"\.nom\b")(portrait),
)
LISTE_POUR_FICHE = Piege(
    "liste-pour-fiche",
    "La liste des fiches prise pour une fiche",
    "`fiches` est une liste : elle n’a ni clés ni valeurs. Ce sont ses éléments qui sont des "
    "dictionnaires.",
    "Parcourez la liste par `for fiche in fiches`, puis lisez les champs de `fiche`, au singulier.",
    "Une table est une liste de dictionnaires : deux niveaux.",
    signe=lambda essai: _erreur(essai).startswith(
        ("AttributeError: 'list'", "TypeError: list ind")
    ),
    si=_contient(r"""\bfiches(\[["']|\.(items|keys|values)\b)"""),
)
CHAMP_POUR_CONTENU = Piege(
    "champ-pour-contenu",
    "Le nom d’un champ à la place de son contenu",
    "Le résultat a pour clé le nom d’un champ, et non ce que la fiche contient dans ce champ.",
    "Lisez d’abord le champ dans la fiche, rangez-le dans une variable, puis servez-vous de cette "
    "variable comme clé.",
    "Lire un champ d’un enregistrement.",
    signe=lambda essai: any(champ in essai.obtenu for champ in ("nom", "ville")),
)
FICHE_ENTIERE = Piege(
    "fiche-entiere",
    "La fiche entière au lieu d’un champ",
    "Le résultat contient des fiches entières, alors qu’un seul de leurs champs est demandé.",
    "Lisez ce champ avec des crochets avant de le ranger.",
    "Lire un champ d’un enregistrement.",
    signe=lambda essai: "'ville':" in repr(list(essai.obtenu.values())),
)
MAUVAIS_CHAMP = Piege(
    "mauvais-champ",
    "Un autre champ que la ville pour clé",
    "Les clés du résultat viennent des noms, et non des villes.",
    'Dans l’exemple, la clé était une initiale ; ici, c’est le champ `"ville"` de la fiche.',
    "Adapter un schéma : décider d’abord de ce qui sert de clé.",
    signe=lambda essai: (
        bool(essai.obtenu.keys())
        and all(any(f["nom"].startswith(cle) for f in essai.arguments[0]) for cle in essai.obtenu)
    ),
)
PRESENCE_SEULE = Piege(
    "presence-seule",
    "Des compteurs qui restent à 1",
    "Toutes les villes valent 1, même celles qui reviennent.",
    "Quand la ville est déjà une clé, sa nouvelle valeur se calcule à partir de l’ancienne, et "
    "doit être rangée dans le dictionnaire.",
    "Le schéma « compter » : la première rencontre crée la clé, les suivantes l’augmentent.",
    signe=lambda essai: essai.obtenu == dict.fromkeys(essai.attendu, 1),
)
COMPTE_DECALE = Piege(
    "compte-decale",
    "La première rencontre n’est pas comptée",
    "Il manque exactement un contact dans chaque ville.",
    "Au moment où vous créez la clé, vous avez déjà vu un contact de cette ville.",
    "Le schéma « compter » : la valeur de départ d’un compteur.",
    signe=lambda essai: {v: n + 1 for v, n in essai.obtenu.items()} == essai.attendu,
)
GROUPE_SANS_LISTE = Piege(
    "groupe-sans-liste",
    "Un nom seul à la place d’une liste",
    "La valeur associée à une ville est une chaîne de caractères, et non une liste de noms.",
    "À la première rencontre d’une ville, associez-lui une liste, entre crochets.",
    "Le schéma « regrouper » : chaque valeur est une liste, même pour un seul élément.",
    signe=lambda essai: (
        "'str' object has no attribute 'append'" in _erreur(essai)
        or {type(groupe) for groupe in essai.obtenu.values()} == {str}
    ),
)
GROUPE_ECRASE = Piege(
    "groupe-ecrase",
    "Un groupe recréé à chaque rencontre",
    "Chaque liste ne garde que le dernier nom de sa ville.",
    "Ne créez la liste que si la ville n’est pas encore une clé ; sinon, allongez-la.",
    "Le schéma « regrouper » : créer la liste une fois, l’allonger ensuite.",
    signe=lambda essai: essai.obtenu == {v: noms[-1:] for v, noms in essai.attendu.items()},
)
PREMIER_OUBLIE = Piege(
    "premier-oublie",
    "Le premier de chaque groupe oublié",
    "Il manque le premier nom de chaque ville.",
    "Quand vous créez la liste d’une ville, le nom de cette fiche doit y entrer aussi.",
    "Le schéma « regrouper » : la première rencontre compte, elle aussi.",
    signe=lambda essai: essai.obtenu == {v: noms[1:] for v, noms in essai.attendu.items()},
)
LISTE_PARTAGEE = Piege(
    "liste-partagee",
    "Une même liste pour tous les groupes",
    "Toutes les villes sont associées à une seule et même liste, qui reçoit tous les noms.",
    "Chaque ville a besoin de sa propre liste : créez-en une neuve à chaque nouvelle ville.",
    "Une affectation ne copie pas une liste.",
    signe=lambda essai: (
        essai.obtenu == {v: [f["nom"] for f in essai.arguments[0]] for v in essai.attendu}
    ),
)
RECORD_NON_MIS_A_JOUR = Piege(
    "record-non-mis-a-jour",
    "Un record jamais mis à jour",
    "La fonction renvoie toujours la dernière ville : chacune, à son tour, bat le record.",
    "Affichez le record à chaque tour de boucle. Quand devrait-il changer ?",
    "Le schéma « garder le meilleur » : le meilleur et son record changent ensemble.",
    imite=lambda compte: [None, *compte][-1],
)
EGALITE_AU_DERNIER = Piege(
    "egalite-au-dernier",
    "Une égalité mal départagée",
    "Plusieurs villes sont à égalité, et la fonction ne garde pas la première.",
    "Égaler le record suffit-il pour prendre la tête ? Regardez votre comparaison.",
    "Le schéma « garder le meilleur » : `>` garde le premier, `>=` le dernier.",
    signe=lambda essai: essai.arguments[0][essai.obtenu] == essai.arguments[0][essai.attendu],
)
RECORD_HORS_DU_TEST = Piege(
    "record-hors-du-test",
    "Un record qui change à chaque tour",
    "Chaque ville semble comparée à celle qui la précède, et non à la meilleure de toutes.",
    "Le record ne doit changer que lorsqu’il est battu : vérifiez l’indentation.",
    "Le schéma « garder le meilleur » : le meilleur et son record changent ensemble.",
    remedes=["ligne-pas-assez-indentee"],
)
RECORD_POUR_MEILLEUR = Piege(
    "record-pour-meilleur",
    "Le record renvoyé à la place du meilleur",
    "La fonction renvoie le plus grand nombre de contacts, et non la ville qui les a.",
    "Deux variables sont à tenir à jour : renvoyez celle qui contient une ville.",
    "Le schéma « garder le meilleur » : le meilleur d’un côté, son record de l’autre.",
    signe=lambda essai: (
        (not essai.arguments[0] or essai.obtenu == essai.arguments[0][essai.attendu])
        and essai.obtenu is not None
        and not isinstance(essai.obtenu, str)
    ),
)
ORDRE_ALPHABETIQUE = Piege(
    "ordre-alphabetique",
    "Les clés comparées à la place des valeurs",
    "La fonction renvoie la dernière ville dans l’ordre alphabétique : elle compare les clés.",
    "Ce sont les nombres de contacts, donc les valeurs, qu’il faut comparer.",
    "Parcourir un dictionnaire, ou lui appliquer `max`, ne regarde que ses clés.",
    imite=lambda compte: [None, *sorted(compte)][-1],
)
_PIEGES_DES_FICHES = [
    CHAMP_SANS_GUILLEMETS,
    LISTE_POUR_FICHE,
    NOM_NON_LU,
    CHAMP_POUR_CONTENU,
]

CONSTRUIRE_ANNUAIRE = Fonction(
    "construire_annuaire",
    "Des fiches à l’annuaire",
    points=2,
    capacites=["p-uplets", "tables"],
    donnees=DONNEES,
    exemples=[
        Cas(A_BREST, attendu={"Tom": TOM}),
        Cas(DEUX_VILLES, attendu={"Tom": TOM, "Alice": ALICE}),
        Cas(MEME_VILLE, attendu={"Tom": TOM, "Alice": ALICE}),
        Cas(FICHES, attendu=ANNUAIRE),
        Cas([], attendu={}),
    ],
    pieges=[
        *_PIEGES_DES_FICHES,
        CLE_VALEUR_ECHANGEES,
        FICHE_ENTIERE,
        ENTREES_D_UN_AUTRE_APPEL,
        DERNIERE_ENTREE_SEULE,
    ],
    indices=[
        "Les trois temps de `inverser` : un dictionnaire vide, une boucle, un `return`.",
        "`fiches` est une liste : à chaque tour de boucle, vous tenez une fiche.",
        "Lisez le nom et le numéro de la fiche dans deux variables, puis ajoutez l’entrée.",
    ],
)
COMPTER_PAR_VILLE = Fonction(
    "compter_par_ville",
    "Combien de contacts par ville ?",
    points=2,
    capacites=["construire", "parcours", "tables"],
    donnees=DONNEES,
    exemples=[
        Cas(FICHES, attendu={"Lyon": 3, "Nantes": 1, "Lille": 1}),
        Cas(A_BREST, attendu={"Brest": 1}),
        Cas(MEME_VILLE, attendu={"Brest": 2}),
        Cas(DEUX_VILLES, attendu={"Brest": 1, "Dijon": 1}),
        Cas([], attendu={}),
    ],
    pieges=[*_PIEGES_DES_FICHES, MAUVAIS_CHAMP, PRESENCE_SEULE, COMPTE_DECALE],
    indices=[
        "Comparez ligne à ligne avec `compter_initiales` : la ville joue le rôle de l’initiale.",
        "La ville est un champ de `fiche` ; le test demande si elle est déjà une clé de `compte`.",
        "Ville déjà vue : son compteur augmente de 1. Ville nouvelle : combien de contacts y "
        "avez-vous vus, celui-ci compris ?",
    ],
)
REGROUPER_PAR_VILLE = Fonction(
    "regrouper_par_ville",
    "Qui habite où ?",
    points=2,
    capacites=["construire", "parcours", "tables"],
    donnees=DONNEES,
    exemples=[
        Cas(
            FICHES,
            attendu={
                "Lyon": ["Alice", "Chloé", "Anouk"],
                "Nantes": ["Bilal"],
                "Lille": ["Baptiste"],
            },
        ),
        Cas(A_BREST, attendu={"Brest": ["Tom"]}),
        Cas(MEME_VILLE, attendu={"Brest": ["Tom", "Alice"]}),
        Cas(DEUX_VILLES, attendu={"Brest": ["Tom"], "Dijon": ["Alice"]}),
        Cas([], attendu={}),
    ],
    pieges=[
        *_PIEGES_DES_FICHES,
        MAUVAIS_CHAMP,
        FICHE_ENTIERE,
        GROUPE_SANS_LISTE,
        GROUPE_ECRASE,
        PREMIER_OUBLIE,
        LISTE_PARTAGEE,
    ],
    indices=[
        "La boucle et le test sont ceux de `compter_par_ville` ; seules les valeurs changent.",
        "Ville nouvelle : sa valeur est une liste qui contient un seul nom.",
        "Ville déjà vue : sa valeur est déjà une liste, que `append` allonge.",
    ],
)
VILLE_EN_TETE = Fonction(
    "ville_en_tete",
    "Deux erreurs à trouver",
    points=2,
    partiel=False,
    capacites=["iterer", "parcours", "tests"],
    exemples=[
        Cas({"Lille": 1, "Lyon": 3, "Nantes": 2}, attendu="Lyon"),
        Cas(
            {"Brest": 5, "Rennes": 1, "Dijon": 4},
            attendu="Brest",
            pieges={"record-hors-du-test": "Dijon"},
        ),
        Cas(
            {"Brest": 9, "Lille": 1, "Dijon": 3, "Lyon": 2},
            attendu="Brest",
            pieges={"record-hors-du-test": "Dijon"},
        ),
        Cas({"Nantes": 2, "Brest": 10}, attendu="Brest"),
        Cas({"Lyon": 2, "Nantes": 2, "Lille": 1}, attendu="Lyon"),
        Cas({"Lille": 1, "Nantes": 4, "Brest": 4}, attendu="Nantes"),
        Cas({"Dijon": 1}, attendu="Dijon"),
        Cas({}, attendu=None),
        Cas({"Lille": 2, "Nantes": 3, "Lyon": 4}, attendu="Lyon"),
    ],
    pieges=[
        RECORD_NON_MIS_A_JOUR,
        EGALITE_AU_DERNIER,
        RECORD_HORS_DU_TEST,
        RECORD_POUR_MEILLEUR,
        ORDRE_ALPHABETIQUE,
        ABSENCE_SANS_NONE,
    ],
    indices=[
        "Ajoutez `print(ville, effectif, record)` dans la boucle, puis appelez la fonction.",
        "Dans `nom_le_plus_long`, combien de variables changent quand le record est battu ?",
        "Suivez à la main le deuxième exemple : que se passe-t-il quand le record est égalé ?",
    ],
)


# Les défis

DEBUT_N_IMPORTE_OU = Piege(
    "debut-n-importe-ou",
    "Un début cherché dans tout le nom",
    "La fonction retient aussi des noms qui contiennent ce texte ailleurs qu’à leur début.",
    "Entre deux chaînes, `in` cherche partout ; `startswith` ne regarde que le début.",
    "`in` sur une chaîne de caractères.",
)
NUMEROS_UNIQUES_GARDES = Piege(
    "numeros-uniques-gardes",
    "Des groupes qui ne sont pas filtrés",
    "Le résultat contient aussi les numéros qui n’ont qu’un propriétaire.",
    "Une fois les groupes formés, recopiez dans un autre dictionnaire ceux qui sont assez grands.",
    "Enchaîner deux parcours : regrouper, puis filtrer.",
    signe=lambda essai: (
        set(essai.obtenu) == set(essai.arguments[0].values())
        and all(isinstance(noms, list) for noms in essai.obtenu.values())
        and all(essai.obtenu[numero] == noms for numero, noms in essai.attendu.items())
    ),
)

SUGGESTIONS = Fonction(
    "suggestions",
    "La saisie semi-automatique",
    points=0,
    capacites=["iterer", "parcours"],
    donnees=DONNEES,
    exemples=[
        Cas(ANNUAIRE, "B", attendu=["Bilal", "Baptiste"]),
        Cas(ANNUAIRE, "An", attendu=["Anouk"]),
        Cas(ANNUAIRE, "li", attendu=[], pieges={"debut-n-importe-ou": ["Alice"]}),
        Cas(ANNUAIRE, "b", attendu=[]),
        Cas({"Tom": TOM}, "Tom", attendu=["Tom"]),
        Cas({"Tom": TOM}, "Tommy", attendu=[]),
        Cas({"Tom": TOM, "Alice": ALICE}, "", attendu=["Tom", "Alice"]),
    ],
    pieges=[DEBUT_N_IMPORTE_OU],
    indices=["Contrairement au schéma « chercher », on ne s’arrête pas au premier nom trouvé."],
)
NUMEROS_PARTAGES = Fonction(
    "numeros_partages",
    "Les numéros partagés",
    points=0,
    capacites=["construire", "iterer"],
    donnees=DONNEES,
    exemples=[
        Cas({"Tom": TOM, "Alice": ALICE, "Nora": TOM}, attendu={TOM: ["Tom", "Nora"]}),
        Cas({"Tom": TOM, "Nora": TOM, "Sacha": TOM}, attendu={TOM: ["Tom", "Nora", "Sacha"]}),
        Cas(
            {"Tom": TOM, "Alice": ALICE, "Bilal": ALICE, "Nora": TOM},
            attendu={TOM: ["Tom", "Nora"], ALICE: ["Alice", "Bilal"]},
        ),
        Cas(ANNUAIRE, attendu={}),
        Cas({}, attendu={}),
    ],
    pieges=[NUMEROS_UNIQUES_GARDES],
    indices=[
        "Commencez par regrouper les noms par numéro.",
        "Un second parcours recopie, dans un autre dictionnaire, les groupes à garder.",
    ],
)

tp = TP(
    "TP 1",
    [
        FAVORIS,
        CARNET,
        NUMERO_DE,
        AJOUTER_CONTACT,
        PROPRIETAIRE,
        INVERSER,
        Redaction("entree_perdue", "Une entrée a disparu", points=1, capacites=["specification"]),
        CONSTRUIRE_ANNUAIRE,
        COMPTER_PAR_VILLE,
        REGROUPER_PAR_VILLE,
        VILLE_EN_TETE,
        Redaction("liste_ou_dictionnaire", "Liste ou dictionnaire ?", points=2, capacites=["cout"]),
        SUGGESTIONS,
        NUMEROS_PARTAGES,
    ],
    facultatifs=[
        "construire_annuaire",
        "compter_par_ville",
        "regrouper_par_ville",
        "ville_en_tete",
        "liste_ou_dictionnaire",
    ],
)
verifier, indice, bilan = tp.verifier, tp.indice, tp.bilan
