"""The accuracy figures under docs/results/."""
