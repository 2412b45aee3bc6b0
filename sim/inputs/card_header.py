"""Finds the header of a card list, whose columns are not known beforehand."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from sim.inputs.card_cells import is_word
from sim.inputs.files import UserFile
from sim.inputs.quantities import surely_names_copies
from sim.inputs.spelling import fold
from sim.inputs.table_header import LONGEST_TITLE, MAX_TITLE_ROWS, NO_SEPARATOR
from sim.inputs.table_lines import Line, split_lines

_NAME = "name|nome|nombre|nom|naam|navn|namn|nimi|nazwa|название|имя|名称|名前|이름"
_CARD = "card|carta|carte|karte|kaart|kort"
_TITLE = "title|titulo|titre|titel|titolo"
# The titles of a column of names, the surest first.
_NAME_TITLES = [
    re.compile(rf"{_NAME}|({_CARD})n?_?({_NAME})|({_NAME})_((of|the|da|de|la|della|der)_)*({_CARD})"),
    re.compile(rf"(card_?)?({_TITLE})"),
    re.compile(rf"{_CARD}|cards"),
    re.compile(r"(common|english)_name|name_(en|english)"),
]
_USUAL_TITLE = re.compile("suit|rank|cost|type|colou?r|value|points|level|id")
_SAMPLE_ROWS = 4 * MAX_TITLE_ROWS


class _Merit(NamedTuple):
    """What speaks for a row as the header, with the weightiest first."""

    has_usual_title: bool
    # It looks like neither a comment nor a caption.
    is_plain: bool
    # How many of the table's columns it fills.
    spanned: int


def likeliest_separator(file: UserFile, text: str, separators: str) -> str:
    """The one that splits the most lines, and splits them the most evenly."""

    def merit(separator: str) -> tuple[int, int]:
        lines = islice(split_lines(file, text, separator, is_strict=False), _SAMPLE_ROWS)
        widths = Counter(len(line.cells) for line in lines if len(line.cells) > 1)
        usual_width = max(widths, key=lambda width: (widths[width], width), default=0)
        return widths.total() + widths[usual_width], usual_width

    best = max(separators, key=merit)
    lines = list(islice(split_lines(file, text, best, is_strict=False), _SAMPLE_ROWS))
    whole = [line for line in lines if len(line.cells) == 1]
    # In a list of names alone, a comma is part of a name.
    is_one_column = (
        2 * len(whole) > len(lines) and whole[0] is lines[0] and _is_usual_title(lines[0].cells[0])
    )
    return NO_SEPARATOR if is_one_column else best


def find_card_header(lines: Sequence[Line]) -> int | None:
    """The index of the first row of words that spans the table, preferring one with a usual title."""
    sample = lines[:_SAMPLE_ROWS]
    filled = [set(line.filled) for line in sample]
    wide = [places for places in filled if len(places) > 1]
    if 4 * len(wide) <= len(filled):
        wide = filled
    uses = Counter(place for places in wide for place in places)
    usual = {place for place, count in uses.items() if 2 * count > len(wide)} or set(uses)
    merits: dict[int, _Merit] = {}
    has_seen_a_card = False
    for index, line in enumerate(sample[: MAX_TITLE_ROWS + 1]):
        cells = [cell[:LONGEST_TITLE] for cell in line.cells if cell]
        spanned = len(filled[index] & usual)
        is_wide = 2 * spanned > len(usual)
        # As titles, "X" is a coordinate and "No" a number.
        numbers = sum(not is_word(cell) and cell.casefold() not in ("x", "no") for cell in cells)
        # "Name:, Dragons" and "Cards, 52" above a table describe it.
        is_caption = len(cells) == 2 and (numbers == 1 or (cells[0][-1] == ":" and cells[1][-1] != ":"))
        is_titled = any(map(_is_usual_title, cells)) and (is_wide or len(cells) > 1) and not is_caption
        is_card = is_wide and numbers > 0 and not is_titled
        if is_card and any(merit.has_usual_title for merit in merits.values()):
            break
        # A card may hold a word such as "Level". Below a possible header, its numbers give it away.
        has_rival = any(merit.is_plain and merit.spanned >= spanned for merit in merits.values())
        if is_titled and numbers and has_rival:
            break
        if is_titled or (is_wide and not numbers and not has_seen_a_card):
            merits[index] = _Merit(is_titled, not (line.may_be_comment or is_caption), spanned)
        has_seen_a_card |= is_card and len(cells) > 2 and (bool(merits) or numbers < len(cells))
    return max(merits, key=lambda index: (merits[index], -index), default=None)


def two_row_header(lines: Sequence[Line], index: int) -> tuple[int, list[str]] | None:
    """If the header at `index` is one of two rows: the index of the lower, and the titles that they give."""
    header, body = lines[index], lines[index + 1 : index + _SAMPLE_ROWS]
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
    """Words that stand over columns of numbers, where the header has a gap or repeats itself, are titles."""
    places = line.filled
    return (
        len(places) > 1
        and any(header.cell(place) in ("", header.cell(place - 1)) for place in places[1:])
        and any(other.cell(place) for place in places[1:] for other in body)
        and all(
            line.cells[place] == header.cell(place)
            or (is_word(line.cells[place]) and not any(is_word(other.cell(place)) for other in body))
            for place in places
        )
    )


def _joined(upper: Line, lower: Line) -> list[str]:
    """A column takes its lower title. The heading of its group is added only to tell it from another."""
    repeats = Counter(map(fold, filter(None, lower.cells)))
    titles, group = [], ""
    for place in range(max(len(upper.cells), len(lower.cells))):
        group, own = upper.cell(place) or group, lower.cell(place)
        titles.append(f"{group} {own}".strip() if repeats[fold(own)] > 1 else own or upper.cell(place))
    return titles


def name_rank(title: str) -> int | None:
    """How surely a title is that of the cards' names, where 0 is the surest."""
    folded = fold(title[:LONGEST_TITLE].strip("*?#: "))
    return next((rank for rank, pattern in enumerate(_NAME_TITLES) if pattern.fullmatch(folded)), None)


def _is_usual_title(title: str) -> bool:
    return (
        name_rank(title) is not None
        or surely_names_copies(title)
        or bool(_USUAL_TITLE.fullmatch(fold(title)))
    )
