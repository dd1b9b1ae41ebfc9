from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.interfaces import Panel
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add, JoinFight
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.encounter import End, NameAssistant
from bot.rules.moves.menu_picks import Pick
from bot.rules.moves.rounds import DraftRound, Retarget, RollRound
from bot.rules.moves.turns import EndTurn
from tests.support.service_harness import ANA, BO, STRANGER, WOLF_FIGHT, has_card, health, named, refused, said, turn


def rolls(step):
    return [named(step, "Ana").roll, named(step, "Bo").roll, *(attack.roll for attack in step.fight.attacks)]


async def test_undo_walks_back_to_the_start_and_keeps_the_log(venue):
    await venue.wolf_fight()
    await venue.play(EndTurn())
    await venue.play(Strike("Wolf"), ANA)
    walked = []
    for _ in range(4):
        step = await venue.undo()
        walked.append((step.number, step.report.undid, turn(step), health(step)))
        await venue.restart()
    assert walked == [
        (6, 5, "Ana", {"Ana": 3, "Bo": 4, "Wolf": 4}),
        (7, 4, "the enemies", {"Ana": 3, "Bo": 4, "Wolf": 4}),
        (8, 3, None, {"Ana": 4, "Bo": 4, "Wolf": 4}),
        (9, 2, None, {}),
    ]
    with refused("nothing to undo"):
        await venue.undo()
    assert len(await venue.store.steps(step.encounter.id)) == 9


async def test_undo_passes_over_what_was_undone_before(venue):
    await venue.wolf_fight()
    await venue.play(Edit("Wolf", health=3))
    await venue.play(Edit("Wolf", health=2))
    await venue.undo()
    await venue.play(Edit("Wolf", health=1))
    assert [health(await venue.undo())["Wolf"] for _ in range(2)] == [3, 4]


async def test_a_player_undoes_only_their_own_last_step(venue):
    await venue.wolf_fight()
    await venue.play(EndTurn())
    await venue.play(Strike("Wolf"), ANA)
    with refused("not yours"):
        await venue.undo(BO)
    with refused("not yours"):
        await venue.undo(STRANGER, manager=True)
    step = await venue.undo(ANA)
    assert (health(step)["Wolf"], named(step, "Ana").acted) == (4, False)
    assert said(step).splitlines() == [
        "Ash undid the last change. Undone: Ana hits Wolf.",
        "Ana: ♥♥♥♡ · 🛡️1 · 🎲14",
        "Wolf: ♥♥♥♥",
        "Ana can choose again.",
    ]
    with refused("not yours"):
        await venue.undo(ANA)


async def test_only_a_gm_undoes_a_step_that_rolled_dice(venue):
    await venue.wolf_fight()
    await venue.play(NameAssistant(BO))
    await venue.play(JoinFight("Cy", "Cy"), STRANGER)
    with refused("Dice were rolled"):
        await venue.undo(STRANGER)
    assert "Cy" not in health(await venue.undo(BO))


async def test_a_player_cannot_reopen_a_fight(venue):
    await venue.wolf_fight()
    await venue.play(End())
    with refused("not yours"):
        await venue.undo(ANA)


async def test_a_confirmed_undo_takes_back_only_the_step_it_showed(venue):
    await venue.wolf_fight()
    await venue.play(EndTurn())
    shown = await venue.fights.undoable(venue.caller())
    await venue.play(Strike("Wolf"), ANA)
    with refused("Something else has happened since"):
        await venue.undo(expected=shown.number)
    await venue.undo()
    assert turn(await venue.undo(expected=shown.number)) == "the enemies"
    with refused("Something else has happened since"):
        await venue.undo(expected=shown.number)


async def test_a_turn_that_comes_back_has_a_new_card_and_token(venue):
    await venue.wolf_fight()
    anas = (await venue.play(EndTurn())).fight.clock.token
    bos = (await venue.play(EndTurn(anas), ANA)).fight.clock.token
    step = await venue.undo()
    assert (turn(step), has_card(step)) == ("Ana", True)
    for stale in (anas, bos):
        with refused("from an earlier turn"):
            await venue.play(EndTurn(stale))
    assert turn(await venue.play(EndTurn(step.fight.clock.token), ANA)) == "Bo"


