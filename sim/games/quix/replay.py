"""Quix! in words and pictures, for replays."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Any

from sim.games.quix.cards import categories_of, letters_of
from sim.games.quix.challenges import Mechanic, deck_of
from sim.games.quix.layout import ANY_LETTER, NOBODY
from sim.games.quix.tactics import Tactic
from sim.kit import STALLED, Circle, Label, Rules, Shape, State, rectangle

_TACTICS = {
    Tactic.START_TIMER: "starts the timer",
    Tactic.SKIP_EARLY: "will skip early",
    Tactic.SKIP_EVENLY: "will give each card an even share of the time",
    Tactic.SKIP_LATE: "will skip late",
    Tactic.STEAL_AT_ONCE: "will steal at the first chance",
    Tactic.SAVE_BRAIN: "will save the brain for the later cards",
    Tactic.EASIEST_FIRST: "will try the easiest card first",
    Tactic.HARDEST_FIRST: "will try the hardest card first",
    Tactic.ANY_ORDER: "will try the cards in any order",
    Tactic.STAY_ON_CARD: "will stay on a card until it is taken",
    Tactic.PASS_AT_ONCE: "will pass at once",
    Tactic.SIT: "will sit on an answer to catch the next player",
    Tactic.SIT_ON_LEADER: "will sit on an answer to catch the best-placed rival",
}


def describe_action(before: State, after: State, rules: Rules, tactic: int) -> str:
    title = deck_of(rules.values)[before.challenge].title
    choice = f"{_TACTICS[Tactic(tactic)]} in {title}"
    if after.length == before.length:
        return choice
    moves = [
        f"seat {seat + 1} {after.score[seat] - before.score[seat]:+d}"
        for seat in range(rules.players)
        if after.score[seat] != before.score[seat]
    ]
    return " ".join([f"{choice}.", *_last_round(after, rules), f"Moves: {', '.join(moves) or 'none'}."])


def describe_state(state: State, rules: Rules) -> str:
    places = ", ".join(f"seat {seat + 1} on {state.score[seat]}" for seat in range(rules.players))
    return f"{_heading(state, rules)}\nTrack 0 to {rules.board_spaces - 1}: {places}"


def _heading(state: State, rules: Rules) -> str:
    if state.ending:
        how = "Stopped as stalled" if state.ending == STALLED else "Over"
        return f"{how} after {_counted(state.length, 'round')}, {state.seconds / 60:.0f} min"
    title = deck_of(rules.values)[state.challenge].title
    return f"Round {state.length + 1}: {title}, seat {state.active + 1} is active"


def _last_round(state: State, rules: Rules) -> list[str]:
    challenge = deck_of(rules.values)[state.played]
    cards = [state.cards[index] for index in range(state.card_count)]
    if challenge.mechanic == Mechanic.RELAY:
        outcome = f"{_counted(state.answers, 'answer')}, and seat {state.holder + 1} holds it at time-out"
        lines = [f"{_card_name(cards[0], rules)}: {outcome}."]
    else:
        lines = [f"{_card_name(card, rules)}: {_taker(card)}." for card in cards]
    losers = [str(seat + 1) for seat in range(rules.players) if state.back[seat]]
    if losers:
        lines.append(f"Must retreat, or else the others advance: seat {', '.join(losers)}.")
    if state.battles:
        winner = "nobody" if state.champion == NOBODY else f"seat {state.champion + 1}"
        lines.append(f"Tie-break: {winner} answers first, in {_counted(state.battles, 'battle')}.")
    return lines


def _card_name(card: Any, rules: Rules) -> str:
    category = categories_of(rules.values)[card.category].title
    if card.letter == ANY_LETTER:
        return category
    return f"{category} with {letters_of(rules.values)[card.letter].name}"


def _taker(card: Any) -> str:
    return "unanswered" if card.taken_by == NOBODY else f"seat {card.taken_by + 1} at {card.taken_at:.1f} s"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


# Okabe and Ito's colours, each with an ink that reads on it. Brains carry their seat's number too.
_BRAINS = (
    ("#0072b2", "#ffffff"),
    ("#e69f00", "#000000"),
    ("#009e73", "#000000"),
    ("#cc79a7", "#000000"),
    ("#56b4e9", "#000000"),
    ("#d55e00", "#000000"),
    ("#f0e442", "#000000"),
    ("#000000", "#ffffff"),
)
_SPACES_A_ROW = 10
_SPACE = 72
_LINE = 21
_LINE_CHARACTERS = 88


def draw_state(state: State, rules: Rules) -> Iterator[Shape]:
    """The track, row by row, above the key to its challenges and the story of the last round."""
    heading = wrap(_heading(state, rules), _LINE_CHARACTERS * 3 // 4)
    for number, line in enumerate(heading):
        yield Label(0, 12 + number * _LINE, line, size=18, anchor="start")
    top = 12 + len(heading) * _LINE
    for space in range(rules.board_spaces):
        row, column = divmod(space, _SPACES_A_ROW)
        yield from _draw_space(state, rules, space, column * _SPACE, top + row * _SPACE)

    deck = deck_of(rules.values)
    lines = []
    if rules.values["mode"] == "base":
        lines += [f"{_key(index)}: {challenge.title}" for index, challenge in enumerate(deck)]
        lines.append("")
    if state.length:
        lines += [f"Round {state.length} was {deck[state.played].title}", *_last_round(state, rules)]
        won = [
            f"seat {seat + 1} by {state.forward[seat]}"
            for seat in range(rules.players)
            if state.forward[seat]
        ]
        lines.append(f"Advance: {', '.join(won) or 'nobody'}.")
    y = top + -(-rules.board_spaces // _SPACES_A_ROW) * _SPACE
    for line in lines:
        for part in wrap(line, _LINE_CHARACTERS) or [""]:
            y += _LINE
            if part:
                yield Label(0, y, part, anchor="start")


def _draw_space(state: State, rules: Rules, space: int, x: float, y: float) -> Iterator[Shape]:
    is_last = space == rules.board_spaces - 1
    is_active = not state.ending and state.score[state.active] == space
    yield rectangle(x, y, _SPACE, _SPACE, "#fff3c4" if is_active else "#d9d9d9" if is_last else "#f7f7f7")
    yield Label(x + 5, y + 12, f"{space} end" if is_last else str(space), 11, "#555555", "start")
    if rules.values["mode"] == "base":
        yield Label(x + _SPACE - 5, y + 12, _key(state.board[space]), anchor="end")
    here = [seat for seat in range(rules.players) if state.score[seat] == space]
    across, radius = (2, 11.0) if len(here) <= 4 else (4, 8.0)
    for place, seat in enumerate(here):
        row, column = divmod(place, across)
        centre = (x + _SPACE / 2 + (column - (across - 1) / 2) * (2 * radius + 1), y + 34 + row * 23)
        fill, ink = _BRAINS[seat]
        yield Circle(*centre, radius, fill)
        yield Label(*centre, str(seat + 1), radius + 3, ink)


def _key(challenge: int) -> str:
    return chr(ord("A") + challenge)
