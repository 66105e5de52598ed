"""Orders the chunks of a corpus for a query. Knows nothing of editors, prompts or chat models."""
