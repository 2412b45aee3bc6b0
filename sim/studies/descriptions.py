"""What several descriptions of one thing have in common."""

from collections.abc import Iterable
from itertools import takewhile


def shared_start(texts: Iterable[str]) -> str:
    """The whole words that all of them begin with."""
    columns = zip(*(text.split(" ") for text in texts), strict=False)
    return " ".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
