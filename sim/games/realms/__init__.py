"""Realms, after Bruno Cathala's Kingdomino: lay tiles of two squares around your keep, with made-up tiles."""

from typing import Any

from sim.kit import (
    Board,
    Card,
    Counter,
    Decision,
    Place,
    Player,
    Players,
    Script,
    ScriptAgent,
    Tabletop,
    Whole,
    Zone,
)


class Components:
    deck = Zone(seen_by="nobody")
    offer = Zone(ordered=False)
    tiles = Zone(per_player=True)
    realm = Board(squares=("side", "side"), grows=True, per_player=True)
    terrain = Counter("", on="realm")
    stars = Counter(on="realm", high=9)


def play(game: Tabletop) -> None:
    game.box.move_to(game.deck)
    game.deck.shuffle()
    for player in game.players:
        player.terrain[player.realm.centre] = "keep"
    for _ in range(game.rules.rounds):
        game.length += 1
        game.offer.draw(game.deck, len(game.players))
        for player in sorted(game.players, key=lambda own: own.tiles.top.number if own.tiles else 0):
            tile = player.choose("pick", game.offer)
            tile.move_to(player.tiles)
            if fitting := placements_for(player, tile):
                left, right = player.choose("lay", fitting)
                player.terrain[left], player.stars[left] = tile.left, tile.left_stars
                player.terrain[right], player.stars[right] = tile.right, tile.right_stars
                player.score = sum(worth_of(player, region) for region in player.realm.regions("terrain"))


def placements_for(player: Player, tile: Card) -> list[Any]:
    spots = player.realm.placements("AB")
    return [own for own in spots if matches(player, own[0], tile.left) or matches(player, own[1], tile.right)]


def matches(player: Player, square: Place, terrain: str) -> bool:
    return any(player.terrain[beside] in (terrain, "keep") for beside in square.neighbours)


def worth_of(player: Player, region: list[Place]) -> int:
    return len(region) * sum(player.stars[square] for square in region)


def largest_region(game: Tabletop, player: Player) -> int:
    return max(len(region) for region in player.realm.regions("terrain"))


def gain_by(player: Player, regions: list[Any], halves: Any) -> int:
    """What the score would rise by. Each half is a square, its terrain and its stars."""
    gain = 0
    for terrain in {own for _, own, _ in halves}:
        squares = [square for square, own, _ in halves if own == terrain]
        size, stars = len(squares), sum(count for _, own, count in halves if own == terrain)
        for region in regions:
            if player.terrain[region[0]] == terrain and any(
                beside in region for square in squares for beside in square.neighbours
            ):
                gain -= worth_of(player, region)
                size, stars = size + len(region), stars + sum(player.stars[square] for square in region)
        gain += size * stars
    return gain


def merit(player: Player, regions: list[Any], tile: Card, spot: Any) -> int:
    halves = [(spot[0], tile.left, tile.left_stars), (spot[1], tile.right, tile.right_stars)]
    touching = sum(player.terrain[beside] != "" for square in spot for beside in square.neighbours)
    return 4 * gain_by(player, regions, halves) + touching


def score_most(game: Tabletop, player: Player, decision: Decision) -> Any:
    regions = player.realm.regions("terrain")
    if decision.name == "lay":
        return max(decision.placements, key=lambda spot: merit(player, regions, player.tiles.top, spot))
    return max(
        decision.cards,
        key=lambda tile: max(
            (merit(player, regions, tile, own) for own in placements_for(player, tile)), default=0
        ),
    )


SETTLER = ScriptAgent(
    name="settler",
    title="Scoring most at once",
    about="Picks and lays the tile that scores most at once, and among equals keeps its realm compact.",
    games=["realms"],
    choose=score_most,
)

GAME = Script(
    name="realms",
    about="Pick tiles and lay them around your keep; each region scores its squares times its stars.",
    players=Players(2, 4, default=3),
    cards="cards.csv",
    components=Components,
    play=play,
    tie_break=largest_region,
    parameters=[
        Whole("rounds", 12, "The tiles that each player gets.", "printed", low=1, high=12),
        Whole("side", 5, "A realm must fit in a square of this side.", "printed", low=3, high=7),
    ],
    default_agent="settler",
)
