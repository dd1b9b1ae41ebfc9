"""The only writer of fights: lock, load, apply the rules, commit. It takes plain ids and knows no Discord."""
