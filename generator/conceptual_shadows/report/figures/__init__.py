"""Functions that templates call as `figures.MODULE.FUNCTION(...)`."""
