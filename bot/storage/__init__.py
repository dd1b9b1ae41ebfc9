"""Tables, named queries and the snapshot format. The store deals in bytes and knows no rules."""
