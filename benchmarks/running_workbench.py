"""A workbench on loopback and a client for it, for the benchmark and the tests."""

import base64
import http.client
import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit


class Server:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.address = process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.host, (self.token,) = parts.netloc, parse_qs(parts.query)["token"]

    @contextmanager
    def opened(self, method, path, body=None, headers=None, **parameters):
        query = urlencode({"token": self.token} | parameters)
        with closing(http.client.HTTPConnection(self.host, timeout=120)) as connection:
            connection.request(method, f"{path}?{query}", body, headers or {})
            with connection.getresponse() as response:
                yield response

    def ask(self, *arguments, **keywords):
        with self.opened(*arguments, **keywords) as response:
            return response.status, response.read().decode()

    def files(self):
        return [path for path in self.folder.rglob("subreg-*/**/*") if path.is_file()]


class Tab:
    def __init__(self, server):
        self.server = server
        self.path = "/tabs/" + json.loads(server.ask("POST", "/tabs")[1])["tab"]

    def upload(self, name, text, role="data"):
        _, answer = self.server.ask("PUT", f"{self.path}/files/{role}", text.encode(), name=name)
        return json.loads(answer)["name"]

    def example(self, question):
        answer = json.loads(self.server.ask("POST", f"{self.path}/examples/{question}")[1])
        return {"question": question, **answer["options"]}

    def started(self, step, **form):
        headers = {"Content-Type": "application/json"}
        return self.server.opened("POST", f"{self.path}/{step}", json.dumps(form), headers)

    def outcome(self, step, **form):
        with self.started(step, **form) as response:
            return json.loads(response.readlines()[-1])

    def answer(self, step, **form):
        outcome = self.outcome(step, **form)
        assert "answer" in outcome, outcome
        return outcome["answer"]

    def download(self, file, **form):
        answer = self.answer("save", file=file, **form)
        return answer["name"], base64.b64decode(answer["content"]), answer["command"]


@contextmanager
def running(folder):
    """Its temporary files go in this folder."""
    command = [sys.executable, "-m", "subreg", "app", "--no-browser"]
    names = ("TMPDIR", "TEMP", "TMP")
    environment = os.environ | dict.fromkeys(names, str(folder))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield Server(process, folder)
        finally:
            process.terminate()
