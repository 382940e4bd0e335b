import unicodedata

import pytest

from autograder.cli.terminal import Terminal
from autograder.pendu.wordlist import MAX_MEGABYTES, read_words
from autograder.tp.errors import UserError

TYPED = ["Été", "cœur", "GARÇON", "forêt", "chat", "chat"]
WORDS = ["ete", "coeur", "garcon", "foret", "chat", "chat"]
LINES = "\n".join(TYPED)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "mots.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_words(path, Terminal())

    return read


SAVED = {
    "plain": LINES,
    "notepad": ("\r\n".join(TYPED) + "\r\n").encode("utf-8-sig"),
    "ansi": LINES.encode("cp1252"),
    "powershell": LINES.encode("utf-16"),
    "old-mac": "\r".join(TYPED),
    "decomposed": unicodedata.normalize("NFD", LINES),
    "blank-lines": "\n \n" + " \n\n\t".join(TYPED) + "\n;;\n",
    "joined-files": "\n".join("\ufeff" + word for word in TYPED),
    "spreadsheet": "\n".join(f'{rank};"{word}";12,5;' for rank, word in enumerate(TYPED)),
    "commas": ", ".join(TYPED),
    "spaces": " ".join(TYPED),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_list_reads_the_same_however_it_was_saved(read, form, capsys):
    assert (read(SAVED[form]), capsys.readouterr().err) == (WORDS, "")


def test_what_is_not_a_word_is_left_out_and_named(read, capsys):
    words = read(f"\nListe de la classe\n{LINES}\nporte-clés\n{'a' * 65}")
    assert words == WORDS
    warning = capsys.readouterr().err
    assert "3 entrées écartées" in warning
    assert "ligne 2, « Liste de la classe »" in warning


REFUSED = {
    "empty": (b"", "aucun mot"),
    "blank": (b"\r\n \r\n", "aucun mot"),
    "two-columns": (b"chat;nom\nvoir;verbe\n", "ligne 1, « chat;nom »"),
    "binary": (b"PK\x03\x04" + bytes(range(256)), "format texte"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_an_unusable_list_is_refused_with_the_cause(read, form):
    content, cause = REFUSED[form]
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_huge_list_is_refused(read):
    with pytest.raises(UserError, match="dépasse 10"):
        read(b"a" * (MAX_MEGABYTES * 1_000_000 + 1))


def test_the_default_list_is_whole():
    assert len(read_words()) == 4096
