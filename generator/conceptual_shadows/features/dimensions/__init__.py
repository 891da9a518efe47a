"""What the outlier dimensions respond to."""
