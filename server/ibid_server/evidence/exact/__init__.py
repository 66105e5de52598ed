"""Answers that the index can give by itself, true by construction. `questions.py` recognises them."""
