"""Reads a spreadsheet, and writes it back with single cells changed and all else as it was."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.text import decode

MAX_BYTES = 100_000_000
MAX_ROWS = 200_000
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20
"""How far down the header may stand."""

HeaderTest = Callable[[list[str]], bool]


@dataclass
class Sheet:
    path: Path
    records: list[str]
    """Each row as it was written, line ending included."""
    rows: list[list[str]]
    """The same rows as cells, without the spaces around them."""
    header_row: int
    delimiter: str
    byte_order_mark: bool

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_row]

    def body(self) -> list[int]:
        """The rows below the header that are neither empty nor the header over again."""
        below = range(self.header_row + 1, len(self.rows))
        return [
            row
            for row in below
            if self.rows[row] != self.header and any(map(label_of, self.rows[row]))
        ]

    def columns(self, *labels: str) -> list[int]:
        """Those with any of these labels, in the labels' order."""
        have = [label_of(title) for title in self.header]
        return [index for label in labels for index, each in enumerate(have) if each == label]

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def maximum(self, rows: Iterable[int], column: int) -> float | None:
        """The points that these rows agree an assignment is out of. None if they give none."""
        found = None
        for row in rows:
            if cell := self.cell(row, column):
                number = number_in(cell)
                if number is None or found not in (None, number):
                    raise UserError(
                        f"Row {row + 1} of {self.path} gives {cell!r} as the most points in "
                        f"{self.header[column]!r}. Write one plain number there, such as 100."
                    )
                found = number
        return found

    def set(self, row: int, column: int, number: str) -> None:
        record = self.records[row].rstrip("\r\n")
        ending = self.records[row][len(record) :]
        gap = re.escape(self.delimiter)
        cells = re.findall(rf'( *"(?:[^"]|"")*+"[^{gap}]*|[^{gap}]*){gap}', record + self.delimiter)
        cells += [""] * (column + 1 - len(cells))
        quoted = cells[column].startswith('"') or self.delimiter in number
        cells[column] = f'"{number}"' if quoted else number
        self.records[row] = self.delimiter.join(cells) + ending

    def to_bytes(self) -> bytes:
        return "".join(self.records).encode("utf-8-sig" if self.byte_order_mark else "utf-8")


def read_sheet(
    path: Path, is_header: HeaderTest, expected: str, data: bytes | None = None
) -> Sheet:
    """The header is the first row that passes the test, with whichever delimiter makes it so."""
    data = _contents(path, expected) if data is None else data
    text = _workbook_text(path, data) if data.startswith(b"PK\x03\x04") else decode(data)
    lines = io.StringIO(text, newline="").readlines()
    if len(lines) > MAX_ROWS:
        raise UserError(f"{path} has over {MAX_ROWS:,} lines. It should be {expected}.")
    csv.field_size_limit(MAX_BYTES)
    headers = [
        (sum(map(bool, cells)) > 1, -row, len(cells), delimiter)
        for delimiter in _DELIMITERS
        for row, cells in enumerate(_split(lines[: _TITLE_ROWS * 2], delimiter)[1][:_TITLE_ROWS])
        if is_header(cells)
    ]
    if not headers:
        raise UserError(
            f"{path} has no header row that can be recognised. It should be {expected}."
        )
    _, row, _, delimiter = max(headers, key=lambda header: header[:3])
    records, rows = _split(lines, delimiter)
    sheet = Sheet(path, records, rows, -row, delimiter, data.startswith(b"\xef\xbb\xbf"))
    _check_shape(sheet)
    return sheet


def label_of(title: str) -> str:
    """A column's title without case, spaces, accents or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title).casefold()))


def number_in(cell: str) -> float | None:
    """None if it is no number, or could be two, as 1,000 could."""
    text = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", cell))
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    if grouped := re.fullmatch(r"\d{1,3}([.,])\d{3}(?!\1)[.,]\d+", text):
        text = text.replace(grouped[1], "")
    plain = re.fullmatch(r"\+?\d+([.,]\d*)?([eE][-+]?\d\d?)?", text)
    return float(text.replace(",", ".")) if plain else None


def show_number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def write_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: str | float | None) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str):
        return "" if cell is None else show_number(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _contents(path: Path, expected: str) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file {path}. It should be {expected}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over {MAX_BYTES // 10**6} MB. It should be {expected}.")
    return path.read_bytes()


def _split(lines: list[str], delimiter: str) -> tuple[list[str], list[list[str]]]:
    records, rows, start = [], [], 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        records.append("".join(lines[start : reader.line_num]))
        rows.append([" ".join(cell.replace("\u200b", "").split()) for cell in cells])
        start = reader.line_num
    return records, rows


def _check_shape(sheet: Sheet) -> None:
    """A stray quote swallows the rows below it, and a stray delimiter shifts a row's cells."""
    for row in sheet.body():
        record = sheet.records[row]
        if record.count('"') % 2 and re.search(r"[\r\n]", record.strip()):
            problem = "has a quotation mark that is never closed"
        elif any(sheet.rows[row][len(sheet.header) :]):
            problem = "has more cells than the header"
        else:
            continue
        raise UserError(
            f"Row {row + 1} of {sheet.path} {problem}: {record.strip()[:80]!r}. "
            "Mend it in a spreadsheet program and save the file again."
        )


def _workbook_text(path: Path, data: bytes) -> str:
    from itertools import islice

    from openpyxl import load_workbook

    text = io.StringIO()
    try:
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        page = next(page for page in book.worksheets if page.sheet_state == "visible")
        csv.writer(text).writerows(islice(page.iter_rows(values_only=True), MAX_ROWS + 1))
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise UserError(f"{path} is neither CSV nor .xlsx ({error}). Save it as CSV.") from None
    return text.getvalue()
