"""A regular package, so that no installed package named `tests` (Pgx ships one) can shadow it."""
