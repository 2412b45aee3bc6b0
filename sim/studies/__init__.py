"""Questions that take several runs: each study plays, estimates, and decides what to play next."""
