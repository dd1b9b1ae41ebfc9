"""What the start and the end of a turn do to those whose turn it is: waking, getting up, and their effects."""

from bot.rules.core import health
from bot.rules.core.play import Play
from bot.rules.core.state import Healing, Side, State
from bot.rules.outcomes import effects, upkeep
from bot.rules.outcomes.facts import TurnLost
from bot.rules.preroll.state import Fighter, PrerollFight, TurnEnd, TurnStart


def gets_up(fight: PrerollFight, fighter: Fighter) -> bool:
    """As its next turn starts, under a rulebook's `Down`."""
    return fight.book.down is not None and fighter.side is Side.PLAYERS and fighter.missed >= fight.book.down


def state_changed(play: Play[PrerollFight], fighter: Fighter, before: State) -> None:
    fighter.missed = 0


def start(play: Play[PrerollFight], deed: TurnStart) -> None:
    fight = play.fight
    fight.ledger.append(deed)
    for who in deed.characters:
        if fight.get(who).state is State.WAKING:
            health.change(play, Healing(who, 0, if_unconscious=0, wakes=True))
    for fighter in map(fight.get, deed.fresh):
        if fight.book.down is not None and not fighter.health and fighter.side is Side.PLAYERS:
            _lie(play, fighter)
        if fighter.borne:
            _bear(play, fighter)


def _lie(play: Play[PrerollFight], fighter: Fighter) -> None:
    if gets_up(play.fight, fighter):
        health.change(play, Healing(fighter.id, fighter.max_health, if_unconscious=fighter.max_health, wakes=True))
        health.announce(play, fighter.id)  # before a poison or a fumble
    else:
        fighter.missed += 1


def _bear(play: Play[PrerollFight], fighter: Fighter) -> None:
    stunning = effects.barring(fighter)
    upkeep.start(play, fighter)
    if stunning is not None:
        fighter.stunned = True
        if fighter.up and not fighter.bystander:
            play.tell(TurnLost(fighter.id, stunning.name))


def end(play: Play[PrerollFight], deed: TurnEnd) -> None:
    play.fight.ledger.append(deed)
    for who in deed.members:
        upkeep.end(play, play.fight.get(who))
