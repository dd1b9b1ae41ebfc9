"""The most expensive requests within the limits: how long each delays another server, and how much it stores."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_lowercase

from benchmarks import full_rulebook
from benchmarks.measures import PAUSE, SMALL, Figure
from benchmarks.rig import Rig, rig
from bot.rules.core import limits
from tests.support.standin.members import GM, Members
from tests.support.standin.records import Interaction, Message

_QUIET = 0.12  # seconds without a new message, after which a case is over
_OPTION = 6000  # characters
_OUTSIDER = GM - 1
_SIZES = "SELECT interaction, length(report) + length(state) FROM steps"
_PART_SIZES = "SELECT interaction, length(data) FROM steps JOIN step_parts USING (encounter, number)"


@dataclass(eq=False)
class _Monitor:
    """Plays cases while a member of another server presses More, each time as soon as the last press is answered."""

    pair: Rig
    bystander: Members
    card: Message
    waits: dict[str, float] = field(default_factory=dict)  # the bystander's longest, by case
    cases: dict[int, str] = field(default_factory=dict)  # by interaction
    random: Random = field(default_factory=lambda: Random(0))

    def table(self) -> Members:
        discord = self.pair.bot.discord
        return Members(discord, discord.add_channel(0))

    async def case(self, name: str, sent: Awaitable[Interaction], *, stores: bool = True) -> Interaction:
        """Play one case and record the bystander's longest wait. Fail unless it `stores` a step as expected."""
        playing = asyncio.create_task(_finished(sent))
        while not playing.done():
            wait = await (await self.bystander.press(GM, self.card, "More")).tried()
            self.waits[name] = max(wait, self.waits.get(name, 0.0))
        interaction = await playing
        self.cases[interaction.id] = name
        await self._check(name, interaction, stores=stores)
        return interaction

    async def store(self, sent: Awaitable[Interaction]) -> None:
        """Make a step that prepares a case, and check that it was not refused."""
        await (interaction := await sent).reply()
        await self._check("a preparation", interaction, stores=True)

    async def _check(self, name: str, interaction: Interaction, *, stores: bool) -> None:
        if bool(await self.pair.bot.query(f"{_SIZES} WHERE interaction = ?", interaction.id)) != stores:
            raise RuntimeError(f"“{name}” stored {'no' if stores else 'a'} step: {interaction.visible_replies[0].text}")

    def names(self, count: int) -> list[str]:
        """Return random names, which compress badly."""
        return ["".join(self.random.choices(ascii_lowercase, k=11)).title() for _ in range(count)]


async def blocks(checkout: Path) -> list[Figure]:
    """Compare a bystander's longest wait, and the largest stored step, with an ordinary step of the same run."""
    async with rig(checkout, [SMALL], PAUSE) as pair:
        [fight], discord = pair.fights, pair.bot.discord
        bystander = Members(discord, discord.add_channel(1))
        await bystander.command(GM, "encounter start")
        monitor = _Monitor(pair, bystander, await bystander.news(lambda message: message.button("More")))
        await fight.begin()
        for scenario in _SCENARIOS:
            for _ in range(15):
                await fight.turn()
            await scenario(monitor, monitor.table())
        sizes = dict(await pair.bot.query(_SIZES))
        if await pair.bot.query("SELECT 1 FROM sqlite_master WHERE name = 'step_parts'"):  # 2.0 has no such table
            for interaction, size in await pair.bot.query(_PART_SIZES):
                sizes[interaction] += size
    seconds, size = median(step.seconds or 0.0 for step in fight.steps), median(sizes[step.id] for step in fight.steps)
    slowest, largest = max(monitor.waits, key=monitor.waits.__getitem__), max(sizes, key=sizes.__getitem__)
    wait, stored = monitor.waits[slowest], f"{sizes[largest]:,} bytes for {monitor.cases.get(largest, 'a preparation')}"
    held = f"{wait * 1000:.0f} ms for {slowest}, the worst of {len(monitor.waits)} cases"
    return [
        Figure("block_ratio", wait / seconds, f"{held}, to an ordinary step's {seconds * 1000:.2f} ms"),
        Figure("stored_ratio", sizes[largest] / size, f"{stored}, to an ordinary step's {size:,.0f}"),
    ]


