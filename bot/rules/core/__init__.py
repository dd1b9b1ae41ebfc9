"""What every rule set is built on: the state, the ledger, turns, events, and who may see what."""
