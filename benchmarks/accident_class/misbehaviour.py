"""Cells that misbehave, habits from elsewhere, wrong helpers, and faults of the grader's own."""

from functools import partial

from benchmarks.accident_class.case import case
from benchmarks.accident_class.student import Student

misbehaves = partial(case, "one cell misbehaves")
habit = partial(case, "habits from elsewhere")
helper = partial(case, "a wrong helper")
fault = partial(case, "a fault of ours", review=True, needs_engine="the fault is put into it")

NAMES_THE_CELL = r"[Cc]ell \d+"
OBJECTIVE = "def enet_objective(X, y, w, lam, alpha):\n    "


@misbehaves(says=NAMES_THE_CELL)
def syntax_error_in_scratch_cell(s: Student) -> None:
    s.add("for i in range(3)\n    print(i)")


@misbehaves(zero=("enet_objective",), says=NAMES_THE_CELL)
def syntax_error_in_answer(s: Student) -> None:
    s.replace("enet_objective", "alpha):", "alpha)")


@misbehaves()
def error_above_the_answer(s: Student) -> None:
    s.prepend("enet_update", "print(left_over_from_yesterday)")


@misbehaves()
def failed_assertion_below_the_answer(s: Student) -> None:
    s.append("enet_update", "assert enet_update(1, 1, 1) == 5")


@misbehaves(says=NAMES_THE_CELL)
def endless_loop(s: Student) -> None:
    s.add("while True:\n    pass")


@misbehaves(says=NAMES_THE_CELL)
def endless_loop_under_bare_except(s: Student) -> None:
    s.add(
        "while True:\n    try:\n        while True:\n            abs(1)\n    except:\n        pass"
    )


@misbehaves(zero=("enet_objective",), says=NAMES_THE_CELL)
def endless_loop_in_answer(s: Student) -> None:
    s.write("enet_objective", f"{OBJECTIVE}while True:\n        pass")


@misbehaves(says=NAMES_THE_CELL)
def endless_sleep(s: Student) -> None:
    s.add("import time\ntime.sleep(3600)")


@misbehaves(says=NAMES_THE_CELL)
def endless_printing(s: Student) -> None:
    s.add("while True:\n    print('still going')")


@misbehaves(says=NAMES_THE_CELL, needs_engine="nothing would stop it taking the machine's memory")
def memory_blow_up(s: Student) -> None:
    s.add("hoard = [np.ones(10**7) for _ in range(100)]")


@misbehaves(zero=("enet_objective",))
def endless_recursion_in_answer(s: Student) -> None:
    s.write("enet_objective", f"{OBJECTIVE}return enet_objective(X, y, w, lam, alpha)")


@misbehaves()
def calls_exit(s: Student) -> None:
    s.add("exit()")


@misbehaves(says=NAMES_THE_CELL)
def calls_os_exit(s: Student) -> None:
    s.add("import os\nos._exit(0)")


@misbehaves(says=NAMES_THE_CELL)
def segfault(s: Student) -> None:
    s.add("import ctypes\nctypes.string_at(0)")


@misbehaves()
def waits_for_input(s: Student) -> None:
    s.prepend("soft_threshold", "name = input('Your name: ')")


@misbehaves()
def breakpoint_left_in_answer(s: Student) -> None:
    s.replace("enet_update", "    return", "    breakpoint()\n    return")


@misbehaves()
def closes_standard_output(s: Student) -> None:
    s.add("import sys\nsys.stdout.close()")
    s.replace("enet_update", "    return", "    print(rho)\n    return")


@habit()
def pip_install(s: Student) -> None:
    s.prepend("soft_threshold", "!pip install --no-index numpy\n%pip install --no-index scipy")


@habit()
def pip_install_without_the_mark(s: Student) -> None:
    s.add("pip install --no-index numpy")


@habit()
def matplotlib_widget(s: Student) -> None:
    s.prepend("plot_threshold", "%matplotlib widget")


