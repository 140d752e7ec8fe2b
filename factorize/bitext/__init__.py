"""What a translation tells about a verb: word alignment, French tense and Czech aspect."""
