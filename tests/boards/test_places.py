"""What lies on boards, and mistakes with them."""

import pytest

import sim
from sim.engine.engine import Mode
from sim.errors import PlayError
from sim.loading.variants import make_variant
from tests.boards.scripts import Table, write
from tests.helpers import extended

BOARD = """
board = Board(squares=(3, 3))
stone = Counter(None, on="board")
armies = Counter(on="board", per_player=True)
pile = Zone(on="board")
pawn = Counter(None, per_player=True)
stands = Counter(None, per_card=True)
team = Zone(per_player=True)
answer = Counter(None, shape=4)
"""
CARDS = "name,copies\nScout,2\nKnight,2\n"
FILLING = """
board = game.board
board["a1"].stone, board[1, 0].stone = me, rival
me.armies["c1"] = rival.armies[2, 0] = rival.armies[board[0, 1]] = 2
game.box["Scout"].move_to(board.centre.pile)
me.pawn = board["c2"]
knight = game.box["Knight"]
knight.move_to(rival.team)
knight.stands = board["a3"]
board["b3"].stone = me
board["b3"].stone = None
"""


def options_after(folder, line, mode=Mode.PYTHON, components=BOARD, filling=FILLING):
    return (
        Table(
            write(folder, components, f"{filling}\nme.choose('it', {line}, optional=True)", CARDS), mode=mode
        )
        .scene()
        .options()[:-1]
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("board.empty", "b3 c3"),
        ("board.filled", "a1 b1 c1 a2 b2 c2 a3"),
        ("board.held_by(me)", "a1 c1 c2"),
        ("board.held_by(rival)", "b1 c1 a2 a3"),
        ("board.where(stone=(me, rival), y=0)", "a1 b1"),
        ("board.top + board.right", "a1 b1 c1 c2 c3"),
        ("board.columns[1] + board.rows[2][:1]", "b1 b2 b3 a3"),
        ("[board.centre.pile.top.place, me.pawn.step(-1, 1)]", "b2 b3"),
        ("[place for step in board.directions if (place := me.pawn.step(step))]", "c3 b2 c1"),
        ("[place for place in board if place == 'c3' or board.at(place.x - 2, place.y + 2)]", "c1 c3"),
    ],
)
def test_a_set_of_places(line, expected, tmp_path):
    assert options_after(tmp_path, line) == expected.split()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('board.majority("c1", "armies")', ["seat 1", "seat 2"]),
        ('board.majority(["c1", "a2"], "armies")', ["seat 2"]),
        ('board.majority("c3", "armies") + board.majority(board.left, "stone")', ["seat 1"]),
        ('[len(group) * 10 + group[0].seat for group in board.ranking(board, "armies")]', ["11", "10"]),
        ('[len(group) for group in board.ranking("c1", "armies")]', ["2"]),
    ],
)
def test_majorities(line, expected, tmp_path):
    assert options_after(tmp_path, line) == expected


@pytest.mark.parametrize("mode", [Mode.PYTHON, extended(Mode.CHECKED)])
def test_a_set_of_places_is_a_list_like_any_other(mode, tmp_path):
    filling = """
places = game.board.empty
first, other = places.pop(70), list(places)
places.append(first)
"""
    components = "board = Board(squares=(9, 9))"
    line = "[places[-1], other[70], sorted(other, key=lambda own: -own.y)[0], *game.board.empty[:1]]"
    assert options_after(tmp_path, line, mode, components, filling) == ["h8", "i8", "a9", "a1"]


def test_a_board_grows_from_its_centre_and_within_its_size(tmp_path):
    components = 'land = Board(squares=(3, 2), grows=True)\ntile = Counter(False, on="land")'
    assert options_after(tmp_path, "game.land.empty", components=components, filling="") == ["c2"]
    filling = (
        'game.land["c2"].tile = game.land["d2"].tile = game.land["e2"].tile = game.land["c1"].tile = True'
    )
    assert options_after(tmp_path, "game.land.empty", components=components, filling=filling) == ["d1", "e1"]


