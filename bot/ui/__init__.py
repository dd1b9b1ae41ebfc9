"""What Discord shows, and how it gets there: rendering, buttons, replies, delivery and the board."""
