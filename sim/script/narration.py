"""Tells what happens in a script's game, as one seat sees it or in full."""

from collections.abc import Callable
from typing import Any

from sim.model.view_text import A_CARD, UNSEEN, tally, value_text
from sim.script.inventory import Item
from sim.script.runtime.basics import NONE, Event
from sim.script.runtime.offers import Offer, action_count, option_at
from sim.script.scenes import Scene
from sim.script.translation import counters
from sim.script.translation.values import Kind

# A run of moves with more names than this is told only by its number of cards.
_MOST_NAMED = 20
# A counter that takes more values than this in a row is told by its first and last.
_MOST_STEPS = 5


class Narrator:
    """A listener for a game in plain Python. A run of moves or of counts is told in few lines."""

    def __init__(self, scene: Callable[[], Scene]) -> None:
        self._scene = scene
        self._lines: list[str] = []
        # The names of the cards that have moved since the last line, by their source and their new zone.
        self._moves: dict[tuple[int, int], list[str]] = {}
        # The values that counters have had since the last line, by the counter's number and its place.
        self._counts: dict[tuple[int, int], list[Any]] = {}
        # A card that has just been chosen out of sight, and the line that names it if its move shows it.
        self._picked, self._unnamed = NONE, ""
        self._tellers: dict[int, Callable[..., str]] = {
            Event.SHUFFLE: self._shuffle,
            Event.SHOW: self._show,
            Event.ROLL: self._roll,
            Event.PICK: self._pick,
            Event.TURN: self._turn,
            Event.CHOICE: self._choice,
        }

    def __call__(self, event: int, *details: Any) -> None:
        scene = self._scene()
        if event == Event.MOVE:
            self._hear_move(scene, *details)
        elif event == Event.COUNT:
            self._hear_count(*details)
        elif line := self._tellers[event](scene, *details):
            line = line[0].upper() + line[1:]
            is_unnamed = event == Event.CHOICE and line.endswith(f": {A_CARD}.")
            # That a rival is asked at all may give their hand away. One who could decline has spoken up.
            if not is_unnamed or scene.position.may_decline:
                self._tell(scene, line)
            if is_unnamed:
                self._picked, self._unnamed = option_at(scene.position, details[0]), line

    def take(self) -> list[str]:
        """The lines since the last time."""
        self._flush(self._scene())
        lines, self._lines, self._picked = self._lines, [], NONE
        return lines

    def _tell(self, scene: Scene, line: str) -> None:
        self._flush(scene)
        self._lines.append(line)
        self._picked = NONE

    def _hear_move(self, scene: Scene, card: int, source: int, zone: int) -> None:
        is_seen = scene.knows(card) or scene.zone(source).is_seen_by(scene.viewer or 0)
        if is_seen and card == self._picked:
            if self._lines[-1:] == [self._unnamed]:
                self._lines.pop()
            self._tell(scene, self._unnamed.removesuffix(f"{A_CARD}.") + f"{scene.name_of(card)}.")
        self._picked = NONE
        self._moves.setdefault((source, zone), []).append(scene.name_of(card) if is_seen else UNSEEN)

    def _hear_count(self, counter: int, place: int, before: Any, after: Any) -> None:
        steps = self._counts.setdefault((counter, place), [before])
        if after != steps[-1]:
            steps.append(after)

    def _flush(self, scene: Scene) -> None:
        """Turn the moves and the counts that have been gathered into lines."""
        for (source, zone), names in self._moves.items():
            self._lines.append(f"  {scene.zone(source)} → {scene.zone(zone)}: {_cards_in_words(names)}")
        for (number, place), steps in self._counts.items():
            if line := _change_in_words(scene, scene.all_counters()[number], place, steps):
                self._lines.append(f"  {line}")
        self._moves, self._counts = {}, {}

    def _shuffle(self, scene: Scene, zone: int) -> str:
        return f"  {scene.zone(zone)} is shuffled"

    def _show(self, scene: Scene, card: int, seats: int) -> str:
        zone = scene.zone(scene.position.zone[card])
        if seats == scene.rules.script.everyone:
            return f"  {scene.name_of(card)} in {zone} is revealed"
        is_seen = scene.viewer is None or seats >> scene.viewer & 1 or zone.is_seen_by(scene.viewer)
        return (
            f"  seat {seats.bit_length()} looks at {scene.name_of(card) if is_seen else 'a card'} in {zone}"
        )

    def _roll(self, scene: Scene, sides: int, number: int, is_secret: bool) -> str:
        return f"  a die of {sides} sides " + (
            "is rolled in secret" if is_secret and scene.viewer is not None else f"shows {number}"
        )

    def _pick(self, scene: Scene, kind: int, item: int, is_secret: bool) -> str:
        item_type = scene.context.found.printed[kind]
        if item_type.kind == Kind.CARD and item != NONE:
            is_secret = not scene.zone(scene.position.zone[item]).is_seen_by(scene.viewer or 0)
        if is_secret and scene.viewer is not None:
            return "  chance picks in secret"
        return f"  chance picks {value_text(scene.plain(item_type, item))}"

    def _turn(self, scene: Scene, seat: int) -> str:
        return f"seat {seat + 1} begins a turn."

    def _choice(self, scene: Scene, action: int, is_secret: bool) -> str:
        seat, is_forced = scene.state.seat, action_count(scene.position) == 1
        is_own = scene.viewer in (None, seat)
        # The others must not learn whether a player had anything to choose from.
        chosen = option_at(scene.position, action)
        is_no = scene.position.offer == Offer.FLAGS and not chosen
        if (chosen == NONE and is_forced) or (not is_own and (chosen == NONE or (is_no and not is_secret))):
            return ""
        option = scene.option(action) if is_own or not is_secret else "in secret"
        remark = " (the only option)" if is_forced and is_own else ""
        return f"seat {seat + 1}, {scene.decision}: {option}{remark}."


def _cards_in_words(names: list[str]) -> str:
    if len(set(names)) > _MOST_NAMED:
        return f"{len(names)} cards"
    parts = []
    if seen := [name for name in names if name != UNSEEN]:
        parts.append(tally(seen))
    if unseen := names.count(UNSEEN):
        parts.append(f"{unseen} unseen {'card' if unseen == 1 else 'cards'}")
    return " and ".join(parts)


def _change_in_words(scene: Scene, item: Item, place: int, steps: list[Any]) -> str:
    """Empty where there is no change to tell, or where the viewer cannot see the counter."""
    steps = steps if len(steps) <= _MOST_STEPS else [steps[0], steps[-1]]
    if len(set(steps)) == 1 or not scene.sees_counter(item, place):
        return ""
    if item.name == "is_out" and item.component.per_player:
        return f"seat {place + 1} is {'out' if steps[-1] else 'back in'}"
    kind, owner = counters.type_of(scene.context, item), item.owner_of(place)
    if item.component.per_card:
        label = f"{scene.name_of(place) if scene.knows(place) else A_CARD}’s {item.name}"
    else:
        label = list(item.labels())[place]
    whose = "" if owner is None else f"seat {owner + 1}’s "
    values = " → ".join(value_text(scene.plain(kind, value)) for value in steps)
    return f"{whose}{label}: {values}"
