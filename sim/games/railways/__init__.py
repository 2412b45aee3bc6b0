"""Railways, after Alan R. Moon's Ticket to Ride: build routes on a made-up map, to join towns."""

from typing import Any

from sim.kit import (
    Board,
    Card,
    Counter,
    Decision,
    Player,
    Players,
    Script,
    ScriptAgent,
    Tabletop,
    Whole,
    Zone,
)


class Components:
    map = Board(places="towns", links="routes")
    unbuilt, open_cars, discards = (Zone(ordered=False) for _ in range(3))
    deck, ticket_deck = Zone(seen_by="nobody", refill_from="discards"), Zone(seen_by="nobody")
    hand, drawn, tickets = (Zone(per_player=True, seen_by="owner") for _ in range(3))
    built, trains = Zone(per_player=True, ordered=False), Counter(per_player=True)


def play(game: Tabletop) -> None:
    for sheet, zone in (("routes", game.unbuilt), ("cars", game.deck), ("tickets", game.ticket_deck)):
        game.box.where(sheet=sheet).move_to(zone)
        zone.shuffle()
    game.deck.deal(game.hand, game.rules.first_cars)
    game.open_cars.draw(game.deck, game.rules.open_cars)
    for player in game.players:
        player.trains = game.rules.trains
        draw_tickets(game, player, fewest=game.rules.first_tickets)
    last = None
    for player in game.turns():
        take_turn(game, player)
        if player == last:
            break
        # A player who has no route left to build sets off the last round too, or a full map would stall.
        if not last and (player.trains <= game.rules.last_trains or not within_means(game, player)):
            last = player
    lines = [game.map.longest_line(own.built, cost=lambda route: route.length) for own in game.players]
    for player in game.players:
        player.score += sum(ticket_points(game, player, ticket) for ticket in player.tickets)
        player.score += game.rules.longest_line if lines[player] == max(lines) > 0 else 0


def take_turn(game: Tabletop, player: Player) -> None:
    routes = [route for route in within_means(game, player) if colours_for(game, player, route)]
    choices = {"take cars": game.open_cars or game.deck, "build": routes, "draw tickets": game.ticket_deck}
    action = player.choose("action", [name for name, cards in choices.items() if cards] or ["pass"])
    if action == "take cars":
        take_cars(game, player)
    elif action == "draw tickets":
        draw_tickets(game, player, fewest=1)
    elif action == "build":
        route = player.choose("build", routes)
        colour = player.choose("pay with", colours_for(game, player, route))
        cars = player.hand.where(colour=colour) + player.hand.where(colour="wild")
        cars[: route.length].move_to(game.discards)
        route.move_to(player.built)
        player.trains -= route.length
        player.score += route.points
        game.open_cars.draw_up_to(game.deck, game.rules.open_cars - len(game.open_cars))


def take_cars(game: Tabletop, player: Player) -> None:
    for is_first in (True, False):
        cars = [car for car in game.open_cars if is_first or car.colour != "wild"]
        # To take no open car is to draw blind.
        car = player.choose("take", cars, optional=not cars or len(game.deck) + len(game.discards) > 0)
        car.move_to(player.hand) if car else player.hand.draw_up_to(game.deck, 1)
        game.open_cars.draw_up_to(game.deck, game.rules.open_cars - len(game.open_cars))
        if car and car.colour == "wild":
            break


def draw_tickets(game: Tabletop, player: Player, fewest: int) -> None:
    player.drawn.draw_up_to(game.ticket_deck, game.rules.tickets_drawn)
    player.choose_several("keep", player.drawn, fewest=fewest).move_to(player.tickets)
    player.drawn.move_to(game.ticket_deck, bottom=True)


def within_means(game: Tabletop, player: Player) -> list[Card]:
    return [route for route in game.unbuilt if route.length <= player.trains]


