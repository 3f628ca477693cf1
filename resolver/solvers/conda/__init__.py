"""conda's channels and solver, through py-rattler."""
