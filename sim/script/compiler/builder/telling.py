"""Telling seats something about hidden cards, and asking what a seat can make of that."""

from sim.script.compiler.builder import prelude
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.card_methods import as_cards, having
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import CARD_LIST, GAME, is_function, macro
from sim.script.compiler.builder.values import Value, static
from sim.script.compiler.ir.code import FACTS, call, operation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import WHOLE, Kind
from sim.script.runtime import clues, moving


@method(Kind.PLAYER, GAME)
def tell(builder: Builder, listener: Value, cards: Value, /, **column: Value) -> None:
    if len(column) != 1:
        raise Refusal('Tell of one column at a time, as in friend.tell(friend.hand, colour="red").')
    if not builder.declared.inventory.hides_cards:
        raise Refusal("All cards are in sight here, so there is nothing to tell. Hide a zone with seen_by.")
    builder.change("tells of cards")
    (name,), told_of = column, builder.analysis.told_columns
    told_of += [name] * (name not in told_of)
    seats = FACTS.everyone if listener.subject == GAME else operation("<<", 1, builder.kept(listener).code)
    listed, test = as_cards(builder, cards, "What is told of"), having(builder, column).subject.expand
    with builder.when(call(moving.is_watched)):
        told = builder.computed(WHOLE, 0).code
        of_column = FACTS.column_traits[told_of.index(name)]

        def note_value(row: Value, _: Loop) -> None:
            with builder.when(test(row).code):
                builder.set(told, operation("|", told, operation("&", FACTS.traits[row.code], of_column)))

        builder.iterate(static(CARD_LIST), note_value)
        builder.do(moving.tell, listed.code, seats, told_of.index(name), told)


@method(Kind.PLAYER)
def chance(
    builder: Builder, player: Value, card: Value, test: Value | None = None, /, **columns: Value
) -> Value:
    if not builder.context.is_agent:
        raise Refusal("Only an agent can ask for a chance. The rules go by what a card is.")
    if bool(test) == bool(columns) or (test and not is_function(test)):
        raise Refusal(
            "Give a test of a row, as in chance(card, lambda row: row.rank > 3), or chance(card, "
            'colour="red").'
        )
    # What a seat knows is followed only for an agent that gets guesses.
    builder.analysis.reads_hidden = True
    seat, number = (
        builder.kept(player).code,
        builder.kept(builder.typed(Kind.CARD, card, "What may be so")).code,
    )

    def copies(row: Value) -> Value:
        if not builder.declared.inventory.hides_cards:
            return Value(WHOLE, call(int, FACTS.row[number].equals(row.code)))
        return Value(WHOLE, call(clues.copies_that_fit, seat, number, row.code))

    return builder.expand(prelude.chance, static(CARD_LIST), macro(copies), test or having(builder, columns))
