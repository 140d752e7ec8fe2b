"""Manual evaluation: blind sheets of verbs for people to judge, and their scores."""
