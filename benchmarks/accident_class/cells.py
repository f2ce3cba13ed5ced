"""The notebook was rearranged."""

from functools import partial

import nbformat

from benchmarks.accident_class.case import case
from benchmarks.accident_class.student import NOTEBOOK, WRITING, Student

rearranged = partial(case, "rearranged")
PROOF, OTHER_PROOF = WRITING


@case("none")
def tidy(s: Student) -> None:
    """The control, on which every grader must be fair."""


@rearranged()
def tests_deleted(s: Student) -> None:
    s.cells[:] = [cell for cell in s.cells if not cell["id"].startswith("check_")]


@rearranged()
def test_duplicated(s: Student) -> None:
    s.duplicate("check_enet_cd")


@rearranged()
def test_made_markdown(s: Student) -> None:
    s.retype(s["check_enet_update"], "markdown")


@rearranged()
def answer_duplicated(s: Student) -> None:
    s.duplicate("soft_threshold")


@rearranged()
def stub_copied_below_answer(s: Student) -> None:
    answer = s.blank("enet_cd")
    s.duplicate("enet_cd")
    s.write("enet_cd", answer)


@rearranged()
def answer_in_new_cell(s: Student) -> None:
    s.add(s.blank("enet_update"), after="enet_update")


@rearranged()
def answer_above_its_stub(s: Student) -> None:
    s.add(s.blank("update_formula"), after="ask_update_formula")


@rearranged()
def answer_below_its_test(s: Student) -> None:
    s.move("soft_threshold", after="check_soft_threshold")


@rearranged()
def answer_typed_into_test(s: Student) -> None:
    s.prepend("check_zero_case", s.blank("zero_case"))


@rearranged()
def answer_cell_replaced(s: Student) -> None:
    s.add(s.delete("enet_objective")["source"], after="ask_enet_objective")


@rearranged(says="raw cell")
def answer_made_raw(s: Student) -> None:
    s.retype(s["soft_threshold"], "raw")


@rearranged(says="Markdown cell")
def answer_made_markdown_and_fenced(s: Student) -> None:
    s.retype(s["enet_cd"], "markdown")
    s.write("enet_cd", f"```python\n{s['enet_cd']['source']}\n```")


@rearranged()
def helper_in_raw_cell(s: Student) -> None:
    s.add("def positive_part(x):\n    return np.maximum(x, 0)", kind="raw")
    s.replace("soft_threshold", "np.maximum(np.abs(z) - gamma, 0)", "positive_part(abs(z) - gamma)")


@rearranged()
def old_attempt_quoted_in_prose(s: Student) -> None:
    quoted = "First I tried\n```python\ndef soft_threshold(z, gamma):\n    return z - gamma\n```"
    s.add(quoted, after="check_soft_threshold", kind="markdown")


@rearranged()
def import_added_to_locked_cell(s: Student) -> None:
    s.prepend("check_enet_objective", "from numpy import sign")
    s.replace("soft_threshold", "np.sign", "sign")


@rearranged()
def import_at_the_bottom(s: Student) -> None:
    s.add("from numpy import sign as sgn", after="hand-in")
    s.replace("threshold_by_hand", "np.sign", "sgn")


@rearranged()
def setup_deleted(s: Student) -> None:
    s.delete("setup")


@rearranged()
def id_moved_to_the_end(s: Student) -> None:
    s.move("student_id", after="hand-in")


@rearranged()
def cells_in_reverse(s: Student) -> None:
    s.cells[:] = reversed(s.cells)


@rearranged()
def personal_answer_split(s: Student) -> None:
    first, rest = s["tie_by_hand"]["source"].split("\n", 1)
    s.write("tie_by_hand", first)
    s.duplicate("tie_by_hand")["source"] = rest


@rearranged()
def code_cells_merged(s: Student) -> None:
    for name in ("check_enet_update", "scaled_update_formula", "enet_cd"):
        s.append("enet_update", s.delete(name)["source"])


@rearranged()
def scratch_work_reuses_a_name(s: Student) -> None:
    s.add("for zero_case in (0.0, 1.0):\n    print(zero_case)", after="hand-in")


@rearranged()
def metadata_stripped(s: Student) -> None:
    s.strip()


@rearranged()
def old_nbgrader_schema(s: Student) -> None:
    for cell in s.cells:
        if role := cell["metadata"].get("nbgrader"):
            role["schema_version"] = 1
            role.pop("task", None)


@rearranged(says="older")
def nbformat_3(s: Student) -> None:
    s.files = {NOTEBOOK: nbformat.writes(nbformat.from_dict(s.notebook), version=3).encode()}


@rearranged(says="kernel")
def unknown_kernel(s: Student) -> None:
    s.notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml"}


@rearranged()
def saved_by_colab(s: Student) -> None:
    s.notebook["nbformat_minor"] = 0
    s.notebook["metadata"]["colab"] = {"provenance": []}
    for cell in s.cells:
        cell["metadata"]["id"] = cell.pop("id")
        cell["source"] = cell["source"].splitlines(keepends=True)


@rearranged()
def answers_in_a_fresh_notebook(s: Student) -> None:
    kept = [f"ask_{name}" for name in WRITING]
    s.cells[:] = [
        cell
        for cell in s.cells
        if cell["metadata"].get("nbgrader", {}).get("solution") or cell["id"] in kept
    ]
    s.strip()


@rearranged(zero=("twins_formula",))
def earlier_release(s: Student) -> None:
    for name in ("ask_twins_formula", "twins_formula", "check_twins_formula"):
        s.delete(name)
    s.replace(f"ask_{PROOF}", "Show that", "Prove that")


@rearranged()
def proof_duplicated(s: Student) -> None:
    s.duplicate(PROOF)


@rearranged()
def proof_below_its_stub(s: Student) -> None:
    s.add(s.blank(PROOF), after=PROOF, kind="markdown")


@rearranged()
def proof_typed_into_prompt(s: Student) -> None:
    s.append(f"ask_{OTHER_PROOF}", "\n" + s.blank(OTHER_PROOF))
    s.strip()


@rearranged()
def proof_made_code(s: Student) -> None:
    s.retype(s[PROOF], "code")


@rearranged(zero=(PROOF,))
def proof_skipped(s: Student) -> None:
    s.blank(PROOF)
    s.add("Out of time.", kind="markdown")


@rearranged(review=True, says="may be in cell")
def proofs_at_the_top(s: Student) -> None:
    s.add(f"{s.blank(PROOF)}\n\n{s.blank(OTHER_PROOF)}", after="title", kind="markdown")


@rearranged()
def proof_with_a_photograph(s: Student) -> None:
    s.append(PROOF, "![photo.png](attachment:photo.png)")
    s[PROOF]["attachments"] = {"photo.png": {"image/png": "iVBORw0KGgo="}}
