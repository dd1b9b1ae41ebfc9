"""Benchmarks and the crash test, which scripts/bench.py and scripts/crash.py run."""
