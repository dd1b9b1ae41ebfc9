"""The d20 rules: side initiative, an action budget, descending armour class and three charts."""
