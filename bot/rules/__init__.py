"""The rules: plain data and functions, with the dice and the time passed in. They give facts, and never words."""
