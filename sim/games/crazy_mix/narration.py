"""A game in words, for replays."""

from dataclasses import dataclass

from sim.games.crazy_mix.cards import decode, pile_card
from sim.games.crazy_mix.layout import FIRST_SIDE_SPOT
from sim.games.crazy_mix.state import CLAIMS_KEPT, Claim, Tactic
from sim.games.crazy_mix.symbols import NONE, SIDE_ORDERS, Trait, symbol_name, value_name
from sim.kit import Rules, State

SIDE_NAMES = ("top", "right", "bottom", "left")
_TACTIC_WORDS = {
    Tactic.CAREFUL: "decode with care, target first",
    Tactic.HASTY: "decode in haste, target first",
    Tactic.CAREFUL_BONUS_FIRST: "decode with care, bonus first",
    Tactic.HASTY_BONUS_FIRST: "decode in haste, bonus first",
    Tactic.BLIND: "point blind",
}
_CLAIM_WORDS = {Claim.TARGET: "the target", Claim.BONUS: "the bonus card", Claim.WRONG: "wrong"}


@dataclass(frozen=True)
class Puzzle:
    """A round's decoder and its four cards, side by side."""

    round: int
    traits: tuple[Trait, ...]
    symbols: tuple[int, ...]
    payout: int
    target: int


@dataclass(frozen=True)
class Event:
    seat: int
    spot: int
    claim: Claim
    text: str


def coming_puzzle(state: State, rules: Rules) -> Puzzle:
    decoder = pile_card(state, 0)
    symbols = tuple(state.back[card] for card in state.around)
    traits = _traits(state.side_order[decoder])
    return Puzzle(state.length + 1, traits, symbols, state.payout[decoder], int(decode(state, rules)))


def raced_puzzle(state: State) -> Puzzle:
    traits = _traits(state.shown_side_order)
    return Puzzle(state.length, traits, tuple(state.shown), state.shown_payout, state.target)


def _traits(side_order: int) -> tuple[Trait, ...]:
    return tuple(Trait(trait) for trait in SIDE_ORDERS[side_order].tolist())


def race_events(state: State, rules: Rules) -> list[Event]:
    """The latest race's points and calls, in order. Of a very long race, only the last are kept."""
    events = []
    for number in range(max(state.claims - CLAIMS_KEPT, 0), state.claims):
        entry = number % CLAIMS_KEPT
        seat, spot, claim = state.claim_seat[entry], state.claim_spot[entry], Claim(state.claim[entry])
        if spot == NONE:
            deed = "calls that the target is not on the table"
        else:
            on_target_card = spot < FIRST_SIDE_SPOT
            symbol = state.symbol_at[spot] if on_target_card else state.shown[spot - FIRST_SIDE_SPOT]
            name = symbol_name(symbol, rules.advanced and on_target_card)
            deed = f"points at the {name}: {_CLAIM_WORDS[claim]}"
        events.append(Event(seat, spot, claim, f"At {state.claim_time[entry]:.2f} s seat {seat + 1} {deed}."))
    return events


def cards_text(count: int) -> str:
    return f"{count} card" if count == 1 else f"{count} cards"


def describe_action(before: State, after: State, rules: Rules, tactic: int) -> str:
    lines = [f"will {_TACTIC_WORDS[Tactic(tactic)]}."]
    if after.length == before.length:
        return lines[0]
    lines.append(f"Round {after.length}: the target is the {symbol_name(after.target, rules.advanced)}.")
    if after.claims > CLAIMS_KEPT:
        lines.append(f"Earlier points left out: {after.claims - CLAIMS_KEPT}.")
    lines += [event.text for event in race_events(after, rules)]
    if after.void_rounds > before.void_rounds:
        lines.append("The round is void, and the decoder goes under the pile.")
    else:
        lines.append(f"Seat {after.dealer + 1} wins {cards_text(after.shown_payout)}.")
    if after.cards_lost > before.cards_lost:
        lines.append(f"Wrong points sent {cards_text(after.cards_lost - before.cards_lost)} under the pile.")
    return "\n".join(lines)


def describe_state(state: State, rules: Rules) -> str:
    won = ", ".join(str(state.score[seat]) for seat in range(rules.players))
    lines = [f"Cards won: {won}. Around the pile: {state.around_left}. In it: {state.pile_left}."]
    if state.ending == 0:
        puzzle = coming_puzzle(state, rules)
        lines.append(f"Round {puzzle.round} pays {puzzle.payout}. Seat {state.dealer + 1} turned the cards.")
        lines += [
            f"  {side}: the {trait.name.lower()} of the {symbol_name(symbol)}"
            for side, trait, symbol in zip(SIDE_NAMES, puzzle.traits, puzzle.symbols, strict=True)
        ]
        if rules.advanced:
            lines.append(f"  middle: a {value_name(puzzle.target, Trait.BACKGROUND)} background")
    return "\n".join(lines)
