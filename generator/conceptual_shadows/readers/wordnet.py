from conceptual_shadows.readers.nltk_corpora import read_lemmas, read_taxonomy

__all__ = ["read_lemmas", "read_taxonomy"]
