"""A card study on the board: how often each place and link is taken, and what it is worth."""

from collections.abc import Iterator, Mapping

from sim.model.views import BoardView
from sim.report import words
from sim.report.board_picture import Shade, board_picture, paler
from sim.report.cards import sentences
from sim.report.page import Drawing, Figure, Grid
from sim.studies.cards.findings import CardRow, CardStudy

_MORE, _LESS = "#0072b2", "#d55e00"
# Even the strongest shade is this pale, so that the figure on it can be read.
_LEAST_WHITE = 0.35
_AS_OFTEN, _MOST_LEADERS = 0.02, 3


def board_figures(study: CardStudy) -> list[Figure]:
    return [
        figure
        for board in study.boards
        for own in _subjects(study, board)
        for figure in _figures(study, board, *own)
    ]


def _subjects(study: CardStudy, board: BoardView) -> Iterator[tuple[str, str, dict[str, CardRow]]]:
    """The links, and the places at each decision: a noun, the decision, and the rows by name."""
    links, places = ({own.name for own in group} for group in (board.links, board.places))
    chosen = [row for row in study.cards if row.name in links and row.method == "choice"]
    for noun, rows in (("link", chosen), ("place", [row for row in study.places if row.name in places])):
        for decision in dict.fromkeys(row.decision or "" for row in rows):
            yield noun, decision, {row.name: row for row in rows if (row.decision or "") == decision}


def _figures(
    study: CardStudy, board: BoardView, noun: str, decision: str, rows: Mapping[str, CardRow]
) -> Iterator[Figure]:
    used = {name: row.met.value * row.taken.value for name, row in rows.items() if row.met and row.taken}
    worths = {name: row.worth for name, row in rows.items() if row.worth}
    scale, at = sentences.scale_of(study), f"At “{decision}”"
    if used:
        most = max(used, key=used.__getitem__)
        shades = {name: _shade(f"{100 * own:.0f}", own / (used[most] or 1)) for name, own in used.items()}
        table = Grid(
            [words.capital(noun), "Players who take it"], [[name, f"{own:.0%}"] for name, own in used.items()]
        )
        note = "Each figure is the share of players (%) who take it in a game."
        alike = [name for name, own in used.items() if own >= used[most] - _AS_OFTEN]
        yield Figure(_headline(at, noun, alike, "taken most"), _drawing(board, shades), table, note)
    if worths:
        best, furthest = (
            max(worths, key=lambda name: worths[name].value),
            max(abs(own.value) for own in worths.values()),
        )
        alike = [name for name, own in worths.items() if own.value >= worths[best].low]
        digits = int(scale * furthest < 5)
        shades = {
            name: _shade(
                f"{round(scale * own.value, digits) + 0:.{digits}f}".replace("-", "−"),
                own.value / (furthest or 1),
            )
            for name, own in worths.items()
        }
        axis, usual = (
            sentences.worth_axis(study),
            sorted(own.half_width for own in worths.values())[len(worths) // 2],
        )
        table = Grid(
            [words.capital(noun), axis],
            [[name, words.figure(own, scale, signed=True)] for name, own in worths.items()],
        )
        note = (
            f"{axis}: taking it at the first chance, against never. "
            f"The usual interval is ±{scale * usual:.1f}."
        )
        yield Figure(_headline(at, noun, alike, "worth most"), _drawing(board, shades), table, note)


def _headline(at: str, noun: str, leaders: list[str], what: str) -> str:
    """The leaders are those that cannot be told from the first."""
    if len(leaders) > _MOST_LEADERS:
        return f"{at}, no {noun} is clearly {what}"
    return f"{at}, {words.listed(leaders)} {'are' if leaders[1:] else 'is'} {what}"


def _shade(text: str, strength: float) -> Shade:
    """`strength` runs from -1 to 1."""
    return Shade(text, paler(_MORE if strength > 0 else _LESS, 1 - (1 - _LEAST_WHITE) * abs(strength)))


def _drawing(board: BoardView, shades: Mapping[str, Shade]) -> Drawing:
    picture = board_picture(board, shades=shades)
    return Drawing(picture.shapes, picture.frame)
