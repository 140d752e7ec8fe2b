"""What `label`, `check` and `spread` do."""
