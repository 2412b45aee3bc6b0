"""Leduc poker (Southey and others, 2005): one card each, one shared card, and two rounds of betting."""

from sim.kit import (
    Counter,
    Decision,
    Player,
    Points,
    Script,
    ScriptAgent,
    Tabletop,
    Values,
    Whole,
    Zone,
)


class Components:
    deck = Zone(seen_by="nobody")
    hand = Zone(per_player=True, seen_by="owner")
    shared = Zone()
    staked = Counter(per_player=True)
    # In the present round.
    raises = Counter()


def play(game: Tabletop) -> str:
    game.box.move_to(game.deck)
    game.deck.shuffle()
    for player in game.players:
        player.staked = game.rules.ante
        player.hand.draw(game.deck)
    bet(game, game.rules.first_raise)
    game.shared.draw(game.deck)
    bet(game, game.rules.second_raise)
    first, second = game.players[0], game.players[1]
    first.hand.reveal()
    second.hand.reveal()
    if strength(game, first) != strength(game, second):
        pay(first if strength(game, first) < strength(game, second) else second)
    return "showdown"


def bet(game: Tabletop, size: int) -> None:
    """Seat 1 opens. The round ends with any call but an opening one."""
    game.raises = 0
    player, is_opening = game.players[0], True
    while True:
        options = ["fold", "call"] if game.raises else ["call"]
        if game.raises < game.rules.most_raises:
            options.append("raise")
        action = player.choose("bet", options)
        if action == "fold":
            pay(player)
            game.end("fold")
        player.staked = player.next.staked
        if action == "raise":
            player.staked += size
            game.raises += 1
        elif not is_opening:
            return
        player, is_opening = player.next, False


def strength(game: Tabletop, player: Player) -> int:
    """A pair with the shared card beats any single card."""
    rank = player.hand[0].rank
    return max(row.rank for row in game.cards) + 1 if rank == game.shared[0].rank else rank


def pay(loser: Player) -> None:
    loser.score -= loser.staked
    loser.next.score += loser.staked


def most_staked(values: Values) -> int:
    return values["ante"] + values["most_raises"] * (values["first_raise"] + values["second_raise"])


def honest(game: Tabletop, player: Player, decision: Decision) -> str:
    rank, ranks = player.hand[0].rank, [row.rank for row in game.cards]
    is_strong = rank == game.shared[0].rank if game.shared else rank == max(ranks)
    if is_strong:
        return decision.first_of("raise", "call")
    is_hopeless = len(game.shared) > 0 and rank == min(ranks)
    return decision.first_of("fold", "call") if is_hopeless else "call"


HONEST = ScriptAgent(
    name="honest",
    about="Never bluffs: raises with a king and later with a pair, and gives up an unpaired jack.",
    games=["leduc_poker"],
    choose=honest,
)

GAME = Script(
    name="leduc_poker",
    about="A small poker: one card each, one shared card, and two rounds of betting.",
    cards="cards.csv",
    components=Components,
    play=play,
    parameters=[
        Whole("ante", 1, "What each player stakes at the start.", "printed", "chips", low=1, high=20),
        Whole("first_raise", 2, "A raise in the first round.", "printed", "chips", low=1, high=50),
        Whole("second_raise", 4, "A raise in the second round.", "printed", "chips", low=1, high=50),
        Whole("most_raises", 2, "Raises allowed in a round.", "printed", low=1, high=6),
    ],
    # The margin is assumed: a quarter of the ante.
    played_for=Points(
        lambda values: -most_staked(values), most_staked, margin=lambda values: values["ante"] / 4
    ),
    score_unit="chips",
    tracks_lead=False,
    ladder=["random", "honest"],
    strategies=["honest", "prefers:order=[call]", "prefers:order=[raise,call]", "random"],
)
