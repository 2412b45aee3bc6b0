"""A card study from start to end: a player, the verdicts, and then what else the allowance affords."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sim.engine.engine import Mode, compiles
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
from sim.studies.cards.findings import CardStudy
from sim.studies.cards.fixes import MOST_FIXED, Fixer
from sim.studies.cards.listing import Columns, list_cards
from sim.studies.cards.pairs import Pair, find_pairs
from sim.studies.cards.players import Expert, fast_agents, find_expert, needs_training
from sim.studies.cards.rows import holds, rows_of, worst_first
from sim.studies.cards.survey import Survey, survey
from sim.studies.cards.trials import Trials, run_trials
from sim.studies.cards.verdicts import FLAGS, Judge
from sim.studies.cards.watching import game_with
from sim.studies.seeds import later_seed
from sim.studies.training.course import prepare_learning
from sim.studies.training.crew import Crew

# Each step's share of what the steps before it have left. The replays get the rest.
PLAYER, SURVEY, VERDICTS, ADAPTING, WEAKER, PAIRS, FIXES = 0.3, 0.015, 0.22, 0.28, 0.12, 0.12, 0.88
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
    """Compile what a study needs, so that its clock measures play alone."""
    settings = (
        [setting] if setting.agents else fast_agents(setting) or [setting.changed({"agents": ["random"]})]
    )
    variants = [own.variant() for own in settings]
    if needs_training(setting, mode):
        prepare_learning(setting.variant(), mode)
    for variant in variants:
        Bench(variant, 0, mode).play(range(1), ())
    if isinstance(setting.game, Script):
        Bench(variants[0], 0, mode).under(order_for(0)).play(range(1), ())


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
    share = BRIEF_VERDICTS if is_brief else _share_for_verdicts(surveyed, variant.game)
    trials = run_trials(bench(variant, next(seeds)), surveyed, judge, crew, allowance.part(share))
    more: MoreFields = {place: {} for place in trials.judgements}
    _adapt(more, expert, trials, judge, is_brief, next(seeds), crew, allowance)
    order, weaker = worst_first(trials, judge), expert.weaker()
    pairs, pairs_tested = list[Pair](), 0
    if not is_brief:
        crew.progress.begin("Trying the cards with weaker players")
        part = allowance.part(WEAKER if isinstance(variant.game, Script) else 1 / 2)
        again = run_trials(bench(weaker, next(seeds)), surveyed, judge, crew, part, taken_as=trials.figures)
        for place, found in again.judgements.items():
            more[place] |= {
                "weaker_verdict": found.verdict,
                "holds_for_weaker": holds(trials.judgements[place], found),
            }
        crew.progress.begin("Looking for pairs")
        pairs, pairs_tested = find_pairs(bench(variant, next(seeds)), judge, crew, allowance.part(PAIRS))
        flagged = [place for place in order if trials.judgements[place].verdict in FLAGS]
        # What makes a pair strong is seldom a number of either card.
        paired = {name for pair in pairs for name in pair.cards}
        singles_first = sorted(flagged, key=lambda place: not paired.isdisjoint(judge.subjects[place].names))
        part = allowance.part(FIXES)
        fixer = Fixer(expert, inquiry.columns, surveyed, judge, trials, next(seeds), crew, part)
        _add_fixes(more, singles_first, fixer)
        if keep_replay:
            crew.progress.begin("Writing replays")
            _add_replays(more, flagged, trials, judge, keep_replay, allowance)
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
        stalls=surveyed.stalls,
        kind_column=inquiry.columns.kind,
        cost_columns=list(inquiry.columns.costs),
        cards=[row for place in order for row in rows_of(place, trials, judge, by_number, **more[place])],
        pairs=pairs,
        pairs_tested=pairs_tested,
        input_notes=describe_inputs([variant], inquiry.setting.skills_file),
    )


def _share_for_verdicts(surveyed: Survey, game: Game) -> float:
    """Only what is chosen needs an adapted player, and only a script's cards can be given a fix."""
    if any(subject.method == "choice" and subject.cards for subject in surveyed.subjects):
        return VERDICTS
    return 2 * VERDICTS if isinstance(game, Script) else BRIEF_VERDICTS


def _adapt(
    more: MoreFields,
    expert: Expert,
    trials: Trials,
    judge: Judge,
    is_brief: bool,
    seed: int,
    crew: Crew,
    allowance: Allowance,
) -> None:
    """Retrain a learned player without each card that may be strong, and revise the verdicts in `trials`."""
    if not (expert.file and compiles(crew.mode)):
        return
    places = worth_adapting(trials, judge)
    if is_brief:
        places = [place for place in places if trials.judgements[place].verdict == "strong"]
    if not places:
        return
    crew.progress.begin("Teaching players to do without the best cards")
    part = allowance.part(1 if is_brief else ADAPTING)
    for place, loss in adapted_losses(expert, trials, judge, places, seed, crew, part).items():
        trials.judgements[place] = after_adapting(trials.judgements[place], loss, judge.margin)
        more[place]["adapted_loss"] = loss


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


def _add_fixes(more: MoreFields, flagged: Sequence[int], fixer: Fixer) -> None:
    for number, place in enumerate([own for own in flagged if fixer.can_fix(own)][:MOST_FIXED]):
        if number and not fixer.can_go_on:
            break
        fixer.crew.progress.begin(f"Looking for a fix for {fixer.judge.subjects[place].name}")
        tried = fixer.fixes_for(place)
        more[place] |= {
            "fixes_tried": tried,
            "fix": next((own for own in tried[::-1] if own.verdict == "fine"), None),
        }


def _describe_weaker(usual: Variant, weaker: Variant) -> str:
    if weaker.skills != usual.skills:
        return f"the same agent with the skill {weaker.skills[0].label}"
    return f"the same player making {weaker.line_up[0].options['noise']:.0%} of its choices at random"
