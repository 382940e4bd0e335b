"""Which of the given files are copies of the TP, and why the others are not."""

import json
import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from autograder.intake.capytale import with_lost_copies
from autograder.intake.copies import Delivery, HandIn, Ignored
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames
from autograder.intake.files import File, Refused, files_in, is_archive
from autograder.intake.moodle import PREFIX
from autograder.intake.name_cell import typed_names
from autograder.intake.names import tidy
from autograder.intake.newcomers import names_in_paths
from autograder.intake.platforms import Account, Accounts, accounts_in
from autograder.intake.programs import Module, Program, module_name, programs_in, with_pictures
from autograder.intake.recognition import Fingerprint, functions_in, recognise
from autograder.intake.spool import Spool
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


def sort_files(
    paths: Sequence[Path],
    tp: Fingerprint,
    others: Sequence[Fingerprint],
    pupils: Sequence[str],
    exclude: Path | None,
    stems: Sequence[str] = (),
    supplied: Collection[str] = (),
    lone: bool = False,
) -> Delivery:
    """What these files, folders and archives hold. `exclude` is a folder never to enter.

    `stems` are the names that the TP's own files go by. `supplied` are the modules that come with
    its statement. With `lone`, any other module is a copy by itself, whatever it holds.
    """
    tps = [one.name for one in (tp, *others)]
    pile = _Pile(
        tp, others, Directory(pupils, FileNames(tps).noise), FileNames(tps, stems), supplied, lone
    )
    pile.add_all(paths, exclude)
    # Nobody is called by a name that a module has in several folders.
    shared = Counter(cell.module for one in pile.hand_ins for cell in one.cells or () if cell.file)
    file_names = FileNames(tps, [*stems, *(name for name, count in shared.items() if count > 2)])
    names = names_in_paths([one for one in pile.hand_ins if not one.refusal], file_names)
    hand_ins = (replace(one, path_name=names.get(one, "")) for one in pile.hand_ins)
    return Delivery(tuple(hand_ins), tuple(pile.ignored), tuple(pile.accounts))


