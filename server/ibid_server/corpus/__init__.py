"""What the index says about files, symbols and notes. Knows nothing of how a question is ranked."""
