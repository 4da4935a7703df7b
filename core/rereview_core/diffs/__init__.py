"""What changed between two versions: the model, and parsers for the output of git."""
