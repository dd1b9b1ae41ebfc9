"""The real bot on a simulated server and a real SQLite file.

A member exists once named, and "admin" has Manage Server. Each action returns a `Seen`, and fails if it goes
unanswered, breaks one of Discord's limits or logs an error.
"""

import json
import logging
import random
from collections import deque
from contextlib import asynccontextmanager
from copy import deepcopy
from functools import partial
from unittest.mock import patch

import discord
import simcord
from simcord.results import ResponseMessage

from bot.app import create_bot
from bot.config import Config
from tests.support.screen import BUTTON, MENU, Seen, check_choices, check_message, fields, snapshot


class _Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.logged = []

    def emit(self, record):
        if record.levelno >= logging.ERROR or record.name.startswith("bot.delivery"):
            self.logged.append((record.levelno, self.format(record)))


class _Discord(simcord.Env):
    """Each action waits up to `settle_timeout` for the bot, and leaves longer timers for `Guild.wait`."""

    async def _settle_internal(self, **options):
        # By default it looks again only every 50 ms, which would be most of a test's time.
        await super()._settle_internal(**options | {"idle": 0.001})


class Guild:
    def __init__(self, env, config, logged, ids):
        self.env, self._config, self._ids = env, config, ids
        self.server = env.create_guild(id=ids.get("server"))
        self.channel = self.add_channel("arena")  # where all act; a test may set another
        self.logged = logged
        self.tolerated = logging.INFO  # the highest level that the bot may log; a failed request is a warning
        self.random = random.Random(0)  # rolls whatever `dice` has not scripted
        self.log = []  # every message, and each edit of it, in order
        self.readable = []  # the commands that were answered in public, whose options anyone can read
        self._members, self._faces, self._shown, self._forms, self._batch = {}, deque(), {}, {}, None
        self._seeds = random.Random(1)
        self._load_dice()

    def _load_dice(self):
        self.dispatcher.fights.roller, self.dispatcher.fights.entropy = self._roll, partial(self._seeds.getrandbits, 63)

    @property
    def dispatcher(self):
        return self.env.bot.dispatcher

    def member(self, name, *roles):
        if name not in self._members:
            if name == "admin":
                roles = [self.server.create_role("Admins", permissions=discord.Permissions(manage_guild=True))]
            self._members[name] = self.server.add_member(self._named(self.env.create_user, name), roles=roles)
        return self._members[name]

    def add_channel(self, name):
        return self._named(self.server.create_text_channel, name)

    def _named(self, create, name):
        """Make a member or a channel, with the id that a frozen database knows it by."""
        if name not in self._ids:
            return create(name)
        with patch.object(self.env.backend, "snowflake", lambda: self._ids[name]):
            return create(name)

    def dice(self, *faces):
        """Script the next dice, of any size. A random target takes one too."""
        self._faces.extend(faces)

    async def run(self, who, command, /, **options):
        """A slash command. Write `as_` for the option `as`, a member's name for `player` or `user`."""
        result = await self.member(who).slash(self.channel, command, **self._options(options))
        seen = await self._look(result)
        if seen is not None and result.response and not result.response.ephemeral:
            self.readable.append((who, command, options))
        return seen

    async def press(self, who, label, on=None):
        """Press the button whose label starts so: on this message, or else on the newest that has one."""
        message, button = self._control(who, BUTTON, "label", label, on)
        return await self._use(message, lambda target: self.member(who).click(target, custom_id=button["custom_id"]))

    async def more(self, who, label):
        """Press one of the rarer buttons, which are behind More."""
        return await self.press(who, label, (await self.press(who, "More")).panel)

    async def pick(self, who, title, *labels, on=None):
        """Pick from a menu. Its title and each label may be cut short."""
        message, menu = self._control(who, MENU, "placeholder", title, on)
        values = [_starting(menu["options"], "label", label) for label in labels]
        assert all(values), f"{labels} is not in {message.menus}"
        values = [option["value"] for option in values]
        return await self._use(
            message, lambda target: self.member(who).select(target, values, custom_id=menu["custom_id"])
        )

    async def submit(self, who, text, action=None, **others):
        """Fill in the form that this member was last shown. Its menu keeps its preset, or gets its first choice."""
        member = self.member(who)
        result, values = self._forms.pop(member.id), {"text": text, **others}
        if (menu := fields(result.modal).get("action")) and (action or menu["required"]):
            preset = max(menu["options"], key=lambda option: option.get("default", False))
            values["action"] = [(_starting(menu["options"], "label", action) if action else preset)["value"]]
        return await self._look(await member.submit_modal(result, values))

    async def fill(self, who, **boxes):
        """Send a form of text boxes. Those that are not named stay as they opened."""
        result = self._forms.pop(self.member(who).id)
        preset = {key: box.get("value") or "" for key, box in fields(result.modal).items()}
        return await self._look(await self.member(who).submit_modal(result, preset | boxes))

    async def on_message(self, who, command, message):
        """Hold a message, and choose a command under Apps."""
        stored = ResponseMessage(self.env, self.env.backend.get_message(message.channel, message.id))
        return await self._look(await self.member(who).context_menu(self.channel, command, stored))

    async def complete(self, who, command, option, typed="", /, **filled):
        """Autocomplete's labels, each with its value."""
        choices = await self.member(who).autocomplete(self.channel, command, option, typed, **self._options(filled))
        check_choices(choices)
        await self._look()
        return {choice["name"]: choice["value"] for choice in choices}

    async def together(self, *actions):
        """Several actions (not yet awaited), which all reach the bot before it answers any."""
        backend, events, self._batch = self.env.backend, [], []
        backend.emit = lambda *event: events.append(event)
        try:
            for action in actions:
                await action
        finally:
            del backend.emit
            results, self._batch = self._batch, None
        for event in events:
            backend.emit(*event)
        await self.env.settle()
        return await self._look(*results)

    async def refused(self, action):
        """The text of a refusal, which must be private and make no step."""
        before = await self._step()
        seen = await action
        assert not seen.posts and await self._step() == before, f"it was not refused: {seen.public}"
        return seen.panel.text

    def fail(self, method, path, status, code=0, times=None):
        """Have Discord answer these requests so, until `mend`."""
        self.tolerated = max(self.tolerated, logging.WARNING)
        self.env.inject_error(method, path, status=status, code=code, times=times)

    def mend(self):
        self.env.backend.faults.clear()

    def check_log(self):
        assert [text for level, text in self.logged if level > self.tolerated] == []

    async def wait(self, seconds):
        await self.env.advance_time(seconds)
        return await self._look()

    async def restart(self):
        await self.env.bot.dispatcher.close()
        await self.env.restart_bot(create_bot(self._config))
        self._load_dice()
        await self.env.settle()
        return await self._look()

    async def export(self, who="gm"):
        return json.loads((await self.run(who, "encounter export")).panel.files["encounter.json"])

    async def combatant(self, name):
        """One combatant of the export."""
        return next(each for each in (await self.export())["combatants"] if each["name"] == name)

    async def start(self, *players, enemies=(), rules="preroll", **settings):
        """Have "gm" start a fight. Each player is owned by its name in lower case; an enemy is a name or options."""
        await self.run("gm", "encounter start", rules=rules)
        if settings:
            assert (await self.run("gm", "encounter set", **settings)).posts
        for options in [*({"name": name, "player": name.lower()} for name in players), *enemies]:
            await self.run("gm", "combatant add", **({"name": options} if isinstance(options, str) else options))

    def messages(self, who=None):
        """The channel as this member sees it now, oldest first."""
        stored = self.env.backend.messages.get(self.channel.id, {})
        shown = (self._shown[key][1] for key in sorted(stored) if key in self._shown)
        return [message for message in shown if message.reader in (None, who)]

    @property
    def board(self):
        return next((message for message in reversed(self.messages()) if message.is_embed), None)

    def _roll(self, sides):
        face = self._faces.popleft() if self._faces else self.random.randint(1, sides)
        assert 1 <= face <= sides, f"a scripted {face} fell on a d{sides}"
        return face

    def _options(self, options):
        people = ("player", "user")
        return {
            name.removesuffix("_"): self.member(value) if name in people and isinstance(value, str) else value
            for name, value in options.items()
        }

    async def _step(self):
        found = await self.dispatcher.store.latest(self.channel.id)
        return found and (found[0].id, found[1].number)

    def _control(self, who, kind, key, start, on):
        newest_first = [on] if on else reversed(self.messages(who))
        for message in sorted(newest_first, key=lambda each: each.is_embed and not each.reader):  # the board is last
            if control := _starting(message.controls(kind), key, start):
                return message, control
        raise AssertionError(f"{who} sees no “{start}” on {on or 'any message'}")

    async def _use(self, message, act):
        """The simulator takes only controls that a message still has, so it gets them back until the press is sent."""
        stored = self.env.backend.get_message(message.channel, message.id)

        async def send():
            present, stored.components = stored.components, message.rows
            try:
                await self._look(await act(ResponseMessage(self.env, stored)))
            finally:
                stored.components = present

        return await (self.together(send()) if self._batch is None else send())

    async def _look(self, *results):
        if self._batch is not None:
            return self._batch.extend(results)
        self.check_log()
        seen, backend = Seen(), self.env.backend
        for result in results:
            assert result.acknowledged or backend.faults, "an interaction went unanswered"
            if result.modal:
                seen.form, self._forms[result._interaction.user_id] = result.modal, result
        everything = (stored for channel in backend.messages.values() for stored in channel.values())
        for stored in sorted(filter(self._is_news, everything), key=lambda stored: stored.id):
            check_message(stored)
            seen.messages.append(self._note(stored))
        self.log += seen.messages
        return seen

    def _is_news(self, stored):
        known = self._shown.get(stored.id)
        if known is None:
            return stored.author_id == self.env.bot.user.id and stored.system_metadata is None
        return known[0] != _looks(stored)

    def _note(self, stored):
        backend, names = self.env.backend, {member.id: name for name, member in self._members.items()}
        reader = next((member for member, dm in backend.dm_channels.items() if dm == stored.channel_id), None)
        if stored.is_ephemeral:
            reader = int(stored.interaction_metadata["user"]["id"])
        files = {file["filename"]: backend.cdn.get(file["url"]) for file in stored.attachments}
        before = self._shown[stored.id][1] if stored.id in self._shown else None
        message = snapshot(stored, names, reader and names[reader], files, before=before)
        self._shown[stored.id] = _looks(stored), message
        return message


