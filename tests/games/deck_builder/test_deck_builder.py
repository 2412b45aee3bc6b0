import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.games import deck_builder
from sim.loading.variants import make_variant
from tests.games.deck_builder.twin import ACTIONS, Twin
from tests.games.following import SHARED_MODE, Follower, assert_clearly_stronger, rows_in_each_seat
from tests.helpers import extended

CORNERS = {
    *ACTIONS,
    *("Throne Room on a Throne Room", "Throne Room on nothing", "Moat shown", "Moat held back"),
    *("hand already cut", "no Curse left", "four cards removed", "second buy", "piles gone"),
}


def fond_of_actions(decision, option):
    """Even odds would fill every deck with Copper and Curses, and seldom play two actions together."""
    if decision in ("buy", "gain"):
        return {"Throne Room": 40, "Witch": 60, "Market": 40, "Silver": 30}.get(
            option, 1 + 14 * (option in ACTIONS)
        )
    # Players who remove every card can reach a game that never ends.
    return {"play": 0.2, "remove": 3}.get(decision, 1) if option == "nothing" else 1


def fond_of_money(decision, option):
    return {"Province": 1e9, "Gold": 1e6, "Silver": 1e3}.get(option, 1)


def corners_met(games, weight, seed=1, **rules):
    follower, seen = Follower("deck_builder", rules, seed), Counter()
    for game in range(games):
        follower.follow(game, Twin(shuffled=follower.shuffled, seen=seen, **rules), weight)
    return +seen


def test_it_agrees_with_its_twin():
    seen = [corners_met(8, fond_of_actions, players=players) for players in (2, 3, 4)]
    assert set().union(*seen) >= CORNERS


@pytest.mark.parametrize("players", [2, 3, 4])
def test_races_for_the_provinces_and_their_ties_agree(players):
    seen = corners_met(14, fond_of_money, players=players, kingdom=["Smithy", "Moat"])
    assert set(seen) >= {"provinces gone", "shared win", "fewer turns break a tie"}


def test_smithy_against_money_gives_the_published_figures():
    """pyminion published these from 1,000 games, so most of the tolerance is for its own sampling error."""
    published = {"won": 0.575, "lost": 0.168, "shared": 0.257}
    counts = Counter()
    for seat, rows in rows_in_each_seat("deck_builder", "smithy", "money", 2, 5_000, seed=1):
        outcomes = {1 << seat: "won", 2 >> seat: "lost", 3: "shared"}
        counts.update(outcomes[winners] for winners in rows["winners"].tolist())
    for outcome, share in published.items():
        error = math.sqrt(share * (1 - share) * (1 / 1_000 + 1 / counts.total()))
        assert counts[outcome] / counts.total() == pytest.approx(share, abs=2.58 * error)


@pytest.mark.parametrize(
    ("agent", "rival", "games"),
    [("money", "random", 50), ("ultimate", "money", 200), extended("ismcts:iterations=12", "random", 10)],
)
def test_it_is_stronger(agent, rival, games):
    assert_clearly_stronger("deck_builder", agent, rival, 2, games)


def with_rows(folder, *rows):
    path = folder / "cards.csv"
    own = Path(deck_builder.__file__).with_name("cards.csv").read_text(encoding="utf-8")
    path.write_text(own + "".join(row + "\n" for row in rows), encoding="utf-8")
    return {"cards": str(path)}


def play(rules, agent, games=100):
    variant = make_variant("deck_builder", rules, agents=[agent, "money"])
    return Simulator(variant, 1, SHARED_MODE).play(0, games)


def test_a_new_row_plays_as_the_card_that_has_its_numbers(tmp_path):
    rules = with_rows(tmp_path, "Bazaar,action,5,1,,1,1,1")
    market, bazaar = (
        play(rules | {"kingdom": [name]}, f"prefers:order=[Province,Gold,{name},Silver]:at=[buy,play]")
        for name in ("Market", "Bazaar")
    )
    assert np.array_equal(market, bazaar)
    assert not np.array_equal(bazaar, play(rules, "money"))


def test_a_new_victory_card_scores(tmp_path):
    rows = play(with_rows(tmp_path, "Park,victory,0,,100,,,"), "prefers:order=[Park]:at=[buy]")
    assert (rows["score"][:, 0] == 3 + 8 * 100).all()


def test_treasure_that_a_treasure_draws_is_played(tmp_path):
    follower = Follower("deck_builder", with_rows(tmp_path, "Map,treasure,0,,,2,,"), 1)
    simulator, scene = follower.simulator, follower.scene
    zones = {(zone.item.name, zone.owner): number for number, zone in scene.zones()}
    simulator.begin(0)
    maps_played = 0
    for _ in range(16):
        assert not {"Copper", "Map"} & set(scene.names_in(zones["hand", simulator.state.seat]))
        maps_played += scene.names_in(zones["in_play", simulator.state.seat]).count("Map")
        simulator.advance(scene.options().index("Map" if "Map" in scene.options() else "nothing"))
    assert maps_played


@pytest.mark.parametrize(
    ("kind", "message"),
    [("spell", "Bazaar is of the kind 'spell'"), ("acton", "Bazaar is 'acton', .* a slip for 'action'")],
)
def test_a_row_of_an_unknown_kind_is_refused(tmp_path, kind, message):
    with pytest.raises(InputError, match=message):
        make_variant("deck_builder", with_rows(tmp_path, f"Bazaar,{kind},5,1,,1,1,1"))


@pytest.mark.parametrize("kingdom", ["all", ["Village"]])
def test_factions_change_the_starting_decks_and_take_nothing_from_the_supply(kingdom):
    def set_up(**arguments):
        simulator = Simulator(make_variant("deck_builder", agents="random", **arguments), 1, Mode.PYTHON)
        simulator.begin(0)
        scene = simulator.variant.game.scene(simulator.state, simulator.rules)
        cards = {}
        for number, zone in scene.zones():
            key = zone.label if zone.owner is None else zone.owner
            cards.setdefault(key, Counter()).update(scene.names_in(number))
        return cards, simulator.state.score.tolist()

    roles = ["settler", "merchant", "scholar", "pauper"]
    cards, scores = set_up(rules={"factions": True, "kingdom": kingdom}, roles=roles)
    assert [cards[seat] for seat in range(4)] == [
        {"Copper": 7, "Estate": 3},
        {"Copper": 6, "Estate": 3, "Silver": 1},
        {"Copper": 7, "Estate": 2, "Smithy": 1},
        {"Copper": 6, "Estate": 4},
    ]
    assert scores == [3, 3, 2, 4]
    assert cards["supply"] == set_up(rules={"kingdom": kingdom}, players=4)[0]["supply"]
