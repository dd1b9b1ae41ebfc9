"""Damage, healing and effects as they come to a combatant, under any rule set."""
