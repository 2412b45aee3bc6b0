"""Small rule changes, tried at the table where the seats are furthest apart."""

from collections.abc import Iterator

from sim.errors import InputError
from sim.experiments.experiment import describe_changes
from sim.model.game import Game
from sim.model.parameters import Choice, Flag, PerSeat, Real, Values, Whole, WholeList
from sim.results.summary import VariantSummary, summarise
from sim.studies.balance.findings import Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.probes import STALL_LIMIT, TIE_LIMIT, Measure, SeatGap
from sim.studies.balance.questions import Cell, describe_table

MOST_CHANGES = 24


def change_findings(
    lab: Lab, seats: list[Finding], share: float
) -> tuple[list[Finding], list[VariantSummary]]:
    """The advice, where a seat is or may be favoured; and what each change did in any case."""
    cell: Cell = min(seats, key=lambda finding: finding.severity).facts["cell"]
    if all(finding.verdict != "unfair" for finding in seats):
        cell = seats[0].facts["cell"]
    setting = lab.setting.changed(cell.changes)
    base, game = setting.variant(), lab.setting.game
    tried: dict[str, Values] = {}
    variants = [base]
    for changes in game.fixes(base.values) if game.fixes else _nudges(game, base.values, cell.summary):
        try:
            variant = setting.changed(changes).variant(describe_changes(changes))
        except InputError:
            continue
        if len(tried) < MOST_CHANGES and all(variant.values != other.values for other in variants):
            tried[variant.name] = changes
            variants.append(variant)
    if not tried:
        lab.skip(share)
        return [], []
    summaries = summarise(lab.play("changes", variants, share), lab.margin)
    if cell.summary.verdict == "fair":
        return [], summaries
    better = [summary for summary in summaries[1:] if _helps(summary)]
    if not better:
        any_narrows = any(s.versus_baseline and s.versus_baseline.gap.high < 0 for s in summaries)
        facts = {"tried": len(tried), "baseline": cell.summary, "any_narrows": any_narrows}
        found = Finding("change", "undecided", describe_table(base), facts=facts)
        return [found] if cell.summary.verdict == "unfair" else [], summaries
    # Changes are listed from the smallest, so the first that is as good as any is the advice.
    fairest = min(better, key=lambda summary: summary.gap.value)
    best = next(s for s in better if s.gap.low <= fairest.gap.high and s.verdict == fairest.verdict)
    measure = Measure(best.gap, lab.margin, best.verdict, {"best_seat": best.best.seat})
    facts = {"tried": len(tried), "baseline": summaries[0], "best": best, "changes": tried[best.name]}
    probe = SeatGap({**cell.changes, **tried[best.name]}, lab.margin)
    return [Finding("change", best.verdict, describe_table(base), measure, facts, probe)], summaries


def _helps(summary: VariantSummary) -> bool:
    """Games that nobody wins have level seats too, and are no cure."""
    change = summary.versus_baseline
    assert change is not None
    return change.gap.high < 0 and change.stalls.low <= STALL_LIMIT and change.ties.low <= TIE_LIMIT


def _nudges(game: Game, values: Values, summary: VariantSummary) -> Iterator[Values]:
    """For a game that suggests no changes: each parameter moved a little, a seat's own values first."""
    for step in (1, 2, 3):
        for parameter in game.parameters:
            if isinstance(parameter, PerSeat):
                for seat in (summary.worst.seat, summary.best.seat):
                    for move in (step, -step):
                        listed = enumerate(values[parameter.name], 1)
                        yield {parameter.name: [value + move * (place == seat) for place, value in listed]}
        for parameter in game.parameters:
            value = values[parameter.name]
            if isinstance(parameter, Whole) and not isinstance(parameter, PerSeat | WholeList):
                size = step * max(1, round(abs(value) / 10))
                yield from ({parameter.name: value + move} for move in (size, -size))
            elif isinstance(parameter, Real):
                yield from (
                    {parameter.name: float(f"{value * (1 + move / 10):.3g}")} for move in (step, -step)
                )
            elif isinstance(parameter, Flag):
                yield {parameter.name: not value}
            elif isinstance(parameter, Choice):
                yield from ({parameter.name: name} for name in parameter.names())
