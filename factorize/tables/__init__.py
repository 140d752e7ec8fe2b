"""Reading users' tables, and printing tables and figures."""
