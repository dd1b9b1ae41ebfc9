"""Applies damage, healing and effects to a combatant, under any rule set."""
