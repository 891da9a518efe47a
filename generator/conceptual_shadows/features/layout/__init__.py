"""Where each dimension sits in a shadow."""
