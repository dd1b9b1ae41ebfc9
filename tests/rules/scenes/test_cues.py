"""Cues: reading them, and when and how they fire."""

import pytest

from bot.rules.core import limits
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Panel
from bot.rules.core.plans import ExpectedOutcome, Intent, Plan
from bot.rules.core.state import AttackResult
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.planning import PlayPlan
from bot.rules.moves.rounds import DraftRound, RollRound
from bot.rules.preroll.amendments import Amend
from bot.rules.scenes import saved_scenes
from bot.rules.scenes.cues import AddCue, RemoveCue
from bot.rules.scenes.gm_effects import AddEffect, DealDamage
from bot.rules.scenes.goals import AddGoal, RemoveGoal, SetGoal
from bot.text.refusals import explain
from bot.text.registry import lines_of
from bot.text.scenes.cues import described
from tests.support.preroll_moves import ward
from tests.support.scene_moves import lich_fight


def crypt(**options):
    table = lich_fight(**options).enemies("Skeleton", count=2, hidden=True)
    return table.do(AddGoal("Ritual", 1, rounds=1)).do(AddEffect("Lich", "Barrier"))


@pytest.mark.parametrize(
    ("when", "then", "read"),
    [
        ("Round3", "REVEAL skeletons", "round 3 → reveal Skeleton"),
        (
            "lich at 15 hp",
            'say "Come; kneel"; lich loses barrier;',
            "Lich at 15 → say “Come; kneel”; Lich loses Barrier",
        ),
        ("Lich is at 50%", "everyone take 1d4 fire damage", "Lich at half → everyone takes d4 fire"),
        ("Skeleton fall", "Ana, Bo regain 2 HP", "Skeleton falls → Ana, Bo regains 2"),
        ("ritual done.", "Lich gains Rage: takes +1, 2 rounds", "Ritual done → Lich gains Rage: takes +1, 2 rounds"),
        (
            "Ritual fails",
            "Lich attacks everyone; say Lich takes all",
            "Ritual fails → Lich attacks everyone; say “Lich takes all”",
        ),
    ],
)
def test_a_cue_is_read_as_people_write_it_and_told_to_the_gm_alone(when, then, read):
    table = crypt().do(AddCue(when, then))
    assert described(table.fight.cues[0], table.view(gm=True)) == read
    assert table.said() == "" and table.view().cues() == [] and read in table.said(gm=True)


@pytest.mark.parametrize(
    ("when", "then", "words"),
    [
        ("Ritul done", "say x", "Pick Ritual"),
        ("Lich fals", "say x", "“Lich falls”"),
        ("soon", "say x", "“round 3”"),
        ("Lich at 20", "say x", "would trigger at once"),
        ("Litch falls", "say x", "Lich"),
        ("round 1", "reveal Lich", "is not hidden"),
        ("round 1", "revael Skeleton", "“reveal Skeleton”"),
        ("round 1", "Lich loses Barier", "Did you mean Barrier"),
        ("round 1", "Lich gains Barier", "Did you mean Barrier"),
        ("round 1", "Lich gains Odd: explodes", "explodes"),
        ("round 1", "Lich takes lots", "is not a dice roll"),
        ("round 1", "Lich takes 1 a round", "lasting damage"),
        ("round 1", "Ana attacks Lich", "only an enemy attacks"),
        ("round 1", "say Run; the roof is coming down", "double quotes"),
        ("round 1", "Lich gains Rage, reveal Skeleton", "semicolons"),
        ("round 1", "say It howls and reveal Skeleton", "semicolons"),
        ("round 1", "Lich gains untouchable", "needs a name"),
        ("round 1", "Lich gains 5 health", "regains 5"),
        ("round 1", "Lich gains Rage: +2 on atack", "Did you mean attack"),
        ("round 1", "say", "not finished"),
        ("round 1", ";", "not something a cue can do"),
    ],
)
def test_a_wrong_cue_is_refused_with_the_nearest_right_one(when, then, words):
    crypt().refuses(AddCue(when, then), words)


