"""Plan: a private panel of a turn that is still to come, and the form in which it is picked and written."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import discord

from bot.rules.core.plans import NO_ACTION, ExpectedOutcome, Intent
from bot.rules.core.rulebook import HEAL
from bot.rules.core.settings import EmoteMode
from bot.service.plans import AS_PLANNED, Picked, PlanOption, PlanPanel, in_full
from bot.text import plans
from bot.text.choices import label
from bot.text.combatants import name, name_of
from bot.text.lines import Line
from bot.text.registry import choice, lines_of
from bot.views import emotes, ids
from bot.views.markup import Text, escape_prose, paginate, plain, render
from bot.views.posts import (
    MOST_OPTIONS,
    Button,
    Field,
    Option,
    Post,
    Row,
    Select,
    Style,
    form_of,
    page_size,
)

ACTION, ALSO = "action", "also"

_FREE = "It is free, but a plan is one action and ends your turn. To do more, use Act on your turn."
_MENU_BYTES = 3600
_QUOTED = 240
_OTHERS = 24  # characters of a button's id that are left for further targets


def picked(value: str, round: int, attacks: int) -> Picked:
    """A choice says what outcome it was shown with, since that is what its emote is written for."""
    first, *others = value.split("+")
    action, *numbers = first.split(",")
    parsed: list[Any] = [int(each) if each else None for each in numbers]
    target, attack, works, amount, falls, roll, *rest = parsed
    stake = ExpectedOutcome(bool(works), amount, None if falls is None else bool(falls), roll, *rest)
    return Picked(Intent(action, target, attack, tuple(map(int, others))), stake, round, attacks)


def aimed(action: str, values: Sequence[str]) -> Intent:
    """From the menu of several targets."""
    first, *others = sorted(map(int, values))
    return Intent(action, first, others=tuple(others))


def _value(intent: Intent, stake: ExpectedOutcome) -> str:
    numbers: tuple[int | None, ...] = (intent.target, intent.attack, stake.works, stake.amount, stake.falls, stake.roll)
    numbers += () if stake.rest is None else (stake.rest,)
    others = intent.others if sum(len(f"+{each}") for each in intent.others) <= _OTHERS else AS_PLANNED
    first = ",".join([intent.action, *("" if each is None else str(int(each)) for each in numbers)])
    return "+".join([first, *map(str, others)])


def panel(outlook: PlanPanel, chosen: Picked | None = None, notice: str = "") -> Post:
    """A pick here sends nothing yet: a plan could otherwise play while its emote is still being written."""
    view, who = outlook.view, outlook.who
    options, following = _options(outlook)
    writes = view.settings.emotes is EmoteMode.ON and (not _is_late(outlook) or view.owes_emote(who))
    if _is_late(outlook) and not writes:
        options.pop()  # "No action" would do nothing at all
    lines = [
        *([Line(detail=notice)] if notice else []),
        Line(f"Plan {name(view, who)}'s turn", icon="📝"),
        *lines_of(outlook.briefing, view),
        *(_chosen(outlook, chosen, writes=writes) if chosen else _standing(outlook, writes=writes)),
        *_in_detail(outlook, chosen),
    ]
    prompt, aiming = _aiming(outlook)
    if aiming:
        lines.append(Line(detail=f"{prompt}, in the second menu."))
    buttons = _sending(outlook, chosen, writes=writes)
    if following:
        buttons.append(Button("More choices ▶", ids.OpenPlan(outlook.view.encounter, outlook.who, following)))
    elif outlook.offset:
        buttons.append(Button("◀ First choices", ids.OpenPlan(outlook.view.encounter, outlook.who, 0)))
    title = "What each choice would do…" if outlook.plan is None else "Change the action…"
    rows: list[Row] = [
        [
            Select(
                title,
                ids.PlanActionMenu(outlook.view.encounter, outlook.who, outlook.offset, view.round, outlook.attacks),
                options,
            )
        ]
        if options
        else [],
        *([[aiming]] if aiming else []),
        buttons,
    ]
    if outlook.others:
        others = [Option(name_of(other), str(other.id)) for other in outlook.others]
        others = others[: page_size([[other.size for other in others]], _MENU_BYTES // 2)]
        rows.append([Select("Plan for someone else…", ids.PlanActorMenu(view.encounter), others)])
    quoted = escape_prose(plain(" ".join(outlook.planned_text.split()), _QUOTED)) if writes and not chosen else ""
    small = [Text("-# The choices count the plans that come before yours.")] if outlook.counts_plans else []
    texts = [*render(lines), *small, *([Text(f"> {quoted}")] if quoted else [])]
    return Post(paginate(texts)[0].markdown, rows=rows)


def _aiming(outlook: PlanPanel) -> tuple[str, Select | None]:
    """For an action that takes several targets."""
    view, options = outlook.view, list[Option]()
    for each in outlook.targets:
        if each.choice is not None:
            options.append(Option(label(each.choice, view).name, str(each.intent.target)))
    options = options[: page_size([[option.size for option in options]], _MENU_BYTES // 2)]
    if len(options) < 2:
        return "", None
    [action] = (each for each in view.actions(outlook.who) if each.code == outlook.targets[0].intent.action)
    most = min(action.targets or 1, len(options), 1 + _OTHERS // max(len(f"+{each.value}") for each in options))
    more = f" (/plan takes {action.targets})" if most < min(action.targets or 1, len(options)) else ""
    prompt = f"Pick up to {most} targets for {action.name}{more}"
    menu = ids.PlanTargetMenu(outlook.view.encounter, outlook.who, outlook.offset, action.code)
    return prompt, Select(plain(f"{prompt}…"), menu, options, most)


def _in_detail(outlook: PlanPanel, chosen: Picked | None) -> list[Line]:
    """All that a table would do, if that is still what was picked or planned."""
    wanted, shown = outlook.wanted, chosen or outlook.plan
    if not (wanted and wanted.choice and shown) or wanted.stake.rest is None:
        return []
    said = choice(wanted.choice.outcome, outlook.view).outcome
    lines = [Line(detail=said if wanted.stake == shown.stake else f"As it is now: {said}", icon="🎲")]
    return [*lines, Line(detail=_FREE, icon="⚠️")] if wanted.free else lines


def _is_late(outlook: PlanPanel) -> bool:
    """Whether the character's turn has gone by."""
    return outlook.due and all(holder.id != outlook.who for holder in outlook.view.holders())


