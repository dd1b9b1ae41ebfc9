"""The largest fights with the longest names. The harness holds each message, menu and answer to Discord's limits."""

import pytest

from bot.rules.catalog import RULE_SETS
from bot.rules.core import limits
from bot.views.markup import MOST_MESSAGES

SCRIPTS = {"latin": "Wé", "markdown": "*_", "cyrillic": "Ж", "arabic": "ش", "cjk": "龍", "emoji": "🐺"}
CASES = [(1, "emoji"), (25, "latin"), (25, "markdown"), (25, "cjk"), (25, "emoji")]
CASES += [(60, "cyrillic"), (60, "arabic"), (60, "emoji"), (500, "mixed")]
COMPLETED = [("attack", "target"), ("attack", "as"), ("attack", "type"), ("attack", "with"), ("heal", "target")]
COMPLETED += [("ward", "target"), ("ward", "attack"), ("combatant edit", "name"), ("next", "to")]


def longest(script, number, length=limits.NAME):
    letters = list(SCRIPTS.values())[number % len(SCRIPTS)] if script == "mixed" else SCRIPTS[script]
    return f"{(letters * length)[: length - 4]}n{number:03}"


async def crowd(guild, rules, size, script, **settings):
    """Half are players, each with an owner. One enemy has all the attacks and traits that it can."""
    guild.env.settle_timeout = 50
    await guild.run("gm", "encounter start", rules=rules, title=longest(script, 0, limits.TITLE))
    await guild.run("gm", "encounter set", game_chat=1900, **settings)
    names, half = [longest(script, number) for number in range(size)], -(-size // 2)
    rows = [f"{name},players,{guild.member(f'p{n}').id},100000" for n, name in enumerate(names[:half])]
    rows += [f"{name},enemies,,100000" for name in names[half:]]
    await guild.run("gm", "combatant import", file=("all.csv", "\n".join(["name,side,player,hp", *rows]).encode()))
    kinds = ", ".join(longest(script, number, limits.TRAIT) for number in range(limits.TRAITS))
    traits = {"type": kinds.partition(",")[0], "weak": kinds, "resist": kinds}
    await guild.run("gm", "combatant edit", name=names[-1], attacks=limits.ATTACKS, immune=kinds, **traits)
    await guild.run("gm", "combatant edit", name=names[0], health=99_000, **traits)
    return names


async def pages(guild, who, first, most=None):
    """A message and the pages after it."""
    found = [first]
    while len(found) != most and (turn := [label for label in found[-1].buttons if label.startswith("Page")]):
        found.append((await guild.press(who, turn[0], found[-1])).panel)
    return found


def missing(names, texts):
    everything = "\n".join(texts)
    return [name for name in names if name not in everything]


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(("size", "script"), CASES)
async def test_everything_fits_and_nobody_is_dropped(guild, rules, size, script):
    names = await crowd(guild, rules, size, script)
    await pages(guild, "p0", (await guild.press("p0", "React")).panel, most=2)
    draft = (await guild.more("gm", "Review")).panel
    if draft.menus:
        await guild.pick("gm", "Retarget", "")
    rolled = await guild.press("gm", "Publish", draft)
    assert len(rolled.posts) <= MOST_MESSAGES
    assert not missing(names, (post.text for post in rolled.posts[:-1])) or (
        size == 500 and "left out" in rolled.public
    )
    await guild.run("gm", "next", to=names[0])
    assert not missing(names, (page.text for page in await pages(guild, "p0", guild.board)))
    for who in ("p0", "gm"):
        for label in ("Act", "React", "Status"):
            await pages(guild, who, (await guild.press(who, label, guild.board)).panel, most=2)
    for command, option in COMPLETED:
        await guild.complete("gm", command, option)
    assert await guild.complete("gm", "combatant edit", "name", f"{names[0]}, ") or size == 1
    if size > 1:
        assert (await guild.run("p0", "attack", target=names[-1])).posts
        await guild.run("gm", "attack", as_=names[-1], target=", ".join(names[: min(size // 2, 100)]), roll="19")
    await guild.run("gm", "combatant remove", name=names[0][:-1] + "?")
    await guild.more("gm", "Undo")
    await guild.press("gm", "Game chat")
    await guild.run("gm", "party save", name=names[0])
    ended = await guild.run("gm", "encounter end")
    assert len(ended.posts) <= MOST_MESSAGES
    assert "Lines left out" in ended.public or not missing(names, [ended.public])
    assert size == 500 or "Lines left out" not in ended.public


@pytest.mark.parametrize("rules", RULE_SETS)
async def test_a_shared_turn_pings_each_of_250_players(guild, rules):
    names = await crowd(guild, rules, 500, "emoji", order="free")
    await guild.run("gm", "preroll")
    seen = await guild.run("gm", "next", to=names[0])
    assert seen.pinged - {"gm"} == {f"p{number}" for number in range(250)}
