"""One module for each `shadows` command, each with a `register(app)`."""
