"""The store, and what is kept beside it."""
