"""Message layouts: cards, panels and the board. A view receives only what its reader may see."""
