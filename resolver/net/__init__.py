"""HTTP, the cache, credentials and certificates."""
