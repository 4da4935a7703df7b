"""Splitting a review that was written for people to read."""
