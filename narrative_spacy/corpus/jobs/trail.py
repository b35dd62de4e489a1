"""What a worker leaves behind, so that the next one can tell which document killed it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Trail:
    """Empty files beside a job. They work alike for every engine, and last for one run."""

    def __init__(self, job: Path) -> None:
        self._folder = job.with_suffix(".trail")

    @property
    def attempts(self) -> int:
        return len(list(self._folder.glob("attempt-*")))

    def begin(self) -> None:
        self._folder.mkdir(exist_ok=True)
        (self._folder / f"attempt-{self.attempts}").touch()

    def was_fatal(self, document: int) -> bool:
        return (self._folder / f"document-{document}").exists()

    @contextmanager
    def watching(self, document: int) -> Iterator[None]:
        mark = self._folder / f"document-{document}"
        mark.touch()
        yield
        mark.unlink()
