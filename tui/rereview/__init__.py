"""Review work over several rounds, with nothing lost."""

__version__ = "0.1.0"
