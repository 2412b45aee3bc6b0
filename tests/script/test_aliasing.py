"""Random programs in which lists go by several names do what Python does."""

import random
from textwrap import indent

import pytest

from sim.engine.engine import Mode
from sim.loading.registry import find_game
from tests.helpers import extended
from tests.script import direct
from tests.script.comparing import direct_story, function, simulator_for, translated_story, write_script

HELPERS = """

def same(items):
    return items


def twice(number):
    items = [number]
    return items, items


def weight(items):
    return sum(place * item for place, item in enumerate(items, 1))
"""
# In braces stand the names of lists.
SOURCES = [
    *("{}", "{}", "[game.roll(4)]", "[]", "list({})", "{}[:2]", "({} or {})", "same({})"),
    *("({} if game.roll(2) == 1 else {})", "max({}, {}, key=len)"),
]
LINES = [
    *["{} = SOURCE"] * 4,
    *("{}.append(game.roll(4))", "{}.append(len({}))", "{} += [7]", "{}.clear()", "{}.reverse()"),
    *("{}, {} = SOURCE, SOURCE", "{} = {} = SOURCE", "{}, {} = twice(3)", "show(game, {} is {})"),
    *("{}, ({}, _) = SOURCE, ({}, 1)", "show(game, weight(SOURCE))", "show(game, len(SOURCE + [{}.pop() if {} else 0]))"),
]
HEADS = [
    "if game.roll(2) == 1:",
    "for _ in range(2):",
    "for row in [{}, {}]:\n    show(game, weight(row))",
    "for x in SOURCE:\n    if show(game, x) % 5 < 2 or len(a + b + c) > 9:\n        break",
]


def program(seed):
    chance = random.Random(seed)

    def filled(form):
        while "SOURCE" in form:
            form = form.replace("SOURCE", chance.choice(SOURCES), 1)
        return form.format(*(chance.choice("abc") for _ in range(form.count("{}"))))

    def block(depth):
        for _ in range(chance.randint(1, 3)):
            if depth and chance.random() < 0.35:
                yield filled(chance.choice(HEADS)) + "\n" + indent("\n".join(block(depth - 1)), "    ")
            else:
                yield filled(chance.choice(LINES))

    shown = [f"show(game, weight({name}))" for name in chance.sample("abc", 2)]
    return "\n".join(["a, b, c = [2, 3], [], [4]", *block(2), *block(1), *shown])


@pytest.mark.parametrize("seeds", [range(50), extended(range(50, 250))])
def test_it_does_what_python_does(tmp_path, seeds):
    functions = "".join(function(f"case{seed}", program(seed)) for seed in seeds)
    path = write_script(tmp_path, HELPERS + functions, [f"case{seed}" for seed in seeds])
    game, script, compared = find_game(str(path)), direct.load(path), 0
    for case, seed in enumerate(seeds):
        simulator = simulator_for(game, case, Mode.PYTHON)
        for number in range(4):
            try:
                expected = direct_story(script, case, number)
            except IndexError:
                continue
            assert translated_story(simulator, number) == expected, program(seed)
            compared += 1
    assert compared > 3 * len(seeds)
