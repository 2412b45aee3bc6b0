"""A mistake in a script is told with its line and a cure: at load if it can be, and else in play."""

import re
import subprocess
import sys

import pytest

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.errors import ExplainedError, InputError
from sim.loading.registry import find_game
from tests.helpers import ROOT
from tests.script.comparing import function, simulator_for, write_script

# The line that the message must name ends with this.
HERE = "  #!"
HELPERS = """

LIMITS = {"Gold": 2}


@dataclass
class Token:
    worth: int
"""
REFUSED = {
    "try:  #!\n    pass\nexcept ValueError:\n    pass": "Test first",
    "class Token:  #!\n    pass": "make it a dataclass",
    "yield 1  #!": "Return a list",
    "def inner():  #!\n    pass": "top level",
    "game.marker = game.box[0].text.split(';')[0] == 'Curse'  #!": "' 1 Curse'",
    "global LIMITS  #!": "Counter",
    "LIMITS['Gold'] = 3  #!": "never change",
    "raise ValueError  #!": "assert False",
    "name = f'{game.marker}'  #!": "only inside print",
    "best = 0\nbest = game.box[0]  #!": "a name of its own",
    "game.marker = 1 / 2  #!": "Divide with //",
    "game.marker == 1  #!": "write = and not ==",
    "game.deck.append(game.box[0])  #!": "card.move_to(zone)",
    "game.deck.shuffle  #!": "needs brackets",
    "if game.marker:\n    bonus = 1\ngame.marker = bonus  #!": "before it has a value",
    "show(game, 1, 2)  #!": "does not fit show(game, number)",
    "show(\n    game,\n    game.box[0] + 1,  #!\n)": "card.cost",
    "best = max(game.box)  #!": "key=lambda",
    "is_same = set([1]) == [1]  #!": "on both sides",
    "show(game, game.marker is True)  #!": "with 0 or 1",
    "for pile in game.piles:  #!\n    pass": "with .keys()",
    "pairs = [n for n, _ in zip(range(2), game.piles)]  #!": "with .values()",
    "game.piles.pass_on()  #!": "a zone that each player has",
    "show(game, game.deck.cost)  #!": "Only a card has .cost",
    "player.score = 1  #!": "Add it to its arguments",
    "game.players[0].choose(game.box)  #!": "choose(name, options",
    "game.players[0].choose('play', [])  #!": "never an option",
    "counts = {1: game.marker}\ncounts = collections.Counter()  #!": "a dict elsewhere, and a Counter here",
    "show(game, ''.join(['a', 'b']) == 'ab')  #!": "in a tuple",
    "show(game, range(2) == [0, 1])  #!": "list(…) on both sides",
    # Python would stop at these.
    "path = [1]\nseen = {path: 1}  #!": "tuple(…)",
    "seen = set()\nseen.add((1, [0.5]))  #!": "tuple(…)",
    "seen = {set(range(n)) for n in range(2)}  #!": "frozenset(…)",
    "seen = {Token(1)}  #!": "frozen=True",
    "path = tuple(range(2))\npath.append(1)  #!": "list(…)",
    "path = tuple(range(2))\npath.pop()  #!": "list(…)",
    "path = tuple(range(2))\npath[0] = 1  #!": "list(…)",
    "seen = frozenset([1]) | {2}\nseen.add(1)  #!": "set(…)",
    # These would run, and mean something else than they seem to.
    "card = game.discards.draw(game.box, 1)  #!": "leave out the count",
    "if not game.discards.draw_up_to(game.box, 1):  #!\n    pass": "`if deck:`",
    "show(game, game.discards.draw(game.box, 1) is None)  #!": "result of draw",
    "deck = game.deck.shuffle()  #!": "a line of its own",
    "game.players[0].others.reverse()  #!": "Keep it in a variable",
    "game.remaining[0] = game.players[1]  #!": "Keep it in a variable",
    "for n, player in zip(range(3), game.turns()):  #!\n    pass": "enumerate(game.turns())",
    "for n, roll in zip(range(1), (game.roll(6) for _ in range(3))):  #!\n    pass": "a list first",
    "if (card for card in game.deck):  #!\n    pass": "any(…)",
    "pair = (1, 0)\nshow(game, (1, game.marker) is pair)  #!": "with ==",
    "show(game, game.box[0] is game.cards['Copper'])  #!": "with ==",
    "show(game, game.piles == game.hand)  #!": "not of the same shape",
    # Misspellings.
    "show(game, game.pick(['Gold', 'Moat']) in ('Gold', 'Moatt'))  #!": "Did you mean 'Moat'",
    "show(game, [LIMITS, {'Moat': 1}][game.marker]['Glod'])  #!": "Did you mean 'Gold'",
    "game.dekc.shuffle()  #!": "Did you mean 'deck'",
    "game.deck.shufle()  #!": "Did you mean 'shuffle'",
    "game.players[0].scor += 1  #!": "Did you mean 'score'",
    "show(game, game.box[0].cots)  #!": "Did you mean 'cost'",
    "show(game, game.rules.caes)  #!": "Did you mean 'case'",
    "shwo(game, 1)  #!": "Did you mean 'show'",
    "show(game, LIMITS['Glod'])  #!": "Did you mean 'Gold'",
    "show(game, game.cards['Wich'].cost)  #!": "Did you mean 'Witch'",
    "show(game, game.box[0].suit == 'spels')  #!": "Did you mean 'spells'",
    "show(game, game.box.count(suit='coin'))  #!": "Did you mean 'coins'",
    "game.piles['bleu'].shuffle()  #!": "Did you mean 'blue'",
    "match game.box[0].name:\n    case 'Mote':  #!\n        pass": "Did you mean 'Moat'",
}
CALLED = """

def ask(game):
    return game.players[0].choose("forced", [1])


def count(counts, key):
    counts[key] = 1


def deeper(game, a, b):
    return deeper(game, a + 1, b) + a + b if a >= 0 else 0  #deep
"""
FAULTS = {
    "game.discards.draw(game.deck)  #!": "drawn from deck, which is empty",
    "while game.marker == 0:  #!\n    pass": "Does it ever end?",
    "while game.marker == 0:  #!\n    ask(game)": "Does it ever end?",
    "while True:  #!\n    game.players[0].choose('forced', range(1))": "Does it ever end?",
    "deeper(game, 0, 0)": "more than 32 deep",
    "card = game.deck.top\ngame.marker = card.cost  #!": "is None",
    "items = [1, 2]\ngame.marker = items[game.marker + 2]  #!": "index 2 is out of range",
    "game.marker = game.deck[0].cost  #!": "too few cards",
    "game.piles[game.marker - 1].shuffle()  #!": "piles has no place -1",
    "game.marker = LIMITS[game.box[0].name]  #!": "no 'Copper'",
    "game.players[1].choose('play', game.discards)  #!": "Seat 2 must play, but has no option",
    "game.pick(game.deck)  #!": "nothing to pick",
    "game.marker = 2 ** (game.marker - 1)  #!": "power -1",
    "game.marker = 1 // game.marker  #!": "zero",
    "game.marker = int(math.sqrt(float(game.marker > 0) - 1) > 0)  #!": "math",
    "game.marker = int(math.log(game.marker) > 0)  #!": "math",
    "assert game.marker, 'no marker'  #!": "no marker",
    "game.marker = [LIMITS, {'Moat': 1}][game.marker]['Moat']  #!": "no 'Moat' in this dict",
    "seen = {1, 2}\nfor n in seen:  #!\n    seen.discard(n)": "Go through a copy",
    "counts = {1: 2}\nfor n in counts:  #!\n    count(counts, n + 1)": "Go through a copy",
    "game.players[0].score = 3_000_000_000  #!": "fractional_scores=True",
}


