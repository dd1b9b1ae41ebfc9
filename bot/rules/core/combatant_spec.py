"""A combatant as it is written down before a fight: in a command, a roster file or a saved party."""

from msgspec import Struct

from bot.rules.core.effects import Effect
from bot.rules.core.scene import CueSubject
from bot.rules.core.state import Side
from bot.rules.core.values import Value


class CarriedState(Value):
    """How its last fight left it."""

    health: int
    dead: bool
    effects: tuple[Effect, ...]
    uses: tuple[str, ...]  # a table's key for each that is spent


class CombatantSpec(Struct, frozen=True, forbid_unknown_fields=True):
    """Whatever is None takes the encounter's default. Nothing here has been checked against a limit yet."""

    name: str
    side: Side | None = None  # by default the players' if it has an owner, else the enemies'
    owner: int | None = None
    health: int | None = None
    count: int | None = None  # any count, even 1, numbers the name
    attacks: int | None = None
    type: str | None = None
    weak: str | None = None  # these three are lists, separated by commas
    resist: str | None = None
    immune: str | None = None
    hidden: bool = False
    bystander: bool = False
    effects: tuple[Effect, ...] = ()
    carried: CarriedState | None = None
    sheet: dict[str, str] = {}  # what only one rule set knows, such as "ac", as typed
    saved_as: str | None = None  # as on a combatant
    hunts: CueSubject | None = None  # an enemy's standing target, among those saved with it
    line: int | None = None  # where it stood in an imported file
