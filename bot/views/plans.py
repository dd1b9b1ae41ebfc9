"""The private Plan panel, and the form in which a planned action is picked and its emote written."""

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
from bot.text.lines import Line, literal
from bot.text.registry import choice, lines_of
from bot.views import emotes, ids
from bot.views.markup import Text, escape_prose, plain
from bot.views.posts import MOST_OPTIONS, Button, Field, Option, Post, Row, Select, Style, form_of, paged, post_of

ACTION, ALSO = "action", "also"

_FREE = "It is free, but a plan is one action and ends your turn. To do more, use Act on your turn."
_MENU_BYTES = 3600
_QUOTED = 240
_OTHERS = 24  # characters of a button's id that are left for further targets


def picked(value: str, round: int, attacks: int) -> Picked:
    """Parse an option's value. It includes the outcome that was shown, which the emote is written for."""
    first, *others = value.split("+")
    action, *numbers = first.split(",")
    parsed: list[Any] = [int(each) if each else None for each in numbers]
    target, attack, works, amount, falls, roll, *rest = parsed
    expected = ExpectedOutcome(bool(works), amount, None if falls is None else bool(falls), roll, *rest)
    return Picked(Intent(action, target, attack, tuple(map(int, others))), expected, round, attacks)


def aimed(action: str, values: Sequence[str]) -> Intent:
    """Return the intent for the targets selected in the multi-target menu."""
    first, *others = sorted(map(int, values))
    return Intent(action, first, others=tuple(others))


def _value(intent: Intent, expected: ExpectedOutcome) -> str:
    numbers = [intent.target, intent.attack, expected.works, expected.amount, expected.falls, expected.roll]
    numbers += [] if expected.rest is None else [expected.rest]
    others = intent.others if sum(len(f"+{each}") for each in intent.others) <= _OTHERS else AS_PLANNED
    first = ",".join([intent.action, *("" if each is None else str(int(each)) for each in numbers)])
    return "+".join([first, *map(str, others)])


