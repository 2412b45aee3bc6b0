"""Finds a table's header among the titles, notes and comments that may stand above it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from sim.inputs.files import UserFile
from sim.inputs.marks import is_word
from sim.inputs.numerals import count_in, readings_of
from sim.inputs.quantities import may_name_copies, surely_names_copies
from sim.inputs.spelling import fold
from sim.inputs.table_lines import Line, split_lines
from sim.inputs.tables import SAMPLE_ROWS, Wanted

MAX_TITLE_ROWS = 50
LONGEST_TITLE = 200

# Decoded text never holds this character, so splitting at it keeps a one-column table's lines whole.
_NO_SEPARATOR = "\x1f"
# Symbols other than signs may only adorn a title, as in "Name*", "Hard?" and "Cost ($)".
_ORNAMENTS = re.compile(r"[^\w\s+\-−–<>=]")
# The starts of the titles of columns that people keep words in.
_PROSE_TITLE = re.compile(
    "note|nota|notiz|com+ent|kommentar|remar|bemerk|anmerk|obs|descri|beschreib|text|info|memo|about|detail"
)
NAME_WORD = "name|nome|nombre|nom|naam|navn|namn|nimi|nazwa|название|имя|名称|名前|이름"
TITLE_WORD = "title|titulo|titre|titel|titolo"
_CARD = "card|carta|carte|karte|kaart|kort"
# The titles of a column of names, the surest first.
_NAME_TITLES = [
    re.compile(
        rf"{NAME_WORD}|({_CARD})n?_?({NAME_WORD})|({NAME_WORD})_((of|the|da|de|la|della|der)_)*({_CARD})"
    ),
    re.compile(rf"(card_?)?({TITLE_WORD})"),
    re.compile(rf"{_CARD}|cards"),
    re.compile(r"(common|english)_name|name_(en|english)"),
]
_USUAL_TITLE = re.compile("suit|rank|cost|type|colou?r|value|points|level|id")
# These are common in a card's cells too, so they only speak for a header that has numbers in it.
_COMMON_TITLE = re.compile("set|deck|kind|category|faction|tier|goal|players|front|back|expansion")


class _Merit(NamedTuple):
    """What speaks for a row as the header, with the weightiest first."""

    # A comment above the header may list the game's columns too, so it does not count here.
    names_all_required: bool
    named_columns: int
    has_usual_title: bool
    # It looks like neither a comment nor a caption.
    is_plain: bool
    # How many of the table's columns it fills.
    spanned: int


def likeliest_separator(file: UserFile, text: str, separators: str, wanted: Wanted) -> str:
    """The one that shows the most of the game's columns, and then splits the most lines the most evenly."""
    samples = {
        separator: list(islice(split_lines(file, text, separator, is_strict=False), SAMPLE_ROWS))
        for separator in separators
    }

    def merit(separator: str) -> tuple[int, int, int]:
        lines = samples[separator]
        widths = Counter(len(line.cells) for line in lines if len(line.cells) > 1)
        usual_width = max(widths, key=lambda width: (widths[width], width), default=0)
        named = max((len(columns_named_by(line, wanted)) for line in lines[: MAX_TITLE_ROWS + 1]), default=0)
        return named, widths.total() + widths[usual_width], usual_width

    best = max(separators, key=merit)
    return _NO_SEPARATOR if _is_one_column(samples[best], wanted) else best


def _is_one_column(lines: Sequence[Line], wanted: Wanted) -> bool:
    """In a list of names alone, a comma is part of a name."""
    if (index := find_header(lines, wanted)) is not None and columns_named_by(lines[index], wanted):
        return len(lines[index].cells) == 1
    whole = [line for line in lines if len(line.cells) == 1]
    return 2 * len(whole) > len(lines) and whole[0] is lines[0] and is_usual_title(lines[0].cells[0])


def find_header(lines: Sequence[Line], wanted: Wanted) -> int | None:
    """The index of the row that names the most of the game's columns, or else looks most like a header.

    That is the first row of words that spans the table, preferring one with a usual title.
    """
    sample = lines[:SAMPLE_ROWS]
    usual = _usual_places(sample)
    merits: dict[int, _Merit] = {}
    has_seen_a_card = is_in_body = False
    for index, line in enumerate(sample[: MAX_TITLE_ROWS + 1]):
        cells = [cell[:LONGEST_TITLE] for cell in line.cells if cell]
        spanned = len(usual.intersection(line.filled))
        is_wide = 2 * spanned > len(usual)
        # As titles, "X" is a coordinate and "No" a number.
        numbers = sum(not is_word(cell) and cell.casefold() not in ("x", "no") for cell in cells)
        # "Name:, Dragons" and "Cards, 52" above a table describe it.
        is_caption = len(cells) == 2 and (numbers == 1 or (cells[0][-1] == ":" and cells[1][-1] != ":"))
        is_titled = any(map(is_usual_title, cells)) and (is_wide or len(cells) > 1) and not is_caption
        # A card may hold a word such as "Level". Below a possible header, its numbers give it away.
        has_rival = any(merit.is_plain and merit.spanned >= spanned for merit in merits.values())
        if is_wide and numbers and not (has_seen_a_card or has_rival):
            numbers = 0 if _has_numbers_as_titles(line, sample[index + 1 :]) else numbers
        is_card = is_wide and numbers > 0 and not is_titled
        is_in_body |= is_card and any(merit.has_usual_title for merit in merits.values())
        is_in_body |= is_titled and numbers > 0 and has_rival
        looks_like_one = not is_in_body and (is_titled or (is_wide and not numbers and not has_seen_a_card))
        if (named := columns_named_by(line, wanted)) or looks_like_one:
            names_all = len(named) > 1 and named.issuperset(wanted.required) and not line.may_be_comment
            is_plain = not (line.may_be_comment or is_caption)
            merits[index] = _Merit(names_all, len(named), is_titled and looks_like_one, is_plain, spanned)
        has_seen_a_card |= is_card and len(cells) > 2 and (bool(merits) or numbers < len(cells))
    return max(merits, key=lambda index: (merits[index], -index), default=None)


