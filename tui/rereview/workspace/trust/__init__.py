"""This install's key, and the pinned signers."""
