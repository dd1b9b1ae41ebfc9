"""A random fight whose members also plan, write, hold and wait, as the cogs have them do."""

from contextlib import asynccontextmanager

from bot.rules.core import turns
from bot.rules.core.errors import Refusal
from bot.rules.core.state import AttackResult, Side
from bot.rules.moves.add_combatants import JoinFight
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.emotes import PostEmote, SetHold
from bot.rules.moves.encounter import ChangeSettings
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn, SkipTurn
from bot.service.drafts import Written
from bot.service.emotes import Emotes, Page
from bot.service.plans import Picked, Plans, Typed
from bot.views import plans as plan_views
from tests.support.emote_oracle import EmoteOracle, Promise, attacks_on, markers, story
from tests.support.random_moves import MEMBERS, NAMES
from tests.support.random_session import Session

PATHS = (
    *("typed", "picked", "changed", "withdrawn", "played at once", "played itself", "played as previewed", "stopped"),
    *("played with emotes off", "emote", "kept", "emote undone", "planned turn undone", "held", "restarted with plans"),
)


class WritingSession(Session):
    def __init__(self, venue, step, seed):
        super().__init__(venue, step, seed)
        self.texts, self.ever_posted = EmoteOracle(self.outcomes), set()
        self.open_forms = []  # outlooks that were read earlier, and are sent when things may have moved on

    @property
    def plans(self):
        return Plans(self.venue.fights)

    @property
    def emotes(self):
        return Emotes(self.venue.fights)

    def check(self, before, step):
        if step.report.planned:
            super().check(before, step)
        self.texts.check_step(before, step)
        self.ever_posted |= markers(step.words)

    async def try_something(self):
        written, before = len(self.texts.writers), self.step
        await super().try_something()
        if self.step is not before or len(self.texts.writers) > written:
            await self.texts.check_kept(self.venue, MEMBERS)

    async def something(self, chance):
        fight = self.step.fight
        if fight.ended:
            return await super().something(chance)
        all_reached = all(c.reached for c in fight.in_play(Side.PLAYERS)) and not fight.clock.playing
        if chance.maybe(True, 0.7 if fight.turn is None else 0.15 * all_reached):
            return await self.play(chance, RollRound(force=True), fight.gms[0])
        deeds = [
            (14, super().something),
            (30 if fight.clock.playing else 8 + 3 * len(fight.ready), self.interfere),
            (18, self.pick),
            (12, self.type),
            (3, self.withdraw),
            (7, self.write),
            (12 if fight.held else 2, self.hold),
            (25 if fight.clock.playing else 1, lambda _: self.wait(chance.one(3, 10, 10, 70))),
            (30 if self.step.report.planned else 4, lambda _: self.undo(chance.member())),
            (1, self.restart),
            (2 * len(fight.ready), self.play_out),
        ]
        weights, deeds = zip(*deeds, strict=True)
        return await self.random.choices(deeds, weights)[0](chance)

    async def interfere(self, chance):
        fight = self.step.fight
        planner = chance.one(*fight.clock.playing or fight.ready or fight.roster or [0])
        moves = (
            *(EndTurn(), EndTurn(), EndTurn(part=planner), SkipTurn()),
            Edit(planner, owner=chance.one(*MEMBERS)),
            Edit(planner, away=chance.one(True, False)),
            Edit(chance.someone(), hidden=chance.one(True, False, False)),
            Edit(chance.someone(), health=chance.one(0, 1, 1, 2), away=False),
            ChangeSettings({"emotes": chance.one("on", "off")}),
            JoinFight(chance.one(*NAMES), "Newcomer") if len(fight.roster) < 10 else EndTurn(),
        )
        await self.play(chance, chance.one(*moves), fight.gms[0])

    async def hold(self, chance):
        await self.play(chance, SetHold(self.step.fight.held == (self.random.random() < 0.1)), chance.member())
        self.outcomes["held"] += self.step.fight.held

    async def restart(self, chance):
        print("restart")
        await self.venue.restart()
        self.outcomes["restarted with plans"] += bool(self.step.fight.ready)
        self.texts.check_panels(self.step, chance.member())

    def someone_to_plan(self, chance):
        fight = self.step.fight
        characters = fight.side(Side.PLAYERS)
        character = chance.one(*characters, *[c for c in characters if not c.reached] * 12, None)
        if character is None or chance.maybe(True, 0.05):
            return chance.member(), character and character.id
        return character.owner or chance.one(*fight.gms), character.id

    async def look(self, member, who):
        outlook = await self.plans.outlook(self.venue.caller(member), who)
        shown = markers(outlook.draft, outlook.planned_text, plan_views.panel(outlook))
        assert {self.texts.writers[text] for text in shown} <= {member}
        assert outlook.plan is None or outlook.plan.member == member
        for prospect in outlook.options:
            assert story([prospect.choice.outcome], outlook.view._fight)[1] == prospect.stake
        return outlook

    @asynccontextmanager
    async def keeping(self, caller, written):
        """Every text is owed until it is posted. One that is sent ends the plan that its form opened with."""
        rows = await self.venue.store.emotes.drafts(caller.channel, caller.member)
        source = next((row for row in rows if written and row.token == written.source), None)
        if written and written.text:
            self.texts.owed[written.text] = caller.member
        try:
            yield
        except Refusal:
            if written and written.text:
                await self.emotes.keep(caller, written)
                self.outcomes["kept"] += 1
            raise
        if source and source.plan:
            del self.texts.planned[source.who, caller.member]

    async def pick(self, chance):
        if not (self.open_forms and chance.maybe(True, 0.3)):
            member, who = self.someone_to_plan(chance)
            self.open_forms.append((member, await self.look(member, who)))
            if chance.maybe(True, 0.15):
                return
        member, outlook = self.open_forms.pop()
        chosen = chance.one(*outlook.options, *outlook.options[:2] * 2, outlook.idle)
        text = chance.one(*[self.texts.fresh(member)] * 8, "")
        written = chance.maybe(Written(text, outlook.draft.source if outlook.draft else 0), 0.85)
        wish = Picked(chosen.intent, chosen.stake, outlook.view.round, outlook.attacks)
        await self.send(chance, member, outlook.who, wish, written)
        self.outcomes["picked"] += 1

    async def type(self, chance):
        member, who = self.someone_to_plan(chance)
        attack = Typed("attack", chance.someone(Side.ENEMIES))
        help = Typed(chance.text("heal", "defend", "ward"), chance.someone(Side.PLAYERS))
        if chance.fight.book.tables:
            help = chance.one(help, Typed(chance.action(), chance.maybe(chance.several(chance.one(*Side)), 0.8)))
        wish = chance.one(attack, attack, attack, help, Typed("act"), Typed("none"), Typed())
        await self.send(chance, member, who, wish, chance.maybe(Written(self.texts.fresh(member)), 0.8))
        self.outcomes["typed"] += 1

    async def send(self, chance, member, who, wish, written):
        print(member, "plans", who, wish, written)
        texts, before = self.texts, self.step.fight
        caller, earlier = self.venue.caller(member, may_write=self.random.random() < 0.97), dict(texts.planned)
        async with self.keeping(caller, written):
            step, who, played = await self.plans.send(caller, who, wish, written)
        texts.planned.pop((who, member), None)
        old = earlier.get((who, member))
        old = old if old and old.round == before.round else None
        self.outcomes["changed"] += old is not None
        text = written.text if written else old.text if old else ""
        if played:
            assert before.get(who).reached and step.words in (text, "")
            if isinstance(wish, Picked):
                texts.check_outcome(wish, self.step, step)
            self.outcomes["played at once"] += 1
        else:
            outlook = await self.look(member, who)
            assert outlook.planned_text == text or (before.get(who).reached and not written)
            shown = wish if isinstance(wish, Picked) else outlook.plan
            assert (outlook.plan.stake, outlook.plan.intent.target) == (shown.stake, shown.intent.target)
            alone = isinstance(wish, Typed) and not set(before.ready) - {who}
            known = attacks_on(before, who) if alone else {(a.number, a.attacker) for a in before.attacks}
            landed = attacks_on(before, who, AttackResult.HIT) if alone else set()
            promise = Promise(outlook.plan.intent, shown.stake, before.round, outlook.planned_text, known, landed)
            texts.planned[who, member] = promise
        self.note(step, undoable=played)

    async def withdraw(self, chance):
        who, member = chance.one(*self.texts.planned, (None, chance.member()))
        print(member, "withdraws", who)
        step, who = await self.plans.withdraw(self.venue.caller(member), who)
        del self.texts.planned[who, member]
        self.outcomes["withdrawn"] += 1
        self.note(step, undoable=False)

    async def write(self, chance):
        member = chance.member()
        text = self.texts.fresh(member)
        move, written = PostEmote(len(text), chance.maybe(chance.someone())), Written(text)
        if chance.maybe(True, 0.5):
            page = await self.emotes.opening(self.venue.caller(member), narrating=self.random.random() < 0.2)
            assert {self.texts.writers[text] for text in markers(page.draft)} <= {member}
            if not isinstance(page, Page):
                return
            move = PostEmote(len(text), page.who, page.view.round, page.token)
            written = Written(text, page.draft.source if page.draft else 0)
        print(member, move, written)
        caller = self.venue.caller(member, may_write=self.random.random() < 0.95)
        async with self.keeping(caller, written):
            step = await self.emotes.write(caller, move, written)
        assert step.words == text and caller.may_write
        if (promise := self.texts.planned.get((step.voice, member))) and promise.round == step.fight.round:
            del self.texts.planned[step.voice, member]
        self.outcomes["emote"] += 1
        self.note(step, undoable=True)

    async def play_out(self, chance):
        """If nobody does anything but end their turn, every plan that is shown as sound plays."""
        fight, gm = self.step.fight, self.step.gms[0]
        if fight.held:
            await self.play(chance, SetHold(False), gm)
        standing, sound = self.texts.standing(fight), []
        for (who, member), promise in self.texts.planned.items():
            if standing.get(who) == [promise] and who in fight.ready:
                sound += [(who, member)] * ((await self.look(member, who)).blocker is None)
        print("plays out", sound)
        while self.step.fight.turn is not None:
            if self.step.fight.clock.playing:
                await self.wait(max(0.0, turns.due(self.step.fight) - self.venue.now))
            else:
                await self.play(chance, SkipTurn(), gm)
        if fight.settings.enemy_health != "words":  # where a preview cannot tell who falls
            assert not self.texts.planned.keys() & sound
            self.outcomes["played as previewed"] += len(sound)
