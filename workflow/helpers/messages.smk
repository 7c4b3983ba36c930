# What a run says last.

import atexit
import os
import time

STARTED = time.time()


def say_last(lines):
    """At exit, to come after Snakemake's own last lines."""
    atexit.register(print, "", *lines, sep="\n", file=sys.stderr)


onsuccess:
    lines = [f"Results are in {OUT}/"]
    if (OUT / "report.html").exists():
        lines = [f"The report is {OUT}/report.html"]
    if (OUT / "old_names/summary.txt").exists():
        lines += [
            (OUT / "old_names/summary.txt").read_text().strip(),
            f"The names to check are in {OUT}/names_to_check.csv",
        ]
    if (OUT / "model/model.json").exists():
        about = json.loads((OUT / "model/model.json").read_bytes())
        lines += [
            *about.get("summary", []),
            f"To label with it: zice label --model {OUT}/model",
        ]
    if CONFIG.is_demo:
        zice = os.path.relpath(Path(sys.executable).with_name("zice"))
        command = "run all --configfile workflow/configs/plates-online.yaml"
        lines.append(f"The demo is synthetic. For real plates: {zice} {command}")
    say_last(lines)


onerror:
    causes = sorted((OUT / "logs").glob("*.error"))
    say_last([file.read_text() for file in causes if file.stat().st_mtime > STARTED - 1])
