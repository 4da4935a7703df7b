"""Sending a review on: to an agent, a loop, a remote or a pull request."""
