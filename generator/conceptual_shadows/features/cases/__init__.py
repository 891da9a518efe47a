"""Case studies: the paper's five sentences and the user's own."""
