"""The server, by plain HTTP."""

import http.client
import json
import select
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil

import tilework as tw

HARD = {"board": "25x25", "tiles": "mosaic,monomino"}


def send(server, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.address).netloc, timeout=60)
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
    return connection


def ask(server, name, body):
    return json.load(send(server, f"/_api/{name}", body).getresponse())


def test_only_its_own_page_is_answered(server):
    def status(*arguments, **headers):
        return send(server, *arguments, **headers).getresponse().status

    body = {"board": "2x2", "tiles": "domino"}
    assert status("/") == status("/_api/count", body, Origin=server.address[:-1]) == 200
    assert status("/", Host="other.example") == status("/_api/count", body, Origin="null") == 403
    assert status("/../server.py") == status("/_api/answer", body) == 404
    assert status("/_api/count", [1]) == 400
    assert status("/_api/count", {"board": "X" * 100_000}) == 413
    listening = psutil.Process(server.pid).net_connections()
    assert {own.laddr.ip for own in listening} == {"127.0.0.1"}


def test_no_request_reads_a_file(server):
    Path("picture").write_text("XX\n")
    path = str(Path("picture").resolve())
    assert tw.count(path, path) == 1
    for body in (
        {"board": path, "tiles": "domino"},
        {"board": "1x2", "tiles": path},
        {"board": "-", "tiles": "-"},
    ):
        assert "error" in ask(server, "count", body)


def test_requests_have_limits(server):
    assert ask(server, "count", {"board": "40x40", "tiles": "monomino,trominoes"})["limit"]
    assert (
        "sides from 1 to 64"
        in ask(server, "count", {"board": "999x999", "tiles": "domino"})["error"]
    )
    assert "needs text" in ask(server, "count", {"board": 7})["error"]


def test_abandoned_work_is_stopped_and_blocks_nothing(server):
    def busiest():
        children = psutil.Process(server.pid).children(recursive=True) or [
            psutil.Process(server.pid)
        ]
        return max(children, key=lambda own: own.memory_info().rss)

    slow = send(server, "/_api/count", HARD)
    while (worker := busiest()).memory_info().rss < 3e8:
        time.sleep(0.05)
    assert ask(server, "count", {"board": "8x8", "tiles": "domino"})["count"] == "12988816"
    slow.close()
    assert not psutil.wait_procs([worker], timeout=10)[1]


def test_downloads_keep_no_answer_waiting(server):
    endless = {"board": "25x25", "tiles": "Y5", "show": "heat", "kind": "svg"}
    slow = [send(server, "/_api/download", endless) for _ in range(4)]
    assert ask(server, "count", {"board": "8x8", "tiles": "domino"})["count"] == "12988816"
    assert not select.select([connection.sock for connection in slow], [], [], 0)[0]
    for connection in slow:
        connection.close()
