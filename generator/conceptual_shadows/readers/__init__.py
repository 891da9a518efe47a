"""Embeddings, taggers, corpora and downloads: everything that reads the outside world."""
