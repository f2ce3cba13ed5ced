"""How much one submission may hold. Past a limit, that submission alone goes to review."""

MB = 1_000_000

FILE_BYTES = 200 * MB
TOTAL_BYTES = 400 * MB
"""For the files handed in, and again for all that their archives unpack to."""
ENTRIES = 50_000
"""Files and folders. A zipped virtual environment has about half as many."""
ARCHIVE_DEPTH = 5
CANDIDATES = 500
"""Notebooks and scripts."""

CELLS = 5_000
TEXT_CHARACTERS = 2 * MB
"""Code and prose. Outputs and pictures do not count."""
JSON_VALUES = 5_000_000
"""Each costs up to 100 bytes once parsed, however short it is in the file."""

# Past these the surplus is left out, with a note, and the rest is graded.
PICTURE_BYTES = 10 * MB
COMPANIONS = 100
COMPANION_BYTES = 10 * MB


def too_large(what: str, limit: int = FILE_BYTES) -> str:
    return (
        f"{what} is larger than the limit of {limit // MB} MB. "
        "Clear the notebook's outputs, and hand it in alone."
    )
