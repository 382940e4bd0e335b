"""The situations that statements are set in. Their data is invented."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from autograder.authoring.bank.french import Noun

FIRST_NAMES = ("Adam", "Chloé", "Hugo", "Inès", "Jade", "Lina", "Malo", "Noé", "Sacha", "Yanis")
GAMERS = ("Ada", "Bix", "Kira", "Lynx", "Milo", "Nova", "Pixel", "Zed")
GROCERIES = ("café", "farine", "huile", "miel", "riz", "sel", "sucre", "thé")
TOWNS = ("Albi", "Brest", "Caen", "Dijon", "Gap", "Lille", "Metz", "Pau")
TEAMS = ("Aigles", "Castors", "Hiboux", "Loups", "Lynx", "Ours", "Pumas", "Renards")
BIRDS = ("merle", "mésange", "moineau", "pie", "pigeon", "pinson", "geai", "grive")
_WALKS = ("Cascade", "Col", "Crête", "Forêt", "Gorges", "Lac", "Moulin", "Phare")


def some_entries(
    dice: Random, keys: Sequence[str], values: Sequence[Any], fewest: int = 3, most: int = 5
) -> dict[str, Any]:
    """Values come from a short list, so that ties and bounds are often met."""
    few = dice.sample(values, min(len(values), 5))
    return {key: dice.choice(few) for key in dice.sample(keys, dice.randint(fewest, most))}


@dataclass(frozen=True)
class Measures:
    """A dictionary from names to numbers."""

    variable: str
    item: Noun
    measure: Noun
    # Follows « Le dictionnaire … associe ».
    associates: str
    names: Sequence[str]
    values: Sequence[int]
    # Follow « le prix le plus ».
    extremes: tuple[str, str]

    @property
    def context(self) -> str:
        return f"Le dictionnaire `{self.variable}` associe {self.associates}."

    @property
    def loop(self) -> str:
        return f"for {self.item.code}, {self.measure.code} in ⟦{self.variable}.items()⟧:"

    @property
    def walk(self) -> str:
        return f"Parcourir les couples ({self.item}, {self.measure}) de `{self.variable}`."

    @property
    def in_order(self) -> str:
        return f"dans l’ordre où {self.item.il}s figurent dans `{self.variable}`"

    def draw(self, dice: Random) -> dict[str, int]:
        return some_entries(dice, self.names, self.values)

    def with_threshold(self, dice: Random) -> tuple[dict[str, int], int]:
        entries = self.draw(dice)
        return entries, dice.choice(dice.choice([list(entries.values()), self.values]))


ADDITIVE = (
    Measures(
        "tarifs",
        Noun("article"),
        Noun("prix", plural="prix"),
        "à chaque article d’une épicerie son prix, en euros",
        GROCERIES,
        range(1, 10),
        ("élevé", "bas"),
    ),
    Measures(
        "scores",
        Noun("joueur"),
        Noun("score"),
        "à chaque joueur d’un tournoi son score",
        GAMERS,
        range(0, 100, 10),
        ("élevé", "faible"),
    ),
    Measures(
        "circuits",
        Noun("randonnée", feminine=True),
        Noun("longueur", feminine=True),
        "à chaque randonnée d’un topoguide sa longueur, en kilomètres",
        _WALKS,
        range(4, 22, 2),
        ("grande", "faible"),
    ),
    Measures(
        "durees",
        Noun("chanson", feminine=True),
        Noun("durée", feminine=True),
        "à chaque chanson d’un album sa durée, en secondes",
        ("Aube", "Brume", "Dune", "Givre", "Marée", "Minuit", "Orage", "Sable"),
        range(125, 290, 15),
        ("longue", "courte"),
    ),
    Measures(
        "disque",
        Noun("fichier"),
        Noun("taille", feminine=True),
        "à chaque fichier d’un ordinateur sa taille, en mégaoctets",
        ("cv.pdf", "jeu.zip", "tp.odt", "chat.png", "son.mp3", "film.avi", "plan.svg"),
        range(5, 50, 5),
        ("grande", "petite"),
    ),
)
MEASURES = (
    *ADDITIVE,
    Measures(
        "meteo",
        Noun("ville", feminine=True),
        Noun("température", feminine=True),
        "à chaque ville sa température un matin d’hiver, en degrés Celsius",
        TOWNS,
        range(-6, 5),
        ("élevée", "basse"),
    ),
    Measures(
        "notes",
        Noun("élève"),
        Noun("note", feminine=True),
        "à chaque élève d’un groupe sa note sur 20",
        FIRST_NAMES,
        range(7, 18),
        ("haute", "basse"),
    ),
)


@dataclass(frozen=True)
class Words:
    """A list of words, with repeats."""

    variable: str
    item: Noun
    # Follows « La liste … contient ».
    holds: str
    words: Sequence[str]

    @property
    def context(self) -> str:
        again = f"Un{self.item.e} même {self.item} peut y figurer plusieurs fois."
        return f"La liste `{self.variable}` contient {self.holds}. {again}"

    def draw(self, dice: Random) -> list[str]:
        return dice.choices(dice.sample(self.words, 5), k=dice.randint(4, 6))


WORDS = (
    Words(
        "mots",
        Noun("mot"),
        "les mots d’un poème, en minuscules",
        ("mer", "matin", "mur", "soir", "sable", "sel", "lune", "lac", "rive", "soleil"),
    ),
    Words(
        "prenoms",
        Noun("prénom"),
        "les prénoms des membres d’un club",
        ("Ali", "Anna", "Alice", "Lou", "Lina", "Louise", "Mia", "Manon", "Malo", "Luc"),
    ),
    Words(
        "essais",
        Noun("réponse", feminine=True),
        "les réponses données à une devinette, chacune en un mot",
        ("rat", "renard", "chat", "cheval", "coq", "loup", "lapin", "lion", "canard", "cerf"),
    ),
    Words(
        "recherches",
        Noun("requête", feminine=True),
        "les requêtes reçues par un site de cuisine, chacune en un mot",
        ("riz", "radis", "tarte", "thon", "tomate", "pain", "pizza", "poire", "ail", "anis"),
    ),
)


@dataclass(frozen=True)
class Column:
    key: str
    noun: Noun
    meaning: str
    values: Sequence[Any]


@dataclass(frozen=True)
class Records:
    """A table: a name, a category and two numbers in each record."""

    item: Noun
    # Follows « La liste … » or « Un fichier CSV ».
    subject: str
    label: Column
    category: Column
    numbers: tuple[Column, Column]
    separator: str
    # Follows « les photos » or « elles sont », and precedes the category.
    belonging: str

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.label, self.category, *self.numbers

    def legend(self, heading: str, quote: str) -> str:
        rows = [f"| `{quote}{column.key}{quote}` | {column.meaning} |" for column in self.columns]
        return "\n".join([f"| {heading} | Contenu |", "|---|---|", *rows])

    def draw(self, dice: Random, fewest: int, most: int) -> list[dict[str, Any]]:
        """Both categories are there."""
        labels = dice.sample(self.label.values, dice.randint(fewest, most))
        rows = [
            {self.label.key: label} | {c.key: dice.choice(c.values) for c in self.columns[1:]}
            for label in labels
        ]
        for row, category in zip(dice.sample(rows, 2), self.category.values, strict=True):
            row[self.category.key] = category
        return rows


RECORDS = {
    "exif": Records(
        Noun("photo", feminine=True),
        "rassemble les données EXIF de quelques photos, ces informations que l’appareil inscrit "
        "dans chaque image",
        Column(
            "nom", Noun("nom"), "le nom de la photo", ("lac", "port", "chat", "pont", "bal", "mer")
        ),
        Column("marque", Noun("marque", True), "la marque de l’appareil", ("Canon", "Sony")),
        (
            Column("iso", Noun("sensibilité", True), "la sensibilité ISO", (80, 100, 400, 1600)),
            Column("focale", Noun("focale", True), "la focale, en millimètres", (8, 35, 50, 200)),
        ),
        ",",
        "prises avec un appareil de la marque",
    ),
    "livres": Records(
        Noun("livre"),
        "décrit le fonds d’un CDI",
        Column(
            "titre", Noun("titre"), "le titre", ("Brume", "Exil", "Nord", "Orage", "Sel", "Zoo")
        ),
        Column("genre", Noun("genre"), "le genre", ("BD", "roman")),
        (
            Column("pages", Noun("nombre de pages"), "le nombre de pages", (48, 96, 120, 310)),
            Column("prets", Noun("nombre de prêts"), "le nombre de prêts", (3, 9, 12, 25)),
        ),
        ";",
        "du genre",
    ),
    "refuge": Records(
        Noun("animal", plural="animaux"),
        "recense les pensionnaires d’un refuge",
        Column("nom", Noun("nom"), "le nom", ("Filou", "Moka", "Nala", "Plume", "Rex", "Uno")),
        Column("espece", Noun("espèce", True), "l’espèce", ("chat", "chien")),
        (
            Column("age", Noun("âge"), "l’âge, en années", (2, 5, 9, 11)),
            Column("masse", Noun("masse", True), "la masse, en kilogrammes", (4, 6, 8, 10)),
        ),
        ",",
        "de l’espèce",
    ),
    "sentiers": Records(
        Noun("randonnée", feminine=True),
        "recense des randonnées en montagne",
        Column("nom", Noun("nom"), "le nom", _WALKS),
        Column("massif", Noun("massif"), "le massif", ("Jura", "Vosges")),
        (
            Column("km", Noun("longueur", True), "la longueur, en kilomètres", (6, 9, 12, 20)),
            Column("denivele", Noun("dénivelé"), "le dénivelé, en mètres", (90, 250, 600, 1100)),
        ),
        ";",
        "situées dans le massif",
    ),
}
