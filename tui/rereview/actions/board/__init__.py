"""What the board and the first screen show."""
