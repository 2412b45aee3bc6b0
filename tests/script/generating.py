"""Writes random scripts that are valid, always end, and may decide anywhere."""

import random
from typing import ClassVar

KINDS = ("number", "flag", "items", "pair", "maybe", "real")
VARIABLES = {"number": "abc", "flag": "f", "items": ("xs", "ys"), "pair": "t", "maybe": "m", "real": "r"}
START = "b, c, f, xs, ys, t, m, r = 1, 2, False, list(given), [3, 1], (a, 4), None, 0.5"
# In braces stands the kind of a further expression. The first two of each kind have none.
FORMS = {
    "number": [
        *("{digit}", "game.marker", "({number} + {number})", "({number} - {number})", "(-{number})"),
        *("({number} * {number} % 17)", "({number} // 3)", "({number} if {test} else {number})"),
        *("{player}.choose('bid', range({number} % 3 + 1))", "{player}.choose('take', [7, *{items}])"),
        *("{player}.choose('one', [{number}, {number}])", "game.roll(4)", "show(game, {number})"),
        *("len({items})", "sum({items})", "max({items}, default={number})", "min({number}, {number})"),
        *("sum({number} for a in {loop} if {test})", "({maybe} or {number})", "({number} and {number})"),
        *("{pair}[{number} % 2]", "({items} + [5])[-1]", "int({flag})", "({flag} + {flag})", "round({real})"),
        *("(xs.pop() if xs else 0)", "{items}.count({number})", "bump(game)", "{player}.score", "{walrus}"),
        *("next((b for b in {items} if {test}), {number})", "max([0, *{items}], key=lambda c: {number})"),
    ],
    "flag": [
        *("True", "False", "({number} < {number})", "({number} <= {number} < {number})", "(not {test})"),
        *("({flag} and {flag})", "({flag} or {flag})", "({number} in {items})", "(m is None)"),
        *("{player}.choose('ask', [True, False])", "any({test} for b in {loop})", "({pair} < {pair})"),
        *(
            "all({test} for c in {items})",
            "({items} == {items})",
            "({maybe} == {maybe})",
            "({real} > {number})",
        ),
        "({number} not in ({number}, {number}))",
    ],
    "items": [
        *("[]", "[2, 0, 2]", "[{number}, {number}]", "[{number} for a in {loop} if {test}][:4]"),
        *("[{number} for a in range(2) for _ in {loop}][:4]", "({items} + {items})[:4]", "sorted({items})"),
        *("{items}[{number}:]", "list(reversed({items}))", "({items} if {test} else {items})"),
        *("({items} or {items})", "list({player}.choose_several('some', {items}, fewest=1, most=2))"),
        *("game.choose_together('all', range(2))", "sorted({items}, key=lambda a: a % 3, reverse=True)"),
    ],
    "pair": [
        *(
            "(1, 2)",
            "(0, -3)",
            "({number}, {number})",
            "divmod({number}, 3)",
            "({pair} if {test} else {pair})",
        ),
        "{player}.choose('place', [{pair}, {pair}])",
    ],
    "maybe": [
        *("None", "0", "{number}", "{player}.choose('may', [1, *{items}], optional={flag})"),
        "({maybe} if {test} else {maybe})",
    ],
    "real": ["0.25", "1.5", "({number} / 4)", "({real} + {number})", "({real} if {test} else {number})"],
    "test": ["f", "a", "{flag}", "{flag}", "{number}", "{items}", "{maybe}", "({test} and {test} or {test})"],
    "player": ["game.players[0]", "game.players[2]", "game.players[{number} % 3]", "{player}.next"],
    "loop": ["range(2)", "(4, 1)", "{items}[:3]", "range({number} % 4)", "range(2, {number} % 3, -1)"],
}
SIMPLE = [
    *["c = {player}.choose('step', range(3))"] * 3,
    *("a = {number} % 50", "b += {number} % 9", "a, b = b, {number} % 50", "b, c = {pair}", "f = {flag}"),
    *(
        "xs = list({items})",
        "ys = {items}[:4]",
        "t = {pair}",
        "m = {maybe}",
        "r = {real}",
        "show(game, {number})",
    ),
    *("xs.append({number})", "ys += {items}[:1]", "{player}.score += {number} % 7", "xs, ys = ys[:], xs[:]"),
    *("if ys: ys[game.marker % len(ys)] += bump(game) + {digit}", "game.marker += {number} % 3"),
]
SHOW_ALL = "show(game, a + 2 * b + 3 * c + f + sum(xs) - len(ys) + t[0] - t[1] + (m or 9) + int(4 * r))"
BUMP = """

def bump(game):
    game.marker += 1
    return game.marker % 5
"""


