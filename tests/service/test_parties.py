import asyncio

import pytest

from bot.rules.core.combatant_spec import CarriedState, CombatantSpec
from bot.rules.core.effects import Effect, Takes
from bot.rules.core.state import Side
from bot.rules.d20.actions.situations import SetSituation
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.encounter import ChangeSettings, End, NameAssistant
from bot.rules.scenes.cues import AddCue
from bot.service import parties
from tests.support.service_harness import ANA, BO, CHANNEL, GM, GUILD, STRANGER, health, named, refused

ELSEWHERE = CHANNEL + 1


@pytest.fixture
async def venue(venue):
    """Ana is hurt, and the GM has saved the players as Wardens."""
    await venue.wolf_fight()
    await save(venue, "Wardens", Side.PLAYERS)
    return venue


def save(venue, name, side=None, by=GM, shared=False, **fields):
    return venue.parties.save(venue.caller(by, **fields), name, side, shared=shared)


async def visible(venue, by=GM, **fields):
    return await venue.parties.names(venue.caller(by, **fields))


async def test_a_party_comes_back_at_full_health_with_its_owners(venue):
    await venue.restart()
    step = await venue.start(channel=ELSEWHERE, party=(await venue.parties.for_start(venue.caller(), " wÁr")).members)
    assert [(c.name, c.owner, c.health, c.points) for c in step.fight.roster.values()] == [
        ("Ana", ANA, 4, 1),
        ("Bo", BO, 4, 1),
    ]


async def test_a_pack_keeps_its_traits_numbers_on_and_can_come_hidden(venue):
    await venue.start(channel=ELSEWHERE, party=[CombatantSpec("Rat", health=2, count=2, attacks=3, weak="fire, holy")])
    await save(venue, "Rats", channel=ELSEWHERE)
    await venue.parties.load(venue.caller(), "Rats", None)
    step, _ = await venue.parties.load(venue.caller(), "Rats", True)
    rats = [(c.name, c.hidden, c.health, c.attacks, c.traits.weak) for c in step.fight.side(Side.ENEMIES)[1:]]
    assert rats == [(f"Rat {n}", n > 2, 2, 3, ("fire", "holy")) for n in (1, 2, 3, 4)]
    assert list(health(await venue.undo())) == ["Ana", "Bo", "Wolf", "Rat 1", "Rat 2"]


@pytest.mark.parametrize("typed", ["Last", "last · this channel's previous players"])
async def test_last_is_the_channels_previous_players(venue, typed):
    await venue.play(End())
    step = await venue.start(party=(await venue.parties.for_start(venue.caller(), typed)).members)
    assert (health(step), named(step, "Bo").owner) == ({"Ana": 4, "Bo": 4}, BO)
    with refused("no earlier players"):
        await venue.parties.for_start(venue.caller(channel=ELSEWHERE), typed)


async def test_what_cannot_be_saved(venue):
    await venue.start(channel=ELSEWHERE)
    for request, words in [
        (save(venue, "LAST"), "always means a channel's previous players"),
        (save(venue, " "), "cannot be blank"),
        (save(venue, "x" * 49), "up to 48 characters"),
        (save(venue, "Mine", by=ANA), "Only the GM"),
        (save(venue, "Nobody", channel=ELSEWHERE), "nobody to save"),
    ]:
        with refused(words):
            await request
    assert await visible(venue) == ["Wardens"]


async def test_an_exact_name_wins_and_an_unclear_one_lists_the_choices(venue):
    for name in ("Wardens · B team", "Wargs"):
        await save(venue, name)
    for name in ("Wardens", "Wardens · B team"):
        assert (await venue.parties.find(venue.caller(), name.lower())).name == name
    with refused("could be Wardens or Wardens · B team."):
        await venue.parties.find(venue.caller(), "ward")


async def test_only_its_saver_or_a_manager_overwrites_a_party(venue):
    await venue.play(NameAssistant(BO))
    with refused("Only whoever saved Wardens"):
        await save(venue, "wardens", by=BO)
    await save(venue, "WARDENS", Side.ENEMIES, by=BO, manager=True)
    [party] = await venue.parties.listing(venue.caller())
    assert (party.name, party.saver, [recruit.name for recruit in party.members]) == ("WARDENS", GM, ["Wolf"])


