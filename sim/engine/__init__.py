"""Links, compiles, caches and drives kernels. No other package knows numba."""
