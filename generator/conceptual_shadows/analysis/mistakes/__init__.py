"""A tagger's mistakes over a whole corpus."""
