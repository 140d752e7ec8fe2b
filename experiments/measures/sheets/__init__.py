"""What sheets of errors can tell, measured with scripted evaluators."""