class Writer:
    """Writes the function `name` and its helpers, which call each other until `depth` runs out."""

    prelude, variables, forms, simple, start, show_all = BUMP, VARIABLES, FORMS, SIMPLE, START, SHOW_ALL
    results = KINDS
    shown: ClassVar = {"items": "sum(xs)", "pair": "t[0] - t[1]", "maybe": "m or 9", "real": "int(4 * r)"}
    # What the first function gives a helper, and what a helper gives another.
    first_given, given = "[1, 2]", "{items}[:3]"
    loop_heads = (
        "a in {loop}",
        "b, c in enumerate({loop})",
        "a, b in zip(ys, {loop})",
        "c in (a for a in {loop})",
    )
    matches = (("{number} % 3", "0", "1 | 2 if {test}", "_"), ("t if {test} else None", "(_, 4)", "None"))

    def __init__(self, seed, name, size):
        self.random, self.name, self.size = random.Random(seed), name, size
        self.helpers = {f"{name}_{number}": self.random.choice(self.results) for number in range(size)}
        self.loops = 0

    def source(self):
        lines = [f"def {self.name}(game):"]
        for helper, kind in self.helpers.items():
            lines += [f"    {self.variables[kind][0]} = {helper}(game, 1, game.roll(5), {self.first_given})"]
            lines += [f"    show(game, {self.shown.get(kind, self.variables[kind][0])})"]
        for helper, kind in self.helpers.items():
            body = [
                self.start,
                *self.block(self.size, kind, False),
                self.show_all,
                self.fill(f"return {{{kind}}}"),
            ]
            lines += [f"def {helper}(game, depth, a, given):", *_indented(body)]
        return "\n\n" + "\n".join(lines) + "\n"

    def fill(self, form, depth=2, may_assign=True):
        # Python allows no `:=` in parts of a comprehension, and one in a lambda would be the lambda's own.
        may_assign &= " for " not in form and "lambda" not in form
        start, *others = form.split("{")
        for kind, rest in (other.split("}") for other in others):
            start += self.expression(kind, depth, may_assign) + rest
        return start

    def expression(self, kind, depth, may_assign):
        if kind == "digit" or (kind == "walrus" and not may_assign):
            return str(self.random.randrange(6))
        if kind == "walrus":
            return self.fill("(c := {number} % 9)", depth)
        if depth <= 0 or self.random.random() < 0.15:
            return self.fill(
                self.random.choice([*self.forms[kind][:2], *tuple(self.variables.get(kind, ())) * 2])
            )
        form = self.random.choice(self.forms[kind][2:])
        helpers = [helper for helper, result in self.helpers.items() if result == kind]
        if helpers and self.random.random() < 0.2:
            call = f"{self.random.choice(helpers)}(game, depth - 1, {{number}} % 50, {self.given})"
            form = f"({call} if depth else {self.forms[kind][1]})"
        return self.fill(form, depth - 1, may_assign)

    def block(self, depth, result, is_in_loop):
        count = self.random.randint(1, self.size)
        return [line for _ in range(count) for line in self.statement(depth, result, is_in_loop)]

    def statement(self, depth, result, is_in_loop):
        def inner(is_in_loop=is_in_loop):
            lines = self.block(depth - 1, result, is_in_loop)
            exits = [f"return {{{result}}}", *["break", "continue"] * 2 * is_in_loop]
            return _indented([*lines, *[self.fill(self.random.choice(exits))] * (self.random.random() < 0.3)])

        kind = self.random.choice(["simple", "if", "if", "for", "while", "match"]) if depth else "simple"
        if kind == "simple":
            return [self.fill(self.random.choice(self.simple))]
        if kind == "match":
            subject, *patterns = self.random.choice(self.matches)
            cases = [line for pattern in patterns for line in [self.fill(f"case {pattern}:"), *inner()]]
            return [self.fill(f"match {subject}:"), *_indented(cases)]
        if kind == "if":
            lines = [self.fill("if {test}:"), *inner()]
        elif kind == "for":
            lines = [self.fill(f"for {self.random.choice(self.loop_heads)}:"), *inner(True)]
        else:
            self.loops += 1
            rounds = f"rounds{self.loops}"
            head = self.fill(f"while ({rounds} := {rounds} + 1) < 3 and {{test}}:")
            lines = [f"{rounds} = 0", head, *inner(True)]
        return [*lines, "else:", *inner()] if self.random.random() < 0.4 else lines


def _indented(lines):
    return [f"    {line}" for line in lines]


def generated(seeds, size, writer=Writer):
    """The source of a game for each seed, and the names of their functions."""
    names = [f"game{seed}" for seed in seeds]
    return writer.prelude + "".join(writer(seed, f"game{seed}", size).source() for seed in seeds), names
