"""The d20 calculations that actions share: rolls, damage, effects and the action budget."""
