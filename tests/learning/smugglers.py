"""A script with all that a learned player is told: measures, lists that wait, and a hidden hand."""

from sim.kit import Counter, Players, Script, ScriptAgent, Zone

CALLS = ("pair", "high")


class Components:
    deck = Zone(seen_by="nobody")
    market = Zone()
    hold = Zone(per_player=True, seen_by="owner")
    coins = Counter(2, per_player=True)


def worth(player, card):
    return card.points - max(card.price - player.coins, 0)


def contraband(player):
    return player.hold.sum("points")


def fatal(card):
    """It fails for a card that lies in the market."""
    return card.owner.coins


def bonus(call, dice):
    return 4 * (dice[0] == dice[1]) if call == "pair" else max(dice) // 2


def pay(player, card):
    player.coins = max(player.coins - card.price, 0)


def take_turn(game, player, ledger):
    if player.choose("action", ["trade", "gamble", "fish"]) == "trade":
        for card in player.choose_several("take", game.market, 2):
            player.score += worth(player, card)
            pay(player, card)
            card.move_to(player.hold)
            ledger[player.seat].append(fatal(card))
        game.market.draw_up_to(game.deck, 3 - len(game.market))
    else:
        dice = [game.roll(6), game.roll(6)]
        player.coins += bonus(player.choose("call", CALLS), dice)
        player.hold.draw_up_to(game.deck, 1)


def play(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.market.draw(game.deck, 3)
    game.deck.deal(game.hold, 2)
    ledger = [[0] for _ in game.players]
    for player in game.turns():
        take_turn(game, player, ledger)
        if game.length == 6:
            for other in game.players:
                other.score += contraband(other) + len(ledger[other.seat])
            return


def cheat(game, player, decision):
    return decision.first_of("trade" if contraband(player.next) > 7 else "fish", "high")


CHEAT = ScriptAgent(name="cheat", choose=cheat, trusted=True)
GAME = Script(
    name="smugglers", players=Players(2, 2), cards="smugglers.csv", components=Components, play=play
)
