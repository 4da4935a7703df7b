"""Reviews: their versions, findings, rounds and gate."""
