"""A fight as one reader may see it. Cards, panels, the board and autocomplete are given this, and never the fight.

Nothing is decided here: all that it gives has been through `visibility`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated

from msgspec import Struct

from bot.rules.catalog import RULE_SETS
from bot.rules.core import duels, turns
from bot.rules.core.corrections import Correctable
from bot.rules.core.effects import Effect
from bot.rules.core.errors import Refusal
from bot.rules.core.events import RemainingOption, SheetProposed
from bot.rules.core.facts import CombatantView, Event, Fact, NumbersOf, Subject, unknown_combatant, view_of
from bot.rules.core.interfaces import BlockOffer, Column, HealthAfter, Menu, NamedAction, Offer, Panel
from bot.rules.core.offer_checks import has_offer
from bot.rules.core.scene import Cue, Goal, SkippedCueAction
from bot.rules.core.settings import GAME_LINES
from bot.rules.core.state import AttackResult, Fight, Side, Slot
from bot.rules.core.visibility import Reader, T, redact_fact, secrets_from, visible_roster
from bot.rules.moves.actions import no_character
from bot.rules.moves.emotes import owes_emote
from bot.rules.moves.load_character import playing_as
from bot.rules.moves.menu_picks import choice_id, preview_of
from bot.rules.moves.player_sheets import left_to_players, proposed
from bot.rules.moves.rounds import preview_draft
from bot.rules.outcomes.events import effect_view, effect_views
from bot.rules.parsing.names import fold
from bot.rules.scenes import cue_subjects, goals
from bot.rules.scenes.cue_parser import CueValidator, known_effects
from bot.rules.scenes.events import CueChanged, GoalShown


class AttackEntry(Fact):
    """One of the round's attacks, for a list to pick from."""

    number: int
    attacker: int
    taken_by: Subject
    final: int
    result: AttackResult
    open: bool


class _SheetOf(Fact):
    who: Subject
    fields: Annotated[tuple[tuple[str, str], ...] | None, NumbersOf("who")]


class Choice(Struct, frozen=True):
    id: str  # what picking it sends back
    outcome: Fact
    after: list[HealthAfter]


