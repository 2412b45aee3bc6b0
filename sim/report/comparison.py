"""Variants ranked by their goal, and their differences from the baseline."""

from collections.abc import Sequence

from sim.analysis.estimates import Estimate
from sim.experiments.aims import GAPS
from sim.experiments.purpose import Sweep
from sim.report import words
from sim.report.endings import stalling_sentence
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout, Figure, Grid, Section
from sim.report.sweeps import sweep_figures
from sim.report.terms import Term, Terms, result_term
from sim.report.verdicts import overall_badge, undeclared_teams_warning
from sim.results.changes import Difference
from sim.results.measures import miss
from sim.results.variant_summary import VariantSummary

MOST_SHOWN = 20
MOST_COLUMNS_SHOWN = 4


def lead(variants: Sequence[VariantSummary], terms: Terms) -> list[Block]:
    shown = _leaders(variants)
    blocks = undeclared_teams_warning(variants)
    if not (blocks and terms.aims.goal and terms.aims.goal.measure in GAPS):
        blocks.append(_headline(variants, shown[0], terms))
    blocks += tables(variants, terms)
    if len(shown) < len(variants):
        blocks.append(
            f"{len(variants) - len(shown):,} more variants are in the report and in `evenhand export`."
        )
    return blocks


def tables(variants: Sequence[VariantSummary], terms: Terms) -> list[Grid]:
    shown = _leaders(variants)
    blocks = [_ranking(shown, terms, _ranked_by(terms))]
    if compared := [variant for variant in shown if variant.versus_baseline]:
        blocks.append(_differences(compared, terms, f"Differences from “{variants[0].name}”"))
    if names := _most_moved(variants)[:MOST_COLUMNS_SHOWN]:
        rows = [[v.name, *(terms.of(name).cell(v.columns.get(name)) for name in names)] for v in shown]
        caption = "The game’s own columns"
        if len(names) < len(_most_moved(variants)):
            caption += ": those that move most"
        blocks.append(Grid(["Variant", *(terms.of(name).axis for name in names)], rows, caption))
    return blocks


def goal_sentence(summary: VariantSummary, terms: Terms) -> str:
    """Where a variant stands on the goal's measure."""
    measure = terms.shown_measure
    if (estimate := summary.measure(measure)) is None:
        return "there is no such measure"
    term = terms.of(measure)
    if measure in GAPS:
        return f"the best and worst {terms.among(measure)} are {term.value(estimate)} apart"
    return f"{term.subject} is {term.value(estimate)}"


def _ranked_by(terms: Terms) -> str:
    if not (goal := terms.aims.goal):
        return "In the order played"
    term = terms.of(goal.measure)
    if goal.is_fairness:
        return f"Ranked by the gap between the best and worst {terms.among(goal.measure)}"
    if isinstance(goal.aim, str):
        return f"Ranked by {term.subject}, {'lowest' if goal.aim == 'min' else 'highest'} first"
    return f"Ranked by how near {term.subject} is to {term.plain(goal.aim)}"


def _headline(variants: Sequence[VariantSummary], best: VariantSummary, terms: Terms) -> Callout:
    stalling, goal = stalling_sentence(variants), terms.aims.goal
    if goal is None:
        return Callout(
            terms.of(terms.shown_measure).name, "", f"{stalling} {_range_sentence(variants, terms)}".strip()
        )
    is_fairness = goal.is_fairness
    if best.is_barred_by_stalls(terms.aims):
        why = (
            "A stalled game is scored as it stood, so no variant can be called the "
            f"{'fairest' if is_fairness else 'best'}."
        )
        return Callout("stalls", "undecided", stalling, why)
    if best.broken_limits or not (estimate := best.measure(goal.measure)):
        lacks = (
            f"clearly keeps {words.listed([*map(str, terms.aims.limits)])}"
            if best.broken_limits
            else f"has {goal.measure}"
        )
        return Callout("no winner", "undecided", f"{stalling} No variant that ends {lacks}.".strip())
    eligible = [
        v
        for v in variants
        if v.measure(goal.measure) and not (v.is_barred_by_stalls(terms.aims) or v.broken_limits)
    ]
    superlative = "The fairest" if is_fairness else f"For the goal {goal}, the best"
    subject = f"{superlative} of {words.counted(len(variants), 'variant')} is"
    if terms.aims.limits:
        subject = f"{superlative} of the {words.counted(len(eligible), 'variant')} within the limits is"
    elif stalling and not terms.aims.names("stalls"):
        subject = f"{superlative} of the other {len(eligible):,} is" if len(eligible) > 1 else "That leaves"
    subject = f"{stalling} {subject}".strip()
    text = f"{subject} “{best.name}”: with {words.who_played(best)}, {goal_sentence(best, terms)}"
    unit = terms.scoring.unit
    if is_fairness:
        text += f", against a margin of {terms.margin * words.scale_of(unit):g}"
    elif terms.aims.target and best.verdict_on(goal.measure):
        text += f", and the target is {words.target_range(terms.aims.target, unit)}"
    text += "."
    if best.versus_baseline and (change := best.versus_baseline.measure(goal.measure)):
        text += f" From “{variants[0].name}” that is a change of {terms.of(goal.measure).change(change)}."
    if is_drawn := best.is_levelled_by_draws(variants[0], terms.aims):
        text += (
            f" But nobody wins alone in {words.plain_percent(best.drawn)} of its games, which levels any gap."
        )
    reach = miss(goal, estimate).high
    rivals = sum(miss(goal, own).low <= reach for v in eligible if (own := v.measure(goal.measure))) - 1
    detail = f"It cannot be told from {words.counted(rivals, 'other variant')}." if rivals else ""
    verdict = best.verdict_on(goal.measure) if is_fairness or terms.aims.target else None
    badge = (overall_badge(best, terms.aims.target) if best.together else verdict) if verdict else "goal"
    if is_drawn:
        badge, verdict = "draws", "undecided"
    return Callout(
        badge or "goal", verdict or "", text, f"{detail}{_cautions(variants, terms, is_fairness)}".strip()
    )


