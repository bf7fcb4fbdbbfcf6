"""Fixtures for every end-to-end test."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness import Gate  # noqa: E402


@pytest.fixture
def gate(tmp_path: Path) -> Gate:
    return Gate(tmp_path)
