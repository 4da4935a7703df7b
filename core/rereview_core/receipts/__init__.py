"""Signed receipts in Bernstein's format: binding, anchoring and verifying them."""
