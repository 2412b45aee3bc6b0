"""A script's game as views and happenings."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from sim.model.happenings import Acted, Happening
from sim.model.scoring import NO_ROLE
from sim.model.view_text import position_text
from sim.model.views import (
    ONLOOKER,
    Area,
    Card,
    CounterView,
    Decision,
    DiceView,
    Face,
    Option,
    PlaceView,
    View,
    ZoneView,
)
from sim.model.witness import Steppable, Witness
from sim.script.board_views import BoardViews
from sim.script.faces import faces_of
from sim.script.inventory import POOL, SUPPLY
from sim.script.narrator import Narrator
from sim.script.runtime.basics import NONE
from sim.script.runtime.offers import Offer, action_count
from sim.script.scenes import Scene

# More placements would keep a person waiting.
_MOST_TRIED = 300


class ScriptWitness(Witness):
    """It needs no guesses, since a script follows what each seat knows."""

    listens = True

    def hear(self, event: int, *details: Any) -> None:
        self._narrator(event, *details)

    def happenings(self, before: Any = None, action: int = 0) -> list[Happening]:
        told = self._narrator.take()
        if not told and before is not None and self.viewer is ONLOOKER:
            # Choices that all make together are told only when the last is made.
            return [Acted(int(before["state"]["seat"][0]))]
        return told

    def decision(self, with_options: bool) -> Decision:
        scene = self._scene
        actions = range(action_count(scene.position) if with_options else 0)
        options = tuple(_option(scene, action) for action in actions)
        if options and scene.position.offer == Offer.PLACEMENTS and len(options) <= _MOST_TRIED:
            # A mistake in the script is told when that option is really chosen.
            with suppress(Exception):
                if self._laid(options[0], 0) == self._laid(options[0], 1):
                    options = tuple(replace(own, laid=self._laid(own, 0)) for own in options)
        return Decision(scene.state.seat, scene.decision, options)

    def _laid(self, option: Option, key: int) -> tuple[PlaceView, ...]:
        """It is tried in a guess, and with other luck than is really to come."""
        if not isinstance(option.value, tuple):
            return ()
        spare, seat = self._spare, self.simulator.state.seat
        spare.restore(self.simulator.saved())
        spare.resample(seat, key)
        spare.change_luck(key)
        spare.advance(option.action)
        return self._boards.places(
            spare.variant.game.scene(spare.state, spare.rules, seat), seat, option.value
        )

    @cached_property
    def _spare(self) -> Steppable:
        return self.make_spare()

    def view(self, decision: Decision | None) -> View:
        scene = self._scene
        known = scene.known_names()
        values = [option.value for option in decision.options] if decision else []
        offered = {value.name if isinstance(value, Card) else value for value in values}
        faces = tuple(face for face in self._faces if face.name in known or face.name in offered)
        return View(self.viewer, _areas(scene, self._boards), faces, decision=decision)

    @cached_property
    def _scene(self) -> Scene:
        simulator = self.simulator
        return simulator.variant.game.scene(simulator.state, simulator.rules, self.viewer)

    @cached_property
    def _narrator(self) -> Narrator:
        return Narrator(lambda: self._scene)

    @cached_property
    def _faces(self) -> list[Face]:
        return faces_of(self._scene.deck, self._scene.context, self._boards.colours)

    @cached_property
    def _boards(self) -> BoardViews:
        return BoardViews(self._scene.deck, self._scene.context)


def position_text_of(scene: Scene) -> str:
    """For `print` and the debugger."""
    return position_text(View(scene.viewer, _areas(scene, BoardViews(scene.deck, scene.context))))


def _areas(scene: Scene, boards: BoardViews) -> tuple[Area, ...]:
    return tuple(_area(scene, boards, owner) for owner in (None, *range(scene.rules.players)))


def _area(scene: Scene, boards: BoardViews, owner: int | None) -> Area:
    inventory = scene.context.declared.inventory
    zones = tuple(
        _zone(scene, number)
        for number, zone in scene.zones()
        if zone.owner == owner and not zone.item.board and zone.item.name not in (POOL, SUPPLY)
    )
    dice = (
        item
        for item in inventory.counters
        if item.is_dice and item.component.per_player == (owner is not None)
    )
    area = Area(
        owner,
        tuple(_counters(scene, owner)),
        zones,
        dice=tuple(DiceView(item.name, scene.faces(item, owner)) for item in dice),
        boards=tuple(boards.of(scene, owner)),
    )
    if owner is None:
        return area
    sides, role = scene.context.declared.sides, None
    team = sides.teams[owner % len(sides.teams)] if sides.teams and not sides.team_of else None
    if sides.roles and scene.state.role[owner] != NO_ROLE:
        role = sides.roles[scene.state.role[owner]]
    return replace(area, team=team, role=role, is_out=bool(scene.position.is_out[owner]))


def _zone(scene: Scene, number: int) -> ZoneView:
    declared = scene.zone(number).item.component
    return ZoneView(
        scene.zone_name(number), declared.seen_by, declared.is_ordered, scene.cards_seen_in(number)
    )


def _counters(scene: Scene, owner: int | None) -> Iterator[CounterView]:
    """Without those by which the turns are kept, unless a seat has extra turns to come."""
    for item, values in scene.counts(owner):
        keeps_turns = item.name in ("is_out", "turns") or (item.name == "extra_turns" and values == [0])
        if (owner is None or not keeps_turns) and not (item.board or item.is_dice):
            yield CounterView(item.name, item.own_axes, values and tuple(values))


def _option(scene: Scene, action: int) -> Option:
    if (card := scene.option_card(action)) == NONE:
        return Option(action, scene.option_value(action))
    zone = scene.position.zone[card]
    return Option(action, scene.option_value(action), scene.zone_name(zone), scene.laid_out(zone).index(card))
