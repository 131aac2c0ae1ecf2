"""Arrays in, arrays out: one method a module, with no knowledge of tables, words or files."""
