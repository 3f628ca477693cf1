"""`envresolve matrix` shows the grid of builds, and updates the matrix."""
