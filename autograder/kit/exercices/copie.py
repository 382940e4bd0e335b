"""Ce que seul le fichier du notebook contient : les réponses rédigées."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path
from typing import Any, Collection

_INVITATION_A_REDIGER = "Double-cliquez ici pour écrire votre réponse"


def cellules_enregistrees(espace: dict[str, Any], exercices: Collection[str]) -> dict[str, Any]:
    """Les cellules de ce notebook, par identifiant ; rien si l’on ne sait pas quel fichier lire."""
    # JupyterLab donne son chemin, qui est périmé si on l’a renommé. Capytale n’a pas de fichier.
    ouvert = Path(str(espace.get("__session__", "")))
    fichiers = [ouvert] if ouvert.is_file() else sorted(Path().glob("*.ipynb"))
    copies = [cellules for cellules in map(_cellules_du_fichier, fichiers) if cellules]
    copies = [cellules for cellules in copies if cellules.keys() >= set(exercices)]
    return copies[0] if len(copies) == 1 else {}


def est_redigee(cellule: dict[str, Any]) -> bool:
    texte, marques = "".join(cellule["source"]), cellule["metadata"]["nbgrader"]
    # L’empreinte que nbgrader a notée dans l’énoncé : elle reconnaît aussi un début de réponse.
    champs = [texte, cellule["cell_type"], True, True, False, marques["grade_id"]]
    champs.append(float(marques.get("points", 0)))
    empreinte = hashlib.md5("".join(map(str, champs)).encode(errors="replace")).hexdigest()
    ecrit = re.search(r"\w", texte.replace(_INVITATION_A_REDIGER, ""))
    return bool(ecrit) and empreinte != marques.get("checksum")


def porte_un_nom(cellule: str) -> bool:
    """La cellule d’identité donne-t-elle un nom ?"""
    return bool(re.search(r"""^ *(nom|binome) *= *["']? *[^\W\d]""", cellule, re.M))


def _cellules_du_fichier(fichier: Path) -> dict[str, Any]:
    try:
        cellules = json.loads(fichier.read_bytes())["cells"]
        return {c["metadata"].get("nbgrader", {}).get("grade_id"): c for c in cellules}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
