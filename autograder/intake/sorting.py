"""Which of the given files are copies of the TP, and why the others are not."""

import json
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.intake.capytale import with_lost_copies
from autograder.intake.copies import Account, Delivery, HandIn, Ignored
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames, names_in_paths
from autograder.intake.files import File, Refused, Spool, files_in, is_archive
from autograder.intake.moodle import PREFIX
from autograder.intake.name_cell import typed_names
from autograder.intake.names import slug, tidy
from autograder.intake.platforms import accounts_in
from autograder.intake.programs import Module, Program, module_name, programs_in, with_pictures
from autograder.intake.recognition import Fingerprint, functions_in, recognise
from autograder.tp.cell import Cell
from autograder.tp.doubts import Doubt
from autograder.tp.errors import UserError
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.storage import digest
from autograder.tp.text import decode, of, quotable

_NOTEBOOK_NAME = re.compile(r"\.ipynb([ _-]*\(?\d+\)?)?(\.(json|txt))?$", re.IGNORECASE)
_ATTACHED = {".py", ".txt", ".csv", ".tsv", ".json", ".md", ".pyc", ".xlsx", ".xls", ".ods"}
_OTHER_ARCHIVES = {".7z", ".rar", ".tar", ".gz", ".tgz", ".xz", ".bz2"}
_EXPORTS = {".pdf", ".html", ".htm"}
_ATTACHMENT = "Fichier joint : ce n’est pas une copie."
_TEACHERS_MARKER = "### BEGIN SOLUTION"


def examine(
    label: str, source: str, file: File, tp: Fingerprint, cells: tuple[Cell, ...] = ()
) -> HandIn:
    """A file taken for a copy of `tp`, with what its content says. A program brings its `cells`."""
    data, name = file.data, slug(PurePosixPath(label).stem) or "copie"
    suffix = ".ipynb" if not cells else ".zip" if data.startswith(b"PK\x03\x04") else ".py"
    original = f"originaux/{tp.name}/{(content := digest(data))}/copie-{name}{suffix}"
    hand_in = HandIn(label, source, file.parts, None, content, read=file.read, original=original)
    try:
        if file.problem:
            raise Unreadable(file.problem)
        cells = cells or read_cells(data)
    except Unreadable as reason:
        return replace(hand_in, unreadable=str(reason))
    authors, partners = typed_names(cells)
    return replace(
        hand_in,
        content=content_of(cells),
        cells=cells,
        blank=tp.is_untouched(cells),
        is_correction=any(_TEACHERS_MARKER in cell.text for cell in cells),
        authors=authors,
        partners=partners,
        attempted=tp.attempted(cells),
        length=sum(len(cell.text) for cell in cells),
    )


def content_of(cells: Sequence[Cell]) -> str:
    """The same for a notebook run again, or saved by another editor."""
    return digest(json.dumps([(cell.kind, cell.text) for cell in cells]).encode())


