"""The game's methods for turns, chance and the end."""

from sim.model.game import STALLED
from sim.script.runtime.basics import Event
from sim.script.runtime.turns import ALL_LOSE
from sim.script.translation import looping
from sim.script.translation.builder import AT, Builder
from sim.script.translation.registry import method
from sim.script.translation.source import Refusal
from sim.script.translation.specials import GAME
from sim.script.translation.steps import Loop, Return
from sim.script.translation.values import NOTHING, PLAYER, WHOLE, Kind, Value, as_picked, text, whole

FINISHED = "finished"
_FIRST_SEAT, _SIX = Value(PLAYER, "0", constant=0), whole(6)


@method(GAME)
def clockwise(t: Builder, game: Value, first: Value = _FIRST_SEAT) -> Value:
    return looping.clockwise(t, t.kept(t.a(Kind.PLAYER, first, "The first of a round")))


@method(GAME)
def turns(t: Builder, game: Value, first: Value = _FIRST_SEAT) -> Value:
    return looping.turns(t, t.kept(t.a(Kind.PLAYER, first, "The first to take a turn")))


@method(GAME)
def roll(t: Builder, game: Value, sides: Value = _SIX) -> Value:
    _uses_chance(t)
    sides = t.a(Kind.WHOLE, sides, "The number of sides")
    return t.computed(WHOLE, f"_turns.roll(_position, {sides.code}, {t.is_secret}, _rng)")


@method(GAME)
def pick(t: Builder, game: Value, options: Value) -> Value:
    _uses_chance(t)
    options = t.listed(options)
    item = t.computed_item(as_picked(options.type.item), f"_lists.random_item({options.code}, _rng)")
    if not t.context.is_agent and item.kind != Kind.UNKNOWN:
        if item.kind == Kind.CARD:
            t.do(f"_moving.pick_blindly({AT}, {item.code})")
        t.found.printed.append(item.type)
        details = f"{len(t.found.printed) - 1}, {t.packed(item)}, {t.is_secret}"
        t.do_in_plain_python(f"_note(_position, {Event.PICK:d}, {details})")
    return item


def _uses_chance(t: Builder) -> None:
    """An agent has a stream of its own, so its dice change nothing."""
    if not t.context.is_agent:
        t.change("draws at random")


@method(GAME)
def end(t: Builder, game: Value, ending: Value = NOTHING, winner: Value = NOTHING) -> None:
    t.will_pause("ends the game")
    if winner.kind == Kind.PLAYER:
        with t.when(t.truth(winner)):
            t.do(f"_position.named_winners = 1 << {winner.code}")
    elif winner.kind != Kind.NONE:

        def name(player: Value, _: Loop) -> None:
            t.do(f"_position.named_winners |= 1 << {t.a(Kind.PLAYER, player, 'A winner').code}")

        looping.iterate(t, winner, Loop(t.line), name)
    _finish(t, ending, FINISHED)


@method(GAME)
def win(t: Builder, game: Value, ending: Value = NOTHING) -> None:
    if not t.declared.seating.may_be_together:
        raise Refusal(
            "game.win() is for a game that all win together: declare cooperative=True. To name a winner "
            "among rivals, write game.end(winner=player)."
        )
    t.will_pause("ends the game")
    t.do("_position.named_winners = _facts.everyone")
    _finish(t, ending, "won")


@method(GAME)
def lose(t: Builder, game: Value, ending: Value = NOTHING) -> None:
    t.will_pause("ends the game")
    t.found.all_may_lose = True
    t.do(f"_position.named_winners = {ALL_LOSE}")
    _finish(t, ending, "lost")


def _finish(t: Builder, ending: Value, usual_name: str) -> None:
    ending = text(usual_name) if ending.kind == Kind.NONE else t.kept(t.present(ending))
    if ending.kind != Kind.TEXT or ending.type.columns or not all(map(str.strip, ending.type.names)):
        hint = " To name a winner, write game.end(winner=player)." if ending.kind == Kind.PLAYER else ""
        raise Refusal(
            f'A game ends with a few words on how, such as "deck empty", and not with {ending.type}.{hint}'
        )
    for words in sorted(ending.type.names):
        name_of_ending = words.strip().lower()
        if name_of_ending not in (*t.found.endings, "stalled"):
            t.found.endings.append(name_of_ending)
        number = STALLED if name_of_ending == "stalled" else t.found.endings.index(name_of_ending) + 1
        with t.when("True" if ending.is_constant else f"{ending.code} == {text(words).code}"):
            t.do(f"_state.ending = {number}")
    if t.declared.seating.may_be_together:
        t.do("_turns.require_result(_state, _rules)")
    t.steps.append(Return(None, t.line))
