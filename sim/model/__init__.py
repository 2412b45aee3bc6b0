"""What a game, an agent and a parameter are."""