@dataclass
class Sorter:
    tp: Fingerprint
    others: Sequence[Fingerprint]
    pupils: Sequence[str]
    # The names that the TP's own files go by, then the modules that come with its statement.
    stems: Sequence[str] = ()
    supplied: Collection[str] = ()
    # Any other module is a copy by itself, whatever it holds.
    lone: bool = False

    def __post_init__(self) -> None:
        self._tps = [one.name for one in (self.tp, *self.others)]
        self._file_names = FileNames(self._tps, self.stems)
        self._directory = Directory(self.pupils, self._file_names.noise)
        self._other_tps = Counter[str]()

    def sort(self, paths: Sequence[Path], exclude: Path | None) -> Delivery:
        """What these files, folders and archives hold. `exclude` is a folder never to enter."""
        sources, found, spool = {}, Delivery(), Spool()
        for path in {_checked(path, exclude).resolve(): path for path in paths}.values():
            try:
                sources[path] = with_lost_copies(files_in(path, exclude, spool))
            except Refused as refusal:
                found.ignored.append(Ignored(tidy(path.name), str(refusal)))
        if not sources:
            file, cause = found.ignored[0].file, found.ignored[0].reason
            raise UserError(f"« {file} » : {cause[0].lower()}{cause[1:]}")
        labels = _labels(sources)
        for path, files in sources.items():
            self._add(found, _container(path), {next(labels): file for file in files})
        # Nobody is called by a name that a module has in several folders.
        modules = Counter(cell.module for one in found.hand_ins for cell in one.cells if cell.file)
        stems = [*self.stems, *(name for name, count in modules.items() if count > 2)]
        taken = [one for one in found.hand_ins if not one.refusal]
        names = names_in_paths(taken, FileNames(self._tps, stems))
        found.hand_ins = [replace(one, path_name=names.get(one, "")) for one in found.hand_ins]
        return found

    def _add(self, found: Delivery, source: str, labelled: dict[str, File]) -> None:
        files = [file for file in labelled.values() if not file.system]
        accounts = list(accounts_in(source, files, self._directory))
        account_of = {file.parts: account for account, own in accounts for file in own}
        self._other_tps.clear()
        modules = {k: Module(k, file) for k, file in labelled.items() if self._is_own_module(file)}
        verdicts = [
            self._judge(label, source, file, account_of.get(file.parts))
            for label, file in labelled.items()
            if label not in modules
        ]
        with_notebook = {one.parts[:-1] for one in verdicts if isinstance(one, HandIn)}
        asked, owner = self.tp.functions | self.tp.grade_ids, partial(self._owner, source)
        alone = (Program((one,)) for one in modules.values())
        programs = list(alone if self.lone else programs_in(list(modules.values()), asked, owner))
        beside, drawn = [file for file in files if file.parts[:-1] not in with_notebook], set()
        for program in with_pictures(programs, beside):
            (label, file), main = program.place(source), program.modules[0].file.parts
            drawn |= {name for name, one in labelled.items() if one in program.pictures}
            hand_in = examine(label, source, file, self.tp, program.cells)
            hand_in = replace(hand_in, account=account_of.get(main))
            verdict = hand_in if self.lone else self._recognised(hand_in)
            # Beside notebooks, a module that answers nothing is a helper, unless it bears a name.
            idle = isinstance(verdict, HandIn) and (verdict.refusal or not verdict.has_work)
            helper = idle and main[:-1] in with_notebook and not self._pupils_in(main[-1])
            verdicts.append(Ignored(label, _ATTACHMENT, needs_teacher=False) if helper else verdict)
        found.ignored += [v for v in verdicts if isinstance(v, Ignored) and v.file not in drawn]
        hand_ins = [one for one in verdicts if isinstance(one, HandIn)]
        if self._other_tps and not any(one.has_work and not one.refusal for one in hand_ins):
            # The wrong archive: its blank copies and absent pupils are another TP's too.
            other = self._other_tps.most_common(1)[0][0]
            why = f"Ce fichier vide ou illisible se trouve parmi des copies {of(other)}."
            hand_ins = [replace(one, refusal=why) if _is_empty(one) else one for one in hand_ins]
        else:
            found.accounts += [account for account, _ in accounts]
        found.hand_ins += hand_ins

    def _judge(
        self, label: str, source: str, file: File, account: Account | None
    ) -> HandIn | Ignored:
        if file.system:
            return Ignored(label, "Fichier caché ou sauvegarde automatique.", needs_teacher=False)
        if not _NOTEBOOK_NAME.search(file.parts[-1]) and not _looks_like_notebook(file):
            return self._stray(label, file)
        return self._recognised(replace(examine(label, source, file, self.tp), account=account))

    def _is_own_module(self, file: File) -> bool:
        name = re.sub(r" ?\(\d+\)$", "", module_name(file))
        return name not in ("", "dicos_kit", *self.supplied) and not name.endswith("_exercices")

    def _owner(self, source: str, module: Module) -> Hashable:
        *_, folder, name = source, *module.file.parts
        if prefix := PREFIX.match(name):
            return prefix[0]
        named = self._pupils_in(name)
        personal = self._pupils_in(folder) or PREFIX.match(folder)
        if personal or (self._file_names.person(folder) and not named):
            return True
        # Two pupils may both be called Paul.
        return named if len(named) == 1 else self._file_names.person(name)

    def _pupils_in(self, name: str) -> tuple[str, ...]:
        return self._directory.find(FileNames.text(name)).possible

    def _recognised(self, hand_in: HandIn) -> HandIn | Ignored:
        if _is_empty(hand_in):
            return hand_in
        found, name = recognise(hand_in.cells, self.tp, self.others), self.tp.name
        if found.tp == name:
            wording = "Cette copie ressemble peu à {tp} : est-ce le bon fichier ?"
            doubt = Doubt.of("unlike", wording, tp=name)
            return hand_in if found.sure else replace(hand_in, flags=(doubt,))
        if found.tp and found.sure:
            self._other_tps[found.tp] += 1
            reason = f"C’est une copie {of(found.tp)}, pas {of(name)}."
            return Ignored(hand_in.label, reason, content=hand_in.content)
        likeness = f"ressemble plutôt à {found.tp} qu’à" if found.tp else "ne ressemble pas à"
        kind = "programme" if hand_in.cells[0].file else "notebook"
        return replace(hand_in, refusal=f"Ce {kind} {likeness} {name}.")

    def _stray(self, label: str, file: File) -> Ignored:
        suffix = "." + file.parts[-1].rpartition(".")[2].lower()
        if file.problem:
            return Ignored(label, file.problem, needs_teacher=suffix not in _ATTACHED)
        if suffix == ".txt" and self._is_pupils_program(file):
            reason = "Ce fichier semble être un travail d’élève, mais son nom doit finir par .py."
        elif suffix in _ATTACHED:
            return Ignored(label, _ATTACHMENT, needs_teacher=False)
        elif suffix in _OTHER_ARCHIVES:
            reason = "Seules les archives zip sont lues : décompressez celle-ci vous-même."
        elif suffix in _EXPORTS:
            reason = "Un PDF ou une page web ne se corrige pas : il faut le fichier .ipynb ou .py."
        else:
            reason = "Ce fichier n’est pas un notebook, ni un programme."
        return Ignored(label, reason)

    def _is_pupils_program(self, file: File) -> bool:
        if self._directory.find(FileNames.text(file.parts[-1])).pupils:
            return True
        defined = functions_in(decode(file.data)) if b"def " in file.data else set()
        return 2 * len(defined & self.tp.functions) > len(defined)


