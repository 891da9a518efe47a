"""Results in; figures, data files and pages out."""
