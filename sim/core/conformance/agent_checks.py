"""Checks on one agent: `trial.agent`."""

from collections.abc import Iterator

from sim.core.agent import NOISE
from sim.core.conformance.cases import cases, extremes
from sim.core.conformance.run_checks import play_validly
from sim.core.conformance.trial import Fault, Trial, checked_table, copy_of, differences, moment, restored
from sim.core.errors import InputError
from sim.core.parameters import Whole
from sim.core.registry import source_of
from sim.core.syntax import format_named, parse_named
from sim.core.table import Table

# For each game of effort.
_DECISIONS = 10
_LARGEST_TRIED = 1_000


def legal_and_harmless(trial: Trial) -> str:
    seen = 0
    for variant in trial.smallest_and_largest():
        with checked_table(variant) as table:
            rules = copy_of(table.rules)
            for _ in _decisions(trial, table):
                before, actions, action = copy_of(table.state), table.legal_actions(), table.decide()
                if fields := differences(before, copy_of(table.state)):
                    raise Fault(
                        f"{moment(table)}, choosing changed {fields} in the state. "
                        "Try moves on a copy: copy_state(me.trial, state)."
                    )
                if action not in actions:
                    raise Fault(
                        f"{moment(table)}, it chose {action}; the legal actions are {actions!s:.200}."
                    )
                table.advance(action)
                seen += 1
            if fields := differences(rules, copy_of(table.rules)):
                raise Fault(f"Play changed {fields} in `rules`. Keep what changes in the agent's memory.")
    return f"{seen:,} decisions."


def every_seat(trial: Trial) -> str:
    counts = trial.player_counts()
    for players in counts:
        for seat in range(players):
            line_up = [trial.agent if other == seat else "random" for other in range(players)]
            variant = trial.variant({"players": players}, line_up)
            play_validly(variant, max(trial.games // players, 1), f"agents {','.join(line_up)}")
    return f"{sum(counts)} seats, against random players."


def option_extremes(trial: Trial) -> str:
    name, given = parse_named(trial.agent)
    tried = 0
    for option in [*trial.variant().line_up[0].agent.options, NOISE]:
        # A large whole number is often a search budget, which would take hours.
        is_budget = type(option) is Whole and option.high > _LARGEST_TRIED
        for value in extremes(option)[: 1 if is_budget else None]:
            agent = format_named(name, {**given, option.name: value})
            try:
                variant = trial.variant(agents=agent)
            except InputError:
                continue
            play_validly(variant, max(trial.games // 10, 1), agent)
            tried += 1
    return f"{tried} settings."


def rule_extremes(trial: Trial) -> str:
    if not source_of(trial.variant().line_up[0].agent):
        return "Only users' agents are tried so, since a search at the largest rules could take hours."
    tried = 0
    for players in sorted({variant.players for variant in trial.smallest_and_largest()}):
        for case in cases(trial, players):
            if variant := case.variant(trial, players):
                play_validly(variant, max(trial.games // 2, 1), f"players={players} and {case}")
                tried += 1
    return f"{tried} rule sets."


def no_peeking(trial: Trial) -> str:
    if trial.game.resample is None:
        return "The game hides nothing."
    seen = 0
    for variant in trial.smallest_and_largest():
        # Two tables, so that an agent with a memory is asked once a decision at each.
        with checked_table(variant) as table, checked_table(variant) as twin:
            for key in _decisions(trial, table, twin):
                action = table.decide(key)
                with restored(twin):
                    twin.resample(twin.state.seat, ~key)
                    other = twin.decide(key)
                if other != action:
                    raise Fault(
                        f"{moment(table)}, it chose {action}, but {other} once the things that its seat "
                        "cannot see were redrawn. Read only what the seat sees, or leave out trusted=True."
                    )
                table.advance(action)
                twin.advance(action)
                seen += 1
    return f"{seen:,} decisions stayed the same when hidden things were redrawn."


def _decisions(trial: Trial, *tables: Table) -> Iterator[int]:
    """Count decisions, beginning a new game at all the tables whenever one ends. The caller advances them."""
    game = 0
    for number in range(_DECISIONS * trial.games):
        if number == 0 or tables[0].state.ending != 0:
            for table in tables:
                table.begin(game)
            game += 1
        if tables[0].state.ending == 0:
            yield number
