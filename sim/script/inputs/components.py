"""A learned player's inputs from a script's declared components."""

from collections.abc import Iterator
from functools import cached_property

from sim.kernel.inputs import ANY
from sim.script.compiler.codegen.python import source_of
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.types import Kind
from sim.script.inputs.book import COUNT, MOST_TEXTS, Book, indented, stored_at, whose
from sim.script.inputs.traits import Traits
from sim.script.inventory import BOX, Item
from sim.script.runtime.basics import NONE

MOST_RELATED_ZONES = 12
MOST_VARIABLES = 12
# With more kinds of card than this, a player is also told what the cards of a group add up to.
FEW_ROWS = 24

_IN_SIGHT = {"all": "True", "owner": "_steps == 0", "others": "_steps != 0"}


class Components:
    """Each method that yields gives some lines of source, and adds their inputs' places."""

    def __init__(self, book: Book) -> None:
        self._book, self._context, self._room = book, book.context, book.room
        self._inventory = book.context.declared.inventory
        self.traits = Traits.of(book.context)
        zones = self._inventory.zones_in_play
        self._has_cards = book.context.declared.cards is not None
        # A player who cannot look through their own cards still knows which they are.
        self._has_totals = any(
            z.owner is not None and z.item.component.seen_by in ("nobody", "top") for z in zones
        )
        self.groups = [f"{zone.label}{whose(zone.owner)}" for zone in zones] + ["unseen"]
        self.groups += [f"all cards{whose(seat)}" for seat in range(self._inventory.seats)]
        self.decisions = sorted(book.context.analysis.decision_names)
        self._strides = book.constant(self._inventory.zone_strides)

    def seeing_table(self) -> Iterator[str]:
        """All but the groups of cards."""
        seats, sides = range(self._inventory.seats), self._context.declared.sides
        decisions = self._book.add([f"decision {name}" for name in ("of another name", *self.decisions)])
        yield f"_note(_seen, {decisions} + {self.decision_place()}, 1)"
        yield f"_note(_seen, {self._book.add([f'seat {seat + 1}' for seat in seats])} + _viewer, 1)"
        counts = self._book.add([f"{seat + 1} players" for seat in seats])
        yield f"_note(_seen, {counts} + _facts.players - 1, 1)"
        yield f"_note(_seen, {self._book.add(['length'], COUNT)}, _state.length)"
        yield f"_note(_seen, {self._book.add(['reversed'])}, _position.is_reversed)"
        variables = self._book.add([f"variable {depth + 1}" for depth in range(MOST_VARIABLES)], ANY)
        yield "if not _seen.knows_script:"
        yield f"    _seeing.see_unnamed_variables(_position, _seen, {variables}, {MOST_VARIABLES})"
        items = counters.all_counters(self._inventory, self._context.declared.fractional_scores)
        for item in items:
            if not (item.component.per_card or item.component.per_player or item.component.is_hidden):
                yield from self._see_counter(item, "0", "0", 1)
        yield "for _steps in range(_facts.players):"
        yield "    _seat = _seeing.seat_from(_facts, _viewer, _steps)"
        for item in items:
            if item.component.per_player and item.name != "turns" and item.component.seen_by != "nobody":
                yield f"    if {_IN_SIGHT[item.component.seen_by]}:"
                yield from indented(self._see_counter(item, "_seat", "_steps", len(seats)), 2)
        for name, field in (("lead over", "_state.score"), ("turns more than", "_position.turns")):
            ahead = self._book.add([f"{name}{whose(seat, '')}" for seat in seats], ANY)
            yield f"    _note(_seen, {ahead} + _steps, round({field}[_viewer] - {field}[_seat]))"
        if roles := sides.roles:
            first = self._book.add([f"role {role}{whose(seat)}" for seat in seats for role in roles])
            yield "    if _state.role[_seat] >= 0:"
            yield f"        _note(_seen, {first} + _steps * {len(roles)} + _state.role[_seat], 1)"
        if self._has_cards:
            yield from self._see_piles()

    def returning_if_counters_differ(self, other: str, result: str) -> Iterator[str]:
        """Between `_state` and the other."""
        for item in counters.all_counters(self._inventory, self._context.declared.fractional_scores):
            if not item.component.per_card:
                stored = stored_at(item, Slot("_place"))
                yield f"for _place in range({item.places}):"
                yield f"    if {stored} != {stored.replace('_state', other, 1)}:"
                yield f"        return {result}"

    def decision_place(self) -> str:
        return self._book.place_among(self.decisions, "_position.decision")

    def _see_counter(self, item: Item, seat: str, steps: str, seats: int) -> Iterator[str]:
        kind, each = counters.type_of(self._context, item), item.places_per_owner
        if item.is_dice:
            yield from self._see_dice(item, seat, steps, seats)
            return
        labels = list(item.labels())[:each]
        titles = [
            label + whose(n if item.component.per_player else None) for n in range(seats) for label in labels
        ]
        index = f"({steps} * {each} + _index)"
        yield f"for _index in range({each}):"
        yield f"    _place = {seat} * {each} + _index"
        # A compiled variable has one type, so fractions need one of their own.
        variable = "_fraction" if kind.kind == Kind.REAL else "_value"
        yield f"    {variable} = {stored_at(item, Slot('_place'))}"
        # Most of a board is as it began, which need not be told.
        untold = counters.start_word(item.component.start) if item.board and kind.kind == Kind.TEXT else NONE
        yield (
            f"    if {variable} != {untold} and {variable} != {NONE}:"
            if kind.optional or untold != NONE
            else "    if True:"
        )
        if kind.kind == Kind.ROW:
            first = self._book.add_rows(titles)
            yield f"        _note(_seen, {first} + {index} * {self._room.rows} + _value, 1)"
        elif kind.kind == Kind.PLACE:
            names = kind.subject.geometry.names
            first = self._book.add([f"{title} is {name}" for title in titles for name in names])
            yield f"        _note(_seen, {first} + {index} * {len(names)} + _value, 1)"
        elif kind.kind in (Kind.TEXT, Kind.PLAYER):
            values = [whose(n, "") for n in range(self._inventory.seats)]
            place = "_seeing.from_viewer(_facts, _viewer, _value)"
            if kind.kind == Kind.TEXT:
                texts = self._book.texts_of(kind)
                values = [" something else", *(f" {text}" for text in texts)]
                place = self._book.place_among(texts, "_value")
            first = self._book.add([f"{title} is{value}" for title in titles for value in values])
            yield f"        _note(_seen, {first} + {index} * {len(values)} + {place}, 1)"
        else:
            value = "round(min(max(10 * _fraction, -1e6), 1e6))" if kind.kind == Kind.REAL else "int(_value)"
            first = self._book.add(titles, item.component.bounds or ANY)
            yield f"        _note(_seen, {first} + {index}, {value})"

    def _see_dice(self, item: Item, seat: str, steps: str, seats: int) -> Iterator[str]:
        """How many show each face, since it seldom matters which die that is."""
        faces, each = list(dict.fromkeys(item.component.sides))[:MOST_TEXTS], item.places_per_owner
        owners = [whose(n if item.component.per_player else None) for n in range(seats)]
        first = self._book.add(
            [f"{item.name}{own} showing {face}" for own in owners for face in faces], (0, each)
        )
        alike = self._book.add([f"{item.name}{own}: faces shown so often" for own in owners], (0, each))
        totals = self._book.add([f"{item.name}{own}: total" for own in owners], ANY)
        words, array = (
            self._book.constant(map(counters.start_word, faces)),
            source_of(counters.array_of(item)),
        )
        yield "_value = 0"
        yield f"for _index in range({len(faces)}):"
        yield f"    _place = _dice.count_showing({array}, {seat} * {each}, {each}, {words}[_index])"
        yield f"    _note(_seen, {first} + {steps} * {len(faces)} + _index, _place)"
        yield f"    _note_step(_seen, {alike} + {steps}, _place, 1.0)"
        if isinstance(faces[0], int):
            yield f"    _value += _place * {words}[_index]"
        yield f"_note(_seen, {totals} + {steps}, _value)"

    def _see_piles(self) -> Iterator[str]:
        zones, rows, strides = self._inventory.zones_in_play, self._room.rows, self._strides
        sizes = self._book.add([f"size of {group}" for group in self.groups[: len(zones)]], COUNT)
        tops = self._book.add_rows([f"top of {group}" for group in self.groups[: len(zones)]])
        yield f"for _zone in range({len(zones)}):"
        yield "    if _position.size[_zone]:"
        yield f"        _group = _seeing.group_of(_facts, _viewer, _zone, {strides})"
        yield "        _top = _position.top[_zone]"
        yield f"        _note(_seen, {sizes} + _group, _position.size[_zone])"
        are_ordered = self._book.constant([zone.item.component.is_ordered for zone in zones])
        yield f"        if {are_ordered}[_zone] and _seeing.knows(_position, _viewer, _top):"
        yield f"            _note(_seen, {tops} + _group * {rows} + _facts.row[_top], 1)"

    def seeing_groups(self, are_changes: bool) -> Iterator[str]:
        """The changes are those that an option makes to the groups that were seen last."""
        if not self._has_cards:
            return
        zones, cards = (
            len(self._inventory.zones_in_play),
            "_seen.later_cards" if are_changes else "_seen.cards",
        )
        arguments = f"{cards}, {self._strides}, {zones}, {self._has_totals}"
        yield f"_seeing.sort_cards(_position, _facts, _viewer, {arguments})"
        if not are_changes:
            yield f"_seeing.find_filled(_seen, {self._book.constant(self.related_groups)})"
        yield f"for _group in range({zones + 1} + _facts.players * {int(self._has_totals)}):"
        seeing = "see_changes" if are_changes else "see_group"
        yield f"    _seeing.{seeing}(_facts, _seen, _group, {self._group_places})"

    @cached_property
    def _group_places(self) -> str:
        assert self._context.declared.cards is not None
        summed = set(self.related_groups) if len(self._context.declared.cards.names) > FEW_ROWS else set()
        sums = [
            self._book.add([f"{trait} in {group}" for trait in self.traits.names], ANY)
            if number in summed
            else NONE
            for number, group in enumerate(self.groups)
        ]
        copies = self._book.add_rows([f"in {group}" for group in self.groups], highest=None)
        return f"{copies} + _group * {self._room.rows}, {self._book.constant(sums)}[_group]"

    @cached_property
    def related_groups(self) -> list[int]:
        """The groups that an option is compared with: all but the cards that rivals have laid open."""
        zones = self._inventory.zones_in_play
        chosen = [n for n, zone in enumerate(zones) if not zone.owner or zone.item.component.seen_by != "all"]
        totals = range(len(zones) + 1, len(self.groups)) if self._has_totals else ()
        # The shared zones and the viewer's own come first, and the box comes last.
        by_nearness = sorted(chosen, key=lambda number: (number == BOX, zones[number].owner or 0))
        return [*by_nearness[:MOST_RELATED_ZONES], len(zones), *totals]
