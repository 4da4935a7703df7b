"""The rules of the review-and-fix loop, and of autofix."""
