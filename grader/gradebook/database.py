"""Opens `gradebook.db` with sqlite3, and adds our tables to nbgrader's."""

import errno
import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grader.errors import UserError

FORMAT = 1
"""The version of our tables and of the records in them."""
PATIENCE_SECONDS = 60

_OUR_TABLES = f"""
CREATE TABLE proxgrade_format (version INTEGER NOT NULL);
INSERT INTO proxgrade_format VALUES ({FORMAT});
CREATE TABLE proxgrade_result (
    submission_id TEXT NOT NULL PRIMARY KEY, fingerprint TEXT NOT NULL, record TEXT NOT NULL
);
CREATE TABLE proxgrade_shelved_grade (
    submission_id TEXT NOT NULL, exercise TEXT NOT NULL,
    auto_score FLOAT, manual_score FLOAT, extra_credit FLOAT, needs_manual_grade BOOLEAN,
    PRIMARY KEY (exercise, submission_id)
);
CREATE TABLE proxgrade_shelved_comment (
    submission_id TEXT NOT NULL, exercise TEXT NOT NULL, auto_comment TEXT, manual_comment TEXT,
    PRIMARY KEY (exercise, submission_id)
);
-- Without these, looking up one submission reads the whole class, in Formgrader too.
CREATE INDEX proxgrade_grades_of ON grade (notebook_id);
CREATE INDEX proxgrade_comments_of ON comment (notebook_id);
CREATE INDEX proxgrade_notebooks_of ON submitted_notebook (assignment_id);
"""


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
    try:
        db.create_function("row_id", -1, row_id, deterministic=True)
        if "proxgrade_format" not in _tables(db):
            with transaction(db):
                _create_tables(db, path)
        if db.execute("SELECT version FROM proxgrade_format").fetchone()[0] > FORMAT:
            raise UserError(f"{path} was written by a later proxgrade. Upgrade proxgrade.")
    except BaseException:
        db.close()
        raise
    return db


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _create_tables(db: sqlite3.Connection, path: Path) -> None:
    tables = _tables(db)
    if "proxgrade_format" in tables:  # Another run got here first.
        return
    script = _OUR_TABLES
    if not tables:
        script = Path(__file__).with_name("schema.sql").read_text() + script
    elif "lms_user_id" not in {row[1] for row in db.execute("PRAGMA table_info(student)")}:
        raise UserError(f"{path} is from an old nbgrader. Run `nbgrader db upgrade`.")
    # `executescript` would commit first, and a kill could then leave half of the tables.
    for statement in script.split(";"):
        db.execute(statement)


@contextmanager
def transaction(db: sqlite3.Connection, *, writing: bool = True) -> Iterator[None]:
    """All or nothing. A writer takes its lock first, so nothing changes between read and write."""
    db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    with db:
        yield


def row_id(*names: str) -> str:
    """An id in nbgrader's form. It is not random, so equal runs give equal gradebooks."""
    return hashlib.sha256("\0".join(names).encode()).hexdigest()[:32]


def find_or_add(db: sqlite3.Connection, table: str, key: dict[str, str], **rest: Any) -> str:
    """The id of the row with this key, which nbgrader may have made before us."""
    condition = " AND ".join(f"{column} = :{column}" for column in key)
    if found := db.execute(f"SELECT id FROM {table} WHERE {condition}", key).fetchone():
        return found[0]
    row = {"id": row_id(table, *key.values()), **key, **rest}
    places = ", ".join(f":{column}" for column in row)
    db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({places})", row)
    return row["id"]


_DISK_FULL = "The disk is full or failing. Free some space"
_DAMAGED = (
    "The file is damaged. Restore it from a backup, or move it away, which gives up manual marks,"
)
_NOT_WRITABLE = "Make the file and its folder writable"
_REMEDIES = {
    sqlite3.SQLITE_FULL: _DISK_FULL,
    sqlite3.SQLITE_IOERR: _DISK_FULL,
    sqlite3.SQLITE_BUSY: "Another program keeps it locked. Close that program",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns what the instructor can mend into a `UserError`."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if isinstance(error, OSError):
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            remedy = _DISK_FULL if full else None
        else:
            remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if remedy is None:
            raise
        raise UserError(
            f"Cannot use {path} ({error}). {remedy} and run the command again. "
            "No stored mark has been changed."
        ) from error
