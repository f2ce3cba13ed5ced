"""Which file is graded, however it was saved and packed, and why none is."""

import gzip
import io
import json
import os
import tarfile
import zipfile

import nbformat
import pytest

from grader.submissions import limits
from grader.submissions.archives import open_zip
from grader.submissions.loading import fingerprint, load_submission
from grader.submissions.work import Unreadable


def content(work):
    return [cell.source for cell in work.cells], work.written, work.doubts


def tarred(name, data):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def test_a_tidy_notebook_needs_no_note(read, solved, written):
    work = read(solved)
    assert (work.written, work.notes, work.remarks, work.files) == (written, [], [], {})
    assert [(cell.number, cell.origin) for cell in work.cells[:3]] == [
        (2, "setup"),
        (4, "student_id"),
        (6, "area"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["week1 (1).ipynb", "A/WEEK1.IPYNB", "w.json", "week1", "w.py"])
def test_any_name_and_encoding(read, solved, encoding, name):
    text = solved.data().decode().replace("\n", "\r\n").replace("\\n", "\\r\\n")
    work = read({name: text.encode(encoding)})
    assert content(work) == content(read(solved))
    assert name in work.notes[0]


def test_nbformat_3(read, solved):
    old = nbformat.writes(nbformat.from_dict(solved.notebook()), version=3)
    work = read({"week1.ipynb": old.encode()})
    assert content(work) == content(read(solved))
    assert "older" in work.notes[0]


def test_archives_inside_archives(read, solved, zipped):
    data = solved.data()
    for name, packed in {
        "a.zip": zipped({"x/b.zip": zipped({"..\\..\\week1.ipynb": data})}),
        "a.tar.gz": tarred("../week1.ipynb", data),
        "week1.ipynb.gz": gzip.compress(data),
        "week1.ipynb": zipped({"week1.ipynb": data}),
    }.items():
        work = read({name: packed})
        assert content(work) == content(read(solved))
        assert ".." not in work.file


def test_the_whole_released_folder_handed_back(read, draft, solved, blank, zipped):
    files = {
        "week1.ipynb": blank.data(),
        "mine.ipynb": solved.data(),
        "mine copy.ipynb": solved.data(),
        "mine-checkpoint.ipynb": draft(sides="sides = 5").data(),
        ".ipynb_checkpoints/mine.ipynb": draft(sides="sides = 4").data(),
        "__MACOSX/._mine.ipynb": b"\0\5\26\7",
        "selfcheck/__init__.py": b"def area(r): pass",
        "README.md": b"Read me",
        "requirements.txt": b"numpy",
        "data/radii.csv": b"2\n",
        "shapes.py": b"def area(r):\n    return 3 * r * r\n",
    }
    work = read({"all.zip": zipped({f"week1/{name}": data for name, data in files.items()})})
    assert work.file == "all.zip/week1/mine.ipynb"
    assert work.files == {"shapes.py": files["shapes.py"]}


@pytest.mark.parametrize("change", [{"sides": "sides = 5"}, {"why": "Because it does."}])
def test_two_attempts_that_differ(read, draft, solved, change):
    with pytest.raises(Unreadable, match=r"a.ipynb and b.ipynb hold different"):
        read({"a.ipynb": solved.data(), "b.ipynb": draft(**change).data()})


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("week1.ipynb", b"", "empty"),
        ("week1.ipynb", b"\0" * 500, "empty"),
        ("week1.ipynb", b'{"cells": [{"cell_type": "co', "cut short"),
        ("week1.ipynb", b'{"cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        ("week1.ipynb", b'{"cells": []}', "nothing in it"),
        ("week1.ipynb", b"[1]", "no list of cells"),
        ("week1.ipynb", b"%PDF-1.7", "PDF"),
        ("week1.pdf", b"%PDF-1.7", "PDF"),
        ("week1.ipynb", b"<!DOCTYPE html>", "web page"),
        ("week1.zip", b"PK\3\4 and no more", "damaged"),
        pytest.param("week1.ipynb", b'{"cells":' + b"[" * 10**5, "nested", id="deep"),
    ],
)
def test_what_cannot_be_graded_has_a_cause(read, solved, blank, name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read({name: data})
    with pytest.raises(Unreadable, match="no answers"):
        read({name: data, "handout.ipynb": blank.data()})
    assert read({name: data, "mine.ipynb": solved.data()}).file == "mine.ipynb"


def test_another_assignment_even_if_it_reuses_the_names(read, solved):
    for cell in solved.cells:
        if cell["cell_type"] == "markdown":
            cell["source"] = f"# Week 2: spheres, part {len(cell['source'])}"
    with pytest.raises(Unreadable, match=r"another assignment.*Week 2"):
        read(solved)
    solved.cells = [cell for cell in solved.cells if cell["cell_type"] == "code"]
    solved["check_area"]["source"] = 'check("volume")'
    solved["sides"]["source"] = "faces = 6"
    solved["check_sides"]["source"] = 'check("faces")'
    solved.strip()
    with pytest.raises(Unreadable, match="another assignment"):
        read(solved)


def test_an_earlier_release_is_graded(read, blank):
    blank["ask_why"]["source"] = "## Doubling\n\nWhy does doubling a radius quadruple the area?"
    blank["check_sides"]["source"] = 'check("corners")'
    blank.remove("ask_limit")
    blank.remove("limit")
    assert content(read(blank))[1:] == ({}, {})
    blank.strip()
    assert content(read(blank))[1:] == ({}, {})


def test_answers_alone_are_graded(read):
    notebook = {"cells": [{"cell_type": "code", "source": ["sides = 6"]}]}
    work = read({"Untitled.ipynb": json.dumps(notebook).encode()})
    assert content(work) == (["sides = 6"], {}, {})


def test_a_notebook_full_of_figures_is_ordinary(read, solved, written):
    output = {"output_type": "display_data", "data": {"image/png": "QUJD" * 125_000}}
    solved["area"]["outputs"] = [output] * 100
    assert read(solved).written == written


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("FILE_BYTES", 1000),
        ("TOTAL_BYTES", 1000),
        ("ENTRIES", 1),
        ("ARCHIVE_DEPTH", 1),
        ("CANDIDATES", 1),
        ("CELLS", 10),
        ("TEXT_CHARACTERS", 100),
        ("JSON_VALUES", 50),
    ],
)
def test_each_limit_refuses(read, solved, zipped, monkeypatch, limit, value):
    inner = zipped({"a.ipynb": solved.data(), "b.ipynb": solved.data()})
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Unreadable, match="limit"):
        read({"all.zip": zipped({"inner.zip": inner})})


