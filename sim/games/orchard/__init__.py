"""All against the raven, after HABA's First Orchard: pick all the fruit before the bird arrives."""

from sim.kit import Counter, Decision, Player, Players, Script, ScriptAgent, Tabletop, Whole

TREES = ("red", "green", "blue", "yellow")
DIE = (*TREES, "basket", "raven")


class Components:
    fruit = Counter(shape=TREES)
    raven = Counter(record=True, about="The steps that the raven has taken.")


def play(game: Tabletop) -> None:
    for tree in TREES:
        game.fruit[tree] = game.rules.fruit
    game.score = len(TREES) * game.rules.fruit
    for player in game.turns():
        face = game.pick(DIE)
        if face == "raven":
            game.raven += 1
            if game.raven == game.rules.raven_steps:
                game.lose("raven")
        elif face == "basket":
            for _ in range(game.rules.basket_picks):
                pick_from(game, player.choose("pick", [tree for tree in TREES if game.fruit[tree]]))
        elif game.fruit[face]:
            pick_from(game, face)


def pick_from(game: Tabletop, tree: str) -> None:
    game.fruit[tree] -= 1
    game.score -= 1
    if game.score == 0:
        game.win("all picked")


def fullest(game: Tabletop, player: Player, decision: Decision) -> str:
    return max(decision.names, key=lambda tree: game.fruit[tree])


def emptiest(game: Tabletop, player: Player, decision: Decision) -> str:
    return min(decision.names, key=lambda tree: game.fruit[tree])


FULLEST = ScriptAgent(
    name="fullest", about="Picks from the tree with the most fruit.", games=["orchard"], choose=fullest
)
EMPTIEST = ScriptAgent(
    name="emptiest", about="Picks from the tree with the least fruit.", games=["orchard"], choose=emptiest
)

GAME = Script(
    name="orchard",
    about="Pick all the fruit together, before the raven reaches the orchard.",
    players=Players(1, 4, default=2),
    cooperative=True,
    components=Components,
    play=play,
    parameters=[
        Whole("fruit", 4, "Fruit on each of the four trees.", "printed", low=1, high=20),
        Whole("basket_picks", 1, "Fruit that the basket picks.", "printed", low=1, high=4),
        Whole("raven_steps", 5, "Ravens rolled that lose the game.", "printed", low=1, high=30),
    ],
    score_unit="fruit left",
    lowest_wins=True,
    default_agent="fullest",
    ladder=["emptiest", "random", "fullest"],
)
