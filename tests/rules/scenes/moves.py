"""The fight that the tests of scenes start from."""

from tests.rules.table import Table


def lich_fight(attacks=0, health=20, **settings):
    return Table(**settings).players("Ana", "Bo").enemies("Lich", attacks=attacks, health=health)
