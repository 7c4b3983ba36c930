"""Start Snakemake for `zice run`, and give a brief account of the run in place of its long one.

Only the running of jobs is retold. Dry runs, listings and Snakemake's log file stay as they are.
"""

import io
import logging
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from snakemake import cli
from snakemake.exceptions import print_exception
from snakemake.logging import ColorizingTextHandler, logger
from snakemake.workflow import Workflow
from snakemake_interface_logger_plugins.common import LogEvent

from zice.cli.closing import cause_file
from zice.cli.display import Display
from zice.cli.steps import Step, Steps
from zice.progress import FOLDER_VARIABLE

INTERRUPTED = 130
# With any of these, the user has said what Snakemake is to show.
OWN_ACCOUNT = ("verbose", "dryrun", "touch", "quiet", "printshellcmds", "debug", "debug_dag")
# Errors that only say again that a job has failed.
ECHOES = ("CalledProcessError in file", "Exiting because a job", "At least one job did not")
KILLED = "If it gave no cause above, it was probably killed, as happens when memory runs out."
# In minutes. Downloads ask for a day, in case a service is slow, and seldom take long.
LONGEST_LIMIT = 240


def launch(arguments: list[str]) -> int:
    """Snakemake's exit code, or 130 after Ctrl-C."""
    interrupted = Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        parser, options = _parse(arguments)
        brief = not (options.logger or any(getattr(options, name) for name in OWN_ACCOUNT))
        # Given once, it asks for Snakemake's account; Snakemake would add its debugging.
        options.verbose &= arguments.count("--verbose") != 1
        with ExitStack() as cleanup:
            _follow_runs(cleanup, interrupted, brief)
            succeeded = cli.args_to_api(options, parser)
    except Exception as error:
        print_exception(error)
        return 1
    if interrupted.is_set():
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        return INTERRUPTED
    return 0 if succeeded else 1


def _parse(arguments: list[str]) -> tuple[ArgumentParser, Namespace]:
    """Without Snakemake's note on its profiles, or its pages of usage above a mistake."""
    with redirect_stderr(io.StringIO()) as said:
        try:
            return cli.parse_args(arguments)
        except SystemExit as stop:
            if not stop.code:
                raise
            status = stop.code
    mistake = said.getvalue().rpartition(": error: ")[2].strip()
    print(f"zice run: {mistake}\nSee `zice run --help`.", file=sys.stderr)
    sys.exit(status)


def _follow_runs(cleanup: ExitStack, interrupted: Event, brief: bool) -> None:
    execute = Workflow.execute

    def followed(workflow: Workflow, **settings: Any) -> None:
        if brief:
            for handler in list(logger.handlers):
                if isinstance(handler, ColorizingTextHandler):
                    logger.removeHandler(handler)
            # Beside the results, where a cluster's nodes can write too.
            folder = TemporaryDirectory(
                prefix="progress-", dir=Path(".snakemake").absolute(), ignore_cleanup_errors=True
            )
            os.environ[FOLDER_VARIABLE] = cleanup.enter_context(folder)
            is_local = settings["executor_plugin"].common_settings.local_exec
            steps = Steps(Path(folder.name), workflow.cores if is_local else None)
            display = cleanup.enter_context(Display(steps.lines, interrupted))
            logger.addHandler(Account(workflow, steps, display))
        execute(workflow, **settings)
        # Snakemake calls no hook when it has no job to run.
        if not workflow.dryrun and workflow.scheduler and not workflow.scheduler.finished_jobs:
            if brief:
                display.say("Everything is up to date.")
            workflow.globals["say_results"]()

    Workflow.execute = followed
    if brief:
        logger.addFilter(lambda record: not str(record.msg).startswith("Assuming unrestricted"))


class Account(logging.Handler):
    """Keeps `steps` up to date from Snakemake's events, and passes on its warnings and errors."""

    def __init__(self, workflow: Workflow, steps: Steps, display: Display) -> None:
        super().__init__()
        self._workflow, self._steps, self._display = workflow, steps, display

    def emit(self, record: logging.LogRecord) -> None:
        facts, text = vars(record), record.getMessage()
        match facts.get("event"):
            case LogEvent.RUN_INFO:
                self._plan()
            case LogEvent.JOB_INFO:
                self._steps.start(facts["jobid"])
            case LogEvent.JOB_FINISHED:
                self._steps.finish(facts["job_id"])
            case LogEvent.JOB_ERROR:
                self._fail(facts["jobid"], facts["rule_msg"] or KILLED)
            case LogEvent.GROUP_ERROR:
                for job in facts["job_error_info"]:
                    self._fail(job["jobid"], "It was part of a cluster job that failed.")
            case LogEvent.ERROR if facts["exception"] == "MissingRuleException":
                unknown = text.splitlines()[1].partition(" (if you use")[0]
                self._display.say(f"{unknown}. See `zice run --help`.")
            case _ if record.levelno >= logging.WARNING and not any(e in text for e in ECHOES):
                self._display.say(text)

    def _plan(self) -> None:
        dag = self._workflow.dag
        jobs = [job for job in dag.needrun_jobs() if job.log]
        self._steps.plan({dag.jobid(job): _step(job) for job in jobs})
        count = f"{len(jobs)} step{'s' * (len(jobs) != 1)}"
        logs = ", ".join(map(os.path.relpath, self._workflow.logger_manager.get_logfile()))
        self._display.say(f"Running {count}. The full account is in {logs}")

    def _fail(self, number: int, otherwise: str) -> None:
        """A stage's own account of the cause comes last of all. Without one, say `otherwise`."""
        if step := self._steps.fail(number):
            self._display.say(f"This step failed: {step.title}. Its log is {step.log}")
            if not cause_file(step.log).exists():
                self._display.say(otherwise)


def _step(job: Any) -> Step:
    title = (job.rule.docstring or job.name).strip().removesuffix(".").replace("`", "")
    return Step(
        rule=job.name,
        title=f"{title} ({', '.join(job.wildcards)})" if len(job.wildcards) else title,
        log=Path(job.log[0]),
        timing=Path(job.benchmark),
        threads=job.threads,
        limit=min(job.resources.get("runtime") or 1, LONGEST_LIMIT),
    )
