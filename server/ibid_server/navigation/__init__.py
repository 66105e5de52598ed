"""Ways into the workspace other than a question: hover cards, completion, symbols and diagrams."""
