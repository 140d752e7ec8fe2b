"""Whether a factor helped: scores, significance, tense accuracy and the report."""
