"""The other tests rely on a forked command behaving as a fresh one does."""

import signal
from subprocess import PIPE

import pytest

from tests.support.product import run, spawn


@pytest.mark.parametrize("words", [["analyse", "-"], ["links", "absent é.html"]])
def test_a_fork_prints_and_ends_as_a_fresh_process_does(tmp_path, words):
    forked, fresh = (
        vars(run("sitemapper", *words, cwd=tmp_path, stdin="<p>Café\r\n", fresh=fresh))
        for fresh in (False, True)
    )
    assert forked == fresh


def test_a_killed_fork_reports_its_signal(tmp_path):
    with spawn("sitemapper", "analyse", "-", cwd=tmp_path, stdin=PIPE) as process:
        assert process.poll() is None
        process.kill()
    assert process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("command", ["check", "export", "diff", "suggest"])
def test_commands_that_other_tests_only_fork_can_be_imported_first(sitemapper, command):
    """The fork server imports in an order of its own, which could hide a cycle."""
    assert command in sitemapper(command, "--help", fresh=True).stdout
