"""One function per use case: read facts, ask the core, append, return a result."""
