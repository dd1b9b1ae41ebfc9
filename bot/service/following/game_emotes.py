"""Turning a finished emote from the game into a plan of the GM who follows it."""

from dataclasses import dataclass, replace

from bot.rules.core import engine, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Actor, MoveContext
from bot.rules.core.plans import ExpectedOutcome, Intent, Plan
from bot.rules.core.settings import EmoteMode
from bot.rules.core.state import Combatant
from bot.rules.moves import game_emotes, planning
from bot.service import drafts
from bot.service.fights import Fights
from bot.service.following import emote_text
from bot.service.steps import Script, Step
from bot.storage.codec import encode
from bot.storage.emotes import Rewrite
from bot.storage.records import DraftRow, FollowRow


@dataclass(frozen=True, slots=True)
class GameEmote:
    character: Combatant
    text: str
    tags: tuple[str, ...]
    said: bool  # it is only a say line, which counts if it has a tag that can be read


def waiting(current: Step) -> list[Script]:
    """Return this round's emotes from the game that have yet to play, in the order in which they came."""
    scripts = (script for script in current.scripts if script.plan.in_game)
    standing = (script for script in scripts if planning.standing_plans(current.fight, [script.plan]))
    return sorted(standing, key=lambda script: script.plan.order)


async def receive(fights: Fights, current: Step, row: FollowRow, emote: GameEmote) -> Step | None:
    """Store the emote, and `row` with it. Return None if it changes nothing. The channel must be locked."""
    fight, character = current.fight, emote.character
    reactions, tags = _sorted_tags(fights, current, row.member, emote)
    if emote.said and not (reactions or tags):
        return None
    text = emote.text
    enemy = None if tags else game_emotes.named_enemy(fight, character, emote.text)
    if not (text or reactions or tags or enemy):
        return None

    old = [s for s in current.scripts if (s.plan.who, s.plan.member) == (character.id, row.member)]
    rewrite, scripts = Rewrite(following=row), current.scripts
    if text or tags:
        earlier = next((script for script in waiting(current) if script in old), None)
        if earlier is None and len(planning.standing_plans(fight, current.plans)) >= limits.PLANS:
            raise Refusal("too_many_game_emotes", who=character.name, most=limits.PLANS)
        script = _script(current, row, character, text, tags, earlier)
        kept = drafts.set_aside((each.row for each in old if each is not earlier), script.row.text)
        rewrite = Rewrite([each.row for each in old], [*kept, script.row], following=row)
        scripts = (*(each for each in scripts if each not in old), script)
    move = game_emotes.NoteGameEmote(character.id, reactions, enemy.id if enemy else None)
    step = fights.played_for(current, row.member, row.name, move, scripts)
    step = await fights.commit(current, replace(step, rewrite=rewrite))
    fights.warn(row.member, move.refused)
    return step


def _sorted_tags(fights: Fights, current: Step, gm: int, emote: GameEmote) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the tags to play at once and those to play with the emote. Tell the GM of any that cannot be read."""
    fight, character = current.fight, emote.character
    ctx = MoveContext(fight, current.rules, engine.no_dice, Actor(gm, gm=True))
    early = not (fight.held or planning.is_due(fight, character))
    now, later = list[str](), list[str]()
    for tag in emote.tags:
        try:
            action = game_emotes.read_tag(ctx, character, tag)
        except Refusal as refusal:
            if not (emote.said or f"[{tag}]" in emote.text):  # those brackets may not be meant as a tag
                fights.warn(gm, [game_emotes.tag_refused(ctx, character, tag, refusal)])
        else:
            (now if early and game_emotes.is_reaction(character, action) else later).append(tag)
    return tuple(now), tuple(later)


def _script(
    current: Step, row: FollowRow, character: Combatant, text: str, tags: tuple[str, ...], earlier: Script | None
) -> Script:
    """Return the plan. It adds its text to an `earlier` one's, and replaces its tags if it has any."""
    length, token = len(text), current.encounter.id + current.number + 1
    if earlier:
        text, tags = emote_text.joined(earlier.row.text, text), tags or earlier.plan.tags
        length = len(text) or earlier.plan.length
    plan = Plan(
        who=character.id,
        member=row.member,
        round=current.fight.round,
        intent=Intent(),
        stake=ExpectedOutcome(works=False),
        hits=(),
        length=length,
        order=token,
        in_game=True,
        tags=tags,
    )
    text = text if current.settings.emotes is EmoteMode.ON else ""
    draft = DraftRow(row.channel, row.member, token, row.guild, row.encounter, character.id, row.name, text)
    return Script(replace(draft, plan=encode(plan)), plan)