@pytest.mark.parametrize(
    ("when", "then", "offered", "withheld"),
    [
        ("Ana gains Wolfcall", "say x", "Write “round 3”", "gains falls"),
        ("Lich fais", "say x", "“Lich falls”", "Lich fails"),
        ("Ritual fals", "say x", "“Ritual fails”", "Ritual falls"),
        ("Nobody fals", "say x", "Write “round 3”", "Did you mean"),
        ("Imps dne", "say x", "Write “round 3”", "Did you mean"),
        ("Impp falls", "say x", "Lich", "Imp,"),
        ("Gaet fails", "say x", "Pick Ritual.", "Gate"),
        ("Gate fails", "say x", "done already", "Did you mean"),
        ("round 1", "revael Lich", "Write “reveal NAME”", "Did you mean"),
        ("round 1", "Ana atacks Lich", "Write “reveal NAME”", "Did you mean"),
        ("round 1", "Lich taks lots", "Write “reveal NAME”", "Did you mean"),
        ("round 1", "Lich taks 2", "“Lich takes 2”", "NAME"),
        ("round 1", "reveal Lcih", "Skeleton 1 or Skeleton 2", "Lich"),
        ("round 1", "Anna attacks Bo", "Lich", "Ana"),
        ("round 1", "Lich attacks Lcih", "Ana or Bo", "Lich"),
        ("round 1", "Lich gains 0 health", "amount", "regains"),
        ("round 1", "Lich gains +2 on atack", "Did you mean attack", "Empowered"),
    ],
)
def test_only_what_would_be_accepted_is_suggested(when, then, offered, withheld):
    table = crypt().enemies("Imp").do(Edit("Imp", health=0)).do(AddGoal("Gate", 1)).do(SetGoal("Gate", 1))
    with pytest.raises(Refusal) as caught:
        table.do(AddCue(when, then))
    assert offered in explain(caught.value) and withheld not in explain(caught.value)


def test_no_name_is_suggested_when_none_would_fit():
    lich_fight().refuses(AddCue("round 1", "reveal Lcih"), "nobody else fits")
    lich_fight().do(AddGoal("Gate", 1)).refuses(AddCue("Gaet fails", "say x"), "no other goal fits")


def test_a_fight_holds_fifty_and_cues_that_set_each_other_off_come_to_an_end():
    table = lich_fight(health=1)
    for _ in range(limits.CUES):
        table.do(AddCue("Lich falls", "Lich regains 1; Lich takes 1"))
    table.refuses(AddCue("round 2", "say x"), "up to 50").do(DealDamage("Lich", "1"))
    assert table.fight.cues == () and table["Lich"].health == 0 and table.said().count("Lich is defeated") == 1


def test_it_fires_once_stands_through_an_amendment_and_is_in_no_preview():
    table = crypt(health=2).do(AddCue("Lich at half", "everyone takes d2; say It howls")).roll("Ana=15, Bo=15")
    assert "howls" not in str(table.choices("Ana", Panel.CARD)) and table["Ana"].health == 4
    hurt = table.do(Strike("Lich"), "Ana").health("Ana", "Bo")
    assert (
        "It howls" in table.said() and "Cue" not in table.said() and table.last.dice == [] and hurt in ((2, 2), (3, 3))
    )
    assert table.do(Amend(actor="Ana", cancel=True)).do(Strike("Lich"), "Ana").health("Ana", "Bo") == hurt


def test_a_group_falls_with_the_last_that_has_come_into_the_fight():
    table = crypt().do(Edit("Skeleton 1", hidden=False)).do(AddCue("Skeleton falls", "reveal Skeleton"))
    table.enemies("Skeleton", count=1).roll().do(DealDamage("Skeleton 1", "9"))
    assert table["Skeleton 3"].hidden and not table.do(DealDamage("Skeleton 2", "9"))["Skeleton 3"].hidden


def test_reinforcements_of_a_round_get_its_dice_and_its_attacks_can_be_guarded():
    table = (
        crypt()
        .do(AddCue("round 1", "reveal Skeleton; Lich attacks Ana; say After"))
        .do(DraftRound("Skeleton 1=2>Bo, Skeleton 2=2>Bo"))
    )
    assert table["Skeleton 1"].hidden and table.view(gm=True).draft().rolls == [2, 2]
    table.do(RollRound(checksum=table.fight.draft.checksum)).do(Amend(3, roll=15, damage=1))
    assert table["Ana"].health == 3 and table.do(ward("Ana"), "Ana")["Ana"].health == 4


def test_a_goal_sets_it_off_either_way():
    def staged():
        return (
            crypt().do(AddCue("Ritual done", "Lich loses Barrier")).do(AddCue("Ritual fails", "reveal Skeleton")).roll()
        )

    assert staged().do(SetGoal("Ritual", 1)).effects("Lich") == []
    assert len(staged().roll().fight.attacks) == 2


