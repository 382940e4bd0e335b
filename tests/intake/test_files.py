import random
import struct
import subprocess
import sys
import zipfile

import pytest

from autograder.tp import limits
from autograder.tp.errors import UserError
from tests.intake.made import (
    ROSTER,
    TILES,
    UNTOUCHED,
    gather,
    owners,
    saved,
    work,
    written,
    zipped,
)

LEA = {"dupont_lea.ipynb": work()}
PAUL = {"martin_paul.ipynb": work()}


def reasons(intake):
    return {one.file: one.reason for one in intake.ignored if one.needs_teacher}


def patched(archive, offset, form, value):
    """The archive with one field of its first directory entry changed."""
    data = bytearray(archive)
    struct.pack_into(form, data, archive.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth > 1 else zipped(PAUL)


def test_folders_zips_and_loose_files_together(tmp_path):
    folder = written(tmp_path / "clé", {"PETIT Paul.zip": zipped({"tp\\tp2.ipynb": work()})})
    loose = written(tmp_path / "courrier", PAUL) / "martin_paul.ipynb"
    intake = gather(written(tmp_path / "a.zip", LEA), folder, loose, loose, roster=ROSTER)
    assert owners(intake) == {
        "DUPONT Léa": "dupont_lea.ipynb",
        "MARTIN Paul": "martin_paul.ipynb",
        "PETIT Paul": "PETIT Paul.zip/tp/tp2.ipynb",
    }
    assert all(copy.hand_in.read() == work() and not copy.spares for copy in intake.copies)


def test_the_same_name_in_two_sources_gives_two_labels(tmp_path):
    (copy,) = gather(written(tmp_path / "a.zip", LEA), written(tmp_path / "b", LEA)).copies
    assert {copy.file, copy.spares[0].label} == {"a.zip/dupont_lea.ipynb", "b/dupont_lea.ipynb"}


@pytest.mark.parametrize("name", ["copies", "copies.zip"])
def test_only_real_strays_need_the_teacher(tmp_path, name):
    routine = [".ipynb_checkpoints/roy_zoe-checkpoint.ipynb", "__MACOSX/._a.ipynb", "._b.ipynb"]
    routine += [".DS_Store", "Thumbs.db", "dicos_kit.py", "mots.txt", "annuaire.csv", "rapport.txt"]
    strays = {
        "photo.jpg": (b"", "pas un notebook"),
        "tp.pdf": (b"%PDF", "PDF"),
        "tp.7z": (b"", "zip"),
        "abime.zip": (b"PK", "abîmée"),
        "tp2.txt": (b"def signature(mot): ...", "travail d’élève"),
        "petit_paul.ipynb": (saved(TILES), "copie de tp3_tuiles"),
        "maths.ipynb": (b'{"cells": [{"source": "x = 1"}]}', "ne ressemble pas"),
    }
    files = LEA | dict.fromkeys(routine, b"x") | {file: data for file, (data, _) in strays.items()}
    intake = gather(written(tmp_path / name, files))
    assert len(intake.copies) == 1 and len(intake.ignored) == len(routine) + len(strays)
    assert set(reasons(intake)) == set(strays)
    assert all(said in reasons(intake)[file] for file, (_, said) in strays.items())


def test_the_teacher_may_insist_on_a_notebook_that_was_not_recognised(tmp_path):
    folder = written(tmp_path, {"x.ipynb": b'{"cells": [{"source": "def sig(m): ..."}]}'})
    assert owners(gather(folder, settled={"x.ipynb": "ROY Zoé"})) == {"ROY Zoé": "x.ipynb"}


def test_another_tps_export_gives_no_zero_and_no_absence(tmp_path):
    files = {"dupont_lea.ipynb": saved(TILES), "martin_paul.ipynb": UNTOUCHED}
    intake = gather(
        written(tmp_path / "export.zip", files | {"rapport.txt": b"1/3 Al Roy (A) : -"})
    )
    assert (intake.copies, intake.without_copy, set(reasons(intake))) == ((), (), set(files))


def test_a_broken_or_oversized_notebook_is_still_its_pupils_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_BYTES", 500)
    lea, paul = gather(written(tmp_path, {"dupont_lea.ipynb": work()[:300]} | PAUL)).copies
    assert (lea.cells, lea.hand_in.read()) == ((), work()[:300]) and "tronqué" in lea.unreadable
    assert not paul.cells and "limite" in paul.unreadable


BAD_ARCHIVES = {
    "abîmée": zipped(PAUL)[:-30],
    "mot de passe": patched(zipped(PAUL), 8, "<H", 1),
    "Mo au total": patched(zipped(PAUL), 24, "<I", limits.UNPACKED_BYTES + 1),
    "fichiers est dépassée": zipped(dict.fromkeys("abcdef", b"")),
}


@pytest.mark.parametrize("reason", BAD_ARCHIVES)
def test_a_bad_archive_costs_that_archive_only(tmp_path, reason, monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 5)
    bad = tmp_path / "mauvaise.zip"
    bad.write_bytes(BAD_ARCHIVES[reason])
    with pytest.raises(UserError, match=rf"mauvaise\.zip.*{reason}"):
        gather(bad)
    good = written(tmp_path / "bonne.zip", LEA)
    outer = written(tmp_path / "tout.zip", {bad.name: bad.read_bytes()} | LEA)
    for intake in (gather(bad, good), gather(outer)):
        assert len(intake.copies) == 1 and reason in reasons(intake)[bad.name]


def test_the_limits_on_an_archives_size_and_nesting(tmp_path, monkeypatch):
    path = tmp_path / "a.zip"
    path.write_bytes(nested(limits.ZIP_NESTING))
    assert len(gather(path).copies) == 1
    path.write_bytes(nested(limits.ZIP_NESTING + 1))
    assert "emboîtées" in gather(path).ignored[0].reason
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 100)
    with pytest.raises(UserError, match="dépasse"):
        gather(path)


