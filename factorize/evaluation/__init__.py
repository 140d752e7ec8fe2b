"""Whether a factor helped: scores, significance, tense accuracy, the report and sheets."""
