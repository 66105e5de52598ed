"""Lets a command use the engine of a server that is running already."""
