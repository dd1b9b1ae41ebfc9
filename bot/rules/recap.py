"""The story of a fight in numbers."""

from bot.rules.health import gauge, veil
from bot.rules.model import Combatant, Fight, Tally
from bot.rules.recruit import Side
from bot.rules.settings import EnemyHealth
from bot.rules.wording import Line, counted, listed, secret

_MOST_REMOVED = 100  # every step stores them
_HONOURS = (
    ("dealt", "⚔️", "Most damage"),
    ("healed", "💚", "Most healing"),
    ("stopped", "🛡️", "Most hits stopped"),
    ("twenties", "🎲", "Most natural 20s"),
)


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 60:
        return f"{minutes} min" if minutes else "under a minute"
    hours, minutes = divmod(minutes, 60)
    return f"{hours} h {minutes:02} min" if hours < 48 else f"{hours // 24} days {hours % 24} h"


def removed(fight: Fight) -> list[Combatant]:
    """The latest of those who took part and were then removed, with only what the recap needs."""
    fresh = [
        Combatant(
            id=c.id, name=c.name, side=c.side, health=c.health, max_health=c.max_health, state=c.state, tally=c.tally
        )
        for c in fight.departed.values()
        if fight.round and not c.hidden and (c.tally != Tally() or not c.health)
    ]
    return [*fight.retired, *fresh][-_MOST_REMOVED:]


def recap(fight: Fight, now: float) -> list[Line]:
    """Tallies are part of the state, so an undone step has already left them."""
    everyone = [*fight.visible(), *removed(fight)]
    players = [c for c in everyone if c.side is Side.PLAYERS]
    enemies = [c for c in everyone if c.side is Side.ENEMIES]
    length = f"{counted(fight.round, 'round')} in {duration(now - fight.started)}."
    score = (
        f"{sum(not c.health for c in enemies)} of {len(enemies)} enemies defeated; "
        f"{sum(c.health > 0 for c in players)} of {len(players)} players standing."
    )
    lines = [Line(f"{fight.title or 'The fight'} is over.", f"{length} {score}", "🏁")]
    for tally, icon, title in _HONOURS:
        best = max((getattr(c.tally, tally) for c in players), default=0)
        if best:
            winners = listed((c for c in players if getattr(c.tally, tally) == best), 4)
            lines.append(Line(f"{title}:", f"{winners} ({best})", icon, private=tally == "dealt" and _in_words(fight)))
    for title, side in (("Players", players), ("Enemies", enemies)):
        if side:
            lines += [Line(), Line(title), *(_row(fight, combatant) for combatant in side)]
    return [*lines, Line(), Line(detail="GM: /encounter export has the full log, and /undo reopens the fight.")]


def _in_words(fight: Fight) -> bool:
    return fight.settings.enemy_health is EnemyHealth.WORDS


def _row(fight: Fight, combatant: Combatant) -> Line:
    tally = combatant.tally
    dealt = f" · dealt {tally.dealt}"
    # What the players dealt would add up to the enemies' health.
    detail = secret(dealt) if combatant.side is Side.PLAYERS and _in_words(fight) else dealt
    detail += veil(fight, combatant, f" · took {tally.taken}")
    detail += veil(fight, combatant, f" · healed {tally.healed}") if tally.healed else ""
    detail += f" · stopped {counted(tally.stopped, 'hit')}" if tally.stopped else ""
    detail += f" · {counted(tally.twenties, 'natural 20')}" if tally.twenties else ""
    left = "" if combatant.id in fight.roster or not combatant.health else " · left"
    return Line(str(combatant), gauge(fight, combatant) + left + detail)
