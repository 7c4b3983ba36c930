# What a run says last.

import time

from zice.cli.closing import causes, result_lines

STARTED = time.time()


def say_last(lines):
    """At exit, to come after Snakemake's own last lines."""
    if lines:
        atexit.register(print, "", *lines, sep="\n", file=sys.stderr)


def say_results():
    """`zice run` calls this itself when there was nothing to do."""
    outputs = {Path(file) for job in workflow.dag.jobs for file in job.output}
    say_last(result_lines(OUT, outputs, CONFIG.is_demo, CONFIG.given_model))


onsuccess:
    say_results()


onerror:
    say_last(causes(OUT / "logs", since=STARTED - 1))
