"""Messages about saved parties."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from bot import rosters
from bot.rules.core.settings import Changes
from bot.rules.core.state import Side, Traits
from bot.rules.parsing.names import fold
from bot.rules.parsing.values import split_list
from bot.rules.rulebooks.abilities import FIELD as ABILITIES
from bot.rules.view import FightView
from bot.service.parties import Party, WouldLose
from bot.service.party_snapshot import Remarks
from bot.text import abilities, effects, sides
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name_of, sheet, trait_lists
from bot.text.lines import Line
from bot.text.phrases import counted, dotted, listed
from bot.views import ids
from bot.views.posts import Button, Post, Style, posts_of

_MOST_NAMED = 10
_RESTORE = "This file can bring back its combatants with /combatant import."


def saved(party: Party, replaced: Party | None, *, with_losses: bool = False) -> list[Post]:
    lines = [Line(f"Saved {party.name}:", _contents(party), "💾")]
    if scene := _scene(party):
        lines.append(Line("With them:", f"{listed(scene)}.", "🎬"))
    if party.sets_rules:
        changed = f", with {_settings(party.settings)}" if party.settings else ""
        lines.append(Line(detail=f"A fight that starts with it uses {_rules(party)}{changed}."))
    lines += _remarks(party.remarks)
    if hidden := [member.name for member in party.members if member.hidden]:
        lines.append(Line(detail=f"Hidden when it is loaded: {listed(hidden)}."))
    if party.has_wounds:
        kept = "They keep their wounds, lasting effects and spent uses, which an exported file leaves out."
        lines.append(Line(detail=kept))
    if party.in_words:
        lines.append(Line(detail="A fight that loads it shows enemy health in words, not numbers."))
    if party.shared:
        lines.append(Line(detail="It is shared: anyone who can start a fight can load it and see all of it."))
    elif party.has_secrets:
        readers = "you, your assistants during a fight, the GM role and server managers"
        secrets = "enemies, hidden members and scene" if party.scene else "enemies and hidden members"
        lines.append(Line(detail=f"Its {secrets} are for {readers}. shared:true shows them to everyone."))
    if replaced is None:
        return posts_of(lines)
    hint = f"as it was is overwritten. {_RESTORE}"
    return [*posts_of(lines), _as_file(replaced, hint, with_warning=with_losses)]


def _settings(settings: Changes) -> str:
    return listed([f"{name}:{value}" for name, value in settings.items()], len(settings))


def _naming(groups: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{what} {listed(names, _MOST_NAMED)}" for what, names in groups.items() if names]


def _remarks(remarks: Remarks) -> list[Line]:
    lines = []
    if late := [f"{effect} on {bearer}" for effect, bearer in remarks.late_effects]:
        advice = "To remove one, start a fight with this party, use /effect remove, and save it again."
        lines.append(
            Line("Also saved, though they were added during the fight:", f"{listed(late, 30)}.", "⚠️", hint=advice)
        )
    named = {
        "the situations of": remarks.situations,
        "the conditions of": remarks.conditions,
        "the target, who is not in this party, of": remarks.targets,
    }
    if lost := [*(["the scene's situations"] if remarks.scene_situations else []), *_naming(named)]:
        lines.append(Line("Left out:", f"{'; '.join(lost)}. Set them again after loading it.", "⚠️"))
    if remarks.proposals:
        detail = f"the unaccepted sheets of {listed(remarks.proposals, _MOST_NAMED)}. Accept them and save again."
        lines.append(Line("Left out:", detail, "📜"))
    return lines


def replace_question(question: WouldLose, confirm: ids.ReplaceParty) -> list[Post]:
    lines = [
        Line(f"Replace {question.party.name}?", "Nothing is saved yet. Replacing it loses:", "❓"),
        *_loss_lines(question),
        Line(detail="To keep both, save under another name."),
    ]
    return posts_of(lines, [[Button("Replace", confirm, Style.danger)]])


def delete_question(question: WouldLose) -> list[Post]:
    party = question.party
    lines = [Line(f"Delete {party.name}?", "Nothing is deleted yet. Deleting it loses:", "❓"), *_loss_lines(question)]
    return posts_of(lines, [[Button("Delete", ids.DeleteParty(party.id, question.token), Style.danger)]])


def _loss_lines(question: WouldLose) -> list[Line]:
    party, losses = question.party, question.losses
    named = {
        "the effects on": losses.effects,
        "all or part of the sheet of": losses.sheets,
        "the wounds of": losses.wounds,
        "the target of": losses.targets,
        "the settings for": losses.settings,
    }
    lost = [*_goals_and_cues(losses.goals, losses.cues), *_naming(named)]
    lost += [f"its link to {_rules(party)}"] if losses.rules else []
    return [Line(detail=f"• {each}") for each in lost]


def _rules(party: Party) -> str:
    if party.rulebook:
        return f"the rulebook {party.rulebook}"
    return f"the {VOCABULARIES[party.rules].title} rules"


def listing(parties: list[Party]) -> list[Post]:
    lines = []
    for party in parties:
        unseen = "more that only its GM may see" if party.withheld else ""
        inside = ", ".join(filter(None, [_contents(party), *_scene(party, with_effects=False), unseen]))
        marks = {f"for {_rules(party)}": party.sets_rules, "with wounds": party.has_wounds, "shared": party.shared}
        detail = dotted(inside, *(mark for mark, applies in marks.items() if applies), "saved by")
        lines.append(Line(f"{party.name}:", detail, member=party.saver))
    return posts_of(lines or [Line(hint="No party is saved yet. Add combatants, then use /party save.")])


def _withheld(party: Party) -> list[Line]:
    """Say that the party's secret members were left out for this reader, if they were."""
    head = f"The enemies and hidden members of {party.name} were left out,"
    hint = "with any scene. Whoever saved it can share them, using /party save shared:true."
    return [Line(head, icon="🔒", hint=hint)] if party.withheld else []


