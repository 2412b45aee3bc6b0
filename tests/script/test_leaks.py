"""A script that would let an agent gain from what is hidden is refused, and a sound one is not."""

from pathlib import Path

import pytest

from sim.authoring.scripts.leaks.search import EFFORT_WITHOUT_COMPILING as EFFORT
from sim.authoring.scripts.leaks.search import LeakError, compare_twins
from sim.authoring.scripts.leaks.survey import survey
from sim.authoring.scripts.narrated import NarratedGame
from sim.engine.engine import Mode
from sim.loading.variants import make_variant
from sim.model.happenings import Chose, Picked, Rolled
from tests.helpers import edit, evenhand, extended, refusal
from tests.script.tables import DEALT, write_script

# The line that the message must name ends with this.
HERE = "  #!"
BET = 'me.score = me.choose("bet", range(2))'
VALUE, PLACE, LENGTH = "A value that is being worked out", "by way of this line", "count of decisions"
LEAKS = {
    "read at the set-up": (DEALT + f"top = game.deck.top.value\n{BET} * top{HERE}", "The variable top"),
    "read later, and kept for two decisions": (
        DEALT + 'me.choose("go", range(2))\nis_high = left.hand.sum("value") > 8\n'
        f'left.choose("go", range(2))\n{BET} * is_high{HERE}',
        "The variable is_high",
    ),
    "read after the seat has drawn": (
        DEALT
        + f'me.choose("go", range(2))\nme.hand.draw(game.deck)\nn = left.hand[0].value\n{BET} * n{HERE}',
        "The variable n",
    ),
    "read after a later shuffle": (
        'me.choose("go", range(2))' + DEALT + f"n = left.hand[0].value\n{BET} * n{HERE}",
        "The variable n",
    ),
    "read after a draw from a bag": (
        "game.box.move_to(game.bag)\nme.hand.draw(game.bag)\n"
        f"left.hand.draw(game.bag)\nn = left.hand[0].value\n{BET} * n{HERE}",
        "The variable n",
    ),
    "read from a hidden counter": (
        f'left.code = left.choose("code", range(9))\nleft.choose("go", range(2))\n'
        f"n = left.code\n{BET} * n{HERE}",
        "The variable n",
    ),
    "read at once from a secret choice": (
        f'n = left.code = left.choose("code", range(9))\n{BET} * n{HERE}',
        "The variable n",
    ),
    "read at once from a secret roll": (
        f"left.code = game.roll(6)\nn = left.code\n{BET} * n{HERE}",
        "variable n",
    ),
    "read from a secret pick among known cards": (
        f'left.hand.take(game.box[:3])\nn = left.choose("pick", left.hand).value\n{BET} * n{HERE}',
        "The variable n",
    ),
    "on the left of the decision": (
        DEALT + f'me.score = left.hand[0].value == me.choose("guess", range(8)){HERE}',
        VALUE,
    ),
    "the length of a list": (
        DEALT + f"high = [card for card in left.hand if card.value > 4]\n{BET} * len(high){HERE}",
        "The variable high",
    ),
    "a part of a tuple": (DEALT + f"pair = (1, left.hand[0].value)\n{BET} * pair[1]{HERE}", "variable pair "),
    "the branch that asks": (DEALT + f'if "A" in left.hand:\n    {BET}{HERE}\nelse:\n    {BET} * 2', PLACE),
    "a forced choice of a card": (
        DEALT + f'if "A" in left.hand:\n    left.choose("x", left.hand){HERE}',
        LENGTH,
    ),
    "a forced choice of a name": (
        DEALT + f'if "A" in left.hand:\n    left.choose("x", ["pass"]){HERE}',
        LENGTH,
    ),
    "a prompt that is declined": (
        DEALT + f'if "A" in left.hand:\n    left.choose("react", [True, False]){HERE}',
        LENGTH,
    ),
    "a card that is followed through a shuffle": (
        'ace = game.box["A"]' + DEALT + f"{BET} * (ace.owner == left){HERE}",
        "The variable ace marks where a card lies",
    ),
}
# Each leaves in `held` something that it has worked out from a rival's hand, and says how to read that.
HOLDERS = {
    "a list of lists": ("held = [[0]] * 2\nrow = held[1]\nrow[0] = left.hand[0].value", "held[0][0]"),
    "a list of fractions": ("held = [card.value / 2 for card in left.hand]", "int(held[0])"),
    "a set": ("held = {card.value % 2 for card in left.hand}", "len(held)"),
    "a dict": ('held = {player: player.hand.sum("value") for player in game.players}', "held[left]"),
    "a Counter": ("held = collections.Counter(card.value % 2 for card in left.hand)", "held[1]"),
    "a dataclass": ('held = Box(0)\nif "A" in left.hand:\n    [held][0].fill(1)', "held.content"),
    "a NamedTuple": ("held = Pair(left, left.hand[0].value)", "held.second"),
    "a function": ('held = abs if "A" in left.hand else bool', "held(2)"),
    "a card or a player": ('held = [me.hand[0] if "A" in left.hand else left]', "isinstance(held[0], Card)"),
    "combinations": ('held = list(itertools.combinations(left.hand.where(name="A"), 1))', "len(held)"),
    "columns": ("held = list(zip(*[[card.value, 1] for card in left.hand]))", "held[0][0]"),
    "a method of text": ("held = left.hand[0].name.lower()", '(held == "a")'),
    "the words of a text": ("held = left.hand[0].name.split()", '("A" in held)'),
    "the letters of a text": ("held = list(left.hand[0].name)", '("A" in held)'),
}
LEAKS |= {
    name: (f"{DEALT}{lines}\n{BET} * {read}{HERE}", "The variable held")
    for name, (lines, read) in HOLDERS.items()
}
LEAKS["a card in a record that is followed through a shuffle"] = (
    f'held = [Box()]\nheld[0].fill(game.box["A"]){DEALT}{BET} * (held[0].content.owner == left){HERE}',
    "The variable held marks where a card lies",
)
SOUND = {
    "the card is kept": DEALT + f"top = game.deck.top\n{BET} * top.value",
    "the cards are kept in a dict of records": DEALT
    + f"held = {{player: Box(list(player.hand)) for player in game.players}}\n"
    f"{BET} * held[left].content[0].value",
    "it is the player's own": DEALT + f'own = me.hand.sum("value")\n{BET} * own',
    "it was revealed": DEALT + "game.deck.top.reveal()\ntop = game.deck.top.value\n"
    'me.score = left.choose("bet", range(2)) * top',
    "it is kept in a counter that all see": DEALT + f'n = left.score = left.hand.sum("value")\n{BET} * n',
    "it is said aloud": DEALT
    + f'said = left.choose("say", ["ace"] if "A" in left.hand else ["none"])\n{BET} * (said == "ace")',
    "who is asked gives it away": DEALT + 'first = max(game.players, key=lambda p: p.hand.sum("value"))\n'
    'first.choose("lead", range(2))\n'
    'for player in game.clockwise(first):\n    player.choose("follow", range(2))',
    "being asked gives it away": DEALT + 'if "A" in left.hand:\n    me.choose("take", [True, False])',
    "the prompt comes in every case": DEALT
    + 'left.choose("react", left.hand.where(name="A"), optional=True)',
    "the length counts rounds": DEALT
    + 'game.length += 1\nif "A" in left.hand:\n    left.choose("x", left.hand)',
    "a rival may set a card aside": DEALT
    + f'card = left.choose("aside", left.hand, optional=True)\n{BET} * (card.value if card else 0)',
    "a roll and a pick are public": f"n = game.roll(6) + game.pick([1, 2, 3])\n{BET} * n",
    "cards that are done with are shuffled away": "game.row.take(game.box[:3])\nfor card in game.row:\n"
    '    card.move_to(game.deck)\n    game.deck.shuffle()\n    me.choose("go", range(2))',
}
CLEARED = [
    *("it is the player's own", "it is said aloud", "the prompt comes in every case"),
    *("the length counts rounds", "a rival may set a card aside", "a roll and a pick are public"),
]


