"""Two embeddings side by side: how alike they are, where they differ, and which is better."""
