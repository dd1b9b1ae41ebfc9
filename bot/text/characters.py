"""Text for saved characters: sheets that wait for approval, help, and refusals."""

from bot.rules.core import events
from bot.rules.core.state import Extras
from bot.rules.rulebooks import abilities
from bot.rules.view import FightView
from bot.text import effects, sheet_fields
from bot.text.combatants import name, names, trait_lists
from bot.text.lines import Line
from bot.text.phrases import dotted
from bot.text.registry import aside, lines, silent, summarize, summarize_by_head

HELP = [
    Line(
        "Save yours:",
        icon="🪪",
        hint="press My character in Status, or use /character save. You can keep 25 on a server.",
    ),
    Line("Join", "then uses it, or asks which one. You are told if part of it does not fit the fight's rules."),
    Line("A portrait", "is an https link to a picture, shown beside your emotes."),
    Line("Its numbers and role", "count once the GM accepts them, or at once if the GM has set sheets:players."),
    Line("Its abilities", "are up to three tables of its own, for pre-roll fights. Write them in its Pre-roll sheet."),
    Line(hint="Or type abilities:Shadowstep (1 a fight):|1-9: miss|10+: deal 3. Use them under Act, or with /use."),
    Line("Under d20", "its sheet counts if you join before round 1. Later the GM has to accept it."),
    Line("Edit it:", hint="use /character show. /character save changes only what you fill in; type none to clear."),
    Line(
        "Keep a fight's sheet:",
        hint="/character save with only the name copies it from your character in this channel.",
    ),
]

TEMPLATES = {
    "no_saved_character": "You have no saved character on this server. Make one with /character save.",
    "unknown_character": "{typed:quoted} is not the name of one of your saved characters. Pick {names:all}.",
    "character_gone": "You have deleted or renamed that character since. /character show lists the rest.",
    "character_exists": "You have a character called {name} already. Edit that one, or choose another name.",
    "which_to_save": "You play {names} here. Say which to save, with the option “name”.",
    "which_to_change": "You have saved {names:all}. Pick one, or give a new name, with the option “name”.",
    "type_stays": (
        "Only the GM can change {who}'s damage type in this fight. Ask them to use /combatant edit type:{type}."
    ),
    "too_many_characters": "You can keep {most} characters on a server. Make room with /character delete.",
    "sure_to_forget": "Delete {name} for good? They stay in any fight they have joined, without their portrait.",
    "sheet_too_long": "A saved sheet can have up to {most:,} characters. Leave some stats or roles out.",
    "portrait_not_https": "A portrait is a link to a picture, and starts with https://. Copy the picture's own link.",
    "portrait_broken": "That link is incomplete, or has a space in it. Copy the picture's whole link.",
    "portrait_too_long": (
        "A portrait's link can have up to {most} characters. Post the picture here, and copy that link."
    ),
    "portrait_fleeting": (
        "That upload is temporary, and Discord will delete it. Post the picture in a channel, and copy its link there."
    ),
    "portrait_is_message": "That link leads to a message. Open the picture itself, and copy its link.",
    "character_not_here": "You are not playing {name} in this fight. Use /join with that name.",
    "sheet_waits": "{who}'s sheet is already waiting for the GM.",
    "nothing_to_bring": "{who} already has all of that sheet that this fight can use.",
    "abilities_do_not_fit": "The abilities of {who} do not fit this fight.\n{reason:refusal}",
    "ability_named_like_goal": (
        "This fight has a goal called {name}, so an ability cannot have that name. Rename the ability."
    ),
    "abilities_not_kept": "I no longer have that text. Copy it from the file beside the button.",
    "abilities_owner_gone": "That combatant has left the fight, or is not yours. Pick another.",
    "nobody_for_abilities": "There is nobody here whose abilities you can write. Add a combatant or join first.",
    "proposal_gone": (
        "That sheet has been accepted, replaced or withdrawn. Press Status to see any that are still waiting."
    ),
}

silent(events.Linked)
summarize_by_head(events.SheetsAccepted)
summarize(events.SheetProposed, lambda event, view: f"Proposed a sheet for {name(view, event.who)}.")
summarize(events.Linked, lambda event, view: f"Chose a saved character for {name(view, event.who)}.")


@lines.register
def _(event: events.SheetProposed, view: FightView) -> list[Line]:
    head = f"{name(view, event.who)}'s sheet needs the GM's approval:"
    fields = dict(event.fields or ())
    detail = dotted(sheet_fields.summary(fields.items()), *_extras(event.extras or Extras()))
    if event.keeps:
        detail += f". Unchanged unless listed there: {dotted(*sheet_fields.inline(event.keeps, view.book))}"
    heading = Line(head, detail, "📜", view.gms if event.alert else (), proposal=event.token)
    return [heading, *sheet_fields.ability_lines(fields.get(abilities.FIELD, ""), view.book)]


def _extras(extras: Extras) -> list[str]:
    numbers = {"maximum health": extras.max_health, "attacks": extras.attacks}
    return [
        *(f"{what} {number}" for what, number in numbers.items() if number is not None),
        *trait_lists(extras.traits),
        *map(effects.named, extras.effects),
    ]


@aside.register
def _(event: events.Linked, view: FightView) -> list[Line]:
    return [Line(name(view, event.who), "is your saved character now, and emotes show its portrait.", "🪪")]


@lines.register
def _(event: events.SheetsAccepted, view: FightView) -> list[Line]:
    return [
        Line(f"Accepted the {'sheet' if len(event.who) == 1 else 'sheets'} of {names(view, event.who)}.", icon="✅")
    ]
