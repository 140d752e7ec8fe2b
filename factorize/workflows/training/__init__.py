"""What `train`, `cv`, `assess` and `agreement` do."""
