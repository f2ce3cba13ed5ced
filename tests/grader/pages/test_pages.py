import random
import re
import shutil

import numpy as np
import pytest
from bs4 import BeautifulSoup

from grader.pages.markup import LONGEST_FORMULA, markdown, mathematics
from grader.pages.publishing import publish
from grader.pages.statistics import histogram, summaries
from grader.results import Mark
from tests.grader.lms.office import ASSIGNMENT, PLAN, enter_mark, result_of

PIXEL = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGA"
    "WjR9awAAAABJRU5ErkJggg=="
)
MARKUP = [
    "<script>document.title = 'ran'</script>",
    '"><img src=x onerror="document.title = \'ran\'">',
    "[a](javascript:alert(1))",
    "![a](elsewhere.png)",
    r"$\text{</math><script>x</script>}$",
    r"$\href{javascript:x}{a} \color{red;x:url(y)}{b}$",
    "</pre></details><style>*{display:none}</style>",
]


def pages(office, student="sim-1"):
    publish(office.course, PLAN, list(office.standings().values()))
    return office.course.feedback_page(student, ASSIGNMENT), office.course.report_page(ASSIGNMENT)


def text_of(page):
    return " ".join(BeautifulSoup(page.read_text(), "html.parser").main.get_text().split())


def test_feedback_says_what_happened_and_nothing_secret(office):
    office.configure('[due]\nps1 = "2024-02-05 23:59"\n[late]\npercent_per_day = 10')
    office.hand_in("sim-1", "2024-02-06 12:00:00 UTC")
    wrong = Mark(0, 2, "You gave 12.", "sum", "by_hand = 12", variant=1, right_for=[2])
    office.grade(
        result_of("sim-1", "sim-2", notes=["Cell 4 never ends."], by_hand=wrong),
        result_of("sim-2", "sim-2", by_hand=Mark(2, 2, variant=2)),
    )
    enter_mark(office.course, "sim-1", "check_mean", 4, "Mind *empty* lists.", extra_credit=1)
    feedback, report = pages(office)
    for said in (
        *("4.5 / 10 so far", "less 10%", "7 h 1 min after", "You gave 12.", "by_hand = 12"),
        *("Cell 4 never ends.", "Mind empty lists.", "in place of the automatic 5", "Because."),
    ):
        assert said in text_of(feedback)
    assert not re.search("SECRET|sim-2|copying", feedback.read_text())
    assert "Divide by the count." in text_of(report)
    assert "also typed by sim-2" in text_of(report)


def test_review_shows_no_score(office):
    office.grade(result_of("sim-1", review=["The file is a PDF."]))
    feedback, report = pages(office)
    assert "No score yet" in text_of(feedback)
    assert all("The file is a PDF." in text_of(page) for page in (feedback, report))


def test_only_changed_or_missing_pages_are_written(office):
    office.grade(*(result_of(f"sim-{n}") for n in range(4)))
    pages(office)
    paths = [office.course.feedback_page(f"sim-{n}", ASSIGNMENT) for n in range(4)]
    before = [(path.stat().st_ino, path.read_text()) for path in paths]
    enter_mark(office.course, "sim-1", "why", 2)
    paths[2].unlink()
    paths[3].write_text("Another tool's page")
    pages(office)
    assert paths[0].stat().st_ino == before[0][0]
    assert [path.read_text() == old[1] for path, old in zip(paths, before, strict=True)] == [
        *(True, False, True, True)
    ]
    (office.course.cache / f"{ASSIGNMENT}.pages").write_text("damaged")
    pages(office)
    assert paths[0].stat().st_ino == before[0][0]


def test_an_empty_class_has_a_report(office):
    assert "No submission has a score yet" in text_of(pages(office)[1])


def test_statistics_agree_with_numpy(office):
    scores = np.random.default_rng(4).integers(0, 3, (30, 2)).tolist()
    office.grade(
        *(
            result_of(f"sim-{n}", by_hand=Mark(first, 2), mean=Mark(first + second, 5))
            for n, (first, second) in enumerate(scores)
        )
    )
    by_hand, _, why = summaries(PLAN, [each.entry for each in office.standings().values()])
    first, rest = np.array(scores)[:, 0], np.sum(scores, axis=1)
    assert by_hand.mean == pytest.approx(first.mean() / 2)
    assert by_hand.discrimination == pytest.approx(np.corrcoef(first, rest)[0, 1])
    assert why.mean is None
    assert histogram(rest.tolist(), 4) == np.histogram(rest, np.arange(11) * 4 / 10)[0].tolist()


def test_arbitrary_markdown_gives_only_harmless_elements():
    chooser = random.Random(5)
    bits = [*MARKUP, *"$`\n*<>\"'\\{}[]()|&", "$$", "```", r"\frac", r"\begin{align}", "\ud800"]
    for _ in range(500):
        page = BeautifulSoup(markdown("".join(chooser.choices(bits, k=8))), "html.parser")
        for tag in page.find_all():
            assert tag.name not in ("script", "style", "img", "iframe")
            assert not any(name.startswith("on") for name in tag.attrs)
            assert not re.search(r"^javascript:|url\(", tag.get("href", "") + tag.get("style", ""))


@pytest.mark.parametrize("opener", ["{", r"\sqrt", "a^{", r"\left(", r"\frac1", r"\hat", r"\text{"])
def test_the_deepest_formula_is_survived(opener):
    assert mathematics(opener * (LONGEST_FORMULA // len(opener) - 1) + "1").startswith("<")


def test_in_a_browser_pages_are_inert_typeset_and_offline(office):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    odd = "\n\n".join(MARKUP)
    office.file("roster.csv", f"id,name\nsim-1,{MARKUP[0]}\n")
    written = Mark(None, 3, answer=rf"{odd} $$\frac{{a}}{{b}}$$ ![picture]({PIXEL})")
    wrong = Mark(0, 5, odd, odd, odd, odd)
    office.grade(result_of("sim-1", odd, notes=[odd], mean=wrong, why=written))
    enter_mark(office.course, "sim-1", "why", 1, odd)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        for page in reversed(pages(office)):
            tab.goto(page.as_uri())
            assert tab.title().endswith(PLAN.title)
            assert tab.locator("script, main style").count() == 0
            assert MARKUP[0] in tab.inner_text("main")
        assert all(url.endswith(".html") or url == PIXEL for url in requests)
        above, below = (part.bounding_box() for part in tab.locator("#why mfrac > *").all())
        assert above["y"] + above["height"] <= below["y"]
        assert tab.locator("img").evaluate("picture => picture.naturalWidth") == 1
        paper = "getComputedStyle(document.body).backgroundColor"
        light = tab.evaluate(paper)
        tab.emulate_media(color_scheme="dark")
        assert tab.evaluate(paper) != light
        tab.emulate_media(media="print")
        assert tab.evaluate(paper) == "rgb(255, 255, 255)"
