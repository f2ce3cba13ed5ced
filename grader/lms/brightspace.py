"""A CSV for Brightspace's grade import."""

from grader.errors import UserError
from grader.lms.filling import summary_of
from grader.lms.sheets import write_csv
from grader.plan import Plan
from grader.standing import Standing
from grader.wording import listing


def import_sheet(plan: Plan, everybody: list[Standing], item: str | None) -> tuple[str, list[str]]:
    known = [each for each in everybody if each.person.ids]
    unknown = [each.name or each.student for each in everybody if not each.person.ids]
    remedy = "Add a roster with their names and usernames, such as Brightspace's grade export."
    if unknown and not known:
        raise UserError(f"Brightspace needs usernames, which the download does not give. {remedy}")
    rows: list[list[str | float | None]] = [
        ["OrgDefinedId", "Username", f"{item or plan.assignment} Points Grade"],
        *([each.person.org_id, each.person.login, each.total] for each in known),
    ]
    for index, row in enumerate(rows):
        row.append("#" if index else "End-of-Line Indicator")
    if not any(each.person.org_id for each in known):
        rows = [row[1:] for row in rows]
    lines = summary_of(known)
    if unknown:
        lines.append(f"Left out for want of a username: {listing(unknown, 20)}. {remedy}")
    return write_csv(rows), lines
