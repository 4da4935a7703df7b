"""Fixing one finding in a worktree of its own."""
