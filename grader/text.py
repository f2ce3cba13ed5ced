"""Turning the bytes of a user's file into text."""

from math import inf

from charset_normalizer import from_bytes

# Latin-1 fits any bytes, so there is always a match.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32 as the byte-order mark says; else UTF-8; else Windows-1252."""
    # A sample of one byte leaves the choice to which encoding fits. Judged by how its text
    # looks, a short UTF-8 formula such as "x = −1" is taken for Windows-1252.
    matches = from_bytes(
        data,
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=inf,
        preemptive_behaviour=False,
    )
    return str(matches.best())
