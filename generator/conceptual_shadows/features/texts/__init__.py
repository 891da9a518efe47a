"""Texts as items: reading and sampling them, their keywords, and names for their axes."""
