"""What cards, panels and the board say under the pre-roll rules."""

from collections import defaultdict

from bot.rules.outcomes.events import Outcome
from bot.rules.preroll import card_facts, events
from bot.rules.preroll.card_facts import Tip, TurnAdvice
from bot.rules.preroll.events import AttackReport, Verdict
from bot.rules.preroll.state import GuardKind, Payment
from bot.rules.preroll.table_lookup import PASSIVE_WARD
from bot.rules.view import FightView
from bot.text import outcome_text
from bot.text.combatants import gauge, name, names, victims_chat, you
from bot.text.lines import Line
from bot.text.outcome_text import with_bonus
from bot.text.phrases import counted, dotted
from bot.text.preroll import mass_attacks, tables
from bot.text.preroll.events import barred, own_roll
from bot.text.preroll.roll_text import (
    MEANINGS,
    arithmetic,
    for_damage,
    hits,
    is_blocked,
    other_outcomes,
    quoted_note,
    verb,
)
from bot.text.registry import ChatEntry, Topic, badge, chat, chat_badge, chat_of, lines
from bot.text.scenes import goals
from bot.text.settings import how_to_end

_ADVICE = {
    TurnAdvice.NONE: "",
    TurnAdvice.GUARD: "You can still defend or ward someone, with Act. Then {end}.",
    TurnAdvice.PICK: "Pick a target.",
    TurnAdvice.OTHERS: "Act has your other actions. Then {end}.",
    TurnAdvice.NOTHING: "To end your turn, {end}.",
    TurnAdvice.END: "Your turn is still open: {end}.",
    TurnAdvice.NO_ENEMY: "No enemy is left: press Act, or Done.",
}
_ADVICE_TO_GM = _ADVICE | {
    TurnAdvice.GUARD: "They can still defend or ward someone, with Act. Otherwise press Done.",
    TurnAdvice.PICK: "Pick their target.",
    TurnAdvice.OTHERS: "Act has their other actions. Otherwise press Done.",
    TurnAdvice.NOTHING: "Press Done when they have posted.",
    TurnAdvice.END: "Their turn is still open: press Done when they have posted.",
}
_TIP_HEADS = {Tip.WARD: "Ward:", Tip.DEFEND: "Defend:", Tip.READY: "Ready:"}
_TIPS = {
    Tip.ENEMY_ACT: "The attacks in the roll list happen by themselves.",
    Tip.EXTRA_ATTACK: "You can add an extra one here.",
    Tip.ENEMY_REACT: "Enemies do not react under these rules.",
    Tip.UNCONSCIOUS: "You are unconscious: you can only block a hit on you, if that leaves you standing.",
    Tip.PASSIVES: f"Free before round 1: a passive ward takes {PASSIVE_WARD} off enemies' rolls in that round.",
    Tip.REACT_COSTS: "Reacting costs your Defense Point. It does not come back this fight; you keep your action.",
    Tip.NO_POINT: "Reacting costs a Defense Point, and you have none.",
    Tip.WARD: "halve an enemy's roll against you or an ally, from where you are.",
    Tip.DEFEND: "step in front of an ally and halve the enemy's roll. If it still hits, it hits you instead.",
    Tip.READY: "choose now, and the Defense Point is spent by itself on the next hit.",
    Tip.ACTION_GUARDS: (
        "Defend or ward to lower an enemy's roll by half of yours. "
        "If you defend, you step in and take any hit. If you ward, you stay where you are."
    ),
    Tip.MISS: "After a miss you can still defend or ward someone, or try something else.",
    Tip.BARRED: "While that lasts, you can neither act nor protect anyone.",
    Tip.BYSTANDER: "A bystander has no roll, turn or Defense Point.",
    Tip.WAIT: "It is not your turn yet. To pick your action now, press Plan.",
    Tip.DOWN: "You are unconscious, and can do nothing until you are back up.",
    Tip.NO_REACTIONS: "These rules have no guards or reactions. You act on your turn, once the round is rolled.",
    Tip.BEFORE_TURN: "Until your turn, your action can only defend or ward.",
}
_TIPS_TO_GM = _TIPS | {
    Tip.UNCONSCIOUS: "They are unconscious, and can only block a hit on themself, if that leaves them standing.",
    Tip.REACT_COSTS: "Reacting costs their Defense Point. It does not come back this fight; they keep their action.",
    Tip.NO_POINT: "Reacting costs a Defense Point, and they have none.",
    Tip.WARD: "halve an enemy's roll against them or an ally, from where they are.",
    Tip.DEFEND: "step in front of an ally and halve the enemy's roll. If it still hits, it hits the defender instead.",
    Tip.ACTION_GUARDS: (
        "They can defend or ward to lower an enemy's roll by half of theirs. "
        "If they defend, they step in and take any hit. If they ward, they stay where they are."
    ),
    Tip.MISS: "After a miss they can still defend or ward someone, or try something else.",
    Tip.BARRED: "While that lasts, they can neither act nor protect anyone.",
    Tip.WAIT: "Their roll is a fumble, which takes effect as their turn starts.",
    Tip.DOWN: "They are unconscious, and can do nothing until they are back up.",
    Tip.NO_REACTIONS: "These rules have no guards or reactions.",
    Tip.BEFORE_TURN: "Their roll is a fumble, which takes effect as their turn starts.",
}


