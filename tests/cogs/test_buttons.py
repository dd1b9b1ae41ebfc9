"""A whole event from phones: after the set-up, nobody types a command."""

from collections import defaultdict

PARTY = ["Ash", "Bryn", "Cora", "Dain", "Eira", "Finn", "Gale", "Hild", "Ivo", "Juna", "Kael", "Lyra", "Moss", "Nyx"]
ENEMIES = "Enemies:\n- Vampire Lord, 12 hp, 2 attacks\n- 4x Thrall, 3 hp\n- 4x Bat, 2 hp"


class Thumbs:
    """Counts the taps of each deed. A choice from a menu is one tap."""

    def __init__(self, guild):
        self.guild, self.taps, self.counts = guild, 0, defaultdict(set)

    async def press(self, who, label, on):
        self.taps += 1
        return await self.guild.press(who, label, on)

    async def pick(self, who, title, label, on):
        self.taps += 1
        return await self.guild.pick(who, title, label, on=on)

    def count(self, deed):
        self.counts[deed].add(self.taps)
        self.taps = 0


async def take_turn(thumbs, name, card):
    """Play a card as its reader would, and return the next."""
    who, deed = name, "miss"
    if name == "Dain" or (name in ("Juna", "Nyx") and ": a miss." not in card.text):
        panel = (await thumbs.press(who, "Act", card)).panel
        title = next(t for t in panel.menus if t.startswith("Defend" if name == "Dain" else "Heal"))
        if name == "Dain":
            panel = (await thumbs.pick(who, title, "", panel)).panel
        card, deed = (await thumbs.pick(who, title, "", panel)).card, "guard" if name == "Dain" else "heal"
    elif ": a miss." not in card.text:
        card, deed = (await thumbs.pick(who, "Attack", "", card)).card, "attack"
    seen = await thumbs.press(who, "Done", card)
    thumbs.count(deed)
    return seen


async def test_three_rounds_of_fourteen_against_nine_by_taps_alone(guild):
    guild.random.seed(5)
    opening = (await guild.run("gm", "encounter start", title="The Crypt of Hollow Bells")).card
    await guild.run("gm", "combatant import", text=ENEMIES)
    thumbs = Thumbs(guild)
    for name in PARTY:
        await thumbs.press(name, "Join", opening)
        thumbs.count("join")
    card = opening
    for round_, reactor in enumerate(["Cora", "Gale", "Moss"], 1):
        seen = await thumbs.press("gm", "Roll round 1" if round_ == 1 else "Next round", card)
        enemies = seen.card
        assert {"gm", "Ash"} <= enemies.pings
        seen = await thumbs.press("gm", "Done", enemies)
        thumbs.count("GM's round")
        panel = (await thumbs.press(reactor, "React", enemies)).panel
        panel = (await thumbs.pick(reactor, "Defend", "Thrall", panel)).panel
        assert "no Defense Point left" in (await thumbs.pick(reactor, "Defend", "Ward", panel)).public
        thumbs.count("reaction")
        up = [c["name"] for c in (await guild.export())["combatants"] if c["side"] == "players" and c["health"]]
        for name, follower in zip(up, [*up[1:], up[-1]], strict=True):
            assert seen.card.text.startswith(f"@{name} You're up")
            assert seen.card.pings == {name, follower}
            seen = await take_turn(thumbs, name, seen.card)
        card = seen.card
        assert card.text.startswith(f"@gm Round {round_} is over.")
    assert thumbs.counts == {
        "join": {1},
        "miss": {1},
        "attack": {2},
        "reaction": {3},
        "guard": {4},
        "heal": {3},
        "GM's round": {2},
    }
    state = await guild.export()
    assert (state["round"], len(state["combatants"])) == (3, 23)
    dealt = sum(c["totals"]["dealt"] for c in state["combatants"] if c["side"] == "players")
    assert dealt == sum(c["totals"]["taken"] for c in state["combatants"] if c["side"] == "enemies") > 0


async def test_a_d20_round_by_taps_alone(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Orc", "health": 20, "ac": 7, "damage": "1d8"}], rules="d20")
    await guild.run("gm", "combatant edit", name="Ana, Bo", max_health=8, health=8)
    thumbs = Thumbs(guild)
    guild.dice(5, 15)
    card = (await thumbs.press("gm", "Roll round 1", None)).card
    assert card.text.startswith("@gm Orc is up.") and card.pings == {"gm", "ana"}
    thumbs.count("roll")
    guild.dice(15, 3)
    hit = await thumbs.pick("gm", "Attack…", "Ana", card)
    card = (await thumbs.press("gm", "Done", hit.card)).card
    thumbs.count("attack")
    assert hit.pinged == {"ana"} and "Ana ♥♥♥♥♥♡♡♡" in guild.board.text
    guild.dice(19)
    await thumbs.pick("ana", "Dodge or parry", "Dodge", (await thumbs.press("ana", "React", hit.card)).panel)
    thumbs.count("reaction")
    guild.dice(13, 4)
    card = (await thumbs.press("ana", "Done", (await thumbs.pick("ana", "Attack…", "Orc", card)).card)).card
    thumbs.count("attack")
    moved = await thumbs.pick("bo", "Move or maneuver", "", (await thumbs.press("bo", "Act", card)).panel)
    card = (await thumbs.press("bo", "Done", moved.card)).card
    thumbs.count("maneuver")
    assert card.text.startswith("@gm Round 1 is over.")
    assert thumbs.counts == {"roll": {1}, "attack": {2}, "reaction": {2}, "maneuver": {3}}
    assert [combatant["health"] for combatant in (await guild.export())["combatants"]] == [8, 8, 16]
