"""What the features of this layer share."""
