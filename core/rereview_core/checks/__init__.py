"""Running findings' commands, to learn whether a claim is true."""
