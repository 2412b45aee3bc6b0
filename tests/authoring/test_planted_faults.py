"""The conformance suite passes a sound game and agent, and catches each fault that is planted in them."""

import pytest

from sim.authoring.conformance import check_agent, check_game
from sim.errors import InputError
from tests.race import AGENT, GAME, in_apply, write


def declaring(code, field):
    return "GAME = Game(\n", f"{code}\n\nGAME = Game(\n    {field},\n"


def only(findings, name):
    (finding,) = [finding for finding in findings if name in finding.name]
    return finding


LISTING = "    actions[0] = 1\n"
RESAMPLING = "            state.secret[other] = below(rng, 3)"
DRAWING = "def draw(state, rules, rng):\n    return {}"
OWN_SECRET = '{"secret": state.secret[seat]}'


def observing(view=OWN_SECRET, first="pass"):
    return declaring(f"def observe(state, rules, seat):\n    {first}\n    return {view}", "observe=observe")


FAULTY_GAMES = {
    "listed twice": ("legal actions", ("actions[1] = 2", "actions[1] = 1"), "listed twice"),
    "listing writes": ("legal actions", (LISTING, f"    state.spare ^= 1\n{LISTING}"), "changed spare"),
    "no action": ("compiles and plays", ("    return 2", "    return 0"), "no action is legal"),
    "too many actions": ("compiles and plays", ("max_actions=2", "max_actions=1"), "raise max_actions"),
    "illegal draw": (
        "random actions",
        declaring(DRAWING.format("below(rng, 3)"), "random_action=draw"),
        "not legal",
    ),
    "narrow draw": ("random actions", declaring(DRAWING.format("1"), "random_action=draw"), "0 times"),
    "lopsided draw": (
        "random actions",
        declaring(DRAWING.format("1 if chance(rng, 0.25) else 2"), "random_action=draw"),
        "equally likely",
    ),
    "no winner": ("compiles and plays", declaring("", "winners=lambda state, rules: 0"), "bit mask"),
    "absent winner": ("compiles and plays", declaring("", "winners=lambda state, rules: 4"), "bit mask"),
    "unknown ending": ("compiles and plays", ("= Ending.HOME", "= 5"), "endings"),
    "absent scorer": ("compiles and plays", in_apply("state.score[2] += 1"), "not playing"),
    "three players": ("each player count", in_apply("state.secret[rules.players] = 0"), "players=3"),
    "an extreme": ("each player count", in_apply("state.secret[rules.goal // 13] += 0"), "goal=40"),
    "a reading": (
        "each player count",
        [("low=1", "readings=(7,), low=1"), in_apply("steps += 0 // (rules.goal - 7)")],
        "goal=7",
    ),
    "the last accepted value": (
        "each player count",
        [
            declaring(
                "def fit(values):\n    if values['goal'] > 26:\n        raise InputError('Far.')",
                "prepare=fit",
            ),
            in_apply("state.secret[3 * (rules.goal == 26)] += 0"),
        ],
        "goal=26",
    ),
    "prepare crashes": (
        "compiles and plays",
        declaring("", "prepare=lambda values: values['gaol']"),
        "KeyError",
    ),
    "never ends": ("games end", ("state.ending = Ending.HOME", "pass"), "stalled"),
    "outside chance": ("a seed fixes", in_apply("steps += np.random.randint(5)"), "np.random"),
    "writes to rules": ("game alone", in_apply("rules.goal = min(rules.goal + 1, 40)"), "survives"),
    "no variety": (
        "seeds differ",
        [("steps + state.secret[state.seat]", "1"), ("secret[seat] = below(rng, 3)", "secret[seat] = 0")],
        "same games",
    ),
    "leaky resample": ("resampling", (RESAMPLING, RESAMPLING.replace("= below(rng, 3)", "^= 1")), "leak"),
    "resample moves the turn": ("resampling", (RESAMPLING, "            state.seat = other"), "changed seat"),
    "resample hides a seat's own": (
        "resampling",
        [("other != seat", "True"), ("    return 2", "    return 1 + (state.secret[state.seat] > 0)")],
        "changed the legal actions",
    ),
    "resample redraws a seat's own, which no action shows": (
        "resampling",
        [("other != seat", "True"), observing()],
        "changed 'secret', which that seat sees",
    ),
    "resample redraws only a waiting seat's own": (
        "resampling",
        [("other != seat", "other != seat or seat != state.seat"), observing()],
        "changed 'secret'",
    ),
    "observe shows a hidden array": ("resampling", observing('{"all": state.secret}'), "out of `observe`"),
    "observe shows the whole state": ("resampling", observing('{"all": [state]}'), "changed 'all'"),
    "observe returns nothing": ("resampling", observing("None"), "must return a dict"),
    "observe returns a generator": ("resampling", observing('{"a": (n for n in [1])}'), "One of its values"),
    "observe writes": ("resampling", observing(first="state.spare ^= 1"), "changed spare"),
    "observe crashes": ("resampling", observing('{"a": state.secret[9]}'), "state.secret[9]"),
    "broken text": ("replay hooks", declaring("", "describe_state=lambda state, rules: state.pot"), "pot"),
    "broken picture": ("replay hooks", declaring("", "draw_state=lambda state, rules: [1]"), "shapes"),
    "broken audit": ("audit", declaring("", "audit=lambda values: [1 / 0]"), "ZeroDivisionError"),
    "chart of nothing": ("audit", declaring("", "charts=[Distribution('lenght', 'A', 'b')]"), "'length'"),
    "unknown agent": ("audit", declaring("", "ladder=['randm']"), "'random'"),
}


