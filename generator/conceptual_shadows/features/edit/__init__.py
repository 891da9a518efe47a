"""Mending an embedding, and the evidence on whether that helps."""