def _looks(stored):
    """A menu that is drawn again as it was is no news."""
    controls = [control for row in stored.components for control in row["components"]]
    options = [(o["label"], o["value"], o.get("description")) for each in controls for o in each.get("options", ())]
    return stored.content, deepcopy(stored.embeds), [(c["custom_id"], c.get("label")) for c in controls], options


def _starting(items, key, start):
    """The item with exactly this text, or else the first that starts with it."""
    found = [item for item in items if item[key].startswith(start)]
    return min(found, key=lambda item: item[key] != start, default=None)


@asynccontextmanager
async def simulated(folder, board_delay=0.0, ids=None, chat_log=None):
    config = Config.model_validate(
        {
            "discord": {"board_delay": board_delay},
            "database": {"url": f"sqlite:///{folder / 'fight.db'}"},
            "game": {"chat_log": chat_log},
        }
    )
    # Not `simcord.run`, which must be left in the context that entered it, as a fixture is not.
    env, errors = _Discord(create_bot(config)), _Errors()
    logging.getLogger().addHandler(errors)
    if ids:  # ids are made from the time, and those of the registered commands must differ from these
        env.backend.advance_clock(1)
    try:
        await env.start()
        guild = Guild(env, config, errors.logged, ids or {})
        yield guild
    finally:
        await env.bot.dispatcher.close()
        await env.shutdown()
        logging.getLogger().removeHandler(errors)
    guild.check_log()
