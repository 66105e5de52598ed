"""Reads a question once, into a `Query`. Knows nothing of the workspace."""