def test_whoever_a_cue_raises_is_never_called_defeated_and_keeps_their_attacks():
    table = (
        lich_fight(attacks=1, health=4, enemies="last").do(AddCue("Lich falls", "Lich regains 3")).roll("Lich=15>Ana")
    )
    said = table.do(DealDamage("Lich", "9")).said()
    assert "defeated" not in said and "left standing" not in said and "back up" not in said
    assert table.next().next()[1].result is AttackResult.HIT


@pytest.mark.parametrize(
    ("book", "effect", "rolls"),
    [
        (None, "take 9 a round", "Lich=15>Ana, Lich=15>Bo"),
        ("Attack:\nany: deal 1\nDefence:\n1-10: take 1\n11+: deal 9", None, "Lich=>Ana/15, Lich=>Bo/2"),
    ],
)
def test_that_holds_for_a_poison_and_a_riposte_in_its_own_turn(book, effect, rolls):
    table = lich_fight(attacks=2, health=4, book=book).do(AddEffect("Lich", "Rot", effect))
    table.do(AddCue("Lich falls", "Lich regains 3")).roll(rolls)
    assert table.health("Bo", "Lich") == (3, 3) and "defeated" not in table.said() and table.turn == "the enemies"
    assert "will not happen" not in table.said()


def test_it_follows_a_new_name_and_a_lost_subject_is_reported_and_stops_nothing():
    table = crypt().do(AddCue("Lich at 10", "Skeleton 1 takes 1; say Still")).do(AddCue("Ritual done", "say Never"))
    table.do(Edit("Lich", rename="King")).do(Remove("Skeleton 1"))
    assert "Cue 1 names Skeleton 1" in table.said(gm=True) and "Cue" not in table.said()
    assert "Cue 2 names Ritual" in table.do(RemoveGoal("Ritual")).said(gm=True)
    assert "Still" in table.do(DealDamage("King", "10")).said() and "part 1 could not happen" in table.said(gm=True)
    table.refuses(RemoveCue(1), "No cue 1").do(RemoveCue(2))


def test_a_saved_scene_binds_to_its_own_combatants_under_their_new_numbers():
    old = lich_fight().enemies("Rat", count=1).do(AddGoal("Gate", 2, rounds=2)).do(SetGoal("Gate", 1))
    scene = saved_scenes.current_scene(old.do(AddCue("Rat 1 falls", "Ana takes 1")).fight)
    table = lich_fight().enemies("Rat", count=1).roll().roll()
    table.do(Add([CombatantSpec("Rat 1", old["Lich"].side)], lenient=True, renumber=True, scene=scene))
    assert (table.fight.goals[0].progress, table.fight.goals[0].last_round) == (1, 3)
    assert (
        "takes" not in table.do(Edit("Rat 1", health=0)).said()
        and "Ana takes 1" in table.do(Edit("Rat 2", health=0)).said()
    )


def test_one_that_stuns_the_next_player_as_a_plan_ends_the_turn_has_them_passed_over():
    table = crypt().do(AddCue("Ritual done", "Bo gains Daze: no action, 1 round")).roll("Ana=15")
    plan = Plan(
        who=table["Ana"].id,
        member=table["Ana"].owner,
        round=1,
        intent=Intent("g1"),
        stake=ExpectedOutcome(True, falls=True),
        hits=(),
    )
    assert table.do(PlayPlan(plan), "Ana").turn is None and "Bo loses this turn" in table.said()


def test_the_fallen_attack_only_in_a_cue_for_a_fall():
    table = crypt().do(AddCue("Lich at half", "Lich attacks Ana")).do(AddCue("Lich falls", "Lich attacks Bo")).roll()
    assert [attack.target for attack in table.do(DealDamage("Lich", "20")).fight.attacks] == [table["Bo"].id]


def test_a_draft_tells_the_gm_what_the_rounds_cues_will_do():
    table = crypt().do(AddCue("round 1", "Ana takes 1; Lich attacks everyone; say Last")).do(DraftRound())
    draft = table.view(gm=True).draft()
    said = "\n".join(line.text for line in lines_of(draft.events, draft.view))
    assert "Ana takes 1." in said and "continues when you publish: Lich attacks everyone; say “Last”" in said
    assert table["Ana"].health == 4 and len(table.fight.cues) == 1


def test_the_enemies_card_tells_a_sweep_in_brief_and_no_extra_attack_twice():
    table = lich_fight(attacks=1).players("Cy").do(Edit("Lich", sheet={"target": "everyone"}))
    card = table.do(AddCue("round 1", "Lich attacks Ana")).roll("Lich=15").card().splitlines()
    assert card[1] == "Hits for 1: Ana (15), Bo (15), Cy (15)" and len(card) == 3
