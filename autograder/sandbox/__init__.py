"""Student code, called with plain data in another process."""
