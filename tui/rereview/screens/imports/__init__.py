"""Findings from other reviewers and tools."""
