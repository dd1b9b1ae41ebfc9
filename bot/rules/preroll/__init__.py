"""Terath's pre-roll system, co-developed with Zemathas: every die is rolled first, then the emotes are written."""
