"""The widgets that show one output of the catalogue each, and the tabs and loader that serve them."""
