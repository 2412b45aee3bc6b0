"""Colours, cards and decks. A card is its three faces, clockwise, as three octal digits."""

from functools import cache, lru_cache
from itertools import product

from sim.kit import InputError, NotedCard, UserFile, Values, inline, read_table

BLACK = 0
COLOUR_NAMES = ("black", "red", "orange", "yellow", "green", "blue", "purple", "cyan")
COLOUR_LETTERS = "KROYGBPC"
MAX_COLOURS = len(COLOUR_NAMES) - 1
# Room for every pattern of seven colours.
MAX_CARDS = 180
# Every number that three faces can make is below this.
PATTERNS = 0o1000

_OTHER_SPELLINGS = (
    ("preto", "preta", "wild", "coringa"),
    ("vermelho", "vermelha"),
    ("laranja",),
    ("amarelo", "amarela"),
    ("verde",),
    ("azul",),
    ("roxo", "roxa"),
    ("ciano",),
)
_FACE_COLUMNS = ("face_1", "face_2", "face_3")
_HEADER_ALIASES = {
    f"{word}_{number}": f"face_{number}" for word in ("colour", "color", "cor") for number in (1, 2, 3)
}


@inline
def colour_of(card: int, face: int) -> int:
    return (card >> 3 * face) & 7


@inline
def turned(card: int, rotation: int) -> int:
    """The card with its face number `rotation` first."""
    return ((card | card << 9) >> 3 * rotation) & 0o777


@inline
def card_of(first: int, second: int, third: int) -> int:
    """The card's canonical number, which is the same whichever face is named first."""
    card = first | second << 3 | third << 6
    return min(card, turned(card, 1), turned(card, 2))


def card_name(card: int) -> str:
    return "-".join(COLOUR_NAMES[colour_of(card, face)] for face in range(3))


@cache
def distinct_patterns(colours: int) -> tuple[int, ...]:
    return tuple(sorted({card_of(*faces) for faces in product(range(colours + 1), repeat=3)}))


def listed_cards(deck: str | UserFile, colours: int) -> tuple[int, ...]:
    """The cards of a deck that is the same in every game; none for the random one."""
    if isinstance(deck, UserFile):
        return _read_cards(deck, colours)
    return () if deck == "random" else (card_of(BLACK, BLACK, BLACK), *distinct_patterns(colours))


@lru_cache(maxsize=32)
def _read_cards(file: UserFile, colours: int) -> tuple[int, ...]:
    spellings = {
        spelling: colour
        for colour, name in enumerate(COLOUR_NAMES)
        for spelling in (name, COLOUR_LETTERS[colour].lower(), *_OTHER_SPELLINGS[colour])
    }
    cards: list[int] = []
    for row in read_table(file, _FACE_COLUMNS, ("count",), aliases=_HEADER_ALIASES):
        faces = [row.choice(column, spellings) for column in _FACE_COLUMNS]
        if max(faces) > colours:
            raise row.error(
                f"{COLOUR_NAMES[max(faces)]} is not among the {colours} colours in play. "
                f"Use {', '.join(COLOUR_NAMES[: colours + 1])}, or raise colours."
            )
        cards += [card_of(*faces)] * row.whole("count", 0, MAX_CARDS, default=1)
        if len(cards) > MAX_CARDS:
            raise row.error(f"The list passes the limit of {MAX_CARDS} cards here. Remove some.")
    if not cards:
        raise InputError(f"{file} lists no cards. Give each card a row, with a count above 0.")
    # Sorted, so that the order of the rows does not change a seed's games.
    return tuple(sorted(cards))


_SHAPES = {
    (1, 0): "three of one colour",
    (2, 0): "two of one colour, and another",
    (3, 0): "three colours",
    (1, 1): "two of one colour, and black",
    (2, 1): "two colours, and black",
    (1, 2): "one colour, and black twice",
    (0, 3): "all black",
}


def noted_cards(values: Values) -> dict[int, NotedCard]:
    """Each card is also counted with those of its pattern, and with those of as many black faces."""
    cards = {}
    for card in listed_cards(values["deck"], values["colours"]) or distinct_patterns(values["colours"]):
        faces = [colour_of(card, face) for face in range(3)]
        black = faces.count(BLACK)
        groups = {
            "pattern": _SHAPES[len(set(faces) - {BLACK}), black],
            "black faces": f"{black} black face" + "s" * (black != 1),
        }
        cards[card] = NotedCard(card_name(card), "card", groups, listed_by="deck")
    return cards
