"""Starting a fight that continues the previous one."""

from dataclasses import dataclass

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.events import AssistantNamed, Continued
from bot.rules.core.interfaces import AnyRules, Move, MoveContext
from bot.rules.core.state import Fight
from bot.rules.moves.add_combatants import Add, as_recruit
from bot.rules.moves.carry_over import with_wounds
from bot.rules.moves.encounter import open_fight
from bot.rules.moves.sheet_approval import AddParty, Unvetted, still_waiting


def party_of(rules: AnyRules, fight: Fight, *, wounds: bool) -> list[CombatantSpec]:
    """Return the specs with which the fight's characters would enter another fight."""
    party = [(as_recruit(rules, fight, each), each) for each in fight.roster.values() if each.is_character]
    return [with_wounds(spec, rules, fight, each) if wounds else spec for spec, each in party]


@dataclass(frozen=True)
class StartNext(Move):
    """Start a fight with the characters, owners, GMs and settings of `last`. Points are restored."""

    undoable = False
    enlarges = True

    last: Fight
    title: str | None = None
    wounds: bool = False

    def apply(self, ctx: MoveContext) -> None:
        fight, last = ctx.fight, self.last
        fight.settings, fight.gms = last.settings, last.gms
        starter = last.starter if last.starter in last.gms else ctx.actor.member
        open_fight(ctx, self.title, starter)
        ctx.events += [AssistantNamed(gm, removed=False) for gm in last.gms if gm != starter]
        ctx.emit(Continued(self.wounds))
        if specs := party_of(ctx.rules, last, wounds=self.wounds):
            AddParty(Add(specs, lenient=True), Unvetted(waiting=still_waiting(last))).apply(ctx)
