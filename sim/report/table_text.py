"""Happenings, decisions, cards' faces and outcomes in words. `model/view_text.py` words a position."""

from collections import Counter
from typing import assert_never

from sim.model.happenings import (
    Acted,
    Chose,
    Counted,
    Happening,
    Moved,
    Picked,
    Rolled,
    Shown,
    Shuffled,
    TurnBegun,
    WentOut,
)
from sim.model.view_text import option_text, tally, value_text
from sim.model.views import Decision, Face, Outcome, View

# Cards that move together and have more names than this are told only by their number.
_MOST_NAMED = 20
_LINE_WIDTH = 100
_JOINT_RESULTS = {"won": "The game is won", "lost": "The game is lost", "scored": "The game ends"}


def happening_text(happening: Happening) -> str:
    """What a seat does is a sentence. What follows from that is set in below it."""
    match happening:
        case TurnBegun(seat):
            return f"Seat {seat + 1} begins a turn."
        case Chose(seat, decision, value, is_secret, is_forced):
            option = "in secret" if is_secret else option_text(value)
            return f"Seat {seat + 1}, {decision}: {option}{' (the only option)' if is_forced else ''}."
        case Acted(seat, words, action):
            return f"Seat {seat + 1} " + (
                words or ("chooses in secret." if action is None else f"takes action {action}")
            )
        case Moved(source, target):
            return f"  {value_text(source)} → {value_text(target)}: {_moved_cards(happening)}"
        case Shuffled(zone):
            return f"  {value_text(zone)} is shuffled"
        case Shown(card, zone, seat):
            where = f"{option_text(card)} in {value_text(zone)}"
            return f"  {where} is revealed" if seat is None else f"  seat {seat + 1} looks at {where}"
        case Rolled(sides, number):
            return (
                f"  a die of {sides} sides {'is rolled in secret' if number is None else f'shows {number}'}"
            )
        case Picked(value, is_secret):
            return f"  chance picks {'in secret' if is_secret else value_text(value)}"
        case Counted(counter, values, owner, card):
            whose = f"{option_text(card)}’s " if card else "" if owner is None else f"seat {owner + 1}’s "
            return f"  {whose}{counter}: {' → '.join(map(value_text, values))}"
        case WentOut(seat, is_out):
            return f"  seat {seat + 1} is {'out' if is_out else 'back in'}"
    assert_never(happening)


def _moved_cards(moved: Moved) -> str:
    if len(set(moved.seen)) + bool(moved.unseen) > _MOST_NAMED:
        return f"{len(moved.seen) + moved.unseen} cards"
    unseen = f"{moved.unseen} unseen {'card' if moved.unseen == 1 else 'cards'}" if moved.unseen else ""
    return " and ".join(filter(None, [tally(moved.seen), unseen]))


def option_names(decision: Decision) -> list[str]:
    """With a card's zone and place where its name is not enough."""
    names = [option_text(option.value) for option in decision.options]
    uses = Counter(names)
    return [
        f"{name} ({value_text(option.zone)}, card {option.index + 1})"
        if uses[name] > 1 and option.index is not None
        else name
        for name, option in zip(names, decision.options, strict=True)
    ]


def menu_lines(decision: Decision) -> list[str]:
    """The options, numbered from 1."""
    name = decision.name or "your move"
    lines = [f"{name[:1].upper()}{name[1:]}:", ""]
    entries = [f"[{number}] {words}" for number, words in enumerate(option_names(decision), 1)]
    width = max(map(len, entries)) + 3
    for entry in entries:
        if lines[-1] and len(lines[-1]) + width > _LINE_WIDTH:
            lines.append("")
        lines[-1] += f"  {entry}".ljust(width)
    return [line.rstrip() for line in lines]


def face_lines(view: View) -> list[str]:
    return [
        f"{face.name}: {_separator(face).join(f'{column} {value_text(cell)}' for column, cell in face.cells)}"
        for face in view.faces
        if face.cells
    ]


def _separator(face: Face) -> str:
    return "; " if any("," in str(cell) for _, cell in face.cells) else ", "


def outcome_text(outcome: Outcome) -> str:
    scores = ", ".join(f"{score:g}" for score in outcome.scores)
    text = (
        f"{_result(outcome)} after {outcome.length} {outcome.length_unit} ({outcome.ending}). "
        f"{'Score' if len(outcome.scores) == 1 else 'Scores'}: {scores} {outcome.score_unit}."
    )
    for title, names in (("Teams", outcome.teams), ("Roles", outcome.roles)):
        if names:
            text += f" {title}: {', '.join(names)}."
    return text


def _result(outcome: Outcome) -> str:
    if outcome.joint_result:
        return _JOINT_RESULTS[outcome.joint_result]
    if not outcome.winners:
        return "Everybody loses"
    noun, names = "Seat", [str(seat + 1) for seat in outcome.winners]
    if outcome.teams:
        noun, names = "Team", list(dict.fromkeys(outcome.teams[seat] for seat in outcome.winners))
    return f"{noun} {names[0]} wins" if len(names) == 1 else f"{noun}s {', '.join(names)} share the win"
