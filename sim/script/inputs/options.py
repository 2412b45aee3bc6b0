"""A learned player's inputs from an option that is on offer, and the kind that it falls into."""

from collections.abc import Iterable, Iterator, Sequence

from sim.kernel.inputs import ANY
from sim.script.compiler.builder.card_columns import slot_of
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.types import Kind, Type
from sim.script.components import Zone
from sim.script.inputs import boards
from sim.script.inputs.book import COUNT, MOST_TEXTS, Book, indented, stored_at, whose
from sim.script.inputs.components import Components
from sim.script.runtime import offers
from sim.script.runtime.basics import NONE
from sim.script.runtime.offers import Offer
from sim.script.runtime.seeing import RELATIONS

# Options that are numbers, or tuples of them, fall into so many kinds.
NUMBER_KINDS, TUPLE_KINDS = 64, 509


class Options:
    def __init__(self, book: Book, components: Components) -> None:
        self._book, self._components, self._traits = book, components, components.traits
        self._context, self._inventory = book.context, book.context.declared.inventory

    def seeing(self, further: Iterable[str]) -> Iterator[str]:
        """The `further` lines are for any option but declining. The function returns the option's kind."""
        cards, analysis = self._context.declared.cards, self._context.analysis
        offered, titles = analysis.offers, ["any other decision", *self._components.decisions]

        def return_kind(names: Sequence[str], place: str) -> str:
            """Add a kind of option for each decision and name, and give the line that returns one."""
            first = self._book.add([f"{title}: {name}" for title in titles for name in names], is_a_kind=True)
            return f"return {first} + _decision * {len(names)} + {place}"

        def when(*kinds: Offer) -> str:
            return "if " + " or ".join(f"_position.offer == {offer:d}" for offer in kinds) + ":"

        yield "_hash = 0"
        decision = self._components.decision_place()
        yield f"_option, _decision = _offers.option_at(_position, _action), {decision}"
        yield f"if _option == {NONE}:"
        yield f"    {return_kind(['nothing'], '0')}"
        yield from further
        yield from boards.seeing_option(self._book, titles)
        if Offer.VALUES in offered:
            yield when(Offer.VALUES)
            yield from indented(self._see_value())
        if {Offer.CARDS, Offer.ROWS} & set(offered) or (Offer.VALUES in offered and cards):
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
        relations = [*self._traits.relations, *[None] * RELATIONS][:RELATIONS]
        assert cards is not None

        def related_to(subjects: Sequence[str], ends: tuple[int, int]) -> int:
            return self._book.add(
                [name and f"option: {name}, {subject}" for subject in subjects for name in relations], ends
            )

        yield "_row = _option"
        yield "if _card >= 0:"
        yield "    _row = _facts.row[_card]"
        kind = f"{self._book.add_rows(titles, is_a_kind=True)} + _decision * {self._book.room.rows} + _row"
        yield "if _seen.wants_only_kind:"
        yield f"    return {kind}"
        for item in self._inventory.card_counters:
            if counters.type_of(self._context, item).kind in (Kind.WHOLE, Kind.FLAG):
                place = self._book.add([f"option’s {item.name}"], ANY)
                # Only a player of format 1 has learned this place. Later ones get the counter as a measure.
                yield "if _card >= 0 and not _seen.knows_script:"
                yield f"    _note(_seen, {place}, {stored_at(item, Slot('_card'))})"
        traits = self._book.add([f"option’s {name}" for name in self._traits.names], ANY)
        yield f"_seeing.see_traits(_seen, _row, {traits})"
        related = self._components.related_groups
        first = related_to([f"in {self._components.groups[group]}" for group in related], COUNT)
        yield f"_seeing.see_related(_seen, _row, {self._book.constant(related)}, {first})"
        for item in self._inventory.of_kind(Zone):
            if item.component.is_ordered and item.component.seen_by == "all" and not item.axes:
                first = related_to([f"{end} of {item.name}" for end in ("bottom", "top", "second")], (0, 1))
                yield f"_seeing.see_ends(_position, _seen, _row, {item.first}, {first})"
        for item in self._inventory.counters:
            holds_text = counters.type_of(self._context, item).kind == Kind.TEXT
            if not holds_text or item.axes or item.component.is_hidden:
                continue
            # Such a counter may name a suit, as trumps do.
            for suit in self._traits.suits:
                matches = f"{stored_at(item, 0)} == _facts.cells[{slot_of(cards, suit)}, _row]"
                yield f"_note(_seen, {self._book.add([f'option’s {suit} is {item.name}'])}, int({matches}))"
        yield f"return {kind}"
