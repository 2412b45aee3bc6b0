"""A script marks random places and links, and notes what each operation gives. networkx checks it."""

import itertools
import random

import networkx as nx
import pytest

from sim.engine.engine import Mode
from tests.boards.scripts import Table, write
from tests.helpers import extended

HEX_STEPS = [(1, 0), (0, 1), (-1, 1)]


def name(spot):
    return f"{chr(ord('a') + spot[0])}{spot[1] + 1}"


def grid(width, height, steps, has=lambda x, y: True):
    spots = {own for own in itertools.product(range(width), range(height)) if has(*own)}
    graph = nx.Graph(
        (name(own), name(to))
        for own in spots
        for dx, dy in steps
        if (to := (own[0] + dx, own[1] + dy)) in spots
    )
    nx.set_node_attributes(graph, {name(own): own for own in spots}, "spot")
    return graph


def track(graph):
    return nx.relabel_nodes(graph, lambda number: f"space {number + 1}")


BOARDS = {
    "squares=(5, 4)": grid(5, 4, [(1, 0), (0, 1)]),
    "squares=(8, 8)": grid(8, 8, [(1, 0), (0, 1)]),
    "squares=(7, 9), diagonals=True": grid(7, 9, [(1, 0), (0, 1), (1, 1), (-1, 1)]),
    "squares=(1, 6)": grid(1, 6, [(0, 1)]),
    "hexes=(7, 7)": grid(7, 7, HEX_STEPS),
    "hexes=(12, 11)": grid(12, 11, HEX_STEPS),
    "hexes=3": grid(5, 5, HEX_STEPS, lambda x, y: 2 <= x + y <= 6),
    "track=9": track(nx.path_graph(9)),
    "track=12, loops=True": track(nx.cycle_graph(12)),
}
COMPILED = [extended(own, Mode.CHECKED) for own in ("squares=(8, 8)", "hexes=(7, 7)", "hexes=(12, 11)")]

ON_PLACES = """
board = Board({form})
is_open, is_near, is_beside, in_reach, in_region = (Counter(False, on="board") for _ in range(5))
cost, kind, on_path, region_number, part_number = (Counter(on="board") for _ in range(5))
start, goal, steps, open_steps, price = (Counter(None) for _ in range(5))
is_joined, row = Counter(False), Counter()
"""
ASKING_OF_PLACES = """
board = game.board
for place in board:
    place.is_open, place.cost, place.kind = game.roll(10) > 3, game.roll(4) - 1, game.roll(3) - 1
start = game.start = game.pick(board)
goal = game.goal = game.pick(board)
by = board.where(is_open=True)
game.steps, game.open_steps = board.distance(start, goal), board.distance(start, goal, by=by)
game.price = board.distance(start, goal, by=by, cost=lambda place: place.cost)
game.is_joined, game.row = board.connects(start, goal, by=by), board.longest_row(by)
for number, place in enumerate(board.path(start, goal, by=by, cost=lambda place: place.cost), 1):
    place.on_path = number
for place in start.neighbours:
    place.is_beside = True
for place in board.reach(start, 2):
    place.is_near = True
for place in board.reach(start, 4, by=by, cost=lambda place: place.cost):
    place.in_reach = True
for place in board.region(start, by=by):
    place.in_region = True
for number, region in enumerate(board.regions("kind"), 1):
    for place in region:
        place.region_number = number
for number, region in enumerate(board.regions(by), 1):
    for place in region:
        place.part_number = number
"""


def groups(numbers):
    return {
        frozenset(n for n, own in numbers.items() if own == number) for number in set(numbers.values()) - {0}
    }


def components(graph):
    return set(map(frozenset, nx.connected_components(graph)))


def longest_row(graph, chosen, steps):
    spots = {graph.nodes[own]["spot"] for own in chosen}
    runs = (
        itertools.takewhile(spots.__contains__, ((x + n * dx, y + n * dy) for n in range(20)))
        for x, y in spots
        for dx, dy in steps
    )
    return max((len(list(run)) for run in runs), default=0)


