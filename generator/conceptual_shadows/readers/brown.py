from conceptual_shadows.readers.nltk_corpora import PAPER_CHARACTERS, as_printed, read_brown

__all__ = ["PAPER_CHARACTERS", "as_printed", "read_brown"]
