"""Spec Kitty's work packages as reviews."""
