"""The games that a report offers to watch."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.report.page import Block, Command, Link


@dataclass(frozen=True)
class ExampleGame:
    title: str
    number: int
    # The path of its page from the report, or None where only `command` can show it.
    link: str | None
    command: str


def example_links(examples: Sequence[ExampleGame]) -> list[Block]:
    links: list[Block] = [
        Link(f"{game.title} (number {game.number})", game.link) for game in examples if game.link
    ]
    commands = [f"{game.command}  # {game.title.lower()}" for game in examples if not game.link]
    return links + ([Command("\n".join(commands))] if commands else [])
