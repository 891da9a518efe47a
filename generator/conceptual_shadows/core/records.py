"""How a result's fields reach `results.json`."""

# `field(metadata=BULK)` keeps a field out of results.json: for working data that no page shows
# as it is, and for data that has a download of its own.
BULK = {"bulk": True}
