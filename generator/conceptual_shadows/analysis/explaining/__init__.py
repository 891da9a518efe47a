"""Why one token got its tag: shares, inversions, a contrast and the context."""
