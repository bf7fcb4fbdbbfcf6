"""A change with known stacks: parse calls spin three times as often, and keeps three blocks."""

from git_project import BUILD, GIT_ENV, Repo
from harness import Gate, Run

SOURCE = """\
#include <stdlib.h>
static volatile long sum;
__attribute__((noinline)) void spin(void) { for (long i = 0; i < 100000; ++i) sum += i; }
__attribute__((noinline)) void keep(void) { sum += (long)malloc(100000); }
__attribute__((noinline)) void parse(void) { CALLS }
__attribute__((noinline)) void render(void) { spin(); }
int main(void) { parse(); render(); }
"""


def changed_project(gate: Gate) -> Run:
    """Runs the change against its merge base. The gate's folder becomes the repository."""
    gate.folder /= "project"
    repo = Repo.start(gate.folder, {
        "src/work.c": SOURCE.replace("CALLS", "spin(); keep();"),
        "grindgate.yml": "targets: [{name: work, command: build/work}]\n"})
    repo.branch({"src/work.c": "\n\n" + SOURCE.replace("CALLS", "spin(); keep(); " * 3)})
    repo.build()
    return gate("run", "--against", "main", "--build-command", BUILD, env=GIT_ENV).expect(1)
