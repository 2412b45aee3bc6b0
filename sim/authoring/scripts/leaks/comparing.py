"""Says what differs between two games that look alike to a seat, and what the designer can write instead."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from sim.authoring.scripts.leaks.twins import Twin
from sim.kernel.forgiving import MISTAKES
from sim.script.compiler.ir.layout import stack_of
from sim.script.compiler.ir.source import Place
from sim.script.compiler.ir.types import Kind
from sim.script.decoding import PackedList, packed_lists
from sim.script.game import Script
from sim.script.runtime.basics import NO_CARD
from sim.script.runtime.heap import handles_in, width_in
from sim.script.runtime.offers import action_count
from sim.script.scenes import Scene

# A card in a variable matters if so many further decisions go differently with another in its place.
_DECISIONS_AHEAD = 12
_MOST_OPTIONS = 6


@dataclass(frozen=True)
class _Kept:
    """A variable of the script while it waits. Its cards are given as their places in `position.held`."""

    place: Place
    name: str
    numbers: list[float]
    cards: list[int]

    @property
    def subject(self) -> str:
        is_ours = self.name.startswith("_t")
        return (
            "A value that is being worked out here" if is_ours else f"The variable {self.name.split('__')[0]}"
        )


def leak_between(script: Script, real: Twin, twin: Twin) -> str:
    """Empty if there is none."""
    # Writing out all that the seat sees takes longest, and is seldom needed.
    if _outline(real.scene) == _outline(twin.scene) or real.scene.view() != twin.scene.view():
        return ""
    seat = f"seat {real.seat + 1}"
    message = ""
    if real.forced == twin.forced:
        message = _in_places(script, real.scene, twin.scene, seat) or _in_variables(script, real, twin, seat)
    return message or _in_length(script, real, twin, seat)


def _in_length(script: Script, real: Twin, twin: Twin, seat: str) -> str:
    if script.counts_decisions and real.simulator.state.length != twin.simulator.state.length:
        ours, theirs = Counter(real.choice_lines), Counter(twin.choice_lines)
        return next(iter((ours - theirs) + (theirs - ours))).saying(
            f"Whether this decision comes up depends on something that {seat} cannot see. This game’s length "
            "is its count of decisions, which agents can read, so they could cheat. Count its turns instead, "
            "with game.turns() or with game.length += 1 in each. Or ask in every case, with options that may "
            'be empty, as in choose("react", hand.where(name="Shield"), optional=True).'
        )
    return ""


def _outline(scene: Scene) -> list[Any]:
    """All that may give something away."""
    position = scene.position
    cards = [_whereabouts(scene, card) for card in position.held[: position.held_count].tolist()]
    stacks = (position.numbers, position.reals, position.references, position.packed)
    return [scene.state.length, _points(scene), *(stack.tolist() for stack in stacks), cards]


def _points(scene: Scene) -> list[int]:
    return scene.position.points[: scene.position.point_count].tolist()


def _in_places(script: Script, real: Scene, twin: Scene, seat: str) -> str:
    for ours, theirs in zip(reversed(_points(real)), reversed(_points(twin)), strict=False):
        if ours != theirs:
            first, second = (script.program.points[number].place for number in sorted((ours, theirs)))
            return first.saying(
                f"Whether {seat} is asked by way of this line or of line {second.line} depends on something "
                "that it cannot see. Agents know where the script is, so they could cheat. Ask once, before "
                "the test of what is hidden, and use the answer in both cases. If the rules announce what is "
                "tested, reveal the card or keep the result in a Counter that all see."
            )
    return ""


def _in_variables(script: Script, real: Twin, twin: Twin, seat: str) -> str:
    pairs = list(zip(_waiting(script, real.scene), _waiting(script, twin.scene), strict=True))
    for ours, theirs in pairs:
        if ours.numbers != theirs.numbers:
            return ours.place.saying(
                f"{ours.subject} depends on something that {seat} cannot see, and is kept while that seat "
                "decides. Agents can use every variable, so they could cheat. Take the decision first, on a "
                "line of its own, and work this out after it; or keep the number in a hidden Counter. If "
                "the rules announce it, reveal the card or keep the number in a Counter that all see."
            )
    for ours, theirs in pairs:
        if any(_would_matter(real, twin, *places) for places in zip(ours.cards, theirs.cards, strict=True)):
            return ours.place.saying(
                f"{ours.subject} marks where a card lies, which {seat} cannot know, and is kept while that "
                "seat decides. Agents can use every variable, so they could cheat. Look for the card after "
                "the decision; or keep only its name, if that is known, as in name = card.name."
            )
    return ""


def _waiting(script: Script, scene: Scene) -> Iterator[_Kept]:
    """Each variable on the stacks, in the order in which `runtime/stacks.py` has pushed them."""
    position, held, packed = scene.position, count(), packed_lists(scene.position)
    numbers, reals, references = (
        iter(own.tolist()) for own in (position.numbers, position.reals, position.references)
    )
    for point in (script.program.points[number] for number in _points(scene)):
        for slot, kind in reversed(point.kept):
            stack, kept = stack_of(kind), _Kept(point.place, slot.name, [], [])
            if stack == "card":
                kept.cards.append(next(held))
            elif stack == "handle":
                _add_packed(kept, packed, next(references), set())
            elif stack == "flat_list":
                kept.numbers.extend([next(numbers), *islice(references, 2)])
                values, source = (
                    (kept.cards, held) if kind.item.kind == Kind.CARD else (kept.numbers, numbers)
                )
                values.extend(islice(source, int(kept.numbers[0])))
            else:
                kept.numbers.append(next(reals if stack == "real" else numbers))
            yield kept


def _add_packed(kept: _Kept, packed: dict[int, PackedList], ordinal: int, seen: set[int]) -> None:
    """Add a list to what a variable holds, with all that it leads to."""
    kept.numbers.append(ordinal)
    if ordinal in packed and ordinal not in seen:
        own = packed[ordinal]
        seen.add(ordinal)
        kept.numbers.append(len(own.words))
        kept.cards.extend(own.held.values())
        for index, word in enumerate(own.words):
            if handles_in(own.shape) >> index % width_in(own.shape) & 1:
                _add_packed(kept, packed, word, seen)
            elif index not in own.held:
                kept.numbers.append(word)


def _whereabouts(scene: Scene, card: int) -> tuple[Any, ...]:
    """As much of where a variable's card lies as resampling keeps."""
    if card == NO_CARD:
        return ()
    zone = scene.position.zone[card]
    if scene.context.declared.inventory.hides_cards and scene.position.unsure_of[card] >> scene.viewer & 1:
        return (zone,)
    is_ordered = scene.zone(zone).item.component.is_ordered
    return zone, scene.cards_in(zone).index(card) if is_ordered else scene.seen_name(card)


