"""Scripted stories that run the real actions in a scratch repository."""
