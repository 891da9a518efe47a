"""A table's other columns as concepts: how well the embedding encodes each, and on which axes."""
