"""Les erreurs que l’on peut commettre dans n’importe quel exercice."""

from __future__ import annotations

from .cas import Piege

NOM_MAL_ORTHOGRAPHIE = Piege(
    "nom-mal-orthographie",
    "Un nom mal orthographié",
    "Le nom `{voisin}` existe, mais l’énoncé demande `{nom}`.",
    "Reprenez exactement le nom de l’énoncé, puis exécutez de nouveau la cellule.",
    "Respecter le prototype donné, à la lettre près.",
)
CELLULE_NON_EXECUTEE = Piege(
    "cellule-non-executee",
    "Une cellule non exécutée",
    "La cellule qui définit `{nom}` n’a pas été exécutée, ou s’est arrêtée sur une erreur.",
    "Cliquez dans cette cellule et tapez Maj + Entrée, puis relancez la vérification.",
    "Python ne connaît que les cellules qui ont été exécutées.",
)
NOM_INCONNU = Piege(
    "nom-inconnu",
    "Un nom que Python ne connaît pas",
    "`{nom}` n’est pas défini : Python n’a donc pas pu exécuter cette ligne.",
    "Si c’est un texte, écrivez-le entre guillemets ; sinon, vérifiez son orthographe, et que ce "
    "qui le définit a été exécuté.",
    "Lire un message `NameError` ; définir avant d’utiliser.",
)
NOM_ECRASE = Piege(
    "nom-ecrase",
    "Une variable qui porte le nom de la fonction",
    "Une affectation `{nom} = …` a remplacé la fonction par une valeur de type `{nature}`.",
    "Donnez un autre nom à cette variable, puis exécutez de nouveau la cellule de la fonction.",
    "Un nom ne désigne qu’une chose à la fois.",
)
NOMBRE_DE_PARAMETRES = Piege(
    "nombre-de-parametres",
    "Un prototype qui n’est pas celui de l’énoncé",
    "La fonction est appelée avec {arguments}, mais sa ligne `def` prévoit {parametres}.",
    "Recopiez la ligne `def` de l’énoncé.",
    "Le prototype d’une fonction : un paramètre par argument.",
)
TROUS_RESTANTS = Piege(
    "trous-restants",
    "Des pointillés non remplis",
    "Il reste des `...` dans la fonction.",
    "Remplacez chacun d’eux par une expression, puis exécutez de nouveau la cellule.",
    "Lire un programme à trous avant de le compléter.",
)
ACCUMULATEUR_HORS_FONCTION = Piege(
    "accumulateur-hors-fonction",
    "Un accumulateur créé hors de la fonction",
    "Le résultat se construit dans une variable créée hors du corps de la fonction : elle ne "
    "repart pas de sa valeur de départ à chaque appel.",
    "Créez cette variable dans la fonction, avant la boucle.",
    "Variables locales et globales : chaque appel doit repartir de zéro.",
    remedes=("variable-non-initialisee",),
)
AFFICHAGE_EN_TROP = Piege(
    "affichage-en-trop",
    "Un affichage en trop",
    "La bonne réponse est là, mais le programme affiche aussi autre chose.",
    "N’affichez que la réponse, sans phrase. Retirez les `print` de mise au point, y compris dans "
    "les fonctions que le programme appelle.",
    "Respecter à la lettre un format de sortie.",
)
FONCTION_APPELEE_FAUSSE = Piege(
    "fonction-appelee-fausse",
    "Une fonction qui s’appuie sur une fonction fausse",
    "Votre réponse utilise `{aide}`, qui n’est pas encore juste : l’erreur peut venir de là.",
    "Reprenez d’abord `{aide}`, ou passez à la suite : à la correction, une erreur dans `{aide}` "
    "ne coûte pas les points de cet exercice-ci.",
    "Vérifier chaque fonction avant de s’en servir.",
)
