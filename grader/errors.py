"""The error that commands report without a traceback."""


class UserError(Exception):
    """Something that the instructor can fix. The message names the cause and the fix."""
