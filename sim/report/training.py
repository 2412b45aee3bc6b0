"""A training, as text, as a page and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sim.inputs.shell import command_line
from sim.report import figures, words
from sim.report.endings import stalls_warning
from sim.report.page import Block, Command, Curves, Figure, Grid, Page, Section
from sim.report.terms import even_marks, own_result_term
from sim.report.titles import game_title
from sim.report.wording import wording_of
from sim.studies.training.habits import Habit, Habits
from sim.studies.training.matches import Match
from sim.studies.training.study import TrainingStudy

BAR_WIDTH = 24


def training_data(study: TrainingStudy) -> dict[str, Any]:
    course, outcome = study.course, study.outcome
    usual = course.variants[0]
    return {
        "game": usual.game.name,
        "file": str(study.path),
        "players": usual.players,
        "seed": course.seed,
        "against": usual.line_up[0].label if course.is_response else None,
        "games": outcome.games,
        "looks_ahead": outcome.training.foresight is not None,
        "adviser": (advice := outcome.training.advice) and (advice.agent or "plan"),
        "follows_adviser": outcome.training.follows_advice,
        "seconds": outcome.seconds,
        "games_a_second": study.games_a_second,
        "unit": usual.scoring.unit.name,
        "curve": [{"games": games, **_match_data(match)} for games, match in outcome.curve],
        "strength": [{"agent": meeting.agent, **_match_data(meeting.match)} for meeting in study.meetings],
        "too_slow": study.too_slow,
        "habits": [asdict(habit) for habit in study.habits.found] if study.habits else [],
    }


def _match_data(match: Match) -> dict[str, Any]:
    return {"result": asdict(match.shown), "deals": match.deals, "stalls": asdict(match.stalls)}


def lead(study: TrainingStudy, setting: Sequence[str]) -> list[Block]:
    """`setting` is the game and its rules, as arguments."""
    course, outcome, usual = study.course, study.outcome, study.course.variants[0]
    rival = usual.line_up[0].label
    how = (
        f"against {rival}" if course.is_response else "alone" if usual.players == 1 else "with its own copies"
    )
    blocks: list[Block] = [
        f"{study.path.name} learned {usual.game.name} for {words.counted(usual.players, 'player')} from "
        f"{words.counted(outcome.games, 'game')} {how}, in {words.duration(outcome.seconds)} (seed "
        f"{course.seed}). It plays about {float(f'{study.games_a_second:.2g}'):,.0f} games a second on one "
        "core.",
        *_approach(study),
        *(_with_bars(figure.numbers, outcome.curve) for figure in _curve_figures(outcome.curve, rival)),
        *(figure.numbers for figure in _strength_figures(study)),
        *_stalls_warning(study),
    ]
    if study.too_slow:
        unmet = words.listed(study.too_slow)
        blocks.append(f"There was no time to measure it against {unmet}. `evenhand duel` can do that.")
    if outcome.kept_games < outcome.games:
        kept = f"after {words.counted(outcome.kept_games, 'game')}" if outcome.kept_games else "before it"
        blocks.append(
            f"The end of this training made it worse, so the file holds the player as it was {kept}."
        )
    if study.habits:
        blocks += [f"Longer training may find a way to gain more against {rival}."]
        blocks += [habits_sentence(study.habits, rival)]
    return [
        *blocks,
        "To study the game with it:",
        Command(command_line(["evenhand", "balance", *setting, "--agents", str(study.path)])),
    ]


def _approach(study: TrainingStudy) -> list[Block]:
    training = study.outcome.training
    sentences = ["It tries each option before it chooses."] * (training.foresight is not None)
    if advice := training.advice:
        adviser = f"the agent {advice.agent}" if advice.agent else "a plan that was found for it"
        sentences.append(f"It is told what {adviser} would do.")
        if training.follows_advice:
            sentences = [
                f"It did not get as strong as {adviser}, so it plays just like that. Train for longer."
            ]
    return [" ".join(sentences)] if sentences else []


def _stalls_warning(study: TrainingStudy) -> list[Block]:
    company = wording_of(study.course.variants[0].scoring).company
    return stalls_warning((f"{company} {own.agent}", own.match.stalls) for own in study.meetings)


def training_page(study: TrainingStudy, blocks: Sequence[Block]) -> Page:
    usual = study.course.variants[0]
    charts = [*_curve_figures(study.outcome.curve, usual.line_up[0].label), *_strength_figures(study)]
    return Page(
        f"{game_title(usual.game.name, usual.game.title)}: a learned player",
        usual.game.about,
        [block for block in blocks if not isinstance(block, Grid)],
        [Section("How strong it is", charts)],
    )


def _curve_figures(curve: Sequence[tuple[int, Match]], rival: str) -> list[Figure]:
    """There is none if the rival was too slow for any match."""
    if not curve:
        return []
    yardstick = curve[0][1].yardstick
    term, points = own_result_term(yardstick), [(games, match.shown) for games, match in curve]
    title = wording_of(yardstick.scoring).learning_title.format(rival=rival)
    numbers = Grid(
        ["Games played", term.axis], [[f"{games:,}", term.cell(own)] for games, own in points], title
    )
    plot = Curves({"learned": points}, "Games played", term.axis, even_marks(yardstick), scale=term.scale)
    return [Figure(title, plot, numbers, "Each point is a short match, so it is rough.")]


def _with_bars(grid: Grid, curve: Sequence[tuple[int, Match]]) -> Grid:
    """A terminal shows no chart. A longer bar is better, from the worst point to the best."""
    values = [match.estimate.value for _, match in curve]
    span = max(values) - min(values) or 1.0
    bars = ["#" * (1 + round(BAR_WIDTH * (value - min(values)) / span)) for value in values]
    return Grid(
        [*grid.header, ""], [[*row, bar] for row, bar in zip(grid.rows, bars, strict=True)], grid.caption
    )


def _strength_figures(study: TrainingStudy) -> list[Figure]:
    if not study.meetings:
        return []
    yardstick = study.meetings[0].match.yardstick
    term, rows = (
        own_result_term(yardstick),
        [(meeting.agent, meeting.match.shown) for meeting in study.meetings],
    )
    wording = wording_of(yardstick.scoring)
    title = wording.strength_title.format(even=words.plain_level(yardstick.even, yardstick.unit))
    cells = [[m.agent, term.cell(m.match.shown), f"{m.match.deals:,}"] for m in study.meetings]
    plot = figures.shares_figure(title, rows, term.axis, even_marks(yardstick), scale=term.scale).plot
    return [Figure(title, plot, Grid([wording.strength_header, term.axis, "Deals"], cells, title))]


def habits_sentence(habits: Habits, rival: str) -> str:
    if not habits.games:
        return ""
    watched = f"In {words.counted(habits.games, 'game')} watched"
    if not habits.found:
        return (
            f"{watched}, it took no option clearly more or less often than {rival}, so any gain may lie in "
            "when it takes them."
        )
    return f"{watched}, it {'; '.join(_habit_words(habit, rival) for habit in habits.found)}."


def _habit_words(habit: Habit, rival: str) -> str:
    choice = f"“{habit.decision}: {habit.option}”" if habit.decision else f"“{habit.option}”"
    if habit.is_first:
        return f"began with {choice} in {habit.rate:.0%} ({rival}: {habit.usual_rate:.0%})"
    usual = f"({rival}: {_rate(habit.usual_rate)})" if habit.usual_rate else f"({rival}: never)"
    if not habit.rate:
        return f"never chose {choice} ({rival}: {_rate(habit.usual_rate)} times a game)"
    return f"chose {choice} {_rate(habit.rate)} times a game {usual}"


def _rate(times: float) -> str:
    return f"{times:#.2g}" if times < 9.95 else f"{times:.0f}"
