"""What a card study finds, as plain data. It is stored as cards.json, which docs/cards.md describes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from sim.analysis.estimates import Estimate, Verdict
from sim.model.views import BoardView
from sim.runs.manifest import CARDS_FILE, InputNotes
from sim.runs.stored_json import read_stored, write_stored
from sim.studies.cards.crowding import Crowding
from sim.studies.cards.fixes import Fix
from sim.studies.cards.pairs import Pair
from sim.studies.cards.prices import PriceList
from sim.studies.cards.verdicts import FLAGS, CardVerdict, Reason
from sim.studies.cards.ways import Method
from sim.studies.league.findings import League, Rival


@dataclass(kw_only=True)
class CardRow:
    name: str
    verdict: CardVerdict
    reason: Reason = ""
    may_be: list[CardVerdict] = field(default_factory=list)
    sort: Literal["card", "option", "group", "place"] = "card"
    kind: str = ""
    # Which of several sheets it is on.
    sheet: str = ""
    cost: float | None = None
    # The cost at which it would lie on the fair line.
    fair_cost: Estimate | None = None
    # What --set calls it, where `name` was made from its columns.
    listed_name: str | None = None
    # How far below the header it stands, in the designer's sheet.
    sheet_row: int | None = None
    method: Method | None = None
    decision: str | None = None
    is_handed_out: bool = False
    # The share of players who are offered it, or dealt it, in a game; of games, for one that is turned up.
    met: Estimate | None = None
    # The share of those players who take it, or play it, and the mean round in which they first do.
    taken: Estimate | None = None
    round: float | None = None
    worth: Estimate | None = None
    typical_worth: float | None = None
    # For a dealt card that may also come later: the same two, when it comes in the first rounds.
    early_worth: Estimate | None = None
    typical_early: float | None = None
    barred_loss: Estimate | None = None
    typical_loss: float | None = None
    adapted_loss: Estimate | None = None
    # For a card that is commoner or scarcer than most: what it changes to take it, and not an ordinary one.
    swap_gain: Estimate | None = None
    swing: Estimate | None = None
    typical_swing: float | None = None
    unanswered: Estimate | None = None
    decides: Estimate | None = None
    # How much its numbers give for its cost, where the usual card has 1.
    value_for_price: float | None = None
    # Some of the other cards that its fair line is drawn from, and how many those are.
    compared_with: list[str] = field(default_factory=list)
    peers: int = 0
    identical_to: list[str] = field(default_factory=list)
    # Whether its figures are those of taking, or being barred from, it and all that are identical to it.
    is_tried_with_identical: bool = False
    # What the best plan loses that is bound to use it, and the other cards of that plan.
    bound_loss: Estimate | None = None
    best_with: list[str] = field(default_factory=list)
    # For one that the players leave: what a plan that holds its own gains by it.
    plans_gain: Estimate | None = None
    crowding: Crowding | None = None
    # For a flag: the assumed rule or trait that it rests on, and whether it is just what the game's
    # unmeasured model of people gives.
    guess: str | None = None
    is_modelled: bool = False
    weaker_verdict: CardVerdict | None = None
    holds_for_weaker: bool | None = None
    fix: Fix | None = None
    # None where no fix was looked for.
    fixes_tried: list[Fix] | None = None
    # What --fix falls back on, if there is no `fix` or new players find that it kills the card.
    second_fix: Fix | None = None
    replay: str | None = None

    @property
    def is_a_problem(self) -> bool:
        """A card that the rules hand out, such as a curse, may be meant to be bad."""
        return self.verdict in FLAGS and (self.verdict == "strong" or not self.is_handed_out)

    @property
    def fairness(self) -> Verdict:
        """In the three verdicts that all other findings have."""
        return "unfair" if self.is_a_problem else "undecided" if self.verdict == "undecided" else "fair"


@dataclass(frozen=True)
class Edit:
    card: str
    column: str
    old: float
    new: float


@dataclass(frozen=True)
class SideEffect:
    """A card that was not changed, with its verdicts before the changes and after."""

    card: str
    before: CardVerdict
    after: CardVerdict


@dataclass(frozen=True)
class Correction:
    """What the fresh studies of --fix have found."""

    side_effects: list[SideEffect]
    still_flagged: list[str]
    # How many there were, and the number of the one that judged the corrected sheet; 0 if none is better.
    studies: int
    kept_study: int
    # The changed cards that may still be too strong, too weak or dead.
    still_open: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class CardStudy:
    game: str
    title: str = ""
    about: str
    players: int
    seed: int
    margin: float
    # That of worth. None for shares of the win.
    unit: str | None
    score_unit: str
    player: str
    player_about: str = ""
    # None for a player that this study did not train.
    training_games: int | None
    rivals: list[Rival]
    # None where the player was named, or nobody could be trained.
    league: League | None = None
    # None where weaker players, pairs and fixes were left out.
    weaker_player: str | None
    games: int
    stalls: float
    kind_column: str | None
    cost_columns: list[str]
    # Each column's title in the designer's sheet.
    titles: dict[str, str] = field(default_factory=dict)
    price_list: PriceList | None = None
    # The worst first.
    cards: list[CardRow]
    # The places that players choose. They get figures, and are never flagged.
    places: list[CardRow] = field(default_factory=list)
    boards: list[BoardView] = field(default_factory=list)
    pairs: list[Pair]
    pairs_tested: int
    # Those of --pair that were not shown to be pairs.
    unconfirmed_pairs: list[tuple[str, str]] = field(default_factory=list)
    # With --fix: the corrected sheet's path within the folder, the changes that count, and how it went.
    corrected: str | None = None
    # The further files, where the changes are on sheets of several.
    also_corrected: list[str] = field(default_factory=list)
    changes: list[Edit] = field(default_factory=list)
    correction: Correction | None = None
    command: str = ""
    input_notes: InputNotes = field(default_factory=InputNotes)

    @property
    def problems(self) -> list[CardRow]:
        """The worst first, and those that only a playtest can confirm last."""
        return sorted((row for row in self.cards if row.is_a_problem), key=lambda row: row.is_modelled)


_STORED = TypeAdapter(CardStudy)


def as_data(study: CardStudy) -> dict[str, Any]:
    return _STORED.dump_python(study, mode="json")


def write_findings(folder: Path, data: dict[str, Any]) -> None:
    write_stored(folder / CARDS_FILE, data)


def read_findings(folder: Path) -> CardStudy:
    advice = "Restore it from a copy; or delete it, and `evenhand resume` measures the cards again."
    return read_stored(folder / CARDS_FILE, _STORED, advice)
