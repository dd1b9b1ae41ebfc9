"""Effects: what one does, and how it lies on its bearer. They mean the same under every rule set."""

from bot.rules.core.values import Value

EVERY_ROLL = ""


class Bonus(Value):
    stat: str  # as `stat_key` gives it, or EVERY_ROLL
    amount: int
    named: str = ""  # the stat as it was typed


class Effect(Value, kw_only=True, omit_defaults=True):
    """With no parts it is a label, and with no duration it lasts until it is removed."""

    name: str
    bonuses: tuple[Bonus, ...] = ()
    deals: int = 0
    takes: int = 0
    harm: str | None = None  # dice or a number, as each of the bearer's turns starts
    mend: str | None = None
    absorbs: int = 0
    untouchable: bool = False
    weak: tuple[str, ...] = ()
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    attacks: int = 0
    bars: tuple[str, ...] = ()  # actions, by name
    no_action: bool = False
    rounds: int | None = None
    next_roll: bool = False

    def on(self, stat: str) -> int:
        """What it adds to a roll that adds this stat."""
        return sum([bonus.amount for bonus in self.bonuses if bonus.stat in (EVERY_ROLL, stat)])

    @property
    def hampers(self) -> bool:
        """Whether it makes one of its bearer's actions worse, or bars one."""
        return bool(self.bars) or min(self.deals, 0, *(bonus.amount for bonus in self.bonuses)) < 0

    @property
    def is_boon(self) -> bool:
        """Whether it does its bearer some good, and no harm."""
        gains = (*(bonus.amount for bonus in self.bonuses), self.deals, -self.takes, self.attacks)
        harms = min(gains) < 0 or any((self.harm, self.weak, self.bars, self.no_action))
        return not harms and any((*gains, self.mend, self.absorbs, self.untouchable, self.resist, self.immune))


class ActiveEffect(Value, kw_only=True):
    effect: Effect
    left: int | None  # of the bearer's turns
    shield: int  # what it can still absorb
    by: int | None = None  # whose doing it is
    from_round: int = 0  # no earlier turn counts
    counting: bool = False  # the bearer's present turn does
