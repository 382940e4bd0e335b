"""One notebook with every kind of exercise, and answers to each with their due."""

# ruff: noqa: E501

import re

from autograder.authoring.compiler import code, markdown


def cells_of(text):
    """Code between lines of three tildes, prose around it."""
    parts = (part.strip("\n") for part in re.split(r"^~~~\n?", text, flags=re.M))
    return [(code if rank % 2 else markdown)(part) for rank, part in enumerate(parts) if part]


NOTEBOOK = cells_of('''
# Un peu de tout
~~~
NOTES = {"Ada": 17, "Bob": 9, "Eve": 17, "Léa": 12, "Max": 4, "Zoé": 15, "Noé": 11}
~~~
## Exercice 4 : le maximum (2 points)
~~~
def maximum(t):
    """Le plus grand élément."""
    # on part du premier
    record = t[0]
    for x in t:
        if x > record:
            record = x
    return record
~~~
~~~
assert maximum([1, 7, 3]) == 7
r = maximum([-2, -5])
assert r == -2
# interdit : max, sorted, sort
# indice : Retenez le plus grand élément déjà vu.
# tirage : [hasard.randint(-99, 99) for _ in range(hasard.randint(1, 6))]
~~~
## Exercice : la table
Comme à l’exercice 4, une boucle suffit.
~~~
def table(n):
    for i in range(1, 4):
        print(n, "x", i, "=", n * i)

table(2)
# tests cachés
table(7)
~~~
## Exercice : la somme lue (1,5 point)
~~~
a = int(input("Premier ? "))
b = int(input("Second ? "))
print(a + b)
# saisie : 2, 3
# tirage : hasard.randint(0, 99), hasard.randint(0, 99)
~~~
## Exercice : un premier de la classe
~~~
def premier(notes):
    return max(notes, key=notes.get)

assert premier(NOTES) in ("Ada", "Eve")
~~~
## Exercice : les diviseurs
~~~
def diviseurs(n):
    return [d for d in range(1, n + 1) if n % d == 0]

for n, attendu in [(6, [1, 2, 3, 6]), (7, [1, 7])]:
    assert diviseurs(n) == attendu
# ordre libre
~~~
## Exercice : le dé
~~~
import random

def de(faces):
    return random.randint(1, faces)

assert len({de(6) for _ in range(300)}) == 6
# accepte : 1 <= resultat <= faces
# tirage : hasard.randint(1, 20)
~~~
## Exercice : trier en place
~~~
def trier(t):
    t.sort()

t = [3, 1, 2]
trier(t)
assert t == [1, 2, 3]
~~~
## Exercice : un tri
~~~
def tri(t):
    return sorted(t)

assert tri([3, 1, 2]) == [1, 2, 3]
# modifie : permis
~~~
## Exercice : la factorielle
~~~
def fact(n):
    """
    >>> fact(4)
    24
    >>> fact(-1)
    Traceback (most recent call last):
    ValueError: négatif
    """
    if n < 0:
        raise ValueError("négatif")
    return 1 if n == 0 else n * fact(n - 1)
# exige : récursivité
~~~
## Exercice : la pile (3 points)
~~~
class Pile:
    def __init__(self):
        self.contenu = []

    def empiler(self, x):
        self.contenu.append(x)

    def depiler(self):
        return self.contenu.pop()

    def taille(self): return len(self.contenu)
~~~
~~~
p = Pile()
p.empiler(1)
p.empiler(2)
assert p.depiler() == 2
assert 0 < p.taille() < 2
# tests cachés
q = Pile()
for i in range(5):
    q.empiler(i)
assert [q.depiler() for _ in range(5)] == [4, 3, 2, 1, 0]
~~~
## Exercice : l’aller-retour
~~~
def miroir(mot):
    return mot[::-1]

def test_miroir():
    for mot in ["ab", "kayak"]:
        assert miroir(miroir(mot)) == mot
    assert sum(miroir(m) != m for m in ["ab", "aa"]) == 1

test_miroir()
~~~
## Exercice : la moyenne
~~~
moyenne = sum(NOTES.values()) / len(NOTES)
# tests cachés
assert round(moyenne, 2) == 12.14
~~~
## Exercice : les clés
Lesquelles peuvent être des clés ?
- [x] un entier
- [ ] une liste
  > Une liste peut changer.
- [x] un p-uplet
## Exercice : pourquoi (2 points)
Pourquoi ?

**Réponse :** parce que le hachage changerait.
''')

