"""A whole balance study of any game. `study.py` asks the questions in `questions/`, then retests them."""
