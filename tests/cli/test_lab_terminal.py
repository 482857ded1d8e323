"""What people type in a running `rpglab lab` is found, even if its environment was never activated."""

import asyncio
import json
import os
import secrets
from importlib.metadata import version

import pytest
from lab import PATIENCE, serving
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The commands are those of a Unix shell")
VERSION = f"rpglab {version('rpglab')}"
TOKEN = secrets.token_hex(16)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    words = ["rpglab", "lab", "--no-browser", "--ip=127.0.0.1", "--port={port}", "--ServerApp.port_retries=0"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.defpath)
        patch.setenv("HOME", str(home))
        patch.setenv("SHELL", "/bin/bash")
        # Its output is a file, which is when Jupyter would choose a login shell.
        with serving(home, [*words, f"--IdentityProvider.token={TOKEN}"]) as address:
            yield address


async def create(address, what):
    response = await AsyncHTTPClient().fetch(f"{address}/api/{what}?token={TOKEN}", method="POST", body="{}")
    return json.loads(response.body)


async def connect(address, path):
    return await websocket_connect(f"{address.replace('http', 'ws', 1)}/{path}?token={TOKEN}")


async def type_in_terminal(address, command):
    terminal = await create(address, "terminals")
    socket = await connect(address, f"terminals/websocket/{terminal['name']}")
    # The terminal echoes what is typed, so the mark of the end must differ from its own spelling.
    await socket.write_message(json.dumps(["stdin", f"{command}; echo end-$((1 + 1))\r"]))
    shown = ""
    while "end-2" not in shown:
        kind, content = json.loads(await socket.read_message())
        if kind == "stdout":
            shown += content
    socket.close()
    return shown


async def run_in_cell(address, code):
    kernel = await create(address, "kernels")
    socket = await connect(address, f"api/kernels/{kernel['id']}/channels")
    header = {"msg_id": "cell", "msg_type": "execute_request", "session": "test", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    await socket.write_message(json.dumps(request | {"content": {"code": code, "silent": False}}))
    shown = ""
    while True:
        message = json.loads(await socket.read_message())
        shown += message["content"].get("text", "")
        is_idle = message["content"].get("execution_state") == "idle"
        if is_idle and message["parent_header"].get("msg_id") == "cell":
            socket.close()
            return shown


def finish(conversation):
    return asyncio.run(asyncio.wait_for(conversation, PATIENCE))


def test_the_command_is_found_in_a_terminal(address):
    assert VERSION in finish(type_in_terminal(address, "rpglab --version"))


def test_the_command_is_found_in_a_cell(address):
    assert VERSION in finish(run_in_cell(address, "!rpglab --version"))