def examine(
    label: str, source: str, file: File, tp: Fingerprint, cells: tuple[Cell, ...] = ()
) -> HandIn:
    """A file taken for a copy of `tp`, with what its content says. A program brings its `cells`."""
    data = file.data
    hand_in = HandIn(label, source, file.parts, None, "", read=file.read)
    try:
        if file.problem:
            raise Unreadable(file.problem)
        cells = cells or read_cells(data)
    except Unreadable as reason:
        return replace(hand_in, content=digest(data), unreadable=str(reason))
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
class _Pile:
    tp: Fingerprint
    others: Sequence[Fingerprint]
    directory: Directory
    file_names: FileNames
    supplied: Collection[str]
    lone: bool
    hand_ins: list[HandIn] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)
    accounts: list[Account] = field(default_factory=list)
    other_tp: Counter[str] = field(default_factory=Counter)

    def add_all(self, paths: Sequence[Path], exclude: Path | None) -> None:
        sources: dict[Path, list[File]] = {}
        refusals, spool = [], Spool()
        for path in {_checked(path, exclude).resolve(): path for path in paths}.values():
            try:
                sources[path] = with_lost_copies(files_in(path, exclude, spool))
            except Refused as refusal:
                refusals.append(Ignored(tidy(path.name), str(refusal), needs_teacher=True))
        if refusals and not sources:
            cause = refusals[0].reason
            raise UserError(f"« {refusals[0].file} » : {cause[0].lower()}{cause[1:]}")
        self.ignored += refusals
        labels = iter(_labels(sources))
        for path, files in sources.items():
            self._add(_container(path), [(next(labels), file) for file in files])

    def _add(self, source: str, labelled: Sequence[tuple[str, File]]) -> None:
        files = [file for _, file in labelled if not file.system]
        accounts = accounts_in(source, files, self.directory)
        self.other_tp.clear()
        modules = {
            label: Module(label, file) for label, file in labelled if self._is_own_module(file)
        }
        verdicts = [
            self._judge(label, source, file, accounts.of_file.get(file.parts))
            for label, file in labelled
            if label not in modules
        ]
        with_notebook = {one.parts[:-1] for one in verdicts if isinstance(one, HandIn)}
        asked, owner = self.tp.functions | self.tp.grade_ids, partial(self._owner, source)
        alone = (Program((one,)) for one in modules.values())
        programs = list(alone if self.lone else programs_in(list(modules.values()), asked, owner))
        beside = [file for file in files if file.parts[:-1] not in with_notebook]
        for program in with_pictures(programs, beside):
            drawn = {label for label, file in labelled if file in program.pictures}
            verdicts = [v for v in verdicts if not (isinstance(v, Ignored) and v.file in drawn)]
            verdicts.append(self._judge_program(program, source, accounts, with_notebook))
        self.ignored += [one for one in verdicts if isinstance(one, Ignored)]
        hand_ins = [one for one in verdicts if isinstance(one, HandIn)]
        if self.other_tp and not any(one.has_work and not one.refusal for one in hand_ins):
            # The wrong archive: its blank copies and absent pupils are another TP's too.
            other = self.other_tp.most_common(1)[0][0]
            reason = f"Ce fichier vide ou illisible se trouve parmi des copies {of(other)}."
            self.hand_ins += [
                one if _has_content(one.cells or ()) else replace(one, refusal=reason)
                for one in hand_ins
            ]
        else:
            self.hand_ins += hand_ins
            self.accounts += accounts.everyone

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
        if personal or (self.file_names.person(folder) and not named):
            return True
        # Two pupils may both be called Paul.
        return named if len(named) == 1 else self.file_names.person(name)

    def _pupils_in(self, name: str) -> tuple[str, ...]:
        return self.directory.find(FileNames.text(name)).possible

    def _judge_program(
        self,
        program: Program,
        source: str,
        accounts: Accounts,
        with_notebook: Collection[tuple[str, ...]],
    ) -> HandIn | Ignored:
        (label, file), main = program.place(source), program.modules[0].file.parts
        hand_in = examine(label, source, file, self.tp, program.cells)
        hand_in = replace(hand_in, account=accounts.of_file.get(main))
        verdict = hand_in if self.lone else self._recognised(hand_in)
        if isinstance(verdict, Ignored) or (hand_in.has_work and not verdict.refusal):
            return verdict
        # Beside notebooks, a module that answers nothing is a helper, unless it bears a name.
        if main[:-1] in with_notebook and not self._pupils_in(main[-1]):
            return Ignored(label, _ATTACHMENT, needs_teacher=False)
        return verdict

    def _recognised(self, hand_in: HandIn) -> HandIn | Ignored:
        if not _has_content(cells := hand_in.cells or ()):
            return hand_in
        found, name = recognise(cells, self.tp, self.others), self.tp.name
        if found.tp == name:
            wording = "Cette copie ressemble peu à {tp} : est-ce le bon fichier ?"
            doubt = Doubt.of("unlike", wording, tp=name)
            return hand_in if found.sure else replace(hand_in, flags=(doubt,))
        if found.tp and found.sure:
            self.other_tp[found.tp] += 1
            reason = f"C’est une copie {of(found.tp)}, pas {of(name)}."
            return Ignored(hand_in.label, reason, needs_teacher=True, content=hand_in.content)
        likeness = f"ressemble plutôt à {found.tp} qu’à" if found.tp else "ne ressemble pas à"
        kind = "programme" if cells[0].file else "notebook"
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
        return Ignored(label, reason, needs_teacher=True)

    def _is_pupils_program(self, file: File) -> bool:
        if self.directory.find(FileNames.text(file.parts[-1])).pupils:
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


def _labels(sources: dict[Path, list[File]]) -> list[str]:
    """One for each file: its path, after its source's name where that is needed."""
    paths = [
        (path, quotable("/".join(file.parts))) for path, files in sources.items() for file in files
    ]
    holders = Counter(name for _, name in set(paths))
    labels = [
        f"{quotable(_container(path))}/{name}" if holders[name] > 1 else name
        for path, name in paths
    ]
    seen: Counter[str] = Counter()
    for position, label in enumerate(labels):
        seen[label] += 1
        if seen[label] > 1:
            labels[position] = f"{label} #{seen[label]}"
    return labels


def _looks_like_notebook(file: File) -> bool:
    start = file.data[:2000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return start.startswith(b"{") and any(key in start for key in (b'"cells"', b'"nbformat"'))


def _has_content(cells: Sequence[Cell]) -> bool:
    return any(cell.text.strip() for cell in cells)
