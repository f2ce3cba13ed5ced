"""From the files that a student handed in to the work that is graded."""

from pathlib import PurePosixPath

from grader.plan import Plan
from grader.submissions import limits
from grader.submissions.candidates import Candidate, check_belongs, could_be_work, read_candidate
from grader.submissions.choosing import Reading, choose
from grader.submissions.companions import beside, companions, is_document, own_files
from grader.submissions.handout import Handout, handout_of
from grader.submissions.pictures import Album
from grader.submissions.python_text import defined_names
from grader.submissions.revival import revive
from grader.submissions.unpacking import unpack
from grader.submissions.work import CodeCell, Submission, Unreadable, Work
from grader.submissions.written import add_written
from grader.wording import listing

REMEDY = "The saved .ipynb file of this assignment is needed."


def read_work(submission: Submission, plan: Plan) -> Work:
    """Raises Unreadable, with the cause, if there is nothing to grade or no telling what."""
    if submission.refusal:
        raise Unreadable(submission.refusal)
    handout = handout_of(plan)
    unpacked = unpack(submission.files)
    files = own_files(unpacked.files, plan)
    readings, problems = _read_all(files, handout)
    problems = unpacked.problems + problems
    if not readings:
        raise Unreadable(" ".join([*(problems[:5] or [_nothing_among(files)]), REMEDY]))

    chosen = choose(readings)
    work = chosen.work
    documents = [path for path in files if is_document(path) and path != work.file]
    elsewhere = problems + [f"{path} is not a notebook." for path in documents]
    if elsewhere and chosen.is_blank:
        raise Unreadable(" ".join([f"{work.file} has no answers in it.", *elsewhere[:5], REMEDY]))
    if work.file != f"{plan.assignment}.ipynb":
        work.notes.insert(0, f"The file that was graded is {work.file}.")
    work.notes += [f"{problem} It was passed over." for problem in problems[:5]]
    _doubt_unanswered(work, documents, handout)
    work.files, left_out = companions(beside(work.file, files))
    if left_out:
        work.notes.append(
            f"{left_out} of the files beside the notebook were left out. The limit is "
            f"{limits.COMPANIONS} files and {limits.COMPANION_BYTES // limits.MB} MB."
        )
    return work


def _read_all(files: dict[str, bytes], handout: Handout) -> tuple[list[Reading], list[str]]:
    """Each file that holds this assignment, and what is wrong with each notebook that does not."""
    paths = [path for path, data in files.items() if could_be_work(path, data)]
    if len(paths) > limits.CANDIDATES:
        raise Unreadable(
            f"The submission has more than the limit of {limits.CANDIDATES} notebooks and "
            "scripts. Hand in the notebook alone."
        )
    readings = []
    problems = {}
    for path in paths:
        try:
            candidate = read_candidate(path, files[path], handout)
            check_belongs(candidate, handout)
        except Unreadable as error:
            problems[path] = str(error)
        else:
            work = _work_in(candidate, handout, Album(beside(path, files)))
            readings.append(Reading(work, candidate.form, handout))
    # Beside a notebook, a script that holds no answers is just a module.
    return readings, [
        problem for path, problem in problems.items() if not (readings and path.endswith(".py"))
    ]


def _work_in(candidate: Candidate, handout: Handout, album: Album) -> Work:
    work = Work(candidate.path, [], notes=candidate.notes)
    revived = revive(candidate.cells, handout)
    for cell in candidate.cells:
        origin = cell.origin if cell.origin in handout.code else None
        if cell.number in revived:
            work.cells.append(CodeCell(cell.number, revived[cell.number].code, origin))
            work.notes.append(f"Cell {cell.number} is a {cell.kind} cell. Its code was run.")
        elif cell.kind == "code" and (
            cell.origin not in handout.written or defined_names(cell.source)
        ):
            work.cells.append(CodeCell(cell.number, cell.source, origin))
    consumed = {number for number, each in revived.items() if each.whole and not each.cell.origin}
    add_written(work, [c for c in candidate.cells if c.number not in consumed], handout, album)
    return work


def _doubt_unanswered(work: Work, documents: list[str], handout: Handout) -> None:
    """A missing written answer may be in a scan, though not in the notebook's own printout."""
    stem = PurePosixPath(work.file).stem
    others = [path for path in documents if not PurePosixPath(path).stem.startswith(stem)]
    for exercise, title in handout.written.items() if others else ():
        if exercise not in work.written:
            doubt = f"Nothing is written under “{title}”, but the answer may be in {others[0]}."
            work.doubts.setdefault(exercise, doubt)


def _nothing_among(files: dict[str, bytes]) -> str:
    if not files:
        return "The submission holds no notebook, nor any other file of the student's."
    names = [f"{path} (a PDF)" if files[path][:4] == b"%PDF" else path for path in files]
    return f"The submission holds no notebook, only {listing(names)}."
