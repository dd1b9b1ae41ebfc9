"""A rulebook with roles, effects and every kind of action."""

BOOK = """Name: Marsh
Health: 10
Attack:
natural 1: take 2 "Slip"
1-10: miss
11+: deal damage
Volley (3 targets):
1-7: miss
8+: deal 2, inflict Mired
Quake (everyone):
any: deal 1
Chant (everyone):
any: heal 1
Brace (free):
any: gain Braced
Gamble:
1-10: take 3
11+: regain 2
Role Scout: health 8, +2 on attack
Role Warden: health 12
Role Boss: health 30
Effect Mired: -1 on rolls, 2 rounds
Effect Braced: absorbs 2
"""


async def begin(guild, book=BOOK, **options):
    await guild.run("gm", "rulebook save", file=("book.txt", book.encode()))
    return await guild.run("gm", "encounter start", rulebook=book.splitlines()[0].removeprefix("Name: "), **options)
