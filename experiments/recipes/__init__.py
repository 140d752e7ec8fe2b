"""What builds the models and tables that ship in the package."""
