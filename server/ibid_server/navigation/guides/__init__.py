"""Overviews and tours: answers that are read from the index, in sections, without a model."""
