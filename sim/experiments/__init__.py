"""What to play, validated before any game is played."""
