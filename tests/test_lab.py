"""`thinktwice lab`, reached as a browser reaches it."""

import asyncio
import json
import os
import socket
import subprocess
import sys

import httpx2
from tornado.websocket import websocket_connect


async def answer_to_a_large_message(address, size):
    connection = await websocket_connect(address)
    header = {"msg_id": "large", "msg_type": "kernel_info_request", "session": "test", "version": "5.3"}
    message = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}}
    await connection.write_message(json.dumps(message | {"content": {"upload": "x" * size}}))
    while text := await asyncio.wait_for(connection.read_message(), 120):
        reply = json.loads(text)
        if reply["channel"] == "shell" and reply["parent_header"]["msg_id"] == "large":
            connection.close()
            return reply["msg_type"]


def test_a_20_mb_upload_reaches_the_kernel(tmp_path, wait_for):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    api = f"127.0.0.1:{port}/api/kernels"

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [sys.executable, "-m", "thinktwice", "lab", tmp_path / "course", "--no-browser", "--ip=127.0.0.1"]
    settings = {"JUPYTER_TOKEN": "test", "JUPYTER_RUNTIME_DIR": str(tmp_path), "JUPYTER_CONFIG_DIR": str(tmp_path)}
    with subprocess.Popen([*command, f"--port={port}"], env=os.environ | settings) as lab:
        try:
            wait_for(is_listening, 120)
            kernel = httpx2.post(f"http://{api}?token=test", trust_env=False, timeout=120).json()["id"]
            channels = f"ws://{api}/{kernel}/channels?token=test"
            assert asyncio.run(answer_to_a_large_message(channels, 21_000_000)) == "kernel_info_reply"
        finally:
            lab.terminate()
