"""Tables in, estimates out: no drawing and no files."""
