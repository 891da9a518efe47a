"""Results in; pictures, data files and pages out."""
