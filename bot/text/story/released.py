"""The story's words for steps that version 1.0 stored as finished lines, which are known by their icons."""

import re

from bot.rules.core.events import OldLine
from bot.rules.view import FightView
from bot.text.lines import Line
from bot.text.story.results import StoryLine, blow, sentence, story_lines

_UNTOLD = frozenset(["", "⚙️", "✅", "❌", "🌟", "↩️", "⏭️", "📌", "📜", "✏️", "🚫", "👋", "🔀", "⚠️", "•"])
_HOUSEKEEPING = re.compile(r"^Round \d+$|GM:$|: away\.$| can still | is now played by|readied point fires")
_ARRIVALS = ("🙋", "👹")
_ATTACK = re.compile(r"\d+\. (.+) → (.+?)(?: \(for (.+)\))?")
_LANDED = re.compile(r": (hits|misses)(?: for (\d+))?")
_DAMAGE = re.compile(r"needed \d+: damage (\d+)|: .*hit, (?:.* = )?(\d+) \w")


@story_lines.register
def _(event: OldLine, view: FightView) -> list[StoryLine]:
    if (words := event.public) is None or view.ended or event.icon in _UNTOLD:
        return []
    head, detail = words.head, words.detail
    if event.attack is not None and (attack := _ATTACK.fullmatch(head)):
        if not (landed := _LANDED.search(detail)):
            return []
        instead = f" (stepping in for {attack[3]})" if attack[3] else ""
        text = blow(attack[1], landed[1], attack[2], landed[2], instead)
        return [StoryLine(text, key=("attack", event.attack), corrects=True)]
    if event.icon in _ARRIVALS:
        joins = view.round and detail.startswith("join")
        return [StoryLine(f"{head} {detail.split()[0]} the fight.")] if joins else []
    if _HOUSEKEEPING.search(head) or detail.endswith("GM:") or (event.icon == "🚪" and not view.round):
        return []
    if event.icon == "⚔️" and (damage := _DAMAGE.search(detail)):
        return [StoryLine(f"{head.removesuffix('.')} for {damage[1] or damage[2]}.")]
    return [StoryLine(sentence(Line(head, "" if event.icon == "🛡️" else detail)))]
