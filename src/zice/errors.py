"""The one exception that reaches users as a message instead of a traceback."""


class ZiceError(Exception):
    """Something the user can put right. The message names the cause."""
