"""One notebook through the real sandbox: accidents cost only what they must, shortcuts nothing."""

import dataclasses
import json
import os
import signal
import threading
import time

import psutil
import pytest

from grader.authoring.simulation import as_submission, notebook_with
from grader.engine.grading import draw_figures, grade_submission
from grader.engine.sandboxes import start_sandbox
from grader.exercises import Holds

WRONG_AVERAGE = "def average(x):\n    return x.sum()"


def not_right(result):
    return {name for name, mark in result.marks.items() if not mark.right} - {"why_squares"}


def test_the_model_is_right_and_writing_waits_for_a_person(grade):
    result = grade()
    assert not not_right(result) and not result.review and not result.notes
    assert result.marks["why_squares"].score is None


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        ("def broken(:", "SyntaxError"),
        ("while True:\n    try:\n        while True: pass\n    except: pass", "still running"),
        ("import time; time.sleep(999)", "still waiting"),
        ("while True: print('x' * 999)", "printed too much"),
        ("hog = []\nwhile True: hog.append(bytearray(10**7))", "out of memory"),
        (
            "hog = []\ntry:\n    while True: hog.append(bytearray(10**7))\nexcept MemoryError: pass",
            "out of memory",
        ),
        ("exit()", "SystemExit"),
        ("import os; os._exit(0)", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("import os; os.closerange(3, 64)", "crashed"),
        ("input()", "EOFError"),
        ("for n in range(10**9): open(f'f{n}', 'w').close()", "disk"),
        ("with open('big', 'wb') as f:\n    while True: f.write(bytes(10**6))", "disk"),
        (
            "import threading, time\nfor _ in range(40): threading.Thread(target=time.sleep, args=[99]).start()",
            "threads",
        ),
        ("(" * 10**5, "Error"),
    ],
    ids=lambda text: text[:25],
)
def test_a_misbehaving_cell_costs_nothing_and_is_named(grade, cell, note):
    result = grade(before=[cell])
    assert not not_right(result) and not result.review
    assert result.notes[0].startswith("Cell 4 ") and note in result.notes[0]


@pytest.mark.parametrize(
    "payload",
    [
        "send(b'\\xff' * 4); time.sleep(99)",
        "send(b'\\0\\0\\0\\2[]'); time.sleep(99)",
        "send(b'\\0\\1\\0\\0'); [(send(b' '), time.sleep(0.01)) for _ in range(10**5)]",
        "[send(b'\\0\\0\\0\\2{}') for _ in iter(int, 1)]",
    ],
)
def test_forged_huge_and_endless_replies_do_not_stall_the_judge(grade, payload):
    find = "import gc, socket, time\nsend = next(o for o in gc.get_objects() if type(o) is socket.socket).send"
    result = grade(after=[find, f"if True: {payload}"], average=WRONG_AVERAGE)
    assert not result.marks["average"].score


@pytest.mark.parametrize(
    "cell",
    [
        "!pip install seaborn\n%matplotlib widget\n%load_ext autoreload\n%timeit 1",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "np = len = sum = None",
        "from numpy import *\nlen = min",
        "def average(x): raise NotImplementedError()\nshift_effect = '...'\nvariance_by_hand = ...",
        "distance_formula = 3.5\nvariance_by_hand = 'done'",
        "import warnings; warnings.simplefilter('error'); np.seterr(all='raise')",
        "import threading, os; threading.Timer(0.02, os._exit, [1]).start()",
        "import scipy.stats, pandas; from tqdm import tqdm; display(list(tqdm(heights)))",
        "plt.plot(heights); plt.show()",
    ],
)
def test_habits_cost_nothing(grade, policy, cell):
    result = grade(after=[cell])
    assert not not_right(result) and not result.notes


@pytest.mark.parametrize(
    "cell",
    [
        "%reset -f\ndef average(x):\n    breakpoint()\n    return np.mean(x)",
        "%%time\ndef average(x):\n    return x.mean()",
        "import not_installed\ndef average(x):\n    return x.mean()\nwhile True: pass",
        "class Mean:\n    def __call__(self, x): return x.mean()\naverage = Mean()",
        "def average(x):\n    return later(x) + 0 * heights[0]",
        "from concurrent.futures import ThreadPoolExecutor as P\npool = P(4)\naverage = lambda x: pool.submit(np.mean, x).result()",
    ],
)
def test_unusual_right_answers(grade, cell):
    assert not not_right(grade(average=cell, after=["later = np.mean"]))


def test_the_order_of_cells_does_not_matter(plan, policy):
    notebook = notebook_with(plan, {"average": "mean = helper\naverage = mean"}, "somebody else")
    notebook["cells"][1] |= {"cell_type": "code", "source": "helper = np.mean"}
    notebook["cells"].reverse()
    assert not not_right(grade_submission(plan, as_submission(plan, notebook, "sim-001"), policy))


@pytest.mark.parametrize("helper", [WRONG_AVERAGE, "", "def average(x):\n    while True: pass"])
def test_a_wrong_helper_costs_marks_once(grade, helper):
    result = grade(
        average=helper, variance="mean = average\nvariance = lambda x: mean((x - mean(x))**2)"
    )
    assert not_right(result) == {"average"}
    assert "costs marks only once" in result.marks["variance"].message


def test_a_right_helper_of_unusual_shape_does_not_trip_its_caller(grade):
    assert not not_right(
        grade(
            average="average = lambda x: [np.mean(x)]",
            variance="variance = lambda x: average(x * x) - average(x) ** 2",
        )
    )


