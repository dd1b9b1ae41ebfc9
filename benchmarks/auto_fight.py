"""A fight that plays itself, with a realistic mix of turns."""

import asyncio
import random
from dataclasses import dataclass, field

from benchmarks.guards import guard_choices, labelled, open_guards
from tests.support.standin.members import GM, Members
from tests.support.standin.records import MENU, Interaction, Message

_HEALTH = 5000  # nobody falls, so the fight keeps its size
_PER_IMPORT = 50


@dataclass(eq=False)
class AutoFight:
    """A fight with three players to every two enemies, who go last."""

    table: Members
    size: int = 25
    pause: float = 0.0  # before each event
    rulebook: str | None = None  # one that the server has
    effects: bool = False  # every character has a shield, and every enemy's hit poisons
    steps: list[Interaction] = field(default_factory=list)  # the events that changed the fight
    card: Message = field(init=False)  # the newest turn card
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
            await self._wait_for_text("Vampire" if number == len(lists) else f"Hero {number * _PER_IMPORT}*")
        if self.effects:
            await table.do(GM, "combatant edit", name="Vampire", inflicts="Poisoned: take 1 a round, 2 rounds")
            await table.do(GM, "effect add", target="everyone", name="Shielded", does="absorbs 1")
        await self._step_to_card(await table.command(GM, "preroll"))

    async def turn(self) -> list[Interaction]:
        """Play one player's turn and return its steps, after closing the round if that is due."""
        if self._seat > self.players:
            await self._step_to_card(await self._press(GM, "Done"))
            await self._step_to_card(await self._press(GM, "Next round"))
            self._seat = 1
        before = len(self.steps)
        ways = [self.attack_by_menu, self._attack_by_command, self._guard_or_heal, self._act]
        await self._random.choices(ways, weights=[60, 15, 15, 10])[0]()
        return self.steps[before:]

    async def attack_by_menu(self) -> None:
        """Attack from the card's menu and press Done. A miss has no menu, so it uses /attack."""
        if (menu := next(self.card.components(MENU), None)) is None:
            await self._step(await self._command("attack", target="Vampire 1"))
        else:
            targets = [option for option in menu["options"] if option["label"].startswith("Vampire")]
            await self._wait()
            self.steps.append(await self.table.pick(self._player, self.card, menu, self._random.choice(targets)))
            await self.steps[-1].reply()
        await self._done()

    async def _attack_by_command(self) -> None:
        await self._step(await self._command("attack", target=f"Vampire {self._random.randint(1, self.enemies)}"))
        await self._step_to_card(await self._command("next"))
        self._seat += 1

    async def _guard_or_heal(self) -> None:
        """Open the Act panel, and defend, ward or heal from it if anyone needs that."""
        panel = await (await self._press(self._player, "Act")).reply()
        guards = guard_choices(panel)
        if offers := guards + labelled(panel, "Heal"):
            if (choice := self._random.choice(offers)) in guards:
                panel, guards = await open_guards(self.table, self._player, panel, choice)
                choice = self._random.choice(guards)
            await self._wait()
            await self._step(await self.table.pick(self._player, panel, *choice))
        await self._done()

    async def _act(self) -> None:
        await self._step(await self._command("act", description="kicks the brazier over, to light the far stair"))
        await self._done()

    @property
    def _player(self) -> int:
        return GM + self._seat

    async def _done(self) -> None:
        await self._step_to_card(await self._press(self._player, "Done"))
        self._seat += 1

    async def _press(self, user: int, label: str) -> Interaction:
        await self._wait()
        return await self.table.press(user, self.card, label)

    async def _command(self, name: str, **options: object) -> Interaction:
        await self._wait()
        return await self.table.command(self._player, name, **options)

    async def _wait_for_text(self, words: str) -> None:
        await self.table.news(lambda message: words in message.data["content"])

    async def _wait(self) -> None:
        if self.pause:
            await asyncio.sleep(self.pause)

    async def _step(self, interaction: Interaction) -> None:
        self.steps.append(interaction)
        await interaction.tried()
        await self.table.news()

    async def _step_to_card(self, interaction: Interaction) -> None:
        self.steps.append(interaction)
        await interaction.tried()
        self.card = await self.table.card()