def arrival(party: Party, view: FightView) -> list[Line]:
    """Return the notes for the GM who has loaded a party. Its cues are left out, because the step reports them."""
    scene = _scene(party, with_cues=False)
    lines = [Line(f"Loaded with {party.name}:", f"{listed(scene)}.", "🎬")] if scene else []
    lines += _withheld(party)
    if party.rulebook and fold(party.rulebook) != fold(view.book.name):
        lines.append(Line(f"{party.name} was prepared for {_rules(party)},", "which this fight does not use.", "📖"))
    return [*lines, *_its_settings(party, view), *left_out(party, view), *_unapproved_sheets(party, view)]


def _its_settings(party: Party, view: FightView) -> list[Line]:
    same = {name: value for name, value in party.settings.items() if getattr(view.settings, name) == value}
    lines = [Line(f"Settings as in {party.name}:", f"{_settings(same)}.", "⚙️")] if same else []
    if other := {name: value for name, value in party.settings.items() if name not in same}:
        hint = "which this fight does not use. See /encounter set."
        lines.append(Line(f"{party.name} was prepared with {_settings(other)},", icon="⚙️", hint=hint))
    return lines


def _unapproved_sheets(party: Party, view: FightView) -> list[Line]:
    """List what the characters of someone else's party have that takes effect without Accept sheet."""
    if not party.unvetted.everything:
        return []
    names, entries = {fold(member.name): member for member in party.members}, []
    for combatant in view.roster():
        if (member := names.get(fold(name_of(combatant)))) is None or not combatant.is_character:
            continue
        if not view.players_write_sheets:
            if member.sheet.items() & view.sheet(combatant.id).items():
                entries.append(Line(f"{member.name}:", dotted(*sheet(view, combatant.id))))
            continue
        health = [] if member.health == view.settings.health else [f"maximum health {member.health}"]
        lasting = [effects.named(each) for each in (member.carried.effects if member.carried else ())]
        if facts := [*sheet(view, combatant.id), *health, *trait_lists(combatant.traits or Traits()), *lasting]:
            entries.append(Line(f"{member.name}:", dotted(*facts)))
    why = "with sheets:players " if view.players_write_sheets else ""
    heading = Line("Check these sheets:", f"you did not set them, and {why}they count at once.", "📜")
    return [heading, *entries] if entries else []


