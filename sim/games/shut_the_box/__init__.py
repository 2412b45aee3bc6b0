"""Shut the Box, for one player: roll, and shut open tiles that add up to the roll."""

from itertools import combinations

from sim.kit import Counter, Flag, Player, Players, Script, Tabletop, Whole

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


GAME = Script(
    name="shut_the_box",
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
