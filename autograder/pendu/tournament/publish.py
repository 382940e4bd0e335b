"""The standings as a page to project, and as JSON."""

from itertools import groupby
from pathlib import Path
from typing import Any

from autograder.pendu.tournament.standings import Entrant, Standings
from autograder.tp.storage import write_text
from autograder.tp.templates import environment

PAGE = "tournoi.html"
_STEPS = 3


def write_page(standings: Standings, path: Path) -> None:
    templates = environment("autograder.pendu.tournament", "autograder.reports")
    steps = groupby(standings.ranked, key=lambda row: row[0])
    podium = [list(rows) for rank, rows in steps if rank <= _STEPS]
    template = templates.get_template("tournament.html.j2")
    write_text(path, template.render(standings=standings, podium=podium))


def summary(standings: Standings, page: Path) -> dict[str, Any]:
    ranked = [
        _row(entrant, etat="classe", rang=rank, essais=played.runs, message=played.remark)
        | {"trouves": played.score.solved, "erreurs": played.score.errors}
        for rank, entrant, played in standings.ranked
    ]
    unranked = [
        _row(entrant, etat=fault.state, diagnostic=fault.diagnostic, message=fault.reason)
        for entrant, fault in standings.unranked
    ]
    return {
        "page": str(page),
        "mots": standings.words,
        "graine": standings.seed,
        "solveurs": [*ranked, *unranked],
        "absents": list(standings.absent),
        "ignores": [{"fichier": file, "raison": reason} for file, reason in standings.ignored],
    }


def _row(entrant: Entrant, **known: object) -> dict[str, Any]:
    return {
        "noms": list(entrant.names),
        "fichier": entrant.file,
        "octets": entrant.size,
        **dict.fromkeys(["etat", "rang", "trouves", "erreurs", "essais", "diagnostic", "message"]),
        "alertes": list(entrant.doubts),
    } | known
