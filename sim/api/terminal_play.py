"""One game for people who share the terminal."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from sim.api.answer import Result
from sim.api.computing import showing_progress
from sim.engine.compile_progress import expecting
from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.inputs.spelling import matching
from sim.model.view_text import option_names, position_text
from sim.model.views import Decision, View, Viewer
from sim.report.table_text import (
    face_lines,
    faces_at_hand,
    happening_text,
    menu_lines,
    outcome_text,
)
from sim.report.terminal import harmless
from sim.studies.seating import hides_nothing, viewers_of
from sim.studies.table import GameTable

_HELP = "Type an option's number or name, c to read the cards, u to undo your last choice, or q to quit."
# Clears a terminal with the lines that have scrolled off it. Elsewhere, blank lines push them out of sight.
_CLEAR, _BLANK_PAGE = "\033[H\033[2J\033[3J", "\n" * 50


def play_in_the_terminal(
    variant: Variant, people: list[int], seed: int, open_cards: bool, mode: Mode
) -> Result:
    _say(f"{variant.game.name}, seed {seed}. {_company(variant, people)}", _HELP)
    if jit := mode != Mode.PYTHON:
        _say("The first game of a new or changed file takes a moment to compile.")
    viewers = viewers_of(people, open_cards or (hides_nothing(variant.game) and len(people) > 1))
    with showing_progress(jit=jit), expecting([variant]):
        table = GameTable(variant, seed, people, viewers=set(viewers.values()), mode=mode)
    with suppress(_LeftError):
        _Terminal(table, viewers).play()
    winners = [own + 1 for own in range(variant.players) if table.is_over and table.state.winners >> own & 1]
    data = {"game": variant.game.name, "seed": seed, "finished": table.is_over, "winners": winners}
    return Result(data, [f"To play the same deal again, add --seed {seed}."])


def _company(variant: Variant, people: Sequence[int]) -> str:
    rivals = ", ".join(f"seat {n + 1} {p.label}" for n, p in enumerate(variant.line_up) if n not in people)
    company = f", {'against' if variant.scoring.sides == 'seats' else 'with'} {rivals}" if rivals else ""
    seats = " and ".join(str(person + 1) for person in people)
    return f"You are {'seat' if len(people) == 1 else 'seats'} {seats}{company}."


class _LeftError(Exception):
    """The people have left the game."""


class _Terminal:
    """One screen, which shows one person's view at a time. `viewers` says whose view each person gets."""

    def __init__(self, table: GameTable, viewers: dict[int, Viewer]) -> None:
        self._table, self._viewers = table, viewers
        # The person whose view is on the screen, unless nobody's has been shown yet.
        self._person, self._is_blank = min(viewers), True
        # How many of its happenings each viewer has been told.
        self._told = dict.fromkeys(viewers.values(), 0)

    def play(self) -> None:
        """It ends only by _LeftError."""
        while True:
            self._table.let_agents_play()
            if (person := self._table.person_to_move) is not None:
                self._ask(self._show(person))
            else:
                self._ask(self._show_the_end())

    def _show(self, person: int) -> View:
        viewer = self._viewers[person]
        if len(self._told) > 1 and (self._is_blank or person != self._person):
            self._hand_over(person)
        self._person, self._is_blank = person, False
        view, happenings = self._table.view(viewer), self._table.happenings(viewer, self._told[viewer])
        self._told[viewer] += len(happenings)
        if happenings:
            _say("", *map(happening_text, happenings))
        _say("", position_text(view, person), "")
        if view.outcome:
            _say(outcome_text(view.outcome))
        elif view.decision:
            whose = [f"Seat {person + 1} is to move."] * (len(self._viewers) > 1)
            _say(*faces_at_hand(view, happenings), *whose, *menu_lines(view.decision))
        return view

    def _show_the_end(self) -> View:
        """Each person sees how it came about from their own seat."""
        view = self._show(self._person)
        for person in [person for person, viewer in self._viewers.items() if viewer != view.viewer]:
            _say("Press Enter when you have read this.")
            _read()
            view = self._show(person)
        _say("Type u to undo, or anything else to leave.")
        return view

    def _hand_over(self, person: int) -> None:
        if not self._is_blank:
            print(_CLEAR if sys.stdout.isatty() else _BLANK_PAGE, end="")
        _say(f"Pass the terminal to seat {person + 1}, who presses Enter when the others have looked away.")
        if _read().lower() in ("q", "quit"):
            raise _LeftError

    def _ask(self, view: View) -> None:
        """Until an answer changes the game."""
        while True:
            answer = _read()
            if answer.lower() in ("u", "undo"):
                if self._undo():
                    return
            elif answer.lower() == "c":
                _say(*face_lines(view) or ["There is nothing to read on the cards that you can see."])
            elif not view.decision or answer.lower() in ("q", "quit"):
                raise _LeftError
            elif (action := _chosen(answer, view.decision)) is not None:
                self._table.take(self._person, action)
                return
            else:
                _say(f"{answer!r:.40} is not an option now. {_HELP}")

    def _undo(self) -> bool:
        if not self._table.undo(self._person):
            _say("You have made no choice yet.")
            return False
        _say("Your last choice is taken back.")
        for viewer, told in self._told.items():
            self._told[viewer] = min(told, len(self._table.happenings(viewer)))
        return True


def _chosen(answer: str, decision: Decision) -> int | None:
    """A number is always an option's place in the menu, even where the options are numbers themselves."""
    names = option_names(decision)
    actions, texts = list(names), list(names.values())
    if answer.isascii() and answer.isdigit():
        return actions[int(answer) - 1] if len(answer) < 9 and 1 <= int(answer) <= len(actions) else None
    alike = matching(answer, texts) if answer else []
    return actions[texts.index(alike[0])] if len(alike) == 1 else None


def _read() -> str:
    try:
        return input("> ").strip()
    except EOFError:
        _say("")
        raise _LeftError from None


def _say(*lines: str) -> None:
    print(harmless("\n".join(lines)), flush=True)
