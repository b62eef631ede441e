"""Install the wheel with the extra `all` into an empty venv, and run each packaged model there.

A large model runs only if its encoder is in the cache, or if FETCH_LARGE is set.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = {"de": "baeckerei.txt", "en": "lighthouse.txt"}
NO_ENCODER = re.compile(r"The\s+encoder\s+\S+\s+could\s+not\s+be\s+fetched")


def install(scratch: Path) -> Path:
    """Build the wheel from the source archive, install it, and return its command."""
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch, ROOT]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    (wheel,) = scratch.glob("*.whl")
    venv.create(scratch / "venv", with_pip=True)
    commands = scratch / "venv" / "bin"
    pip = [commands / "pip", "install", "--quiet", "--no-compile", f"{wheel}[all]"]
    subprocess.run(pip, check=True)
    return commands / "congruo"


def check(command: Path, model: Path, scratch: Path) -> bool:
    """Resolve an example, and report how it went. Only a missing encoder is excused."""
    lang = json.loads((model / "config.json").read_text(encoding="utf-8"))["lang"]
    cached_only = model.name.endswith("-large") and not os.environ.get("FETCH_LARGE")
    run = subprocess.run(
        [command, "resolve", "--model", model.name, "--format", "json"],
        input=(ROOT / "examples" / EXAMPLES[lang]).read_text(encoding="utf-8"),
        capture_output=True,
        encoding="utf-8",
        cwd=scratch,
        env=os.environ | {"HF_HUB_OFFLINE": "1"} if cached_only else None,
    )
    if run.returncode:
        excused = bool(NO_ENCODER.search(run.stderr))
        print(f"{model.name}: {'SKIPPED' if excused else 'FAILED'}\n{run.stderr}", flush=True)
        return excused
    links = [link for link in json.loads(run.stdout)["links"] if link["reason"] == "model"]
    print(f"{model.name}: {len(links) or 'FAILED, with no'} links from the model", flush=True)
    return bool(links)


def main() -> int:
    os.environ.pop("PYTHONPATH", None)
    models = sorted(path.parent for path in ROOT.glob("src/congruo/models/*/config.json"))
    with tempfile.TemporaryDirectory() as folder:
        command = install(Path(folder))
        passed = [check(command, model, Path(folder)) for model in models]
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
