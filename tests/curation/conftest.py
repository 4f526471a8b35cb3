import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

OBO = """format-version: 1.2

[Term]
id: GO:0006915
name: apoptotic process
synonym: "apoptosis" EXACT []

[Term]
id: GO:0005634
name: nucleus

[Term]
id: GO:0006281
name: DNA repair

[Term]
id: GO:0005739
name: mitochondrion

[Term]
id: GO:0000001
name: <img src=x onerror=alert(1)> kinase</script>
synonym: "marked kinase" EXACT []

[Term]
id: GO:0000002
name: =SUM(A1), "quoted"
synonym: "formula binding" EXACT []
"""


@pytest.fixture(scope="session")
def ontology(tmp_path_factory):
    path = tmp_path_factory.mktemp("curation") / "small.obo"
    path.write_text(OBO)
    return path


@pytest.fixture(scope="session")
def serving():
    """Runs `gofast serve WORDS...` on a free port, and yields its address."""

    @contextmanager
    def serve(*words):
        command = [sys.executable, "-m", "gofast", "serve", "--port", "0", *map(str, words)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+(?=/ )", line)))
            finally:
                server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.stderr.read()

    return serve


@pytest.fixture(scope="session")
def address(serving, ontology):
    with serving("--vocabulary", ontology) as found:
        yield found


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("needs Chromium or Chrome")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A tab with empty storage. A script error, a breach of the page's policy or a dialog fails the test."""
    faults = []
    with browser.new_context() as context:
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield tab
    assert faults == []