def left_out(party: Party, view: FightView) -> list[Line]:
    """List the parts of the members' sheets that this fight's rules cannot use."""
    if party.rules != view.rules:
        bearers = [member.name for member in party.members if member.sheet]
        whose, pronoun = f"The sheets of {listed(bearers, _MOST_NAMED)} were", "They were"
        if len(bearers) == 1:
            whose, pronoun = f"{bearers[0]}'s sheet was", "It was"
        detail = f"{pronoun} written for the {VOCABULARIES[party.rules].title} rules."
        return [Line(f"{whose} left out.", detail, "📜")] if bearers else []
    lost, misfits = defaultdict(list), defaultdict(list)
    for member in party.members:
        for field, text in member.sheet.items():
            if (kept := view.fitted(field, text)) == text:
                continue
            if field == ABILITIES:
                misfits[text].append(member.name)
            else:
                lacking = [item for item in split_list(text) if item not in split_list(kept)]
                lost[f"{field} {', '.join(lacking)}"].append(member.name)
    entries = [f"{what} ({listed(names, _MOST_NAMED)})" for what, names in lost.items()]
    lines = [Line("Left out, as this fight's rules do not use it:", listed(entries, _MOST_NAMED), "📜")] if lost else []
    for text, names in misfits.items():
        lines += abilities.left_out(listed(names, _MOST_NAMED), text, view)
    return lines


def exported(party: Party) -> Post:
    return _as_file(party, "is in this file. Add it to a fight with /combatant import.")


def deleted(party: Party) -> Post:
    return _as_file(party, f"is deleted. {_RESTORE}")


def _contents(party: Party) -> str:
    marks = ("bystander" if each.bystander else each.rival and sides.NEUTRAL[Side.ENEMIES] for each in party.members)
    names = [f"{each.name} ({mark})" if mark else each.name for each, mark in zip(party.members, marks, strict=True)]
    return listed([*names, f"{party.more} more"] if party.more else names, 30)


def _goals_and_cues(goals: Sequence[str], cues: int) -> list[str]:
    named = [f"the {'goal' if len(goals) == 1 else 'goals'} {listed(goals)}"] if goals else []
    return [*named, *([counted(cues, "cue")] if cues else [])]


def _scene(party: Party, *, with_cues: bool = True, with_effects: bool = True) -> list[str]:
    """List what a party holds besides its combatants."""
    bearers = [member.name for member in party.members if member.effects and with_effects]
    goals, cues = ([goal.name for goal in party.scene.goals], len(party.scene.cues)) if party.scene else ([], 0)
    return [*_naming({"the effects on": bearers}), *_goals_and_cues(goals, cues if with_cues else 0)]


def _as_file(party: Party, hint: str, *, with_warning: bool = True) -> Post:
    lines = [Line(party.name, hint=hint), *_withheld(party)]
    sweepers = [member.name for member in party.members if "target" in member.sheet]
    hunters = [member.name for member in party.members if member.hunts]
    named = {"target:everyone on": sweepers, "the target of": hunters, "the settings for": list(party.settings)}
    if with_warning and (lost := [*_scene(party), *_naming(named)]):
        lines.append(Line("The file leaves out", f"{listed(lost)}. Only a saved party keeps those.", "⚠️"))
    if party.in_words:
        lines.append(Line(hint="A file does not keep health in words: use /encounter set enemy_health:words first."))
    [post] = posts_of(lines, files={"party.csv": rosters.write_csv(party.members)})
    return post
