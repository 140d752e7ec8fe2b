"""A comparison as people read it: the verdict, tables, plots and the HTML page."""
