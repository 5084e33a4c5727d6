"""Libraries fail on a damaged file in ways of their own, and the user should get one sentence for all of them."""

from collections.abc import Iterator
from contextlib import contextmanager

from subspace_core.errors import InputError


@contextmanager
def parsing(what: str, name: str = "The file") -> Iterator[None]:
    """Keep only the library's own calls inside, or faults of ours would be blamed on the file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{name} is cut short or is not {what}; save it again, with the right ending.") from error
