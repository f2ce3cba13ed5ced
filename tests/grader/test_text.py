import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.text import decode

SAMPLES = [
    "é",
    "a",
    "id,name\r\n1,Zoë\r\n",
    "“q” – €5",
    "½±×÷°",
    "# coding: latin-1\né",
    "a" * 9999 + "é",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_each_usual_encoding_gives_the_same_text(encoding):
    assert [decode(text.encode(encoding)) for text in SAMPLES] == SAMPLES


@settings(derandomize=True, deadline=None)
@given(st.text("ab ,\n−λαρ²é李😀"), st.sampled_from(["utf-8", "utf-16", "utf-16-be", "utf-32"]))
def test_short_mathematics_survives(text, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    assert decode((mark + text).encode(encoding)) == text


@settings(derandomize=True, deadline=None)
@given(st.binary())
def test_any_bytes_give_text(data):
    assert "ps1" in decode(b"ps1" + data)
