"""The slash commands and buttons. Each parses its options and hands a move to the service."""
