"""Following lines of code from one version to another.

There is no parser, and no git setting or other anchor affects an answer. The steps:

1. Find the file, perhaps under a new name (renames.py).
2. Take the lines that a diff settles; most anchors stop here (exact.py).
3. Propose matches for the other lines, split and joined ones included (links.py, rewrap.py).
4. Decide them together, by text, order and enclosing block (assignment.py).
5. Drop the matches that seem to be look-alikes (doubts.py).
6. Look in other files for what is lost (arrivals.py).

The numbers are in weights.py. Answers are cached under `TRACKER_VERSION`.
"""
