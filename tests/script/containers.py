"""Script functions that use each type beyond numbers, cards and flat lists. `test_types.py` plays them."""

HELPERS = """

class Spot(NamedTuple):
    x: int
    y: int = 0

    def moved(self, step):
        return self._replace(x=self.x + step)


@dataclass(frozen=True, order=True)
class Offer:
    price: float
    good: str


@dataclass
class Unit:
    name: str
    health: int = 3
    loot: list = field(default_factory=list)

    @property
    def is_alive(self):
        return self.health > 0

    def hurt(self, damage):
        self.health -= damage


@dataclass(eq=False)
class Link:
    number: int
    following: object = None


@dataclass
class Purse:
    coins: int
    worth: int = field(init=False)

    def __post_init__(self):
        self.worth = 2 * self.coins


@dataclass(frozen=True)
class Demand:
    price: float
    good: str


class Good(enum.Enum):
    WOOD = 1
    CLAY = 2


COSTS = {"road": collections.Counter(wood=1, clay=1), "hut": collections.Counter(wood=2)}
CORNERS = [Spot(0, 0), Spot(2, 2)]
START = {"wood": 2, "clay": 0}
SHAPES = [[(0, 0), (0, 1)], [(0, 0), (1, 0), (2, 0)]]
RATES = {"up": lambda n: n + 1, "down": lambda n: n - 1}


def show_all(game, numbers):
    for number in numbers:
        show(game, number)


def show_rows(game, rows):
    for row in rows:
        show_all(game, [len(row), *row])


def ask(game, count=3):
    return game.players[game.marker % 3].choose("number", range(count))


def place(board, x, y):
    board[x][y] += 1


def flood(board, x, y, seen):
    if 0 <= x < 3 and 0 <= y < 3 and board[x][y] == 0 and (x, y) not in seen:
        seen.add((x, y))
        for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            flood(board, x + dx, y + dy, seen)


def double(number):
    return 2 * number


def triple(number):
    return 3 * number


def same(value):
    return value


def last_worth(rates):
    return int(4 * rates[-1]) if rates else 0


def kind_of(move):
    return 1 if move[0] == "bid" else 2 if move[0] == "go" else 0


def twice(change, number):
    return change(change(number))


def gather(game, found, depth):
    found.append([depth, ask(game)])
    if depth:
        gather(game, found, depth - 1)
    found[0].append(depth)
"""
CASES = '''

def check_a_text_taken_letter_by_letter(game):
    text = game.players[0].choose("row", game.cards).text
    while text:
        show(game, text[0].isdigit())
        text = text[1:]


def check_lists_of_lists(game):
    board = [[0] * 3 for _ in range(3)]
    row = board[1]
    for _ in range(3):
        place(board, ask(game), ask(game))
        row[0] += 2
    same = [[0] * 2] * 2
    same[0][ask(game, 2)] = 5
    turned = [list(column) for column in zip(*board[::-1])]
    show_rows(game, board + same + turned)
    board.append([7])
    del board[0]
    show_all(game, [row is board[0], row == board[0], [7] in board, max(board)[0], sorted(board)[0][0]])
    first, *others = board
    show_rows(game, [first, *others, sum(board, []), row[::2], row[2:0:-1]])
    written = [[1, 2], [3]]
    written[1] = [ask(game)]
    show_rows(game, written)
    gather(game, found := [], 2)
    show_rows(game, found)


def check_fractions(game):
    rates = [n / 4 for n in range(3)]
    rates.append(ask(game) + 0.5)
    weights = [0.5, 1.5]
    weights.insert(1, ask(game))
    mixed = [1, 2]
    both = mixed + rates
    best = None
    for rate in sorted(rates + weights, reverse=ask(game) == 1):
        if best is None or rate > best:
            best = rate
        show(game, int(4 * rate) + ask(game, 2))
    show_all(game, [int(4 * best), int(4 * sum(both)), both[mixed[0]] == 2, rates.index(0.25)])
    show_all(game, [int(rates.pop())])


def check_sets(game):
    seen, odd = set(), {1, 3}
    for _ in range(4):
        seen.add(ask(game, 5))
    odd.add(5)
    odd.discard(ask(game, 4))
    for own in (seen | odd, seen & odd, seen - odd, seen ^ odd, seen.union([9], [8]), {*seen, 7}):
        show_all(game, sorted(own))
    show_all(game, [seen <= odd, odd > {5}, seen.isdisjoint(odd), seen == odd, {5}.issubset(odd), len(seen)])
    frozen = {frozenset(seen).union([1]), frozenset(odd).difference([1]), frozenset(odd) ^ {1}}
    show(game, len(frozen))
    other = seen
    seen |= {8}
    seen -= odd
    seen.remove(8)
    show_all(game, sorted(other))
    board, region = [[game.roll(3) // 3 for _ in range(3)] for _ in range(3)], set()
    flood(board, 1, 1, region)
    show_all(game, [len(region), ask(game), (0, 0) in region, len({card.suit for card in game.box})])


def check_dicts(game):
    stock = {"wood": 1, "clay": 2}
    alias = stock
    for _ in range(3):
        good = game.players[0].choose("good", ["wood", "clay", "ore"])
        stock[good] = stock.get(good, 0) + 1
    show_all(game, [*alias.values(), len(stock), "ore" in stock, stock == START, stock.pop("ore", 9)])
    bids = {player: player.choose("bid", range(3)) for player in game.players}
    show_all(game, [max(bids, key=bids.get).seat, bids[game.players[1]], sum(bids.values())])
    by_card, by_place = {}, {}
    for card in game.box:
        by_card[card] = by_card.get(card, 0) + card.cost
        by_place.setdefault((card.cost, 1_000_000), []).append(card.cost + ask(game, 1))
    show_all(game, [by_card[game.box["Gold"]], *(len(own) + key[0] for key, own in by_place.items())])
    own = dict(START)
    own.update({"ore": 4}, clay=ask(game))
    del own["wood"]
    show_all(game, [count for _, count in sorted(own.items())] + [len(own | START), len({**START, "x": 1})])
    nested = {seat: dict.fromkeys(("a", "b"), 0) for seat in range(2)}
    nested[ask(game, 2)]["b"] += 0.5
    show_all(game, [int(2 * sum(inner.values())) for inner in nested.values()])
    groups = collections.defaultdict(list)
    for card in game.box:
        groups[card.suit].append(card)
    show_all(game, [ask(game), *(len(cards) for cards in groups.values()), groups["land"][0].cost])
    merged, plain = {"ore": []} | groups, {"wood": ask(game)}
    plain |= [("clay", 0)]
    show_all(game, [len(merged["sea"]), len(merged), plain.keys() == START.keys()])
    show(game, plain.items() <= START.items())
    shared = START.keys() & stock.keys()
    shared.add("ore")
    show_all(game, [len(shared), stock.keys() > plain.keys()])


def check_counters(game):
    game.players[0].hand.draw(game.box, 6)
    suits = collections.Counter(card.suit for card in game.players[0].hand)
    dice = collections.Counter(game.roll(3) for _ in range(5))
    dice[ask(game)] += 2
    show_all(game, [suits["land"], len(suits), suits.most_common(1)[0][1], dice.total(), dice[9]])
    show_all(game, [face * count for face, count in dice.most_common()] + list(dice.elements()))
    cost = collections.Counter({1: 2, 2: 1})
    show_all(game, [cost <= dice, cost == dice, *(dice - cost).values(), *(dice & cost)])
    show_all(game, [*(dice + cost).values()])
    dice.subtract(cost)
    dice.update([7, 7])
    dice |= {7: 1, 8: 1}
    dice += {8: 2}
    show_all(game, sorted(dice.values()))


def check_constant_counters(game):
    stock, road = collections.Counter(wood=ask(game), clay=1, ore=0), COSTS["road"]
    for _ in range(2):
        kind = game.players[0].choose("build", COSTS)
        show_all(game, [COSTS[kind]["clay"], COSTS[kind].total(), stock == COSTS[kind], road["ore"]])
        if stock >= COSTS[kind]:
            stock -= COSTS[kind]
    doubled = road.copy()
    doubled.update(road)
    show_all(game, [*stock.values(), *(road + COSTS["hut"]).values(), road < doubled, stock == {}])
    show_all(game, [road.most_common(1)[0][1], len(list(road.elements())), road.get("ore") is None])


def check_records(game):
    spot = Spot(ask(game))
    x, y = spot = spot.moved(2)
    show_all(game, [x, y, spot.x, spot[1], spot == (2, 0), spot in CORNERS, spot < CORNERS[1], ask(game)])
    offers = [Offer(game.roll(4) / 2, good) for good in ("tea", "oil", "tea")]
    show_all(game, [int(2 * min(offers).price), offers[0] == offers[2]])
    show_all(game, [replace(offers[0], price=9).price == 9])
    show_all(game, [len({Offer(1, "tea"), Demand(1, "tea")}), len({Offer(1, "tea"): 1, Demand(1, "tea"): 2})])
    units = [Unit("orc"), Unit("orc"), Unit(name="elf", health=2)]
    unit = hero = units[2]
    for _ in range(3):
        unit = game.players[1].choose("target", units)
        unit.hurt(1 + ask(game, 2))
        unit.loot.append(game.box[0])
    show_all(game, [hero.health, hero is unit, units[0] == units[1], sum(own.is_alive for own in units)])
    show_all(game, [len(own.loot) + own.health for own in units] + [Purse(ask(game)).worth])
    first = link = Link(0)
    for number in range(1, 4):
        link.following = Link(number + ask(game))
        link = link.following
    link.following = first
    for _ in range(6):
        link = link.following
        show(game, link.number + (link == first) + ask(game, 2))


def check_tuples(game):
    scored = [(card.cost / 2, card, card.suit == "coins") for card in game.box]
    worth, card, is_money = max(scored, key=lambda own: own[0] - ask(game, 1))
    show_all(game, [int(worth), card.cost, is_money, ask(game)])
    halves, cards, _ = zip(*scored)
    show_all(game, [int(sum(halves)), cards[-1].cost, len(scored[1:3])])
    board, spot = [[0] * 3 for _ in range(3)], (ask(game), 1)
    place(board, *spot)
    place(board, *[2, ask(game)])
    show_rows(game, board)
    show_all(game, [kind_of(("bid", 1)), kind_of(("go", 1, 2))])
    show_all(game, [Spot(*spot).x, max(*spot), len((*spot, "a")), *(len(shape) for shape in SHAPES)])


def check_functions(game):
    change = double if ask(game, 2) else triple
    steps = [double, triple]
    steps.append(lambda number: number + 7)
    bonus = 1
    raised = lambda number: number + bonus
    bonus += ask(game)
    for step in steps:
        show(game, step(ask(game)) + change(1) + raised(1))
    show_all(game, [twice(change, 1), twice(lambda n: n - 2, 9), change == double, *map(change, (1, 2))])
    chosen = game.players[2].choose("rule", [double, triple], optional=True)
    show(game, chosen(5) if chosen else RATES[game.pick(["up", "down"])](5))
    table = {"a": double}
    table["b"] = triple
    show_all(game, [table[key](2) for key in table])


def check_selections(game):
    numbers, size = [game.roll(6) for _ in range(4)], ask(game, 4)
    show_rows(game, itertools.combinations(numbers, 2))
    show_rows(game, itertools.combinations(numbers, size + 2))
    show_rows(game, itertools.combinations_with_replacement(range(2), size))
    show_rows(game, itertools.permutations(numbers[:3]))
    show_rows(game, itertools.permutations(numbers, size))
    show_rows(game, itertools.product(range(2), repeat=size))
    show_rows(game, itertools.product(*[numbers[:n] for n in range(size, 3)]))
    for number, good in itertools.product(numbers[:2], ("tea", "oil")):
        show(game, number + (good == "tea") + ask(game, 2))
    show_all(game, itertools.chain(numbers, (8, 9)))


def check_choices(game):
    player = game.players[0]
    player.hand.draw(game.box, 5)
    for card in player.choose("pair", list(itertools.combinations(player.hand, 2))):
        card.move_to(game.piles["red"])
    target = player.choose("target", [*game.piles["red"], *player.others], optional=True)
    ask(game)
    if isinstance(target, Card):
        target.move_to(game.discards)
    elif target in game.players:
        target.score += 2
    moves = [("pass",), *(("play", card) for card in player.hand), ("take", "red"), ("take", "blue")]
    move = player.choose("move", moves)
    if move[0] == "play":
        move[1].move_to(game.discards)
    elif move != ("pass",):
        kind, colour = move
        player.hand.draw_up_to(game.piles[colour], 1)
    rows = [[1], [1], [2, 3]]
    player.choose("row", rows).append(4)
    show_rows(game, rows)
    show(game, int(4 * player.choose("rate", [0.25, 1.5])) + player.choose("spot", CORNERS).x)
    show(game, len(player.choose("deal", [{"wood": ask(game)}, {"clay": 1, "ore": 2}])))
    show_all(game, [spot.x for spot in player.choose_several("spots", [Spot(n) for n in range(4)], 2)])
    picks = game.choose_together("bid", [("high", 2), ("low", 1)])
    show_all(game, [own[1] for own in picks] + [game.pick(CORNERS).y])
    answer = player.choose("either", ["pass", 3, player])
    show(game, 1 if answer == "pass" else answer + 1 if isinstance(answer, int) else answer.seat)


def check_matched_moves(game):
    moves = [("pass",), ("bid", 2), ("go", Spot(1, 2)), ("leap", Spot(3)), ("play", game.box[4])]
    for _ in range(4):
        match game.players[0].choose("move", moves):
            case ("bid", number):
                worth = number
            case ("go" | "leap", spot):
                worth = spot.x
            case ("play", card):
                worth = card.cost
            case _:
                worth = 0
        show(game, worth)
    mixed = [("go", Spot(1)), [ask(game), 1], {"wood": 1}]
    show_all(game, [[0, 1] in mixed, mixed.index({"wood": 1}), mixed.count(mixed[ask(game)])])


def check_text(game):
    for _ in range(3):
        card = game.pick(game.box)
        words, amount = card.text.lower().split(), int(card.text.split()[0])
        ask(game, 2)
        show_all(game, [amount, card.text.count("★"), len(words), "cards" in words])
        show_all(game, [words[1].startswith("coin")])
        show_all(game, [len(card.name), card.name[0] == "G", card.name[:2].upper() == "MO"])
        show_all(game, [card.suit in card.types])
        show_all(game, [int(word) for word in words if word.lstrip("+").isdigit()])
        show_all(game, [card.text.count(sign) for sign in "+;"])
        show_all(game, [sum(letter == "o" for letter in card.name)])
        kind = game.players[0].choose("kind", card.types.split(" "))
        show_all(game, [kind.title() == "Action", card.name < "Gold", sorted(words)[0] == words[0]])


def check_tests_of_several_kinds(game):
    row = [game.box[0], None, game.box[ask(game)]]
    show(game, all(card and card.suit for card in row))
    show(game, all([card is None or card.suit for card in row]))
    show(game, any(card is not None and card.cost and card.suit for card in row))


def check_short_forms(game):
    counts, seen = {}, set()
    first, *rest = 3, 1, ask(game)
    for head, *tail in [(3, 1, 2)]:
        show_all(game, [head, *tail, first, *rest, len(counts), len(seen)])
    show_all(game, [*list(map(abs, [-1, ask(game) - 2])), {ask(game)} <= {1, 2}])
    stock = {good: ask(game) for good in Good}
    show_all(game, [stock[Good.CLAY], len(stock), stock == {}, counts == {}])
    game.box.deal(game.hand, 2)
    hands = [list(player.hand) for player in game.players]
    for player in game.players:
        for card in hands[player.next.seat]:
            card.move_to(player.hand)
        show_all(game, [ask(game), player.hand.sum("cost")])


def check_empty_lists(game):
    """Each goes through a function that is also given fractions."""
    early = same([])
    rates, late = same([0.5]), same([])
    early.append(ask(game))
    late.append([1])
    rates.append(1.25)
    show_all(game, [*range(early[0]), late[0][0], last_worth([]), last_worth(rates), last_worth([])])


def check_hidden_cards(game):
    """Whatever is guessed, each holds the cards that lie where its own did."""
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, 2)
    me, rival, _ = game.players
    top, own, theirs = game.deck.top, me.hand[0], rival.hand[0]
    rows, unit = [[top], list(rival.hand)], Unit("orc", loot=[top, theirs])
    unit.hurt(1)
    by_card, by_player, seen = {top: 0.5}, {me: own, rival: theirs}, {top}
    pairs, targets = list(itertools.product(rival.hand, [top])), [rival, top]
    card, spot = me.choose("move", [(own, Spot(1)), (own, Spot(2))])
    assert card is own and own.owner == me and theirs.owner == rival
    assert rows[0][0] is unit.loot[0] is targets[1] is pairs[1][1] is game.deck.top
    assert by_card[game.deck.top] == 0.5 and game.deck.top in seen and by_player[rival] is unit.loot[1]
    assert rows[1][0] is pairs[0][0] is theirs and rows[1][1] is not theirs and rows[1][1].owner == rival
    show_all(game, [spot.x, rows[0][0].cost, unit.loot[1].cost])


def check_many_lists(game):
    """It makes more lists than there are handles, and long ones, while it keeps a few."""
    kept = [[n] * 30 for n in range(3)]
    for number in range(150):
        rows = [[number + n] * (20 + n) for n in range(30)]
        kept[number % 3] = rows[number % 30] + kept[number % 3][:2]
        if number % 70 == 0:
            ask(game)
    show_all(game, [sum(row) for row in kept])
'''
