"""What the cells of a table mean: one module for each layout."""
