"""The app, a thin face on the actions."""