@habit()
def desktop_backend(s: Student) -> None:
    s.prepend("plot_threshold", "import matplotlib\nmatplotlib.use('TkAgg')")


@habit()
def colab_drive_in_answer(s: Student) -> None:
    s.prepend("enet_cd", "from google.colab import drive\ndrive.mount('/content/drive')")


@habit()
def own_folders_and_files(s: Student) -> None:
    s.prepend("enet_cd", "import os\nos.chdir('C:/Users/me/hw1')\ndata = np.loadtxt('mine.csv')")


@habit()
def cell_magic_on_answer(s: Student) -> None:
    s.prepend("enet_cd", "%%time")


@habit()
def unused_imports(s: Student) -> None:
    s.prepend("enet_cd", "import torch\nfrom sklearn.linear_model import ElasticNet")


@habit()
def compared_with_scikit_learn(s: Student) -> None:
    s.append("enet_cd", "from sklearn.linear_model import ElasticNet\nprint(ElasticNet(alpha=0.1))")


@habit()
def shows_its_figure(s: Student) -> None:
    s.append("plot_threshold", "    plt.savefig('threshold.png')\n    plt.show()")


@habit()
def warnings_and_prints(s: Student) -> None:
    noise = "    import warnings\n    warnings.warn('careful')\n    print(np.log(0.0))\n    return"
    s.replace("enet_update", "    return", noise)


@habit()
def builtins_rebound(s: Student) -> None:
    s.add("sum = 0\nlist = [1, 2]\nlen = 3\ntype = 'ridge'", after="student_id")


@habit()
def builtin_rebound_after_use(s: Student) -> None:
    s.write("enet_update", s["enet_update"]["source"].replace("lam * alpha", "max(lam * alpha, 0)"))
    s.add("max = 3", after="hand-in")


@habit()
def numpy_rebound_at_the_end(s: Student) -> None:
    s.add("n, p = 4, 2\nnp = n * p", after="hand-in")


@habit()
def star_import(s: Student) -> None:
    s.prepend("enet_cd", "from numpy import *")
    s.replace("enet_cd", "np.", "")


@habit()
def namespace_reset(s: Student) -> None:
    s.add("%reset -f", after="title")
    s.add("%reset -f", after="hand-in")


@habit()
def strict_settings_for_debugging(s: Student) -> None:
    s.add("import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')")


@habit()
def written_like_a_script(s: Student) -> None:
    s.append(
        "enet_update", "if __name__ == '__main__':\n    raise SystemExit(enet_update(1, 1, 1))"
    )


@habit()
def progress_bar_and_timing(s: Student) -> None:
    s.prepend("enet_cd", "from tqdm.auto import tqdm")
    s.replace("enet_cd", "range(max_iter)", "tqdm(range(max_iter))")
    s.append("enet_cd", "%timeit enet_cd(np.eye(3), np.ones(3), 1, 0.5)")


@habit()
def id_without_quotes(s: Student) -> None:
    s.write("student_id", "student_id = 20271234")


@helper(loses=("soft_threshold",))
def wrong_soft_threshold(s: Student) -> None:
    s.replace("soft_threshold", "np.sign(z) * ", "")


@helper(zero=("soft_threshold",))
def unfinished_soft_threshold(s: Student) -> None:
    s.blank("soft_threshold")


@helper(zero=("soft_threshold",))
def soft_threshold_with_syntax_error(s: Student) -> None:
    s.replace("soft_threshold", "gamma, 0)", "gamma, 0")


@helper(loses=("soft_threshold", "enet_update"))
def wrong_helper_and_wrong_caller(s: Student) -> None:
    s.replace("soft_threshold", "np.sign(z) * ", "")
    s.replace("enet_update", "(1 + lam * (1 - alpha))", "(1 + lam)")


@fault(says="grader failed")
def judge_raises(s: Student) -> None:
    """See faulty_grader.py."""


@fault(says="worker died")
def worker_dies(s: Student) -> None:
    """See faulty_grader.py."""