async def test_of_two_gms_who_save_one_name_at_once_the_second_is_refused(venue):
    await venue.play(NameAssistant(BO))
    first, second = await asyncio.gather(save(venue, "Pack", by=BO), save(venue, "Pack"), return_exceptions=True)
    assert (first[0].saver, second.template) == (BO, "party_overwrite")


async def test_only_its_saver_or_a_manager_deletes_a_party_and_only_by_its_whole_name(venue):
    await save(venue, "Pack")
    with refused("Only whoever saved Wardens"):
        await venue.parties.delete(venue.caller(BO, channel=ELSEWHERE), "Wardens")
    for unclear in ("Ward", "Wardens · B team"):
        with refused("There is no party called"):
            await venue.parties.delete(venue.caller(), unclear)
    await venue.parties.delete(venue.caller(), "wardens")
    await venue.parties.delete(venue.caller(STRANGER, manager=True), "Pack")
    with refused("no saved party"):
        await venue.parties.find(venue.caller(), "Pack")


async def test_a_player_in_a_fight_sees_only_their_own_parties_and_loads_none(venue):
    with refused("Only the GM and assistants can use saved parties"):
        await visible(venue, ANA)
    await venue.start(by=ANA, channel=ELSEWHERE)
    await venue.play(Add([CombatantSpec("Imp")]), ANA, channel=ELSEWHERE)
    await save(venue, "Imps", by=ANA, channel=ELSEWHERE)
    assert (await visible(venue, ANA), await visible(venue)) == (["Imps"], ["Imps", "Wardens"])
    with refused("Only the GM and assistants can add"):
        await venue.parties.load(venue.caller(ANA), "Imps", None)


async def test_outside_a_fight_parties_are_for_whoever_may_start_one_on_that_server(venue):
    assert await visible(venue, ANA, channel=ELSEWHERE) == ["Wardens"]
    assert await visible(venue, guild=GUILD + 1, channel=ELSEWHERE) == []
    await venue.servers.change(venue.caller(manager=True), {}, 77)
    with refused("GM role"):
        await visible(venue, ANA, channel=ELSEWHERE)
    assert await visible(venue, ANA, channel=ELSEWHERE, roles=frozenset({77})) == ["Wardens"]


async def test_a_full_server_can_still_overwrite(venue, monkeypatch):
    monkeypatch.setattr(parties, "MOST_PARTIES", 1)
    with refused("Make room with /party delete"):
        await save(venue, "Pack")
    assert len((await save(venue, "Wardens"))[0].members) == 3


async def inside(venue, name, by, **fields):
    party = await venue.parties.find(venue.caller(by, **fields), name)
    return [member.name for member in party.members]


async def test_a_partys_enemies_and_hidden_members_are_for_its_savers_circle(venue):
    await venue.play(Add([CombatantSpec("Spy", Side.PLAYERS, hidden=True)]))
    await save(venue, "Event")
    await venue.play(NameAssistant(BO))
    await venue.start(by=STRANGER, channel=ELSEWHERE)
    await venue.play(NameAssistant(GM), STRANGER, channel=ELSEWHERE)
    await venue.play(NameAssistant(BO), STRANGER, channel=ELSEWHERE)
    whole, open_part = ["Ana", "Bo", "Wolf", "Spy"], ["Ana", "Bo"]
    assert await inside(venue, "Event", GM, channel=ELSEWHERE) == await inside(venue, "Event", BO) == whole
    assert await inside(venue, "Event", STRANGER, channel=ELSEWHERE, manager=True) == whole
    assert await inside(venue, "Event", BO, channel=ELSEWHERE) == open_part
    step, party = await venue.parties.load(venue.caller(STRANGER, channel=ELSEWHERE), "Event", None)
    assert (list(health(step)), party.withheld) == (open_part, True)


