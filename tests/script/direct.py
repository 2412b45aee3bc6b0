"""The objects of docs/scripts.md in plain Python, on which a script's own functions run untranslated.

It is the slow twin of `sim/script`, and shares no code with it. It does not track what the seats know.
"""

import builtins
import csv
import itertools
from dataclasses import is_dataclass
from pathlib import Path
from types import SimpleNamespace


class GameOver(Exception):
    pass


def _zone(per_player=False, seen_by="all", ordered=None, refill_from=None, shape=()):
    ordered = seen_by != "owner" if ordered is None else ordered
    return SimpleNamespace(is_zone=True, per_card=False, **locals())


def _counter(start=0, per_player=False, per_card=False, shape=(), **_):
    return SimpleNamespace(is_zone=False, **locals())


def load(path):
    """The arguments of the file's `Script(…)`, with the rows of its card list as `rows`."""

    kit = SimpleNamespace(Zone=_zone, Counter=_counter, Script=SimpleNamespace, Card=Row, Player=Player)
    kit.Players = kit.Whole = kit.ScriptAgent = lambda *_, **__: None

    def importing(name, *rest):
        return kit if name == "sim.kit" else __import__(name, *rest)

    names = {"__builtins__": vars(builtins) | {"__import__": importing}, "__name__": __name__}
    exec(compile(Path(path).read_text("utf-8"), path, "exec"), names)
    script = names["GAME"]
    lines = (Path(path).parent / script.cards).read_text("utf-8").splitlines()
    script.rows = [
        {column: int(cell) if cell.isdigit() else cell for column, cell in row.items()}
        for row in csv.DictReader(lines)
    ]
    return script


class Row:
    def __init__(self, cells):
        vars(self).update(cells)

    def __eq__(self, other):
        return isinstance(other, Row) and self.name == other.name

    def __hash__(self):
        return hash(self.name)

    def __getitem__(self, column):
        return getattr(self, column)

    def __str__(self):
        return self.name


class Card(Row):
    def __init__(self, cells, number, marks):
        super().__init__(cells | marks)
        self.number, self.zone, self._marks = number, None, marks

    @property
    def marks(self):
        return {name: getattr(self, name) for name in self._marks}

    @property
    def owner(self):
        return self.zone.owner

    def move_to(self, zone, bottom=False):
        if self.zone is not None:
            self.zone.cards = [card for card in self.zone.cards if card is not self]
        zone.cards.insert(0 if bottom else len(zone.cards), self)
        if not zone.ordered:
            zone.cards.sort(key=lambda card: card.number)
        self.zone = zone

    def reveal(self):
        pass

    def __str__(self):
        changed = [f"{name} {value}" for name, value in self.marks.items() if value != self._marks[name]]
        return f"{self.name} ({', '.join(changed)})" if changed else self.name


class Cards(list):
    def where(self, **columns):
        def fits(cell, wanted):
            return cell in wanted if isinstance(wanted, tuple | list) else cell == wanted

        return Cards(card for card in self if all(fits(card[c], wanted) for c, wanted in columns.items()))

    def count(self, name=None, /, **columns):
        return len(self.where(**columns or {"name": str(name)}))

    def sum(self, column):
        return sum(card[column] for card in self)

    def move_to(self, zone, bottom=False):
        for card in reversed(self) if bottom else self:
            card.move_to(zone, bottom)

    def __contains__(self, wanted):
        return any(wanted in (card, card.name) for card in self)

    def __getitem__(self, index):
        if isinstance(index, str):
            return self.where(name=index)[0]
        return Cards(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)


class Zone:
    def __init__(self, game, declared, owner):
        self.game, self.owner, self.cards = game, owner, []
        self.ordered, self.refill_from = declared.ordered, declared.refill_from

    def __len__(self):
        return len(self.cards)

    def __iter__(self):
        return iter(list(self.cards))

    def __contains__(self, wanted):
        return wanted in Cards(self.cards)

    def __getitem__(self, index):
        is_from_top = isinstance(index, str) and self.ordered
        return Cards(reversed(self.cards) if is_from_top else self.cards)[index]

    def __getattr__(self, name):
        return getattr(Cards(self.cards), name)

    @property
    def top(self):
        return self.cards[-1] if self.cards else None

    def move_to(self, zone, bottom=False):
        Cards(self.cards).move_to(zone, bottom)

    def shuffle(self):
        for last in range(len(self) - 1, 0, -1) if self.ordered else ():
            other = self.game.below(last + 1)
            self.cards[last], self.cards[other] = self.cards[other], self.cards[last]

    def draw(self, source, count=1):
        card = None
        for _ in range(count):
            source.refill()
            card = source.cards[-1 if source.ordered else self.game.below(len(source))]
            card.move_to(self)
        return card

    def draw_up_to(self, source, count):
        for _ in range(count):
            source.refill()
            self.draw(source, min(1, len(source)))

    def refill(self):
        if not self.cards and self.refill_from:
            getattr(
                self.owner if hasattr(self.owner, self.refill_from) else self.game, self.refill_from
            ).move_to(self)
            self.shuffle()

    def deal(self, hands, count):
        for _, player in itertools.product(range(count), self.game.players):
            if not player.is_out:
                hands[player].draw(self)


