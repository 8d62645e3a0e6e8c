"""The workbench's server, and what keeps it private."""

import json
import logging
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from flask import Flask, Response, abort, render_template, request, send_file
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

import subreg
from subreg.workbench.questions import EXAMPLES, FIELDS, QUESTIONS, ROLES
from subreg.workbench.steps import STEPS
from subreg.workbench.tabs import Tab, Tabs

LOOPBACK = "127.0.0.1"
MAX_UPLOAD_MB = 200
# In characters: typed words, a pasted tree or a constraint.
MAX_TYPED = 100_000
# A step holds a thread for as long as it runs.
_THREADS = 32
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "frame-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
# A report has its own policy too. In a sandbox it cannot reach the workbench.
_REPORT_POLICY = "sandbox allow-scripts; frame-ancestors 'self'"


class Workbench(NamedTuple):
    address: str
    # Its `run` serves until the process is told to stop.
    server: Any


@contextmanager
def workbench(port: int) -> Iterator[Workbench]:
    """Listening on loopback; with 0, on a free port. Afterwards no upload or worker is left."""
    token = secrets.token_urlsafe(24)
    logging.getLogger("waitress").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory(prefix="subreg-") as folder,
        closing(Tabs(Path(folder))) as tabs,
    ):
        app = Flask(__name__, template_folder="static")
        server: Any = create_server(
            app,
            host=LOOPBACK,
            port=port,
            threads=_THREADS,
            max_request_body_size=MAX_UPLOAD_MB * 10**6 + 1,
        )
        _add_guards(app, token, int(server.effective_port))
        _add_routes(app, token, tabs)
        with closing(server):
            yield Workbench(f"http://{LOOPBACK}:{server.effective_port}/?token={token}", server)


def _refuse(status: int, message: str) -> NoReturn:
    abort(Response(message, status, mimetype="text/plain"))


def _add_guards(app: Flask, token: str, port: int) -> None:
    # A browser leaves out port 80.
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @app.before_request
    def require_our_page() -> None:
        host = request.headers.get("Host")
        if host not in hosts or request.origin not in (None, f"http://{host}"):
            _refuse(403, "The workbench answers only its own page, on this computer.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            _refuse(403, "Open the whole address that `subreg app` printed, with its token.")

    @app.errorhandler(HTTPException)
    def as_text(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["Cache-Control"] = "no-store"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response


def _add_routes(app: Flask, token: str, tabs: Tabs) -> None:
    def tab_of(key: str) -> Tab:
        return tabs.get(key) or _refuse(404, "The workbench has been restarted. Reload this page.")

    @app.get("/")
    def page() -> str:
        return render_template(
            "workbench.html",
            token=token,
            questions=QUESTIONS,
            fields=FIELDS,
            max_upload_mb=MAX_UPLOAD_MB,
            version=subreg.__version__,
        )

    @app.post("/tabs")
    def new_tab() -> dict[str, str]:
        return {"tab": tabs.add()}

    @app.put(f"/tabs/<key>/files/<any({', '.join(ROLES)}):role>")
    def upload(key: str, role: str) -> dict[str, str]:
        name, adding = request.args.get("name", ""), request.args.get("adding") == "true"
        return {"name": tab_of(key).store(role, name, request.stream, adding)}

    @app.post(f"/tabs/<key>/examples/<any({', '.join(QUESTIONS)}):question>")
    def example(key: str, question: str) -> dict[str, Any]:
        tab, chosen, names = tab_of(key), QUESTIONS[question].example, {}
        for role, name in chosen.files.items():
            with (EXAMPLES / name).open("rb") as file:
                names[role] = tab.store(role, name, file)
        return {"names": names, "options": chosen.options}

    @app.post(f"/tabs/<key>/<any({', '.join(STEPS)}):step>")
    def run(key: str, step: str) -> Response:
        """A line of JSON for each event. To cancel the step, the browser hangs up."""
        form = request.get_json()
        if not isinstance(form, dict) or not all(isinstance(v, str) for v in form.values()):
            _refuse(400, "A step takes a form of texts.")
        if sum(map(len, form.values())) > MAX_TYPED:
            _refuse(413, f"That is over {MAX_TYPED:,} characters. Try a part of it.")
        events = tab_of(key).run(step, form)

        def lines() -> Iterator[str]:
            with closing(events):
                yield from (json.dumps(event) + "\n" for event in events)

        return Response(lines(), mimetype="application/x-ndjson")

    @app.get("/tabs/<key>/report")
    def report(key: str) -> Response:
        if not (learned := tab_of(key).learned) or not learned.report.exists():
            _refuse(404, "There is no report yet.")
        response = send_file(learned.report, mimetype="text/html")
        response.headers["Content-Security-Policy"] = _REPORT_POLICY
        return response
