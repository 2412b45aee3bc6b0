"""A card study as a page, as text, as JSON and as rows for the designer's sheet."""
