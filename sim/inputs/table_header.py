"""Finds a table's header, and the place of each of the game's columns in it."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import islice

from sim.inputs.cells import error_at
from sim.inputs.files import UserFile
from sim.inputs.numerals import readings_of
from sim.inputs.quantities import (
    copies_column,
    holds_copies,
    may_name_copies,
    resembles_copies,
    surely_names_copies,
)
from sim.inputs.spelling import fold
from sim.inputs.table_lines import Line, split_lines

MAX_TITLE_ROWS = 50
LONGEST_TITLE = 200

# Decoded text never holds this character, so splitting at it keeps a one-column table's lines whole.
NO_SEPARATOR = "\x1f"
# Symbols other than signs may only adorn a title, as in "Name*", "Hard?" and "Cost ($)".
_ORNAMENTS = re.compile(r"[^\w\s+\-−–<>=]")
# The starts of the titles of columns that people keep words in.
_PROSE_TITLE = re.compile(
    "note|nota|notiz|com+ent|kommentar|remar|bemerk|anmerk|obs|descri|beschreib|text|info|memo|about|detail"
)


def find_header(
    file: UserFile, text: str, separators: str, known: Mapping[str, str], required: Sequence[str]
) -> tuple[str, Line]:
    """The separator and row that name the most columns. `known` maps folded titles to columns."""
    candidates = [
        (separator, line)
        for separator in separators
        for line in islice(split_lines(file, text, separator, is_strict=False), MAX_TITLE_ROWS + 1)
    ]
    separator, line = candidates[likeliest_header(file, [line for _, line in candidates], known, required)]
    return separator if len(line.cells) > 1 else NO_SEPARATOR, line


def likeliest_header(
    file: UserFile, lines: Sequence[Line], known: Mapping[str, str], required: Sequence[str]
) -> int:
    """The index of the line that names the most columns."""

    def merit(index: int) -> tuple[int, ...]:
        line = lines[index]
        named = columns_named_by(line, known)
        # A comment above the header may list the columns too.
        is_plain_and_whole = not line.may_be_comment and len(named) > 1 and named.issuperset(required)
        return is_plain_and_whole, len(named), not line.may_be_comment, -line.number, len(line.cells)

    if not lines:
        kind = "sheet" if file.sheet else "file"
        raise error_at(
            file,
            None,
            f"the {kind} is empty. It needs a header row with: {', '.join(required)}.",
        )
    best = max(range(len(lines)), key=merit)
    if columns_named_by(lines[best], known):
        return best
    return max(range(len(lines)), key=lambda index: (len(lines[index].cells), -lines[index].number))


def columns_named_by(line: Line, known: Mapping[str, str]) -> set[str]:
    titles = [cell[:LONGEST_TITLE] for cell in line.cells if cell]
    named = {column for title in titles if (column := known.get(fold(title)) or known.get(_unadorned(title)))}
    if named and any(map(may_name_copies, titles)) and (copies := copies_column(known)):
        named.add(copies)
    return named


def place_columns(
    file: UserFile, header: Line, body: Sequence[Line], known: Mapping[str, str]
) -> dict[str, int]:
    """Each column's place. A title that the game itself names comes before any looser match."""
    titles = {place: title[:LONGEST_TITLE] for place, title in enumerate(header.cells) if title}
    places: dict[str, int] = {}

    def claim(column: str, place: int) -> None:
        if column in places:
            both = " and ".join(repr(header.cells[index][:80]) for index in sorted((places[column], place)))
            raise error_at(
                file, header.number, f"two columns stand for {column}: {both}. Remove or rename one.", place
            )
        places[column] = place
        del titles[place]

    for place, title in list(titles.items()):
        if column := known.get(fold(title)):
            claim(column, place)
    named_exactly = set(places)
    for place, title in list(titles.items()):
        if (column := known.get(_unadorned(title))) and column not in named_exactly:
            claim(column, place)
    if copies := copies_column(known):
        for place in [place for place, title in titles.items() if surely_names_copies(title)]:
            claim(copies, place)
    if copies and copies not in places:
        for place in [place for place, title in titles.items() if may_name_copies(title)]:
            if holds_copies(titles[place], [line.cell(place) for line in body], header.cells):
                claim(copies, place)
    return dict(sorted(places.items(), key=lambda item: item[1]))


def refuse_mistaken_header(
    file: UserFile,
    header: Line,
    body: Sequence[Line],
    places: Mapping[str, int],
    known: Mapping[str, str],
    required: Sequence[str],
) -> None:
    absent = {spelling: column for spelling, column in known.items() if column not in places}
    titles = enumerate(title[:LONGEST_TITLE] for title in header.cells)
    others = {title: place for place, title in titles if title and place not in places.values()}
    copies = copies_column(known)
    for title, place in others.items():
        meant = _likely_meaning(fold(title), known, absent)
        if copies and copies not in places and not meant and resembles_copies(title):
            meant = copies
        # "Country" is spelt much like "count", but a column of words gives no copies.
        if meant and (meant != copies or any(readings_of(line.cell(place)) for line in body)):
            raise error_at(
                file,
                header.number,
                f"the column {title!r} is unknown. Did you mean {meant!r}? "
                "If it is a column of your own, give it a less similar name.",
                place,
            )
    if missing := [column for column in required if column not in places]:
        reads = ", ".join(filter(None, header.cells))
        raise error_at(
            file,
            header.number,
            f"the header has no column {missing[0]!r}; it reads {reads!r:.200}. "
            f"The table needs a header row with: {', '.join(required)}.",
        )


def is_for_people(title: str) -> bool:
    return bool(_PROSE_TITLE.match(fold(title[:LONGEST_TITLE])))


def _unadorned(title: str) -> str:
    return fold(_ORNAMENTS.sub(" ", title))


def _likely_meaning(title: str, known: Mapping[str, str], absent: Mapping[str, str]) -> str | None:
    """The column that a title misspells, or adds words to, as in "speed (m/s)"."""
    close = get_close_matches(title, absent, 1, 0.75) or get_close_matches(title, known, 1, 0.88)
    close = close or [spelling for spelling in absent if title.startswith(f"{spelling}_")]
    return known[close[0]] if close else None
