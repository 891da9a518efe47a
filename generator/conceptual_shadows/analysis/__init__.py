"""Arrays in, frozen dataclasses out: no files, no plots, no prose."""
