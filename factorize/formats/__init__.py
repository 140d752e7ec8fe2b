"""Users' files in, sentences, pairs or rows out; and the files and tables that factorize writes."""
