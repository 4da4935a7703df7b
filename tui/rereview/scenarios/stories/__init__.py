"""One module a scenario. Each has a `SCENARIO`, which carries its own place in the order."""
