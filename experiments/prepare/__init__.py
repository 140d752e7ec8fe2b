"""The figures of docs/results/prepare.md."""
