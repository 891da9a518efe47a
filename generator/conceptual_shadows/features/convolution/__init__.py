"""A text convolution over frozen word vectors, and the ways to read it."""
