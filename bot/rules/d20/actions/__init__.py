"""The moves of the d20 rules, and the turns in which they are made."""
