"""Whether two dimensions carry formality."""
