"""Following findings to their code in later versions."""
