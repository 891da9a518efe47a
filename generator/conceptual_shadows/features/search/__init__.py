"""The nearest items to a query, and why two items match. It has commands, but no section."""
