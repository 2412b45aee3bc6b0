"""Programs in which lists go by several names do what Python does."""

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
    *(
        "{}, ({}, _) = SOURCE, ({}, 1)",
        "show(game, weight(SOURCE))",
        "show(game, len(SOURCE + [{}.pop() if {} else 0]))",
    ),
]
# A change to a list must show under its other names, and giving a name to another list must not.
WRITTEN = [
    "a = [1]\nb = a\nb.append(2)",
    "a = b = [1]\nb *= 2",
    "a = [1]\nb = same(a)\nb.append(2)",
    "b, a = twice(1)\nb.append(2)",
    "b = [1]\npair = (b, 2)\nb.append(2)\na = pair[0]",
    "b, a = [1], [2]\nfor _ in range(2):\n    b.append(2)\n    show(game, len(a))\n    a = b",
    "a = [1]\nb = a\nc = b\nb = []\nc.pop()",
    "a = [1, 2]\nfor n in same(a):\n    show(game, n)\n    a.clear()",
    "b = [1]\na = (b or [2]) + [b.pop()]",
    "a = [1]\nb = a or [2]\nshow(game, a is b)",
    "pair = ([1], 2)\npair[0].append(game.box[0])\na = [pair[0][0], pair[0][1] is game.box[0]]",
    "rows, grid = [[1], [2]], [[3], [4]]\nrows, grid = grid, rows\na = rows[0] + grid[1]",
    "pair = ([1], 2)\npair, a = ([5], 1), pair[0]",
    "a, rows = [], [[1], [2]]\nfor row in rows:\n    a += row\n    rows = [[3], [4]]",
    "a = [1]\nb = max(a, [], key=len)\nb.append(2)",
    "a = [1]\nfor n in a:\n    a.append(show(game, n))\n    a = [2]\n    if game.trace % 2:\n        break",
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


def count_equal_games(folder, programs):
    names = [f"case{case}" for case in range(len(programs))]
    path = write_script(folder, HELPERS + "".join(map(function, names, programs)), names)
    game, script, compared = find_game(str(path)), direct.load(path), 0
    for case, body in enumerate(programs):
        simulator = simulator_for(game, case, Mode.PYTHON)
        for number in range(4):
            try:
                expected = direct_story(script, case, number)
            except IndexError:
                continue
            assert translated_story(simulator, number) == expected, body
            compared += 1
    return compared


def test_a_written_program_does_what_python_does(tmp_path):
    programs = [f"{body}\nshow(game, weight(a))" for body in WRITTEN]
    assert count_equal_games(tmp_path, programs) == 4 * len(programs)


@pytest.mark.parametrize("seeds", [range(50), extended(range(50, 250))])
def test_a_random_program_does_what_python_does(tmp_path, seeds):
    assert count_equal_games(tmp_path, list(map(program, seeds))) > 3 * len(seeds)
