"""Writes that leave either the old file or the new one, whatever stops the program."""

import hashlib
import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_PAUSES = (0.01, 0.05, 0.2, 0.5)


def digest(data: bytes) -> str:
    """Names a content, briefly: Windows limits a path's length."""
    return hashlib.sha256(data).hexdigest()[:12]


def write_bytes(path: Path, data: bytes) -> None:
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next run reuses what a killed one left; nbgrader skips dot files.
    draft = path.with_name(f".{path.name}.tmp")
    try:
        draft.write_bytes(data)
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def rename(draft: Path, path: Path) -> None:
    # Windows refuses while an antivirus or OneDrive has either file open, which is brief.
    for pause in _PAUSES:
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    draft.replace(path)


def keep_out_of_git(folder: Path, patterns: Sequence[str] = ("*",)) -> None:
    """For what must stay secret, such as a test: teachers publish their repositories."""
    path = folder / ".gitignore"
    lines = path.read_bytes().splitlines() if path.is_file() else []
    write_bytes(path, b"\n".join(dict.fromkeys([*lines, *map(str.encode, patterns)])) + b"\n")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", errors="replace"))


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=indent) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
