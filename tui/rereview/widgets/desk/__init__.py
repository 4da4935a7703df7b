"""The desk's brief, findings and transitions."""
