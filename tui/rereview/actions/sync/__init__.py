"""Sharing reviews through a git remote."""
