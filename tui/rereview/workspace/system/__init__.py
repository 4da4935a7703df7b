"""Files, processes and the desktop."""
