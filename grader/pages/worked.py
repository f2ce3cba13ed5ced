"""The worked solutions: the notebook with its model answers, the reasoning and the rubrics."""

from grader.pages.rendering import render
from grader.plan import SETUP_CELL, STUDENT_ID, Plan, check_id
from grader.submissions.pictures import Album, attached_pictures


def worked_solutions(plan: Plan) -> str:
    exercises = {exercise.id: exercise for exercise in plan.exercises}
    machinery = {SETUP_CELL, STUDENT_ID, *map(check_id, exercises)}
    album, cells = Album(plan.files), []
    for cell in plan.model["cells"]:
        source = cell["source"]
        if cell["cell_type"] == "markdown":
            source = album.embed(source, attached_pictures(cell.get("attachments")))
        if cell["id"] not in machinery and cell["cell_type"] != "raw" and source.strip():
            cells.append((cell["cell_type"], source, exercises.get(cell["id"])))
    titled = bool(cells) and cells[0][1].startswith("# ")
    return render("worked.html", title=plan.title, titled=titled, cells=cells)
