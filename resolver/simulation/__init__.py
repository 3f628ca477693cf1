"""These modules work out what pip, uv or conda would install from a file, and have the rules judge that."""
