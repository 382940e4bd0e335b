"""Les exercices de l’évaluation blanche : exemples et erreurs reconnues. Il n’y a pas d’indice."""

from __future__ import annotations

from typing import Any

from dicos_kit import TP, Assertions, Cas, Essai, Fonction, Piege, Redaction


def table(*lignes: tuple[str, str, str, int]) -> list[dict[str, Any]]:
    """Des trajets, écrits en abrégé."""
    return [dict(zip(("velo", "depart", "arrivee", "minutes"), ligne)) for ligne in lignes]


EXTRAIT = table(
    ("V1", "Gare", "Port", 12),
    ("V2", "Port", "Stade", 7),
    ("V1", "Port", "Gare", 15),
)
LUNDI = table(
    ("V1", "Gare", "Campus", 9),
    ("V7", "Port", "Gare", 14),
    ("V2", "Gare", "Campus", 11),
    ("V9", "Parc", "Parc", 48),
    ("V1", "Campus", "Stade", 6),
    ("V3", "Gare", "Port", 13),
    ("V7", "Gare", "Parc", 21),
    ("V2", "Campus", "Gare", 10),
    ("V3", "Port", "Port", 35),
    ("V1", "Stade", "Port", 8),
    ("V9", "Parc", "Campus", 17),
    ("V2", "Gare", "Stade", 16),
)
LUNDI_MATIN = {"Gare": 5, "Port": 2, "Parc": 2, "Campus": 1, "Stade": 0}
DONNEES = {"extrait": EXTRAIT, "lundi": LUNDI, "lundi_matin": LUNDI_MATIN}

FONCTION_FOURNIE = """
def stocks_v1(matin, trajets):
    stocks = matin.copy()
    for trajet in trajets:
        depart = trajet["depart"]
        arrivee = trajet["arrivee"]
        au_depart = stocks[depart]
        a_l_arrivee = stocks[arrivee]
        stocks[depart] = au_depart - 1
        stocks[arrivee] = a_l_arrivee + 1
    return stocks
"""


def _velos_en_trop(essai: Essai) -> int:
    return int(sum(essai.obtenu.values()) - sum(essai.attendu.values()))


