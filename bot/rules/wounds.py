"""Damage and healing. Health is always worked out from the round's ledger, so a stopped hit never landed."""

from dataclasses import replace

from bot.rules.health import gauge
from bot.rules.model import Blow, Combatant, Ledger, Mending, State
from bot.rules.play import Play
from bot.rules.recruit import Side


def hurt(play: Play, victim: Combatant, blow: Blow) -> None:
    """Land a blow, after everything else that has happened this round."""
    _ledger(victim).entries.append(blow)
    _count(play, victim, blow, blow.damage)
    # Nothing before it has changed, so a thousand blows need not each replay the ledger.
    _become(play, victim, *_work_out(victim, Ledger(victim.health, victim.state, [blow])))


def revise(play: Play, victim: Combatant, attack: int, damage: int) -> None:
    """Change what an open attack did, in its place. 0 takes it back."""
    for blow in _ledger(victim).entries:
        if isinstance(blow, Blow) and blow.attack == attack:
            _count(play, victim, blow, damage - blow.damage)
            blow.damage = damage
    _settle(play, victim)


def withdraw(play: Play, victim: Combatant, attack: int) -> None:
    """Take an open attack off this victim altogether."""
    revise(play, victim, attack, 0)
    ledger = _ledger(victim)
    ledger.entries = [e for e in ledger.entries if not (isinstance(e, Blow) and e.attack == attack)]


def foresee(victim: Combatant, attack: int, damage: int) -> tuple[int, State]:
    """The health and state that `revise` would leave."""
    ledger = victim.ledger or Ledger(victim.health, victim.state)
    entries = [replace(e, damage=damage) if isinstance(e, Blow) and e.attack == attack else e for e in ledger.entries]
    return _work_out(victim, Ledger(ledger.health, ledger.state, entries))


def mended(health: int, state: State, mending: Mending) -> tuple[int, State]:
    """The health and state after one healing."""
    amount = mending.amount if state is State.UP else mending.if_unconscious
    health = min(health + amount, mending.ceiling)
    if state is State.UP or not health:
        return health, state
    return health, State.UP if mending.wakes else State.WAKING


def heal(play: Play, patient: Combatant, mending: Mending, healer: Combatant | None = None) -> int:
    """Heal, and return the health gained. Healing someone who is down closes the attacks that landed on them."""
    before = patient.health
    if patient.state is State.DOWN:
        close(play, patient)
    _ledger(patient).entries.append(mending)
    _settle(play, patient)
    if healer is not None:
        healer.tally.healed += patient.health - before
    return patient.health - before


def cap(combatant: Combatant) -> None:
    """Note a new maximum in its place, so that no earlier hit, once stopped, gives back health above it."""
    _ledger(combatant).entries.append(Mending(0, if_unconscious=0, wakes=False, ceiling=combatant.max_health))


def close(play: Play, combatant: Combatant) -> None:
    """Make final what has landed on a combatant."""
    for blow in combatant.ledger.entries if combatant.ledger else ():
        if isinstance(blow, Blow) and blow.attack is not None:
            play.fight.attacks[blow.attack - 1].closed = True
    combatant.ledger = None


def set_health(play: Play, combatant: Combatant, health: int, state: State | None = None) -> None:
    """Set health outright, which closes what has landed. By default it is then up, or else stays out."""
    close(play, combatant)
    out = State.DEAD if combatant.state is State.DEAD else State.DOWN
    _become(play, combatant, health, state or (State.UP if health else out))


def announce(play: Play) -> None:
    """Tell everyone whose state has changed since the last call."""
    for combatant_id, before in () if play.quiet else play.shaken.items():
        combatant = play.fight.roster.get(combatant_id)
        if combatant is not None and combatant.state is not before:
            icon, news, detail = _news(play, combatant, before)
            chat = f"{combatant} {news}"
            play.say(f"{chat}.", detail, icon=icon, about=combatant, tell=[combatant], chat=chat)
    play.shaken.clear()


def _news(play: Play, combatant: Combatant, before: State) -> tuple[str, str, str]:
    if combatant.state is State.DEAD:
        return "🪦", "is dead", ""
    if combatant.state is State.DOWN:
        return ("☠️", "is defeated", "") if combatant.side is Side.ENEMIES else ("💫", "is down", "")
    if combatant.state is State.WAKING:
        return "💤", "is coming round", "Unconscious until their turn starts."
    return "✨", "wakes" if before is State.WAKING else "is back up", gauge(play.fight, combatant)


def _ledger(combatant: Combatant) -> Ledger:
    if combatant.ledger is None:
        combatant.ledger = Ledger(combatant.health, combatant.state)
    return combatant.ledger


def _count(play: Play, victim: Combatant, blow: Blow, damage: int) -> None:
    victim.tally.taken += damage
    if blow.source is not None:
        play.fight.get(blow.source).tally.dealt += damage


def _work_out(combatant: Combatant, ledger: Ledger) -> tuple[int, State]:
    health, state = ledger.health, ledger.state
    for entry in ledger.entries:
        if state is State.DEAD:
            break
        if isinstance(entry, Mending):
            health, state = mended(health, state, entry)
        elif not health and entry.deadly and entry.damage >= combatant.max_health:
            state = State.DEAD
        else:
            health = max(0, health - entry.damage)
            state = state if health else State.DOWN
    return health, state


def _settle(play: Play, combatant: Combatant) -> None:
    _become(play, combatant, *_work_out(combatant, _ledger(combatant)))


def _become(play: Play, combatant: Combatant, health: int, state: State) -> None:
    before, combatant.health, combatant.state = combatant.state, health, state
    if state is not before:
        play.shaken.setdefault(combatant.id, before)
        play.rules.state_changed(play, combatant, before)