def line_ending_with(mark, path, after=""):
    lines = path.read_text().splitlines()
    start = next(number for number, line in enumerate(lines) if line.startswith(after))
    return next(number + 1 for number in range(start, len(lines)) if lines[number].endswith(mark))


@pytest.mark.parametrize(("body", "cure"), REFUSED.items(), ids=range(len(REFUSED)))
def test_what_cannot_be_compiled_is_refused_at_load(tmp_path, body, cure):
    path = write_script(tmp_path, HELPERS + function("wrong", body), ["wrong"])
    with pytest.raises(InputError) as refusal:
        find_game(str(path))
    assert f"line {line_ending_with(HERE, path)}:" in str(refusal.value)
    assert cure in str(refusal.value)


def test_all_refusals_are_told_at_once(tmp_path):
    """Also those that a refused line leads to, and none that only follows from another."""
    functions = """

def rate(game, card):
    game.deck.append(card)  #!
    return card.cots  #!


def wrong(game):
    name = f"{game.marker}"  #!
    show(game, len(name))
    for card in filter(None, game.box):  #!
        game.marker = rate(game, game.box[0]) + card.cost
        game.dekc.shuffle()  #!
    try:  #!
        pass
    finally:
        pass
    if game.box[0].suit == "spels":  #!
        show(game, 1, 2)  #!
    def inner():  #!
        pass
    show(game, sum(inner() for _ in range(2)))
"""
    path = write_script(tmp_path, functions, ["wrong"])
    with pytest.raises(InputError, match="The script has 9 things to change") as refusal:
        find_game(str(path))
    marked = [n for n, line in enumerate(path.read_text().splitlines(), 1) if line.endswith(HERE)]
    assert list(map(int, re.findall(r", line (\d+):", str(refusal.value)))) == marked