@pytest.mark.parametrize(("role", "trusted"), [(77, True), (GUILD, False)])
async def test_a_gm_role_other_than_everyone_opens_every_pack(venue, role, trusted):
    await save(venue, "Event")
    await venue.servers.change(venue.caller(manager=True), {}, role)
    assert ("Wolf" in await inside(venue, "Event", ANA, channel=ELSEWHERE, roles=frozenset({role}))) == trusted


async def test_a_pack_is_refused_to_others_until_it_is_shared_and_closes_when_saved_anew(venue):
    await save(venue, "Pack", Side.ENEMIES, shared=True)
    assert await inside(venue, "Pack", ANA, channel=ELSEWHERE) == ["Wolf"]
    await save(venue, "Pack", Side.ENEMIES)
    with refused("contains a GM's secrets"):
        await inside(venue, "Pack", ANA, channel=ELSEWHERE)


async def test_last_gives_its_hidden_characters_only_to_that_fights_gms(venue):
    await venue.play(Edit("Bo", hidden=True))
    await venue.play(End())
    parties = [await venue.parties.for_start(venue.caller(by), "last") for by in (GM, STRANGER)]
    assert [[member.name for member in party.members] for party in parties] == [["Ana", "Bo"], ["Ana"]]
    assert not parties[1].withheld


async def test_a_pack_keeps_the_secrecy_that_it_was_prepared_with(venue):
    await venue.play(Add([CombatantSpec("Bat", hidden=True), CombatantSpec("Cy", owner=STRANGER, hidden=True)]))
    await venue.play(Edit("Bat, Cy", hidden=False))
    for hidden in (True, False):  # slipping out of sight in mid-fight is no preparation
        await venue.play(Edit("Wolf", hidden=hidden))
    await venue.play(ChangeSettings({"enemy_health": "words"}))
    await save(venue, "Event")
    await save(venue, "Wardens", Side.PLAYERS)
    await venue.start(channel=ELSEWHERE)
    step, _ = await venue.parties.load(venue.caller(channel=ELSEWHERE), "Wardens", None)
    assert step.fight.settings.enemy_health == "shown"
    await venue.undo(channel=ELSEWHERE)
    step, _ = await venue.parties.load(venue.caller(channel=ELSEWHERE), "Event", None)
    assert ([c.name for c in step.fight.roster.values() if c.hidden], step.fight.settings.enemy_health) == (
        ["Bat"],
        "words",
    )


async def test_an_assistants_access_ends_with_the_fight_but_its_starter_keeps_what_they_saved(venue):
    await save(venue, "Pack", Side.ENEMIES)
    await venue.play(NameAssistant(BO))
    await save(venue, "Copy", Side.ENEMIES, by=BO)
    await venue.play(End())
    assert await inside(venue, "Copy", GM) == ["Wolf"]
    with refused("contains a GM's secrets"):
        await inside(venue, "Pack", BO)


async def test_a_newcomer_is_saved_with_the_effects_that_it_had_before_a_cue_changed_them(venue):
    bark, hurt = Effect(name="Bark", parts=(Takes(-1),)), CarriedState(1, False, (), ())
    await venue.play(Add([CombatantSpec("Toad", effects=(bark,))]))
    await venue.play(AddCue("Toad at half", "Toad loses Bark; Toad gains Rage: deals +1"))
    await venue.play(Remove("Toad"))
    step = await venue.play(Add([CombatantSpec("Toad", health=9, effects=(bark,), carried=hurt)]))
    assert [active.effect.name for active in named(step, "Toad").effects] == ["Rage"]
    party, _ = await venue.parties.save(venue.caller(), "Bog", None)
    assert party.members[-1].effects == (bark,)


async def test_saving_names_those_whose_d20_situations_are_left_out(venue):
    await venue.play(End())
    await venue.start("d20", party=[CombatantSpec("Ana", owner=ANA), CombatantSpec("Bo", owner=BO)])
    await venue.play(SetSituation("half-cover", "Ana"))
    party, _ = await venue.parties.save(venue.caller(), "Heroes", None)
    assert party.remarks.situations == ("Ana",)
