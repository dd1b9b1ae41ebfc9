"""Small fights to start a test from."""


async def skirmish(guild, rolls="Ana=14, Bo=5, Cy=12, Wolf=17>Ana", **settings):
    """Round 1 of Ana, Bo and Cy against a Wolf, at the enemies' turn. Returns what the roll showed."""
    await guild.start("Ana", "Bo", "Cy", enemies=["Wolf"], **settings)
    return await guild.run("gm", "preroll", rolls=rolls)


async def anas_turn(guild, **options):
    """The same, with Ana up. Returns her card."""
    await skirmish(guild, **options)
    return (await guild.press("gm", "Done")).card


async def turn(guild):
    return (await guild.export())["turn"]


async def health(guild, name):
    return (await guild.combatant(name))["health"]
