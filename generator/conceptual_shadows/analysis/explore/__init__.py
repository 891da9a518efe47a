"""What the explorer publishes: rounded vectors, a word index and a view of every pixel."""
