"""Concepts: sets of words, or ratings of words, and the pixels that carry them."""
