"""The members of one channel: they type commands, press buttons and pick from menus."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from tests.support.standin import payloads
from tests.support.standin.payloads import Json
from tests.support.standin.records import BUTTON, MENU, Channel, Interaction, Message
from tests.support.standin.rest import AUTOCOMPLETE, COMMAND, COMPONENT, REPLY, SUBMISSION
from tests.support.standin.server import StandIn

GM = 700_000_000_000_000_000  # players are the ids after this one

_SUBCOMMAND, _TEXT, _USER, _FILE = 1, 3, 6, 11
_LABEL = 18
_EMBED_LINKS = 1 << 14


@dataclass(eq=False)
class Members:
    """Each method sends one event and returns at once, unless it says that it waits."""

    discord: StandIn
    channel: Channel
    mark: int = 0  # the newest message at the time of the last event

    async def command(self, user: int, name: str, /, **options: object) -> Interaction:
        """Type a slash command. Its options must be among those that the bot registered; a file is a name and bytes."""
        await self.discord.deliver(interaction := self.prepare(user, name, **options))
        return interaction

    def prepare(self, user: int, name: str, /, **options: object) -> Interaction:
        """Build a slash command without sending it."""
        return self._interaction(user, {"type": COMMAND, "data": self._typed(name, options)})

    async def complete(self, user: int, name: str, focused: str, /, **options: object) -> Interaction:
        """Ask for the choices of one of these options."""
        return await self._send(user, {"type": AUTOCOMPLETE, "data": self._typed(name, options, focused)})

    async def submit(self, user: int, opened: Interaction, **texts: str) -> Interaction:
        """Wait for the form that an interaction opens, and fill in its fields."""
        form, fields = await opened.panel(), []
        for part in (label["component"] for label in form["components"]):
            text = texts.get(part["custom_id"])
            filled = {"values": [text] if text else []} if part["type"] == MENU else {"value": text or ""}
            fields.append(
                {"type": _LABEL, "component": {"type": part["type"], "custom_id": part["custom_id"]} | filled}
            )
        source = {"message": opened.event["message"]} if "message" in opened.event else {}
        data = {"custom_id": form["custom_id"], "components": fields}
        return await self._send(user, {"type": SUBMISSION, "data": data} | source)

    def _typed(self, name: str, options: dict[str, Any], focused: str | None = None) -> Json:
        first, *rest = name.split()
        command = _named(self.discord.commands, first)
        known = _named(command["options"], rest[0]) if rest else command
        resolved: Json = {"users": {}, "members": {}}
        given = []
        for key, value in options.items():
            option = _named(known["options"], key.rstrip("_"))
            if option["type"] == _USER:
                resolved["users"][str(value)] = payloads.user(value)
                resolved["members"][str(value)] = payloads.member(value)
            elif option["type"] == _FILE:
                file = self.discord.upload(*value)
                resolved.setdefault("attachments", {})[value := file["id"]] = file
            given.append(_option(option, value) | ({"focused": True} if key == focused else {}))
        return {
            "id": command["id"],
            "name": first,
            "type": 1,
            "options": [{"type": _SUBCOMMAND, "name": rest[0], "options": given}] if rest else given,
            "resolved": resolved,
        }

    async def press(self, user: int, message: Message, label: str) -> Interaction:
        await self.discord.deliver(interaction := self.prepare_press(user, message, label))
        return interaction

    def prepare_press(self, user: int, message: Message, label: str) -> Interaction:
        """Build a button press without sending it."""
        button = message.button(label)
        if button is None:
            raise LookupError(f"There is no {label} button under: {message.text}")
        return self._use(user, message, {"component_type": BUTTON, "custom_id": button["custom_id"]})

    async def pick(self, user: int, message: Message, menu: Json, option: Json) -> Interaction:
        if message.showing.get((user, menu["custom_id"])) == option["value"]:
            raise LookupError(f"The menu still shows {option['label']}, so picking that sends nothing.")
        message.showing[user, menu["custom_id"]] = option["value"]
        await self.discord.deliver(interaction := self.prepare_pick(user, message, menu, option))
        return interaction

    def prepare_pick(self, user: int, message: Message, menu: Json, option: Json) -> Interaction:
        """Build a menu pick without sending it."""
        data = {"component_type": MENU, "custom_id": menu["custom_id"], "values": [option["value"]]}
        return self._use(user, message, data)

    async def news(self, wanted: Callable[[Message], object] = lambda message: message.data["content"]) -> Message:
        """Wait for a public message newer than the last event. By default the board, all embed, does not count."""
        mark = self.mark

        def found() -> Message | None:
            recent = takewhile(lambda message: message.id > mark, reversed(self.channel.messages.values()))
            return next((message for message in recent if not message.private and wanted(message)), None)

        return await self.channel.until(found)

    async def card(self) -> Message:
        """Wait for a new turn card, or for the message that closes the round."""
        return await self.news(lambda message: message.button("Done") or message.button("Next round"))

    async def do(self, user: int, name: str, /, **options: object) -> Interaction:
        """Type a command, and wait until it is announced."""
        interaction = await self.command(user, name, **options)
        await interaction.tried()
        if interaction.response == REPLY and interaction.visible_replies[0].private:
            raise RuntimeError(f"/{name} was refused: {interaction.visible_replies[0].text}")
        await self.news()
        return interaction

    async def export(self, gm: int = GM) -> Json:
        """Wait for the fight's state, as the GM would download it."""
        interaction = await self.command(gm, "encounter export")
        files = (await interaction.reply()).files
        state: Json = json.loads(next(data for name, data in files.items() if name.endswith(".json")))
        return state

    def _use(self, user: int, message: Message, data: Json) -> Interaction:
        return self._interaction(user, {"type": COMPONENT, "data": data, "message": dict(message.data)})

    async def _send(self, user: int, event: Json) -> Interaction:
        await self.discord.deliver(interaction := self._interaction(user, event))
        return interaction

    def _interaction(self, user: int, event: Json) -> Interaction:
        channel = self.channel
        self.mark = next(reversed(channel.messages), 0)
        context = {
            "application_id": str(payloads.APPLICATION),
            "version": 1,
            "guild_id": str(channel.guild),
            "channel_id": str(channel.id),
            "channel": channel.payload(),
            "member": payloads.member(user),
            "app_permissions": str(0 if channel.forbidden else payloads.INVITED - _EMBED_LINKS * channel.no_embeds),
            "attachment_size_limit": 10 * 2**20,
            "context": 0,
            "locale": "en-US",
        }
        return self.discord.prepare(context | event)


def _named(among: list[Json], name: str) -> Json:
    return {each["name"]: each for each in among}[name]


def _option(known: Json, value: object) -> Json:
    return {
        "name": known["name"],
        "type": known["type"],
        "value": str(value) if known["type"] in (_TEXT, _USER) else value,
    }
