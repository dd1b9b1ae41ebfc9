"""The entry point of the forecast's subprocess. Both ends of its pipes are this program, so pickle is safe."""

import pickle
import sys
import time

from bot.forecast.simulation import simulate

if __name__ == "__main__":
    fight, target_rounds = pickle.load(sys.stdin.buffer)
    pickle.dump(simulate(fight, target_rounds, time.monotonic), sys.stdout.buffer)
