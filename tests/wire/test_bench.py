"""The benchmark's players and its comparison of checkouts. Nothing here depends on a timing."""

import argparse
from pathlib import Path

import pytest

from benchmarks import large_fights
from benchmarks.auto_fight import AutoFight
from benchmarks.guards import guard_choices, open_guards
from benchmarks.measures import Figure
from scripts import bench
from tests.support.standin.members import GM, Members
from tests.support.standin.program import ROOT, Program
from tests.support.standin.records import MENU, Channel, Interaction
from tests.support.standin.server import StandIn


async def test_a_late_guard_the_downloads_and_an_erasure_take_effect(tmp_path):
    async with StandIn() as discord:
        table = Members(discord, discord.add_channel())
        async with Program(discord, tmp_path) as bot:
            fight = AutoFight(table, size=5, effects=True)
            await fight.begin()
            for _ in range(fight.players):
                await fight.attack_by_menu()
            await table.do(GM, "attack", target="Hero 1", as_="Vampire 1", roll="15")
            await large_fights.late_guard(fight, GM + 1)
            assert await bot.query("SELECT actor FROM steps WHERE interaction = ?", fight.steps[-1].id) == [(GM + 1,)]
            assert (await table.export())["combatants"][0]["points"] == 0
            await large_fights.download(table, "encounter story")
            await large_fights.erase(table, GM + 1)
            assert await bot.query("SELECT number FROM steps WHERE actor = ?", GM + 1) == []


def panel_with(title, *labels):
    options = [{"label": label, "value": label} for label in labels]
    menu = {"type": MENU, "custom_id": title, "placeholder": title, "options": options}
    return {"content": "React", "components": [{"components": [menu]}]}


@pytest.mark.parametrize("edits", [True, False])
async def test_a_player_follows_a_second_menu_in_the_same_or_a_new_message(edits):
    second = panel_with("Defend or ward…", "Defend Ana", "Ward Ana")

    class TwoSteps(Members):
        async def pick(self, user, message, menu, option):
            assert option["label"] == "Attack 2: Wolf → Ana"
            if edits:
                message.edit(second)
            return Interaction({}, self.channel, replies=[] if edits else [self.channel.create(second)])

    table = TwoSteps(StandIn(), Channel(1, 1))
    first = panel_with("Guard against…", "Attack 1: natural 20, cannot be blocked", "Attack 2: Wolf → Ana")
    [choice] = guard_choices(panel := table.channel.create(first))
    shown, guards = await open_guards(table, GM, panel, choice)
    assert (shown is panel, [option["label"] for _, option in guards]) == (edits, ["Defend Ana", "Ward Ana"])


async def test_the_program_comes_from_the_given_checkout(tmp_path):
    (package := tmp_path / "other" / "bot").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text("raise SystemExit(7)")
    program = Program(StandIn(), tmp_path / "run", checkout=bench.checkout(str(package.parent)))
    assert await program.run() == 7


def test_a_folder_without_a_bot_is_refused(tmp_path):
    with pytest.raises(argparse.ArgumentTypeError, match="not a checkout"):
        bench.checkout(str(tmp_path))


def test_checkouts_take_turns_to_go_first_and_their_medians_are_compared():
    other, order = Path("other"), []
    values = {ROOT: iter([9.0, 1.0, 3.0]), other: iter([2.0, 7.0, 1.0])}

    async def measurement(checkout):
        order.append(checkout)
        return [Figure("latency_ratio", next(values[checkout]), "")]

    [figures] = bench.measure(measurement, [ROOT, other], runs=3)
    assert order == [ROOT, other, other, ROOT, ROOT, other]
    assert [figure.value for figure in figures] == [3.0, 2.0]
    assert "change: +50.0%" in bench.describe(*figures)
