"""Reading tenses, matching verbs, projection and the tense predictor."""
