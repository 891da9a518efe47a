"""What to fix in a table of texts: duplicates, strays, doubtful labels, hubs and weak slices."""
