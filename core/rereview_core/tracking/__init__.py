"""Following lines of code from one version to another."""
