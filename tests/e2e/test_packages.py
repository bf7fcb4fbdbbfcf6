"""The .deb, the tarball and the man page."""

import re
from pathlib import Path

import pytest

from harness import BUILD, GRINDGATE, Gate, build, check, run_command


def packed(generator: str, pattern: str, folder: Path) -> Path:
    check("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    [package] = folder.glob(pattern)
    return package


def assert_stands_alone(prefix: Path, folder: Path) -> None:
    grindgate = Gate(folder, prefix / "bin/grindgate")
    assert (prefix / "share/man/man1/grindgate.1").is_file()
    assert (prefix / "share/cmake/grindgate/grindgate-config.cmake").is_file()
    program = build("witness.c")
    assert grindgate("run", program).expect(0).counters("witness")["peak_heap"] > 0
    grindgate("accept").expect(0, "1 added")
    grindgate("run", program, "--", *["more work"] * 100).expect(1, "over budget")
    # It must have used its own probes, and not those of the build.
    (prefix / "lib/grindgate").rename(folder / "probes")
    grindgate("run", program).expect(3, "probe")


def test_the_deb_runs_the_gate(tmp_path: Path) -> None:
    deb = packed("DEB", "grindgate_*.deb", tmp_path)
    depends = check("dpkg-deb", "--field", deb, "Depends")
    for package in "valgrind", "libc6", "libfmt", "libyaml-cpp", "libpugixml", "libdw", "libelf":
        assert package in depends
    check("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert_stands_alone(tmp_path / "root/usr", tmp_path)


def test_the_tarball_runs_the_gate(tmp_path: Path) -> None:
    tarball = packed("TGZ", "grindgate-*-linux-*.tar.gz", tmp_path)
    check("tar", "-xf", tarball, "-C", tmp_path)
    assert_stands_alone(tmp_path / tarball.name.removesuffix(".tar.gz"), tmp_path)


@pytest.fixture
def man_page() -> str:
    done = run_command(["groff", "-man", "-ww", "-Tascii", "-P-cbou", BUILD / "grindgate.1"],
                       capture_output=True, check=True)
    assert done.stderr == ""
    return done.stdout


def test_the_man_page_has_every_command_and_flag(man_page: str) -> None:
    usage = check(GRINDGATE, "--help")
    commands = re.findall(r"^  ([a-z]+)  ", usage, re.MULTILINE)
    section = man_page.split("\nCOMMANDS\n")[1].split("\nOPTIONS\n")[0]
    assert re.findall(r"^ {5,7}([a-z]+) ", section, re.MULTILINE) == commands

    usage += "".join(check(GRINDGATE, command, "--help") for command in commands)
    flag = re.compile(r"--[a-z][a-z-]+")
    assert set(flag.findall(man_page)) == set(flag.findall(usage))