TOUS_LES_VELOS = Piege(
    "tous-les-velos",
    "Les trajets de tous les vélos additionnés",
    "Le total comprend les trajets des autres vélos.",
    "Relisez l’énoncé : quels trajets doivent compter ?",
    "Sélectionner les lignes d’une table : le test décide de ce qui entre dans le total.",
)
TRAJETS_COMPTES = Piege(
    "trajets-comptes",
    "Le nombre de trajets à la place de leur durée",
    "La fonction compte les trajets du vélo, alors que l’énoncé demande des minutes.",
    "Regardez ce que chaque trajet ajoute au total.",
    "Compter et additionner : deux accumulateurs différents.",
)
UN_SEUL_TRAJET = Piege(
    "un-seul-trajet",
    "Un seul trajet pris en compte",
    "Le résultat est la durée d’un seul des trajets du vélo.",
    "Suivez votre fonction sur un vélo qui a roulé deux fois.",
    "Chercher s’arrête au premier élément qui convient ; additionner les parcourt tous.",
    signe=lambda essai: any(
        (trajet["velo"], trajet["minutes"]) == (essai.arguments[1], essai.obtenu)
        for trajet in essai.arguments[0]
    ),
)
PRESENCE_SEULE = Piege(
    "presence-seule",
    "Chaque station comptée une seule fois",
    "Toutes les stations valent 1, même celles d’où partent plusieurs trajets.",
    "Suivez votre fonction quand elle rencontre une station pour la deuxième fois.",
    "Le schéma « compter » : créer la clé, ou augmenter sa valeur.",
    signe=lambda essai: essai.obtenu == dict.fromkeys(essai.attendu, 1),
)
PREMIER_DEPART_OUBLIE = Piege(
    "premier-depart-oublie",
    "Un départ de moins pour chaque station",
    "Chaque station a un départ de moins que prévu.",
    "Suivez votre fonction quand elle rencontre une station pour la première fois.",
    "Le schéma « compter » : la première rencontre compte déjà pour 1.",
    signe=lambda essai: essai.obtenu == {cle: n - 1 for cle, n in essai.attendu.items()},
)
ARRIVEES_COMPTEES = Piege(
    "arrivees-comptees",
    "Les arrivées à la place des départs",
    "Le résultat est celui des stations d’arrivée.",
    "Vérifiez la clé que vous lisez dans chaque trajet.",
    "Lire un enregistrement : choisir le bon descripteur.",
)
DERNIERE_EX_AEQUO = Piege(
    "derniere-ex-aequo",
    "La dernière station gardée en cas d’égalité",
    "En cas d’égalité, la fonction garde la dernière station, et non la première.",
    "Suivez votre comparaison quand deux stations ont autant de départs.",
    "Le schéma « garder le meilleur » : ce que changent `>` et `>=`.",
    remedes=["cas-d-egalite", "decalage-de-un", "mauvaise-constante"],
)
RECORD_RENVOYE = Piege(
    "record-renvoye",
    "Le nombre de départs à la place de la station",
    "La fonction renvoie un nombre de départs, alors que l’énoncé demande un nom de station.",
    "Distinguez ce que vous comparez de ce que vous devez renvoyer.",
    "Le schéma « garder le meilleur » : deux variables, le record et celui qui le détient.",
    signe=lambda essai: type(essai.obtenu) is int,
)
DERNIERE_STATION = Piege(
    "derniere-station",
    "La dernière station rencontrée l’emporte toujours",
    "La fonction renvoie la dernière station du décompte, quel que soit son nombre de départs.",
    "Notez, à chaque tour de boucle, la valeur de chacune de vos variables.",
    "Le schéma « garder le meilleur » : le record et son détenteur changent ensemble.",
)
NOMS_COMPARES = Piege(
    "noms-compares",
    "Les noms comparés à la place des nombres",
    "La fonction renvoie la dernière station dans l’ordre alphabétique.",
    "Vérifiez ce que vous comparez : des clés, ou des valeurs ?",
    "Parcourir un dictionnaire, ou lui appliquer `max`, porte sur ses clés.",
    imite=lambda trajets: max((trajet["depart"] for trajet in trajets), default=None),
)
LISTE_VIDE = Piege(
    "liste-vide",
    "Le cas de la liste vide oublié",
    "La fonction est juste, sauf quand il n’y a aucun trajet.",
    "Relisez ce que l’énoncé demande dans ce cas.",
    "Lire une spécification jusqu’au bout, cas limites compris.",
    signe=lambda essai: essai.arguments == ([],),
)
VELOS_EN_TROP = Piege(
    "velos-en-trop",
    "Plus de vélos le soir que le matin",
    "Le total des vélos est plus grand le soir que le matin.",
    "Suivez-la ligne à ligne sur un petit cas qui la met en défaut.",
    "Mettre au point : réduire le cas qui échoue, puis suivre les variables ligne à ligne.",
    signe=lambda essai: _velos_en_trop(essai) > 0,
)
VELOS_PERDUS = Piege(
    "velos-perdus",
    "Moins de vélos le soir que le matin",
    "Le total des vélos est plus petit le soir que le matin.",
    "Suivez-la ligne à ligne sur un petit cas qui la met en défaut.",
    "Corriger la cause d’un défaut, et relancer tous les tests après chaque modification.",
    signe=lambda essai: _velos_en_trop(essai) < 0,
)
SENS_INVERSE = Piege(
    "sens-inverse",
    "Des trajets parcourus à l’envers",
    "Les stations gagnent les vélos qu’elles devraient perdre, et inversement.",
    "Suivez votre fonction sur un seul trajet.",
    "Relancer tous les tests après chaque modification, même ceux qui réussissaient.",
    signe=lambda essai: (
        essai.obtenu == {cle: 2 * n - essai.attendu[cle] for cle, n in essai.arguments[0].items()}
    ),
)


def _departs(*stations: str) -> list[dict[str, Any]]:
    return table(
        *((f"V{rang + 1}", station, "Campus", 10) for rang, station in enumerate(stations))
    )


