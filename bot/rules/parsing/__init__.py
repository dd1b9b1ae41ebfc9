"""Parsers for user input: names, lists, numbers, dice, effects and references to combatants."""
