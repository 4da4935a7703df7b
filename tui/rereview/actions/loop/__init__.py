"""The review-and-fix loop."""
