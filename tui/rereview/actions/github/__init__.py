"""Reviewing a pull request on GitHub."""
