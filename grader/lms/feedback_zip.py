"""All feedback pages in one zip, named so that the LMS can tell whose each is."""

import io
import zipfile

from grader.course_folder import Course
from grader.lms.ledger import read_ledger
from grader.lms.tables import Class
from grader.wording import counted


def feedback_zip(course: Course, classes: list[Class]) -> tuple[bytes, list[str]]:
    content, lines = io.BytesIO(), []
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for plan, everybody in classes:
            receipts = read_ledger(course, plan.assignment).receipts
            graded = [each for each in everybody if each.entry and not each.stale]
            for each in graded:
                receipt = receipts.get(each.student)
                prefix = (receipt and receipt.prefix) or f"{each.student}/"
                page = course.feedback_page(each.student, plan.assignment)
                archive.write(page, f"{prefix}{plan.assignment}-feedback.html")
            lines.append(
                f"{plan.assignment}: {counted(len(graded), 'feedback page')}. "
                f"Awaiting review: {sum(bool(each.review) for each in graded):,}. "
                f"Still lacking written marks: {sum(bool(each.unmarked) for each in graded):,}."
            )
    return content.getvalue(), lines
