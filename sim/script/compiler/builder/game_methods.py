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
from sim.script.runtime.basics import Event

FINISHED = "finished"
_FIRST_SEAT, _SIX = Value(PLAYER, ZERO, constant=0), whole(6)


@method(GAME)
def clockwise(t: Builder, game: Value, first: Value = _FIRST_SEAT) -> Value:
    return looping.clockwise(t, t.kept(t.typed(Kind.PLAYER, first, "The first of a round")))


@method(GAME)
def turns(t: Builder, game: Value, first: Value = _FIRST_SEAT) -> Value:
    return looping.turns(t, t.kept(t.typed(Kind.PLAYER, first, "The first to take a turn")))


@method(GAME)
def roll(t: Builder, game: Value, sides: Value = _SIX) -> Value:
    _uses_chance(t)
    return t.computed(WHOLE, call(turn_order.roll, t.typed(Kind.WHOLE, sides, "The number of sides").code, t.is_secret))


@method(GAME)
def pick(t: Builder, game: Value, options: Value) -> Value:
    _uses_chance(t)
    options = t.listed(options)
    kind, index = as_picked(options.type.item), call(lists.random_index, options.code)
    if items.is_one_word(kind):
        item = items.computed_item(t, kind, HEAP.words[items.place_of(options, index)])
    else:
        item = items.slots_at(t, kind, items.place_of(options, index))
    if not t.context.is_agent and item.kind != Kind.UNKNOWN:
        leaves.for_each_card(t, item, lambda card: t.do(moving.pick_blindly, card))
        t.tell(Event.PICK, t.analysis.number_of_shown(item.type), t.is_secret, *item.slots())
    return item


def _uses_chance(t: Builder) -> None:
    """An agent has a stream of its own, so its dice change nothing."""
    if not t.context.is_agent:
        t.change("draws at random")


@method(GAME)
def end(t: Builder, game: Value, ending: Value = NOTHING, winner: Value = NOTHING) -> None:
    t.may_stop("ends the game")

    def name(player: Value, _: Loop | None = None) -> None:
        seat = operation("<<", 1, t.typed(Kind.PLAYER, player, "A winner").code)
        t.set(POSITION.named_winners, operation("|", POSITION.named_winners, seat))

    if winner.kind in (Kind.PLAYER, Kind.UNION):
        with t.when(t.truth(winner)):
            name(winner)
    elif winner.kind != Kind.NONE:
        t.iterate(winner, name)
    _finish(t, ending, FINISHED)


@method(GAME)
def win(t: Builder, game: Value, ending: Value = NOTHING) -> None:
    if not t.declared.sides.may_be_together:
        raise Refusal(
            "game.win() is for a game that all win together: declare cooperative=True. To name a winner "
            "among rivals, write game.end(winner=player)."
        )
    t.may_stop("ends the game")
    t.set(POSITION.named_winners, FACTS.everyone)
    _finish(t, ending, "won")


@method(GAME)
def lose(t: Builder, game: Value, ending: Value = NOTHING) -> None:
    t.may_stop("ends the game")
    t.analysis.all_may_lose = True
    t.set(POSITION.named_winners, turn_order.ALL_LOSE)
    _finish(t, ending, "lost")


def _finish(t: Builder, ending: Value, usual_name: str) -> None:
    ending = text(usual_name) if ending.kind == Kind.NONE else t.kept(t.present(ending))
    is_known = ending.kind == Kind.TEXT and not (ending.type.columns or ending.type.origins)
    if not is_known or not all(map(str.strip, ending.type.names)):
        hint = " To name a winner, write game.end(winner=player)." if ending.kind == Kind.PLAYER else ""
        raise Refusal(
            f'A game ends with a few words on how, such as "deck empty", and not with {ending.type}.{hint}'
        )
    for words in sorted(ending.type.names):
        name_of_ending = words.strip().lower()
        if name_of_ending not in (*t.analysis.endings, "stalled"):
            t.analysis.endings.append(name_of_ending)
        number = STALLED if name_of_ending == "stalled" else t.analysis.endings.index(name_of_ending) + 1
        with t.when(TRUE if ending.is_constant else ending.code.equals(text(words).code)):
            t.set(STATE.ending, number)
    if t.declared.sides.may_be_together:
        t.do(turn_order.require_result)
    t.add(EndGame())
