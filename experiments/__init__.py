"""Recipes, measurements and benchmarks. Run each as `python -m experiments.NAME`."""
