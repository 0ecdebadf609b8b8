"""Tables of text cells: from each container, with their header found and their columns chosen."""
