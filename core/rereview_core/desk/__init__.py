"""What the desk puts first, and how it sums up a round."""
