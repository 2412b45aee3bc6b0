"""A learned player's inputs from a script's declared components, and from the options on offer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from sim.kernel.inputs import ANY
from sim.script.compiler.builder.card_columns import slot_of
from sim.script.compiler.codegen.python import source_of
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.types import Kind, Type
from sim.script.components import Zone
from sim.script.inputs import boards
from sim.script.inputs.book import MOST_TEXTS, Book, indented, whose
from sim.script.inputs.traits import Traits
from sim.script.inventory import BOX, Item
from sim.script.runtime import offers
from sim.script.runtime.basics import NONE
from sim.script.runtime.offers import Offer
from sim.script.runtime.seeing import RELATIONS

MOST_RELATED_ZONES = 12
MOST_VARIABLES = 12
# With more kinds of card than this, a player is also told what the cards of a group add up to.
FEW_ROWS = 24
# Options that are numbers, or tuples of them, fall into so many kinds.
NUMBER_KINDS, TUPLE_KINDS = 64, 509

_COUNT = (0, ANY[1])
_IN_SIGHT = {"all": "True", "owner": "_steps == 0", "others": "_steps != 0"}


class Components:
    """Each public method gives some lines of source, and adds their inputs' places."""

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
        self._decisions = sorted(book.context.analysis.decision_names)
        self._strides = book.constant(self._inventory.zone_strides)

    def seeing_table(self) -> Iterator[str]:
        """All but the groups of cards."""
        seats, sides = range(self._inventory.seats), self._context.declared.sides
        decisions = self._book.add([f"decision {name}" for name in ("of another name", *self._decisions)])
        yield f"_note(_seen, {decisions} + {self._decision_place()}, 1)"
        yield f"_note(_seen, {self._book.add([f'seat {seat + 1}' for seat in seats])} + _viewer, 1)"
        counts = self._book.add([f"{seat + 1} players" for seat in seats])
        yield f"_note(_seen, {counts} + _facts.players - 1, 1)"
        yield f"_note(_seen, {self._book.add(['length'], _COUNT)}, _state.length)"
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
                stored = _stored_at(item, Slot("_place"))
                yield f"for _place in range({item.places}):"
                yield f"    if {stored} != {stored.replace('_state', other, 1)}:"
                yield f"        return {result}"

    def _decision_place(self) -> str:
        return self._book.place_among(self._decisions, "_position.decision")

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
        yield f"    {variable} = {_stored_at(item, Slot('_place'))}"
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
        sizes = self._book.add([f"size of {group}" for group in self.groups[: len(zones)]], _COUNT)
        tops = self._book.add_rows([f"top of {group}" for group in self.groups[: len(zones)]])
        yield f"for _zone in range({len(zones)}):"
        yield "    if _position.size[_zone]:"
        yield f"        _group = _seeing.group_of(_facts, _viewer, _zone, {strides})"
        yield "        _top = _position.top[_zone]"
        yield f"        _note(_seen, {sizes} + _group, _position.size[_zone])"
        are_ordered = self._book.constant([zone.item.component.is_ordered for zone in zones])
        yield f"        if {are_ordered}[_zone] and _seeing.knows(_position, _facts, _viewer, _top):"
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
            yield f"_seeing.find_filled(_seen, {self._book.constant(self._related_groups)})"
        yield f"for _group in range({zones + 1} + _facts.players * {int(self._has_totals)}):"
        seeing = "see_changes" if are_changes else "see_group"
        yield f"    _seeing.{seeing}(_facts, _seen, _group, {self._group_places})"

    @cached_property
    def _group_places(self) -> str:
        assert self._context.declared.cards is not None
        summed = set(self._related_groups) if len(self._context.declared.cards.names) > FEW_ROWS else set()
        sums = [
            self._book.add([f"{trait} in {group}" for trait in self.traits.names], ANY)
            if number in summed
            else NONE
            for number, group in enumerate(self.groups)
        ]
        copies = self._book.add_rows([f"in {group}" for group in self.groups], highest=None)
        return f"{copies} + _group * {self._room.rows}, {self._book.constant(sums)}[_group]"

    @cached_property
    def _related_groups(self) -> list[int]:
        """The groups that an option is compared with: all but the cards that rivals have laid open."""
        zones = self._inventory.zones_in_play
        chosen = [n for n, zone in enumerate(zones) if not zone.owner or zone.item.component.seen_by != "all"]
        totals = range(len(zones) + 1, len(self.groups)) if self._has_totals else ()
        # The shared zones and the viewer's own come first, and the box comes last.
        by_nearness = sorted(chosen, key=lambda number: (number == BOX, zones[number].owner or 0))
        return [*by_nearness[:MOST_RELATED_ZONES], len(zones), *totals]

    def seeing_option(self, further: Iterable[str]) -> Iterator[str]:
        """The `further` lines are for any option but declining. The function returns the option's kind."""
        offered, titles = self._context.analysis.offers, ["any other decision", *self._decisions]

        def return_kind(names: Sequence[str], place: str) -> str:
            """Add a kind of option for each decision and name, and give the line that returns one."""
            first = self._book.add([f"{title}: {name}" for title in titles for name in names], is_a_kind=True)
            return f"return {first} + _decision * {len(names)} + {place}"

        def when(*kinds: Offer) -> str:
            return "if " + " or ".join(f"_position.offer == {offer:d}" for offer in kinds) + ":"

        yield "_hash = 0"
        yield f"_option, _decision = _offers.option_at(_position, _action), {self._decision_place()}"
        yield f"if _option == {NONE}:"
        yield f"    {return_kind(['nothing'], '0')}"
        yield from further
        yield from boards.seeing_option(self._book, titles)
        if Offer.VALUES in offered:
            yield when(Offer.VALUES)
            yield from indented(self._see_value())
        if {Offer.CARDS, Offer.ROWS} & set(offered) or (Offer.VALUES in offered and self._has_cards):
            yield "_card = _offers.card_of_option(_position, _action)"
            yield f"if _card >= 0 or _position.offer == {Offer.ROWS:d}:"
            yield from indented(self._see_card_option(titles))
        if Offer.VALUES in offered:
            yield when(Offer.VALUES)
            yield f"    {return_kind([f'value {n}' for n in range(TUPLE_KINDS)], f'_hash % {TUPLE_KINDS}')}"
        if Offer.PLAYERS in offered:
            yield when(Offer.PLAYERS)
            yield "    _lead = round(_state.score[_option] - _state.score[_state.seat])"
            yield f"    _note(_seen, {self._book.add(['option’s lead'], ANY)}, _lead)"
            players = [whose(seat, "").strip() for seat in range(self._inventory.seats)]
            yield f"    {return_kind(players, '_seeing.from_viewer(_facts, _state.seat, _option)')}"
        if Offer.TEXTS in offered:
            cards, analysis = self._context.declared.cards, self._context.analysis
            columns = frozenset(analysis.columns if cards else ())
            texts = self._book.texts_of(
                Type(
                    Kind.TEXT,
                    names=frozenset(analysis.option_names),
                    columns=columns,
                    origins=frozenset(own for own, _ in analysis.text_methods),
                )
            )
            yield when(Offer.TEXTS)
            place = self._book.place_among(texts, "_option")
            yield f"    {return_kind(['other text', *(f'text {text}' for text in texts)], place)}"
        if {Offer.PAIRS, Offer.TRIPLES} & set(offered):
            yield when(Offer.PAIRS, Offer.TRIPLES)
            yield "    _mixed = 0"
            yield f"    for _part in range(2 + int(_position.offer == {Offer.TRIPLES:d})):"
            parts = self._book.add([f"option’s part {part + 1}" for part in range(3)], ANY)
            yield f"        _note(_seen, {parts} + _part, _lists.unpacked(_option, _part))"
            yield "        _mixed = 22 * _mixed + _lists.unpacked(_option, _part)"
            yield f"    {return_kind([f'tuple {n}' for n in range(TUPLE_KINDS)], f'_mixed % {TUPLE_KINDS}')}"
        numbers = NUMBER_KINDS if {Offer.NUMBERS, Offer.RANGE} & set(offered) else 2
        yield f"_note(_seen, {self._book.add(['option’s number'], ANY)}, _option)"
        yield return_kind([f"number {n}" for n in range(numbers)], f"_option % {numbers}")

    def _see_value(self) -> Iterator[str]:
        """An option of any kind is told by its first text and by a hash of all of it."""
        names = sorted(self._context.analysis.option_names)[:MOST_TEXTS]
        first = self._book.add([f"option is named {name}" for name in ("otherwise", *names)])
        place = self._book.place_among(names, "_position.offered_names[_action]")
        yield f"_note(_seen, {first} + {place}, 1)"
        yield f"_hash = _position.offered[_action] >> {offers.INDEX_BITS}"

    def _see_card_option(self, titles: Sequence[str]) -> Iterator[str]:
        cards = self._context.declared.cards
        # The relations that this game lacks keep their places, without a name.
        relations = [*self.traits.relations, *[None] * RELATIONS][:RELATIONS]
        assert cards is not None

        def related_to(subjects: Sequence[str], ends: tuple[int, int]) -> int:
            return self._book.add(
                [name and f"option: {name}, {subject}" for subject in subjects for name in relations], ends
            )

        yield "_row = _option"
        yield "if _card >= 0:"
        yield "    _row = _facts.row[_card]"
        kind = f"{self._book.add_rows(titles, is_a_kind=True)} + _decision * {self._room.rows} + _row"
        yield "if _seen.wants_only_kind:"
        yield f"    return {kind}"
        for item in self._inventory.card_counters:
            if counters.type_of(self._context, item).kind in (Kind.WHOLE, Kind.FLAG):
                place = self._book.add([f"option’s {item.name}"], ANY)
                yield f"    _note(_seen, {place}, {_stored_at(item, Slot('_card'))})"
        traits = self._book.add([f"option’s {name}" for name in self.traits.names], ANY)
        yield f"_seeing.see_traits(_seen, _row, {traits})"
        first = related_to([f"in {self.groups[group]}" for group in self._related_groups], _COUNT)
        yield f"_seeing.see_related(_seen, _row, {self._book.constant(self._related_groups)}, {first})"
        for item in self._inventory.of_kind(Zone):
            if item.component.is_ordered and item.component.seen_by == "all" and not item.axes:
                first = related_to([f"{end} of {item.name}" for end in ("bottom", "top", "second")], (0, 1))
                yield f"_seeing.see_ends(_position, _seen, _row, {item.first}, {first})"
        for item in self._inventory.counters:
            holds_text = counters.type_of(self._context, item).kind == Kind.TEXT
            if not holds_text or item.axes or item.component.is_hidden:
                continue
            # Such a counter may name a suit, as trumps do.
            for suit in self.traits.suits:
                matches = f"{_stored_at(item, 0)} == _facts.cells[{slot_of(cards, suit)}, _row]"
                yield f"_note(_seen, {self._book.add([f'option’s {suit} is {item.name}'])}, int({matches}))"
        yield f"return {kind}"


def _stored_at(item: Item, place: Slot | int) -> str:
    return source_of(counters.stored_at(item, place))
