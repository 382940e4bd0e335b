"""The small TP that a teacher starts from."""

from autograder.authoring.compiler import Cell, code, markdown

TEMPLATE: list[Cell] = [
    markdown("# Le panier\n\nCombien coûtent les courses ?"),
    markdown(
        "**Pour le professeur.** Ce notebook est le corrigé. L’énoncé en est tiré, sans les "
        "solutions, sans les tests cachés et sans les cellules qui commencent comme celle-ci. "
        "Remplacez ces trois exercices par les vôtres : un titre, la consigne, la solution, puis "
        "des assertions. Le reste est facultatif."
    ),
    markdown(
        "## Exercice 1 : le prix d’un panier (4 points)\n\nLe dictionnaire `panier` associe à "
        "chaque article acheté sa quantité ; le dictionnaire `prix` associe à chaque article du "
        "magasin son prix, en euros. Écrire une fonction `prix_total(panier, prix)` qui renvoie "
        "la somme à payer."
    ),
    code(
        r'''def prix_total(panier: dict, prix: dict) -> int:
    """Renvoie le prix du panier, en euros."""
    total = 0
    for article, quantite in panier.items():
        total = total + quantite * prix[article]
    return total'''
    ),
    code(
        r"""assert prix_total({"pain": 3, "miel": 1}, {"pain": 2, "lait": 1, "miel": 7}) == 13
assert prix_total({}, {"pain": 2}) == 0
# indice : Partez d’un total nul, puis parcourez le panier.
# tirage : {a: hasard.randint(1, 5) for a in "ab"}, {a: hasard.randint(1, 9) for a in "abc"}"""
    ),
    markdown(
        "## Exercice 2 : un article inconnu (1 point)\n\nQue fait `prix_total` si un article du "
        "panier n’a pas de prix ?\n\n- [ ] Elle le compte pour 0.\n  > Lire une clé absente ne "
        "donne pas 0.\n- [x] Elle s’arrête sur une `KeyError`.\n- [ ] Elle renvoie `None`."
    ),
    markdown(
        "## Exercice 3 : une précondition (1 point)\n\nProposer une précondition pour "
        "`prix_total`.\n\n**Réponse :** toutes les clés de `panier` sont des clés de `prix`."
    ),
]
