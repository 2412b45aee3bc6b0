"""Charts, pages and terminal text, made from estimates."""
