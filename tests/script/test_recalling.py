"""An agent that recalls its functions' results chooses as it does in plain Python, which calls them anew."""

import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from sim.script.compiler.ir.code import Call
from sim.script.compiler.ir.steps import CallFunction, If, walk
from sim.script.runtime import recalling
from tests.script.comparing import write_script

# Too long to be inlined.
PADDING = "".join(f"    value += (number * {n} + game.trace) % {n + 2}\n" for n in range(170))
SOURCE = f"""
def case(game):
    for _ in range(6):
        for player in game.players:
            player.score += show(game, player.choose("number", range(7)))


def worth(game, number, weight):
    value = 0
{PADDING}
    return value * weight


def with_luck(game, number):
    value = game.roll(50)
{PADDING}
    return value


def of_a_list(game, numbers):
    number, value = numbers[0], 0
{PADDING}
    return value


def choose(game, player, decision):
    scores, numbers = [], [0]
    for number in decision.numbers:
        score = 0.0
        for other in range(4):
            numbers[0] = number + other
            score += worth(game, (number + other) % 3, 0.5 + other % 2) % 7
            score += (with_luck(game, other) + of_a_list(game, numbers)) % 5
        scores.append(score)
    return scores.index(max(scores))


THINKER = ScriptAgent(name="thinker", choose=choose)
"""


@pytest.fixture(scope="module")
def variant(tmp_path_factory):
    return make_variant(
        str(write_script(tmp_path_factory.mktemp("recall"), SOURCE, ["case"])), agents="thinker"
    )


@pytest.mark.extended
def test_it_chooses_alike(variant):
    compiled, plain = (Simulator(variant, 3, mode).play(0, 3) for mode in (Mode.DEFAULT, Mode.PYTHON))
    assert compiled["score"].tolist() == plain["score"].tolist()
    assert len({tuple(scores) for scores in plain["score"].tolist()}) == 3


def test_only_a_function_without_luck_or_lists_is_recalled(variant):
    _, context = variant.game.adapter.agents._translate(variant.line_up[0].agent)
    tests = (step for step in walk(context.reached[0].steps) if isinstance(step, If))
    asking = [
        step for step in tests if isinstance(step.test, Call) and step.test.function is recalling.is_known
    ]
    calls = [own for step in asking for own in step.otherwise if isinstance(own, CallFunction)]
    assert [own.callee.function.__name__ for own in calls] == ["worth"]
