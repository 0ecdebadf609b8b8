"""Stage 3: what a table's rows and columns mean. `recognise` chooses among the layouts, a file each."""
