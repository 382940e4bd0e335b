"""Copies made of `.py` files: which modules are one pupil's, and their cells."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.intake.files import PICTURE, File
from autograder.intake.moodle import PREFIX
from autograder.tp.cell import FILE_TAG, Cell
from autograder.tp.notebook import notebook_bytes, read_cells
from autograder.tp.text import decode

MODULE = re.compile(r"(.*)\.py(\.txt)?", re.IGNORECASE)
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+\.?(\w+)|import[ \t]+([\w, ]+))", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Module:
    label: str
    file: File

    @cached_property
    def name(self) -> str:
        return module_name(self.file)

    @cached_property
    def text(self) -> str:
        return decode(self.file.data)

    @cached_property
    def imports(self) -> set[str]:
        return set(re.findall(r"\w+", " ".join(map("".join, _IMPORT.findall(self.text)))))

    @cached_property
    def defines(self) -> set[str]:
        return set(_DEFINITION.findall(self.text))


@dataclass(frozen=True)
class Program:
    """It goes by the name of its first module; or of its folder, if it is `the_folder`."""

    modules: tuple[Module, ...]
    the_folder: bool = False
    # What it drew, for the teacher to see.
    pictures: tuple[File, ...] = ()

    def place(self, source: str) -> tuple[str, File]:
        """Its label, and what stands for it as one file: several files make a zip."""
        first = self.modules[0]
        if len(self.modules) == 1 and not self.pictures:
            return first.label, first.file
        if len(self.modules) == 1 or not self.the_folder:
            return first.label, File(first.file.parts, self._zipped)
        label = first.label.rpartition("/")[0] or source
        return label, File(first.file.parts[:-1] or (source,), self._zipped)

    @property
    def cells(self) -> tuple[Cell, ...]:
        cells = (
            Cell("code", one.text, (f"{FILE_TAG}{one.name.replace(',', ' ')}.py",))
            for one in self.modules
        )
        return read_cells(notebook_bytes(cells))

    def _zipped(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for file in (*(one.file for one in self.modules), *self.pictures):
                # With no date, the same modules give the same bytes.
                archive.writestr(zipfile.ZipInfo(file.parts[-1]), file.data)
        return packed.getvalue()


def module_name(file: File) -> str:
    """Empty if it is no module."""
    found = MODULE.fullmatch(PREFIX.sub("", file.parts[-1]))
    return found[1] if found and not (file.system or file.problem) else ""


def programs_in(
    modules: Sequence[Module], asked: frozenset[str], owner: Callable[[Module], Hashable]
) -> Iterator[Program]:
    """Modules go together if one imports another, or if they share out one owner's exercises.

    An `owner` is whatever says whose a file is: `True` for its folder, nothing if nobody does.
    """
    folders: dict[Hashable, list[Module]] = defaultdict(list)
    for module in modules:
        folders[_place(module.file)].append(module)
    for folder in folders.values():
        owned: dict[Hashable, list[Module]] = defaultdict(list)
        for module in _mains(folder):
            owned[owner(module)].append(module)
        for whose, mains in owned.items():
            defined = Counter(name for main in mains for name in main.defines & asked)
            together = whose and max(defined.values(), default=1) == 1
            for group in [mains] if together else [[main] for main in mains]:
                yield Program(_with_imports(group, folder), bool(together) and whose is True)


def with_pictures(programs: Sequence[Program], files: Sequence[File]) -> Iterator[Program]:
    """A picture goes with the program beside it, if there is only one."""
    places = [_place(program.modules[0].file) for program in programs]
    pictures = [file for file in files if PICTURE.search(file.parts[-1]) and not file.problem]
    for program, place in zip(programs, places, strict=True):
        own = (file for file in pictures if _place(file) == place and places.count(place) == 1)
        yield replace(program, pictures=tuple(own))


def _place(file: File) -> Hashable:
    prefix = PREFIX.match(file.parts[-1])
    return file.parts[:-1], prefix and prefix[0]


def _mains(folder: list[Module]) -> list[Module]:
    """Those that no other imports; of modules that import each other, the first."""
    imported = {name for one in folder for name in one.imports - {one.name}}
    mains = [one for one in folder if one.name not in imported]
    while left := set(folder).difference(_with_imports(mains, folder)):
        mains.append(min(left, key=folder.index))
    return mains


def _with_imports(mains: list[Module], folder: list[Module]) -> tuple[Module, ...]:
    found = list(mains)
    for module in found:
        found += [one for one in folder if one.name in module.imports and one not in found]
    return tuple(found)
