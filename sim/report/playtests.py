"""The report of a folder of playtests, which sets people beside simulated players."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, share
from sim.inputs.shell import command_line
from sim.report import words
from sim.report.assumptions import assumption_blocks
from sim.report.figures import shares_figure
from sim.report.page import (
    Block,
    Callout,
    Catalogue,
    Cell,
    Command,
    Figure,
    Grid,
    Heading,
    Link,
    Page,
    Section,
)
from sim.report.players import described
from sim.report.titles import game_title, spaced
from sim.results.playtests import (
    BREAK_SECONDS,
    LENGTH,
    PEOPLES_SCORE,
    PEOPLES_WINS,
    SEAT_WINS,
    Measure,
    Pace,
    PlayedGame,
    estimate_of,
    pace_of,
    peoples_values,
)
from sim.runs.manifest import Manifest
from sim.studies.playtests.findings import FITTED_FILE, CardUse, Comparison, CostlyChoice, Fit, Simulated

# A win share is then known to about ten points either way.
ENOUGH_GAMES = 100
MOST_CARDS_TOLD = 4
_FOOTER = (
    "Ranges in brackets and bars on charts are 95% intervals. They cover the luck of these games, "
    "and not how other people would play, nor what these people are still learning."
)


@dataclass(frozen=True)
class PlaytestReport:
    folder: Path
    manifest: Manifest
    games: Sequence[PlayedGame]
    comparison: Comparison | None
    # Why there is none.
    obstacle: str = ""
    # The runs of other edits of the rules, and what each has changed.
    other_folders: Mapping[Path, Sequence[str]] = field(default_factory=dict)

    @property
    def counted(self) -> list[PlayedGame]:
        return [game for game in self.games if not game.is_marked]


def playtest_page(report: PlaytestReport, replays: Mapping[object, str]) -> Page:
    """`replays` has the pages that were written: by a game's number, or by a costly choice."""
    game, comparison = report.manifest.game, report.comparison
    sections = [Section("Who won", _figures(report))]
    if comparison:
        links = [
            Link(f"Game {own.playtest}: {own.chosen}, in place of {own.better}", replays[own])
            for own in comparison.costly_choices
            if own in replays
        ]
        sections += [
            Section("Watch the costliest choices", links),
            Section("All cards and options", _all_cards(comparison)),
        ]
    sections.append(Section("The games", _games(report, replays)))
    rests_on = assumption_blocks(game, report.manifest.variants[0])
    sections.append(Section("What this rests on", [*_method(report), *rests_on], is_folded=True))
    title = f"{game_title(game.name, game.title)}: people and simulated players"
    return Page(
        title, subtitle(report), lead_blocks(report), [own for own in sections if own.blocks], _FOOTER
    )


def subtitle(report: PlaytestReport) -> str:
    game = report.manifest.game
    return (
        f"{game.name}: {words.counted(len(report.games), 'game')} with people, "
        f"rules version {game.rules_version}"
    )


def lead_blocks(report: PlaytestReport) -> list[Block]:
    comparison = report.comparison
    blocks: list[Block] = [*_how_little(report)]
    if others := [
        folder.as_posix() + (f" (with {words.few_of(edits)})" if edits else "")
        for folder, edits in report.other_folders.items()
    ]:
        blocks.append(
            f"Games under other edits of the rules have reports of their own: {words.listed(others)}."
        )
    if report.obstacle:
        blocks.append(Callout("not compared", "undecided", report.obstacle))
    if comparison and comparison.fit:
        blocks += _strength(comparison.fit, report)
    if comparison:
        best = f"The best quick player that was found ({comparison.best})"
        blocks.append(described(best, comparison.best_about))
    blocks += _results(report)
    if pace := pace_of(report.counted):
        blocks.append(_minutes(pace, report.counted))
    if comparison and comparison.fit:
        blocks += [*_cards(comparison), *_costly_choices(comparison, report)]
    return blocks


