"""What JupyterLite's settings cannot change: its page, its shortcuts and its French."""

from pathlib import Path

from autograder.tp.storage import read_json, write_json, write_text

PAGE = "notebooks/index.html"
_PAGE_EDITS = {
    "<html>": '<html lang="fr">',
    "Jupyter Notebook - Notebooks": "Dicos",
    "Loading JupyterLite...": "Chargement…",
    "JupyterLite requires JavaScript to be enabled in your browser.": "Activez JavaScript.",
    "</head>": '<link rel="stylesheet" href="../dicos/page.css">'
    '<script type="module" src="../dicos/main.js"></script></head>',
}
# Missing from the language pack, or wrong in it.
_FRENCH = {
    "Cells": ["Cellules"],
    "Collapse Output": ["Réduire le résultat"],
    "Expand Output": ["Montrer tout le résultat"],
    "Insert a cell above": ["Insérer une cellule au-dessus"],
    "Insert a cell below": ["Insérer une cellule en dessous"],
    "Copy this cell": ["Copier cette cellule", "Copier ces %1 cellules"],
    "Delete the cell": ["Supprimer cette cellule"],
    "↑↓ for history. Search history with c-↑/c-↓": ["Tapez votre réponse, puis Entrée"],
}
_USEFUL_SHORTCUTS = (
    "codemirror:",
    "completer:",
    "documentsearch:",
    "editmenu:",
    "notebook:",
    "runmenu:",
    "tooltip:",
)


def retouch(site: Path) -> None:
    page = (site / PAGE).read_text(encoding="utf-8")
    for theirs, ours in _PAGE_EDITS.items():
        page = page.replace(theirs, ours)
    write_text(site / PAGE, page)

    path = site / "api" / "translations" / "fr_FR.json"
    translations = read_json(path)
    translations["data"]["jupyterlab"] |= _FRENCH
    write_json(path, translations, indent=None)

    path = site / "build" / "schemas" / "all.json"
    plugins = read_json(path)
    for plugin in plugins:
        shortcuts = plugin["schema"].get("jupyter.lab.shortcuts", [])
        shortcuts[:] = [each for each in shortcuts if _is_useful(each["command"], each["keys"])]
    write_json(path, plugins, indent=None)


def _is_useful(command: str, keys: list[str]) -> bool:
    """To Jupyter a letter is an order (x cuts a cell, z undoes); to a pupil, a slip or a guess."""
    typed = any(len(key.removeprefix("Shift ")) == 1 for key in keys)
    return not typed and (command.startswith(_USEFUL_SHORTCUTS) or command == "docmanager:save")
