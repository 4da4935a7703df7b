"""Kept apart so that a cache can check it without importing the tracker."""

# Raise this with any change that can move an anchor to another place or status.
TRACKER_VERSION = 4
