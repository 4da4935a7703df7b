"""The signed log of events, and the rules for adding to it."""