def test_a_track_ends_or_loops(tmp_path):
    line = "[own for steps in (-1, 2, 6) if (own := game.road[0].step(steps))]"
    assert options_after(tmp_path, line, components="road = Board(track=5)", filling="") == ["space 3"]
    looping = options_after(tmp_path, line, components="road = Board(track=5, loops=True)", filling="")
    assert looping == ["space 5", "space 3", "space 2"]


def test_a_sheet_gives_a_grid_its_places_and_their_columns(tmp_path):
    sheets = {"land": "x,y,terrain\n0,0,wood\n1,0,wood\n2,1,lake\n0,1,wood\n"}
    body = 'me.choose("it", game.land.regions("terrain")[0] + game.land.where(terrain="lake"))'
    table = Table(write(tmp_path, 'land = Board(hexes=(3, 2), places="land")', body, sheets))
    assert table.scene().options() == ["a1", "b1", "a2", "c2"]


def test_a_boards_size_can_be_swept(tmp_path):
    run = sim.run(
        "hex", sweep={"size": [2, 3]}, games=20, seed=1, jit=False, out=tmp_path / "run", report=False
    )
    lengths = run.games().groupby("variant", observed=True)["length"].max().tolist()
    assert lengths[1] == 4 and 4 < lengths[2] <= 9 < lengths[0]


def test_a_plan_and_an_agent_name_places(tmp_path):
    (tmp_path / "corner.plan").write_text("place: b2, a1\n")
    for agent in (str(tmp_path / "corner.plan"), "prefers:order=[b2,a1]"):
        table = Table("hex", {"size": 3}, agents=agent)
        for _ in range(2):
            table.simulator.advance(table.simulator.decide())
        assert {name: seat for name, seat in table["stone"].items() if seat is not None} == {"b2": 0, "a1": 1}


@pytest.mark.parametrize(
    ("components", "body", "message"),
    [
        ("board = Board()", "", "needs one of squares"),
        ("board = Board(squares=5)", "", "needs one of squares"),
        ("board = Board(squares=(40, 40))", "", "needs 1,600 places; the limit is 1,023"),
        ("board = Board(track='lenght')", "", "Unknown rule 'lenght' for the size of board"),
        ("board = Board(links='roads')", "", "needs the sheet roads"),
        ("board = Board(track=3)\nstone = Counter(on='bord')", "", "Did you mean 'board'"),
        (BOARD, "game.board['d9'].stone = me", "Unknown place 'd9' on board"),
        (BOARD, "game.board.centre.armies += 1", r"Write player.armies\[place\]"),
        (BOARD, "game.board.centre.stoen = me", "Did you mean 'stone'"),
        (BOARD, "game.board.majority('a1')", "that can be: stone, armies"),
        (BOARD, "game.board.placements('X?')", "is no shape"),
        (BOARD, "game.board.longest_line(game.board.top)", "use longest_row"),
        (BOARD, "game.board.distance((0, 0), 'a1')", r"Write game.board\[x, y\]"),
    ],
)
def test_a_mistake_is_refused_with_its_cure(components, body, message, tmp_path):
    with pytest.raises((sim.InputError, PlayError), match=message):
        make_variant(write(tmp_path, components, body, CARDS))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("game.board[3, game.roll(1)].stone = me", r"no place \(3, 1\)"),
        ("game.board['a1'].step(-1, 0).stone = me", "is None"),
        ("game.board.distance('a1', 'c3', cost=lambda place: -1)", "not -1"),
    ],
)
def test_a_mistake_in_play_names_its_line(body, message, tmp_path):
    with pytest.raises(PlayError, match=rf"(?s)small.py, line \d+.*{message}"):
        sim.run(write(tmp_path, BOARD, body, CARDS), games=1, jit=False, out=tmp_path / "run", report=False)


def test_a_terrain_fills_a_place_and_leaves_it_unheld(tmp_path):
    components = """
    land = Board(track=4)
    terrain, flag = Counter("", on="land"), Counter(None, on="land")
    pawn = Counter(None, per_player=True)
    """
    body = """
    game.land[0].terrain, game.land[1].flag, me.pawn = "wood", rival, game.land[3]
    me.choose("go", [place for place in game.land.unheld if place.distance(me.pawn) <= 3])
    """
    assert Table(write(tmp_path, components, body)).scene().options() == ["space 1", "space 3"]
