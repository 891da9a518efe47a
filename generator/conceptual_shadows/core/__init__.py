"""The types and the arithmetic that every feature shares. Arrays in, arrays out."""