def colours_for(game: Tabletop, player: Player, route: Card) -> list[str]:
    cars = [car for car in game.cards.cars if car.colour != "wild" and route.colour in (car.colour, "grey")]
    return [car.colour for car in cars if player.hand.count(car) + player.hand.count("wild") >= route.length]


def ticket_points(game: Tabletop, player: Player, ticket: Card) -> int:
    return ticket.points if game.map.connects(ticket.start, ticket.end, by=player.built) else -ticket.points


def still_to_build(game: Tabletop, player: Player, ticket: Card) -> list[Card]:
    """The cheapest way to join its towns. Empty if they are joined, or can no longer be."""
    way = game.map.links_to(
        ticket.start,
        ticket.end,
        by=[*player.built, *game.unbuilt],
        cost=lambda route: 0 if route.owner else route.length,
    )
    return [route for route in way if not route.owner]


def routes_wanted(game: Tabletop, player: Player) -> list[Card]:
    """For as many of the tickets as the trains allow, the most valuable first."""
    wanted: Any = []
    for ticket in sorted(player.tickets, key=lambda own: -own.points):
        further = [route for route in still_to_build(game, player, ticket) if route not in wanted]
        if sum(route.length for route in wanted + further) <= player.trains:
            wanted += further
    return wanted


def cars_short(player: Player, routes: list[Card], colour: str) -> int:
    return sum(route.length for route in routes if route.colour == colour) - player.hand.count(colour=colour)


def plan_ahead(game: Tabletop, player: Player, decision: Decision) -> Any:
    if decision.name == "keep":
        effort = [sum(own.length for own in still_to_build(game, player, card)) for card in decision.cards]
        best = max(range(len(effort)), key=lambda index: decision.cards[index].points - effort[index])
        return None if decision.is_optional else decision.cards[best]
    wanted = routes_wanted(game, player)
    fewest_trains = min(own.trains for own in game.players)
    if not wanted:
        wanted = sorted(within_means(game, player), key=lambda route: -route.points)[:4]
        if decision.first_of("draw tickets") and fewest_trains >= 12:
            return "draw tickets"
    if decision.name == "action":
        is_ready = any(colours_for(game, player, route) for route in wanted)
        is_late = fewest_trains <= game.rules.last_trains
        return decision.first_of("build" if is_ready or is_late else "take cars", "take cars", "build")
    if decision.name == "build":
        return max(decision.cards, key=lambda route: (route in wanted, route.points))
    if decision.name == "pay with":
        return min(decision.names, key=lambda colour: cars_short(player, wanted, colour))
    car = max(decision.cards, key=lambda own: cars_short(player, wanted, own.colour))
    return car if cars_short(player, wanted, car.colour) > 0 or not decision.is_optional else None


ROUTER = ScriptAgent(
    name="router",
    title="Building its tickets’ routes",
    about="Collects cars for the cheapest ways between its tickets' towns, "
    "and builds those; then long routes.",
    games=["railways"],
    choose=plan_ahead,
)

GAME = Script(
    name="railways",
    about="Collect cars, build routes between towns, and complete your secret tickets.",
    players=Players(2, 4, default=3),
    cards={name.lower(): f"rails.xlsx#{name}" for name in ("Towns", "Routes", "Tickets", "Cars")},
    components=Components,
    play=play,
    parameters=[
        Whole("trains", 24, "Each player's trains.", "printed", low=6, high=45),
        Whole("first_cars", 4, "Cars dealt to each player.", "printed", low=0, high=8),
        Whole("open_cars", 5, "Cars that lie open.", "printed", low=1, high=8),
        Whole("tickets_drawn", 3, "Tickets drawn at a time.", "printed", low=2, high=5),
        Whole("first_tickets", 2, "The fewest of the first tickets to keep.", "printed", low=0, high=3),
        Whole("last_trains", 2, "So few trains set off the last round.", "printed", low=0, high=5),
        Whole("longest_line", 10, "Points for the longest line.", "printed", low=0, high=30),
    ],
    default_agent="router",
)