def _when(outlook: PlanPanel) -> str:
    if _is_late(outlook):
        return "Your turn is over, so it is posted as soon as you send it."
    if outlook.view.held and outlook.who in outlook.view.playing:
        return "The GM holds the fight, so it plays after Resume."
    return "It plays at once." if outlook.due else "It plays by itself on your turn, unless its outcome changes."


def _outcome(outlook: PlanPanel, intent: Intent, stake: ExpectedOutcome) -> str:
    if intent.action == NO_ACTION and plans.has_acted(outlook.briefing):
        return "you have used your action already"
    return plans.outcome(intent, stake, outlook.view)


def _described(outlook: PlanPanel, intent: Intent, stake: ExpectedOutcome) -> str:
    return f"{plans.action(intent, outlook.who, outlook.view)}: {_outcome(outlook, intent, stake)}"


def _chosen(outlook: PlanPanel, chosen: Picked, *, writes: bool) -> list[Line]:
    advice = "Press Write to add your emote." if writes else "Press Plan it."
    if writes and outlook.planned_text:
        advice = "Press Keep my text to send it with your emote, or Write to change that."
    then = "Until you send it, your earlier plan stands." if outlook.plan else _when(outlook)
    return [Line("Not sent yet.", f"{_described(outlook, chosen.intent, chosen.stake)}. {advice} {then}", "👉")]