async def test_an_undo_within_a_turn_keeps_its_card(venue):
    await venue.wolf_fight()
    await venue.play(EndTurn())
    await venue.play(Strike("Wolf"), ANA)
    await venue.play(EndTurn(), ANA)
    token = (await venue.undo()).fight.clock.token
    assert not has_card(await venue.undo())
    assert turn(await venue.play(EndTurn(token), ANA)) == "Bo"


async def test_a_menu_choice_never_falls_on_whoever_replaced_an_undone_combatant(venue):
    await venue.wolf_fight()
    await venue.play(EndTurn())
    step = await venue.play(Add([CombatantSpec("Rat")]))
    ana = named(step, "Ana")
    sight = step.view(step.reader(ANA))
    *_, rat = sight.choices(list(sight.menus(ana.id, Panel.ACT)[0].offers))
    await venue.undo()
    await venue.play(Add([CombatantSpec("Hostage")]))
    with refused("out of date"):
        await venue.play(Pick(Panel.ACT, ana.id, "attack", (rat.id,)), ANA)


async def test_a_draft_is_no_step_to_undo_and_is_never_rolled_again(venue):
    await venue.start(party=WOLF_FIGHT)
    await venue.play(Edit("Wolf", health=1))
    venue.dice = [3, 4, 5]
    drafted = await venue.play(DraftRound())
    assert await venue.play(DraftRound()) == drafted
    assert health(await venue.undo())["Wolf"] == 4
    await venue.restart()
    assert rolls(await venue.play(RollRound(checksum=drafted.fight.draft.checksum))) == [3, 4, 5]


async def test_undoing_a_published_round_brings_back_its_draft(venue):
    await venue.start(party=WOLF_FIGHT)
    venue.dice = [3, 4, 5]
    step = await venue.play(DraftRound("Wolf=>Ana"))
    await venue.play(Retarget(step.fight.draft.checksum, 1, named(step, "Bo").id))
    await venue.play(RollRound())
    await venue.undo()
    step = await venue.play(RollRound())
    assert (rolls(step), step.fight.attacks[0].target) == ([3, 4, 5], named(step, "Bo").id)


async def test_a_drafted_attack_cannot_be_aimed_at_an_enemy(venue):
    await venue.start(party=WOLF_FIGHT)
    step = await venue.play(DraftRound())
    with refused("Wolf is an enemy"):
        await venue.play(Retarget(step.fight.draft.checksum, 1, named(step, "Wolf").id))


async def test_a_newcomer_does_not_inherit_the_drafted_die_of_someone_undone(venue):
    await venue.start(party=WOLF_FIGHT)
    await venue.play(Add([CombatantSpec("Dragon")]))
    await venue.play(DraftRound("Ana=3, Bo=4, Wolf=5>Ana, Dragon=20>Bo"))
    await venue.undo()
    await venue.play(Add([CombatantSpec("Rat")]))
    venue.dice = [6]
    assert rolls(await venue.play(RollRound())) == [3, 4, 5, 6]


async def test_an_undo_leaves_the_steps_that_others_still_read_alone(venue):
    await venue.wolf_fight()
    step = await venue.play(EndTurn())
    clock = step.fight.clock
    await venue.undo()
    assert (turn(step), step.fight.clock) == ("Ana", clock)


async def test_the_notice_names_nobody_who_is_hidden(venue):
    await venue.start(party=WOLF_FIGHT)
    await venue.play(Add([CombatantSpec("Lurker", hidden=True)]))
    await venue.play(Edit("Lurker", hidden=False))
    for more in ("\nAnyone that change revealed is hidden again.", ""):
        step = await venue.undo()
        assert said(step).strip() == f"Mira undid the last change.{more}"
        assert "Lurker" in said(step, gm=True)
