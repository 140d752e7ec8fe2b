"""What `train`, `cv` and `agreement` do."""
