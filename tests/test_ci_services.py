"""The outputs, the action and the hook keep to the rules of the services that take them."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest
import yaml

from tests.support.product import BIN, ENVIRONMENT, PROJECT, need, run
from tests.support.web import page


def test_annotations_name_file_and_line_and_no_text_becomes_a_command(files, sitemapper):
    files({"a,b:c%.md": "\n[x](50%25.md) [y](#a%0A::stop-commands::x%23%23[group])"})
    lines = sitemapper("check", "site", "-O", "-:github", status=1).stdout.splitlines()
    assert len(lines) == 2
    assert all(
        line.startswith("::error file=site/a%2Cb%3Ac%25.md,line=2,title=Broken link::") for line in lines
    )
    assert lines[0].endswith("::site/50%25.md: 404 not found")
    assert "##[" not in lines[1]


def test_a_crawled_page_is_no_file_to_github(crawl):
    done = crawl(
        {"/": page("a?x=1"), "/a?x=1": page("gone?{0}")}, also=["sarif", "github"], ignore_args=False
    )
    assert done.text("github") == "::error title=Broken link::/gone?{0}: 404 not found (in /a?x=1 line 1)\n"
    [run] = json.loads(done.text("sarif"))["runs"]
    [rule], [result] = run["tool"]["driver"]["rules"], run["results"]
    assert rule["fullDescription"]["text"] == "The link does not work: not found."
    assert rule["help"]["text"]
    assert result["message"]["text"].startswith("/gone?{{0}}: 404")
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert uri == f"127.0.0.1%3A{done.origin.rpartition(':')[2]}/a%3Fx%3D1"


@pytest.mark.slow
def test_sarif_and_the_summary_stay_within_their_limits(tmp_path, files, sitemapper):
    footer = "\n".join(f"<img src={'long-name-' * 40}{number}.png>" for number in range(2600))
    files({f"{number}.html": footer for number in range(10)})
    sitemapper("check", "site", "-O", "out.sarif", "-O", "out.md", status=1)
    [run] = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    assert len(run["results"]) == 25_000
    assert len({result["message"]["text"] for result in run["results"]}) == 2600
    assert "1,000 more results left out" in json.dumps(run["invocations"])
    summary = (tmp_path / "out.md").read_bytes()
    assert 1_000_000 < len(summary) <= 1024 * 1024
    assert b"**The rest is left out**" in summary


@pytest.fixture
def action(tmp_path):
    """Run the action's last step in the folder `site`."""
    (tmp_path / "sitemapper").symlink_to(BIN.parent)
    step = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"][-1]

    def run(**inputs):
        env = ENVIRONMENT | dict.fromkeys(step["env"], "") | inputs
        env |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "step.md")}
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(command, cwd=tmp_path / "site", env=env, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(("flags", "status"), [("", 1), ("--ignore 'no such|gone' --all", 0)])
def test_the_actions_script_annotates_summarises_and_fails(tmp_path, files, action, flags, status):
    files({"my docs/a.md": "[x](gone.md)", "README.md": "# Fine"})
    done = action(START="README.md\nmy docs/*.md\n", ARGS=flags)
    assert done.returncode == status, done.stderr
    assert done.stdout.count("\n::error file=my docs/a.md,line=1,") == status
    assert f"2 pages, {status} broken link" in (tmp_path / "step.md").read_text()


def test_a_run_that_checked_nothing_says_so_to_github(files, action):
    site = files({"a.md": "[x](gone.md)"})
    done = action(ARGS="--deny a.md -O links.sarif")
    assert (done.returncode, "\n::error title=Failed check::nothing was checked" in done.stderr) == (3, True)
    [only] = json.loads((site / "links.sarif").read_text())["runs"]
    assert only["invocations"][0]["executionSuccessful"] is False


def test_a_results_fingerprint_survives_a_move_of_the_checkout(files):
    site = files(
        {f"{top}/{name}": "[x](../../issues)" for top in ("a", "b/c") for name in (".git/x", "a.md")}
    )
    logs = [run("sitemapper", "check", ".", "-O", "-:sarif", cwd=site / top).stdout for top in ("a", "b/c")]
    assert "primaryLocationLineHash" in logs[0]
    assert logs[0] == logs[1]


def test_with_no_inputs_the_action_obeys_the_config_file_or_checks_all_markdown(tmp_path, files, action):
    site = files(
        {".github/a.md": "\n".join(f"[x]({n}.md)" for n in range(11)), "out/index.html": page("gone")}
    )
    printed = action().stdout
    assert (printed.count("::error file=.github/a.md"), "Of 11 annotations, GitHub shows 10" in printed) == (
        11,
        True,
    )
    assert (tmp_path / "step.md").read_text().count(".github/a.md:") == 11
    files({"sitemapper.toml": 'start = "out"\noutput = ["links.sarif"]'})
    done = action()
    assert (done.returncode, done.stdout.count("::error"), (site / "links.sarif").exists()) == (1, 1, True)


def test_a_results_fingerprint_is_its_own_and_survives_a_move_of_its_line(files, sitemapper):
    def fingerprints(text):
        files({"a.md": text})
        [run] = json.loads(sitemapper("check", "site", "-O", "-:sarif", status=1).stdout)["runs"]
        return {each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"]}

    text = "[x](a.png)\n[x](a.png)\n[x](b.png)"
    assert len(before := fingerprints(text)) == 3
    assert before < fingerprints(f"[y](c.png)\n\n{text}")


@pytest.mark.slow
def test_pre_commit_installs_the_hook_and_stops_a_broken_link(tmp_path, files):
    env = ENVIRONMENT | {
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
        **{f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
        # No index is asked: the dependencies are lent from here. The last variable means its opposite.
        "PYTHONPATH": sysconfig.get_path("purelib"),
        **dict.fromkeys(["PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED"], "1"),
        "PIP_NO_BUILD_ISOLATION": "0",
        "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
        "PATH": os.defpath,
    }

    def stage(folder):
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "test"]):
            subprocess.run([need("git"), *words], cwd=folder, env=env, check=True)

    def try_hook():
        command = [BIN / "pre-commit", "try-repo", hooks, "sitemapper", "--all-files"]
        return subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)

    hooks = tmp_path / "hooks"
    shutil.copytree(
        PROJECT / "sitemapper", hooks / "sitemapper", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, hooks)
    project = files({"README.md": "# Top\n\n[x](docs/a.md#none)", "docs/a.md": "[x](/README.md#top)"})
    stage(hooks)
    stage(project)
    failed = try_hook()
    assert (failed.returncode, 'in README.md:3 "x"' in failed.stdout) == (1, True), failed.stdout
    files({"docs/a.md": "# None"})
    assert try_hook().returncode == 0
