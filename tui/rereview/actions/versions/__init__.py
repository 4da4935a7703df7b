"""What a version holds."""
