"""The fight that the tests of scenes start from."""

from tests.support.scripted_fight import ScriptedFight


def lich_fight(attacks=0, health=20, **settings):
    return ScriptedFight(**settings).players("Ana", "Bo").enemies("Lich", attacks=attacks, health=health)
