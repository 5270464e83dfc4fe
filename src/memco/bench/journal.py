"""The folder of a run: what was asked for, and a line for every trial so far."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from memco.bench.play import Trial
from memco.errors import InputError


class Journal:
    def __init__(self, folder: Path, options: dict[str, object]) -> None:
        self.folder, self._log = folder, folder / "episodes.jsonl"
        described, wanted = folder / "run.json", msgspec.to_builtins(options)
        folder.mkdir(parents=True, exist_ok=True)
        if not described.exists():
            if self._log.exists() or any(folder.glob("*.db")):
                raise InputError(f"{folder} holds files that are not from a run. Name an empty folder.")
            described.write_bytes(msgspec.json.format(msgspec.json.encode(wanted)))
        elif msgspec.json.format(msgspec.json.encode(wanted)) != described.read_bytes():
            raise InputError(f"{folder} holds a run with other options (see {described.name}). Name another folder.")

    def trials(self) -> list[Trial]:
        """The trials logged so far. A last line that was cut off is dropped, and its trial is played again."""
        with self._log.open("a+b") as log:
            log.seek(0)
            whole = log.read().rpartition(b"\n")[0]
            log.truncate(len(whole) + bool(whole))
        try:
            return msgspec.json.Decoder(Trial).decode_lines(whole)
        except msgspec.DecodeError as error:
            raise InputError(f"{self._log} is damaged ({error}). Delete it to play its trials again.") from error

    def add(self, trials: Iterable[Trial]) -> None:
        with self._log.open("ab") as log:
            log.write(msgspec.json.Encoder().encode_lines(trials))
