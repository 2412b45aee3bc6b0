"""Writes random scripts in which nested lists, sets, dicts, records and the like go by several names.

No list of rows or of units is ever empty, and nothing depends on the order of a set.
"""

from typing import ClassVar

from tests.script.generating import BUMP, FORMS, SHOW_ALL, SIMPLE, START, VARIABLES, Writer

PRELUDE = """

class Spot(NamedTuple):
    x: int
    y: int


@dataclass
class Unit:
    health: int
    loot: list = field(default_factory=list)

    def hurt(self, damage):
        self.health = (self.health - damage) % 9
        return self.health


def double(number):
    return 2 * number


def halve(number):
    return number // 2


def same(value):
    return value


def pushed(items, item):
    if len(items) > 3:
        del items[0]
    items.append(item)
    return items


def put(table, key, value):
    table[key % 4] = value
    return table


def weight(numbers):
    return sum(place * number for place, number in enumerate(numbers, 1)) % 101


def worth(move):
    match move:
        case ("bid", number):
            return number
        case ("go", Spot(x, y), *others):
            return x - y + len(others)
    return len(move)


def digest(rows, rates, seen, table, counts, units, path):
    parts = [weight(map(weight, rows)), int(4 * sum(rates)), weight(sorted(seen)), weight(path)]
    parts += [weight(key + weight(own) for key, own in table.items()), weight(counts.elements())]
    # A case that no move ever fits would be taken for a misspelling.
    parts += [worth(("bid", 1)), worth(("go", Spot(1, 2)))]
    return weight([*parts, *(unit.health + weight(unit.loot) for unit in units)])
"""
NEW_VARIABLES = {
    "rows": ("rows", "grid"),
    "rates": ("rates",),
    "set": ("seen", "odd"),
    "table": ("table",),
    "counts": ("counts",),
    "unit": ("unit",),
    "units": ("units",),
    "spot": ("spot",),
    "path": ("path", "trail"),
    "change": ("change",),
    "move": ("move",),
    "word": ("word",),
}
NEW_START = (
    "rows = [xs, ys]; grid = [[0], given]; rates = [0.5, 1.5]; seen = set(); odd = {1, 3}; table = {2: ys}; "
    "counts = collections.Counter(); units = [unit := Unit(a, given)]; spot = Spot(0, 1); path = trail = (); "
    "change = double; move = ('pass',); word = 'Gold'"
)
OWN_FORMS = {
    "rows": [
        *("[[1], []]", "([[2] * 2] * 2)", "[{items}, {items}]", "pushed({rows}, {items})", "{rows}[::-1]"),
        *("[list(b) for b in {rows}]", "({rows} + {rows})[:3]", "sorted({rows})", "[[], *{table}.values()]"),
        *("([list(b) for b in zip(*{rows})][:3] or {rows})", "[{items} for _ in range(2)]"),
        "[[0], *map(list, itertools.combinations({items}[:3], {number} % 3))]",
    ],
    "rates": [
        *("[0.25]", "[1.5, 0.5]", "[{real}, {real}]", "[b / 4 for b in {loop}]", "pushed({rates}, {real})"),
        "sorted({rates})",
    ],
    "set": [
        *("set()", "set([2, 4])", "set({items})", "({set} | {set})", "({set} & {set})", "({set} - {set})"),
        *("({set} ^ {set})", "set({table})", "{set}.copy()"),
    ],
    "table": [
        *("dict()", "dict([(1, [2])])", "put({table}, {number}, {items})", "({table} | {table})"),
        *("dict(enumerate({rows}))", "{table}.copy()", "dict.fromkeys({loop}, {items})"),
    ],
    "counts": [
        *("collections.Counter()", "collections.Counter([1, 1, 2])", "collections.Counter({items}[:3])"),
        *("({counts} | {counts})", "({counts} - {counts})", "put({counts}, {number}, {digit})"),
    ],
    "unit": [
        *("Unit(1)", "Unit(2, [3])", "Unit({number}, {items})", "{units}[-1]", "game.pick({units})"),
        *("{player}.choose('unit', {units})", "replace({unit}, health={number})"),
        "max({units}, key=lambda b: b.health)",
    ],
    "units": [
        "[Unit(1)]",
        "[Unit(0), Unit(0)]",
        "[{unit}, {unit}]",
        "pushed({units}, {unit})",
        "{units}[:2]",
    ],
    "spot": [
        *("Spot(1, 2)", "Spot(y=0, x=3)", "Spot(*{pair})", "{spot}._replace(y={number})"),
        *("{player}.choose('spot', [{spot}, {spot}])", "min({spot}, {spot})"),
    ],
    "path": [
        *("()", "tuple([1])", "tuple({items}[:3])", "({path} + {pair})[-3:]", "(*{path}[:2], {number})"),
        "{player}.choose('path', [tuple({path}), tuple({path})])",
    ],
    "change": [
        "double",
        "halve",
        "[double, halve][{number} % 2]",
        "{player}.choose('how', [{change}, halve])",
    ],
    "move": [
        *("('pass',)", "('bid', 1)", "('bid', {number})", "('go', {spot}, {word})"),
        "{player}.choose('move', [{move}, {move}, ('pass',)])",
    ],
    "word": ["'Moat'", "'a b'", "game.pick(game.box).text", "{word}.lower()", "{word}.split()[-1]"],
}
FURTHER_FORMS = {
    "number": [
        *("weight(map(weight, {rows}))", "len({set})", "min({set}, default=0)", "weight({table})"),
        *("{counts}[{number}]", "{counts}.total()", "{unit}.health", "{unit}.hurt({number})", "{spot}.y"),
        *("weight({path})", "{change}({number})", "worth({move})", "len({word})", "{word}.count('o')"),
        "int(4 * sum({rates}))",
    ],
    "flag": [
        *("({rows} == {rows})", "({rows} < {rows})", "({items} in {rows})", "({items} is {items})"),
        *("({set} <= {set})", "({number} in {set})", "({table} == {table})", "({counts} <= {counts})"),
        *("({unit} is {unit})", "({unit} in {units})", "({path} < {path})", "({spot} == {pair})"),
        "({change} == {change})",
    ],
    "items": [
        *("{rows}[0]", "{rows}[-1]", "{unit}.loot", "{table}.get({number} % 4, {items})", "sorted({set})"),
        *("{table}.setdefault({number} % 4, {items})", "{table}.pop({number} % 4, {items})"),
        *("pushed({items}, {number})", "{player}.choose('row', {rows})", "max({rows})", "same({items})"),
    ],
    "real": ["max({rates}, default=0.75)"],
    "test": ["{set}", "{table}", "{path}", "{rates}"],
}
CHANGES = [
    *(f"{name} = {{{kind}}}" for kind, names in NEW_VARIABLES.items() for name in names),
    *("xs = {items}", "xs, rows[0] = rows[0], xs", "rows, grid = grid, rows", "{rows}[-1] = {items}"),
    *("{rows}.reverse()", "{rows}[0] += [{number}]", "{items}.append({number})", "{rates}.clear()"),
    *("rates += {rates}[:1]", "{set}.add({number} % 5)", "{set}.discard({number} % 5)", "seen |= {set}"),
    *("odd -= {set}", "{table}[{number} % 4] = {items}", "{table}.update({table})", "counts += {counts}"),
    *("{counts}[{number} % 4] += 1", "{unit}.loot = {items}", "{unit}.health += {number} % 5"),
    *("{units}.sort(key=lambda b: b.health)", "path += ({number},)", "b, c = {spot}", "xs, *_ = {rows}"),
]
DIGEST = "digest(rows + grid, rates, seen ^ odd, table, counts, [unit, *units], path + trail)"