def _how_little(report: PlaytestReport) -> Iterator[Block]:
    count, marked = len(report.counted), len(report.games) - len(report.counted)
    if marked:
        yield (
            f"{words.counted(marked, 'game')} had undos, hints or open cards, and "
            f"{'is' if marked == 1 else 'are'} left out of every figure."
        )
    if 0 < count < ENOUGH_GAMES:
        even = share(0.5, count)
        text = (
            f"{words.counted(count, 'game')} {'says' if count == 1 else 'say'} little about who wins. "
            "A win share of 50% in so few could really be anything "
            f"from {even.low:.0%} to {even.high:.0%}."
        )
        detail = (
            f"It takes about {ENOUGH_GAMES} games to know that within ten points. "
            "The choices say more, since there are many."
        )
        yield Callout("few games", "undecided", text, detail)


def _strength(fit: Fit, report: PlaytestReport) -> list[Block]:
    noise, base = fit.noise, fit.base
    basis = f"That rests on {words.counted(fit.choices, 'choice')}"
    span = f"{basis}, which fit any share of random ones from {noise.low:.0%} to {noise.high:.0%}."
    tone = ""
    if fit.are_people_stronger:
        claim, tone = "The people chose better than every simulated player here.", "notable"
        span = (
            f"{basis}. The best of those, {base}, stands in for them, and is too weak. "
            "A longer --budget trains it further."
        )
    elif fit.is_vague:
        claim, tone = "It is not yet clear how strong these people are.", "undecided"
        span = (
            "No simulated player here was found to choose better than at random, so random play stands in "
            "for them. A longer --budget may train one."
            if base == "random"
            else f"The best guess is {_with_noise(base, noise.value)}. {span}"
        )
    else:
        claim = f"The people play about as well as {_with_noise(base, noise.value)}."
    span = f"{basis}." if noise.low == noise.high and not tone else span
    fitted, folder = (report.folder / FITTED_FILE).as_posix(), report.folder.as_posix()
    code = report.manifest.game.code
    game = Path(code[0].origin).name if code else report.manifest.game.name
    commands = [
        ["evenhand", "run", game, "--agents", fitted],
        ["evenhand", "balance", game, "--playtests", folder],
    ]
    return [
        Callout("strength", tone, claim, span, is_headline=True),
        f"The fitted player is {fit.agent}. To seat it, or to study the game with it:",
        *(Command(command_line(own)) for own in commands),
    ]


def _with_noise(base: str, noise: float) -> str:
    if noise in (0, 1):
        return "random play" if noise else base
    return f"{base} with {noise:.0%} of its choices made at random"


def _rows(report: PlaytestReport) -> dict[tuple[int, Measure], tuple[np.ndarray, Simulated | None]]:
    simulated = report.comparison.simulated if report.comparison else []
    by_key = {(own.players, (own.measure, own.seat)): own for own in simulated}
    return {key: (values, by_key.get(key)) for key, values in peoples_values(report.counted).items()}


def _title(measure: Measure, manifest: Manifest) -> str:
    return {
        PEOPLES_WINS: "People’s wins",
        SEAT_WINS: f"Seat {measure[1]}’s wins",
        PEOPLES_SCORE: f"People’s score ({manifest.game.score_unit})",
        LENGTH: f"Length ({manifest.game.length_unit})",
    }[measure[0]]


def _written(estimate: Estimate, is_a_share: bool = False) -> str:
    if is_a_share:
        return (
            words.percent(estimate)
            if estimate.half_width < 0.05
            else f"{estimate.value:.0%} ({100 * estimate.low:.0f} to {100 * estimate.high:.0f})"
        )
    return (
        words.figure(estimate) if math.isfinite(estimate.half_width) else words.rough_number(estimate.value)
    )


