"""Results as they leave the program."""
