"""Releasing: what is refused, what students get, and what never changes afterwards."""

import json
import shutil
import zipfile

import nbformat
import pytest

from grader.authoring.audit import audit
from grader.authoring.compiler import load_plan
from grader.authoring.fingerprints import declarations_digest
from grader.authoring.release import release
from grader.engine.policy import course_policy
from grader.errors import UserError
from grader.student.export import Export


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("np.sum(x) / len(x)", "np.sum(x)", "average: the model answer"),
        (
            "def average(x):\\n",
            "def average(x):\\n    return x.mean()\\n",
            "average: the untouched",
        ),
        ('check(\\"variance\\")', "pass", "carries points"),
        ('"grade_id": "shift_effect"', '"grade_id": "other"', "'other' has no declaration"),
    ],
)
def test_a_refused_release_leaves_the_last_good_one(course, old, new, named):
    before = {path: path.read_bytes() for path in course.root.glob("release/**/*.*")}
    edit(course.source_notebook("warmup"), old, new)
    with pytest.raises(UserError, match=named):
        release(course, "warmup")
    assert before == {path: path.read_bytes() for path in course.root.glob("release/**/*.*")}


def test_a_faulty_declaration_is_located(course):
    edit(course.declarations("warmup"), "np.var([a, b]),", "np.var([a, c]),")
    with pytest.raises(UserError, match=r"variance_by_hand.*warmup.py, line \d+.*NameError"):
        load_plan(course, "warmup")


def test_the_zip_holds_no_answer(course):
    (course.root / "source/warmup/warmup-Copy1.ipynb").write_bytes(
        course.source_notebook("warmup").read_bytes()
    )
    plan = release(course, "warmup")
    with zipfile.ZipFile(course.release_zip("warmup")) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    nbformat.validate(json.loads(files["warmup/warmup.ipynb"]))
    everything = b"".join(files.values())
    for answer in ("np.sum(x) / len(x)", "sqrt(v)", "cannot cancel", "SOLUTION", course.secret()):
        assert answer.encode() not in everything
    keys = Export.from_bytes(files["warmup/selfcheck/checks.dat"]).keys
    assert keys["shift_effect"].expected is None and not keys["shift_effect"].slips
    assert all(
        each.expected is None and not each.slips for each in keys["variance_by_hand"].variants
    )
    assert (keys["average"].calls[0].args[0] != plan.keys["average"].calls[0].args[0]).any()


def test_released_numbers_outlive_the_secret_and_the_declaration(course):
    before = load_plan(course, "warmup")
    course.secret_file.unlink()
    edit(course.declarations("warmup"), "rng.integers(11, 30)", "rng.integers(50, 90)")
    after = release(course, "warmup")
    assert after.pools == before.pools and after.fingerprint != before.fingerprint


def test_no_variant_lets_a_mistake_be_right(plan):
    for variant in plan.keys["variance_by_hand"].variants:
        wrong = [result[0] for slip in variant.slips for result in slip.results]
        assert min(abs(number - variant.expected[0]) for number in wrong) > 0.01


def test_points_are_declared_once(course):
    edit(course.declarations("warmup"), "points=4", "points=9")
    cells = {cell["id"]: cell for cell in load_plan(course, "warmup").handout["cells"]}
    assert cells["check_variance"]["metadata"]["nbgrader"]["points"] == 9
    assert "(9 points)" in cells["ask-variance"]["source"]
    assert "| 2. In code | 20 |\n| **Total** | **25** |" in cells["points"]["source"]


def test_the_example_passes_its_audit(released_example, proxgrade):
    assert "0 misjudged, 0 surviving mutants" in proxgrade(released_example.root, "audit").stdout


def test_the_audit_finds_weak_cases(course):
    edit(
        course.declarations("warmup"),
        "cases=samples",
        "cases=lambda rng: [Case(a, call(np.ones(1))) for a in ('decimals', 'integers')]",
    )
    faulty = {
        each.kind
        for each in audit(course, "warmup", course_policy(course), ["average"])
        if each.fault
    }
    assert faulty == {"mistake", "shortcut", "mutant"}


def test_editing_another_assignment_changes_nothing_unless_it_is_imported(course):
    shutil.copytree(course.root / "source" / "warmup", course.root / "source" / "second")
    (course.root / "source/second/warmup.ipynb").rename(course.source_notebook("second"))

    def digest_with(text):
        course.declarations("second").write_text(text)
        return declarations_digest(course, "warmup")

    assert digest_with("POINTS = 1") == digest_with("POINTS = 2")
    with course.declarations("warmup").open("a") as file:
        file.write("from .second import POINTS\n")
    assert digest_with("POINTS = 1") != digest_with("POINTS = 2")