def _range_sentence(variants: Sequence[VariantSummary], terms: Terms) -> str:
    term, ordered = terms.of(terms.shown_measure), sorted(variants, key=lambda variant: variant.result.value)
    ends = " to ".join(f"{term.value(v.result)} in “{v.name}”" for v in (ordered[0], ordered[-1]))
    return (
        f"{words.capital(term.subject)} runs from {ends}. To have the variants ranked, say what you want "
        f"with --goal or --target.{_cautions(variants, terms, is_fairness=False)}"
    )


def _cautions(variants: Sequence[VariantSummary], terms: Terms, is_fairness: bool) -> str:
    text = ""
    # A sweep may include the usual value, and that variant is meant to match the baseline.
    baseline, *others = terms.manifest.variants
    repeats = {record.name for record in others if record.plays_like(baseline)}
    changed = [variant for variant in variants[1:] if variant.name not in repeats]
    if alike := [variant for variant in changed if _results(variant) == _results(variants[0])]:
        names = f"“{alike[0].name}”" + (f" and {len(alike) - 1:,} more" if len(alike) > 1 else "")
        text += (
            f" {names} gave exactly the win shares and length of “{variants[0].name}”. If you expected a "
            "difference, check that the rules read the value that you changed."
        )
    if is_fairness and not all(variant.same_players for variant in variants):
        text += " Where the players differ by seat, the gap measures them as well as the seats."
    return text


def _results(variant: VariantSummary) -> list[float]:
    return [variant.length.value, variant.ties.value, *(seat.result.value for seat in variant.seats)]


def sections(variants: Sequence[VariantSummary], terms: Terms, sweep: Sweep | None = None) -> list[Section]:
    shown = _leaders(variants)
    blocks: list[Block] = [
        "Among many variants, one would stand out by luck alone. The intervals allow for that.",
        *_goal_figures(variants, shown, terms),
        *(sweep_figures(variants, sweep, terms) if sweep else ()),
        *_difference_figures(shown, terms),
    ]
    if len(shown) < len(variants):
        ranked = sorted(variants, key=lambda variant: variant.rank)
        blocks.append(_ranking(ranked, terms, "All variants", folded=True))
        blocks.append(
            _differences([v for v in ranked if v.versus_baseline], terms, "All differences", folded=True)
        )
    rows = [
        [
            terms.of(name).axis,
            v.name,
            terms.of(name).cell(mean),
            terms.of(name).cell(v.versus_baseline.columns.get(name) if v.versus_baseline else None, True),
        ]
        for name in _most_moved(variants)
        for v in shown
        if (mean := v.columns.get(name))
    ]
    if rows:
        blocks.append(
            Grid(["Column", "Variant", "Mean", "Change"], rows, "All of the game’s own columns", True)
        )
    return [Section("How the variants compare", blocks)]


def _goal_figures(
    variants: Sequence[VariantSummary], shown: Sequence[VariantSummary], terms: Terms
) -> list[Figure]:
    measure = terms.shown_measure
    labels = {v.name: f"{v.name} (stalls)" if v.stalls_too_often else v.name for v in shown}
    if not (rows := [(labels[v.name], estimate) for v in shown if (estimate := v.measure(measure))]):
        return []
    term, title = terms.of(measure), _ranked_by(terms)
    if measure in GAPS or (terms.aims.target and shown[0].verdict_on(measure)):
        sound = sum(variant.verdict_on(measure) == "fair" for variant in variants)
        within = "margin" if measure in GAPS else "target"
        title = f"Clearly within the {within}: {sound:,} of {words.counted(len(variants), 'variant')}"
    elif not terms.aims.goal:
        title = f"{words.capital(term.subject)} in each variant"
    marked = [labels[variants[0].name]]
    return [shares_figure(title, rows, term.axis, terms.marks(), highlighted=marked, scale=term.scale)]


