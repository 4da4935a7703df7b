"""A git remote, the log that it keeps, and what we remember of it."""
