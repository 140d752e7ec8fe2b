"""From English text to labelled Simple Past verbs, and to factored text."""
