"""The explorer: pages on which readers look up, compare and edit any word."""
