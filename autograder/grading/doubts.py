"""What the grader cannot settle by itself."""

from autograder.tp.doubts import Doubt

_ON_AN_ANSWER = {
    "earlier-attempt": "la dernière tentative compte, mais une précédente valait plus",
    "many-attempts": "les premières tentatives n’ont pas été jugées",
    "crash": "l’interpréteur s’est arrêté net, peut-être à cause du bac à sable",
    "cut-short": "la réponse dépend peut-être d’un calcul coupé car trop long",
    "undefined": "la cellule est remplie, mais ne définit pas ce nom",
    "answer-elsewhere": "la cellule de réponse est vide ou absente ; vérifiez que l’élève n’a pas "
    "répondu ailleurs",
}
_UNJUDGED_ANSWER = {
    "missing-module": "le bac à sable n’a pas le module {module}",
    "missing-file": "le bac à sable n’a que les fichiers du TP",
    "numbered-result": "la copie se sert du résultat numéroté d’une cellule",
    "memory": "le bac à sable a manqué de mémoire",
    "unquoted": "la réponse n’est pas écrite entre guillemets",
    "outside-function": "le programme est écrit hors de la fonction demandée",
    "judge-failed": "le correcteur n’a pas su juger cette réponse ({error})",
}
_UNJUDGED_COPY = {
    "long-copy": "Le code de cette copie dépasse la limite de {limit} caractères",
    "runaways": "Trop d’instructions de cette copie ne se terminent pas",
    "grader-failed": "Le correcteur a échoué ({error})",
}
UNREAD_CELL = Doubt.of(
    "unread-cell", "Une cellule trop longue ou trop complexe n’a pas pu être lue."
)
BLOCKED = Doubt.of(
    "blocked", "Un programme est resté bloqué, peut-être parce que l’ordinateur était très occupé."
).mended_by("grade", "relancer la correction")


def on_answer(kind: str, exercise: str, **facts: object) -> Doubt:
    if kind in _ON_AN_ANSWER:
        return Doubt.of(kind, f"« {{exercise}} » : {_ON_AN_ANSWER[kind]}.", exercise=exercise)
    wording = f"« {{exercise}} » : {_UNJUDGED_ANSWER[kind]}."
    doubt = Doubt.of(kind, wording, exercise=exercise, **facts)
    return doubt.mended_by("mark", "noter cette réponse à la main")


def on_copy(kind: str, **facts: object) -> Doubt:
    doubt = Doubt.of(kind, f"{_UNJUDGED_COPY[kind]}.", **facts)
    if kind == "grader-failed":
        return doubt.mended_by("grade", "relancer la correction")
    return doubt.mended_by("mark", "noter cette copie à la main")
