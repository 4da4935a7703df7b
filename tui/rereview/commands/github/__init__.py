"""GitHub pull requests."""
