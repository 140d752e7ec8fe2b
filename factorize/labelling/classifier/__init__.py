"""The MaxEnt classifier: its features, its training and its stored form."""
