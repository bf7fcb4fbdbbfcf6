"""Run by scripts/lint, which provides actionlint."""

import re
import shutil
from pathlib import Path

from harness import ROOT, check


def test_every_workflow_passes_actionlint(tmp_path: Path) -> None:
    """Those in the docs use the action by its path here, so that their inputs are checked."""
    workflows = shutil.copytree(ROOT / ".github", tmp_path / ".github") / "workflows"
    shutil.copy(ROOT / "action.yml", tmp_path)
    check("git", "init", tmp_path)
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        blocks = re.findall(r"(?:^```yaml|\.yml <<'END')\n(.*?)^(?:```|END)", page.read_text(),
                            re.DOTALL | re.MULTILINE)
        for i, block in enumerate(block for block in blocks if "runs-on:" in block):
            (workflows / f"{page.stem}-{i}.yml").write_text(
                re.sub(r"[\w-]+/grindgate@\S+", "./", block))
    assert len(list(workflows.iterdir())) >= 4
    check("actionlint", cwd=tmp_path)
