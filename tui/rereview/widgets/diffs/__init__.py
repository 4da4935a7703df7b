"""The diff pane: a file tree and one continuous diff. It knows nothing of reviews."""