def _standing(outlook: PlanPanel, *, writes: bool) -> list[Line]:
    plan, blocker, text = outlook.plan, outlook.hitch, outlook.planned_text
    if _is_late(outlook) and not (writes or outlook.prospects):
        return [Line(detail="Your turn is over for this round. You can plan again once the next is rolled.")]
    if plan is None:
        if outlook.prospects:
            advice = "Press Write to pick an action and write your emote." if writes else "Pick an action."
        else:
            advice = "Press Write for your emote." if writes else "Pick “No action” to pass your turn."
        return [Line(detail=f"{advice} {_when(outlook)}", icon="👉")]
    if blocker is not None:
        why = plans.why_it_waits(plan.intent, plan.stake, blocker, outlook.view)
        said = Line(
            "Your plan will wait for you.", f"{plans.action(plan.intent, outlook.who, outlook.view)}. {why}", "⚠️"
        )
    else:
        after = "Send it again to play it." if outlook.due and plan.who not in outlook.view.playing else ""
        when = after or (_when(outlook) if outlook.view.held else "It plays by itself, unless that changes.")
        said = Line("Planned.", f"{_described(outlook, plan.intent, plan.stake)}. {when}", "✅")
    if not writes:
        why = "Your turn is over" if outlook.view.settings.emotes is EmoteMode.ON else "Emotes are off here"
        return [said, *([Line(detail=f"{why}, so your text is kept and not posted.")] if text else [])]
    return [said] if text else [said, Line(detail="It has no emote.")]


def _sending(outlook: PlanPanel, chosen: Picked | None, *, writes: bool) -> list[Button]:
    plan, blocker = outlook.plan, outlook.hitch
    value = _value(chosen.intent, chosen.stake) if chosen else ""
    buttons = (
        [
            Button(
                "Write",
                ids.WritePlan(outlook.view.encounter, outlook.who, outlook.offset, value or None),
                Style.primary,
            )
        ]
        if writes
        else []
    )
    intent = chosen.intent if chosen else plan.intent if plan else Intent()
    useful = writes or intent.action != NO_ACTION or not _is_late(outlook)
    if chosen and useful:
        words = "Plan it" if not writes else "Keep my text" if outlook.planned_text else "No emote"
        buttons.append(
            Button(words, ids.SendPlan(outlook.view.encounter, outlook.who, chosen.round, chosen.attacks, value))
        )
    elif (
        plan
        and useful
        and (blocker.refusal is None if blocker else outlook.due and plan.who not in outlook.view.playing)
    ):
        now = outlook.idle if plan.intent.action == NO_ACTION else outlook.wanted
        value = _value(plan.intent, now.stake if now else (blocker and blocker.now) or plan.stake)
        buttons.append(
            Button(
                "Send as it is",
                ids.SendPlan(outlook.view.encounter, outlook.who, outlook.view.round, outlook.attacks, value),
            )
        )
    return [
        *buttons,
        *([Button("Withdraw", ids.WithdrawPlan(outlook.view.encounter, outlook.who), Style.danger)] if plan else []),
    ]


def _options(outlook: PlanPanel) -> tuple[list[Option], int]:
    """A page of choices, and the offset of the next, or 0."""
    options = [_option(outlook, prospect) for prospect in outlook.prospects]
    size = page_size([[option.size for option in options]], _MENU_BYTES)
    following = outlook.offset + min(size, len(options)) if outlook.more or size < len(options) else 0
    return [*options[:size], _option(outlook, outlook.idle)], following


def _option(outlook: PlanPanel, prospect: PlanOption) -> Option:
    view, intent, value = outlook.view, prospect.intent, _value(prospect.intent, prospect.stake)
    if prospect.choice is None:
        return Option("No action", value, _outcome(outlook, intent, prospect.stake).capitalize())
    known = next((each for each in view.actions() if each.code == intent.action), None)
    said, verb = label(prospect.choice, view), known.name if known else intent.action.title()
    if intent.others:
        return Option(plain(plans.action(intent, outlook.who, view)), value, said.outcome)
    # The label of a heal, a guard or an action without one target names the action already.
    untargeted = intent.target is None or (known and known.targets is None)
    named = untargeted or intent.action == HEAL or intent.attack is not None
    return Option(plain(said.name if named else f"{verb} {said.name}"), value, said.outcome)


