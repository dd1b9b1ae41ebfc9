"""What a GM adds to a fight under any rule set: damage and effects from outside, goals, cues and checks."""