def _would_matter(real: Twin, twin: Twin, own_place: int, twins_place: int) -> bool:
    """Whether the real game would go otherwise if a variable's card lay where the twin's does."""
    scene = real.scene
    card, wanted = (
        scene.position.held[own_place],
        _whereabouts(twin.scene, twin.scene.position.held[twins_place]),
    )
    if _whereabouts(scene, card) == wanted:
        return False
    candidates = scene.cards_in(wanted[0]) if wanted else [NO_CARD]
    other = next((own for own in candidates if _whereabouts(scene, own) == wanted), candidates[0])
    saved = real.simulator.saved()
    try:
        return _story(real, saved, own_place, card) != _story(real, saved, own_place, other)
    finally:
        real.simulator.restore(saved)


def _story(game: Twin, saved: Any, place: int, card: int) -> list[Any]:
    """What the viewer goes on to see after each of its first few options."""
    simulator, story = game.simulator, list[Any]()
    simulator.restore(saved)
    for first in range(min(action_count(simulator.state.script), _MOST_OPTIONS)):
        simulator.restore(saved)
        simulator.state.script.held[place], chance, action = card, random.Random(first), first
        with suppress(*MISTAKES):
            for _ in range(_DECISIONS_AHEAD):
                game.steps += 1
                simulator.advance(action)
                if simulator.state.ending:
                    break
                action = chance.randrange(action_count(simulator.state.script))
        story += [game.take_happenings(), simulator.state.ending, simulator.state.winners]
    return story
