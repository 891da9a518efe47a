"""One model for each table of `shadows.toml`."""
