"""From a prepared corpus to a verdict on the factor."""
