"""Tells what happens in a script's game, as one seat sees it or in full."""

from collections.abc import Callable
from typing import Any

from sim.script.describing import counted
from sim.script.runtime.basics import NONE, Event
from sim.script.runtime.offers import action_count, option_at
from sim.script.scenes import A_CARD, UNSEEN, Scene, tally
from sim.script.translation import counters


class Narrator:
    """A listener for a game in plain Python. A run of moves or of counts is told in few lines."""

    def __init__(self, scene: Callable[[], Scene]) -> None:
        self._scene = scene
        self._lines: list[str] = []
        self._moves: dict[tuple[int, int], list[str]] = {}
        # A card that was chosen out of sight, and the line that says so.
        self._picked = (NONE, 0)
        self._counts: dict[tuple[int, int], list[Any]] = {}

    def __call__(self, event: int, *details: Any) -> None:
        scene = self._scene()
        if event == Event.MOVE:
            card, source, zone = details
            is_seen = scene.knows(card) or scene.zone(source).is_seen_by(scene.viewer or 0)
            if is_seen and card == self._picked[0]:
                line = self._lines[self._picked[1]]
                self._lines[self._picked[1]] = line.removesuffix(f"{A_CARD}.") + f"{scene.name_of(card)}."
            self._picked = (NONE, 0)
            self._moves.setdefault((source, zone), []).append(scene.name_of(card) if is_seen else UNSEEN)
        elif event == Event.COUNT:
            counter, place, before, after = details
            steps = self._counts.setdefault((counter, place), [before])
            steps += [after] * int(after != steps[-1])
        elif line := getattr(self, f"_{Event(event).name.lower()}")(scene, *details):
            self._flush(scene)
            self._lines.append(line[0].upper() + line[1:])
            is_unnamed = event == Event.CHOICE and line.endswith(f": {A_CARD}.")
            self._picked = (
                option_at(scene.position, details[0]) if is_unnamed else NONE,
                len(self._lines) - 1,
            )

    def take(self) -> list[str]:
        """The lines since the last time."""
        self._flush(self._scene())
        lines, self._lines, self._picked = self._lines, [], (NONE, 0)
        return lines

    def _flush(self, scene: Scene) -> None:
        for (source, zone), names in self._moves.items():
            seen, unseen = [name for name in names if name != UNSEEN], names.count(UNSEEN)
            cards = [tally(seen)] * bool(seen) + [f"{unseen} unseen card{'s' * (unseen > 1)}"] * bool(unseen)
            what = f"{len(names)} cards" if len(set(names)) > _MOST_NAMED else " and ".join(cards)
            self._lines.append(f"  {scene.zone(source)} → {scene.zone(zone)}: {what}")
        for (number, place), steps in self._counts.items():
            item = scene.all_counters()[number]
            steps = steps if len(steps) <= _MOST_STEPS else [steps[0], steps[-1]]
            if len(set(steps)) == 1:
                continue
            if item.name == "is_out" and item.component.per_player:
                self._lines.append(f"  seat {place + 1} is {'out' if steps[-1] else 'back in'}")
            elif scene.sees_counter(item, place):
                kind, owner = counters.type_of(scene.context, item), item.owner_of(place)
                label = (
                    f"{scene.seen_name(place)}: {item.name}"
                    if item.component.per_card
                    else list(item.labels())[place]
                )
                whose = "" if owner is None else f"seat {owner + 1}’s "
                values = " → ".join(counted(scene.plain(kind, value)) for value in steps)
                self._lines.append(f"  {whose}{label}: {values}")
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

    def _turn(self, scene: Scene, seat: int) -> str:
        return f"seat {seat + 1} begins a turn."

    def _choice(self, scene: Scene, action: int, is_secret: bool) -> str:
        seat, is_forced = scene.state.seat, action_count(scene.position) == 1
        is_own = scene.viewer in (None, seat)
        # The others must not learn whether a player had anything to choose from.
        if option_at(scene.position, action) == NONE and (is_forced or not is_own):
            return ""
        option = scene.option(action) if is_own or not is_secret else "in secret"
        return (
            f"seat {seat + 1}, {scene.decision}: {option}"
            + " (the only option)" * (is_forced and is_own)
            + "."
        )


_MOST_NAMED = 20
# A counter that takes more values than this in a row is told by its first and last.
_MOST_STEPS = 5