@badge.register
def _(fact: events.TargetSet, view: FightView) -> str:
    return mass_attacks.standing_target(fact.target, view) if fact.target else ""


@badge.register
def _(fact: card_facts.Resources, view: FightView) -> str:
    roll = "" if fact.roll is None else f"🎲{fact.roll}{' used' if fact.acted else ''}"
    return dotted(_shield(fact.points), roll)


@badge.register
def _(fact: events.ResourceLevel, view: FightView) -> str:
    return "" if fact.left is None else f"{fact.name} {fact.left}/{fact.most}"


@chat_badge.register
def _(fact: events.ResourceLevel, view: FightView, turn: bool) -> str:
    return badge(fact, view) if turn or fact.left != fact.most else ""


@lines.register
def _(event: events.ResourceLevel, view: FightView) -> list[Line]:
    return [] if event.left is None else [Line(f"{name(view, event.who)}:", badge(event, view), "✏️")]


@lines.register
def _(fact: card_facts.EnemyReadiness, view: FightView) -> list[Line]:
    alike, hint = defaultdict[str, list[int]](list), "The GM plays one with /use as."
    for enemy in fact.enemies:
        states = (f"{each.action}: {tables.why_spent(each) or 'ready'}" for each in enemy.tables or ())
        alike[dotted(*states)].append(enemy.who)
    return [Line(names(view, who, 4), states, "👹", hint=hint) for states, who in alike.items() if states]


def _shield(points: int | None) -> str:
    return "" if points is None else f"🛡️{points}"


@chat_badge.register
def _(fact: card_facts.Resources, view: FightView, turn: bool) -> str:
    points = "" if fact.points is None or fact.points == view.settings.points else counted(fact.points, "point")
    if not turn or fact.roll is None:
        return points
    rolled = f"rolled {fact.roll}: {MEANINGS[fact.verdict]}" if fact.verdict else ""  # else its briefing has it
    return ", ".join(filter(None, ("action used" if fact.acted else rolled, points)))


@chat.register
def _(fact: card_facts.OwnRoll | card_facts.SharedTurnEntry, view: FightView) -> list[ChatEntry]:
    if fact.roll is None or fact.roll.preview is None or fact.acted:
        return []
    return [ChatEntry(f"{name(view, fact.roll.who)} rolled {own_roll(fact.roll)}", topic=Topic.TURN)]


@badge.register
def _(fact: card_facts.Roles, view: FightView) -> str:
    return ", ".join(fact.names or ())


@badge.register
def _(fact: card_facts.GetsUp, view: FightView) -> str:
    return f"gets up after {counted(fact.turns, 'more turn')}" if fact.turns > 0 else "gets up next turn"


