"""How many tilings there are: of one board, of a family, and with a second opinion."""
