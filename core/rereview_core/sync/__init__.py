"""The rules for exchanging logs between clones."""
