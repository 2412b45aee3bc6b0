"""The one way in which a study plays games: in named steps, which share one budget."""
