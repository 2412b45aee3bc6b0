"""Says who played: a plain sentence for each simulated player."""

from collections.abc import Sequence

from sim.inputs.syntax import without_options
from sim.report import words
from sim.report.page import Block, Callout, Heading, left_out
from sim.runs.manifest import AgentRecord, Manifest

RANDOM = "random"
MOST_DESCRIBED = 12


def random_play_warning(manifests: Sequence[Manifest]) -> list[Block]:
    if any(agent.name != RANDOM for agent in _seated(manifests)):
        return []
    text = "Only random players played, so these figures say little about people who try to win."
    return [Callout("warning", "undecided", text, "Name others with --agents, or `evenhand train` one.")]


def who_played(manifests: Sequence[Manifest]) -> list[Block]:
    """A run that was stored before agents described themselves there gives only their names."""
    about = {name: text for manifest in manifests for name, text in manifest.agents_about.items()}
    names = dict.fromkeys(without_options(agent.label) for agent in _seated(manifests))
    lines = [described(name, about.get(name, "")) for name in names]
    return [
        Heading("Who played"),
        *lines[:MOST_DESCRIBED],
        *left_out(len(lines) - MOST_DESCRIBED, "run.json has all"),
    ]


def described(subject: str, about: str) -> str:
    return f"{subject}: {words.capital(about)}" if about else f"{subject}."


def _seated(manifests: Sequence[Manifest]) -> list[AgentRecord]:
    variants = [variant for manifest in manifests for variant in manifest.variants]
    return [agent for variant in variants for agent in variant.team_agents or variant.agents]
