"""The recipes of the shipped classifiers: boundedness-large, boundedness and telicity."""
