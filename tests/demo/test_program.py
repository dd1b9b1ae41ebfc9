import os
import re
import signal
import socket
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 120
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")


@contextmanager
def demo(folder, *arguments):
    """The program, with this folder as both its working and its temporary one."""
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(folder)}
    command = [sys.executable, "-m", "bot", "demo", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as program:
        try:
            yield program
        finally:
            program.kill()


def greeting(program):
    text = ""
    while "Ctrl-C" not in text:
        line = program.stdout.readline()
        assert line, text + program.stderr.read()
        text += line
    return text


@needs_signals
@pytest.mark.parametrize(("rules", "stop"), [("preroll", "SIGINT"), ("d20", "SIGINT"), ("preroll", "SIGTERM")])
def test_it_prints_its_address_and_ends_quietly(tmp_path, rules, stop):
    with demo(tmp_path, "--rules", rules) as program:
        text = greeting(program)
        assert text.startswith("The demo is ready.")
        assert {"preroll": 'Press "Done"', "d20": 'press "Roll round 1"'}[rules] in text
        [address] = re.findall(r"http://127\.0\.0\.1:\d+/#\S+", text)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=PATIENCE) as page:
            assert page.status == 200
        program.send_signal(signal.Signals[stop])
        assert program.wait(PATIENCE) == 0
        assert (program.stdout.read(), program.stderr.read()) == ("", "")
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_gets_one_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with demo(tmp_path, "--port", str(port)) as program:
            out, err = program.communicate(timeout=PATIENCE)
    assert (program.returncode, out) == (1, "")
    assert err == f"Port {port} is in use or not allowed; choose another, or leave out --port.\n"


def test_it_opens_under_a_starter(tmp_path):
    with demo(tmp_path, "--rulebook", "bands") as program:
        assert "/rulebook show" in greeting(program)
