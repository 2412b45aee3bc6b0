"""A card study from start to end: a player, the verdicts, and then what else the allowance affords."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from sim.analysis.estimates import Estimate
from sim.engine.engine import Mode, compiles
from sim.engine.simulator import Simulator
from sim.engine.steering import order_for
from sim.engine.variant import Variant
from sim.experiments.setting import Setting
from sim.loading.player_files import read_player
from sim.model.game import Game
from sim.results.playthrough import Playthrough
from sim.runs.input_notes import describe_inputs
from sim.script.game import Script
from sim.script.runtime.offers import Offer
from sim.studies.cards.adapting import adapted_losses, after_adapting, worth_adapting
from sim.studies.cards.allowance import Allowance
from sim.studies.cards.bench import Bench
from sim.studies.cards.exploring import after_exploring, never_better
from sim.studies.cards.findings import CardStudy
from sim.studies.cards.fixes import MOST_FIXED, Fix, Fixer
from sim.studies.cards.listing import Columns, list_cards
from sim.studies.cards.pairs import Pair, find_pairs
from sim.studies.cards.players import Expert, fast_agents, find_expert, needs_training
from sim.studies.cards.rows import holds, rows_of, worst_first
from sim.studies.cards.survey import Survey, survey
from sim.studies.cards.trials import EARLY_LOOKS, Trials, error_rate, run_trials
from sim.studies.cards.verdicts import FLAGS, Judge, Judgement
from sim.studies.cards.watching import game_with
from sim.studies.seeds import later_seed
from sim.studies.training.course import prepare_learning
from sim.studies.training.crew import Crew

# Each step's share of what the steps before it have left.
PLAYER, SURVEY, VERDICTS, EXPLORING, ADAPTING = 0.3, 0.015, 0.22, 0.2, 0.28
WEAKER, PAIRS, FIXES = 0.12, 0.12, 0.88
# What those steps leave goes back to the verdicts. Of a time, the replays keep the rest.
SETTLING = 0.85
# The same, where only the verdicts are wanted.
BRIEF_PLAYER, BRIEF_VERDICTS = 0.55, 0.75
FEWEST_REPLAYS, MOST_REPLAYS = 3, 60

# By each subject's place: the fields of its rows that the steps after the verdicts fill in.
MoreFields = dict[int, dict[str, Any]]


@dataclass(frozen=True)
class Inquiry:
    """What is asked."""

    setting: Setting
    seed: int
    margin: float
    columns: Columns
    decision: str | None = None
    # Whether to leave out the weaker players, the pairs, the fixes and the replays.
    is_brief: bool = False


def has_cards(game: Game) -> bool:
    """Whether there is anything to judge. Named options count as cards."""
    if not isinstance(game, Script):
        return game.noted_cards is not None
    return bool(game.card_file or {Offer.TEXTS, Offer.FLAGS} & set(game.program.context.found.offers))


def prepare_cards(setting: Setting, mode: Mode) -> None:
    """Compile what a study needs, so that its clock measures play alone, and try one deal."""
    settings = (
        [setting] if setting.agents else fast_agents(setting) or [setting.changed({"agents": ["random"]})]
    )
    variants = [own.variant() for own in settings]
    if needs_training(setting, mode):
        prepare_learning(setting.variant(), mode)
    for variant in variants:
        Bench(variant, 0, mode).play(range(1), ())
    if isinstance(setting.game, Script):
        Simulator(Bench(variants[0], 0, mode).under(order_for(0)).variant, mode=mode).play(0, 0)


def study_cards(
    inquiry: Inquiry,
    folder: Path,
    crew: Crew,
    allowance: Allowance,
    keep_replay: Callable[[Playthrough], str] | None = None,
) -> CardStudy:
    """`keep_replay` stores a game that shows a flagged card, and returns its link."""
    seeds, is_brief = (later_seed(inquiry.seed, number) for number in itertools.count()), inquiry.is_brief
    crew.progress.begin("Finding a strong player")
    cards = list_cards(inquiry.setting.variant(), inquiry.columns)
    part = allowance.part(BRIEF_PLAYER if is_brief else PLAYER)
    expert = find_expert(inquiry.setting, cards, inquiry.decision, folder, next(seeds), crew, part)
    variant, bench = expert.variant(), partial(Bench, mode=crew.mode)
    crew.progress.begin("Trying the cards")
    surveyed = survey(bench(variant, next(seeds)), cards, inquiry.decision, crew, allowance.part(SURVEY))

    judge = surveyed.judge(inquiry.margin)
    part = allowance.part(
        BRIEF_VERDICTS if is_brief else _share_for_verdicts(surveyed, expert), is_needed=True
    )
    # The verdicts are tried twice: now, and with what the other steps leave.
    alpha = error_rate(len(judge.subjects), looks=2 * (len(EARLY_LOOKS) + 1))
    trials = run_trials(bench(variant, next(seeds)), surveyed, judge, crew, part, alpha=alpha)
    useless = never_better(trials, surveyed, judge, next(seeds), crew, allowance.part(EXPLORING))
    losses = _adapted_losses(expert, trials, judge, is_brief, next(seeds), crew, allowance)
    revised = partial(_revised, useless=useless, adapted=losses, margin=judge.margin)
    weaker, for_weaker = expert.weaker(), dict[int, Judgement]()
    pairs, pairs_tested, fixes = list[Pair](), 0, dict[int, list[Fix]]()
    if not is_brief:
        crew.progress.begin("Trying the cards with weaker players")
        part = allowance.part(WEAKER if isinstance(variant.game, Script) else 1 / 2)
        again = run_trials(bench(weaker, next(seeds)), surveyed, judge, crew, part, taken_as=trials.figures)
        for_weaker = again.judgements
        crew.progress.begin("Looking for pairs")
        pairs, pairs_tested = find_pairs(bench(variant, next(seeds)), judge, crew, allowance.part(PAIRS))
        part = allowance.part(FIXES)
        fixer = Fixer(expert, inquiry.columns, surveyed, judge, revised(trials), next(seeds), crew, part)
        fixes = _find_fixes(fixer, pairs)
    crew.progress.begin("Settling the verdicts")
    part = allowance.part(1 if allowance.counts_games or not keep_replay else SETTLING)
    trials = revised(run_trials(trials.bench, surveyed, judge, crew, part, earlier=trials))

    order = worst_first(trials, judge)
    more: MoreFields = {
        place: _further_fields(found, losses.get(place), for_weaker.get(place), fixes.get(place))
        for place, found in trials.judgements.items()
    }
    if keep_replay:
        crew.progress.begin("Writing replays")
        _add_replays(more, _flagged(trials, judge), trials, judge, keep_replay, allowance)
    by_number = {card.number: card for card in cards}
    is_trained_here = expert.file is not None and not inquiry.setting.agents
    return CardStudy(
        game=variant.game.name,
        title=variant.game.title,
        about=variant.game.about,
        players=variant.players,
        seed=inquiry.seed,
        margin=inquiry.margin,
        unit=variant.scoring.unit.name,
        score_unit=variant.game.score_unit,
        player=variant.first_player,
        player_about=variant.line_up[0].agent.about,
        training_games=read_player(expert.file).training.games if expert.file and is_trained_here else None,
        rivals=list(expert.rivals),
        weaker_player=None if is_brief else _describe_weaker(variant, weaker),
        games=allowance.games,
        stalls=trials.tally.stalls.value,
        kind_column=inquiry.columns.kind,
        cost_columns=list(inquiry.columns.costs),
        cards=[row for place in order for row in rows_of(place, trials, judge, by_number, **more[place])],
        pairs=pairs,
        pairs_tested=pairs_tested,
        input_notes=describe_inputs([variant], inquiry.setting.skills_file),
    )


def _share_for_verdicts(surveyed: Survey, expert: Expert) -> float:
    """Only a learned player can adapt, to what is chosen; and only a script's cards can be given a fix."""
    if expert.file and any(subject.method == "choice" and subject.cards for subject in surveyed.subjects):
        return VERDICTS
    return 2 * VERDICTS if isinstance(expert.setting.game, Script) else BRIEF_VERDICTS


