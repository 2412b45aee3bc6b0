"""Seeds for the later runs of a study."""

import numpy as np


def later_seed(seed: int, number: int) -> int:
    """Hashed, since `seed + number` would share its games with the study of a neighbouring seed."""
    return int(np.random.SeedSequence([seed, number]).generate_state(1, np.uint64)[0]) % 10**12
