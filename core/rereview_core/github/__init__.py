"""GitHub pull requests: reading what GitHub says, and wording what is sent to it."""
