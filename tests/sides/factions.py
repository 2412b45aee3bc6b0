"""Four roles, of which the elf may be given a bonus."""

from guesses import FOLLOWER, apply_with_roles, variation

from sim.kit import Players

__all__ = ["FOLLOWER", "GAME"]

GAME = variation(players=Players(2, 3), roles=["elf", "dwarf", "troll", "gnome"], apply=apply_with_roles)
