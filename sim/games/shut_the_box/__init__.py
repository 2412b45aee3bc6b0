"""Shut the Box, for one player: roll, and shut open tiles that add up to the roll."""

from itertools import combinations

import numpy as np

from sim.kit import Counter, Decision, Flag, Player, Players, Script, ScriptAgent, Tabletop, Whole

MOST_TILES = 12
HIGHEST_ROLL = 12
# Every set of tiles that a roll can shut, by its name, such as "1+6". Five tiles add up to 15 or more.
SETS = {
    "+".join(map(str, tiles)): tiles
    for count in range(1, 5)
    for tiles in combinations(range(1, MOST_TILES + 1), count)
    if sum(tiles) <= HIGHEST_ROLL
}
# Scripts have no lists of lists, so each set is also a number, with a bit for each tile. Tile 1 is the
# lowest.
NAMES = tuple(SETS)
TOTALS = tuple(sum(tiles) for tiles in SETS.values())
BITS = tuple(sum(1 << (tile - 1) for tile in tiles) for tiles in SETS.values())
BITS_OF = dict(zip(NAMES, BITS, strict=True))


class Components:
    # Each tile's number while it is open, and 0 once it is shut.
    tiles = Counter(shape=MOST_TILES)


def play(game: Tabletop) -> None:
    for place in range(game.rules.tiles):
        game.tiles[place] = place + 1
    game.score = sum(game.tiles)
    for player in game.turns():
        roll, are_open = roll_dice(game, player), open_tiles(game)
        sets = [NAMES[n] for n in range(len(NAMES)) if TOTALS[n] == roll and BITS[n] & are_open == BITS[n]]
        if not sets:
            game.lose("stuck")
        chosen = BITS_OF[player.choose("shut", sets)]
        for place in range(MOST_TILES):
            if chosen >> place & 1:
                game.tiles[place] = 0
        game.score -= roll
        if game.score == 0:
            game.win("box shut")


def roll_dice(game: Tabletop, player: Player) -> int:
    may_roll_one = game.rules.one_die and max(game.tiles) <= 6
    if may_roll_one and player.choose("dice", ["one die", "two dice"]) == "one die":
        return game.roll(6)
    return game.roll(6) + game.roll(6)


def open_tiles(game: Tabletop) -> int:
    """As a number like those of BITS."""
    return sum(1 << (tile - 1) for tile in game.tiles if tile)


# The rest, up to GAME, is a perfect player: dynamic programming over the sets of open tiles.
ROLLS = np.arange(HIGHEST_ROLL + 1)
ONE_DIE = ((ROLLS >= 1) & (ROLLS <= 6)) / 6
TWO_DICE = np.maximum(6 - abs(ROLLS - 7), 0) / 36


def solve(may_roll_one: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each set of open tiles: the chance of shutting them all, and how much one die adds to it."""
    positions = np.arange(1 << MOST_TILES)
    chances, gains = (positions == 0).astype(float), np.zeros(len(positions))
    # A turn shuts at least one tile, so positions with fewer tiles are solved first.
    for count in range(1, MOST_TILES + 1):
        layer = positions[np.bitwise_count(positions) == count]
        after_roll = np.zeros((len(ROLLS), len(layer)))
        for bits, total in zip(BITS, TOTALS, strict=True):
            after_roll[total] = np.maximum(after_roll[total], chances[layer ^ bits] * (layer & bits == bits))
        with_one, with_two = ((dice[:, None] * after_roll).sum(axis=0) for dice in (ONE_DIE, TWO_DICE))
        gains[layer] = (with_one - with_two) * (may_roll_one & (layer < 1 << 6))
        chances[layer] = with_two + np.maximum(gains[layer], 0)
    # Rounded, so that equal chances are equal on every processor.
    return chances.round(12), gains.round(12)


CHANCES, _ = solve(may_roll_one=False)
CHANCES_WITH_ONE_DIE, GAINS_OF_ONE_DIE = solve(may_roll_one=True)


def optimal(game: Tabletop, player: Player, decision: Decision) -> str:
    are_open = open_tiles(game)
    if decision.name == "dice":
        return "one die" if GAINS_OF_ONE_DIE[are_open] > 0 else "two dice"
    if game.rules.one_die:
        return max(decision.names, key=lambda name: CHANCES_WITH_ONE_DIE[are_open - BITS_OF[name]])
    return max(decision.names, key=lambda name: CHANCES[are_open - BITS_OF[name]])


OPTIMAL = ScriptAgent(
    name="optimal",
    about="Makes the choices that shut the box most often, which it has worked out exactly.",
    games=["shut_the_box"],
    choose=optimal,
    looks_ahead=True,
)


GAME = Script(
    name="shut_the_box",
    title="Shut the Box",
    about="Shut tiles that add up to each roll, until all are shut or none can be.",
    players=Players(1, 1),
    components=Components,
    play=play,
    parameters=[
        Whole("tiles", 9, "The tiles count from 1 to this.", "printed", low=2, high=MOST_TILES),
        Flag(
            "one_die",
            False,
            "One die may be rolled once every tile above 6 is shut.",
            "printed",
            readings=(True,),
        ),
    ],
    score_unit="pips left",
    lowest_wins=True,
    default_agent="optimal",
    ladder=["random", "optimal"],
)