class FightView:
    def __init__(
        self, fight: Fight, reader: Reader, encounter: int = 0, maker: str = "", *, and_later: Fight | None = None
    ) -> None:
        """An undone state is shown with the secrets of the later state `and_later` as well."""
        self._fight, self._rules = fight, RULE_SETS[fight.rules]
        self._combatants: dict[int, CombatantView] = {}
        self.reader, self.gm, self.encounter = reader, reader is Reader.GM, encounter
        self._secrets = secrets_from(reader, fight, and_later) if and_later else secrets_from(reader, fight)
        self._public = secrets_from(Reader.EVERYONE, fight) if self.gm else self._secrets
        self.book = fight.book
        self.last_gm = fight.last_gm if fight.last_gm in fight.gms else fight.gms[0]
        self.maker = maker  # the name of the member who made the step that led here
        self.rules, self.title, self.settings, self.gms = fight.rules, fight.title, fight.settings, fight.gms
        self.round, self.turn, self.token, self.ended = fight.round, fight.turn, fight.clock.token, fight.ended
        self.held, self.plays_at = fight.held, turns.due(fight) if fight.clock.playing else None
        self.deadline = turns.deadline(fight)
        self.ready, self.playing, self.waiting = fight.ready, fight.clock.playing, fight.clock.waiting

    @cached_property
    def panels(self) -> tuple[Panel, ...]:
        return self._rules.presentation.panels(self._fight)

    @property
    def plan_actions(self) -> tuple[str, ...]:
        return self._rules.planning.actions(self._fight) if self._rules.planning else ()

    @property
    def has_secrets(self) -> bool:
        """Whether the fight holds a combatant or numbers that are kept from the channel."""
        return bool(self._public.numbers)

    @property
    def decided(self) -> bool:
        """Whether a side has nobody left, as far as the players know."""
        return len(duels.standing_sides(self._fight)) < len(Side)

    @cached_property
    def has_rivals(self) -> bool:
        return duels.has_rivals(self._fight, self._secrets.hidden)

    @property
    def is_duel(self) -> bool:
        return self.has_rivals and self._fight.is_duel

    @property
    def keeps_sides(self) -> bool:
        return duels.keeps_sides(self._fight)

    def blockers(self) -> list[int]:
        """Return the characters of a fallen side who can still block the blow."""
        return [each.id for each in duels.blockers(self._fight, self._rules)]

    def see(self, fact: T) -> T | None:
        return redact_fact(fact, self._secrets)

    def see_all(self, facts: Iterable[T]) -> list[T]:
        return [shown for fact in facts if (shown := redact_fact(fact, self._secrets)) is not None]

    # Combatants

    def __getitem__(self, who: int) -> CombatantView:
        if (shown := self._combatants.get(who)) is None:
            fight = self._fight
            found = fight.find(who) or next((c for c in fight.retired if c.id == who), None)
            shown = redact_fact(view_of(found), self._secrets) if found else None
            self._combatants[who] = shown = shown or unknown_combatant(who)
        return shown

    def roster(self, side: Side | None = None) -> list[CombatantView]:
        return [self[c.id] for c in visible_roster(self._fight, self._secrets) if side in (None, c.side)]

    def names(self) -> list[str]:
        return [combatant.name for combatant in visible_roster(self._fight, self._secrets)]

    def owned_by(self, member: int) -> list[CombatantView]:
        return [self[combatant.id] for combatant in self._fight.owned_by(member)]

    def playing_as(self, member: int, saved: str) -> CombatantView | None:
        """Return the member's character that is, or by its name may be, their saved one of this name."""
        found = playing_as(self._fight, member, saved, loosely=True)
        return None if found is None else self[found.id]

    def no_character(self, member: int) -> Refusal:
        return no_character(self._fight, member)

    def sheet(self, who: int) -> dict[str, str]:
        """Return the fields that differ from a blank sheet."""
        written = self.see(_SheetOf(who, tuple(self._rules.read_sheet(self._fight, self._fight.get(who)).items())))
        return dict(written.fields or ()) if written else {}

    def proposals(self) -> list[SheetProposed]:
        """Return the sheets that wait for the GM."""
        fight = self._fight
        return self.see_all(proposed(self._rules, fight, p) for p in fight.proposals if p.who in fight.roster)

    def has_field(self, field: str) -> bool:
        """Whether a sheet has this field under the fight's rule set."""
        return field in self._rules.sheet

    def column(self, field: str, typed: str) -> Column:
        return self._rules.column(self._fight, field, typed)

    def fitted(self, field: str, typed: str) -> str:
        """Return the part of a sheet's field that this fight's rules understand."""
        return self._rules.sheet[field].fitted(self._fight, typed) if field in self._rules.sheet else ""

    def known_for(self, field: str) -> list[str]:
        """Return the values that the rules know for a field of the sheet."""
        return list(self._rules.sheet[field].known(self._fight)) if field in self._rules.sheet else []

    def holders(self) -> list[CombatantView]:
        """Return who has yet to finish the present turn."""
        return [self[holder.id] for holder in turns.holders(self._fight, self._rules)]

    def upcoming(self) -> Iterator[tuple[Slot, list[CombatantView]]]:
        for slot, takers in turns.upcoming(self._fight, self._rules):
            yield slot, [self[taker.id] for taker in takers]

    def attacks(self) -> list[AttackEntry]:
        return self.see_all(
            AttackEntry(a.number, a.attacker, a.taken_by, a.final, a.result, a.open) for a in self._fight.attacks
        )

    def corrections(self) -> list[Correctable] | None:
        """Return what the GM can correct in this round, or None if the rules have no corrections."""
        assert self.gm
        listed = self._rules.presentation.corrections
        return listed(self._fight) if listed else None

    # What the rule set shows

    def badges(self, who: int) -> list[Fact]:
        combatant = self._fight.get(who)
        effects = effect_views(combatant) if combatant.health or not combatant.is_gm_enemy else []
        return self.see_all([*self._rules.presentation.badges(self._fight, combatant), *effects])

    def actions(self, who: int | None = None) -> list[NamedAction]:
        own = self._rules.presentation.actions(self._fight, None if who is None else self._fight.get(who))
        return [*own, *goals.as_actions(self._fight)]

    @property
    def goals(self) -> tuple[Goal, ...]:
        return self._fight.goals

    def cues(self) -> list[tuple[Cue, tuple[str, ...]]]:
        """Return the waiting cues, each with the names in it that no longer match anyone."""
        found = (self.see(CueChanged(cue)) for cue in self._fight.cues)
        return [(each.cue, cue_subjects.missing_names(self._fight, each.cue)) for each in found if each and each.cue]

    def known_effects(self) -> list[str]:
        """Return the effects' names. They include those of hidden combatants and cues, so only a GM gets any."""
        return [effect.name for effect in known_effects(self._fight)] if self.gm else []

    def known_effect(self, name: str) -> Effect | None:
        return next((each for each in known_effects(self._fight) if self.gm and fold(each.name) == fold(name)), None)

    def effects_on(self, who: int) -> list[str]:
        return [each.name for each in self.see_all(map(partial(effect_view, who), self._fight.get(who).effects))]

    def misfires(self) -> tuple[SkippedCueAction, ...]:
        return self._fight.misfires if self.gm else ()

    def proofreader(self) -> CueValidator:
        assert self.gm  # its answers would give secrets away
        return CueValidator(self._fight, self._rules)

    @property
    def settings_used(self) -> list[str]:
        return self._rules.settings_used(self._fight.book)

    @property
    def players_write_sheets(self) -> bool:
        return left_to_players(self._fight, self._rules)

    def briefing(self, side: Side | None = None) -> list[Fact]:
        holders = [each for each in turns.holders(self._fight, self._rules) if side in (None, each.side)]
        return self.see_all(self._rules.presentation.briefing(self._fight, holders))

    def blocks(self, characters: Iterable[CombatantView]) -> Iterator[BlockOffer]:
        """Yield the hit that Block would stop, for each of these characters who has one."""
        found = self._rules.presentation.blocks(self._fight, (self._fight.get(each.id) for each in characters))
        return (shown for each in found if (shown := self.see(each.offer)) is not None)

    def unused_options(self) -> list[Fact]:
        return self.see_all(self._rules.presentation.unused_options(self._fight))

    def scene(self) -> list[Fact]:
        return self.see_all([*map(GoalShown, self._fight.goals), *self._rules.presentation.scene(self._fight)])

    def standing(self, who: int, panel: Panel) -> list[Fact]:
        return self.see_all(self._rules.presentation.standing(self._fight, self._fight.get(who), panel))

    def menus(self, who: int, panel: Panel, stage: str = "") -> list[Menu]:
        """Return the menus without previews, so that they can be paged before `choices` previews them."""
        return self._rules.presentation.menus(self._fight, self._fight.get(who), panel, stage)

    def has_offer(self, who: int, panel: Panel, *keys: str) -> bool:
        return who in self._fight.roster and has_offer(self.menus(who, panel), *keys)

    def has_unused_action(self, *who: int) -> bool:
        """Whether any of them has had their turn and can still use its action."""
        present = [self._fight.roster[each] for each in who if each in self._fight.roster]
        return RemainingOption.ACT in self._rules.mechanics.remaining_options(self._fight, present)

    @property
    def in_game(self) -> bool:
        """Whether the fight's mode is a game."""
        return self.settings.mode in GAME_LINES

    def is_played_in_game(self, who: int) -> bool:
        return self._fight.is_played_in_game(self._fight.get(who))

    @property
    def offers_plans(self) -> bool:
        """Whether anyone has a use for Plan. In a game's mode the GM enters actions at any time instead."""
        return bool(self.plan_actions) and (not self.in_game or any(c.owner for c in self._fight.in_play()))

    def has_acted(self, who: int) -> bool:
        return self._rules.mechanics.has_acted(self._fight.get(who))

    def has_written(self, who: int) -> bool:
        return who in self._fight.written

    def owes_emote(self, who: int) -> bool:
        return owes_emote(self._fight, self._fight.get(who))

    def every_offer(self, who: int, panel: Panel, stage: str = "") -> Iterator[Offer]:
        """Yield every offer that can be taken, including those of second menus."""
        for offer in (offer for menu in self.menus(who, panel, stage) for offer in menu.offers):
            if offer.move is None:
                yield from self.every_offer(who, panel, offer.key)
            elif offer.shown is None:
                yield offer

    def choices(self, offers: Sequence[Offer], *, shared: bool = False) -> list[Choice]:
        found = []
        for offer in offers:
            preview = preview_of(self._fight, offer)
            if (shown := self.see(preview.outcome)) is not None:
                value = choice_id(self._fight, offer, None if shared else preview.outcome, self._public)
                found.append(Choice(value, shown, self.see_all(preview.after)))
        return found

    # The draft

    def draft(self) -> "DraftView":
        assert self._fight.draft is not None and self.gm  # the move that shows a draft has checked both
        ctx = preview_draft(self._fight, self._rules)
        view = FightView(ctx.fight, self.reader, self.encounter)
        rolls = [attack.roll for attack in ctx.fight.attacks]
        return DraftView(self._fight.draft.checksum, view, view.see_all(ctx.events), rolls)


@dataclass(frozen=True, slots=True)
class DraftView:
    """The next round as it would be published."""

    checksum: int
    view: FightView
    events: list[Event]
    rolls: list[int]  # its attacks' rolls, before any ward