def test_a_refusal_needs_no_numba(tmp_path):
    path = write_script(tmp_path, function("wrong", "yield 1"), ["wrong"])
    program = (
        "import sys\nfrom sim.loading.registry import find_game\n"
        "try:\n    find_game(sys.argv[1])\n"
        "except Exception as error:\n    print(error, 'numba' in sys.modules)"
    )
    told = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=True)
    assert "cannot use yield" in told.stdout
    assert told.stdout.endswith("False\n")


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    names = [f"fault{number}" for number in range(len(FAULTS))]
    functions = "".join(map(function, names, FAULTS))
    path = write_script(tmp_path_factory.mktemp("faults"), HELPERS + CALLED + functions, names)
    with pytest.MonkeyPatch.context() as patch:
        # Plain Python would take many seconds over a million rounds.
        patch.setattr("sim.script.compiler.builder.looping.MAX_ROUNDS", 500)
        return path, find_game(str(path))


@pytest.mark.parametrize("mode", [Mode.PYTHON, Mode.DEFAULT], ids=["plain", "compiled"])
@pytest.mark.parametrize("case", range(len(FAULTS)))
def test_a_fault_in_play_names_its_line(faulty, case, mode):
    (path, game), (body, words) = faulty, list(FAULTS.items())[case]
    simulator = simulator_for(game, case, mode)
    with pytest.raises(ExplainedError) as fault, explaining(simulator):
        simulator.begin(0)
    line = (
        line_ending_with(HERE, path, f"def fault{case}(") if HERE in body else line_ending_with("#deep", path)
    )
    assert f"line {line}" in str(fault.value)
    assert words in str(fault.value).splitlines()[-1]


DEBUGGED = """player, card = game.players[1], game.box["Witch"]
card.move_to(player.hand)
cheap, pair = game.box.where(cost=2), (card, 3)
player.choose("wait", range(2))
print(f"{player} holds {card}, at {card.cost:02d}", cheap, pair, game.deck.top, sep="; ")
breakpoint()  #!
game.marker = 1"""


def test_print_and_the_debugger_show_cards_by_name(tmp_path):
    path = write_script(tmp_path, function("debugged", DEBUGGED), ["debugged"])
    program = (
        "import sys\nfrom sim.engine.engine import Mode\nfrom tests.script.comparing import simulator_for\n"
        "simulator_for(sys.argv[1], 0, Mode.PYTHON).play(0, 1)"
    )
    typed = "p card, card.cost\np player.hand\np cheap\np pair\nc\n"
    told = subprocess.run(
        [sys.executable, "-c", program, path],
        cwd=ROOT,
        input=typed,
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    printed, stopped, *answers = told.split("(Pdb) ")[0].split("\n", 1) + told.split("(Pdb) ")[1:]
    assert printed == "seat 2 holds Witch, at 05; [Moat, Moat, Moat]; (Witch, 3); None"
    # Python 3.13 stops at the call, and earlier versions at the next line.
    line = line_ending_with(HERE, path) + (sys.version_info < (3, 13))
    assert f"sample.py({line})debugged()" in stopped
    assert [answer.strip() for answer in answers[:4]] == [
        *("(Witch, 5)", "seat 2’s hand: [Witch]", "[Moat, Moat, Moat]", "(Witch, 3)")
    ]
