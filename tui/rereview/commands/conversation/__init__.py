"""Waiting, replying, and calling the reviewer."""