def test_a_zip_cannot_lie_about_its_size_or_use_an_unbounded_method(read, zipped):
    data = bytearray(zipped({"week1.ipynb": b" " * 10**6}))
    size = data.index(b"PK\1\2") + 24
    data[size : size + 4] = (10).to_bytes(4, "little")
    with pytest.raises(Unreadable, match="damaged"):
        read({"a.zip": bytes(data)})
    with pytest.raises(Unreadable, match="Deflate"):
        read({"a.zip": zipped({"week1.ipynb": b"{}"}, zipfile.ZIP_BZIP2)})


def test_entries_stay_inside_their_folder(zipped):
    with open_zip(zipped({"/a": b"", "../../b": b"", "C:\\..\\c": b"", "d/": b""})) as members:
        assert [member.path for member in members] == ["a", "b", "C_/c"]


def test_only_the_students_ordinary_files_are_loaded(tmp_path):
    folder = tmp_path / "submitted"
    (folder / "sub").mkdir(parents=True)
    (folder / "sub" / "a.ipynb").write_text("{}")
    before = fingerprint(folder)
    for path in (tmp_path / "answers.ipynb", folder / "timestamp.txt", folder / ".receipt"):
        path.write_text("ours")
    (folder / "link.ipynb").symlink_to(tmp_path / "answers.ipynb")
    os.mkfifo(folder / "pipe.ipynb")
    assert load_submission(folder, "sim-001").files == {"sub/a.ipynb": b"{}"}
    assert fingerprint(folder) == before
    os.truncate(folder / "sub" / "a.ipynb", limits.FILE_BYTES + 1)
    assert fingerprint(folder) != before
    assert "200 MB" in load_submission(folder, "sim-001").refusal
