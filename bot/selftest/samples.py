"""The largest messages that the bot posts, drawn by the real views from a fight that exists only in memory."""

from dataclasses import dataclass, replace

from bot.rules.catalog import DEFAULT
from bot.rules.core import engine, limits
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.copying import copy_of
from bot.rules.core.interfaces import Actor, AnyMove, MoveContext
from bot.rules.core.settings import Settings
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.rules.moves.emotes import PostEmote
from bot.rules.moves.encounter import Start
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.service.steps import Caller, Step
from bot.storage.codec import Report
from bot.storage.records import EncounterRow
from bot.views import steps
from bot.views.posts import Post
from bot.views.status import board

# Discord limits characters, and is reported to fail on many bytes, so the text mixes short and long characters.
_HERO = "Sample hero Zoë Þórsdóttir of the Šumava 竜の騎士団"
_ENEMY = "Sample 北の山の古い城に住む影の亡霊の軍勢と骸骨の王に仕える黒い鎧の名も無き騎士"
_SENTENCE = "*A sample emote*, as **long** as one can be. 竜の騎士が剣を抜いて立ち上がった。 "
_ENEMIES = range(15, 41)  # one of these counts fills the card's last message, and the highest fills the board
_FACE = 17  # of every d20: it hits, so the card lists attacks and offers targets


@dataclass(frozen=True, slots=True)
class Samples:
    card: Post
    board: Post
    emote: list[Post]


def largest(caller: Caller, portrait: str) -> Samples:
    """Return the samples. They ping only the caller, and their buttons belong to no stored encounter."""
    turns = [_hero_turn(caller, enemies) for enemies in _ENEMIES]
    cards = (post for step in turns for post in _posts(step) if post.is_card)
    words = (_SENTENCE * limits.EMOTE)[: limits.EMOTE]
    written = replace(_play(turns[0], PostEmote(len(words))), words=words, portrait=portrait)
    return Samples(
        card=max(cards, key=lambda card: len(card.content)),
        board=board(turns[-1].view(Reader.EVERYONE)),
        emote=[post for post in _posts(written) if post.author],
    )


def _hero_turn(caller: Caller, enemies: int) -> Step:
    """Return the step that begins the hero's turn, after every enemy has hit them."""
    encounter = EncounterRow(caller.interaction, caller.guild, caller.channel, DEFAULT.key)
    fight = DEFAULT.fight_type(rules=DEFAULT.key, settings=DEFAULT.adopt(Settings()), gms=(caller.member,))
    party = [
        CombatantSpec(_HERO, owner=caller.member, health=limits.HEALTH),
        CombatantSpec(_ENEMY, Side.ENEMIES, health=limits.HEALTH, count=enemies),
    ]
    step = Step(encounter, 0, 0, None, 0.0, fight, Report())
    for move in (Start("Self-test: not a real fight", party=party), RollRound(), EndTurn()):
        step = _play(step, move)
    return step


def _posts(step: Step) -> list[Post]:
    return steps.public(step.seen_by(Reader.EVERYONE))


def _play(step: Step, move: AnyMove) -> Step:
    actor = Actor(step.gms[0], gm=True)
    ctx = MoveContext(copy_of(step.fight), step.rules, lambda sides: min(sides, _FACE), actor, step.number + 1)
    engine.run(ctx, move)
    report = Report(who="the self-test", events=tuple(ctx.events))
    return replace(step, number=ctx.step, actor=actor.member, fight=ctx.fight, report=report)
