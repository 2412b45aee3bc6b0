"""What a game, an agent and a rule are, and the compiled loop that plays them."""
