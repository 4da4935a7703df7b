"""Replies, questions and disputes."""
