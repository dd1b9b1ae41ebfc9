"""Storing the parts of a state only when they change, and reading a history without decoding every state."""

from dataclasses import replace

import pytest

from bot.rules.catalog import RULE_SETS
from bot.rules.core import engine
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from bot.rules.core.structs import Value
from bot.rules.core.visibility import Reader
from bot.rules.d20.model.state import D20Fight
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.encounter import ChangeSettings, End
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.service import export, steps
from bot.service.privacy.erasing import Privacy
from bot.service.steps import step_from
from bot.text.registry import lines_of
from bot.views.export_log import log
from bot.views.privacy import files
from tests.support.service_harness import ANA, GUILD, WOLF_FIGHT


class Opening(Value):
    round: int


class FightWithOpening(D20Fight):
    opening: Opening | None = None


async def stored_parts(venue, kind):
    history = await venue.fights.history(await venue.latest())
    return [row.number for row in history.stored if kind in row.new_parts]


async def test_an_opening_is_stored_once_a_round_and_survives_undo_and_restarts(venue, monkeypatch):
    run = engine.run

    def opening_each_round(ctx, move):
        run(ctx, move)
        if ctx.fight.rolled_at == ctx.step:
            ctx.fight.opening = Opening(ctx.fight.round)

    monkeypatch.setitem(RULE_SETS, "d20", replace(RULE_SETS["d20"], fight_type=FightWithOpening))
    monkeypatch.setattr(engine, "run", opening_each_round)
    await venue.start("d20", party=WOLF_FIGHT)
    for move in (RollRound(), EndTurn(), RollRound(force=True), EndTurn()):
        await venue.play(move)
    undone = []
    for _ in range(4):
        await venue.restart()
        undone.append((await venue.undo()).fight.opening)
    assert undone == [Opening(2), Opening(1), Opening(1), None]
    history = await venue.fights.history(await venue.latest())
    assert [step.fight.opening and step.fight.opening.round for step in history] == [None, 1, 1, 2, 2, 2, 1, 1, None]
    assert await stored_parts(venue, "opening") == [2, 4, 7, 9]


async def test_a_header_is_stored_only_when_it_changes(venue):
    await venue.wolf_fight()
    for move in (EndTurn(), Strike("Wolf"), Edit("Wolf", rename="Fang"), EndTurn()):
        await venue.play(move)
    assert await stored_parts(venue, "header") == [1, 2, 3, 6]


@pytest.mark.parametrize(("rules", "rolls"), [("preroll", "Ana=20, Bo=1"), ("d20", "players=20, enemies=1")])
async def test_a_history_reads_the_same_as_its_fully_decoded_steps(venue, rules, rolls):
    party = [*WOLF_FIGHT, CombatantSpec("Lurker", hidden=True), CombatantSpec("Rat", count=2)]
    await venue.start(rules, party=party, order="free", **({"enemies": "last"} if rules == "preroll" else {}))
    for move in (
        *(
            RollRound(rolls),
            Strike("Wolf", "Ana"),
            EndTurn(),
            Edit("Bo", health=2),
            Edit("Lurker", max_health=9),
        ),
        *(ChangeSettings({"enemy_health": "words"}), EndTurn(), Edit("Rat 1", health=1), Remove("Rat 2")),
        *(Edit("Lurker", hidden=False), Edit("Ana", rename="Anya"), RollRound(force=True), EndTurn(), End()),
    ):
        await venue.play(move)
        await venue.undo()
        latest = await venue.play(move)
    history = await venue.fights.history(latest)
    whole = [step_from(history.encounter, row) for row in history.stored]
    assert log(latest, history) == log(latest, whole)
    for later in (None, whole[1], latest):
        for pair in zip(history, whole, strict=True):
            lazy, full = (step.seen_by(Reader.EVERYONE, and_later=later) for step in pair)
            assert list(lines_of(lazy.events, lazy.view)) == list(lines_of(full.events, full.view))


async def test_export_download_and_erasure_decode_a_few_states_however_many_steps_there_are(venue, monkeypatch):
    await venue.start(party=[CombatantSpec("Hero", Side.PLAYERS, count=30, owner=ANA, health=99)])
    await venue.play(Add([CombatantSpec("Wolf", health=9999)]))
    await venue.play(RollRound())
    await venue.play(EndTurn())
    for _ in range(29):
        await venue.play(Strike("Wolf"), ANA)
        latest = await venue.play(EndTurn(), ANA)
    decoded, decode = [], steps.decode_fight
    monkeypatch.setattr(steps, "decode_fight", lambda *arguments: decoded.append(1) or decode(*arguments))
    history = await venue.fights.history(latest)
    assert export.as_json(latest, history) and log(latest, history).count("\nStep ") == 62
    assert files(await Privacy(venue.fights).download(GUILD, ANA))
    await Privacy(venue.fights).erase(GUILD, ANA)
    assert len(decoded) < 12
