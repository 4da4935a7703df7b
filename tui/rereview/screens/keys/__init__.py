"""The actions of each screen, a module a screen. A module's docstring is its heading in the help."""