def _with_passing_on(kind, forms):
    return [*forms, f"same({{{kind}}})", f"({{{kind}}} if {{test}} else {{{kind}}})"]


class TypesWriter(Writer):
    prelude, start = BUMP + PRELUDE, f"{START}; {NEW_START}"
    variables = VARIABLES | NEW_VARIABLES
    forms = (
        FORMS
        | {kind: [*FORMS[kind], *forms * 2] for kind, forms in FURTHER_FORMS.items()}
        | {kind: _with_passing_on(kind, forms) for kind, forms in OWN_FORMS.items()}
    )
    simple: ClassVar = [*SIMPLE[:6], *CHANGES]
    show_all = f"{SHOW_ALL}; show(game, {DIGEST} + spot.x + change(3) + worth(move) + len(word))"
    results = ("rows", "set", "table", "unit", "items", "path")
    shown: ClassVar = {
        "rows": "weight(map(weight, rows))",
        "set": "sum(seen)",
        "table": "weight(table)",
        "unit": "unit.health + weight(unit.loot)",
        "items": "weight(xs)",
        "path": "weight(path)",
    }
    given = "{items}"
    loop_heads = (
        *("ys in {rows}[:3]", "unit in {units}[:2]", "a, xs in list({table}.items())[:2]", "a in {path}[:2]"),
        *("rows in (rows, grid)", "b, c in itertools.product({loop}, range(2))"),
    )
    matches = (
        ("{items}", "[]", "[b]", "[b, *ys] if {test}"),
        ("{spot}", "Spot(0, b)", "Spot(y=c) if {test}"),
        ("{rows}", "[[], *_]", "[xs, ys]", "_"),
    )
