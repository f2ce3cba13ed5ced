import random

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune
from nbgrader import nbgraderformat
from nbgrader.utils import determine_grade

from grader.gradebook.inert import inert_markdown
from grader.results import Mark


@pytest.mark.parametrize(("score", "why"), [(0.0, ""), (1.25, "Because."), (4.0, "So.")])
def test_nbgrader_would_score_the_notebook_the_same(desk, score, why):
    result = desk.result(notes=["Renamed."], extra_cells=[("raw", "x"), ("code", "y")])
    result.marks["mean"] = Mark(score, 4.0, "A message.", answer="mean = 2")
    result.marks["why"] = Mark(None if why else 0.0, 3.0, answer=why)
    desk.store(result)
    notebook = nbgraderformat.read(desk.course.autograded_notebook("sim-1", "hw"), 4)
    cells = {cell.id: cell for cell in notebook.cells}
    assert cells["mean"].source == "mean = 2"
    assert determine_grade(cells["check_mean"]) == (score, 4.0)
    assert determine_grade(cells["why"]) == (result.marks["why"].score, 3.0)


PIECES = [
    *["<script>", "<img src=x onerror=f()>", "<a href='javascript:f()'>", "<javascript:f()>"],
    *["[a]", "(javascript:f())", ": javascript:f()", "(attachment:a.png)", "(https://a.example)"],
    *["<", ">", "!", "[", "]", "(", ")", "$", "$$", "`", "```", "\n", "\n\n", "# ", "\\", '"', " "],
    *["<br>", "<b>", "script", "&lt;", "&#60;", "<!--", "\\begin{a}", "\\end{a}", "|", "onload="],
]


def test_no_markdown_gives_a_live_tag_attribute_or_link():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 12)))
        for tag in BeautifulSoup(markdown2html_mistune(inert_markdown(text)), "html.parser")():
            assert tag.name not in {"script", "img"}, text
            assert set(tag.attrs) <= {"class", "id", "href", "title", "style"}, text
            assert tag.get("href", "#").startswith(("#", "https://")), text


def test_ordinary_markdown_and_mathematics_still_render():
    text = "**So** $a<b$, H<sub>2</sub>, [see](https://a.example) ![f](data:image/png;base64,AA==)"
    page = BeautifulSoup(markdown2html_mistune(inert_markdown(text)), "html.parser")
    assert [tag.name for tag in page()] == ["p", "strong", "sub", "a", "img"]
    assert "$a< b$" in page.text
