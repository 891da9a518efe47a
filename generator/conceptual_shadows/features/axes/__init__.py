"""Readable axes: independent components of an embedding, their names and their map."""
