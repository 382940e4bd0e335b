"""The word lists that ship with the course; scripts/build_word_lists.py makes them."""

from pathlib import Path

FOLDER: Path = Path(__file__).parent
