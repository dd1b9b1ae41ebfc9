"""The text of /privacy."""

from collections.abc import Mapping

from bot.text.lines import Line

KINDS = {
    "emotes": "Emotes",
    "drafts": "Plans and unposted texts",
    "followed_fights": "Fights that follow your game",
    "characters": "Saved characters",
    "imports": "Unfinished imports",
    "rulebook_drafts": "Rulebook texts that were not saved",
    "parties": "Parties that you saved",
    "rulebooks": "Rulebooks that you saved",
}
"""The label of each kind of data, by database table."""

_IN_A_FIGHT = "· with your id, display name, characters, and everything that you did, even if it was undone"
_BEYOND = Line(
    "Erasing does not remove",
    "messages that are already in Discord, the host's backups, files that others have downloaded, or other people's "
    "own words about you. To delete an emote from the channel, do that first: press More, then Emotes.",
)
QUESTION = [
    Line("Erase your data on this server?", "This cannot be undone.", "⚠️"),
    Line(
        "What is erased:",
        hint="your id, display names, emotes, plans, drafts, saved characters, and what you typed in /act and /roll.",
    ),
    Line(
        "Your characters",
        "stay in their fights and parties with their sheets, and the GM acts for them. One that you named, or that "
        "has your display name, is renamed. One that a GM named keeps its name.",
    ),
    Line(
        "What you prepared as a GM",
        "stays, since other people's fights need it: titles, enemies, goals, cues, effects, parties and rulebooks. "
        "To remove a party or a rulebook, delete it first.",
    ),
    _BEYOND,
]
ONLY_GM = (
    "**You are the only GM** of the open fight in {channels}. First end it, or name another GM with "
    "/encounter assistant. Otherwise it has none until a server manager names one."
)
WORKING = Line("Erasing…", icon="⏳", hint="If no answer follows, use /privacy again: it continues where it stopped.")
DONE = [Line("Your data on this server is erased.", "If you play again, new data will be stored.", "✅"), _BEYOND]
FILE = "What is stored about you on this server. Only you can see this."
KEPT = Line(detail="Nothing was erased.")
NOTHING = Line("Nothing is stored under your id on this server.", icon="🔒")


def stored(fights: int, lists: int, rows: Mapping[str, int]) -> list[Line]:
    return [
        Line("Stored about you on this server", icon="🔒"),
        *([Line(f"Fights: {fights:,}", _IN_A_FIGHT)] if fights else []),
        *(Line(f"{kind}: {rows[table]:,}") for table, kind in KINDS.items() if rows.get(table)),
        *([Line(f"Parties and imports that have your id: {lists:,}")] if lists else []),
        Line(detail="It stays until it is erased. Your ordinary chat is not stored, and each server is separate."),
        _BEYOND,
    ]
