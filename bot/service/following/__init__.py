"""Following a fight in The Elder Scrolls Online's chat log."""
