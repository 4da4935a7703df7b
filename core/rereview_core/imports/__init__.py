"""Findings from any reviewer or scanner: one module a format, and the way back out."""