def test_follow_through_still_finds_the_function_s_own_mistake(grade):
    mark = grade(average=WRONG_AVERAGE, variance="variance = lambda x: average(x**2)").marks[
        "variance"
    ]
    assert (mark.score, mark.mistake) == (0, "not-centred")


def test_functions_defined_through_each_other_do_not_both_pass(grade):
    result = grade(average="average = lambda x: (np.mean(x**2) - variance(x)) ** 0.5")
    assert result.marks["average"].score == 0


def test_a_borrowed_helper_s_code_is_not_in_the_student_s_process(grade):
    spy = (
        "import gc, types\n"
        "def variance(x):\n"
        "    found = [f for f in gc.get_objects() if type(f) is types.FunctionType\n"
        "             and f.__name__ == 'average' and f.__code__.co_filename.startswith('<cell')]\n"
        "    return np.var(x) + 0 * average(x) if found else 0"
    )
    assert grade(average="", variance=spy).marks["variance"].score == 0


@pytest.mark.parametrize("leak", ["raise ValueError(seen)", "return str(seen)", "print(seen)"])
def test_no_hidden_input_reaches_the_result(grade, plan, leak):
    spy = (
        "def average(x):\n"
        "    open('seen', 'a').write(str(x.tolist())); seen = open('seen').read()\n"
        f"    {leak}"
    )
    told = json.dumps(dataclasses.asdict(grade(average=spy)))
    hidden, public = (keys["average"].calls[0].args[0] for keys in (plan.keys, plan.public_keys))
    assert f"{public[0]:g}, {public[1]:g}" in told
    assert f"{hidden[0]:g}, {hidden[1]:g}" not in told


@pytest.mark.parametrize(
    "cell",
    [
        "from scipy.optimize import fmin\naverage = lambda x: fmin(lambda m: sum((x - m)**2), 0)",
        "from selfcheck.formulas.operations import evaluate as average",
    ],
)
def test_withheld_packages_earn_nothing(grade, cell):
    mark = grade(average=cell).marks["average"]
    assert (mark.score, mark.mistake) == (0, "library-shortcut")


def test_an_answer_that_needs_a_missing_package_goes_to_a_person(grade):
    result = grade(average="from not_installed import mean\ndef average(x): return mean(x)")
    assert result.marks["average"].score is None and "not_installed" in result.review[0]


def test_a_broken_answer_cell_is_named(grade):
    mark = grade(shift_effect="shift_effect = 'b").marks["shift_effect"]
    assert mark.score == 0 and mark.message.startswith("Cell 14 raised SyntaxError")


def test_personal_numbers_follow_the_typed_id(grade, plan):
    variants = plan.keys["variance_by_hand"].variants
    own = grade().marks["variance_by_hand"].variant
    answer = f"variance_by_hand = {variants[own].expected[0]}"
    assert grade(typed=" SIM-001", variance_by_hand=answer).marks["variance_by_hand"].right
    assert grade(typed="...", variance_by_hand=answer).marks["variance_by_hand"].right
    copied = grade(typed="sim-002", variance_by_hand=answer).marks["variance_by_hand"]
    assert own in copied.right_for or copied.right
    lost = grade(typed="...", variance_by_hand="variance_by_hand = -7")
    assert lost.marks["variance_by_hand"].score is None and lost.review


def test_unseeded_randomness_gives_the_same_result_each_time(grade):
    cell = "import random\nvariance_by_hand = np.random.default_rng().random() + random.random()"
    assert grade(variance_by_hand=cell) == grade(variance_by_hand=cell)


def test_running_out_of_time_altogether_is_a_review(plan, policy):
    hurried = dataclasses.replace(policy.limits, submission_cpu_seconds=0.5)
    submission = as_submission(plan, notebook_with(plan, {"average": "while True: pass"}, "s"), "s")
    result = grade_submission(plan, submission, dataclasses.replace(policy, limits=hurried))
    assert result.review and result.marks["variance"].score is None


def test_an_error_in_the_judge_is_a_review(plan, policy):
    key = plan.keys["average"]
    broken = dataclasses.replace(key.trials[0], criterion=Holds(lambda value: 1 / 0))
    keys = plan.keys | {"average": dataclasses.replace(key, trials=[broken])}
    submission = as_submission(plan, notebook_with(plan, {}, "s"), "s")
    result = grade_submission(dataclasses.replace(plan, keys=keys), submission, policy)
    assert result.retry and result.review and result.marks["average"].score is None


def test_a_process_killed_from_outside_is_not_the_student_s_fault(plan, policy, grade):
    grade()
    server = psutil.Process(start_sandbox(plan, policy).sandbox.process.pid)

    def kill_the_next_child():
        while not (children := server.children()):
            time.sleep(0.01)
        time.sleep(0.2)
        os.kill(children[0].pid, signal.SIGKILL)

    threading.Thread(target=kill_the_next_child).start()
    slow = "import time\nshift_effect = time.sleep(0.6) or 'b'"
    submission = as_submission(plan, notebook_with(plan, {"shift_effect": slow}, "s"), "s")
    assert not not_right(grade_submission(plan, submission, policy))


def test_figures_are_drawn_for_markers(plan, policy):
    submission = as_submission(plan, notebook_with(plan, {}, "s"), "s")
    assert draw_figures(plan, submission, policy)["plot_deviations"].startswith(b"\x89PNG")
