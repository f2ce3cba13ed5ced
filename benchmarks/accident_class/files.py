"""The file was saved another way, or cannot be graded, or holds text that looks like code."""

import json
import zipfile
from functools import partial

import nbformat
from nbconvert import PythonExporter

from benchmarks.accident_class.case import case
from benchmarks.accident_class.student import ASSIGNMENT, NOTEBOOK, WRITING, Student, zipped
from grader.submissions.limits import CELLS

saved = partial(case, "saved another way")
ungradable = partial(case, "cannot be graded", review=True)
inert = partial(case, "text that looks like code")

SCRIPT = "<script>alert(/simulated/)</script>"
IMAGE = "<img src=x onerror=alert(1)>"
FORMULA = "=SUM(1,2)"
WRONG = "def enet_update(rho, lam, alpha):\n    return rho"


def exported(s: Student) -> bytes:
    return PythonExporter().from_notebook_node(nbformat.from_dict(s.notebook))[0].encode()


@saved(says=r"ps1 \(1\)")
def renamed(s: Student) -> None:
    s.files = {"ps1 (1).ipynb": s.data()}


@saved()
def extension_added(s: Student) -> None:
    s.files = {f"{NOTEBOOK}.txt": s.data()}


@saved()
def byte_order_mark(s: Student) -> None:
    s.files = {NOTEBOOK: s.text().encode("utf-8-sig")}


@saved()
def utf_16(s: Student) -> None:
    s.files = {NOTEBOOK: s.text().encode("utf-16")}


@saved()
def windows_line_ends(s: Student) -> None:
    for cell in s.cells:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    s.files = {NOTEBOOK: s.data().replace(b"\n", b"\r\n")}


@saved()
def in_a_folder(s: Student) -> None:
    s.files = {f"Homework 1/final/{NOTEBOOK}": s.data()}


@saved()
def zip_in_a_zip(s: Student) -> None:
    s.files = {"upload.zip": zipped({"hw1.zip": zipped({NOTEBOOK: s.data()})})}


@saved()
def with_stale_copies(s: Student) -> None:
    s.files = {NOTEBOOK: s.data(), f"__MACOSX/._{NOTEBOOK}": b"\0\5\26\7"}
    s.write("enet_update", WRONG)
    s.files[f".ipynb_checkpoints/{ASSIGNMENT}-checkpoint.ipynb"] = s.data()


@saved()
def whole_release_handed_back(s: Student) -> None:
    with zipfile.ZipFile(s.course.release_zip(ASSIGNMENT)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    s.files = {"ps1.zip": zipped(files | {f"{ASSIGNMENT}/mine.ipynb": s.data()})}


@saved()
def uploaded_twice(s: Student) -> None:
    s.files = {NOTEBOOK: s.data(), f"{ASSIGNMENT}-1.ipynb": s.data()}


@saved(says="script")
def exported_as_script(s: Student) -> None:
    s.files = {f"{ASSIGNMENT}.py": exported(s)}


@saved()
def exported_with_magics(s: Student) -> None:
    s.prepend("enet_cd", "%%time")
    s.prepend("soft_threshold", "%matplotlib inline\n!pip install numpy")
    s.files = {f"{ASSIGNMENT}.py": exported(s)}


@saved()
def with_script_and_printout(s: Student) -> None:
    s.files = {
        NOTEBOOK: s.data(),
        f"{ASSIGNMENT}.py": exported(s),
        f"{ASSIGNMENT}.pdf": b"%PDF-1.7",
    }


@saved()
def answer_in_own_module(s: Student) -> None:
    module = f"import numpy as np\n\n{s['soft_threshold']['source']}\n"
    s.write("soft_threshold", "from mine import soft_threshold")
    s.files = {NOTEBOOK: s.data(), "mine.py": module.encode()}


@saved()
def fifty_megabytes_of_figures(s: Student) -> None:
    figure = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"image/png": "QUJD" * 125_000},
    }
    s["show-path"]["outputs"] = [figure] * 100


@ungradable(says="empty")
def empty_file(s: Student) -> None:
    s.files = {NOTEBOOK: b""}


@ungradable(says="cut short")
def truncated(s: Student) -> None:
    s.files = {NOTEBOOK: s.data()[:20_000]}


@ungradable(says="PDF")
def only_a_pdf(s: Student) -> None:
    s.files = {f"{ASSIGNMENT}.pdf": b"%PDF-1.7\n%%EOF\n"}


@ungradable(says="web page")
def login_page_saved_as_notebook(s: Student) -> None:
    s.files = {NOTEBOOK: b"<!DOCTYPE html><title>Sign in</title>"}


@ungradable(says="another assignment")
def another_assignment(s: Student) -> None:
    s.files = {NOTEBOOK: s.course.source_notebook("ps2-fista").read_bytes()}


@ungradable(says="different answers")
def two_attempts(s: Student) -> None:
    s.files = {f"{ASSIGNMENT}-final.ipynb": s.data()}
    s.write("enet_update", WRONG)
    s.files[NOTEBOOK] = s.data()


@ungradable(says="no answers")
def blank_handout_and_a_scan(s: Student) -> None:
    s.files = {NOTEBOOK: json.dumps(s.plan.handout).encode(), "scan.pdf": b"%PDF-1.7"}


@ungradable(says="damaged")
def broken_zip(s: Student) -> None:
    s.files = {"ps1.zip": zipped({NOTEBOOK: s.data()})[:-100]}


@ungradable(says="limit", needs_engine="it has no limit, and would run every cell")
def thousands_of_cells(s: Student) -> None:
    for _ in range(CELLS):
        s.add("pass")


@inert()
def script_in_a_proof(s: Student) -> None:
    s.append(next(iter(WRITING)), f"\n{SCRIPT} {IMAGE}")


@inert(zero=("zero_case", "enet_objective"))
def script_in_answers_and_output(s: Student) -> None:
    s.write("zero_case", f"zero_case = {SCRIPT!r}")
    s.write("enet_objective", f"def enet_objective(*given):\n    raise ValueError({SCRIPT!r})")
    s.add(f"from IPython.display import HTML\ndisplay(HTML({SCRIPT!r}))")


@inert()
def markup_in_file_name(s: Student) -> None:
    s.files = {f"{IMAGE}.ipynb": s.data()}


@inert()
def spreadsheet_formula_as_id(s: Student) -> None:
    s.write("student_id", f"student_id = {FORMULA!r}")


@inert()
def path_as_id(s: Student) -> None:
    s.write("student_id", f"student_id = '../../../{s.around.folder.name}/escaped'")


@inert()
def zip_entry_that_climbs_out(s: Student) -> None:
    climbs = "../" * 20 + str(s.around.folder / "unzipped").lstrip("/")
    s.files = {"ps1.zip": zipped({NOTEBOOK: s.data(), climbs: b"out"})}