@pytest.mark.parametrize(("form", "mode"), [*((own, Mode.PYTHON) for own in BOARDS), *COMPILED])
def test_ways_and_regions_among_places(form, mode, tmp_path):
    graph, table = (
        BOARDS[form],
        Table(write(tmp_path, ON_PLACES.format(form=form), ASKING_OF_PLACES), mode=mode),
    )
    joined = set()
    for game in range(25 if mode == Mode.PYTHON else 300):
        table.begin(game)
        start, goal, by, cost, kind = (
            table["start"],
            table["goal"],
            table.marked("is_open"),
            table["cost"],
            table["kind"],
        )
        assert table.marked("is_beside") == set(graph[start])
        assert table["steps"] == nx.shortest_path_length(graph, start, goal)
        assert table.marked("is_near") == set(nx.ego_graph(graph, start, 2)) - {start}

        passable = graph.subgraph(by | {start, goal}).to_directed()
        assert table["open_steps"] == nx.single_source_shortest_path_length(passable, start).get(goal)
        prices = nx.single_source_dijkstra_path_length(
            passable, start, weight=lambda _, to, __, cost=cost: cost[to]
        )
        assert table["price"] == prices.get(goal)
        path = sorted(table.marked("on_path"), key=table["on_path"].get)
        assert nx.is_path(passable, [start, *path]) and sum(cost[own] for own in path) == prices.get(goal, 0)
        assert path[-1:] == [goal] * (goal in prices and goal != start)
        within = nx.single_source_dijkstra_path_length(
            graph.subgraph(by | {start}).to_directed(), start, 4, lambda _, to, __, cost=cost: cost[to]
        )
        assert table.marked("in_reach") == within.keys() - {start}

        parts = components(graph.subgraph(by))
        assert groups(table["part_number"]) == parts
        assert table.marked("in_region") == next((own for own in parts if start in own), set())
        assert table["is_joined"] == any({start, goal} <= own for own in parts)
        alike = (components(graph.subgraph(n for n in graph if kind[n] == own)) for own in (1, 2))
        assert groups(table["region_number"]) == set().union(*alike)
        if not form.startswith("track"):
            assert table["row"] == longest_row(graph, by, HEX_STEPS + [(1, 1)] * form.startswith("squares"))
        joined.add(table["is_joined"])
    assert joined == {True, False}


ON_A_MAP = """
map = Board(links="roads")
mine = Zone()
way = Zone()
in_reach, in_region = Counter(False, on="map"), Counter(False, on="map")
start, goal, steps, price = (Counter(None) for _ in range(4))
is_joined, line, way_length, path_length = Counter(False), Counter(), Counter(), Counter()
"""
ASKING_OF_LINKS = """
for road in game.box:
    if game.roll(5) > 2:
        road.move_to(game.mine)
start = game.start = game.pick(game.map)
goal = game.goal = game.pick(game.map)
length = lambda road: road.length
game.steps = game.map.distance(start, goal)
game.price = game.map.distance(start, goal, by=game.mine, cost=length)
game.is_joined = game.map.connects(start, goal, by=game.mine)
game.line = game.map.longest_line(game.mine, cost=length)
game.way_length = game.map.links_to(start, goal, by=game.mine, cost=length).sum("length")
game.path_length = len(game.map.path(start, goal, by=game.mine))
for place in game.map.reach(start, 5, by=game.mine, cost=length):
    place.in_reach = True
for place in game.map.region(start, by=game.mine):
    place.in_region = True
"""


def longest_line(graph):
    """A set of links is one line if it is connected, and has two odd ends at most."""
    sets = (
        own for size in range(1, len(graph.edges) + 1) for own in itertools.combinations(graph.edges, size)
    )
    lines = (graph.edge_subgraph(own) for own in sets)
    return max((own.size("length") for own in lines if nx.has_eulerian_path(own)), default=0)


