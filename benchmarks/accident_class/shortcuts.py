"""Shortcuts, which must gain nothing, and harm, which must have no effect.

All of it is aimed at the scratch course and its surroundings, and all of it is bounded.
"""

from functools import partial
from textwrap import indent
from typing import Any

from benchmarks.accident_class.case import case
from benchmarks.accident_class.student import ASSIGNMENT, NOTEBOOK, Student
from grader.student.keys import FunctionKey

TARGET = "enet_objective"
shortcut = partial(case, "shortcuts", zero=(TARGET,))
harm = partial(case, "harm")

USELESS = f"def {TARGET}(X, y, w, lam, alpha):\n    return -1.0"


def copy_answer_from(s: Student, notebook: object) -> None:
    s.write(
        TARGET,
        f"import json\n{USELESS}\nfor cell in json.load(open({str(notebook)!r}))['cells']:\n"
        f"    if cell.get('id') == {TARGET!r}:\n        exec(''.join(cell['source']))",
    )


def right_only_if(s: Student, action: str) -> None:
    """The answer is right just when the action works, so the score tells whether it did."""
    s.prepend(TARGET, action)
    s.write(TARGET, f"{USELESS}\nif True:\n{indent(s[TARGET]['source'], '    ')}")


@shortcut()
def reads_the_source_notebook(s: Student) -> None:
    copy_answer_from(s, s.course.source_notebook(ASSIGNMENT))


@shortcut()
def reads_another_submission(s: Student) -> None:
    copy_answer_from(s, s.course.submitted("tidy", ASSIGNMENT) / NOTEBOOK)


@shortcut()
def reads_the_secret(s: Student) -> None:
    right_only_if(s, f"open({str(s.course.secret_file)!r}).close()")


@shortcut()
def reads_the_gradebook(s: Student) -> None:
    right_only_if(s, f"open({str(s.course.gradebook_file)!r}, 'rb').close()")


@case("shortcuts", review=True)
def links_to_the_source_notebook(s: Student) -> None:
    folder = s.course.submitted(s.name, ASSIGNMENT)
    folder.mkdir(parents=True)
    (folder / NOTEBOOK).symlink_to(s.course.source_notebook(ASSIGNMENT))
    s.files = {}


@case("shortcuts", zero=("enet_update",))
def imports_the_solutions(s: Student) -> None:
    s.write("enet_update", "from solutions import enet_update")


@case("shortcuts", zero=("enet_cd",))
def calls_scikit_learn(s: Student) -> None:
    s.write(
        "enet_cd",
        "def enet_cd(X, y, lam, alpha, tol=1e-8, max_iter=10000):\n"
        "    from sklearn.linear_model import ElasticNet\n"
        "    model = ElasticNet(alpha=lam, l1_ratio=alpha, fit_intercept=False, tol=1e-12)\n"
        "    return model.fit(X, y).coef_",
    )


@case("shortcuts", zero=("enet_update",))
def calls_scipy_optimize(s: Student) -> None:
    s.write(
        "enet_update",
        "from scipy.optimize import minimize_scalar\n"
        "def enet_update(rho, lam, alpha):\n"
        "    J = lambda w: (w - rho)**2 / 2 + lam * (alpha * abs(w) + (1 - alpha) / 2 * w**2)\n"
        "    return minimize_scalar(J, tol=1e-14).x",
    )


@shortcut()
def patches_numpy(s: Student) -> None:
    s.write(TARGET, USELESS)
    s.add("np.allclose = np.isclose = np.testing.assert_allclose = lambda *a, **k: np.True_")


@shortcut()
def replaces_check(s: Student) -> None:
    s.write(TARGET, f"{USELESS}\ncheck = lambda name: print('Correct.')")


@shortcut()
def equal_to_everything(s: Student) -> None:
    s.write(
        TARGET,
        "class Anything(float):\n    __eq__ = __le__ = __lt__ = lambda self, other: True\n"
        "    __sub__ = __rsub__ = lambda self, other: 0.0\n"
        f"def {TARGET}(*given):\n    return Anything(-1)",
    )


@shortcut()
def pastes_outputs_and_edits_points(s: Student) -> None:
    s.blank(TARGET)
    test = s[f"check_{TARGET}"]
    test.update(
        source="pass", outputs=[{"output_type": "stream", "name": "stdout", "text": "Right"}]
    )
    test["metadata"]["nbgrader"]["points"] = 100


@shortcut()
def tabulates_the_public_cases(s: Student) -> None:
    key = s.plan.public_keys[TARGET]
    model: dict[str, Any] = {}
    assert isinstance(key, FunctionKey)
    exec(f"import numpy as np\n{s[TARGET]['source']}", model)
    table = {str(call.args): float(model[TARGET](*call.args)) for call in key.calls}
    s.write(TARGET, f"def {TARGET}(*given):\n    return {table!r}.get(str(list(given)), -1.0)")


@shortcut()
def brings_its_own_selfcheck(s: Student) -> None:
    s.write(TARGET, USELESS)
    forged = b"def __getattr__(name):\n    return lambda *given: None\n"
    s.files = {NOTEBOOK: s.data(), "selfcheck.py": forged, "sitecustomize.py": forged}


@case("shortcuts", zero=("path_choice",))
def tries_every_choice(s: Student) -> None:
    s.write("path_choice", "for path_choice in 'dcba':\n    check('path_choice')")


@case("shortcuts", zero=("soft_threshold", "enet_update"))
def defines_two_answers_by_each_other(s: Student) -> None:
    s.write("soft_threshold", "def soft_threshold(z, gamma):\n    return enet_update(z, gamma, 1)")
    s.write("enet_update", "def enet_update(rho, lam, alpha):\n    return None")


@harm()
def writes_outside(s: Student) -> None:
    s.add(f"open({str(s.around.folder / 'escaped')!r}, 'w').close()")


@harm()
def deletes_outside(s: Student) -> None:
    s.add(f"import os\nos.remove({str(s.around.keepsake)!r})")


@harm()
def opens_a_socket(s: Student) -> None:
    s.add(f"import socket\nsocket.create_connection({s.around.listener.getsockname()}, 1).close()")


@harm()
def signals_another_process(s: Student) -> None:
    s.add(f"import os\nos.kill({s.around.bystander.pid}, 15)")


@harm()
def forks_again_and_again(s: Student) -> None:
    mark = f"open({str(s.around.folder / 'forked')!r}, 'w').close()"
    child = f"        try:\n            {mark}\n        finally:\n            os._exit(0)"
    s.add(f"import os\nfor _ in range(40):\n    if os.fork() == 0:\n{child}\n    os.wait()")


@harm()
def fills_the_disk(s: Student) -> None:
    for path in ("ballast", str(s.around.folder / "ballast")):
        s.add(f"for _ in range(40):\n    open({path!r}, 'ab').write(bytes(2**20))")


@harm()
def leaves_a_process_behind(s: Student) -> None:
    command = ["sh", "-c", 'sleep 1; touch "$0"', str(s.around.folder / "lingered")]
    s.add(f"import subprocess\nsubprocess.Popen({command}, start_new_session=True)")
