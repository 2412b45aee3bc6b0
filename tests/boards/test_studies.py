"""What studies and pictures make of boards and sheets."""

import base64
import io
import math

import numpy as np
import openpyxl
import pytest
from PIL import Image

import sim
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from sim.model.picture import Circle, Label, Polygon
from sim.model.view_text import board_lines
from sim.model.views import ONLOOKER
from sim.report.board_picture import board_picture, seat_colour
from sim.studies.balance.lopsided import lopsided_set_ups
from sim.studies.edited_inputs import _edited_cards
from tests.boards.scripts import Table, write


def view_of(path):
    simulator = Table(path).simulator
    return simulator.variant.game.witness(simulator, ONLOOKER, None).view(None)


def test_a_picture_has_each_stone_and_link_in_its_owners_colour(tmp_path):
    components = 'map = Board(links="roads")\nflag = Counter(None, on="map")\nbuilt = Zone(per_player=True)'
    body = 'game.map["B"].flag = me\ngame.box["B to C"].move_to(rival.built)'
    (board,) = (
        view_of(write(tmp_path, components, body, {"roads": "from,to\nA,B\nB,C\nC,D\n"})).areas[0].boards
    )
    shapes = board_picture(board).shapes
    towns = [(own.x, own.y) for own in shapes if isinstance(own, Circle) and own.fill != seat_colour(0)]
    (flag,) = (own for own in shapes if isinstance(own, Circle) and own.fill == seat_colour(0))
    (road,) = (own for own in shapes if isinstance(own, Polygon) and own.stroke == seat_colour(1))
    assert min(towns, key=lambda own: math.dist(own, (flag.x, flag.y))) == towns[1]
    assert np.allclose(road.points, towns[1:3])


@pytest.mark.parametrize(
    ("roads", "reading", "numbers"),
    [
        ("from,to,toll,length\nA,B,7,2\nB,C,8,3\n", "road.toll + road.length", ["2", "3"]),
        ("name,from,to,toll\nHigh,1,2,7\nLow,2,3,8\n", "road.toll", ["7", "8"]),
        ("name,from,to,toll\nHigh,1,2,7\nLow,2,3,8\n", "1", ["", ""]),
    ],
)
def test_a_link_shows_its_length_or_another_number_that_is_read_and_never_an_end(
    roads, reading, numbers, tmp_path
):
    body = f"me.score = sum({reading} for road in game.box)"
    (board,) = view_of(write(tmp_path, 'map = Board(links="roads")', body, {"roads": roads})).areas[0].boards
    assert [link.number for link in board.links] == numbers


@pytest.mark.parametrize("board", ["squares=(3, 3)", "hexes=(3, 3)"])
def test_a_cell_keeps_its_name_under_a_stone(board, tmp_path):
    components = f'field = Board({board})\nstone = Counter(None, on="field")'
    (field,) = view_of(write(tmp_path, components, 'game.field["b2"].stone = me')).areas[0].boards
    shapes = board_picture(field).shapes
    (stone,) = (own for own in shapes if isinstance(own, Circle))
    (name,) = (own for own in shapes if isinstance(own, Label) and own.text == "b2")
    assert stone.radius < math.dist((name.x, name.y), (stone.x, stone.y)) < 0.6


def test_a_cell_shows_the_number_that_the_rules_read_of_it(tmp_path):
    sheet = {"land": "x,y,terrain,strength\n0,0,jungle,3\n1,0,water,2\n2,0,rock,0\n"}
    body = 'me.score = sum(own.strength for own in game.field if own.terrain != "rock")'
    path = write(tmp_path, 'field = Board(hexes=(3, 1), places="land")', body, sheet)
    (field,) = view_of(path).areas[0].boards
    labels = [own.text for own in board_picture(field).shapes if isinstance(own, Label)]
    assert [text for text in labels if text.isdigit()] == ["3", "2"]
    key, row = board_lines(field)
    assert (key.endswith("a place’s number is its strength"), row.split()[:3]) == (True, ["ju3", "wa2", "ro"])