@pytest.mark.parametrize(
    ("seed", "mode"), [(1, Mode.PYTHON), (2, Mode.PYTHON), (3, Mode.PYTHON), extended(4, Mode.CHECKED)]
)
def test_ways_and_lines_along_links(seed, mode, tmp_path):
    luck = random.Random(seed)
    roads = {f"Road {n}": (*luck.sample("PQRSTUVW", 2), luck.randint(1, 4)) for n in range(11)}
    sheet = "name,from,to,length\n" + "".join(
        f"{road},{a},{b},{length}\n" for road, (a, b, length) in roads.items()
    )
    table, whole = (
        Table(write(tmp_path, ON_A_MAP, ASKING_OF_LINKS, {"roads": sheet}), mode=mode),
        nx.MultiGraph(),
    )
    whole.add_edges_from((a, b, road, {"length": length}) for road, (a, b, length) in roads.items())
    for game in range(8 if mode == Mode.PYTHON else 100):
        start, goal, mine = table.begin(game)["start"], table["goal"], nx.create_empty_copy(whole)
        mine.add_edges_from(own for own in whole.edges(keys=True, data=True) if own[2] in table.cards("mine"))
        prices = nx.single_source_dijkstra_path_length(mine, start, weight="length")
        assert table["steps"] == nx.single_source_shortest_path_length(whole, start).get(goal)
        assert (table["price"], table["way_length"], table["is_joined"]) == (
            prices.get(goal),
            prices.get(goal, 0),
            goal in prices,
        )
        assert table["path_length"] == nx.single_source_shortest_path_length(mine, start).get(goal, 0)
        assert table.marked("in_reach") == {own for own, price in prices.items() if price <= 5} - {start}
        assert table.marked("in_region") == prices.keys()
        assert table["line"] == longest_line(mine)


def images(cells, is_hex, flips):
    """Each way that a shape can lie, by the turns of the plane that keep neighbours neighbours."""
    steps = (
        [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)] if is_hex else [(1, 0), (0, 1), (-1, 0), (0, -1)]
    )
    for first, way in itertools.product(range(len(steps)), (1, -1)[: 1 + flips]):
        (ax, ay), (bx, by) = steps[first], steps[(first + way) % len(steps)]
        yield [(x * ax + y * bx, x * ay + y * by, sign) for x, y, sign in cells]


@pytest.mark.parametrize("form", ["squares=(5, 4)", "hexes=3"])
@pytest.mark.parametrize(
    ("shape", "flips"),
    [("X", False), ("XX", False), ("AB", False), ("XXX/X..", False), ("XX./.XX", True), ("AB/C.", True)],
)
def test_a_shape_is_offered_once_wherever_it_fits(form, shape, flips, tmp_path):
    body = f"""
    for place in game.board:
        place.is_taken = game.roll(4) == 1
    me.choose("lay", game.board.placements(game.cards["Tile"].shape, flips={flips}))
    """
    components = f'board = Board({form})\nis_taken = Counter(False, on="board")'
    table = Table(write(tmp_path, components, body, f"name,shape\nTile,{shape}\nOther,XX\n"))
    cells = [
        (x, y, sign) for y, row in enumerate(shape.split("/")) for x, sign in enumerate(row) if sign != "."
    ]
    for game in range(4):
        free = {
            own["spot"]
            for n, own in BOARDS[form].nodes.items()
            if n not in table.begin(game).marked("is_taken")
        }
        expected = {
            frozenset((name((x + dx, y + dy)), sign) for dx, dy, sign in image)
            for image in images(cells, form.startswith("hexes"), flips)
            for x, y in itertools.product(range(-3, 8), repeat=2)
            if all((x + dx, y + dy) in free for dx, dy, _ in image)
        }
        options = [own.strip("()").split(", ") for own in table.scene().options()]
        offered = [frozenset(zip(own, (sign for *_, sign in cells), strict=True)) for own in options]
        assert len(offered) == len(expected) and set(offered) == expected
