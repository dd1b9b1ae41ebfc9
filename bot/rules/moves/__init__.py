"""The moves that every rule set shares."""
