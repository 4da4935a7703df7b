"""Setting up coding agents."""
