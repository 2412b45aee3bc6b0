"""The game's methods for turns, chance and the end."""

from sim.model.game import STALLED
from sim.script.compiler.builder import items, leaves, looping
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import GAME
from sim.script.compiler.builder.values import NOTHING, Value, text, whole
from sim.script.compiler.ir.code import FACTS, HEAP, POSITION, STATE, TRUE, ZERO, call, operation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import EndGame, Loop
from sim.script.compiler.ir.types import PLAYER, WHOLE, Kind, as_picked
from sim.script.runtime import lists, moving
from sim.script.runtime import turns as turn_order
from sim.script.runtime.basics import Event, before_chance

FINISHED = "finished"
_FIRST_SEAT, _SIX = Value(PLAYER, ZERO, constant=0), whole(6)


@method(GAME)
def clockwise(builder: Builder, game: Value, first: Value = _FIRST_SEAT) -> Value:
    return looping.clockwise(builder, builder.kept(builder.typed(Kind.PLAYER, first, "The first of a round")))


@method(GAME)
def turns(builder: Builder, game: Value, first: Value = _FIRST_SEAT) -> Value:
    return looping.turns(builder, builder.kept(builder.typed(Kind.PLAYER, first, "The first to take a turn")))


@method(GAME)
def roll(builder: Builder, game: Value, sides: Value = _SIX) -> Value:
    _uses_chance(builder)
    return builder.computed(
        WHOLE,
        call(
            turn_order.roll, builder.typed(Kind.WHOLE, sides, "The number of sides").code, builder.is_secret
        ),
    )


@method(GAME)
def pick(builder: Builder, game: Value, options: Value) -> Value:
    _uses_chance(builder)
    options = builder.listed(options)
    builder.do(before_chance)
    kind, index = as_picked(options.type.item), call(lists.random_index, options.code)
    if items.is_one_word(kind):
        item = items.computed_item(builder, kind, HEAP.words[items.place_of(options, index)])
    else:
        item = items.slots_at(builder, kind, items.place_of(options, index))
    if not builder.context.is_agent and item.kind != Kind.UNKNOWN:
        leaves.for_each_card(builder, item, lambda card: builder.do(moving.pick_blindly, card))
        builder.tell(
            Event.PICK, builder.analysis.number_of_shown(item.type), builder.is_secret, *item.slots()
        )
    return item


def _uses_chance(builder: Builder) -> None:
    """An agent has a stream of its own, so its dice change nothing."""
    if not builder.context.is_agent:
        builder.change("draws at random")


@method(GAME)
def end(builder: Builder, game: Value, ending: Value = NOTHING, winner: Value = NOTHING) -> None:
    builder.may_stop("ends the game")

    def name(player: Value, _: Loop | None = None) -> None:
        seat = operation("<<", 1, builder.typed(Kind.PLAYER, player, "A winner").code)
        builder.set(POSITION.named_winners, operation("|", POSITION.named_winners, seat))

    if winner.kind in (Kind.PLAYER, Kind.UNION):
        with builder.when(builder.truth(winner)):
            name(winner)
    elif winner.kind != Kind.NONE:
        builder.iterate(winner, name)
    _finish(builder, ending, FINISHED)


@method(GAME)
def win(builder: Builder, game: Value, ending: Value = NOTHING) -> None:
    if not builder.declared.sides.may_be_together:
        raise Refusal(
            "game.win() is for a game that all win together: declare cooperative=True. To name a winner "
            "among rivals, write game.end(winner=player)."
        )
    builder.may_stop("ends the game")
    builder.set(POSITION.named_winners, FACTS.everyone)
    _finish(builder, ending, "won")


@method(GAME)
def lose(builder: Builder, game: Value, ending: Value = NOTHING) -> None:
    builder.may_stop("ends the game")
    builder.analysis.all_may_lose = True
    builder.set(POSITION.named_winners, turn_order.ALL_LOSE)
    _finish(builder, ending, "lost")


def _finish(builder: Builder, ending: Value, usual_name: str) -> None:
    ending = text(usual_name) if ending.kind == Kind.NONE else builder.kept(builder.present(ending))
    is_known = ending.kind == Kind.TEXT and not (ending.type.columns or ending.type.origins)
    if not is_known or not all(map(str.strip, ending.type.names)):
        hint = " To name a winner, write game.end(winner=player)." if ending.kind == Kind.PLAYER else ""
        raise Refusal(
            f'A game ends with a few words on how, such as "deck empty", and not with {ending.type}.{hint}'
        )
    for words in sorted(ending.type.names):
        name_of_ending = words.strip().lower()
        if name_of_ending not in (*builder.analysis.endings, "stalled"):
            builder.analysis.endings.append(name_of_ending)
        number = (
            STALLED if name_of_ending == "stalled" else builder.analysis.endings.index(name_of_ending) + 1
        )
        with builder.when(TRUE if ending.is_constant else ending.code.equals(text(words).code)):
            builder.set(STATE.ending, number)
    if builder.declared.sides.may_be_together:
        builder.do(turn_order.require_result)
    builder.add(EndGame())
