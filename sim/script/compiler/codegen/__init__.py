"""Makes Python functions of the typed form, which the engine then compiles like any others."""
