"""The codec of component ids, and what a member sees when an id is not understood."""

from dataclasses import replace

import pytest
from msgspec import structs

from bot.cogs.base import handle
from bot.rules.core import limits
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import Side
from bot.views import ids
from bot.views.posts import form

CRC = 2**32 - 1
LARGEST = {
    "encounter": 2**63 - 1,
    "checksum": CRC,
    "token": CRC,
    "tokens": (99_999,) * 10,
    "source": 2**63 - 1,
    "rulebook": 2**63 - 1,
    "replaces": 2**63 - 1,
    "character": "f" * 12,
    "party": "f" * 12,
    "damage_type": "a:b~c|".ljust(limits.TRAIT, "x"),
    "panel": Panel.REACT,
    "side": Side.ENEMIES,
    "command": ids.DraftCommand.EVENT,
    "menu": "ready-defend",
    "stage": "attack-999",
    "action": "action-25",
    "key": "opposed",
    "rules": "preroll",
    "values": ("attack-9999.ffffffff",),
    "choices": ("9999.ffffffff",) * 3,
    "original": f"pick:{2**63 - 1}:react:9999:ready-defend",
    "choice": "attack,9999,,1,100000,0,9999,",
}
FORMS = (ids.PickChoice, ids.CharacterForm, ids.PlanForm, ids.EmoteForm, ids.EditEmote, ids.ImportForm)
MALFORMED = [
    "",
    ":",
    "nonsense",
    "done",
    "done:1",
    "done:x:1",
    "done:1:2:3:4",
    "status:1:-1",
    "panel:1:nowhere",
    "accept:1:2|x",
    "texts:0",
    "plan-send:1:2:3:4:attack",
    "abc~",
]


def largest(kind):
    if kind is ids.Join:  # it has two typed texts, so `ids.fits` is asked first
        return ids.Join(LARGEST["encounter"], Side.ENEMIES, "fire", "a:b".ljust(limits.NAME, "x"))
    if kind is ids.Block:
        return ids.Block(LARGEST["encounter"], LARGEST["token"], (9999,) * 10)
    if kind is ids.Correction:
        return ids.Correction(LARGEST["encounter"], "99999-ffffffff", ids.CorrectionStep.DAMAGE, 9999)
    fields = structs.fields(kind)
    return kind(*(True if "bool" in str(field.type) else LARGEST.get(field.name, 9999) for field in fields))


def button(custom_id):
    return [{"type": 1, "components": [{"type": 2, "style": 2, "label": "Go", "custom_id": custom_id}]}]


@pytest.mark.parametrize("kind", ids.TYPES.values())
def test_each_id_fits_decodes_to_itself_and_has_a_handler(kind):
    component = largest(kind)
    custom_id = ids.encode(component, form_contents="text" if kind in FORMS else None)
    assert len(custom_id) <= 100 and ids.decode(custom_id) == component
    assert kind in handle.registry


def test_no_two_ids_share_a_tag():
    kinds = {kind for kind in vars(ids).values() if isinstance(kind, type) and issubclass(kind, ids.ComponentId)}
    assert kinds - {ids.ComponentId, ids.FightId} == set(ids.TYPES.values())


def test_empty_fields_decode_to_their_defaults():
    for component in (
        ids.OpenPlan(1, None, 5),
        ids.JoinSaved(1, damage_type="null"),
        ids.AcceptSheets(1),
        ids.NextFight(1, False),
    ):
        assert ids.decode(ids.encode(component)) == component


def test_an_id_that_discord_would_refuse_is_not_encoded():
    assert len(ids.encode(ids.RulebookStarter("x" * 87))) == 100
    with pytest.raises(ValueError, match="101 characters"):
        ids.encode(ids.RulebookStarter("x" * 88))


def test_a_forms_id_changes_with_its_contents():
    first, second = (form("Title", "Label", "", ids.ImportForm(7), filled=text).custom_id for text in ("a", "b"))
    assert first != second and ids.decode(first) == ids.decode(second) == ids.ImportForm(7)


@pytest.mark.parametrize("custom_id", MALFORMED)
def test_a_malformed_id_decodes_to_none(custom_id):
    assert ids.decode(custom_id) is None


async def test_an_id_that_means_nothing_is_answered_privately(guild):
    message = (await guild.run("gm", "roll", dice="d6")).card
    assert "Use its command" in await guild.refused(guild.press("gm", "Go", replace(message, rows=button("nonsense"))))
    await guild.start("Ana")
    encounter = (await guild.dispatcher.fights.latest(guild.channel.id)).encounter.id
    for custom_id in ("done:x", "sure", "rulebook-new:none", "character-form::chess", f"who-menu:{encounter}:act"):
        seen = await guild.press("ana", "Go", replace(message, rows=button(custom_id)))
        assert not seen.posts and "no longer works" in seen.private and "Status" in seen.panel.buttons


async def test_text_in_a_form_that_is_no_longer_known_is_returned(guild, monkeypatch):
    await guild.run("gm", "rulebook save")
    monkeypatch.delitem(ids.TYPES, "rulebook-form")
    seen = await guild.submit("gm", "Name: Ours")
    assert seen.messages[-1].files == {"your-text.txt": b"Name: Ours"}