@pytest.mark.parametrize("fault", FAULTY_GAMES)
def test_a_faulty_game_is_caught(tmp_path, uncompiled, fault):
    check, edits, words = FAULTY_GAMES[fault]
    game = write(tmp_path / "race.py", GAME, *(edits if isinstance(edits, list) else [edits]))
    finding = only(check_game(game, games=4), check)
    assert not finding.passed
    assert words in finding.detail


def test_a_field_that_overflows_only_at_an_extreme_is_caught(tmp_path):
    game = write(tmp_path / "race.py", GAME, in_apply("state.spare = 4 * rules.goal"))
    (finding,) = [finding for finding in check_game(game, games=10) if not finding.passed]
    assert finding.name == "plays at each player count, reading and extreme"
    assert all(words in finding.detail for words in ("goal=40", "state.spare = 4 * rules.goal", "wider type"))


@pytest.mark.parametrize(
    ("check", "edit", "words"),
    [
        ("each parameter", ("parameters=[", "parameters=[Flag('idle', False), "), ": idle."),
        ("games end", ("max_length=200", "max_length=7"), "counted as stalled"),
        ("resampling", (RESAMPLING, "            pass"), "never changed"),
        ("resampling", ("", ""), "Not checked"),
        ("resampling", ("resample=resample", "observe=lambda state, rules, seat: {}"), "no `resample`"),
    ],
)
def test_what_may_be_meant_is_a_warning(tmp_path, uncompiled, check, edit, words):
    finding = only(check_game(write(tmp_path / "race.py", GAME, edit), games=20), check)
    assert finding.passed and finding.warning
    assert words in finding.detail


@pytest.mark.parametrize("switch", ["Flag('windy', False)", "Whole('windy', 0, low=0, high=2)"])
def test_a_parameter_that_acts_only_with_another_has_an_effect(tmp_path, uncompiled, switch):
    declared = ("parameters=[", f"parameters=[{switch}, Whole('wind', 1, low=0, high=3), ")
    game = write(tmp_path / "race.py", GAME, declared, in_apply("steps += rules.windy * rules.wind"))
    assert only(check_game(game, games=4), "each parameter").detail.startswith("3 were varied")


def trusted(body, fields=""):
    return ("    return 2", f"    {body}"), ("choose=choose", f"choose=choose, trusted=True, {fields}")


COUNTING = "me.calls += 1; return 1 + me.calls // 3 % 2"
PEEKING = "return 1 + state.secret[(state.seat + 1) % rules.players] % 2"
FAULTY_AGENTS = {
    "illegal": ("compiles and plays", trusted("return 3"), "chose 3"),
    "writes": ("chooses legal", trusted("state.spare = 1; return 1"), "changed spare"),
    "writes rules": ("chooses legal", trusted("rules.goal = 9; return 1"), "changed goal"),
    "peeks": ("does not peek", trusted(PEEKING), "redrawn"),
    "outside chance": ("a seed fixes", trusted("return 1 + np.random.randint(2)"), "np.random"),
    "remembers": ("carries nothing", trusted(COUNTING, "tables={'calls': np.int64}"), "`memory`"),
    "two seats only": ("every seat", trusted("return (1, 2)[state.seat]"), "random,random,"),
    "an option's extreme": (
        "options' extremes",
        trusted("return 1 + 0 // me.depth", "options=[Whole('depth', 2, low=0, high=5)]"),
        "depth=0",
    ),
}


@pytest.mark.parametrize("fault", FAULTY_AGENTS)
def test_a_faulty_agent_is_caught(tmp_path, uncompiled, fault):
    check, edits, words = FAULTY_AGENTS[fault]
    game, agent = write(tmp_path / "race.py", GAME), write(tmp_path / "runner.py", AGENT, *edits)
    finding = only(check_agent(game, agent, games=40), check)
    assert not finding.passed
    assert words in finding.detail


@pytest.mark.parametrize(
    "edits",
    [trusted(COUNTING, "memory={'calls': np.int64}"), trusted(PEEKING)[:1]],
    ids=["with a memory", "untrusted, so that it cannot peek"],
)
def test_a_sound_game_and_agent_pass(tmp_path, uncompiled, edits):
    game, agent = write(tmp_path / "race.py", GAME, observing()), write(tmp_path / "runner.py", AGENT, *edits)
    findings = check_game(game, agents=[agent], games=20)
    assert [finding for finding in findings if finding.warning or not finding.passed] == []
    assert only(findings, "does not peek").detail[0].isdigit()


def test_an_observe_with_other_arguments_is_refused(tmp_path):
    game = write(tmp_path / "race.py", GAME, declaring("", "observe=lambda state, seat: {}"))
    with pytest.raises(InputError, match=r"observe must be a function of \(state, rules, seat\)"):
        check_game(game)


@pytest.mark.parametrize("arguments", [{"rules": {"gaol": 1}}, {"agents": "randm"}, {"games": 0}])
def test_bad_arguments_are_refused_not_reported(tmp_path, arguments):
    with pytest.raises(InputError):
        check_game(write(tmp_path / "race.py", GAME), **arguments)
