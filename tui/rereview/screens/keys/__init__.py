"""The actions of each screen, a module a screen. Its docstring is its heading in the help."""
