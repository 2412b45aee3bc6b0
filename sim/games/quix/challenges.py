"""Challenges as data: one of four mechanics, with its card counts and scores."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from sim.games.quix.cards import STAND_IN, card_names, marked, shipped
from sim.kit import InputError, Row, UserFile, Values, read_table

MAX_CHALLENGES = 24
# Each pair of a letter and a category that is laid out counts as one card to answer.
MAX_CARDS = 16
MAX_MOVE = 20
MAX_GROWTH = 5
ONE_FEWER_THAN_PLAYERS = -1


class Mechanic(IntEnum):
    # The active player turns up categories one at a time, and the others may steal them.
    SEQUENCE = 0
    # All cards lie face up, and the first answer takes each.
    RACE = 1
    # A category goes from player to player, and whoever holds it at time-out loses.
    RELAY = 2
    # The active player alone must answer every card.
    SOLO = 3


@dataclass(frozen=True)
class Challenge:
    name: str
    # The suffix of its column.
    slug: str
    mechanic: Mechanic
    base: bool
    letters: int
    categories: int
    advance: int
    retreat: int
    brain: bool
    growth: int
    chain: bool
    stand_in: bool

    @property
    def title(self) -> str:
        return marked(self.name, self.stand_in)

    def letters_for(self, players: int) -> int:
        return players - 1 if self.letters == ONE_FEWER_THAN_PLAYERS else self.letters

    def cards_for(self, players: int) -> int:
        return max(self.letters_for(players), 1) * self.categories


def challenges_of(values: Values) -> tuple[Challenge, ...]:
    """All the challenges in the box."""
    return _challenges(values["challenges"])


def pattern_of(values: Values) -> list[Challenge]:
    """The challenges that repeat along the base board."""
    box = challenges_of(values)
    if isinstance(values["board_pattern"], str):
        return [challenge for challenge in box if challenge.base]
    return [_named(name, box) for name in values["board_pattern"]]


def deck_of(values: Values) -> list[Challenge]:
    """The challenges that can come up. Kernels and columns number them in this order."""
    on_board = {challenge.slug for challenge in pattern_of(values)}
    return [c for c in challenges_of(values) if values["mode"] == "extravaganza" or c.slug in on_board]


def slug_of(name: str) -> str:
    """The name as part of a column's name. It never ends in `_<digits>`, which would read as a seat."""
    letters = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    slug = "_".join(re.findall(r"[a-z0-9]+", letters))
    slug = re.sub(r"[\d_]+$", lambda ending: ending[0].replace("_", ""), slug)
    return slug if re.search("[a-z]", slug) else f"challenge{slug}"


def _beyond_slug(name: str) -> list[str]:
    """What a slug drops but still tells names apart: signs, symbols and the letters of other scripts."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^a-z0-9_\u0300-\u036f\s.,:!?'’()-]|(?<!\w)-|-(?![a-z])", letters)


def _named(name: str, box: tuple[Challenge, ...]) -> Challenge:
    exact = [challenge for challenge in box if challenge.name.casefold() == name.casefold()]
    spelling = slug_of(name), _beyond_slug(name)
    alike = [each for each in box if (slug_of(each.name), _beyond_slug(each.name)) == spelling]
    found = exact or [each for each in box if each.slug == name.casefold()] or alike
    if not found:
        known = ", ".join(challenge.slug for challenge in box)
        raise InputError(f"board_pattern names {name!r:.80}, which is not a challenge. Choose from: {known}.")
    return found[0]


_ALIASES = {
    "desafio": "challenge",
    "mecânica": "mechanic",
    "básico": "base",
    "letras": "letters",
    "categorias": "categories",
    "avança": "advance",
    "recua": "retreat",
    "cérebro": "brain",
    "acréscimo": "growth",
    "corrente": "chain",
    **STAND_IN,
}
_MECHANICS = {mechanic.name.lower(): mechanic for mechanic in Mechanic} | {
    "sequência": Mechanic.SEQUENCE,
    "corrida": Mechanic.RACE,
    "revezamento": Mechanic.RELAY,
}
_OPTIONAL = ("base", "letters", "categories", "advance", "retreat", "brain", "growth", "chain", "stand_in")
# The columns that each mechanic does not read. A value in one is refused, since it would change nothing.
_UNUSED = {
    Mechanic.SEQUENCE: ("retreat", "brain", "growth", "chain"),
    Mechanic.RACE: ("growth", "chain"),
    Mechanic.RELAY: ("brain",),
    Mechanic.SOLO: ("brain", "growth", "chain"),
}


@lru_cache(maxsize=64)
def _challenges(source: str | UserFile) -> tuple[Challenge, ...]:
    built_in = "challenges_alternative.csv" if source == "alternative" else "challenges.csv"
    file = source if isinstance(source, UserFile) else shipped(built_in)
    rows = read_table(file, ["challenge", "mechanic"], _OPTIONAL, aliases=_ALIASES)
    box: list[Challenge] = []
    for name, row in zip(card_names(rows, "challenge", MAX_CHALLENGES), rows, strict=True):
        slug = slug_of(name)
        while any(slug == earlier.slug for earlier in box):
            slug += "x"
        box.append(_read_challenge(name, slug, row))
    return tuple(challenge for challenge in box if source != "printed" or not challenge.stand_in)


def _read_challenge(name: str, slug: str, row: Row) -> Challenge:
    mechanic = row.choice("mechanic", _MECHANICS)
    challenge = Challenge(
        name=name,
        slug=slug,
        mechanic=mechanic,
        base=row.flag("base", default=True),
        letters=_read_letters(row),
        categories=row.whole("categories", 1, MAX_CARDS, default=1),
        advance=row.whole("advance", 0, MAX_MOVE, default=0),
        retreat=row.whole("retreat", 0, MAX_MOVE, default=0),
        brain=row.flag("brain", default=False),
        growth=row.whole("growth", 0, MAX_GROWTH, default=0),
        chain=row.flag("chain", default=False),
        stand_in=row.flag("stand_in", default=False),
    )
    kind = mechanic.name.lower()
    for column in _UNUSED[mechanic]:
        if getattr(challenge, column):
            raise row.error(
                f"{column} does not apply to a {kind}. Leave it empty, or change the mechanic.", column
            )
    if mechanic != Mechanic.RACE and challenge.letters not in (0, 1):
        raise row.error(f"a {kind} has 0 letters or 1. Only a race can have more.", "letters")
    if mechanic == Mechanic.RELAY and challenge.categories != 1:
        raise row.error("a relay passes one category round. Set categories to 1.", "categories")
    if not challenge.advance and not challenge.retreat:
        raise row.error(f"{name!r} moves no brain. Give it an advance or a retreat.")
    return challenge


def _read_letters(row: Row) -> int:
    if re.fullmatch(r"(players|jogadores) *[-−–] *1", row.text("letters", default="").casefold()):
        return ONE_FEWER_THAN_PLAYERS
    return row.whole("letters", 0, MAX_CARDS, default=0)
