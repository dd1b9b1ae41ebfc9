"""Reading what people type: names, lists, numbers, dice, and who is meant."""
