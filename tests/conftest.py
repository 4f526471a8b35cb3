import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(os.environ.get("GOFAST_SHARED", Path(__file__).resolve().parents[2] / "shared"))

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

UNAVOIDABLE_SKIP = "this processor lacks"  # In the reason for a skip that no installation could prevent.


def pytest_addoption(parser):
    parser.addoption("--fail-skips", action="store_true", help="fail a test that lacks its data, program or library")


def fail_if_skipped(report, config):
    if report.skipped and config.getoption("--fail-skips") and UNAVOIDABLE_SKIP not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"--fail-skips allows no skip: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return fail_if_skipped((yield), collector.config)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return fail_if_skipped((yield), item.config)


@pytest.fixture(scope="session")
def shared():
    """Finds a file of the real data, such as shared("data/go/go-basic.obo.gz"), or skips the test."""

    def find(name):
        if not (SHARED / name).exists():
            pytest.skip(f"needs {name}: set GOFAST_SHARED to the folder of real data")
        return SHARED / name

    return find


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOFAST_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GOFAST_OFFLINE", "1")  # A test with a mock on loopback unsets it.
        yield


@pytest.fixture(scope="session")
def run():
    """Runs `gofast WORDS...` as a user would, and checks its exit status."""

    def command(*words, status=0, **options):
        options = {"capture_output": True, "text": True, **options}
        done = subprocess.run([sys.executable, "-m", "gofast", *map(str, words)], **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in str(done.stderr)
        return done

    return command
