"""Running findings' commands."""
