"""A balance study as a page, as terminal text and as JSON. Each question has a module in `parts/`."""