def form(outlook: PlanPanel, chosen: Picked | None = None) -> discord.ui.Modal:
    view, plan, draft, who = outlook.view, outlook.plan, outlook.draft, name(outlook.view, outlook.who)
    options, _ = _options(outlook)
    wanted = next((each.intent for each in (outlook.wanted, chosen, plan) if each), None)
    note = _when(outlook)
    if plan and outlook.hitch:
        note = plans.why_it_waits(plan.intent, plan.stake, outlook.hitch, view)
    elif outlook.wanted and outlook.wanted.free:
        note = _FREE
    if outlook.wanted and not _among(outlook, options, wanted):  # it is on another page, or has several targets
        options = [_option(outlook, outlook.wanted), *options[:-1][: MOST_OPTIONS - 2], options[-1]]
    if chosen and (shown := _among(outlook, options, wanted)) and picked(shown, 0, 0).stake != chosen.stake:
        note = "The outcome has changed since you picked. The list has it as it is now."
    preset = _among(outlook, options, wanted) or (options[-1].value if len(options) == 1 else None)
    if wanted is None and not outlook.idle.stake.works and not outlook.offset:
        preset = options[-1].value
    if ordinary := outlook.due and plan is None and chosen is None:
        note = "It is taken as your emote is posted. Leave it empty to take none."
    action = Field(
        ACTION,
        "Your action",
        plain(note),
        filled=preset or "",
        options=[_closed(outlook, o) for o in options],
        required=not ordinary,
    )
    where = ids.PlanForm(outlook.view.encounter, outlook.who, view.round, outlook.attacks, draft.source if draft else 0)
    advice = emotes.KEPT if draft and draft.text != outlook.planned_text else "Write it for that outcome."
    text = emotes.fields(draft, f"{advice} *Italics* and **bold** work.", required=ordinary)
    fields = [action, *_more_targets(outlook), *text]
    return form_of(plain(f"Write as {who}" if outlook.due else f"Plan {who}'s turn", 45), where, fields)


def _more_targets(outlook: PlanPanel) -> list[Field]:
    """A form's menus cannot follow from each other, so this one is for every action that takes several."""
    several = {each.code: each for each in outlook.view.actions(outlook.who) if (each.targets or 0) > 1}
    found = [each for each in outlook.prospects if each.intent.action in several]
    offered = Counter(each.intent.action for each in found)
    options = [_closed(outlook, _option(outlook, each)) for each in found if offered[each.intent.action] > 1]
    options = options[: page_size([[option.size for option in options]], _MENU_BYTES)]
    reach = {several[code].name: min(several[code].targets or 1, count) for code, count in offered.items() if count > 1}
    if not options:
        return []
    note = plain(" ".join(f"{action} reaches up to {most} in all." for action, most in reach.items()))
    return [
        Field(ALSO, "More targets", note, options=options, required=False, most=min(max(reach.values()), len(options)))
    ]


def _closed(outlook: PlanPanel, option: Option) -> Option:
    """A menu that is closed shows only the label, and the emote is written beside it, so that says the outcome."""
    shown = picked(option.value, 0, 0)
    return Option(
        plain(_described(outlook, in_full(shown.intent, outlook.plan), shown.stake)),
        option.value,
        option.description,
    )


def _among(outlook: PlanPanel, options: Sequence[Option], intent: Intent | None) -> str | None:
    return next((o.value for o in options if in_full(picked(o.value, 0, 0).intent, outlook.plan) == intent), None)


def sent(outlook: PlanPanel) -> str:
    """A warning for a plan that wastes a hit."""
    plan = outlook.plan
    wasted = plan is not None and plan.intent.action == NO_ACTION and plan.stake.works and not plan.stake.falls
    wasted = wasted and not plans.has_acted(outlook.briefing)
    return (
        "Your roll would hit, and this plan does not use it. Pick an action below if you want it to." if wasted else ""
    )