tp = TP(
    "Évaluation blanche",
    [
        Fonction(
            "duree_totale",
            "Le temps d’utilisation d’un vélo",
            points=4,
            capacites=["p-uplets", "tables", "parcours"],
            donnees=DONNEES,
            exemples=[
                Cas(EXTRAIT, "V1", attendu=27, pieges={"tous-les-velos": 34, "trajets-comptes": 2}),
                Cas(EXTRAIT, "V2", attendu=7, pieges={"tous-les-velos": 34, "trajets-comptes": 1}),
                Cas(EXTRAIT, "V8", attendu=0, pieges={"tous-les-velos": 34}),
                Cas([], "V1", attendu=0),
                Cas(LUNDI, "V2", attendu=37, pieges={"tous-les-velos": 208, "trajets-comptes": 3}),
                Cas(LUNDI, "V12", attendu=0, pieges={"tous-les-velos": 208}),
            ],
            pieges=[TOUS_LES_VELOS, TRAJETS_COMPTES, UN_SEUL_TRAJET],
        ),
        Fonction(
            "departs_par_station",
            "Les départs de chaque station",
            points=4,
            capacites=["construire", "tables", "parcours"],
            donnees=DONNEES,
            exemples=[
                Cas(
                    EXTRAIT,
                    attendu={"Gare": 1, "Port": 2},
                    pieges={"arrivees-comptees": {"Port": 1, "Stade": 1, "Gare": 1}},
                ),
                Cas([], attendu={}),
                Cas(
                    _departs("Mairie"),
                    attendu={"Mairie": 1},
                    pieges={"arrivees-comptees": {"Campus": 1}},
                ),
                Cas(
                    _departs("Parc", "Gare", "Parc"),
                    attendu={"Parc": 2, "Gare": 1},
                    pieges={"arrivees-comptees": {"Campus": 3}},
                ),
                Cas(
                    LUNDI,
                    attendu={"Gare": 5, "Port": 2, "Parc": 2, "Campus": 2, "Stade": 1},
                    pieges={
                        "arrivees-comptees": {
                            "Campus": 3,
                            "Gare": 2,
                            "Parc": 2,
                            "Stade": 2,
                            "Port": 3,
                        }
                    },
                ),
            ],
            pieges=[PRESENCE_SEULE, PREMIER_DEPART_OUBLIE, ARRIVEES_COMPTEES],
        ),
        Fonction(
            "station_principale",
            "La station la plus demandée",
            points=4,
            capacites=["iterer", "parcours", "specification"],
            donnees=DONNEES,
            exemples=[
                Cas(EXTRAIT, attendu="Port"),
                Cas(LUNDI, attendu="Gare", pieges={"derniere-station": "Stade"}),
                Cas(_departs("Mairie"), attendu="Mairie"),
                Cas(
                    _departs("Parc", "Stade", "Gare"),
                    attendu="Parc",
                    pieges={"derniere-ex-aequo": "Gare", "derniere-station": "Gare"},
                ),
                Cas(
                    _departs("Port", "Gare", "Gare", "Port"),
                    attendu="Port",
                    pieges={"derniere-ex-aequo": "Gare", "derniere-station": "Gare"},
                ),
                Cas([], attendu=None),
                Cas(_departs(*["Parc"] * 2, *["Gare"] * 3, *["Port"] * 4), attendu="Port"),
                Cas(
                    _departs("Gare", "Gare", "Gare", "Port", "Parc", "Parc"),
                    attendu="Gare",
                    pieges={"derniere-station": "Parc"},
                ),
                Cas(
                    _departs("Stade", "Gare", "Port", "Gare", "Port"),
                    attendu="Gare",
                    pieges={"derniere-ex-aequo": "Port", "derniere-station": "Port"},
                ),
            ],
            pieges=[DERNIERE_EX_AEQUO, DERNIERE_STATION, NOMS_COMPARES, LISTE_VIDE, RECORD_RENVOYE],
        ),
        Assertions(
            "tester_stocks",
            "Des assertions qui révèlent le défaut",
            points=3,
            capacites=["tests", "specification"],
            defectueuse=FONCTION_FOURNIE,
        ),
        Redaction("cause_du_defaut", "La cause du défaut", points=2, capacites=["tests"]),
        Fonction(
            "stocks_du_soir",
            "La fonction corrigée",
            points=3,
            capacites=["tests", "construire"],
            donnees=DONNEES,
            partiel=False,
            # Seule la journée entière montre le défaut : un petit cas répondrait à l’exercice 5.
            exemples=[
                Cas(
                    {"Gare": 2, "Port": 1},
                    table(("V1", "Gare", "Port", 12)),
                    attendu={"Gare": 1, "Port": 2},
                ),
                Cas({"Gare": 2, "Port": 1}, [], attendu={"Gare": 2, "Port": 1}),
                Cas(
                    {"Gare": 1, "Port": 1, "Stade": 0, "Mairie": 4},
                    EXTRAIT,
                    attendu={"Gare": 1, "Port": 0, "Stade": 1, "Mairie": 4},
                ),
                Cas(
                    {"Parc": 3, "Campus": 0},
                    _departs("Parc", "Parc"),
                    attendu={"Parc": 1, "Campus": 2},
                ),
                Cas(
                    LUNDI_MATIN,
                    LUNDI,
                    attendu={"Gare": 2, "Port": 3, "Parc": 2, "Campus": 2, "Stade": 1},
                ),
            ],
            pieges=[VELOS_EN_TROP, VELOS_PERDUS, SENS_INVERSE],
        ),
    ],
    lecon=[*DONNEES, "stocks_v1"],
    controle=True,
)
verifier, indice, bilan = tp.verifier, tp.indice, tp.bilan
