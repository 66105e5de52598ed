"""Search, answers and their front ends, on top of the indexer."""

__version__ = "0.1.0"
"""The package's metadata has the same, and takes a tenth of a quick command's time to read."""
