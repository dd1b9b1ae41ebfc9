"""/privacy: what a server's rows hold of one member, and erasing it."""