def panel(state: PlanPanel, chosen: Picked | None = None, notice: str = "") -> Post:
    """Return the Plan panel. A pick does not send the plan, or it could play before its emote is written."""
    view, who = state.view, state.who
    options, following = _options(state)
    writes = view.settings.emotes is EmoteMode.ON and (not _is_late(state) or view.owes_emote(who))
    if _is_late(state) and not writes:
        options.pop()  # "No action" would do nothing at all
    lines = [
        *([Line(detail=notice)] if notice else []),
        Line(f"Plan {name(view, who)}'s turn", icon="📝"),
        *lines_of(state.briefing, view),
        *(_chosen(state, chosen, writes=writes) if chosen else _plan_status(state, writes=writes)),
        *_in_detail(state, chosen),
    ]
    prompt, target_menu = _target_menu(state)
    if target_menu:
        lines.append(Line(hint=f"{prompt}, in the second menu."))
    buttons = _send_buttons(state, chosen, writes=writes)
    if following:
        buttons.append(Button("More choices ▶", ids.OpenPlan(state.view.encounter, state.who, following)))
    elif state.offset:
        buttons.append(Button("◀ First choices", ids.OpenPlan(state.view.encounter, state.who, 0)))
    title = "What each choice would do…" if state.plan is None else "Change the action…"
    actions = Select(title, ids.PlanActionMenu(view.encounter, who, state.offset, view.round, state.attacks), options)
    rows: list[Row] = [[actions] if options else [], *([[target_menu]] if target_menu else []), buttons]
    if state.others:
        others = [Option(name_of(other), str(other.id)) for other in state.others]
        first_page = paged(others, _MENU_BYTES // 2)[0]
        rows.append([Select("Plan for someone else…", ids.PlanActorMenu(view.encounter), first_page)])
    quoted = escape_prose(plain(" ".join(state.planned_text.split()), _QUOTED)) if writes and not chosen else ""
    small = [Text("-# These results include the plans that play before yours.")] if state.counts_plans else []
    return post_of([*lines, *small, *([Text(f"> {quoted}")] if quoted else [])], rows)


def _target_menu(state: PlanPanel) -> tuple[str, Select | None]:
    """Return the prompt and menu for an action that takes several targets, or no menu if there is none."""
    view = state.view
    options = [Option(label(each.choice, view).name, str(each.intent.target)) for each in state.targets if each.choice]
    options = paged(options, _MENU_BYTES // 2)[0]
    if len(options) < 2:
        return "", None
    [action] = (each for each in view.actions(state.who) if each.code == state.targets[0].intent.action)
    most = min(action.targets or 1, len(options), 1 + _OTHERS // max(len(f"+{each.value}") for each in options))
    more = f" (/plan takes {action.targets})" if most < min(action.targets or 1, len(options)) else ""
    prompt = f"Pick up to {most} targets for {literal(action.name)}{more}"
    menu = ids.PlanTargetMenu(state.view.encounter, state.who, state.offset, action.code)
    return prompt, Select(plain(f"{prompt}…"), menu, options, most)


def _in_detail(state: PlanPanel, chosen: Picked | None) -> list[Line]:
    """Describe the full result of a rulebook action that is picked or planned."""
    wanted, shown = state.wanted, chosen or state.plan
    if not (wanted and wanted.choice and shown) or wanted.stake.rest is None:
        return []
    summary = choice(wanted.choice.outcome, state.view).outcome
    lines = [Line(detail=summary if wanted.stake == shown.stake else f"As it is now: {summary}", icon="🎲")]
    return [*lines, Line(detail=_FREE, icon="⚠️")] if wanted.free else lines


def _is_late(state: PlanPanel) -> bool:
    """Return whether the character's turn has passed."""
    return state.due and all(holder.id != state.who for holder in state.view.holders())


def _when(state: PlanPanel) -> str:
    if _is_late(state):
        return "Your turn is over, so it is posted as soon as you send it."
    if state.view.held and state.who in state.view.playing:
        return "The GM has paused the fight, so it plays after that."
    return "It plays at once." if state.due else "It plays by itself on your turn, unless its outcome changes."


def _outcome(state: PlanPanel, intent: Intent, expected: ExpectedOutcome) -> str:
    if intent.action == NO_ACTION and plans.has_acted(state.briefing):
        return "you have used your action already"
    return plans.outcome(intent, expected, state.who, state.view)


def _described(state: PlanPanel, intent: Intent, expected: ExpectedOutcome) -> str:
    return f"{plans.action(intent, state.who, state.view)}: {_outcome(state, intent, expected)}"


def _chosen(state: PlanPanel, chosen: Picked, *, writes: bool) -> list[Line]:
    advice = "Press Write plan to add your emote." if writes else "Press Plan it."
    if writes and state.planned_text:
        advice = "Press Keep my text to send it with your emote, or Write plan to change that."
    then = "Until you send it, your earlier plan still counts." if state.plan else _when(state)
    return [Line("Not sent yet.", f"{_described(state, chosen.intent, chosen.stake)}. {advice} {then}", "👉")]


def _plan_status(state: PlanPanel, *, writes: bool) -> list[Line]:
    plan, blocker, text = state.plan, state.blocker, state.planned_text
    if _is_late(state) and not (writes or state.options):
        return [Line(detail="Your turn is over for this round. You can plan again once the next is rolled.")]
    if plan is None:
        if state.options:
            advice = "Press Write plan to pick an action and write your emote." if writes else "Pick an action."
        else:
            advice = "Press Write plan for your emote." if writes else "Pick “No action” to pass your turn."
        return [Line(detail=f"{advice} {_when(state)}", icon="👉")]
    if blocker is not None:
        why = plans.why_it_waits(plan.intent, plan.stake, blocker, state.who, state.view)
        action = plans.action(plan.intent, state.who, state.view)
        summary = Line("Your plan will not play as it is.", f"{action}.", "⚠️", hint=why)
    else:
        after = "Send it again to play it." if state.due and plan.who not in state.view.playing else ""
        when = after or (_when(state) if state.view.held else "It plays by itself, unless that changes.")
        summary = Line("Planned.", f"{_described(state, plan.intent, plan.stake)}. {when}", "✅")
    if not writes:
        why = "Your turn is over" if state.view.settings.emotes is EmoteMode.ON else "Emotes are off here"
        return [summary, *([Line(detail=f"{why}, so your text is kept and not posted.")] if text else [])]
    return [summary] if text else [summary, Line(detail="It has no emote.")]


def _send_buttons(state: PlanPanel, chosen: Picked | None, *, writes: bool) -> list[Button]:
    view, plan, blocker = state.view, state.plan, state.blocker
    owner, value = (view.encounter, state.who), _value(chosen.intent, chosen.stake) if chosen else ""
    buttons = (
        [Button("Write plan", ids.WritePlan(*owner, state.offset, value or None), Style.primary)] if writes else []
    )
    intent = chosen.intent if chosen else plan.intent if plan else Intent()
    useful = writes or intent.action != NO_ACTION or not _is_late(state)
    if chosen and useful:
        words = "Plan it" if not writes else "Keep my text" if state.planned_text else "No emote"
        buttons.append(Button(words, ids.SendPlan(*owner, chosen.round, chosen.attacks, value)))
    elif plan and useful and (blocker.refusal is None if blocker else state.due and plan.who not in view.playing):
        now = state.idle if plan.intent.action == NO_ACTION else state.wanted
        value = _value(plan.intent, now.stake if now else (blocker and blocker.now) or plan.stake)
        buttons.append(Button("Send as it is", ids.SendPlan(*owner, view.round, state.attacks, value)))
    if plan:
        buttons.append(Button("Withdraw", ids.WithdrawPlan(*owner), Style.danger))
    return buttons


def _options(state: PlanPanel) -> tuple[list[Option], int]:
    """Return a page of choices and the offset of the next page, or 0 if it is the last."""
    first, *later = paged([_option(state, candidate) for candidate in state.options], _MENU_BYTES)
    return [*first, _option(state, state.idle)], state.offset + len(first) if state.more or later else 0


def _option(state: PlanPanel, candidate: PlanOption) -> Option:
    view, intent, value = state.view, candidate.intent, _value(candidate.intent, candidate.stake)
    if candidate.choice is None:
        return Option("No action", value, _outcome(state, intent, candidate.stake).capitalize())
    known = plans.named_action(intent, state.who, view)
    summary, verb = label(candidate.choice, view), known.name if known else intent.action.title()
    if intent.others:
        return Option(plain(plans.action(intent, state.who, view)), value, summary.outcome)
    # The label of a heal, a guard or an action without one target names the action already.
    untargeted = intent.target is None or (known and known.targets is None)
    named = untargeted or intent.action == HEAL or intent.attack is not None
    return Option(plain(summary.name if named else f"{verb} {summary.name}"), value, summary.outcome)


def form(state: PlanPanel, chosen: Picked | None = None) -> discord.ui.Modal:
    view, plan, draft, who = state.view, state.plan, state.draft, name(state.view, state.who)
    options, _ = _options(state)
    wanted = next((each.intent for each in (state.wanted, chosen, plan) if each), None)
    note = _when(state)
    if plan and state.blocker:
        note = plans.why_it_waits(plan.intent, plan.stake, state.blocker, state.who, view)
    elif state.wanted and state.wanted.free:
        note = _FREE
    if state.wanted and not _value_for(state, options, wanted):  # it is on another page, or has several targets
        options = [_option(state, state.wanted), *options[:-1][: MOST_OPTIONS - 2], options[-1]]
    if chosen and (shown := _value_for(state, options, wanted)) and picked(shown, 0, 0).stake != chosen.stake:
        note = "The outcome has changed since you picked. The list has it as it is now."
    preset = _value_for(state, options, wanted) or (options[-1].value if len(options) == 1 else None)
    if wanted is None and not state.idle.stake.works and not state.offset:
        preset = options[-1].value
    if ordinary := state.due and plan is None and chosen is None:
        note = "It happens when your emote is posted."
    options = [_with_outcome(state, option) for option in options]
    action = Field(ACTION, "Your action", plain(note), filled=preset or "", options=options, required=not ordinary)
    where = ids.PlanForm(state.view.encounter, state.who, view.round, state.attacks, draft.source if draft else 0)
    advice = emotes.KEPT if draft and draft.text != state.planned_text else "Write it for that outcome."
    text = emotes.fields(draft, f"{advice} *Italics* and **bold** work.", required=ordinary)
    fields = [action, *_more_targets(state), *text]
    return form_of(plain(f"Write as {who}" if state.due else f"Plan {who}'s turn", 45), where, fields)


def _more_targets(state: PlanPanel) -> list[Field]:
    """Return one menu for all multi-target actions, because a form's menus cannot depend on each other."""
    several = {each.code: each for each in state.view.actions(state.who) if (each.targets or 0) > 1}
    found = [each for each in state.options if each.intent.action in several]
    offered = Counter(each.intent.action for each in found)
    options = [_with_outcome(state, _option(state, each)) for each in found if offered[each.intent.action] > 1]
    options = paged(options, _MENU_BYTES)[0]
    reach = {several[code].name: min(several[code].targets or 1, count) for code, count in offered.items() if count > 1}
    if not options:
        return []
    note = plain(" ".join(f"{action} reaches up to {most} in all." for action, most in reach.items()))
    most = min(max(reach.values()), len(options))
    return [Field(ALSO, "More targets", note, options=options, required=False, most=most)]


def _with_outcome(state: PlanPanel, option: Option) -> Option:
    """Put the outcome in the label, because a closed menu shows nothing else while the emote is written."""
    shown = picked(option.value, 0, 0)
    described = _described(state, in_full(shown.intent, state.plan), shown.stake)
    return Option(plain(described), option.value, option.description)


def _value_for(state: PlanPanel, options: Sequence[Option], intent: Intent | None) -> str | None:
    return next((o.value for o in options if in_full(picked(o.value, 0, 0).intent, state.plan) == intent), None)


def unused_hit_warning(state: PlanPanel) -> str:
    """Return a warning if the plan leaves a hit unused."""
    plan = state.plan
    wasted = plan is not None and plan.intent.action == NO_ACTION and plan.stake.works and not plan.stake.falls
    wasted = wasted and not plans.has_acted(state.briefing)
    warning = "Your roll would hit, and this plan does not use it. Pick an action below if you want it to."
    return warning if wasted else ""
