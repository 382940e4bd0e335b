"""What the teacher has typed or chosen, and not yet acted on."""

from pathlib import Path
from typing import Any

from autograder.tp.storage import read_json, write_json


class Drafts:
    """They outlive a redrawn panel and a reloaded page; their file goes when the server stops."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._values: dict[str, str] = read_json(path) if path.is_file() else {}

    def get(self, key: str) -> str | None:
        return self._values.get(key)

    def set(self, key: str, value: str) -> None:
        self._values[key] = value
        write_json(self._path, self._values)

    def kept(self, key: str, field: Any) -> Any:
        """This text field, holding what was last typed under `key`."""
        field.value = self.get(key) or ""
        field.observe(lambda change: self.set(key, change.new), "value")
        return field
