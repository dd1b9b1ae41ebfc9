import json

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Remove
from bot.rules.moves.encounter import End
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment
from bot.service import export
from tests.support.service_harness import ANA, BO, GM, WOLF_FIGHT


def exported(step):
    return json.loads(export.as_json(step))


async def test_the_export_gives_the_state_by_name(venue):
    await venue.wolf_fight()
    await venue.play(EndTurn())
    state = exported(await venue.play(Protect(GuardKind.DEFEND, Payment.ACTION, "Ana"), BO))
    assert [state[key] for key in ("format", "rules", "ended", "round", "turn")] == [1, "preroll", False, 1, "Ana"]
    keys = ("name", "side", "owner", "health", "max_health", "state", "points", "roll")
    assert [[each[key] for key in keys] for each in state["combatants"]] == [
        ["Ana", "players", str(ANA), 4, 4, "up", 1, 14],
        ["Bo", "players", str(BO), 3, 4, "up", 1, 6],
        ["Wolf", "enemies", None, 4, 4, "up", 0, None],
    ]
    assert state["attacks"] == [
        {"number": 1, "attacker": "Wolf", "target": "Ana", "taken_by": "Bo"}
        | {"roll": 15, "final": 12, "result": "hit", "damage": 1, "set_by_gm": True}
    ]


async def test_the_turn_is_nobodys_before_round_one_and_after_the_end(venue):
    steps = [await venue.start(party=WOLF_FIGHT), await venue.play(RollRound()), await venue.play(End())]
    assert [(state["round"], state["turn"], state["ended"]) for state in map(exported, steps)] == [
        (0, None, False),
        (1, "enemies", False),
        (1, None, True),
    ]


async def test_an_attack_still_names_someone_who_has_left(venue):
    await venue.wolf_fight()
    state = exported(await venue.play(Remove("Wolf")))
    assert ([each["name"] for each in state["combatants"]], state["attacks"][0]["attacker"]) == (["Ana", "Bo"], "Wolf")


async def test_the_log_says_who_and_when_and_marks_set_dice_and_undone_steps(venue):
    await venue.wolf_fight(title="The Ford", skip=1)
    await venue.wait(60)
    await venue.play(Strike("Wolf"), ANA)
    await venue.undo()
    venue.dice = [17]
    await venue.play(Strike("Bo", "Wolf"))
    log = await venue.log()
    assert log.startswith("The Ford (pre-roll rules). Times are UTC.\n")
    assert [line for line in log.splitlines() if line.startswith("Step")] == [
        f"Step 1, 2027-01-15 12:00:00, Mira ({GM}): Started the fight.",
        f"Step 2, 2027-01-15 12:00:00, Mira ({GM}): Added Ana, Bo and Wolf.",
        f"Step 3, 2027-01-15 12:00:00, Mira ({GM}): Rolled round 1. [dice set by the GM]",
        "Step 4, 2027-01-15 12:01:00, timer: Moving on from the enemies after 1 minute.",
        f"Step 5, 2027-01-15 12:01:00, Ash ({ANA}): Ana hits Wolf. [undone in step 6]",
        f"Step 6, 2027-01-15 12:01:00, Mira ({GM}): Undid step 5.",
        f"Step 7, 2027-01-15 12:01:00, Mira ({GM}): An extra attack by Wolf.",
    ]
    assert "\n    Ana hits Wolf. Rolled 14 (set by the GM), needed 10: damage 1." in log
    assert log.endswith("    Dice rolled: d20=17\n")


async def test_the_gms_log_holds_secrets_as_plain_text(venue):
    await venue.start()
    await venue.play(Add([CombatantSpec("Lurker", hidden=True)]))
    log = await venue.log()
    assert "    Lurker joins the enemies, hidden: ♥♥♥♥\n" in log
    assert log.replace("\n", "").isprintable()
