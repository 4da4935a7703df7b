"""How what a worker was handed differs from what is true now."""
