"""The outside world: the store, git, keys, files and other programs."""
