"""Find a corpus's files, and give each an output in a tree that mirrors theirs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from congruo.errors import CongruoError, InputError, warn
from congruo.files import CORRECTIONS_SUFFIX, cause_of


def mirror(
    inputs: Sequence[Path],
    folder: Path,
    suffix_for: Callable[[Path], str],
    fail: Callable[[str], None],
) -> dict[Path, Path]:
    """Each file's output. `fail` is told of a folder that cannot be read."""
    relative: dict[Path, Path] = {}
    for given in inputs:
        if given.resolve() == folder.resolve():
            raise InputError(folder, None, "is also an input; choose another folder")
        if given.is_dir():
            top = Path(given.resolve().name if len(inputs) > 1 else "")
            for path in _files(given, (), folder.resolve(), fail):
                relative[path] = top / path.relative_to(given)
        else:
            relative[given] = Path("stdin" if str(given) == "-" else given.name)
    if not relative:
        raise CongruoError(f"There are no files in {', '.join(map(str, inputs))}.")
    short = {own: f"{own.with_suffix('')}{suffix_for(own)}" for own in relative.values()}
    wanted = Counter(short[own].lower() for own in relative.values())
    targets = {
        path: folder
        / (short[own] if wanted[short[own].lower()] == 1 else f"{own}{suffix_for(own)}")
        for path, own in relative.items()
    }
    read = {path.absolute() for path in targets}
    for target, uses in Counter(targets.values()).items():
        if uses > 1 or target.absolute() in read:
            raise InputError(target, None, "would be the output of two inputs, or is one itself")
    return targets


def _files(
    place: Path, above: tuple[Path, ...], excluded: Path, fail: Callable[[str], None]
) -> Iterator[Path]:
    """The visible files below `place`, through links too. `above` is the way that led there."""
    real = place.resolve()
    if any(passed.is_relative_to(real) for passed in above):
        warn(f"{place}: is a link back to {real}, and is not followed.")
        return
    try:
        visible = sorted(entry for entry in place.iterdir() if not entry.name.startswith("."))
        folders = {entry for entry in visible if entry.is_dir()}
    except OSError as error:
        fail(f"{place}: cannot be read: {cause_of(error)}")
        return
    files = (entry for entry in visible if entry not in folders)
    yield from (file for file in files if not file.name.endswith(CORRECTIONS_SUFFIX))
    for below in sorted(folders):
        if below.resolve() != excluded:
            yield from _files(below, (*above, real), excluded, fail)
