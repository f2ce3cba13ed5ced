from tests.grader.lms.office import office

__all__ = ["office"]
