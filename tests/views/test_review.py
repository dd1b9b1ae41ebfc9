"""A round drafted in private."""


async def drafted(guild):
    await guild.start("Ana", "Bo", enemies=["Wolf"])
    guild.dice(14, 5, 17, 1)
    seen = await guild.more("gm", "Review")
    assert not seen.posts
    return seen.panel


async def test_a_draft_is_retargeted_and_published_as_shown(guild):
    draft = await drafted(guild)
    assert draft.menus == {"Retarget an attack…": ["1. Wolf: 17 at Ana"]} and "Ana 14: hit" in draft.text
    aiming = (await guild.pick("gm", "Retarget", "1.")).panel
    assert aiming.menus == {"Aim it at…": ["Ana: ♥♥♥♥ · attacks on them: 1", "Bo: ♥♥♥♥ · attacks on them: 0"]}
    assert (await guild.press("gm", "Back")).panel.text == draft.text
    await guild.pick("gm", "Retarget", "1.")
    aimed = await guild.pick("gm", "Aim it at", "Bo")
    assert aimed.panel.id == draft.id and "1. Wolf → Bo 17" in aimed.private and not aimed.posts
    assert "Getting ready" in guild.board.text
    published = await guild.press("gm", "Publish")
    assert published.posts[0].text.rpartition("\n-# ")[0] == aimed.panel.text.partition("\n")[2]
    assert published.pinged == {"gm", "ana"}


async def test_any_gm_reopens_the_same_draft_after_a_restart(guild):
    draft = await drafted(guild)
    await guild.run("gm", "encounter assistant", user="helper")
    await guild.restart()
    assert "Only the GM" in await guild.refused(guild.run("ana", "preroll", review=True))
    assert (await guild.run("helper", "preroll", review=True)).panel.text == draft.text
    seen = await guild.together(guild.press("gm", "Publish"), guild.press("helper", "Publish"))
    assert seen.public.count("Round 1") == 1 and "Ana 14: hit" in seen.public


async def test_an_outdated_draft_is_never_published_and_shows_the_present_one(guild):
    old = await drafted(guild)
    await guild.run("gm", "preroll", review=True, rolls="Wolf=3")
    assert "Wolf → Ana 3" in await guild.refused(guild.press("gm", "Publish", old))
    await guild.run("gm", "preroll", review=True, rolls="Wolf=4")
    assert "Wolf → Ana 4" in await guild.refused(guild.pick("gm", "Retarget", "1.", on=old))
    await guild.press("Cy", "Join")
    assert "Wolf → Ana 4" in (await guild.press("gm", "Publish")).public
    assert "published" in await guild.refused(guild.press("gm", "Publish", old))


async def test_a_roster_change_keeps_the_drafts_dice(guild):
    await drafted(guild)
    await guild.pick("gm", "Retarget", "1.")
    await guild.run("gm", "combatant remove", name="Ana")
    await guild.run("gm", "combatant add", name="Bat")
    guild.dice(9)
    seen = await guild.pick("gm", "Aim it at", "Bo")
    assert "The draft has changed" in seen.private
    assert seen.panel.menus == {"Retarget an attack…": ["1. Wolf: 17 at Bo", "2. Bat: 9 at Bo"]}
    assert "Bo 5: miss" in (await guild.press("gm", "Publish")).public


async def test_publish_never_makes_an_attack_that_the_gm_has_not_seen(guild):
    await drafted(guild)
    await guild.run("gm", "combatant add", name="Bat")
    guild.dice(20)
    seen = await guild.press("gm", "Publish")
    assert "2. Bat → Bo natural 20" in seen.private and not seen.posts
    assert "2. Bat → Bo natural 20" in (await guild.press("gm", "Publish")).public


async def test_a_long_draft_and_its_targets_page(guild):
    await guild.start(enemies=[{"name": "Ser", "side": "players", "count": 30}, {"name": "Rat", "count": 30}])
    await guild.run("gm", "preroll", review=True)
    await guild.press("gm", "Page 2")
    await guild.pick("gm", "Retarget", "30.")
    await guild.press("gm", "Page 2")
    assert "30. Rat 30 → Ser 29" in (await guild.pick("gm", "Aim it at", "Ser 29")).private
    await guild.press("gm", "Publish")
    assert (await guild.export())["attacks"][29]["target"] == "Ser 29"
