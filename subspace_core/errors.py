"""The two exceptions that callers are meant to catch."""


class InputError(ValueError):
    """The data or a parameter cannot be used. The message names the cause and the remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the run that called it."""