@badge.register
def _(fact: card_facts.Stance, view: FightView) -> str:
    if fact.how is Payment.READY:
        return f"ready to {fact.manner} {names(view, fact.targets)}"
    return f"{'wards' if fact.manner is GuardKind.WARD else 'guards'} {names(view, fact.targets)}"


@lines.register
def _(fact: card_facts.EnemyTurnSummary, view: FightView) -> list[Line]:
    """Say who was hit and by whom, for the GM to narrate. The roll list has the plain dice."""
    hits_on, misses = {health.who: list[str]() for health in fact.health_views}, []
    single, grouped = ([attack for attack in fact.attacks if attack.sweeps is kind] for kind in (False, True))
    for attack in single:
        attacker = name(view, attack.attacker)
        guarded = (f", on {arithmetic(attack, view)}" if attack.guards else "") + quoted_note(attack.reading.note)
        if hits(attack):
            instead = f" in {name(view, attack.target)}'s place" if attack.taken_by != attack.target else ""
            hits_on[attack.taken_by].append(f"{attacker}{for_damage(attack, view)}{instead}{guarded}")
        else:
            misses.append(f"{attacker} → {name(view, attack.taken_by)}{guarded}")
    hit = [each for each in fact.health_views if hits_on[each.who]]
    parts = [Line(name(view, g.who), f"is hit by {'; '.join(hits_on[g.who])}. {gauge(g)}", "🩸") for g in hit]
    outcomes = defaultdict[int, list[Outcome]](list)
    for outcome in (outcome for attack in single for outcome in attack.outcomes):
        if outcome.effect is None or outcome not in outcomes[outcome.who]:
            outcomes[outcome.who].append(outcome)
    for who, own in outcomes.items():
        health = "" if all(each.effect for each in own) or hits_on.get(who) else gauge(view[who].health_view)
        parts.append(Line(name(view, who), f"{outcome_text.clauses(own, view)}. {health}", "🌀"))
    if misses:
        parts.append(Line("Missed:", "; ".join(misses), "💨"))
    on_everyone = [*mass_attacks.listing(grouped, view), *mass_attacks.health(grouped, fact.health_views, view)]
    return on_everyone + parts or [Line(detail="No attack this round.")]


@chat.register
def _(fact: card_facts.EnemyTurnSummary, view: FightView) -> list[ChatEntry]:
    return victims_chat(view, fact.health_views)


@lines.register
def _(fact: card_facts.UnusedHits, view: FightView) -> list[Line]:
    hint = "Press Act to use yours before the next round."
    return [Line("Unused hits:", f"{names(view, fact.who)}.", "⚔️", hint=hint)] if fact.who else []


@lines.register
def _(fact: card_facts.CanBlock, view: FightView) -> list[Line]:
    return [Line("Down, but can still block the hit:", f"{names(view, fact.who)}.", "🛡️")] if fact.who else []


@lines.register
def _(fact: card_facts.SharedTurnEntry, view: FightView) -> list[Line]:
    roll = own_roll(fact.roll, "a ") if fact.roll else ""
    if fact.acted and fact.roll and fact.roll.preview:
        roll = "action used, turn still open"
    health = f"{gauge(fact.health_view)} {_shield(fact.points)}".strip()
    hit_by = f"hit by {names(view, fact.hit_by, 3)}" if fact.hit_by else ""
    detail = dotted(
        roll,
        health,
        *(badge(each, view) for each in fact.levels),
        hit_by,
        *(badge(each, view) for each in fact.effects),
    )
    return [Line(name(view, fact.health_view.who), detail)]


