"""The figures of time and memory under docs/results/. Run them on an idle machine."""