class Grid:
    def __init__(self, shape, make):
        axes = [shape] if isinstance(shape, int) or isinstance(shape[0], str) else shape
        self.names = list(range(axes[0]) if isinstance(axes[0], int) else axes[0])
        self.places = [Grid(axes[1:], make) if axes[1:] else make() for _ in self.names]

    def _find(self, index):
        first, *others = index if isinstance(index, tuple) else [index]
        place = self.names.index(first) if isinstance(first, str) else self.names.index(int(first))
        return self.places[place]._find(tuple(others)) if others else (self.places, place)

    def __getitem__(self, index):
        places, place = self._find(index)
        return places[place]

    def __setitem__(self, index, value):
        places, place = self._find(index)
        places[place] = value

    def __iter__(self):
        return iter(self.places)

    def __len__(self):
        return len(self.places)

    def __eq__(self, other):
        return self.places == list(other)

    def keys(self):
        return self.names

    def values(self):
        return self.places

    def items(self):
        return zip(self.names, self.places, strict=True)


class Player:
    def __init__(self, game, seat):
        self.game, self.seat = game, seat
        self.score, self.is_out, self.turns, self.extra_turns = 0, False, 0, 0

    def __index__(self):
        return self.seat

    def __str__(self):
        return f"seat {self.seat + 1}"

    @property
    def others(self):
        return [player for player in self.game.clockwise(self) if player is not self]

    @property
    def next(self):
        return (self.others or [self])[0]

    @property
    def previous(self):
        return (self.others or [self])[-1]

    def peek(self, cards):
        pass

    def choose(self, name, options, optional=False, look=False):
        distinct = {}
        for option in options:
            distinct.setdefault(_identity(option), option)
        offered = [*distinct.values(), *[None] * bool(optional)]
        self.game.decisions += 1
        if len(offered) > 1:
            return offered[self.game.answer(self.game, self.seat, name, [_words(one) for one in offered])]
        return offered[0]

    def choose_several(self, name, options, count=None, fewest=0, most=None, look=False):
        left, chosen = list(options), Cards()
        fewest, most = (fewest, len(left) if most is None else most) if count is None else (count, count)
        if min(fewest, most) >= len(left):
            return Cards(left)
        while left and len(chosen) < most:
            if (option := self.choose(name, left, optional=len(chosen) >= fewest)) is None:
                break
            chosen.append(left.pop([other is option for other in left].index(True)))
        return chosen


def _identity(option):
    if isinstance(option, Card):
        return id(option) if option.zone.ordered else (str(option), id(option.zone))
    if isinstance(option, tuple):
        return type(option), tuple(map(_identity, option))
    if is_dataclass(option) and option.__hash__ and option.__dataclass_params__.frozen:
        return type(option), tuple(map(_identity, vars(option).values()))
    return id(option) if isinstance(option, list | set | dict) or is_dataclass(option) else option


def _words(option):
    return "nothing" if option is None else _text(option)


def _text(value):
    if is_dataclass(value) or hasattr(value, "_fields"):
        fields = value._asdict() if isinstance(value, tuple) else vars(value)
        return f"{type(value).__name__}({', '.join(f'{name}={_text(own)}' for name, own in fields.items())})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_text(key)}: {_text(own)}" for key, own in value.items()) + "}"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_text, value))})"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return "–" if value is None else getattr(value, "__name__", None) or str(value)


class Game:
    """`answer(game, seat, name, options)` gives an option's index, and `below(limit)` a random number."""

    def __init__(self, script, players, rules, answer, below):
        self.script, self.answer, self.below = script, answer, below
        self.rules = SimpleNamespace(players=players, **rules)
        self.players = [Player(self, seat) for seat in range(players)]
        self.is_reversed, self.decisions, self.ending, self.winners = False, 0, None, []
        components = {name: value for name, value in vars(script.components).items() if name[0] != "_"}
        for name, declared in (components | {"box": _zone(ordered=False)}).items():
            for owner in self.players if declared.per_player else [] if declared.per_card else [None]:
                setattr(owner or self, name, self._make(declared, owner))
        self.cards = Cards(map(Row, script.rows))
        marks = {name: declared.start for name, declared in components.items() if declared.per_card}
        for number, row in enumerate(own for own in script.rows for _ in range(own["copies"])):
            Card(row, number, marks).move_to(self.box)

    def _make(self, declared, owner):
        def make():
            return Zone(self, declared, owner) if declared.is_zone else declared.start

        return Grid(declared.shape, make) if declared.shape else make()

    def __getattr__(self, name):
        """What each player has, as in `game.hand`."""
        return [getattr(player, name) for player in self.players]

    @property
    def remaining(self):
        return list(self.clockwise())

    def clockwise(self, first=0):
        direction = -1 if self.is_reversed else 1
        for steps in range(len(self.players)):
            player = self.players[(int(first) + direction * steps) % len(self.players)]
            if not player.is_out:
                yield player

    def turns(self, first=0):
        player = self.players[first]
        while self.remaining:
            if player.extra_turns < 0 and not player.is_out:
                player.extra_turns += 1
            elif not player.is_out:
                player.turns += 1
                yield player
                while player.extra_turns > 0 and not player.is_out:
                    player.extra_turns -= 1
                    player.turns += 1
                    yield player
            player = player.next

    def roll(self, sides=6):
        return 1 + self.below(sides)

    def pick(self, options):
        options = list(options)
        return options[self.below(len(options))]

    def choose_together(self, name, options, optional=False):
        return [
            None if p.is_out else p.choose(name, options(p) if callable(options) else options, optional)
            for p in self.players
        ]

    def end(self, ending=None, winner=None):
        self.ending = ending or "finished"
        self.winners = [winner] if isinstance(winner, Player) else list(winner or self._leaders())
        raise GameOver

    def _leaders(self):
        tie_break = getattr(self.script, "tie_break", lambda game, player: 0)
        ranks = {player: (player.score, tie_break(self, player)) for player in self.remaining or self.players}
        return [player for player, rank in ranks.items() if rank == max(ranks.values())]

    def play(self):
        try:
            self.end(self.script.play(self))
        except GameOver:
            return self
