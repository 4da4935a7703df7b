"""The JSON of each use case. Programs rely on these keys: add to them, and never change one."""
