"""Plans a run, plays its parts, stores them and resumes."""
