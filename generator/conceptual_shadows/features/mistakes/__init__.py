"""Why a tagger gave a wrong tag: for one token, and over a whole corpus."""
