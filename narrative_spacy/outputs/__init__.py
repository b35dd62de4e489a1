"""Writing output files safely, and formatting text for a terminal."""
