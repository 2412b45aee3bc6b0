"""From an experiment to parquet, and back."""
