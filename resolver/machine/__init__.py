"""These modules read this host, and the environments that are installed on it."""