def look_for_leaks(path):
    variant = make_variant(path)
    return compare_twins(variant, survey(variant, Mode.PYTHON, EFFORT.surveyed), EFFORT.replayed)


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_refused_with_its_line(tmp_path, leak):
    body, words = LEAKS[leak]
    path = write_script(tmp_path, body)
    assert make_variant(path).game.program.suspect is not None
    with pytest.raises(LeakError, match=f"{HERE}\n.*{words}"):
        look_for_leaks(path)


COMMANDS = [
    *("run {} --games 10 --no-jit", "play {} --no-jit", "cards {} --games 1000 --no-jit"),
    *("balance {} --games 100 --no-jit", "duel {} random flat_mc --no-jit"),
    "tournament {} --agents random,flat_mc --no-jit",
    "tune {} --vary cards.A.value=1..2 --games 10 --no-jit",
    extended("train {} --games 1000 --out player.npz"),
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_every_command_refuses_a_leak_and_leaves_nothing_behind(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    game = write_script(tmp_path, LEAKS["on the left of the decision"][0])
    result = evenhand(command.format("small.py"), status=2)
    assert f"{HERE}\n{VALUE}" in result.stderr
    assert {path.name for path in tmp_path.rglob("*.*")} <= {Path(game).name, "small.csv"}


@pytest.mark.extended
def test_a_rare_leak_is_found_behind_a_rule_that_only_one_variant_has(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rare = f"if game.rules.spies and game.roll(100) == 1:\n    n = left.hand[0].value\n    {BET} * n{HERE}"
    game = write_script(tmp_path, DEALT + rare)
    edit(game, "play=play", 'play=play, parameters=[Whole("spies", 0, "", low=0, high=2)]')
    evenhand("run small.py --games 10 --no-report")
    assert f"{HERE}\nThe variable n" in refusal("run small.py --games 10 --sweep spies=0,1")


@pytest.mark.parametrize("reason", SOUND)
def test_what_is_no_leak_passes(tmp_path, reason):
    assert look_for_leaks(write_script(tmp_path, SOUND[reason])) > 0


@pytest.mark.parametrize("reason", CLEARED)
def test_the_compiler_clears_a_script_that_keeps_no_secret_of_anothers(tmp_path, reason):
    assert make_variant(write_script(tmp_path, SOUND[reason])).game.program.suspect is None


@pytest.mark.parametrize(
    "prompt", ['left.choose("react", [True, False])', 'left.choose("discard", left.hand)']
)
def test_a_seat_is_not_told_of_a_prompt_that_depends_on_a_rivals_hand(tmp_path, prompt):
    variant = make_variant(write_script(tmp_path, DEALT + f"if left.hand[0].value > 2:\n    {prompt}"))
    game, prompts = NarratedGame(variant, 1, viewer=0), 0
    for number in range(10):
        game.begin(number)
        if game.simulator.state.seat == 1:
            prompts += 1
            assert game.advance(1) == []
    assert 0 < prompts < 10


def test_a_pick_is_told_unless_it_is_out_of_sight(tmp_path):
    body = (
        'left.hand.take(game.box[:2])\ngame.pick(["sun"])\ngame.pick(left.hand)\nleft.code = game.pick([4])'
    )
    told = NarratedGame(make_variant(write_script(tmp_path, body)), 1, viewer=0).begin(0)
    assert told[1:] == [Picked("sun"), Picked(None, is_secret=True), Picked(None, is_secret=True)]


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ('left.code = left.choose("code", range(3))', True),
        ('left.code = left.choose("code", range(3 + game.row.count(value=1)))', True),
        ('left.code += left.choose("code", sorted([2, 1]))', True),
        ('left.code = left.choose_several("code", [1, 2], 1)[0]', True),
        ("left.code = sum(game.roll(3) for _ in range(2))", True),
        ("left.code = sum([1])\nleft.score = sum(game.roll(3) for _ in range(2))", False),
    ],
)
def test_what_goes_into_a_hidden_counter_is_not_told_whatever_else_its_line_works_out(
    tmp_path, line, is_secret
):
    game = NarratedGame(make_variant(write_script(tmp_path, line)), 1, viewer=0)
    told = game.begin(0)
    if game.simulator.state.seat == 1:
        told += game.advance(1)
    values = [own.value for own in told if isinstance(own, Chose)]
    values += [own.number for own in told if isinstance(own, Rolled)]
    assert {value is None for value in values} == {is_secret}
