"""Signing and checking receipts, and the signers that they are checked against."""
