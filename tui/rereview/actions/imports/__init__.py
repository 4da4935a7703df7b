"""Findings from other reviewers and scanners, and for other tools."""