def test_a_huge_count_of_entries_is_refused_before_they_are_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)  # so that a small archive is ZIP64
    archive = written(tmp_path / "a.zip", LEA | PAUL)
    assert len(gather(archive).copies) == 2
    monkeypatch.setattr(limits, "ENTRIES", 1)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(UserError, match="fichiers est dépassée"):
        gather(archive)


def test_an_entry_that_lies_about_its_size_is_not_unpacked(tmp_path):
    path = tmp_path / "a.zip"
    path.write_bytes(patched(zipped(PAUL | LEA), 24, "<I", 10))
    lea, paul = gather(path).copies
    assert lea.cells and "abîmé" in paul.unreadable


def test_a_damaged_archive_never_crashes(tmp_path):
    generator = random.Random(1)
    whole, path = zipped(LEA | {"b.zip": zipped(PAUL)}), tmp_path / "a.zip"
    for _ in range(80):
        data = bytearray(whole)
        data[generator.randrange(len(data) - 300, len(data))] = generator.randrange(256)
        path.write_bytes(data)
        try:
            intake = gather(path)
        except UserError:
            continue
        assert all(copy.hand_in.read() == work() or copy.unreadable for copy in intake.copies)


def test_an_archives_paths_are_only_labels(tmp_path):
    files = {"../../dupont_lea.ipynb": work(), "/martin_paul.ipynb": work()}
    archive = written(tmp_path / "a.zip", files)
    assert list(owners(gather(archive)).values()) == [*LEA, *PAUL]
    assert list(tmp_path.iterdir()) == [archive]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_a_zip_that_does_not_declare_its_encoding(tmp_path, encoding):
    name = "LEFÈVRE Léa.ipynb".encode(encoding)
    stand_in = "x" * len(name)
    (tmp_path / "a.zip").write_bytes(zipped({stand_in: work()}).replace(stand_in.encode(), name))
    assert owners(gather(tmp_path / "a.zip")) == {"LEFÈVRE Léa": "LEFÈVRE Léa.ipynb"}


def test_links_out_of_the_folder_are_not_followed(tmp_path):
    folder, outside = written(tmp_path / "copies", LEA), written(tmp_path / "ailleurs", PAUL)
    try:
        (folder / "dossier").symlink_to(outside)
        (folder / "boucle").symlink_to(folder / "boucle")
        (folder / "martin_paul.ipynb").symlink_to(outside / "martin_paul.ipynb")
    except OSError:
        pytest.skip("this account cannot make symbolic links")
    intake = gather(folder)
    assert [copy.file for copy in intake.copies if copy.hand_in.read()] == [*LEA]
    assert "lien" in reasons(intake)["dossier"]


def test_the_class_folder_is_never_read_as_copies(tmp_path):
    written(tmp_path, LEA | {"classe/submitted/martin_paul.ipynb": work()})
    intake = gather(tmp_path, exclude=tmp_path / "classe")
    assert len(intake.copies) == 1 and not intake.ignored
    with pytest.raises(UserError, match="différents"):
        gather(tmp_path, exclude=tmp_path)


def test_a_missing_path_is_a_wrong_call(tmp_path):
    with pytest.raises(UserError, match="introuvable"):
        gather(written(tmp_path, LEA), tmp_path / "absent.zip")


def test_intake_imports_nothing_slow():
    program = (
        "import sys, autograder.intake.sorting, autograder.intake.class_list;"
        "sys.exit(any(name in sys.modules for name in ('nbgrader', 'nbformat', 'openpyxl')))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
