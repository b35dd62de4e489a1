"""HTML, plots and terminal tables."""