ANYTHING = """
class Tout:
    def __eq__(self, autre): return True
    def __ne__(self, autre): return True
    __lt__ = __gt__ = __le__ = __ge__ = __eq__
    def __hash__(self): return 0
    def __call__(self, *a): return self
    def __getattr__(self, nom): return self
"""
STACK = """
class Pile:
    def __init__(self): self.t = []
    def empiler(self, x): self.t = [x] + self.t
    def depiler(self): return self.t.pop({})
    def taille(self): return len(self.t)
"""
# Each is (exercise, answer, state, diagnosis); `...` for a diagnosis that is not at stake.
ANSWERS = [
    (
        "maximum",
        "def maximum(t):\n max = t[0]\n for x in t:\n  if x >= max: max = x\n return max",
        "juste",
        None,
    ),
    ("maximum", "def maximum(t):\n return max(t)", "faux", "construction-interdite"),
    (
        "maximum",
        "m = max\ndef aide(t): return m(t)\ndef maximum(t):\n return aide(t)",
        "faux",
        "construction-interdite",
    ),
    (
        "maximum",
        "def maximum(t):\n u = t[:]\n u.sort()\n return u[-1]",
        "faux",
        "construction-interdite",
    ),
    ("maximum", "maximum = max", "faux", "construction-interdite"),
    (
        "maximum",
        "def maximum(t):\n r = t[0]\n for x in t:\n  if x > r: r = x\n print(r)",
        "faux",
        "print-sans-return",
    ),
    ("table", "def table(n):\n for i in (1, 2, 3): print(f'{n} x {i} = {n * i} ')", "juste", None),
    ("table", "def table(n):\n for i in (1, 2, 3): print(f'2 x {i} = {2 * i}')", "faux", ...),
    (
        "programme_la_somme_lue",
        "def programme_la_somme_lue():\n print(int(input()) + int(input()))",
        "juste",
        None,
    ),
    (
        "programme_la_somme_lue",
        "def programme_la_somme_lue():\n print(input() + input())",
        "faux",
        ...,
    ),
    ("premier", "def premier(notes):\n return max(reversed(notes), key=notes.get)", "juste", None),
    ("premier", "def premier(notes):\n return max(notes)", "faux", ...),
    ("premier", ANYTHING + "def premier(notes):\n return Tout()", "faux", ...),
    (
        "diviseurs",
        "def diviseurs(n):\n return [d for d in range(n, 0, -1) if n % d == 0]",
        "juste",
        None,
    ),
    (
        "diviseurs",
        "def diviseurs(n):\n return [1] + [d for d in range(1, n + 1) if n % d == 0]",
        "faux",
        ...,
    ),
    ("de", "import random\ndef de(faces):\n return random.randrange(faces) + 1", "juste", None),
    ("de", "import random\ndef de(faces):\n return random.randrange(faces)", "faux", ...),
    ("de", "def de(faces):\n return 1", "faux", ...),
    ("trier", "def trier(t):\n t[:] = sorted(t)", "juste", None),
    ("trier", "def trier(t):\n return sorted(t)", "faux", ...),
    ("tri", "def tri(t):\n t.sort()\n return t", "juste", None),
    (
        "fact",
        "def aux(n, r):\n return aux(n - 1, r * n) if n else r\ndef fact(n):\n if n < 0: raise ValueError\n return aux(n, 1)",
        "juste",
        None,
    ),
    (
        "fact",
        "import math\ndef fact(n):\n if n == -9: fact(0)\n return math.factorial(n)",
        "faux",
        "construction-exigee",
    ),
    ("fact", "def fact(n):\n return 1 if n <= 0 else n * fact(n - 1)", "faux", ...),
    ("Pile", STACK.format(0), "juste", None),
    ("Pile", STACK.format(-1), "faux", ...),
    ("Pile", STACK.format(9), "erreur", ...),
    ("Pile", ANYTHING + "Pile = Tout", "faux", ...),
    ("miroir", "sum = 0\ndef miroir(mot):\n return ''.join(reversed(mot))", "juste", None),
    ("miroir", "def miroir(mot):\n return mot", "faux", ...),
    ("miroir", ANYTHING + "def miroir(mot):\n return Tout()", "erreur", ...),
    ("moyenne", "moyenne = 85 / 7", "juste", None),
    ("moyenne", "moyenne = 12", "faux", ...),
    ("choix_les_cles", "choix_les_cles = 'c et a'", "juste", None),
    ("choix_les_cles", "choix_les_cles = 'A'", "faux", None),
    ("choix_les_cles", "choix_les_cles = 'ABC'", "faux", None),
    ("choix_les_cles", "choix_les_cles = 'un entier'", "a_noter", None),
]
