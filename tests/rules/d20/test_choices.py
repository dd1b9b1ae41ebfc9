"""What panels offer, and what the forecast plays."""

import pytest

from bot.rules.core import turns
from bot.rules.core.interfaces import SIMULATION, MoveContext, Panel
from bot.rules.moves.menu_picks import Pick
from bot.text.catalog import VOCABULARIES
from bot.text.registry import lines_of
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight


def offers(arena, name, panel, gm=False):
    menus = arena.choices(name, panel, gm)
    return {key: {label.name: label.outcome for _, label in choices} for key, choices in menus.items()}


@pytest.mark.parametrize(
    ("ac", "condition", "odds"),
    [(7, None, "40%"), (-30, None, "5%"), (50, None, "95%"), (9, "prone", "75%"), (50, "prone", "over 99%")],
)
def test_an_attack_shows_its_odds(ac, condition, odds):
    arena = D20TestFight().sheet("Orc", ac=ac)
    arena = arena.condition("Orc", condition) if condition else arena
    assert offers(arena, "Ana", Panel.CARD)["attack"]["Orc · ▰▰▰▰▰▰ 99/99"].startswith(f"{odds} to hit")


def test_react_shows_odds_and_costs():
    arena = D20TestFight(ENEMIES_FIRST)
    arena.attack("Ana", "ranged", "12")
    arena.attack("Ana", roll="20", damage="1")
    assert offers(arena, "Ana", Panel.REACT)["answer"] == {
        "Attack 2 is a natural 20, and cannot be stopped": "Orc → Ana",
        "Dodge Orc (attack 1)": "40% to beat 12 and stop 4 damage; costs Reaction and Minor · if so, 9/10",
    }


def test_the_downed_are_offered_their_roll_and_nothing_else():
    arena = D20TestFight().edit("Ana", health=0)
    for panel, others in ((Panel.CARD, []), (Panel.ACT, ["Hand turn to ally"])):
        assert [label for menu in offers(arena, "Ana", panel).values() for label in menu] == ["Dying roll", *others]


def test_in_words_a_player_learns_no_number_of_an_enemy():
    arena = D20TestFight(enemy_health="words").sheet("Orc", ac=3, bonus=6, damage="7d1").edit("Orc", resist="fire")
    assert set(offers(arena, "Ana", Panel.ACT)["attack"].values()) == {"Rolls to hit"}
    arena.attack(roll="18", type="fire")
    assert arena.said().splitlines()[1:3] == ["Ana hits Orc. Attack 1 (set by the GM): 18: hit.", "Orc: hurt"]
    arena.next("Orc").attack("Ana")
    assert "total 16, needed 10 (AC 10): hit, 7 damage" in arena.said() and "10 + 6 bonus" in arena.said(gm=True)
    card = lines_of(arena.view().briefing(), arena.view())
    assert "Left: more attacks, Minor" in card[1].text


@pytest.mark.parametrize("panel", [Panel.ACT, Panel.REACT])
def test_every_offer_can_be_taken(panel):
    arena = D20TestFight(ENEMIES_FIRST).edit("Bo", health=0).sheet("Ana", weapon="crossbow")
    arena.attack("Ana")
    fight, ana = (arena.next("Ana") if panel is Panel.ACT else arena).fight, arena["Ana"]
    sight, questions = arena.view(), VOCABULARIES["d20"].questions
    stages = ["", *(offer.key for menu in sight.menus(ana.id, panel) for offer in menu.offers if offer.move is None)]
    found = [
        (s, menu, offer)
        for s in stages
        for menu in sight.menus(ana.id, panel, s)
        for offer in menu.offers
        if offer.move
    ]
    assert len(found) > 15
    for stage, menu, offer in found:
        arena.fight = fight
        text = offer.asks and questions[offer.asks].example
        assert arena.do(Pick(panel, ana.id, menu.key, (sight.choices([offer])[0].id,), text, stage), by="Ana").said()


def test_the_forecast_attacks_the_weakest_and_dodges_once():
    arena = D20TestFight().edit("Ana, Orc", attacks=2).edit("Imp", health=4).edit("Bo, Cy", away=True)
    dice = iter([10, *[1] * 4, 10, *[1] * 4, 10, *[1] * 4, 11, 10, *[1] * 4])
    play = MoveContext(arena.fight, arena.rules, lambda sides: next(dice), SIMULATION)
    arena.rules.autoplay(play)
    turns.pass_on(play)
    arena.rules.autoplay(play)
    assert [arena[name].health for name in ("Imp", "Orc", "Ana")] == [0, 95, 6] and next(dice, None) is None
