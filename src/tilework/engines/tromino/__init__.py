"""L-tromino tilings by construction, in time linear in the cells."""
