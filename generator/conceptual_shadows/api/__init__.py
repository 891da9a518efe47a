"""Public functions that join sources, analyses and pictures."""
