"""A fight that plays itself, with the mix of turns of a real evening."""

import asyncio
import random
from dataclasses import dataclass, field

from tests.support.standin.members import GM, Members
from tests.support.standin.records import MENU, Interaction, Message

_HEALTH = 5000  # nobody falls, so the fight keeps its size
_PER_IMPORT = 50


@dataclass(eq=False)
class AutoFight:
    """Three players to every two enemies, who go last."""

    table: Members
    size: int = 25
    pause: float = 0.0  # before each event
    rulebook: str | None = None  # one that the server has
    steps: list[Interaction] = field(default_factory=list)  # the events that changed the fight
    _card: Message = field(init=False)
    _seat: int = 1

    def __post_init__(self) -> None:
        self.players = self.size * 3 // 5
        self.enemies = self.size - self.players
        self._random = random.Random(self.table.channel.id)

    async def begin(self) -> None:
        """Start the encounter, add everyone and roll round 1."""
        table, chosen = self.table, {"rulebook": self.rulebook} if self.rulebook else {}
        self.steps.append(await table.do(GM, "encounter start", enemies="last", **chosen))
        players = [f"- Hero {n} <@{GM + n}> ({_HEALTH} hp)" for n in range(1, self.players + 1)]
        lists = [["Players:", *players[i : i + _PER_IMPORT]] for i in range(0, self.players, _PER_IMPORT)]
        lists[-1] += ["Enemies:", f"- {self.enemies}x Vampire ({_HEALTH} hp)"]
        for number, entries in enumerate(lists, 1):
            self.steps.append(await table.command(GM, "combatant import", text=" ".join(entries)))
            await self._news_of("Vampire" if number == len(lists) else f"Hero {number * _PER_IMPORT}*")
        await self._pass(await table.command(GM, "preroll"))

    async def turn(self) -> list[Interaction]:
        """Play one player's turn and give its steps, after closing the round if that is due."""
        if self._seat > self.players:
            await self._pass(await self._press(GM, "Done"))
            await self._pass(await self._press(GM, "Next round"))
            self._seat = 1
        before = len(self.steps)
        ways = [self.attack_by_menu, self._attack_by_command, self._help, self._act]
        await self._random.choices(ways, weights=[60, 15, 15, 10])[0]()
        return self.steps[before:]

    async def attack_by_menu(self) -> None:
        """A miss has no menu, so it is typed."""
        if (menu := next(self._card.components(MENU), None)) is None:
            await self._step(await self._command("attack", target="Vampire 1"))
        else:
            targets = [option for option in menu["options"] if option["label"].startswith("Vampire")]
            await self._rest()
            self.steps.append(await self.table.pick(self._player, self._card, menu, self._random.choice(targets)))
            await self.steps[-1].reply()
        await self._done()

    async def _attack_by_command(self) -> None:
        await self._step(await self._command("attack", target=f"Vampire {self._random.randint(1, self.enemies)}"))
        await self._pass(await self._command("next"))
        self._seat += 1

    async def _help(self) -> None:
        """Open the Act panel, and defend, ward or heal from it if anyone needs that."""
        panel = await (await self._press(self._player, "Act")).reply()
        offers = [
            (menu, option)
            for menu in panel.components(MENU)
            for option in menu["options"]
            if option["label"].startswith(("Defend", "Ward", "Heal"))
        ]
        if offers:
            await self._rest()
            await self._step(await self.table.pick(self._player, panel, *self._random.choice(offers)))
        await self._done()

    async def _act(self) -> None:
        await self._step(await self._command("act", description="kicks the brazier over, to light the far stair"))
        await self._done()

    @property
    def _player(self) -> int:
        return GM + self._seat

    async def _done(self) -> None:
        await self._pass(await self._press(self._player, "Done"))
        self._seat += 1

    async def _press(self, user: int, label: str) -> Interaction:
        await self._rest()
        return await self.table.press(user, self._card, label)

    async def _command(self, name: str, **options: object) -> Interaction:
        await self._rest()
        return await self.table.command(self._player, name, **options)

    async def _news_of(self, words: str) -> None:
        await self.table.news(lambda message: words in message.data["content"])

    async def _rest(self) -> None:
        if self.pause:
            await asyncio.sleep(self.pause)

    async def _step(self, interaction: Interaction) -> None:
        self.steps.append(interaction)
        await interaction.tried()
        await self.table.news()

    async def _pass(self, interaction: Interaction) -> None:
        self.steps.append(interaction)
        await interaction.tried()
        self._card = await self.table.card()
