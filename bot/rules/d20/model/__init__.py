"""The d20 rules' data: state, charts, events and the facts shown to users."""
