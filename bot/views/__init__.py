"""What a message looks like: cards, panels, the board. A view is given only what its reader may see."""
