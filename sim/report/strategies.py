"""A search for strategies, as text, as a page and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sim.inputs.shell import command_line
from sim.report import figures, words
from sim.report.endings import stalls_warning
from sim.report.page import Block, Callout, Command, Figure, Grid, Heading, HeatMap, Page, Section
from sim.report.plan_words import plan_in_words
from sim.report.terms import even_marks, own_result_term
from sim.report.titles import game_title
from sim.results.yardsticks import Yardstick
from sim.studies.strategies import LEARNED_FILE, StrategiesStudy, Strategy
from sim.studies.training.matches import Match

# A smaller share of the mix is rounding.
_LEAST_SHARE = 0.005


def strategies_data(study: StrategiesStudy) -> dict[str, Any]:
    variant = study.variant
    return {
        "game": variant.game.name,
        "players": variant.players,
        "seed": study.seed,
        "unit": variant.scoring.unit.name,
        "games": study.games_searched,
        "strategies": [
            {
                "name": own.name,
                "file": str(own.path),
                "words": " ".join(plan_in_words(own.plan)),
                "uses": own.uses,
                "result": asdict(own.result.shown),
                "is_level": _is_level(own, study),
                "mix": own.share_of_mix,
                "against": {name: asdict(match.shown) for name, match in own.against.items()},
            }
            for own in study.strategies
        ],
        "others": [
            {"agent": name, "result": own and asdict(own.shown)} for name, own in study.others.items()
        ],
    }


def _gap(strategy: Strategy, study: StrategiesStudy) -> tuple[float, float]:
    """The least and the most that it may be behind the best, in the game's unit."""
    gain = strategy.result.gain_over(study.strategies[0].result).scaled(strategy.result.yardstick.versus_span)
    return -gain.high, -gain.low


def _is_level(strategy: Strategy, study: StrategiesStudy) -> bool | None:
    """None where the deals do not tell."""
    least, most = _gap(strategy, study)
    margin = study.variant.scoring.margin
    return True if strategy is study.strategies[0] or most <= margin else False if least > margin else None


def lead(study: StrategiesStudy, setting: Sequence[str]) -> list[Block]:
    """`setting` is the game and its rules, as arguments."""
    stalls = stalls_warning((f"with “{own.name}”", own.result.stalls) for own in study.strategies)
    blocks: list[Block] = [_headline(study), *_learners_verdict(study), *stalls]
    for own in study.strategies:
        blocks += [Heading(own.name), *plan_in_words(own.plan)]
    return [
        *blocks,
        _results_figure(study).numbers,
        *(figure.numbers for figure in _meetings_figures(study)),
        f"The search played {words.counted(study.games_searched, 'game')} (seed {study.seed}). "
        "A longer --budget may find more. Each plan is a text file that you can edit, and seat as an agent:",
        Command(command_line(["evenhand", "run", *setting, "--agents", str(study.strategies[0].path)])),
    ]


def _headline(study: StrategiesStudy) -> str:
    level = [own.name for own in study.strategies if _is_level(own, study)]
    names, margin = [f"“{name}”" for name in level], study.variant.scoring.margin
    text = f"The best plan found is {names[0]}."
    if len(level) > 1:
        within = words.plain_distance(margin, study.variant.scoring.unit).strip()
        text = f"{len(level)} different plans are level at the top, within {within}: {words.listed(names)}."
    mix = _in_the_mix(study)
    if len(mix) > 1:
        shares = [f"“{own.name}” in {own.share_of_mix:.0%}" for own in mix]
        text += f" None of the plans beats a mix that plays {words.listed(shares)} of its games."
    return text


def _learners_verdict(study: StrategiesStudy) -> list[Block]:
    """Whether there is clearly more to the game than the plans have found."""
    best, yardstick = study.strategies[0], Yardstick.of(study.variant)
    stronger = [name for name in study.others if _is_beaten_by(name, best, study)]
    if not stronger:
        return []
    name = LEARNED_FILE if LEARNED_FILE in stronger else stronger[0]
    term, who = (
        own_result_term(yardstick),
        "a learned player" if name == LEARNED_FILE else f"the agent {name}",
    )
    if own := study.others[name]:
        its, plans = term.value(own.shown), term.value(best.result.shown)
        evidence = f"Its {term.name} is {its}, and that of “{best.name}” is {plans}."
    else:
        evidence = f"Against it, the {term.name} of “{best.name}” is {term.value(best.against[name].shown)}."
    text = (
        f"{words.capital(who)} clearly does better than the best plan, so these lists are not the best play."
    )
    return [Callout("stronger play", "notable", text, evidence)]


def _is_beaten_by(name: str, best: Strategy, study: StrategiesStudy) -> bool:
    yardstick = Yardstick.of(study.variant)
    margin = yardstick.scoring.margin / yardstick.versus_span
    if own := study.others[name]:
        return own.estimate.low - best.result.estimate.high > margin
    return best.against[name].estimate.high < float(best.result.results.mean()) - margin


def _in_the_mix(study: StrategiesStudy) -> list[Strategy]:
    return [own for own in study.strategies if own.share_of_mix > _LEAST_SHARE]


def _results_figure(study: StrategiesStudy) -> Figure:
    yardstick = Yardstick.of(study.variant)
    term, mix = own_result_term(yardstick), _in_the_mix(study)
    title = "Each one’s own result"
    if study.strategies[0].against:
        title = f"Each plan against {'the mix' if len(mix) > 1 else f'“{mix[0].name}”'}"
    rows = [(own.name, own.result.shown) for own in study.strategies]
    rows += [(name, own.shown) for name, own in study.others.items() if own]
    files = [own.path.name for own in study.strategies] + [""] * len(study.others)
    cells = [[name, term.cell(result), file] for (name, result), file in zip(rows, files, strict=False)]
    plot = figures.shares_figure(title, rows, term.axis, even_marks(yardstick), scale=term.scale).plot
    return Figure(title, plot, Grid(["", term.axis, "File"], cells, title))


def _meetings_figures(study: StrategiesStudy) -> list[Figure]:
    """There is none where all play together."""
    if not study.strategies[0].against:
        return []
    yardstick, names = Yardstick.of(study.variant), [own.name for own in study.strategies]
    term, rivals = own_result_term(yardstick), [*names, *study.others]
    met: list[list[Match | None]] = [[own.against.get(rival) for rival in rivals] for own in study.strategies]
    cells = [[match.shown if match else None for match in row] for row in met]
    title = f"Each plan’s {term.name} against copies of each other player"
    numbers = Grid(
        ["", *rivals], [[name, *map(term.cell, row)] for name, row in zip(names, cells, strict=True)], title
    )
    return [
        Figure(
            title,
            HeatMap(cells, names, rivals, "Plan", "Against", term.axis, yardstick.even, term.scale),
            numbers,
        )
    ]


def strategies_page(study: StrategiesStudy, blocks: Sequence[Block]) -> Page:
    game = study.variant.game
    return Page(
        f"{game_title(game.name, game.title)}: ways to win",
        game.about,
        [block for block in blocks if not isinstance(block, Grid)],
        [Section("How they fare", [_results_figure(study), *_meetings_figures(study)])],
    )
