"""A member's characters: the panel, its forms, the Join menu, and notes on what a fight left out of a sheet."""

from collections.abc import Mapping, Sequence
from functools import partial

import discord
from msgspec.structs import replace

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from bot.rules.parsing.names import fold
from bot.rules.rulebooks.abilities import FIELD as ABILITIES
from bot.rules.view import FightView
from bot.service.characters import FIELDS, MOST_CHARACTERS, Character
from bot.service.parties import Party
from bot.text import sheet_fields, sides
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name_of
from bot.text.lines import Line, literal
from bot.text.phrases import capital, listed
from bot.views import abilities, ids, parties
from bot.views.markup import EMBED, all_pages, plain
from bot.views.panels import page_of
from bot.views.posts import Button, Field, Option, Post, Row, Select, Style, form_of, pager, post_of, posts_of

MINE = Button("My character", ids.ShowCharacter())

_MOST_OFFERED = 5
_BOXES = 5  # Discord's limit for one form
_LABELS = {"ac": "Armour class", "type": "Damage type"}
_NOTES = {
    "type": "Such as silver or fire",
    "portrait": "An https link to a picture, shown beside your emotes",
    "bonus": "A whole number that is added to your rolls",
    "damage": "Damage of your normal hit: a number, or dice such as 1d8+2",
    "stats": "Such as attack=2, defence=-1; under d20, str=2, dex=1",
    "role": "One or more roles from your server's rulebook",
    "class": "As in /d20 sheet",
    "saves": "Such as breath=2, spells=1",
    "ac": "10 is unarmoured; lower is better",
    "weapon": "Its kind, as in /d20 sheet",
}


def _sheet_title(rules: str) -> str:
    return f"{capital(VOCABULARIES[rules].title)} sheet"


def _lines(character: Character) -> list[Line]:
    body = [Line("Damage type:", character.type)] if character.type else []
    for rules, sheet in character.sheets.items():
        if sheet:
            body.append(Line(f"{_sheet_title(rules)}:", sheet_fields.summary(sheet.items())))
            body += sheet_fields.ability_lines(sheet.get(ABILITIES, ""), None)
    return body or [Line(detail="No sheet yet.")]


def _in_fight(character: Character, view: FightView | None, member: int) -> list[Button]:
    if view is None or view.ended:
        return []
    if not view.owned_by(member):
        where = ids.JoinSaved(view.encounter, character.id)
        return [Button(plain(f"Play as {character.name}", 80), where, Style.success)]
    return [_use(character, view, "Use in this fight")] if _is_usable(character, view, member) else []


def _is_usable(character: Character, view: FightView, member: int) -> bool:
    """Return whether using it would change anything. A combatant with the same name has the portrait already."""
    own = view.playing_as(member, character.name)
    portrait = own is not None and character.portrait and fold(name_of(own)) != fold(character.name)
    return own is not None and bool(character.sheets.get(view.rules) or character.type or portrait)


def _use(character: Character, view: FightView, label: str) -> Button:
    return Button(plain(label, 80), ids.UseCharacter(view.encounter, character.id), Style.success)


def offer(saved: Sequence[Character], view: FightView, member: int, claimed: int) -> list[Post]:
    """Offer the sheets of saved characters whose names resemble the one that the member has claimed."""
    alike = [each for each in saved if view.playing_as(member, each.name) == view[claimed]]
    if not (alike := [each for each in alike if _is_usable(each, view, member)][:_MOST_OFFERED]):
        return []
    question = f"Is {name_of(view[claimed])} your saved character {listed((each.name for each in alike), last='or')}?"
    buttons = [_use(each, view, f"Use {each.name}'s sheet and portrait") for each in alike]
    return posts_of([Line(question, "If not, ignore this.", "🪪")], [buttons])


def _differs(character: Character, view: FightView, member: int) -> bool:
    """Return whether the saved sheet differs from the character's sheet in this fight."""
    own = view.playing_as(member, character.name)
    return own is not None and not character.sheets.get(view.rules, {}).items() <= view.sheet(own.id).items()


def panel(
    own: Sequence[Character], shown: Character | None, view: FightView | None, member: int, notice: str = ""
) -> Post:
    new = [Button("New character", ids.CharacterForm())] if len(own) < MOST_CHARACTERS else []
    options = [Option(plain(each.name), each.id) for each in own if each != shown]
    menu: list[Row] = [[Select("Your characters…", ids.ShowCharacter(), options)]] if options else []
    if shown is None:
        body = "Pick one of your saved characters." if own else "Save a character, and Join will use it in every fight."
        return Post(body, rows=[*menu, new])
    sheets = [
        Button(f"{_sheet_title(rules)}{', more' if start else ''}", ids.CharacterForm(shown.id, rules, start))
        for rules, names in FIELDS.items()
        for start in range(0, len(names), _BOXES)
    ]
    edit = Button("Name and portrait", ids.CharacterForm(shown.id))
    delete = Button("Delete", ids.DeleteCharacter(shown.id), Style.danger)
    playing = _in_fight(shown, view, member)
    if notice and playing and view and _differs(shown, view, member):
        notice += " The fight still has the old sheet, until you press Use in this fight."
    first, *rest = all_pages(_lines(shown), EMBED)
    return Post(
        notice,
        embed=first.markdown + ("\n… Open its sheet to see the rest." if rest else ""),
        author=shown.name,
        icon=shown.portrait,
        footer="If no portrait shows beside the name, the link is not to a picture."
        if shown.portrait
        else "No portrait",
        rows=[[edit, *sheets], [*playing, *new, delete], *menu],
    )


