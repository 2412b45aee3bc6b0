"""The table in a browser: `host` runs the game, `screens` keeps what each seat sees, `server` sends it."""
