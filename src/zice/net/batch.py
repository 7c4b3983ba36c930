"""Fetch many addresses: list the few that fail and go on, but stop when too many do."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from zice.config.live import NetworkSettings
from zice.errors import ZiceError
from zice.net.failures import Failure, read_failures, write_failures
from zice.net.hosts import Host
from zice.net.http import Client, FetchError, WrongContent, connect
from zice.progress import progress

logger = logging.getLogger(__name__)

ALWAYS_TOLERATED = 5
MAX_IN_A_ROW = 20
# After this many runs a failure is not transient after all, and must not keep the workflow busy.
MAX_RUNS = 3
GONE, REFUSED = {400, 404, 410}, {401, 403}


class Batch[Result]:
    """Fetches one job's addresses, in one or more rounds, and records the failures."""

    def __init__(
        self, fetch: Callable[[Client, str], Result], network: NetworkSettings, what: str
    ) -> None:
        self._fetch, self._network, self._what = fetch, network, what
        self._earlier = read_failures(network)
        self._asked: set[str] = set()
        self.results: dict[str, Result] = {}
        self.failed: dict[str, Failure] = {}

    def fetch(self, urls: Iterable[str]) -> None:
        """Fetch the addresses that no earlier round had."""
        network, what, failed = self._network, self._what, self.failed
        new = set(urls) - self._asked
        self._asked |= new
        known = {url: failure for url, failure in self._earlier.items() if url in self._asked}
        failed |= {url: failure for url, failure in known.items() if failure.final}
        given_up = sum(not failure.retry for failure in known.values())
        tolerated = max(ALWAYS_TOLERATED, network.http.failure_share * len(self._asked), given_up)
        # In a scrambled order, so that only a host that is down fails many times in a row.
        pending = sorted(new - set(failed), key=lambda url: hashlib.sha256(url.encode()).digest())
        held = Counter(Host.of(url, network.http).name for url in pending)
        in_a_row = 0
        with closing(_outcomes(pending, self._fetch, network)) as outcomes:
            for url, outcome in progress(outcomes, "Fetching", len(pending), what):
                if not isinstance(outcome, FetchError):
                    self.results[url], in_a_row = outcome, 0
                    continue
                failed[url] = _failure(outcome, known[url].runs + 1 if url in known else 1)
                in_a_row += outcome.transient or outcome.status in REFUSED
                # A small host may be dead, since all that it holds can be done without.
                if in_a_row >= MAX_IN_A_ROW and held[Host.of(url, network.http).name] > tolerated:
                    question = "is the host down, or refusing us?"
                    raise _stop(f"{in_a_row} {what} failed in a row; {question}", failed)
                if len(failed) > tolerated:
                    share = f"more than `http.failure_share` ({network.http.failure_share:.0%})"
                    raise _stop(f"Of {len(self._asked)} {what}, {share} failed.", failed)

    def report_failures(self) -> None:
        """Save the list of failures, after the last round."""
        write_failures(self.failed, self._network)
        if self.failed and self._network.failures:
            logger.warning(
                "%d of %d %s could not be fetched; %s lists them. The next run asks again for %d.",
                *(len(self.failed), len(self._asked), self._what, self._network.failures),
                sum(failure.retry for failure in self.failed.values()),
            )


def fetch_all[Result](
    urls: Iterable[str], fetch: Callable[[Client, str], Result], network: NetworkSettings, what: str
) -> tuple[dict[str, Result], dict[str, Failure]]:
    """The result for each address that gave one, and the failure of each that did not."""
    urls, batch = list(urls), Batch(fetch, network, what)
    batch.fetch(urls)
    batch.report_failures()
    return {url: batch.results[url] for url in urls if url in batch.results}, batch.failed


def _failure(error: FetchError, runs: int) -> Failure:
    lasting = runs >= MAX_RUNS
    # Wrong content may be a maintenance page, so it is final only once it has lasted.
    final = error.status in GONE or (lasting and isinstance(error, WrongContent))
    return Failure(problem=str(error), runs=runs, retry=not (final or lasting), final=final)


def _outcomes[Result](
    urls: list[str], fetch: Callable[[Client, str], Result], network: NetworkSettings
) -> Generator[tuple[str, Result | FetchError]]:
    by_host = defaultdict(list)
    for url in urls:
        by_host[Host.of(url, network.http).name].append(url)

    def outcome(client: Client, url: str) -> tuple[str, Result | FetchError]:
        try:
            return url, fetch(client, url)
        except FetchError as error:
            return url, error

    for group in by_host.values():
        with connect(group[0], network) as client:
            pool = ThreadPoolExecutor(client.host.limit.connections)
            try:
                yield from pool.map(outcome, [client] * len(group), group)
            finally:
                client.cancel()
                pool.shutdown(cancel_futures=True)


def _stop(headline: str, failed: dict[str, Failure]) -> ZiceError:
    examples = {failure.problem: url for url, failure in failed.items()}
    counts = Counter(failure.problem for failure in failed.values()).most_common(5)
    causes = "".join(
        f"\n  {n} times {problem}, as for {examples[problem]}" for problem, n in counts
    )
    return ZiceError(f"{headline} What has arrived is kept for the next run.{causes}")