def test_a_face_has_what_the_rules_read_its_text_its_colour_and_only_a_picture_beside_the_sheet(tmp_path):
    (folder := tmp_path / "game").mkdir()
    for place in (tmp_path, folder):
        Image.new("RGB", (600, 300), "navy").save(place / "wolf.png")
    cards = (
        "name,attack,artist,text,colour,image\nWolf,2,Ann,It bites.,red,wolf.png\nFox,1,Bo,,,../wolf.png\n"
    )
    path = write(
        folder, "row = Zone()", 'game.box.move_to(game.row)\nme.score = game.row.sum("attack")', cards
    )
    wolf, fox = view_of(path).faces
    assert (wolf.shown, wolf.text, wolf.colour, fox.image) == (("attack",), "It bites.", "#ff0000", "")
    assert Image.open(io.BytesIO(base64.b64decode(wolf.image.partition(",")[2]))).size == (192, 96)


@pytest.mark.parametrize("gain", [0, 9])
def test_an_unfair_set_up_is_named_and_a_fair_one_is_not(gain, tmp_path):
    components = 'field = Board(track=4)\nmine = Counter(False, on="field")'
    body = f"""
    game.pick(game.field).mine = True
    me.choose("go", range(2))
    me.score, rival.score = game.roll(6) + {gain} * game.field[2].mine, game.roll(6) + 1
    """
    variant = make_variant(write(tmp_path, components, body))
    winners = Simulator(variant, 1, Mode.PYTHON).play(0, 400)["winners"]
    wins = np.column_stack([winners & 1, winners >> 1]) / np.where(winners == 3, 2, 1)[:, None]
    found = lopsided_set_ups(variant, 1, Mode.PYTHON, wins, 0.05)
    assert [(own.feature[:7], own.side, own.wins.value) for own in found[:1]] == [
        ("space 3", "seat 1", 1)
    ] * bool(gain)


def test_a_card_study_shows_what_each_place_is_worth(tmp_path):
    body = """
    for player in game.players:
        place = player.choose("place", game.field.empty)
        place.stone, player.score = player, game.roll(3) + 9 * (place == game.field.centre)
    """
    path = write(tmp_path, 'field = Board(squares=(3, 1))\nstone = Counter(None, on="field")', body)
    study = sim.cards(path, agents="random", games=1_500, seed=1, jit=False, out=tmp_path / "study")
    worths = {row["name"]: row["worth"]["value"] for row in study.summary()["places"]}
    assert worths.keys() == {"a1", "b1", "c1"} and worths["b1"] > 0.5 > 0 > worths["a1"]
    assert "b1 is worth most" in study.report.read_text(encoding="utf-8")


def test_an_edit_is_found_on_any_sheet_of_a_workbook(tmp_path):
    sim.new("mine", tmp_path, based_on="railways")
    (before,) = tmp_path.glob("*.xlsx")
    book = openpyxl.load_workbook(before)
    points = [cell.value.lower() for cell in book["Tickets"][1]].index("points")
    book["Tickets"][2][points].value = 30
    book.save(after := tmp_path / "after.xlsx")
    assert [(own.subject, own.before, own.after) for own in _edited_cards(before, after)] == [
        ("Alder to Dunmoor", "6", "30")
    ]


@pytest.mark.extended
@pytest.mark.parametrize(
    ("game", "agent", "planted"),
    [
        ("realms", "settler", {"cards.Tile 5.left_stars": 3}),
        ("railways", "router", {"cards.Glen to Harrow.points": 12, "cards.Kiln to Marsh.points": 20}),
    ],
)
def test_a_card_study_finds_planted_bargains(game, agent, planted, tmp_path):
    study = sim.cards(game, agents=agent, rules=planted, games=80_000, seed=1, out=tmp_path / "study")
    strong = {row["name"] for row in study.summary()["cards"] if row["verdict"] == "strong"}
    assert strong >= {key.split(".")[1] for key in planted} and len(strong) <= 3


@pytest.mark.extended
@pytest.mark.parametrize("search", ["ismcts:iterations=16", "flat_mc:rollouts=3"])
def test_a_search_among_partners_with_clues_is_no_worse_than_its_rollout_agent(search):
    own, usual = (
        Simulator(make_variant("fireworks", agents=agent), 1).play(0, 6)["score"][:, 0]
        for agent in (search, "reckoner")
    )
    assert own.mean() > usual.mean() - 2
