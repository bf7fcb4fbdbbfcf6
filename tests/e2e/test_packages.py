"""A release: the .deb, the tarball, and the action's use of it."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from git_project import Repo, source
from harness import BUILD, ROOT, Gate, build, check
from mock_github import serve
from runner import Job, Runner, pull_request

ADDRESS = "someone/grindgate"


@pytest.fixture(scope="module")
def release(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("release")
    check(ROOT / "scripts/release", folder, BUILD)
    return folder


def assert_stands_alone(prefix: Path, folder: Path) -> None:
    grindgate = Gate(folder, prefix / "bin/grindgate")
    assert (prefix / "share/man/man1/grindgate.1").is_file()
    assert (prefix / "share/cmake/grindgate/grindgate-config.cmake").is_file()
    assert "LGPL" in (prefix / "share/doc/grindgate/licences/libdw").read_text()
    program = build("witness.c")
    assert grindgate("run", program).expect(0).counters("witness")["peak_heap"] > 0
    grindgate("accept").expect(0, "1 added")
    grindgate("run", program, "--", *["more work"] * 100).expect(1, "over budget")
    # It must have used its own probes, and not those of the build.
    (prefix / "lib/grindgate").rename(folder / "probes")
    grindgate("run", program).expect(3, "probe")


def test_the_deb_runs_the_gate(release: Path, tmp_path: Path) -> None:
    [deb] = release.glob("grindgate_*.deb")
    depends = check("dpkg-deb", "--field", deb, "Depends")
    assert "valgrind" in depends and "libc6" in depends
    is_static = "GRINDGATE_STATIC:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    for package in "libstdc++", "libfmt", "libyaml-cpp", "libpugixml", "libdw", "libelf":
        assert (package in depends) != is_static
    check("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert_stands_alone(tmp_path / "root/usr", tmp_path)


def test_the_tarball_runs_the_gate(release: Path, tmp_path: Path) -> None:
    [tarball] = release.glob("grindgate-*-linux-*.tar.gz")
    check("sha256sum", "--check", f"{tarball.name}.sha256", cwd=release)
    check("tar", "-xf", tarball, "-C", tmp_path)
    assert_stands_alone(tmp_path / tarball.name.removesuffix(".tar.gz"), tmp_path)


@pytest.fixture
def runner(release: Path, tmp_path: Path) -> Iterator[Runner]:
    """A runner without grindgate, on a GitHub that has the release."""
    version = check(BUILD / "bin/grindgate", "--version").split()[1]
    with serve() as github:
        github.files = {f"/{ADDRESS}/releases/download/v{version}/{file.name}": file.read_bytes()
                        for file in release.iterdir()}
        yield Runner(tmp_path, github, path="/usr/bin:/bin", action_repository=ADDRESS,
                     env={"GITHUB_SERVER_URL": github.url})


def use_action(runner: Runner) -> Job:
    origin = Repo.start(runner.folder / "origin")
    origin.branch({"src/work.c": source(10), "grindgate.yml": "budgets: [{tests: '*', ir: 9}]"})
    event = pull_request(origin)
    return runner(runner.checkout(origin, event.ref).build(), event, binaries="build/work")


def file_ending_in(runner: Runner, ending: str) -> str:
    return next(name for name in runner.github.files if name.endswith(ending))


def test_the_action_uses_the_release_and_builds_nothing(runner: Runner) -> None:
    job = use_action(runner).expect("regressed")
    assert "Build grindgate" not in job.log
    assert shutil.which("grindgate", path=runner.path)


def test_the_action_does_not_run_a_tarball_with_the_wrong_checksum(runner: Runner) -> None:
    runner.github.files[file_ending_in(runner, ".tar.gz")] += b"\0"
    assert use_action(runner).expect("error").says("error", "does not have the checksum")
    assert not list(runner.folder.glob("**/bin/grindgate"))


@pytest.mark.parametrize("ending, content, reason", [
    ("SOURCES", None, "there is no release"),
    ("SOURCES", b"0" * 64, "its sources have changed"),
    (".tar.gz", None, "the release lacks")])
def test_without_a_release_of_its_own_sources_the_action_unpacks_nothing(
        runner: Runner, ending: str, content: bytes | None, reason: str) -> None:
    name = file_ending_in(runner, ending)
    del runner.github.files[name]
    if content:
        runner.github.files[name] = content
    said = check("env", f"ACTION_REPOSITORY={ADDRESS}", f"GITHUB_ACTION_PATH={ROOT}",
                 f"GITHUB_SERVER_URL={runner.github.url}", f"RUNNER_TEMP={runner.folder}",
                 f"PREFIX={runner.folder}/prefix", "bash", ROOT / "action/download.sh")
    assert f"built from source, because {reason}" in said
    assert not (runner.folder / "prefix").exists()


def test_the_docs_have_the_repositorys_address() -> None:
    [address] = re.findall(r'HOMEPAGE_URL "https://github.com/(.*?)"',
                           (ROOT / "CMakeLists.txt").read_text())
    text = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    found = set(re.findall(r"(?:uses: |github\.com/)([\w-]+/grindgate)\b", text))
    assert found == {address}, "run scripts/copy-address"
