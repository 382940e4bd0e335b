"""The capacities of the official Première NSI programme that exercises can claim, in our words."""

CAPACITIES = {
    "construire": "Construire, lire et modifier une entrée de dictionnaire",
    "iterer": "Parcourir un dictionnaire : clés, valeurs, couples",
    "p-uplets": "Utiliser des p-uplets et des enregistrements",
    "importer": "Importer une table au format CSV",
    "tables": "Interroger une table",
    "trier": "Trier une table suivant une colonne",
    "specification": "Prototyper une fonction et respecter sa spécification",
    "tests": "Écrire un jeu de tests et mettre au point un programme",
    "parcours": "Écrire un parcours séquentiel : recherche, comptage, extremum",
    "cout": "Raisonner sur le coût d’un parcours",
    "glouton": "Résoudre un problème par un algorithme glouton",
}
