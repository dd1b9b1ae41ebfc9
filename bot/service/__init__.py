"""The only layer that changes fights: it locks, loads, applies the rules and commits. It does not use Discord."""