def _adapted_losses(
    expert: Expert,
    trials: Trials,
    judge: Judge,
    is_brief: bool,
    seed: int,
    crew: Crew,
    allowance: Allowance,
) -> dict[int, Estimate]:
    """Retrain a learned player without each card that may be strong."""
    if not (expert.file and compiles(crew.mode)):
        return {}
    places = worth_adapting(trials, judge)
    if is_brief:
        places = [place for place in places if trials.judgements[place].verdict == "strong"]
    if not places:
        return {}
    crew.progress.begin("Teaching players to do without the best cards")
    part = allowance.part(1 if is_brief else ADAPTING)
    return adapted_losses(expert, trials, judge, places, seed, crew, part)


def _revised(trials: Trials, useless: set[int], adapted: dict[int, Estimate], margin: float) -> Trials:
    """With what other players have shown."""
    found = trials.judgements | {place: after_exploring(place, trials) for place in useless}
    found |= {place: after_adapting(found[place], loss, margin) for place, loss in adapted.items()}
    return replace(trials, judgements=found)


def _flagged(trials: Trials, judge: Judge) -> list[int]:
    return [place for place in worst_first(trials, judge) if trials.judgements[place].verdict in FLAGS]


def _further_fields(
    found: Judgement, adapted_loss: Estimate | None, weaker: Judgement | None, tried: list[Fix] | None
) -> dict[str, Any]:
    fields: dict[str, Any] = {"adapted_loss": adapted_loss}
    if weaker:
        fields |= {"weaker_verdict": weaker.verdict, "holds_for_weaker": holds(found, weaker)}
    # The last games may have withdrawn the flag that a fix was sought for.
    if tried is not None and found.verdict in FLAGS:
        fields |= {
            "fixes_tried": tried,
            "fix": next((own for own in tried[::-1] if own.verdict == "fine"), None),
        }
    return fields


def _add_replays(
    more: MoreFields,
    flagged: Sequence[int],
    trials: Trials,
    judge: Judge,
    keep_replay: Callable[[Playthrough], str],
    allowance: Allowance,
) -> None:
    for number, place in enumerate(flagged[:MOST_REPLAYS]):
        if number >= FEWEST_REPLAYS and not (allowance.left or allowance.counts_games):
            break
        if played := game_with(judge.subjects[place], place, trials):
            more[place]["replay"] = keep_replay(played)


def _find_fixes(fixer: Fixer, pairs: Sequence[Pair]) -> dict[int, list[Fix]]:
    # What makes a pair strong is seldom a number of either card, so those cards come last.
    paired, subjects = {name for pair in pairs for name in pair.cards}, fixer.judge.subjects
    places = list(filter(fixer.can_fix, _flagged(fixer.trials, fixer.judge)))
    places.sort(key=lambda place: not paired.isdisjoint(subjects[place].names))
    fixes = {}
    for place in places[:MOST_FIXED]:
        if not fixer.can_go_on:
            break
        fixer.crew.progress.begin(f"Looking for a fix for {subjects[place].name}")
        fixes[place] = fixer.fixes_for(place)
    return fixes


def _describe_weaker(usual: Variant, weaker: Variant) -> str:
    if weaker.skills != usual.skills:
        return f"the same agent with the skill {weaker.skills[0].label}"
    return f"the same player making {weaker.line_up[0].options['noise']:.0%} of its choices at random"
