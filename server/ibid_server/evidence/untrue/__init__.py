"""The lines of docs and notes that a change makes untrue: they name what is gone, or give an old value."""