def _results(report: PlaytestReport) -> list[Block]:
    rows, tables, differing = _rows(report), dict[int, list[list[str]]](), []
    for (players, measure), (values, simulated) in rows.items():
        title, is_a_share = _title(measure, report.manifest), measure[0] in (PEOPLES_WINS, SEAT_WINS)
        estimates = [estimate_of(measure, values), *((simulated.fitted, simulated.best) if simulated else ())]
        cells = [_written(own, is_a_share) for own in estimates]
        # Seats are compared only where several people played, and people with agents only where those did.
        is_of_some = len(values) < len(rows[players, (LENGTH, None)][0])
        some = f", in {len(values)} of the games" * is_of_some
        tables.setdefault(players, []).append(
            [title + some, *cells, *["–"] * (3 - len(cells)) * bool(report.comparison)]
        )
        strict = estimate_of(measure, values, ALPHA / len(rows))
        if simulated and (strict.low > simulated.fitted.high or strict.high < simulated.fitted.low):
            differing.append(f"{title[:1].lower()}{title[1:]} at {words.counted(players, 'player')}")
    header = ["", "people", *(["fitted player", report.comparison.best] if report.comparison else [])]
    blocks: list[Block] = [
        Grid(
            header,
            own,
            f"{words.counted(players, 'player')}: "
            f"{words.counted(len(rows[players, (LENGTH, None)][0]), 'game')}",
        )
        for players, own in tables.items()
    ]
    if any(simulated for _, simulated in rows.values()):
        verdict = (
            f"The people’s games clearly differ from the fitted player’s in {words.few_of(differing)}."
            if differing
            else "No difference between the people’s games and the fitted player’s is more than "
            "luck could explain."
        )
        blocks.append(f"The simulated players took the people’s seats, against the same agents. {verdict}")
    return blocks


def _figures(report: PlaytestReport) -> list[Figure]:
    by_count: dict[int, list[tuple[str, Estimate]]] = {}
    rows = _rows(report)
    for (players, measure), (values, simulated) in rows.items():
        # Among agents, a seat's wins say more about who sat there than about the seat.
        if measure[0] == (PEOPLES_WINS if (players, (PEOPLES_WINS, None)) in rows else SEAT_WINS):
            seat, shown = f"Seat {measure[1]}: " * bool(measure[1]), {"people": estimate_of(measure, values)}
            if simulated and report.comparison:
                shown |= {"fitted player": simulated.fitted, report.comparison.best: simulated.best}
            by_count.setdefault(players, []).extend((seat + who, own) for who, own in shown.items())
    return [
        shares_figure(
            f"Wins at {words.counted(players, 'player')}: the longer a bar, the less is known",
            own,
            "Share of the wins (%)",
            highlighted=[name for name, _ in own if name.endswith("people")],
        )
        for players, own in by_count.items()
    ]


def _minutes(pace: Pace, games: Sequence[PlayedGame]) -> str:
    text = (
        f"People took {words.rough_number(pace.seconds_a_choice.value)} seconds over a choice, and "
        f"{words.minutes(pace.minutes)} over a game."
    )
    if any(len(game.people) < game.record.players for game in games):
        text += (
            f" At that pace, with a person in every seat, "
            f"it would take {words.minutes(pace.full_table_minutes)}."
        )
    return text


def _is_clear(use: CardUse) -> bool:
    return use.difference.low > 0 or use.difference.high < 0


def _cards(comparison: Comparison) -> list[Block]:
    if not comparison.cards:
        return []
    clear = [own for own in comparison.cards if _is_clear(own)]
    lines = [
        f"People chose {own.name}{f' (at “{spaced(own.decision)}”)' * bool(own.decision)} "
        f"{'more' if own.people > own.best else 'less'} often than {comparison.best}: "
        f"{own.people:.0%} of the {own.offered:,} times that they could, against {own.best:.0%}."
        for own in clear[:MOST_CARDS_TOLD]
    ]
    if len(clear) > MOST_CARDS_TOLD:
        lines.append(
            f"They clearly differ in {len(clear) - MOST_CARDS_TOLD} more, which the report’s table lists."
        )
    none = (
        f"No card or option was clearly chosen more or less often than {comparison.best} would "
        "in their place. A small difference would not show yet."
    )
    return [Heading("Cards and options"), *(lines or [none])]


