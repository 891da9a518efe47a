"""The embedding itself: loading it, choosing its words, and its health."""