def form(character: Character, form_id: ids.CharacterForm, kept: Mapping[str, str]) -> discord.ui.Modal:
    if form_id.rules:
        rules, start = form_id.rules, form_id.start
        boxes = {name: character.sheets.get(rules, {}).get(name, "") for name in FIELDS[rules][start : start + _BOXES]}
        title = f"{_sheet_title(rules)}: {character.name}"
    else:
        boxes = {"name": character.name, "type": character.type or "", "portrait": character.portrait}
        title = character.name if form_id.character else "A new character"
    return form_of(plain(title, 45), form_id, (_box(key, kept.get(key, text)) for key, text in boxes.items()))


def _box(key: str, text: str) -> Field:
    if key == ABILITIES:
        return abilities.box(text)
    return Field(key, _label(key), _NOTES.get(key, ""), filled=text, required=key == "name")


def _as_typed(key: str, text: str) -> list[Line]:
    first, *rest = text.splitlines()
    return [Line(f"{_label(key)}:", first), *(Line(detail=line) for line in rest)]


def _label(key: str) -> str:
    return _LABELS.get(key, capital(key))


def refused(apology: list[Post], form_id: ids.CharacterForm, typed: Mapping[str, str], *, kept: bool) -> list[Post]:
    """Report a refused form and repeat its contents, because only the last refused form is kept."""
    body = [Line(detail="Nothing was changed. You typed:")]
    body += [line for key, text in typed.items() if text for line in _as_typed(key, text)]
    again = [[Button("Try again", replace(form_id, retry=True), Style.primary)]] if kept else []
    first, *rest = posts_of(body, again)
    if len(apology) == 1 and len(both := f"{apology[0].content}\n{first.content}") < 1000:
        return [Post(both, rows=first.rows), *rest]
    return [*apology, first, *rest]


def deleted(character: Character) -> list[Post]:
    portrait = [Line("Portrait:", character.portrait)] if character.portrait else []
    written = "".join(sheet.get(ABILITIES, "") for sheet in character.sheets.values())
    lines = [Line(f"{character.name} is deleted.", "It had:", "🗑️"), *_lines(character), *portrait]
    return posts_of(lines, files={"abilities.txt": written.encode()} if written else {})


def type_kept(character: Character, view: FightView, member: int) -> list[Post]:
    """Warn that using a saved character did not change its damage type in the fight."""
    own = view.playing_as(member, character.name)
    if character.type is None or own is None or fold(own.type or "") == fold(character.type):
        return []
    ask = f"Ask the GM to use /combatant edit type:{literal(character.type)}."
    return posts_of([Line("Its damage type in this fight has not changed.", hint=ask)])


def left_out(character: Character, view: FightView) -> list[Post]:
    """Tell the member which parts of their sheet this fight's rules cannot use."""
    written = [rules for rules, sheet in character.sheets.items() if sheet]
    if not written:
        return []
    rules = view.rules if view.rules in written else written[0]
    sheet = dict(character.sheets[rules])
    if rules == view.rules:
        sheet.pop(ABILITIES, None)  # the step reports these, so that the GM is told too
    party = Party(character.name, (CombatantSpec(character.name, sheet=sheet),), rules)
    borrow = Button("Use its numbers here too", ids.UseCharacter(view.encounter, character.id, borrow=True))
    return posts_of(parties.left_out(party, view), [[borrow]] if character.borrowed(view.rules) else [])


def join_menu(
    view: FightView, display_name: str, side: Side | None, damage_type: str, page: int, saved: Sequence[Character]
) -> Post:
    """Ask who joins. Unclaimed characters whose names share a word with the member's come first."""
    words = [fold(word) for word in display_name.split()]
    free = [combatant for combatant in view.roster() if combatant.is_character]
    free = [combatant for combatant in free if combatant.owner is None and not combatant.hidden]
    if view.round:  # a character keeps its side from round 1
        free = [combatant for combatant in free if side in (None, combatant.side)]
    free.sort(key=lambda combatant: not any(word in fold(name_of(combatant)) for word in words))
    mine = [Option(plain(each.name), each.id) for each in saved]
    options, page, pages = page_of(free, page, mine)
    if view.has_rivals:
        options = [Option(each.label, each.value, sides.NEUTRAL[view[int(each.value)].side]) for each in options]
    menu = [Select("Play as…", ids.JoinUnclaimed(view.encounter, side, damage_type), options)] if options else []
    own = [Select("Your characters…", ids.JoinSaved(view.encounter, "", side, damage_type), mine)] if mine else []
    label = f"{'Someone new' if saved else 'New character'}: {display_name}"
    new = Button(plain(label, 80), ids.JoinNew(view.encounter, side, damage_type))
    question = Line("Is one of these yours?", "They are in the fight, and have no player yet.", "🙋")
    if saved:
        question = Line("Who joins?", "The second menu lists characters with no player yet." if menu else "", "🙋")
    page_buttons = pager(page, pages, partial(ids.JoinPage, view.encounter, side=side))
    return post_of([question], [own, menu, [new, *page_buttons]])
