"""Getting feedback to the worker, and knowing when it did not arrive."""
