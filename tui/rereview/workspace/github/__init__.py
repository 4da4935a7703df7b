"""GitHub, through the user's own gh, and the commits of a pull request."""
