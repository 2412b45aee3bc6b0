"""Games that are written as scripts: their components, and their translation into kernel functions."""
