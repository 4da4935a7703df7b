"""Spec Kitty on disk and in git: its missions, their code, and its command line."""
