"""The desk, where a review is read and decided."""