@lines.register
def _(fact: card_facts.OwnRoll, view: FightView) -> list[Line]:
    if fact.roll is None:
        return [Line(detail="No roll until the next round." if view.round else "No action until round 1.")]
    roll, to_gm = fact.roll, view.is_played_in_game(fact.roll.who)
    who, their, have = you(view, roll.who, "You"), *(("their", "has") if to_gm else ("your", "have"))
    advice = (_ADVICE_TO_GM if to_gm else _ADVICE)[fact.advice].format(end=how_to_end(view.settings))
    rolled = f"{who} rolled {with_bonus(roll.roll, 0 if fact.acted else roll.bonus, roll.given, roll.pair)}"
    total = "" if fact.used in (None, roll.roll) else f", which came to {fact.used}"
    if fact.fumbled:
        return [Line(f"{rolled}{total}: a fumble,", f"which has used {their} action. {advice}", "🎲")]
    if fact.acted:
        return [Line(f"{rolled}{total},", f"and {have} used {their} action. {advice}", "🎲")]
    if roll.barred_by:
        head = f"{rolled}{barred(roll)}."
    elif roll.preview is None:
        head = f"{rolled}: a {MEANINGS[roll.verdict]}." if roll.verdict in MEANINGS else f"{rolled}."
    else:
        head = f"{who} rolled {own_roll(roll)}." if roll.preview.own else f"No roll: {own_roll(roll)}."
    if roll.verdict is Verdict.FUMBLE:
        return [Line(head, f"It takes effect as {their} turn starts, and uses {their} action.", "🎲")]
    if fact.advice is TurnAdvice.NO_ENEMY and view.has_rivals:
        return [Line(head, "No opponent is left: press Act, or Done.", "🎲")]
    return [Line(head, advice, "🎲")]


@lines.register
def _(fact: card_facts.GoalPreview, view: FightView) -> list[Line]:
    goal, own = fact.goal, fact.own
    effect = "adds 1" if own.total >= goal.dc else f"falls short of {goal.dc}"
    roll = f"{you(view, fact.who, 'your')} {with_bonus(own.face, own.bonus, pair=own.pair)} {effect}"
    return [Line(goal.name, dotted(goals.bar(goal), roll, goals.clock(goal, view)), "🎯")]


@lines.register
def _(fact: card_facts.OwnHealth, view: FightView) -> list[Line]:
    points = "" if fact.points is None else f"🛡️ {counted(fact.points, 'Defense Point')}"
    return [Line(detail=dotted(gauge(fact.health_view), *(badge(each, view) for each in fact.levels), points))]


@lines.register
def _(fact: card_facts.IncomingAttack, view: FightView) -> list[Line]:
    attack, attacker = fact.attack, name(view, fact.attack.attacker)
    if attack.doomed:
        why = "cannot attack" if view[attack.attacker].up else "is down"
        news = f"{attacker} {why}, so attack {attack.number} on {you(view, fact.who)} will not happen."
        return [Line(detail=news, icon="🚫", attack=attack.number)]
    news = f"{attacker} {verb(attack)} {_whom(attack, fact.who, view)}{for_damage(attack, view)}"
    rolled = "" if attack.reading.unrolled else f", rolled {arithmetic(attack, view)}"
    reader = None if view.is_played_in_game(fact.who) else fact.who
    news += other_outcomes(attack, view, brief=True, you=reader)
    if is_blocked(attack):
        news += " (blocked)."
    else:
        news += f" (attack {attack.number}{rolled})." if hits(attack) or attack.guards else "."
    news += f" That will take {you(view, fact.who)} down." if fact.fells else ""
    return [Line(detail=news, icon="🩸" if hits(attack) else "💨", attack=attack.number)]


def _whom(attack: AttackReport, reader: int, view: FightView) -> str:
    if attack.taken_by != reader:
        return f"{name(view, attack.taken_by)} in {you(view, reader, 'your')} place"
    return you(view, reader) + ("" if attack.target == reader else f" in {name(view, attack.target)}'s place")


@lines.register
def _(fact: card_facts.RoundAttacks, view: FightView) -> list[Line]:
    numbers = set(fact.open)
    threats = mass_attacks.listing((attack for attack in fact.attacks if attack.number in numbers), view)
    return [Line("Open attacks"), *threats] if threats else []


@chat.register
def _(fact: card_facts.RoundAttacks, view: FightView) -> list[ChatEntry]:
    return chat_of(fact.attacks, view)


@lines.register
def _(fact: card_facts.Hint, view: FightView) -> list[Line]:
    tips = _TIPS_TO_GM if view.is_played_in_game(fact.who) else _TIPS
    return [Line(_TIP_HEADS.get(fact.tip, ""), tips[fact.tip])]