def _leaders(variants: Sequence[VariantSummary]) -> list[VariantSummary]:
    """The best few, and the baseline wherever it ranks."""
    return sorted((v for v in variants if v.rank <= MOST_SHOWN or v is variants[0]), key=lambda v: v.rank)


def _most_moved(variants: Sequence[VariantSummary]) -> list[str]:
    """The game's own columns, by how clearly any variant moves them."""
    clarity = dict.fromkeys((name for variant in variants for name in variant.columns), 0.0)
    for variant in variants:
        for name, change in variant.versus_baseline.columns.items() if variant.versus_baseline else ():
            clarity[name] = max(clarity[name], abs(change.value) / (change.half_width or 1))
    return sorted(clarity, key=lambda name: -clarity[name])


def _ranking(variants: Sequence[VariantSummary], terms: Terms, caption: str, folded: bool = False) -> Grid:
    def of(measure: str) -> list[str]:
        return [terms.of(measure).cell(variant.measure(measure)) for variant in variants]

    goal, unit = terms.aims.goal, terms.scoring.unit
    columns = {
        "Rank": [str(variant.rank) if goal else "" for variant in variants],
        "Variant": [variant.name for variant in variants],
        "Games": [f"{variant.games:,}" for variant in variants],
    }
    gap_title = Term("gap", unit, is_gap=True).axis
    for measure in (terms.shown_measure, "gap", "roles", *(limit.measure for limit in terms.aims.limits)):
        columns.setdefault(gap_title if measure == "gap" else terms.of(measure).axis, of(measure))
    if any(variant.together for variant in variants):
        result = terms.scoring.result_measure
        together = [cell if v.together else "" for v, cell in zip(variants, of(result), strict=True)]
        columns.setdefault(result_term(next(v for v in variants if v.together).scoring).axis, together)
    columns["Verdict"] = [overall_badge(variant, terms.aims.target) for variant in variants]
    columns[f"Best {terms.sides[:-1]}"] = [_best_side(variant) for variant in variants]
    columns.setdefault(terms.of("length").axis, of("length"))
    columns["Breaks"] = [", ".join(variant.broken_limits) for variant in variants]
    return _grid(columns, caption, folded)


def _best_side(variant: VariantSummary) -> str:
    if not (gap := variant.gaps.get(variant.sides)):
        return ""
    return f"{gap.best}: {words.level(variant.results(variant.sides)[gap.best], variant.scoring.unit)}"


def _changes(terms: Terms) -> dict[str, Term]:
    """By the fields of a Difference."""
    scoring = terms.scoring
    changes = {
        "gap": Term("gap", scoring.unit),
        "first_seat": Term(f"team {scoring.teams[0]}" if scoring.teams else "seat 1", scoring.unit),
        "role_gap": Term("gap between roles", scoring.unit),
    }
    measures = [
        scoring.result_measure,
        "score",
        "length",
        *(["ties"] if scoring.minds_ties else []),
        "stalls",
    ]
    return changes | {"win_rate" if name == "win" else name: terms.of(name) for name in measures}


def _differences(
    variants: Sequence[VariantSummary], terms: Terms, caption: str, folded: bool = False
) -> Grid:
    changes: dict[str, Difference] = {
        v.name if change.paired else f"{v.name} (other deals: not paired)": change
        for v in variants
        if (change := v.versus_baseline)
    }
    columns = {"Variant": list(changes)}
    for name, term in _changes(terms).items():
        columns[term.change_axis] = [term.cell(getattr(change, name), True) for change in changes.values()]
    return _grid(columns, caption, folded)


def _grid(columns: dict[str, list[str]], caption: str, folded: bool) -> Grid:
    """Without the columns that no variant has."""
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return Grid(list(filled), list(zip(*filled.values(), strict=True)), caption, folded)


def _difference_figures(variants: Sequence[VariantSummary], terms: Terms) -> list[Figure]:
    figures, changes = [], _changes(terms)
    subjects = {
        "first_seat": f"{changes['first_seat'].name}’s advantage",
        "win_rate": "the win rate",
        "length": "the length",
    }
    for name, subject in subjects.items():
        rows: list[tuple[str, Estimate]] = [
            (v.name, change) for v in variants if (change := getattr(v.versus_baseline, name, None))
        ]
        if rows and (term := changes.get(name)):
            title = f"No variant clearly moves {subject}"
            if clear := [(mover, change) for mover, change in rows if change.low > 0 or change.high < 0]:
                mover, most = max(clear, key=lambda row: abs(row[1].value))
                title = f"“{mover}” moves {subject} most, by {term.change(most)}"
            axis = Term(f"change in {subject.removeprefix('the ')}", term.unit).change_axis
            figures.append(shares_figure(title, rows, axis, [(0.0, "Baseline")], scale=term.scale))
    return figures
