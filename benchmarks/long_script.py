"""Writes a card game of about 1,500 lines, in which each card has an effect of its own.

python -m benchmarks.long_script FOLDER
"""

import random
import sys
from pathlib import Path

PLACES = ("Ash", "Bog", "Crag", "Dune", "Elm", "Fen", "Glen", "Heath", "Isle", "Loch")
TRADES = (
    "Archer", "Baker", "Cooper", "Drover", "Envoy", "Fletcher", "Guard", "Herald", "Jester", "Knight",
    "Mason", "Oracle", "Pedlar", "Reeve", "Smith",
)  # fmt: skip
COLOURS = ("red", "green", "blue", "gold")
CLAUSES_A_CARD = 3

# What a card's text may say. Each card gets other numbers, colours and goods in the gaps.
CLAUSES = (
    "player.hand.draw_up_to(game.deck, {few})",
    "player.{goods} += {some}",
    "player.score += min(player.table.count(colour='{colour}'), {some})",
    "player.{goods} += len(player.hand) // {some}",
    "game.threat = max(game.threat - {few}, 0)",
    "game.threat += {few}",
    "player.coins += sum(1 for own in player.table if own.cost >= {some})",
    """if player.{goods} >= {some}:
    player.{goods} -= {some}
    player.score += {few}""",
    """for rival in player.others:
    rival.{goods} = max(rival.{goods} - {few}, 0)""",
    """if game.threat > {some}:
    player.hand.draw_up_to(game.deck, {few})""",
    """if player.hand:
    player.choose('discard', player.hand).move_to(game.discards)
    player.{goods} += {some}""",
    """victim = player.choose('target', player.others)
steal(victim, player, {few})""",
    """if game.market:
    player.choose('take', game.market).move_to(player.hand)""",
    """cheap = [own for own in game.discards if own.cost <= {few}]
if cheap:
    player.choose('recover', cheap).move_to(player.hand)""",
    """if player.choose('reward', ['goods', 'points']) == 'goods':
    player.{goods} += {some}
else:
    player.score += {few}""",
    """for rival in player.others:
    discard_down_to(game, rival, {some})""",
    """for own in player.table.where(colour='{colour}')[:{few}]:
    own.move_to(game.discards)
    player.score += own.points""",
)

OPENING = '''\
"""Boroughs: hire townsfolk, each of whom does something else, until someone has enough points."""

from sim.kit import Counter, Players, Script, Whole, Zone


class Components:
    deck = Zone(seen_by="nobody", refill_from="discards")
    discards = Zone()
    market = Zone()
    hand = Zone(per_player=True, seen_by="owner")
    table = Zone(per_player=True)
    coins = Counter(3, per_player=True)
    wood = Counter(0, per_player=True)
    stone = Counter(0, per_player=True)
    threat = Counter(0)


def play(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, 5)
    for player in game.turns():
        game.market.draw_up_to(game.deck, 4 - len(game.market))
        player.hand.draw_up_to(game.deck, 1)
        player.coins += 2
        card = player.choose("hire", [own for own in player.hand if own.cost <= player.coins], optional=True)
        if card is not None:
            player.coins -= card.cost
            player.score += card.points
            card.move_to(player.table)
            EFFECTS[card.name](game, player)
        discard_down_to(game, player, 7)
        if player == game.players[-1] and any(own.score >= game.rules.goal for own in game.players):
            return "goal reached"


def discard_down_to(game, player, most):
    while len(player.hand) > most:
        player.choose("discard", player.hand).move_to(game.discards)


def steal(victim, thief, coins):
    taken = min(victim.coins, coins)
    victim.coins -= taken
    thief.coins += taken
'''

DECLARATION = """\
GAME = Script(
    name="boroughs",
    players=Players(2, 4, 3),
    cards="boroughs.csv",
    components=Components,
    play=play,
    parameters=[Whole("goal", 30, "The points that end the game.", "printed", low=5, high=60)],
)
"""


def write_long_script(folder: Path) -> Path:
    """The script and its card list are the same each time."""
    chance = random.Random(1)
    functions = {f"{place} {trade}": f"{place}_{trade}".lower() for place in PLACES for trade in TRADES}
    effects = [_effect(function, chance) for function in functions.values()]
    entries = "".join(f'    "{card}": {function},\n' for card, function in functions.items())
    rows = [
        f"{card},{chance.choice(COLOURS)},{chance.randint(1, 6)},{chance.randint(0, 3)}" for card in functions
    ]
    (folder / "boroughs.csv").write_text("\n".join(["name,colour,cost,points", *rows, ""]), "utf-8")
    script = folder / "boroughs.py"
    script.write_text("\n\n".join([OPENING, *effects, f"EFFECTS = {{\n{entries}}}\n", DECLARATION]), "utf-8")
    return script


def _effect(function: str, chance: random.Random) -> str:
    lines = []
    for clause in chance.sample(CLAUSES, CLAUSES_A_CARD):
        lines += clause.format(
            few=chance.randint(1, 3),
            some=chance.randint(2, 5),
            colour=chance.choice(COLOURS),
            goods=chance.choice(("coins", "wood", "stone")),
        ).splitlines()
    return f"def {function}(game, player):\n" + "".join(f"    {line}\n" for line in lines)


if __name__ == "__main__":
    print(write_long_script(Path(sys.argv[1])))
