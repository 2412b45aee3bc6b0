"""Happenings, decisions, cards' faces and outcomes in words. `model/view_text.py` words a position."""

from collections.abc import Sequence
from typing import assert_never

from sim.model.happenings import (
    Acted,
    Chose,
    Counted,
    DiceShown,
    Happening,
    Moved,
    Picked,
    Rolled,
    Shown,
    Shuffled,
    Told,
    TurnBegun,
    WentOut,
)
from sim.model.view_text import faces_text, option_names, option_text, possessive, tally, value_text
from sim.model.views import Card, Decision, Face, Outcome, View
from sim.report import words

# Cards that move together and have more names than this are told only by their number.
_MOST_NAMED = 20
_MOST_FACES = 20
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
        case Acted(seat, own_words, action):
            return f"Seat {seat + 1} " + (
                own_words or ("chooses in secret." if action is None else f"takes action {action}")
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
        case DiceShown(name, owner, faces, is_a_roll):
            verb = "rolled" if is_a_roll else "revealed"
            return f"  {possessive(owner)}{name} {verb}: {faces_text(faces) or 'none'}"
        case Told():
            return f"  {told_text(happening)}"
        case Picked(value, is_secret):
            return f"  chance picks {'in secret' if is_secret else value_text(value)}"
        case Counted(counter, values, owner, card, place):
            whose = f"{option_text(card)}’s " if card else possessive(owner)
            return (
                f"  {whose}{counter}{f' on {place.name}' if place else ''}: "
                f"{' → '.join(map(value_text, values))}"
            )
        case WentOut(seat, is_out):
            return f"  seat {seat + 1} is {'out' if is_out else 'back in'}"
    assert_never(happening)


def told_text(told: Told, verb: str = "") -> str:
    """Such as "seat 2 is told that cards 1 and 3 of their hand have colour red", or with a verb before it."""
    name = "all" if told.to is None else f"seat {told.to + 1}"
    listener = f"{verb} {name}" if verb else f"{name} {'are' if told.to is None else 'is'} told"
    zone = (
        f"their {told.zone.label}"
        if told.to is not None and told.to == told.zone.owner
        else value_text(told.zone)
    )
    trait = f"{told.column} {' or '.join(map(value_text, told.values))}"
    if told.cards is None:
        return f"{listener} which cards of {zone} have {trait}"
    count, numbers = len(told.cards), [str(own + 1) for own in told.cards if own is not None]
    cards = (
        f"{'card' if count == 1 else 'cards'} {words.listed(numbers)}"
        if numbers
        else words.counted(count, "card")
    )
    return (
        f"{listener} that {cards if count else 'no card'} of {zone} {'has' if count <= 1 else 'have'} {trait}"
    )


def _moved_cards(moved: Moved) -> str:
    if len(set(moved.seen)) + bool(moved.unseen) > _MOST_NAMED:
        return f"{len(moved.seen) + moved.unseen} cards"
    unseen = f"{moved.unseen} unseen {'card' if moved.unseen == 1 else 'cards'}" if moved.unseen else ""
    return " and ".join(filter(None, [tally(moved.seen), unseen]))


def menu_lines(decision: Decision) -> list[str]:
    """The options, numbered from 1."""
    lines = [words.capital(decision.name or "your move") + ":", ""]
    entries = [f"[{number}] {option}" for number, option in enumerate(option_names(decision).values(), 1)]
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


def face_marks(face: Face) -> list[str]:
    """The columns that matter. A rules text says in words what the other texts say in code."""
    cells = dict(face.cells)
    columns = ((own.replace("_", " ").strip(), cells[own]) for own in face.shown)
    return [
        name if cell is True else f"{name} {value_text(cell)}"
        for name, cell in columns
        if not (face.text and isinstance(cell, str))
    ]


def faces_at_hand(view: View, happenings: Sequence[Happening]) -> list[str]:
    """Those of the cards on offer, or else of those that the seat has just chosen."""
    if not view.decision:
        return []
    offered = [own.value for own in view.decision.options]
    chosen = [
        own.value for own in happenings[-2:] if isinstance(own, Chose) and own.seat == view.decision.seat
    ]
    names = {own.name for own in offered if isinstance(own, Card)} or {
        own.name for own in chosen if isinstance(own, Card)
    }
    said = {
        face.name: ". ".join(filter(None, [", ".join(face_marks(face)), face.text]))
        for face in view.faces
        if face.name in names
    }
    lines = [f"{name}: {text}" for name, text in said.items() if text]
    return [*lines, ""] if 0 < len(lines) <= _MOST_FACES else []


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