def _usual_places(lines: Sequence[Line]) -> set[int]:
    """The columns that most rows fill."""
    filled = [line.filled for line in lines]
    wide = [places for places in filled if len(places) > 1]
    if 4 * len(wide) <= len(filled):
        wide = filled
    uses = Counter(place for places in wide for place in places)
    return {place for place, count in uses.items() if 2 * count > len(wide)} or set(uses)


def _has_numbers_as_titles(line: Line, body: Sequence[Line]) -> bool:
    """Columns may be titled by a number of players or a level, as in "Goal, 2, 3, 4"."""
    below = {place: [cell for other in body if (cell := other.cell(place))] for place in line.filled}
    words = [place for place in line.filled if is_word(line.cells[place])]
    if not (body and words) or any(line.cells[place] in below[place] for place in words):
        return False
    counts = [count_in(line.cells[place].removesuffix("+")) for place in line.filled if place not in words]
    numbers = [count for count in counts if count is not None]
    if len(set(numbers)) < len(counts):
        return False
    steps = {after - before for before, after in pairwise(numbers)}
    columns = [below[place] for place in words if below[place]]
    # A card's word would not stand over a column of numbers, and seldom over a few words that repeat.
    return (
        any(_COMMON_TITLE.fullmatch(fold(line.cells[place][:LONGEST_TITLE])) for place in words)
        or any(all(map(readings_of, cells)) for cells in columns)
        or (min(steps, default=0) > 0 and any(len(set(cells)) < len(cells) for cells in columns))
        or (len(numbers) > 2 and len(steps) == 1)
    )


def two_row_header(lines: Sequence[Line], index: int) -> tuple[int, list[str]] | None:
    """If the header at `index` is one of two rows: the index of the lower, and the titles that they give."""
    header, body = lines[index], lines[index + 1 : index + SAMPLE_ROWS]
    if len(body) > 1 and _holds_subtitles(body[0], header, body[1:]):
        return index + 1, _joined(header, body[0])
    upper = lines[index - 1]
    if index and upper.number == header.number - 1 and len(upper.filled) > 1:
        titles = _joined(upper, header)
        used = {place for line in body for place in line.filled}
        titles = [title if place in used or header.cell(place) else "" for place, title in enumerate(titles)]
        adds_titles = len(set(titles) - {""}) > len(set(header.cells) - {""})
        if adds_titles and all(map(is_word, filter(None, upper.cells))):
            return index, titles
    return None


def _holds_subtitles(line: Line, header: Line, body: Sequence[Line]) -> bool:
    """Words that stand over columns of numbers, where the header has a gap or repeats itself, are titles.

    So are rising numbers there, as in "Points" over "2, 3, 4", since a row would have a name.
    """
    places = line.filled
    if not any(header.cell(place) in ("", header.cell(place - 1)) for place in places[1:]):
        return False
    counts = [count_in(line.cells[place]) or 0 for place in places]
    are_rising = places[0] > 0 and all(0 < lower < higher for lower, higher in pairwise(counts))
    return any(other.cell(place) for place in places[1:] for other in body) and all(
        line.cells[place] == header.cell(place)
        or ((are_rising or is_word(line.cells[place])) and not any(is_word(o.cell(place)) for o in body))
        for place in places
    )


def _joined(upper: Line, lower: Line) -> list[str]:
    """A column takes its lower title. Its group's heading is added to a number, or to a repeated title."""
    repeats = Counter(map(fold, filter(None, lower.cells)))
    titles, group = [], ""
    for place in range(max(len(upper.cells), len(lower.cells))):
        group, own = upper.cell(place) or group, lower.cell(place)
        needs_group = repeats[fold(own)] > 1 or (own.isdigit() and not is_word(lower.first_filled_cell))
        titles.append(f"{group} {own}".strip() if needs_group else own or upper.cell(place))
    return titles


def columns_named_by(line: Line, wanted: Wanted) -> set[str]:
    known = wanted.known
    titles = [cell[:LONGEST_TITLE] for cell in line.cells if cell and known]
    named = {column for title in titles if (column := known.get(fold(title)) or known.get(unadorned(title)))}
    if named and wanted.copies and any(map(may_name_copies, titles)):
        named.add(wanted.copies)
    return named


def unadorned(title: str) -> str:
    return fold(_ORNAMENTS.sub(" ", title))


def is_for_people(title: str) -> bool:
    return bool(_PROSE_TITLE.match(fold(title[:LONGEST_TITLE])))


def name_rank(title: str) -> int | None:
    """How surely a title is that of the rows' names, where 0 is the surest."""
    folded = fold(title[:LONGEST_TITLE].strip("*?#: "))
    return next((rank for rank, pattern in enumerate(_NAME_TITLES) if pattern.fullmatch(folded)), None)


def is_usual_title(title: str) -> bool:
    return (
        name_rank(title) is not None
        or surely_names_copies(title)
        or bool(_USUAL_TITLE.fullmatch(fold(title)))
    )
