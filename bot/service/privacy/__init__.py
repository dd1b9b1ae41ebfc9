"""/privacy: counting, downloading and erasing what a server stores about one member."""
