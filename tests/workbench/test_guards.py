"""The workbench is private. Every request here goes to a server that the test has started."""

import json
import random
import signal
import sys

import pytest
from running_workbench import Tab, running

WORDS = "pata\ntaka\nkapa\npete\n"


def test_it_listens_on_loopback_alone():
    workbench = pytest.importorskip("subreg.workbench.server", reason="needs the extra app")
    with workbench.workbench(0) as opened:
        host, port = opened.server.socket.getsockname()
        assert host == "127.0.0.1"
        assert opened.address.startswith(f"http://127.0.0.1:{port}/?token=")


@pytest.mark.parametrize("token", ["", "wrong", "é"])
@pytest.mark.parametrize(
    ("method", "path"), [("GET", "/"), ("GET", "/static/workbench.js"), ("POST", "/tabs")]
)
def test_every_request_needs_the_token(server, method, path, token):
    status, text = server.ask(method, path, token=token)
    assert (status, server.token in text) == (403, False)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(server, headers):
    assert server.ask("GET", "/", headers={"Origin": f"http://{server.host}"})[0] == 200
    assert server.ask("GET", "/", headers=headers)[0] == 403


def test_a_large_upload_is_refused_before_it_is_sent(server, tab):
    headers = {"Content-Length": str(201 * 10**6)}
    assert server.ask("PUT", f"{tab.path}/files/data", None, headers, name="big.txt")[0] == 413
    with tab.started("judge", text="a" * 100_001) as response:
        assert response.status == 413


@pytest.mark.parametrize(
    ("name", "kept"),
    [("../../up.txt", "_.._up.txt"), ("..", "data"), ("-", "data"), ("слова 1.txt", "слова_1.txt")],
)
def test_an_upload_stays_in_its_folder(server, tab, name, kept):
    assert tab.upload(name, WORDS) == kept
    assert [path.parent.name for path in server.files() if path.name == kept] == ["uploads"]


def test_two_uploads_of_one_name_are_both_kept(tab):
    assert tab.upload("a.csv", WORDS) != tab.upload("A.csv", ",syl\na,+\n", "features")
    assert tab.answer("preview", question="patterns")["table"]["title"] == "4 words"


def test_no_text_of_a_request_is_opened_as_a_file(server, tab, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden\n")
    tab.upload("words.txt", WORDS)
    for question, field in (("patterns", "features"), ("formula", "bad")):
        outcome = tab.outcome("learn", question=question, **{field: str(secret)})
        assert "no such choice" in outcome["error"]
    tab.answer("learn", question="patterns", constraints=str(secret), update=str(secret))
    outcomes = [tab.outcome(step, text=str(secret)) for step in ("judge", "test")]
    assert "h i d d e n" not in json.dumps(outcomes)
    assert outcomes[0]["answer"]["verdicts"][0]["text"].startswith("rejected")
    for file in (str(secret), "words.txt", "../uploads/words.txt"):
        assert "no such download" in tab.outcome("save", file=file)["error"]
    assert server.ask("GET", "/static/../server.py")[0] == 404


def test_two_tabs_do_not_disturb_each_other_and_work_can_be_cancelled(server, tab):
    other, rng = Tab(server), random.Random(0)
    for each, words in ((tab, WORDS), (other, "zuzu\nuzuz\n")):
        each.upload("words.txt", words)
        each.answer("learn", question="patterns")
    many = ("".join(rng.choices("ptkbdgmnslraeiou", k=12)) for _ in range(200_000))
    other.upload("words.txt", "\n".join(many))
    with other.started("learn", question="patterns") as response:
        while "progress" not in json.loads(response.readline()):
            pass
        assert tab.answer("judge", text="pata")["verdicts"][0]["accepted"]
    # Had it gone on, the model would now know `p`.
    assert "unknown symbols" in other.answer("judge", text="pata")["verdicts"][0]["text"]
    assert other.answer("judge", text="zuzu")["verdicts"][0]["accepted"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs the signals of Unix")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_uploads_are_removed_on_exit(tmp_path, name):
    ending = getattr(signal, name)
    if signal.getsignal(ending) == signal.SIG_IGN:
        pytest.skip("this job ignores that signal, and so would the server")
    with running(tmp_path) as server:
        Tab(server).upload("words.txt", WORDS)
        assert server.files()
        server.process.send_signal(ending)
        assert server.process.wait(60) == 0
    assert not server.files()


def test_a_port_in_use_gets_a_message(run, server):
    ran = run("app", "--no-browser", "--port", server.host.split(":")[1])
    assert (ran.status, ran.out) == (2, "")
    assert "Leave out --port" in ran.err
