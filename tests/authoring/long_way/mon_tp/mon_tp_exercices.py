"""Les exercices de ce TP. Les élèves reçoivent ce fichier : il ne contient aucune solution."""

from dicos_kit import TP, Cas, Fonction, Piege, Redaction

PRIX = {"pain": 2, "lait": 1, "miel": 7}

tp = TP(
    "Le panier",
    [
        Fonction(
            "prix_total",
            "Le prix d’un panier",
            points=4,
            capacites=["iterer", "parcours"],
            exemples=[
                Cas({"pain": 3, "miel": 1}, PRIX, attendu=13, pieges={"quantite-oubliee": 9}),
                Cas({}, PRIX, attendu=0),
                Cas({"riz": 2}, {"riz": 3, "sel": 1}, attendu=6, pieges={"quantite-oubliee": 3}),
            ],
            indices=[
                "Partez d’un total nul, puis parcourez le panier.",
                "Pour un article, où lisez-vous sa quantité ? Et son prix ?",
            ],
            pieges=[
                Piege(
                    "quantite-oubliee",
                    "Les quantités oubliées",
                    cause="Chaque article n’est payé qu’une fois, quelle que soit sa quantité.",
                    conseil="Calculez à la main le prix de trois pains.",
                    a_revoir="Parcourir les couples (clé, valeur) d’un dictionnaire.",
                ),
            ],
        ),
        Redaction("article_inconnu", "Un article inconnu", points=2, capacites=["specification"]),
        # Ajoutez vos exercices ici, dans l’ordre du notebook.
    ],
)
verifier, indice, bilan = tp.verifier, tp.indice, tp.bilan
