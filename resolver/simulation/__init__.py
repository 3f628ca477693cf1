"""What pip, uv or conda would install from someone's file, worked out offline, and what the rules say of that."""
