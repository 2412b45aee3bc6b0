"""A plan's file: what it means, how it may be typed, and what is said of a mistake in it."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.inputs.files import UserFile
from sim.loading.plan_files import plan_text, read_plan
from sim.loading.variants import make_variant
from sim.loading.vocabulary import vocabulary_of
from sim.model.plans import Plan
from sim.report.plan_words import plan_in_words
from sim.studies.plans.arena import Usage
from sim.studies.plans.mutations import Mutator
from tests.helpers import ROOT, assert_same_rows, evenhand, refusal

FORGE = str(Path(__file__).with_name("forge.py"))
ODD = "Odd, if 2 in 1"
CLEAN = "buy:\n    Anvil if own Anvil < 1 and turn < 3\n    Apple\nbid:\n    0\notherwise: pears\n"


def read(text, encoding="utf-8"):
    variant = make_variant(FORGE)
    return read_plan(UserFile("my.plan", text.encode(encoding)), vocabulary_of(variant.game, variant.values))[
        0
    ]


def choices(text, **rules):
    """What the plan chooses in the first seat, by decision."""
    Path("my.plan").write_text(text)
    variant, made = make_variant(FORGE, rules, agents="my.plan,pears"), {}
    simulator = Simulator(variant, 1, Mode.PYTHON)
    simulator.begin(0)
    while not simulator.state.ending:
        named = variant.game.name_action(simulator.state, simulator.rules, action := simulator.decide())
        if simulator.state.seat == 0:
            made.setdefault(named.decision, []).append(named.name or named.words)
        simulator.advance(action)
    return made


@pytest.mark.parametrize(
    ("rules", "bought"),
    [
        ("Apple", "Apple Apple Apple Apple"),
        ("Anvil if own Anvil < 2, Hammer", "Anvil Anvil Hammer Hammer"),
        ("Mud if turn = 2, Apple if turn >= 4", "Pear Mud Pear Apple"),
        ("highest points if total points <= 3, lowest points", "Apple Apple Mud Mud"),
        ("not Apple if own cards > 0, highest points", "Apple Pear Pear Pear"),
        ("Apple if Apple in supply > 10, nothing", "Apple Apple nothing nothing"),
        ("Apple if bids < 3, Mud", "Apple Apple Mud Mud"),
        ("not Pear if turn > 2", "Pear Pear nothing nothing"),
        ("Apple if cards in supply > 68 and lead = 0 and score < 1", "Apple Apple Pear Pear"),
    ],
)
def test_the_first_rule_that_applies_is_followed_and_its_agent_does_the_rest(rules, bought):
    made = choices(f"buy: {rules}\nbid: highest number\notherwise: pears")
    assert (made["buy"], made["bid"]) == (bought.split(), ["2"] * 4)


def test_a_deck_list_counts_copies():
    made = choices(f'pack:\n 1 x Mud\n 2 Apple\n "{ODD}"\nbid: 1', bag=5)
    assert made["pack"] == ["Mud", "Apple", "Apple", ODD, ODD]


def test_it_counts_no_card_that_its_seat_has_never_seen():
    """The chest begins with cards that nobody has seen. What the seat then buys into it, it knows."""
    for count in ("own cards < 2", "own Apple < 2", "total points < 4"):
        made = choices(f"buy: Apple if {count}, nothing\nbid: 0", is_dealt=True)
        assert made["buy"] == ["Apple", "Apple", "nothing", "nothing"], count


def test_it_counts_the_cards_of_a_deck_that_it_has_built_and_shuffled():
    Path("my.plan").write_text("buy: Smithy if own Smithy < 2, Province, Gold, Silver, nothing")
    simulator = Simulator(variant := make_variant("deck_builder", agents="my.plan,money"), 1, Mode.PYTHON)
    simulator.begin(0)
    smithies = 0
    while not simulator.state.ending:
        named = variant.game.name_action(simulator.state, simulator.rules, action := simulator.decide())
        smithies += (simulator.state.seat, named.decision, named.name) == (0, "buy", "Smithy")
        simulator.advance(action)
    assert smithies == 2


@pytest.mark.parametrize(
    ("typed", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.upper().replace("PEARS", "pears"), "utf-8"),
        (CLEAN.replace("    ", "\t- ").replace(" < ", "<"), "utf-8"),
        (CLEAN.replace("< 1", "≤ 0").replace("Apple", "“Apple”  # the best"), "utf-8"),
        (
            "# Mine\n\nbuy :\n1. Anvil if own  Anvil <= 0, turn < 3\n2. Apple\n\nbid: 0\nOtherwise : pears",
            "utf-8",
        ),
        ("otherwise: pears\nbid: 0\nbuy: Anvil if own Anvil < 1 and turn < 3, Apple,", "utf-8"),
    ],
)
def test_a_plan_as_people_type_it_reads_like_a_clean_one(typed, encoding):
    assert read(typed, encoding) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("buy:\n  Aple", "line 2: Unknown card or option 'Aple'. Did you mean 'Apple'?"),
        ("bye:\n  Apple", "line 1: Unknown decision 'bye'"),
        ("Apple", "line 1: A rule needs its decision"),
        ("buy:\n Apple\nbid\n 1", "line 3: A decision's line ends with a colon"),
        ("buy:\n\n Apple if own Aple < 2", "line 3: Unknown card 'Aple'"),
        ("buy:\n Apple if turn < soon", "line 2: 'turn < soon' is no test"),
        ("buy:\n Apple if turn < 2.5", "line 2: 'turn < 2.5' is no test"),
        ("buy:\n Apple if turn < 2 or turn > 3", "line 2: Unknown count 'or turn'"),
        ("buy:\n Apple if secret > 0", "line 2: Unknown count 'secret'"),
        (
            "buy:\n Apple if Mud in chest > 0",
            "line 2: Unknown zone 'chest' among those that a player can see",
        ),
        ("buy:\n highest cost", "line 2: Unknown column of numbers 'cost'"),
        ("buy: Apple\notherwise: paers", "line 2: Unknown agent 'paers'"),
        ("buy: Apple\notherwise: mine.py", "line 2: Name one of the game's agents here"),
        ("otherwise: pears\notherwise: random", "line 2: A plan names one agent"),
        ("# Nothing yet\n", "has no rules"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    Path("my.plan").write_text(text)
    assert message in " ".join(refusal(f"run {FORGE} --agents my.plan --no-jit").split())


def test_a_game_without_named_decisions_refuses_a_plan():
    Path("my.plan").write_text(CLEAN)
    assert "tic_tac_toe has none" in refusal("run tic_tac_toe --agents my.plan")


def test_every_plan_that_a_search_can_make_reads_back_as_it_was_and_has_words():
    variant = make_variant(FORGE)
    vocabulary, plan = vocabulary_of(variant.game, variant.values), Plan()
    offered = Counter((decision, name) for decision in ("buy", "pack") for name in vocabulary.cards)
    usage = Usage(1, offered, offered, offered, Counter(buy=4), {"bid": [0, 2]}, {"pack"}, {})
    mutator = Mutator(vocabulary, usage, usage, Random(1))
    for _ in range(400):
        plan = mutator.changed(plan, [plan])
        assert read(plan_text(plan, "A name\nand more")) == plan
        assert "000000" not in " ".join(plan_in_words(plan))


def test_its_words_say_what_it_does():
    rules = "Anvil if own Anvil < 1, Apple if own Apple < 3 and turn > 2, "
    rules += "not Mud if lead < -1, Pear if Mud in supply = 0"
    assert plan_in_words(read(f"buy: {rules}\npack: 2 Apple, 1 Pear\notherwise: pears")) == [
        "Buy, in order of preference: one Anvil; Apple (until you own 3, if it is turn 3 or later); "
        "never Mud (if you are at least 2 behind); Pear (if supply holds no Mud).",
        "Pack: 2 × Apple and 1 × Pear.",
        "Make every other choice as the agent pears does.",
    ]


def test_a_run_keeps_a_copy_and_plays_it_alike_in_plain_python():
    Path("my.plan").write_text(CLEAN)
    line = f"run {FORGE} --agents my.plan:noise=0.1,pears --seed 1 --no-report"
    evenhand(f"{line} --games 40 --out whole")
    evenhand(f"{line} --games 20 --out half --no-jit")
    Path("my.plan").unlink()
    evenhand("resume half --games 40 --no-report")
    assert_same_rows("whole", "half")
    assert "Anvil" in evenhand("replay half --game 30").stdout


def test_a_game_that_is_written_by_hand_takes_a_plan():
    Path("my.plan").write_text("market: Tower if turn > 1, nothing\nbet: bold")
    variant, made = make_variant(str(ROOT / "tests" / "engine" / "hamlet.py"), agents="my.plan"), []
    simulator = Simulator(variant, 1, Mode.PYTHON)
    simulator.begin(0)
    while not simulator.state.ending:
        made.append(
            variant.game.name_action(simulator.state, simulator.rules, action := simulator.decide()).name
        )
        simulator.advance(action)
    assert (made[0], set(made)) == ("", {"", "Tower", "bold"})