def _checked(path: Path, exclude: Path | None) -> Path:
    try:
        path.stat()
    except OSError as error:
        raise UserError.from_system(error) from None
    if exclude and path.resolve() == exclude.resolve():
        raise UserError("Le dossier des copies et celui de la classe doivent être différents.")
    return path


def _container(path: Path) -> str:
    """The name of what was given; for a loose file, of its folder."""
    whole = path.resolve()
    return tidy((whole if path.is_dir() or is_archive(path) else whole.parent).name)


def _labels(sources: dict[Path, list[File]]) -> Iterator[str]:
    """One for each file: its path, after its source's name where that is needed."""
    paths = [(path, "/".join(file.parts)) for path, files in sources.items() for file in files]
    holders, seen = Counter(name for _, name in set(paths)), Counter[str]()
    for path, name in paths:
        label = quotable(f"{_container(path)}/{name}" if holders[name] > 1 else name)
        seen[label] += 1
        yield f"{label} #{seen[label]}" if seen[label] > 1 else label


def _looks_like_notebook(file: File) -> bool:
    start = file.data[:2000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return start.startswith(b"{") and any(key in start for key in (b'"cells"', b'"nbformat"'))


def _is_empty(hand_in: HandIn) -> bool:
    return not any(cell.text.strip() for cell in hand_in.cells)
