"""What Spec Kitty's files mean: its log, briefs and records, and the reviews they make."""
