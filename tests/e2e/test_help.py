"""The man page and the shell completions follow the command line's definitions."""

import re
from pathlib import Path

import pytest
from cmake_projects import install
from harness import GRINDGATE, check, run_command

FLAG = re.compile(r"--[a-z][a-z-]+")

# Each prints what its shell offers at the end of a line. They take the prefix and the line.
BASH = r"""
source "$0/share/bash-completion/completions/grindgate"
read -ra COMP_WORDS <<<"$1"
[[ $1 != *" " ]] || COMP_WORDS+=("")
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_grindgate grindgate "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""
FISH = r"""
source $argv[1]/share/fish/vendor_completions.d/grindgate.fish
complete --do-complete $argv[2] | cut -f 1
"""
# zsh completes only on a terminal. Its inner shell puts every match on the line, and prints that.
ZSH = r"""
zmodload zsh/zpty
export prefix=$0
zpty inner zsh -f -i
zpty -w inner 'fpath+=($prefix/share/zsh/vendor-completions); autoload compinit; compinit -u -D
  all() { _main_complete; compstate[insert]=all; compstate[list]= }; zle -C all complete-word all
  show() { print -r "<<"$BUFFER">>"; exit }; zle -N show; bindkey ^I all ^B show; print REA""DY'
zpty -r inner text '*READY*'
zpty -w -n inner "$1"$'\t\C-B'
zpty -r inner text '*<<grindgate*>>*'
print -r -- ${${text##*<<${1% *}}%%>>*}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return install(tmp_path_factory.mktemp("help") / "prefix")


def commands() -> list[str]:
    return re.findall(r"^  ([a-z]+)  ", check(GRINDGATE, "--help"), re.MULTILINE)


def flags_of(command: str) -> set[str]:
    return set(FLAG.findall(check(GRINDGATE, command, "--help"))) - {"--help"}


def test_the_man_page_has_each_command_with_its_flags(prefix: Path) -> None:
    done = run_command(["groff", "-man", "-ww", "-Tascii", "-P-cbou",
                        prefix / "share/man/man1/grindgate.1"], capture_output=True, check=True)
    assert done.stderr == ""
    part = done.stdout.split("\nCOMMANDS\n")[1].split("\nEXIT STATUS\n")[0]
    sections = re.split(r"^   grindgate ", part, flags=re.MULTILINE)[1:]
    assert [section.split()[0] for section in sections] == commands()
    for section in sections:
        assert set(FLAG.findall(section)) == flags_of(section.split()[0])


@pytest.mark.parametrize("shell, script", [("bash", BASH), ("zsh", ZSH), ("fish", FISH)],
                         ids=["bash", "zsh", "fish"])
def test_a_shell_completes_commands_flags_and_choices(prefix: Path, shell: str,
                                                      script: str) -> None:
    def offered(line: str) -> set[str]:
        return set(check(shell, "-c", script, prefix, line).split()) - {"--help", "--version"}

    assert offered("grindgate ") == set(commands())
    assert offered("grindgate run --") == flags_of("run")
    assert offered("grindgate accept --") == flags_of("accept")
    assert offered("grindgate run --isolation ") == {"auto", "process"}
    assert offered("grindgate generate ") == {"man", "bash", "zsh", "fish"}
