"""A small fight on the stand-in, and ways to read its channel."""

from tests.support.standin.faults import Call, Fault
from tests.support.standin.members import GM, Members

ANA, BO, CY = GM + 1, GM + 2, GM + 3


async def begin(discord, channel=None):
    """Start round 1 of Ana, Bo and Cy against a Wolf. Ana is up with a 12, and her card is the newest."""
    table = Members(discord, channel or discord.add_channel())
    await table.do(GM, "encounter start", enemies="last")
    for player, name in ((ANA, "Ana"), (BO, "Bo"), (CY, "Cy")):
        await table.do(player, "join", name=name)
    await table.do(GM, "combatant add", name="Wolf", attacks=0)
    await table.do(GM, "preroll", rolls="Ana=12, Bo=12, Cy=12")
    await table.card()
    return table


def fail(table, call, *args, **options):
    return table.discord.fail(Fault(call, table.channel.id, *args, **options))


def expire_interactions(table):
    return fail(table, Call.ANSWER, 404, 10062)


def cards_for(table, player):
    """Return the turn cards whose first ping was for this player."""
    return [
        message for message in table.channel.public if message.pings[:1] == [player] and "You're up" in message.text
    ]


async def card_for(table, player):
    return (await table.channel.until(lambda: cards_for(table, player)))[-1]


def messages_with(table, words):
    return [message for message in table.channel.public if words in message.text and not message.data["pinned"]]


async def wait_for_message(table, words):
    return (await table.channel.until(lambda: messages_with(table, words)))[0]


async def wolf_health(table):
    return (await table.export())["combatants"][-1]["health"]


async def turn(table):
    return (await table.export())["turn"]


def gm_notices(table, interaction):
    """Return the private replies and direct messages that told the GM about this channel."""
    replies = interaction.visible_replies if interaction.event["member"]["user"]["id"] == str(GM) else []
    direct = table.discord.direct(GM).messages.values()
    texts = [message.text for message in [*(reply for reply in replies if reply.private), *direct]]
    return [text for text in texts if f"<#{table.channel.id}>" in text]