async def _finished(sent: Awaitable[Interaction]) -> Interaction:
    interaction, count = await sent, None
    await interaction.tried()
    while count != len(interaction.channel.messages) or any(reply.thinking for reply in interaction.replies):
        count = len(interaction.channel.messages)
        await asyncio.sleep(_QUIET)
    return interaction


async def _prepare(table: Members, name: str, /, **options: object) -> None:
    await (await table.command(GM, name, **options)).reply()


def _press(table: Members, user: int, label: str) -> Awaitable[Interaction]:
    """Press the button on the newest public message that has it."""
    return table.press(user, next(each for each in reversed(table.channel.public) if each.button(label)), label)


def _repeated(item: str) -> str:
    return f"{item}," * min(999, _OPTION // (len(item) + 1))


async def _one_against_all(monitor: _Monitor, table: Members) -> None:
    """Aim the maximum number of attacks at one character."""
    case, hero = monitor.case, GM + 1
    await _prepare(table, "encounter start", enemies="last")
    await _prepare(table, "combatant add", name="Hero", player=hero, health=200)
    await _prepare(table, "combatant add", name="Rat", count=30, attacks=20)
    await case("a roll of 600 attacks on one", table.command(GM, "preroll"))
    await case("React to 600 incoming attacks", _press(table, hero, "React"), stores=False)
    await case("an effect on 600 attacks", table.command(GM, "effect add", target="Rat", name="Rage", does="deals +1"))
    await _prepare(table, "undo")
    await case("600 attacks landing", table.command(GM, "next"))
    await case("React, downed by 600 attacks", _press(table, hero, "React"), stores=False)
    await case("/ward, downed by 600 attacks", table.command(hero, "ward", target="Hero", how="point"), stores=False)
    await case("autocomplete of 600 attacks", table.complete(GM, "amend", "attack", attack=""), stores=False)
    await case("/amend among 600 attacks", table.command(GM, "amend", attack=1, cancel=True))


async def _crowd(monitor: _Monitor, table: Members) -> None:
    """Play with the maximum number of combatants, game chat lines and hidden enemy health."""
    case, names = monitor.case, monitor.names(500)
    await _prepare(table, "encounter start", enemies="mixed")
    await _prepare(table, "encounter set", game_chat=40, enemy_health="words")
    await case("adding 250", table.command(GM, "combatant add", name=",".join(names[:250]), side="players", health=9))
    listed = "Enemies: " + " ".join(f"- {name} (9 hp)" for name in names[250:])
    await case("importing 250", table.command(GM, "combatant import", text=listed))
    await _prepare(table, "combatant edit", name="enemies", attacks=2)
    await case("the draft of 500 attacks", table.command(GM, "preroll", review=True))
    rolls = ",".join(f"{name[:-1]}=15" for name in names[:420])
    await case("a roll of 250 against 250", table.command(GM, "preroll", rolls=rolls))
    await case("/status of 500", table.command(GM, "status"), stores=False)
    await case("autocomplete of 500", table.complete(GM, "combatant edit", "name", name="a, e"), stores=False)
    repeats = _repeated("enemies")
    await case("a stranger's edit", table.command(_OUTSIDER, "combatant edit", name=repeats, away=True), stores=False)
    await case("a near miss", table.command(GM, "combatant remove", name=names[0][::-1]), stores=False)
    await case("the longest name", table.command(GM, "attack", target="ﷺ" * _OPTION, as_=names[0]), stores=False)
    await case("1,000 dice", table.command(_OUTSIDER, "roll", dice="1000d100000"))
    await case("traits for 250", table.command(GM, "combatant edit", name=repeats, weak=_repeated("fire")))
    await case("downing 500", table.command(GM, "combatant edit", name="players, enemies", health=0))
    await case("undoing that", table.command(GM, "undo"))
    await case("250 changing sides", table.command(GM, "combatant edit", name="enemies", side="players"))
    await _prepare(table, "undo")
    await case("a round of 500 cut short", table.command(GM, "preroll", force=True))
    await _prepare(table, "act", description="waits", as_=names[0])
    await case("removing 250", table.command(GM, "combatant remove", name="enemies"))
    await case("/amend after 250 have left", table.command(GM, "amend", as_=names[0], cancel=True))
    await case("the recap of 500", table.command(GM, "encounter end"))
    await case("the export of 500", table.command(GM, "encounter export"), stores=False)


async def _d20_crowd(monitor: _Monitor, table: Members) -> None:
    case, names, everyone = monitor.case, monitor.names(500), "players, enemies"
    await _prepare(table, "encounter start", rules="d20")
    await _prepare(table, "encounter set", game_chat=40, order="free")
    await _prepare(table, "combatant add", name=",".join(names[:480]), side="players")
    await _prepare(table, "combatant add", name=",".join(names[480:]), health=50)
    await case("500 sheets", table.command(GM, "d20 sheet", name=everyone, stats="str=1, dex=2", damage="2d6+1"))
    await case("500 conditions", table.command(GM, "d20 condition", target=everyone, name="poisoned", rounds=1))
    await case("a shared turn of 480", table.command(GM, "preroll", rolls="players=20, enemies=1"))
    area = {"target": everyone, "damage": "1000d2-1485", "save": "breath", "needs": 12}
    await case("an area on 500", table.command(GM, "d20 area", **area))
    await case("d20 /status of 500", table.command(GM, "status"), stores=False)
    await case("the morale of 500", table.command(GM, "d20 morale", target=everyone))
    await case("a d20 round of 500 cut short", table.command(GM, "preroll", force=True))


async def _longest_texts(monitor: _Monitor, table: Members) -> None:
    """Add incompressible names and types until they are refused, each with the maximum number of attacks."""

    def noise(length: int) -> str:
        return "".join(chr(monitor.random.randrange(0x20000, 0x2A000)) for _ in range(length))

    await _prepare(table, "encounter start")
    await _prepare(table, "combatant add", name="Hero", side="players", count=400, health=5000)
    for _ in range(60):
        await _prepare(table, "combatant add", name=noise(48), type=noise(32), attacks=20)
    await monitor.case("a roll with the longest texts", table.command(GM, "preroll"))
    await monitor.case("a second roll with the longest texts", table.command(GM, "preroll", force=True))


async def _parties(monitor: _Monitor, table: Members) -> None:
    """Have four GMs each save the maximum number of parties."""
    await _prepare(table, "encounter start")
    await _prepare(table, "combatant add", name=",".join(monitor.names(500)))
    for saver in range(GM, GM + 4):
        await _prepare(table, "encounter assistant", user=saver)
        for name in monitor.names(50):
            await (await table.command(saver, "party save", name=name, shared=True)).reply()
    await monitor.case("a list of 200 parties of 500", table.command(GM, "party list"), stores=False)
    await monitor.case("autocomplete of 200 parties", table.complete(GM, "party load", "name", name="a"), stores=False)
    await _prepare(table, "encounter end")
    await monitor.case("starting with a party of 500", table.command(GM, "encounter start", party=name))


async def _catching_up(monitor: _Monitor, table: Members) -> None:
    await _prepare(table, "encounter start")
    await _prepare(table, "encounter set", game_chat=40)
    await _prepare(table, "combatant add", name="Hero", side="players", count=250)
    await _prepare(table, "combatant add", name="Rat", count=250)
    await _finished(table.command(GM, "preroll"))
    for _ in range(400):
        await (await table.command(_OUTSIDER, "roll", dice="d20")).reply()
    await monitor.case("Game chat after 400 steps", _press(table, GM, "Game chat"), stores=False)
    await monitor.case("the export of 400 steps", table.command(GM, "encounter export"), stores=False)


async def _planning(monitor: _Monitor, table: Members) -> None:
    """Send the maximum number of plans, each with the longest emote, for the last turns of the largest fight."""
    case, names, longest = monitor.case, monitor.names(499), "<@" * 2000
    await _prepare(table, "encounter start", enemies="last")
    await _prepare(table, "combatant add", name=",".join(names), side="players")
    await _prepare(table, "combatant add", name="Rat", health=5000, attacks=20)
    await _finished(table.command(GM, "preroll"))
    for name in names[-99:]:
        await _prepare(table, "plan", action="attack", emote=longest, as_=name)
    await case("the 100th plan among 500", table.command(GM, "plan", action="attack", emote=longest, as_=names[-100]))
    await case("Plan after 99 others", table.command(GM, "plan", as_=names[-1]), stores=False)
    await case("the longest emote, with 100 plans ready", table.command(GM, "emote", text=longest))
    await case("the story of 500", table.command(GM, "encounter story"), stores=False)


async def _rulebook(monitor: _Monitor, table: Members) -> None:
    """Play the largest fight under the largest rulebook."""
    case, text = monitor.case, full_rulebook.full_sized()
    await case(
        "saving a full rulebook", table.command(GM, "rulebook save", file=("a.txt", text.encode())), stores=False
    )
    wrong = text.replace("deal", "dael").encode()
    await case("a rulebook full of typos", table.command(GM, "rulebook save", file=("a.txt", wrong)), stores=False)
    await _prepare(table, "encounter start", rulebook=full_rulebook.NAME)
    await _prepare(table, "combatant add", name=",".join(monitor.names(250)), side="players")
    await _prepare(table, "combatant add", name="Rat", count=250, attacks=2)
    await case("a roll of 500 under a rulebook", table.command(GM, "preroll"))
    await case("/status under a rulebook", table.command(GM, "status"), stores=False)


async def _scene(monitor: _Monitor, table: Members) -> None:
    """Fire the longest chain of cues at 400 characters with effects."""
    case = monitor.case
    await _prepare(table, "encounter start")
    await _prepare(table, "combatant add", name="Hero", side="players", count=400, health=5000)
    await _prepare(table, "combatant add", name="Rat", count=50, attacks=0)
    for name in monitor.names(3):
        await case(
            "an effect on 400", table.command(GM, "effect add", target="everyone", name=name, does="take 1 a round")
        )
    for link in range(1, 50):
        then = f"Rat {link + 1} takes 9" + ("; everyone takes 1" if link % 7 == 0 else "")
        await _prepare(table, "cue add", when=f"Rat {link} falls", then=then)
    await case("a roll of 400 with effects", table.command(GM, "preroll"))
    await case("a sweep at 400", table.command(GM, "attack", target="everyone", as_="Rat 50", roll="15"))
    await case("a check for 400", table.command(GM, "check", what="Luck", dc=10))
    await case("49 cues in a chain", table.command(GM, "damage", target="Rat 1", amount="9"))
    await _prepare(table, "combatant edit", name="Hero 1", player=GM + 1)
    await case("React after 49 cues", _press(table, GM + 1, "React"), stores=False)
    await case("Plan after 49 cues", table.command(GM + 1, "plan"), stores=False)
    await case("/amend after 49 cues", table.command(GM, "amend", attack=1, cancel=True))


async def _cues_that_heal(monitor: _Monitor, table: Members, rules: str) -> None:
    """Fire five cues of ten sweeps each, and then 45 that each down a character and heal them nine times."""
    await _prepare(table, "encounter start", rules=rules)
    await _prepare(table, "combatant add", name="Hero", side="players", count=14, health=5000)
    await _prepare(table, "combatant add", name="Ogre", health=50)
    await _finished(table.command(GM, "preroll"))
    sweeps, healings = ["Ogre attacks everyone"] * 10, ["Hero 1 takes 5000", *["Hero 1 regains 1"] * 9]
    for parts in [sweeps] * 5 + [healings] * 45:
        await _prepare(table, "cue add", when="Ogre at half", then="; ".join(parts))
    await monitor.case(
        f"405 healings after 700 attacks ({rules})", table.command(GM, "damage", target="Ogre", amount="30")
    )


async def _cues_that_wait(monitor: _Monitor, table: Members) -> None:
    """Skip many turns with the maximum number of waiting cues and names, which are checked at each turn."""
    case, groups = monitor.case, [first + second for first in "qxzj" for second in "abcdefg"]
    await _prepare(table, "encounter start", enemies="last")
    for name in groups:
        await _prepare(table, "combatant add", name=name, side="players", count=17)
    await _prepare(table, "combatant add", name="Rat", count=6, attacks=0)
    await _finished(table.command(GM, "preroll"))
    cue = {"when": "Rat falls", "then": "; ".join([f"Rat attacks {','.join(groups)}"] * 10)}
    for _ in range(49):
        await _prepare(table, "cue add", **cue)
    await case("the 50th cue of 280 names", table.command(GM, "cue add", **cue))
    await case("a list of 50 cues of 280 names", table.command(GM, "cue list"), stores=False)
    await case("a removal among 50 cues", table.command(GM, "combatant remove", name=f"{groups[0]} 1"))
    await case("470 turns jumped with 50 cues", table.command(GM, "next", to=f"{groups[-1]} 17"))


async def _shielded_falls(monitor: _Monitor, table: Members) -> None:
    """Down a shielded character. Finding whether a guard could save them means recomputing the round."""
    hero = GM + 1
    await _prepare(table, "encounter start")
    await _prepare(table, "combatant add", name="Hero", player=hero, health=200)
    await _prepare(table, "combatant add", name="Rat", count=30, attacks=20)
    await _prepare(table, "effect add", target="Hero", name="Ward", does="absorbs 1")
    await monitor.case("600 attacks that fell a shielded character", table.command(GM, "preroll"))
    ward = table.command(hero, "ward", target="Hero", how="point")
    await monitor.case("/ward, shielded and downed by 600 attacks", ward, stores=False)


async def _add_largest_fight(table: Members) -> None:
    """Start 300 characters against 200 enemies who go last, with a shield for each and a poison on every hit."""
    await _prepare(table, "encounter start", enemies="last")
    await _prepare(table, "combatant add", name="Hero", side="players", count=300, health=5000)
    await _prepare(table, "combatant add", name="Rat", count=200, health=5000, inflicts="Poisoned: take 1 a round")
    await _prepare(table, "effect add", target="everyone", name="Shielded", does="absorbs 1")


async def _turn_cards(monitor: _Monitor, table: Members) -> None:
    """Show turn cards with enemies last, where each card predicts the attacks that have yet to land."""
    case = monitor.case
    await _add_largest_fight(table)
    await case("the first card of 500, enemies last", table.command(GM, "preroll"))
    for _ in range(5):
        await case("a turn card of 500, enemies last", table.command(GM, "next"))
    await case("the last player's card of 500", table.command(GM, "next", to="Hero 300"))
    await case("the enemies' card of 500", table.command(GM, "next"))


async def _planned_guards(monitor: _Monitor, table: Members) -> None:
    """Play 300 guards before any attack lands. A round allows fewer plans, so the rest are made at once."""
    case = monitor.case
    await _add_largest_fight(table)
    await _prepare(table, "combatant edit", name="Hero 1", player=GM + 1)
    await _prepare(table, "combatant edit", name="Rat", attacks=2, bonus=20)  # so that every attack hits
    await _finished(table.command(GM, "preroll"))
    attacks = (attack for attack in (await table.export())["attacks"] if attack["roll"] != 20)

    def guard(seat: int) -> Awaitable[Interaction]:
        attack = next(attacks)
        command, how = ("plan", {"action": "ward"}) if seat > 300 - limits.PLANS else ("ward", {"how": "action"})
        return table.command(GM, command, target=attack["target"], attack=attack["number"], as_=f"Hero {seat}", **how)

    for seat in range(1, 300):
        await monitor.store(guard(seat))
    await case("the last of 300 guards, made or planned", guard(300))
    await case("Plan after 300 guards", table.command(GM, "plan", as_="Hero 300"), stores=False)
    await case("React after 300 guards", _press(table, GM + 1, "React"), stores=False)
    await case("a turn card after 300 guards", table.command(GM, "next"))


_SCENARIOS: list[Callable[[_Monitor, Members], Awaitable[None]]] = [
    _one_against_all,
    _crowd,
    _d20_crowd,
    _longest_texts,
    _parties,
    _catching_up,
    _planning,
    _rulebook,
    _scene,
    partial(_cues_that_heal, rules="preroll"),
    partial(_cues_that_heal, rules="d20"),
    _cues_that_wait,
    _shielded_falls,
    _turn_cards,
    _planned_guards,
]
