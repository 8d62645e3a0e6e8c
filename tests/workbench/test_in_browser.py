"""Each question from upload to download: by mouse on a wide screen, by keyboard on a narrow one."""

from pathlib import Path

import pytest

from subreg.workbench.questions import EXAMPLES, QUESTIONS

WRONG_GENDER = "".join(
    "\t".join(row.split()) + "\n"
    for row in (
        "1 la _ DET _ Gender=Fem|Number=Sing 2 det _ _",
        "2 gato _ NOUN _ Gender=Masc|Number=Sing 3 nsubj _ _",
        "3 mira _ VERB _ Number=Sing 0 root _ _",
    )
)
OUT_OF_AN_ADJUNCT = (
    "(SBARQ (WHNP-1 (WP what)) (SQ (VBP do) (NP-SBJ (PRP you)) (VP (VB see) (NP (PRP it)) "
    "(SBAR-ADV (IN if) (S (NP-SBJ (PRP we)) (VP (VB need) (NP (-NONE- *T*-1))))))))"
)
# A part of the answer; what is typed; and a part of the verdict.
EXPECTED = {
    "patterns": ("*[αback][-αback]", "takä", "goes against"),
    "stress": ("penult if it is heavy", "takamiːna", "ta.ka.ˈmiː.na"),
    "pairs": ("[-son] → [-voi] / _ #", "bed", "[bet]"),
    "paradigms": ("locative: _+an", "bed+u", "[bedi]"),
    "agreement": ("Gender", WRONG_GENDER, "rejected"),
    "islands": ("*[SBAR-ADV] ◁ [wh-]", OUT_OF_AN_ADJUNCT, "rejected"),
    "formula": ("not ⟨s … ʃ⟩", "saʃa", "fails: not ⟨s … ʃ⟩"),
}


class User:
    def __init__(self, page, by_keyboard):
        self.page, self.by_keyboard = page, by_keyboard

    def wait(self):
        self.page.evaluate("async () => { for (let last; last !== queue; ) await (last = queue) }")

    def reach(self, selector):
        """With the tab key alone."""
        for key in ["Tab"] * 40 + ["Shift+Tab"] * 120:
            if self.page.evaluate("s => document.activeElement.matches(s)", selector):
                return
            self.page.keyboard.press(key)
        pytest.fail(f"the keyboard cannot reach {selector}")

    def press(self, selector):
        if self.by_keyboard:
            self.reach(selector)
            self.page.keyboard.press("Space")
        else:
            self.page.locator(selector).first.click()
        self.wait()

    def upload(self, role, file):
        with self.page.expect_file_chooser() as chooser:
            self.press(f"#{role}-file")
        chooser.value.set_files(file)
        self.wait()

    def ask(self, question):
        radio = f"[name=question][value={question}]"
        if self.by_keyboard:
            self.reach("[name=question]")
            while not self.page.is_checked(radio):
                self.page.keyboard.press("ArrowDown")
        else:
            self.page.check(radio)
        self.wait()

    def type(self, selector, text):
        self.reach(selector) if self.by_keyboard else self.page.click(selector)
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(text)

    def select(self, name, value):
        self.reach(selector := f"[name={name}]")
        self.page.keyboard.press("Home")
        while self.page.input_value(selector) != value:
            self.page.keyboard.press("ArrowDown")
        self.wait()


@pytest.fixture(scope="module", params=[1280, 390])
def user(request, browser, server):
    page = browser.new_page(viewport={"width": request.param, "height": 800})
    addresses, errors = [], []
    page.on("request", lambda sent: addresses.append(sent.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: errors.append(dialog) or dialog.dismiss())
    page.goto(server.address)
    yield User(page, by_keyboard=request.param == 390)
    page.close()
    assert not errors
    assert all(each.startswith((f"http://{server.host}/", "blob:", "data:")) for each in addresses)


@pytest.mark.parametrize("question", QUESTIONS)
def test_from_upload_to_download(user, question):
    page, example = user.page, QUESTIONS[question].example
    answer, typed, verdict = EXPECTED[question]
    user.upload("data", EXAMPLES / example.files["data"])
    user.ask(question)
    if "features" in QUESTIONS[question].fields:
        user.select("features", example.options.get("features", ""))
    if "features" in example.files:
        user.upload("features", EXAMPLES / example.files["features"])
    if page.is_visible("#preview .error"):
        user.press("#preview > .choice")
    assert "subreg " in page.inner_text("#preview .command")
    user.press("#start")
    assert answer in page.inner_text("#learn")
    assert page.frame_locator("iframe").locator("h1").inner_text() == example.files["data"]
    if page.locator("#learn summary").count():
        user.press("#learn summary")
        page.locator("#learn details pre").first.wait_for()
    user.type("#judging textarea", typed)
    user.press("#judging button")
    assert verdict in page.inner_text("#judge")
    with page.expect_download() as download:
        user.press("#downloads button")
    assert Path(download.value.path()).stat().st_size > 100
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_text_stays_text_and_an_error_loses_nothing(user):
    page, markup = user.page, "<img/src=x/onerror=alert(1)>"
    words = "".join(f"{markup} a {'b ' * n}\n" for n in range(20)).encode()
    user.upload("data", {"name": f"{markup}.txt", "mimeType": "text/plain", "buffer": words})
    user.ask("patterns")
    user.select("features", "")
    assert markup in page.inner_text("#preview table")
    user.press("#start")
    user.type("#judging textarea", markup)
    user.press("#judging button")
    user.type("#testing input", f"*{markup} on {{")
    user.press("#testing button")
    assert page.is_visible("#test .error")
    assert markup in page.inner_text("#judge")
    assert markup in page.input_value("#testing input")
    assert not page.locator("img[src=x]").count()
