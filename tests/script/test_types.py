"""Nested lists, sets, dicts and records give what Python gives, also after a pause, a guess or a replay."""

import itertools
import re
from textwrap import indent

import pytest

from sim.authoring.scripts.narrated import NarratedGame
from sim.engine.engine import Mode
from sim.loading.registry import find_game
from tests.helpers import answer, evenhand, extended
from tests.script import direct
from tests.script.comparing import SEED, direct_story, function, simulator_for, translated_story, write_script
from tests.script.containers import CASES, HELPERS

NAMES = re.findall(r"def (check_\w+)", CASES)
WITH_HIDDEN_CARDS = ["check_short_forms", "check_hidden_cards"]
SEARCH = "ismcts:iterations=8"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_script(tmp_path_factory.mktemp("types"), HELPERS + CASES, NAMES)


@pytest.fixture(scope="module")
def scripts(path):
    return find_game(str(path)), direct.load(path)


@pytest.mark.parametrize(("mode", "games"), [(Mode.PYTHON, 2), (Mode.DEFAULT, 20)], ids=["plain", "compiled"])
@pytest.mark.parametrize("name", NAMES)
def test_it_gives_what_python_gives(scripts, name, mode, games):
    """At each decision the state moves to a simulator that was playing another game."""
    (game, script), case = scripts, NAMES.index(name)
    simulator, spare = simulator_for(game, case, mode), simulator_for(game, case, mode)
    for number in range(games):
        assert translated_story(simulator, number, spare) == direct_story(script, case, number)


def outcome(simulator):
    return int(simulator.state.ending), int(simulator.state.script.counter_trace[0])


def play_first_options(simulator):
    while not simulator.state.ending:
        simulator.advance(0)
    return outcome(simulator)


def outcomes_of_guesses(simulator):
    """For each decision and seat, how the game goes on as it is, and how in a guess with the same luck."""
    while not simulator.state.ending:
        saved = simulator.saved()
        real = play_first_options(simulator)
        for seat, key in itertools.product(range(3), range(8)):
            simulator.restore(saved)
            simulator.resample(seat, key)
            yield real, play_first_options(simulator)
        simulator.restore(saved)
        simulator.advance(0)


@pytest.mark.parametrize("name", NAMES)
def test_a_guess_changes_only_what_is_hidden(scripts, name):
    simulator = simulator_for(scripts[0], NAMES.index(name), Mode.DEFAULT)
    simulator.begin(0)
    outcomes = list(outcomes_of_guesses(simulator))
    # A fault, such as an assertion that fails, gives an imagined game an ending of its own.
    assert {guessed[0] for _, guessed in outcomes} == {outcome(simulator)[0]}
    assert any(real != guessed for real, guessed in outcomes) == (name in WITH_HIDDEN_CARDS)


@pytest.mark.parametrize(
    ("name", "mode", "agents"),
    [
        *((name, Mode.DEFAULT, "random") for name in NAMES),
        *((name, Mode.PYTHON, SEARCH) for name in ("check_choices", *WITH_HIDDEN_CARDS)),
        # With a search, the script takes three times as long to compile.
        *(extended(name, Mode.DEFAULT, SEARCH) for name in NAMES),
    ],
)
def test_a_game_between_agents_is_replayed_in_plain_python(scripts, name, mode, agents):
    simulator = simulator_for(scripts[0], NAMES.index(name), mode, agents)
    replay = NarratedGame(simulator.variant, SEED)
    simulator.begin(0)
    replay.begin(0)
    while not simulator.state.ending:
        simulator.advance(action := simulator.decide())
        replay.advance(action)
        assert outcome(replay.simulator) == outcome(simulator)


CHOOSING = """

def choosing(game):
    player = game.players[0]
    player.hand.take([game.box["Gold"], game.box["Moat"]])
    units = [Unit("orc"), Unit("orc"), Unit("elf", 1)]
    player.choose("unit", units).hurt(1)
    game.marker = 10 * units[0].health + units[1].health
    player.choose("target", [player.next, *player.hand]).move_to(game.discards)
    _, spot = player.choose("move", [("pass",), ("go", Spot(1)), ("go", Spot(5))])
    player.score = spot.x + len(player.choose("row", [[1], [2, 3], []]))


def choose(game, player, decision):
    if decision.name == "unit":
        return [own for own in decision.values if isinstance(own, Unit)][1]
    if decision.name == "target":
        return player.hand["Moat"]
    if decision.name == "move":
        return "go", Spot(5)
    return [2, 3]


AGENT = ScriptAgent(name="picky", choose=choose)
"""


@pytest.mark.parametrize("mode", [Mode.PYTHON, extended(Mode.DEFAULT)], ids=["plain", "compiled"])
def test_an_agent_answers_with_any_value(tmp_path, mode):
    """Of two equal records, it gets the very one that it returns."""
    path = write_script(tmp_path, HELPERS + CHOOSING, ["choosing"])
    simulator = simulator_for(find_game(str(path)), 0, mode, "picky")
    assert list(simulator.follow(0)) == [None, 1, 2, 2, 1]
    assert (simulator.state.script.counter_marker[0], simulator.state.score[0]) == (32, 7)


def test_a_stored_game_tells_its_choices_as_they_are_written(path, tmp_path):
    case, out = NAMES.index("check_choices"), tmp_path / "run"
    evenhand(f"run {path} --set case={case} --games 2 --seed 1 --no-jit --no-report --out {out}")
    told = answer(f"replay {out} --game 1 --no-jit")["text"]
    for words in ("pair: (Moat, Moat)", "rate: 1.5", "spot: Spot(x=0, y=0)", "deal: {wood: 1}", "(low, 1)"):
        assert words in told


@pytest.mark.parametrize("mode", [Mode.PYTHON, extended(Mode.DEFAULT)], ids=["plain", "compiled"])
def test_a_chain_has_a_branch_for_each_of_500_cards(tmp_path, mode):
    branches = (f"if card.name == 'Card {n}':\n    n = {n if n % 50 else 'ask(game)'}\n" for n in range(500))
    chain = f"{'el'.join(branches)}else:\n    n = -1\nshow(game, n)"
    body = f"for card in game.cards:\n{indent(chain, '    ')}"
    path = write_script(tmp_path, HELPERS + function("chained", body), ["chained"])
    (tmp_path / "cards.csv").write_text("name,copies\n" + "".join(f"Card {n},1\n" for n in range(501)))
    story = direct_story(direct.load(path), 0, 0)
    assert translated_story(simulator_for(find_game(str(path)), 0, mode), 0) == story
    assert len(story) == 11
