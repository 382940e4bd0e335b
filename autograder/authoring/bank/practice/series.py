"""What the series holds, in order. Names are `grade_id`s, and feedback cites the numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.authoring.bank.families import FAMILIES, PATTERNS
from autograder.authoring.bank.family import Family
from autograder.authoring.bank.model import LEVEL_NAMES, Rule
from autograder.authoring.bank.practice.questions import QUESTIONS

NAME = "entrainement"


@dataclass(frozen=True)
class Item:
    """An exercise of the bank or, with no level, one of the `QUESTIONS`."""

    name: str
    title: str
    level: int = 0
    # One that tells the story which `name` comes from.
    seed: int = 0
    options: Mapping[str, str] = field(default_factory=dict)
    # For a family that borrows another's function.
    pattern: str = ""
    remedies: Sequence[str] = ()
    theme: str = ""
    number: int = 0

    @property
    def family(self) -> Family:
        return FAMILIES[self.theme]

    @property
    def rule(self) -> Rule:
        return PATTERNS[self.pattern or self.theme].rule(**self.options)

    @property
    def kind(self) -> str:
        return LEVEL_NAMES.get(self.level, "question")

    @property
    def minutes(self) -> int:
        return self.family.minutes[self.level - 1] if self.level else 2


def _draw(name: str, title: str, level: int, seed: int, pattern: str = "", **options: str) -> Item:
    return Item(name, title, level, seed, options, pattern)


def _questions(*names: str) -> list[Item]:
    return [Item(name, QUESTIONS[name].title, remedies=QUESTIONS[name].remedies) for name in names]


_BY_THEME = {
    "modifier": [
        *_questions("meme_cle", "un_de_plus"),
        _draw("livrer", "Une livraison", 1, 1, change="ajouter-cree"),
        *_questions("methode_get"),
        _draw("noter_course", "Le meilleur temps", 2, 1, change="min-cree"),
        *_questions("cases_du_jeu", "deux_noms"),
        _draw("blesser", "Un coup reçu", 3, 0, change="retirer-supprime"),
    ],
    "chercher": [
        *_questions("operateur_in", "deux_return"),
        _draw("premier_joueur", "Le premier qualifié", 1, 0, bound="large"),
        _draw("derniere_ville", "Une ville où il gèle", 2, 27, which="dernier", side="dessous"),
        _draw(
            "premier_article",
            "Dans mon budget",
            3,
            1,
            side="dessous",
            result="couple",
            bound="large",
        ),
    ],
    "sommer": [
        *_questions("boucle_for", "total_du_panier"),
        _draw("somme_tailles", "Faire de la place", 1, 0, what="somme"),
        _draw("moyenne_durees", "La durée moyenne", 2, 15, what="moyenne", bound="large"),
        _draw("nombre_randonnees", "Les courtes balades", 3, 3, what="nombre", side="dessous"),
    ],
    "filtrer": [
        *_questions("afficher_ou_renvoyer"),
        _draw("eleves_au_dessus", "Les bonnes notes", 1, 2, bound="large"),
        _draw(
            "villes_entre",
            "Ni trop chaud ni trop froid",
            2,
            4,
            side="entre",
            result="list",
            bound="large",
        ),
        *_questions("en_comprehension"),
        _draw(
            "articles_en_dessous",
            "Les petits prix, en une ligne",
            3,
            16,
            side="dessous",
            style="comprehension",
        ),
    ],
    "compter": [
        *_questions("lettres_d_un_mot"),
        _draw("compter_mots", "Les mots d’un poème", 1, 0, by="mot", side="tous"),
        _draw("compter_par_initiale", "Les initiales du club", 2, 6, by="initiale", side="tous"),
        _draw("compter_requetes", "Compter avec `get`", 2, 1, by="mot", side="tous", style="get"),
        _draw("compter_par_longueur", "Les longs mots", 3, 5, by="longueur", bound="large"),
    ],
    "meilleur": [
        *_questions("ex_aequo", "matin_de_gel"),
        _draw("joueur_score_max", "Le vainqueur du tournoi", 1, 25, goal="max-nom"),
        _draw(
            "ville_temperature_min",
            "La ville la plus froide",
            2,
            2,
            goal="min-couple",
            tie="dernier",
        ),
        _draw("randonnee_longueur_proche", "La randonnée idéale", 3, 5, goal="proche-nom"),
    ],
    "regrouper": [
        *_questions("avec_append"),
        _draw("prenoms_par_initiale", "Un répertoire", 1, 4, by="initiale"),
        _draw("mots_par_finale", "Des rimes pour l’œil", 2, 1, by="finale", kept="uniques"),
        _draw("reponses_par_longueur", "Des réponses de toutes tailles", 3, 0, by="longueur"),
    ],
    "inverser": [
        *_questions("dans_l_autre_sens"),
        _draw("eleves_par_club", "Les membres de chaque club", 1, 1, clash="liste"),
        _draw("animal_par_enclos", "Un animal par enclos", 3, 11, clash="premier"),
    ],
    "fusionner": [
        *_questions("apres_l_appel"),
        _draw("fusionner_scores", "Deux manches", 1, 0, keys="communes", clash="max"),
        _draw("fusionner_quantites", "Deux magasins", 2, 2, keys="toutes", clash="somme"),
    ],
    "enregistrements": [
        *_questions("avec_guillemets", "p_uplet_nomme"),
        _draw("choisir_photos", "Les données EXIF", 1, 0, story="exif", bound="large"),
        _draw("choisir_animaux", "À adopter", 3, 0, story="refuge", link="ou", side="dessous"),
    ],
    "table": [
        *_questions("lu_dans_un_csv"),
        _draw("classer_randonnees", "De la plus courte à la plus longue", 1, 3, story="sentiers"),
        _draw(
            "classer_livres",
            "Le palmarès du CDI",
            2,
            0,
            story="livres",
            column="1",
            order="decroissant",
            result="couples",
        ),
    ],
    "corriger": [
        _draw("somme_scores", "Un total trop petit", 1, 3, "sommer", what="somme"),
        _draw("chanson_duree_max", "Un drôle de record", 3, 8, "meilleur", goal="max-nom"),
    ],
    "tester": [
        _draw("tester_fichiers_au_dessus", "Les gros fichiers", 1, 1, "filtrer", result="list"),
        _draw("tester_article_prix_min", "Le moins cher", 3, 6, "meilleur", goal="min-nom"),
    ],
}
_IN_ORDER = [replace(item, theme=theme) for theme, items in _BY_THEME.items() for item in items]
ITEMS = tuple(replace(item, number=number) for number, item in enumerate(_IN_ORDER, 1))


def solved_cores() -> set[str]:
    """The rules whose solution anybody can read in the series' correction."""
    return {item.rule.core for item in ITEMS if item.level}
