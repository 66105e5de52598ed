"""Chooses the passages that an answer is made from, or says why there are none."""
