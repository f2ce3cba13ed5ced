"""Finding code and written answers in a notebook whose cells were changed about."""

import copy

import pytest

from grader.submissions import limits

ESSAY = (
    "I think that the area is multiplied by four, since the radius appears twice in the formula."
)
PIXEL = "iVBORw0KGgo="


@pytest.fixture(params=["with metadata", "stripped"])
def read_either(request, read):
    def read_either(notebook):
        if request.param == "stripped":
            notebook.strip()
        return read(notebook)

    return read_either


def code(work):
    return "\n".join(cell.source for cell in work.cells)


def test_untouched_and_solved(read_either, blank, solved, written):
    work = read_either(blank)
    assert (work.written, work.doubts, work.remarks, work.notes) == ({}, {}, [], [])
    assert all(cell.origin for cell in work.cells)
    assert read_either(solved).written == written


def test_an_earlier_release_s_wording_is_not_taken_for_an_answer(read_either, blank):
    earlier = "Count with care: how many sides does a regular hexagon have, and how many corners?"
    blank["ask_sides"]["source"] = f"## Sides\n\n{earlier}"
    work = read_either(blank)
    assert (work.written, work.doubts, work.remarks) == ({}, {}, [])


@pytest.mark.parametrize("kind", ["raw", "markdown"])
@pytest.mark.parametrize("form", ["{}", "```python\n{}\n```", "Here is my code:\n\n{}"])
def test_retyped_code_runs_with_what_it_needs(read_either, draft, written, kind, form):
    notebook = draft(area="def area(r):\n    return pi * square(r)")
    needed = [notebook["area"]["source"], "def square(x):\n    return x * x", "from math import pi"]
    notebook["area"].update(cell_type=kind, source=form.format(needed[0]))
    for source in [*needed[1:], "def unused():\n    return 1"]:
        notebook.add("setup", kind, form.format(source))
    work = read_either(notebook)
    assert all(source in code(work) for source in needed)
    assert "unused" not in code(work) and "Here is" not in code(work)
    assert work.written == written
    assert sum("Its code was run" in note for note in work.notes) == 3


def test_retyped_code_beats_a_copy_of_its_stub(read_either, blank):
    blank.add("area", "raw", "def area(r):\n    return 3.14 * r * r")
    assert "3.14" in code(read_either(blank))


@pytest.mark.parametrize("form", ["{}", "My first try was\n```python\n{}\n```"])
def test_quoted_code_never_displaces_an_answer(read_either, solved, read, form):
    before = code(read(solved))
    solved.add("check_area", "markdown", form.format("def area(r):\n    return 0"))
    solved.add("check_sides", "raw", form.format("sides = 5"))
    assert code(read_either(solved)) == before


def test_of_two_retyped_attempts_the_one_in_the_answers_place_counts(read_either, solved):
    solved["sides"]["cell_type"] = "raw"
    solved.add("closing", "raw", "sides = 5")
    work = read_either(solved)
    assert "sides = 6" in code(work) and "sides = 5" not in code(work)


def test_the_handouts_own_example_is_not_an_answer(read_either, blank):
    blank["ask_id"]["source"] += "\n\nMine is on my card."
    assert "abc123" not in code(read_either(blank))


@pytest.mark.parametrize("kind", ["raw", "code"])
def test_a_retyped_written_answer(read_either, solved, written, kind):
    solved["why"]["cell_type"] = kind
    assert read_either(solved).written == written


def test_a_duplicated_written_answer(read_either, solved, blank, written):
    solved.cells[9:9] = [copy.deepcopy(solved["why"]), blank["why"]]
    assert read_either(solved).written == written


def test_a_moved_written_answer(read_either, solved, written):
    solved.remove("why")
    solved.cells.append(solved["why"])
    assert read_either(solved).written == written


def test_one_answers_cell_copied_for_another(read, solved, written):
    solved["limit"]["metadata"] = solved["why"]["metadata"]
    assert read(solved).written == written


@pytest.mark.parametrize("after", ["ask_why", "why"])
def test_an_answer_in_a_new_cell(read_either, blank, after):
    blank.add(after, "markdown", "It is squared.")
    work = read_either(blank)
    assert (work.written, work.doubts) == ({"why": "It is squared."}, {})
    assert "Doubling" in work.notes[0]


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
@pytest.mark.parametrize("cell", ["ask_why", "why"])
def test_an_answer_typed_after_the_given_text(read_either, blank, cell, gap):
    blank[cell]["source"] += f"{gap}It is squared."
    assert read_either(blank).written == {"why": "It is squared."}


def test_merged_cells(read_either, solved, written):
    for name in ("limit", "closing"):
        solved["ask_limit"]["source"] += "\n\n" + solved[name]["source"]
        solved.remove(name)
    assert read_either(solved).written == written


def test_an_essay_elsewhere_is_a_doubt_but_a_remark_is_not(read_either, blank):
    blank.add("setup", "markdown", "Started on Monday.")
    work = read_either(blank)
    assert (work.doubts, work.remarks) == ({}, ["Started on Monday."])
    blank.add("closing", "markdown", ESSAY)
    work = read_either(blank)
    assert work.written == {} and "cell 17" in work.doubts["why"]


def test_an_answer_elsewhere_that_names_its_exercise(read_either, blank):
    blank.add("closing", "markdown", f"**Doubling:** {ESSAY}")
    work = read_either(blank)
    assert ESSAY in work.written["why"] and work.doubts == {}


def test_a_scan_beside_the_notebook_is_a_doubt(read, draft):
    data = draft(why="YOUR ANSWER HERE").data()
    assert list(read({"week1.ipynb": data, "scan.pdf": b"%PDF"}).doubts) == ["why"]
    assert read({"week1.ipynb": data, "week1.pdf": b"%PDF"}).doubts == {}


@pytest.mark.parametrize(
    "source",
    [
        "![image.png](attachment:image.png)",
        f"![image.png](data:image/png;base64,{PIXEL})",
        '<img src="my%20plot.png" width="300">',
    ],
)
def test_pictures_survive_up_to_the_limit(read, draft, monkeypatch, source):
    notebook = draft(why=source)
    notebook["why"]["attachments"] = {"image.png": {"image/png": PIXEL}}
    files = {"week1.ipynb": notebook.data(), "my plot.png": b"\x89PNG\r\n\x1a\n"}
    assert read(files).written["why"] == f"![picture](data:image/png;base64,{PIXEL})"
    monkeypatch.setattr(limits, "PICTURE_BYTES", 5)
    work = read(files)
    assert "too large" in work.written["why"] and "Pictures past" in work.notes[0]
