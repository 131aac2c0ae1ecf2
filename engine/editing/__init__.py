"""Changes to the data. Each takes a Project and gives a new one; the source file is never written to."""