def _all_cards(comparison: Comparison) -> list[Block]:
    def percent(value: float) -> Cell:
        return Cell(f"{value:.0%}", value)

    rows = [
        [
            Cell(own.name),
            Cell(spaced(own.decision)),
            Cell(f"{own.offered:,}", own.offered),
            percent(own.people),
            percent(own.best),
            Cell(words.points(own.difference, signed=True), own.difference.value),
            Cell(("more" if own.people > own.best else "less") if _is_clear(own) else "no clear difference"),
        ]
        for own in comparison.cards
    ]
    header = [
        "Card or option",
        "Decision",
        "On offer",
        "People",
        comparison.best,
        "Difference",
        "People choose it",
    ]
    return [Catalogue(header, rows, ["Decision", "People choose it"])] if rows else []


def cost_text(choice: CostlyChoice, manifest: Manifest) -> str:
    unit = manifest.variants[0].scoring.unit
    return words.distance(choice.cost, unit) + ("" if unit.name else " of win share")


def _costly_choices(comparison: Comparison, report: PlaytestReport) -> list[Block]:
    heading, games = Heading("The choices that cost them most"), {game.number: game for game in report.games}
    if not comparison.costly_choices:
        return [heading, "No choice was clearly worse than another that was open."]
    rows = [
        [
            f"game {own.playtest}, seat {own.seat} ({games[own.playtest].name_of(own.seat - 1)})",
            f"{spaced(own.decision)}: " * bool(own.decision) + own.chosen,
            own.better,
            cost_text(own, report.manifest),
        ]
        for own in comparison.costly_choices
    ]
    return [
        heading,
        Grid(["Who", "Chose", "Better", "Cost"], rows),
        "Each is judged by what that seat could see, "
        f"and by how {comparison.rollout_player} players would go on. "
        "A plan that those players do not know looks like a mistake.",
    ]


def marks_of(game: PlayedGame) -> str:
    counts = [words.counted(n, noun) for noun in ("undo", "hint") if (n := game.row[f"playtest_{noun}s"])]
    return ", ".join([*counts, *["open cards"] * game.row["playtest_open_cards"]])


def _games(report: PlaytestReport, replays: Mapping[object, str]) -> list[Block]:
    rows = []
    for game in report.games:
        seats, minutes = range(game.record.players), sum(game.seconds) / 60
        winners = [f"seat {seat + 1}" for seat in seats if game.row[f"win_{seat + 1}"]]
        rows.append(
            [
                Cell(f"game {game.number}", game.number, replays.get(game.number, "")),
                Cell(", ".join(map(game.name_of, seats))),
                Cell(", ".join(winners) or "nobody"),
                Cell(", ".join(f"{game.row[f'score_{seat + 1}']:g}" for seat in seats)),
                Cell(f"{minutes:.1f}", minutes),
                Cell(marks_of(game)),
            ]
        )
    command = command_line(
        ["evenhand", "replay", report.folder.as_posix(), "--game", str(report.games[-1].number)]
    )
    return [
        Catalogue(["Game", "Seats", "Won", "Scores", "Minutes", "Help"], rows),
        "To watch any of them:",
        Command(command),
    ]


def _method(report: PlaytestReport) -> Iterator[Block]:
    if comparison := report.comparison:
        yield (
            f"Players of the kind {comparison.rollout_player} played each of the people’s choices out, "
            "beside a random one and those of the simulated players. "
            "If they were stronger than the people, they were first weakened to match them. "
            "The fitted player gains about as much over random choices as the people did. "
            "It has their strength, and need not have their habits."
        )
    yield (
        f"Minutes count only the time that a choice waited on the screen, and at most {BREAK_SECONDS / 60:g} "
        "minutes of it. Shuffling, counting and talking at a real table are extra."
    )
