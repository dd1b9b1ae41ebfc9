"""/selftest: try each kind of request that the bot makes, and say what Discord refused."""
