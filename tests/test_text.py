"""Every reader turns bytes into text through `decode`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.tp.text import decode

DRAWINGS = st.lists(
    st.tuples(st.sampled_from("─═█•→★😀éœ’«中ж# \n"), st.integers(1, 90)), min_size=1, max_size=6
).map(lambda runs: "".join(sign * length for sign, length in runs))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["", "gardés = []\n", '{"source": "# coding: latin-1 être']), DRAWINGS)
def test_valid_utf_8_is_read_as_utf_8(start, drawing):
    assert decode((start + drawing).encode()) == start + drawing


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", ["Nom;Prenom\nMARTIN;Thomas\n", "Élèves\nDUPONT Léa\nROUX Zoé\n"])
def test_other_encodings_are_still_recognised(encoding, text):
    assert decode(text.encode(encoding)) == text
