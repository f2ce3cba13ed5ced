"""`proxgrade mark`, in a real browser."""

import signal
import subprocess
import sys
from contextlib import contextmanager

TAG = "<img src=x onerror=window.ran=1>"
ANSWER = (
    f"**They cancel**: $\\sum_i d_i = 0$. <script>window.ran=1</script> {TAG}\n\n"
    "[here](javascript:window.ran=1) $\\href{javascript:window.ran=1}{x}$ ![](attachment:gone.png)"
)
ANSWERS = {
    "why_squares": ANSWER,
    "average": f"def average(x):\n    return np.mean(x)  # {TAG}\ndisplay({{'text/html': '{TAG}'}}, raw=True)",
    "variance": f"def variance(x):\n    raise ValueError('{TAG}')",
}


@contextmanager
def marking(course):
    command = [sys.executable, "-m", "grader", "mark", "--no-browser"]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=120)
    assert server.returncode == 0


def enter(page, field, text):
    page.fill(field, text)
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        page.locator(field).blur()
    assert saved.value.ok


def test_a_marker_s_work_reaches_feedback_and_export(course, hand_in, proxgrade, exported, page):
    student = f"sim-1{TAG}"
    hand_in(student, ANSWERS, name=f"{TAG}.ipynb")
    proxgrade(course.root, "grade")
    with marking(course) as address:
        site = address.partition("/formgrader")[0]
        assert "/login" in page.request.get(f"{site}/formgrader/api/students").url
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        assert page.request.get(f"{site}/api/kernels").status == 404
        for link in ("warmup", "warmup", "Submission #1"):
            with page.expect_navigation():
                page.locator("tbody").get_by_role("link", name=link).click()
        page.wait_for_selector("#why_squares.needs_manual_grade")

        assert "deviations sum to 0" in page.inner_text(".marking-guide")
        assert "cannot cancel" in page.inner_text(".marking-guide p")
        assert page.locator(".marking-figure img").evaluate("image => image.naturalWidth") > 100
        answer = page.locator(".nbgrader_cell", has=page.locator("#why_squares"))
        assert answer.locator("strong").inner_text() == "They cancel"
        assert answer.locator("math").count() >= 1
        assert page.locator("[onerror], [href^=javascript]").count() == 0
        assert page.evaluate("window.ran") is None
        assert errors == []

        enter(page, "#why_squares", "4")
        enter(page, "#why_squares-comment", "Say why squares help.")
        enter(page, "#check_variance", "1")

        # Grading goes on while the page is open, from a terminal and from Formgrader's button.
        proxgrade(course.root, "grade", "--force")
        enter(page, "#check_average_extra_credit", "0.5")
        hand_in("sim-2", save=lambda text: text.encode("utf-16"), name="copy.json")
        page.goto(f"{site}/formgrader/manage_submissions/warmup")
        page.locator("tr", has_text="sim-2").locator(".autograde a").click()
        assert "Successfully autograded" in page.inner_text(".modal-body")
        page.goto(f"{site}/formgrader/manage_students/{student}/warmup")
        assert page.evaluate("window.ran") is None

    feedback = course.feedback_page(student, "warmup").read_text()
    assert "Say why squares help." in feedback
    for shared in (feedback, course.autograded_notebook(student, "warmup").read_text()):
        assert "deviations sum to 0" not in shared and "never negative" not in shared
    students = exported(course.root)
    scores = {name: each["score"] for name, each in students[student]["exercises"].items()}
    assert (scores["why_squares"], scores["variance"], scores["average"]) == (4, 1, 3.5)
    assert students["sim-2"]["total"] == 15
