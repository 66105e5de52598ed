"""Finds, sets up and talks to Ollama. It knows nothing of prompts, evidence or terminals."""
