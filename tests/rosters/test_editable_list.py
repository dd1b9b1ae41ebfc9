"""The list that Edit opens reads back as the same combatants, with no guess."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.rosters import Roster, RosterError, read_file, read_text, write_list
from bot.rosters.editable_list import side_of
from bot.rosters.words import SHEET, clean
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.parsing.names import fold
from tests.rosters.test_guesses import CLEAR, GUESSED
from tests.rosters.test_reader import TEXTS as FRAGMENTS
from tests.rosters.test_writer import NAMES
from tests.support.sample_rosters import ENEMIES, ID, PLAYERS

PARTS = 'Ana|Rat|hidden|Wave 2|2d4|+1|x3|8/8|hp|and|as|Enemies|Name|AC 5|fire|weak:|,|:|(|)|"|-|//|*|@Bo|🤫|❌|numbered'
TEXTS = (
    (
        st.sampled_from(NAMES)
        | st.lists(st.sampled_from(PARTS.split("|")), max_size=4).map(" ".join)
        | st.text(max_size=48)
    )
    .map(lambda text: " ".join(clean(text).split())[:48].strip())
    .filter(fold)
)
RECRUITS = st.builds(
    CombatantSpec,
    name=TEXTS,
    side=st.sampled_from([None, PLAYERS, ENEMIES]),
    owner=st.none() | st.integers(1, 2**63 - 1),
    health=st.none() | st.integers(1, 100_000),
    count=st.none() | st.integers(1, 500),
    attacks=st.none() | st.integers(0, 20),
    type=st.none() | TEXTS,
    weak=st.none() | TEXTS,
    resist=st.none() | TEXTS,
    immune=st.none() | TEXTS,
    hidden=st.booleans(),
    bystander=st.booleans(),
    sheet=st.dictionaries(st.sampled_from(SHEET), TEXTS, max_size=3),
).map(lambda recruit: replace(recruit, side=PLAYERS) if recruit.bystander else recruit)
BARE = st.builds(CombatantSpec, name=TEXTS, side=st.sampled_from([PLAYERS, ENEMIES]), hidden=st.booleans())
PROPERTY = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def combatants(roster):
    return [replace(recruit, side=side_of(recruit), line=None) for recruit in roster.specs]


def check(roster):
    text = write_list(roster)
    for again in (read_text(text), read_file("roster.txt", text.encode())):
        assert (combatants(again), again.guesses, again.events) == (combatants(roster), (), ())
        assert write_list(again) == text


@PROPERTY
@given(st.lists(BARE | RECRUITS, min_size=1, max_size=4, unique_by=lambda recruit: fold(recruit.name)))
def test_any_combatants_come_back(recruits):
    check(Roster(tuple(recruits)))


@PROPERTY
@given(st.sampled_from(["Enemies:\nRat\n", "Name,HP,Player,Stats,Weak\nRat\n", "Players:\n- Ana "]), FRAGMENTS)
def test_whatever_was_understood_comes_back(start, fragments):
    roster = None
    with suppress(RosterError):
        roster = read_text(start + "".join(fragments))
    if roster:
        check(roster)


@pytest.mark.parametrize("text", [*CLEAR, *(text for text, _, _ in GUESSED)], ids=lambda text: text[:30])
def test_every_sample_comes_back(text):
    check(read_text(text))


def test_quotes_are_used_only_where_needed():
    text = f"Players:\nAna <@{ID}> 6hp\nAgnes +1\nEnemies:\nRat x3, weak: fire, ice\nOgre, AC 16, hidden"
    assert write_list(read_text(text)).splitlines() == [
        *("Players:", f"- Ana, <@{ID}>, 6 hp", '- "Agnes +1"', ""),
        *("Enemies:", "- Rat x3, weak: fire, ice", '- Ogre, ac: "16", hidden'),
    ]


def test_a_left_out_player_keeps_their_owner_and_is_not_taken_for_an_enemy_unasked():
    text = write_list(read_text(f"Name,Player,Status\nAna,Sam,\nCy,<@{ID}>,declined\nDi,Tom,maybe\nRat,,"))
    roster = read_text(text.replace("// - ", "- "))
    assert [(recruit.name, recruit.owner) for recruit in roster.specs[2:]] == [("Cy", ID), ("Di", None)]
    assert any("Di" in guess.text for guess in roster.guesses)


def test_quotes_do_not_get_a_secret_announced():
    assert read_text('Enemies:\n- "Lich (hidden)"').guesses
    assert read_text('Enemies:\n- Lich, note: "arrives later"').specs[0].hidden
