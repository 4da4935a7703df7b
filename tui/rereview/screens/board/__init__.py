"""The board of reviews, and starting one."""
