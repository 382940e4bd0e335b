"""Ce que seul le fichier du notebook contient : ses cellules, telles qu’elles seront rendues."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path
from typing import Any, Collection

_INVITATION_A_REDIGER = "Double-cliquez ici pour écrire votre réponse"


def cellules_enregistrees(espace: dict[str, Any], exercices: Collection[str]) -> dict[str, Any]:
    """Ses cellules, par identifiant ou par rang ; rien si le fichier du notebook est inconnu."""
    # JupyterLab donne son chemin, qui est périmé si on l’a renommé. Capytale n’a pas de fichier.
    ouvert = Path(str(espace.get("__session__", "")))
    fichiers = [ouvert] if ouvert.is_file() else sorted(Path().glob("*.ipynb"))
    copies = [cellules for cellules in map(_cellules_du_fichier, fichiers) if cellules]
    copies = [cellules for cellules in copies if _est_une_copie(cellules, exercices)]
    return copies[0] if len(copies) == 1 else {}


def _est_une_copie(cellules: dict[str, Any], exercices: Collection[str]) -> bool:
    # Une cellule a pu être effacée, et les méthodes d’une classe n’en ont qu’une pour toutes.
    presents = [nom for nom in exercices if nom in cellules or f"{nom}_test" in cellules]
    return 2 * len(presents) > len(exercices)


def texte_enregistre(cellule: dict[str, Any]) -> str:
    return "".join(cellule["source"])


def est_redigee(cellule: dict[str, Any]) -> bool:
    ecrit = re.search(r"\w", texte_enregistre(cellule).replace(_INVITATION_A_REDIGER, ""))
    return bool(ecrit) and not est_intacte(cellule)


def est_intacte(cellule: dict[str, Any]) -> bool:
    marques = cellule["metadata"]["nbgrader"]
    notee = bool(marques.get("grade"))
    # L’empreinte que nbgrader a notée dans l’énoncé : elle reconnaît aussi un début de réponse.
    champs = [
        texte_enregistre(cellule),
        cellule["cell_type"],
        notee,
        True,
        False,
        marques["grade_id"],
    ]
    champs += [float(marques.get("points", 0))] * notee
    empreinte = hashlib.md5("".join(map(str, champs)).encode(errors="replace")).hexdigest()
    return bool(empreinte == marques.get("checksum"))


def porte_un_nom(cellule: str) -> bool:
    """La cellule d’identité donne-t-elle un nom ?"""
    return bool(re.search(r"""^ *(nom|binome) *= *["']? *[^\W\d]""", cellule, re.M))


def _cellules_du_fichier(fichier: Path) -> dict[str, Any]:
    try:
        cellules = json.loads(fichier.read_bytes())["cells"]
        marques = (cellule["metadata"].get("nbgrader", {}) for cellule in cellules)
        return {m.get("grade_id") or str(r): c for r, (m, c) in enumerate(zip(marques, cellules))}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
