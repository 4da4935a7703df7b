"""Spec Kitty's work packages."""
