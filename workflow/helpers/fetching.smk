# How a rule calls a stage that downloads, and where an encoder's weights come from.

from zice.config.live import NetworkSettings
from zice.net.failures import read_ledger

# Read once: what a job writes there must put its rule out of date in the next run, not this one.
RETRIES = {path.stem: read_ledger(path).retries for path in (OUT / "failures").glob("*.json")}


def fetching(name, service, arguments=None, watch=None):
    """Like `stage`, for a stage that also takes `network`.

    The rule reruns when `refresh.SERVICE` changes, or its last run left something to ask for again.
    Snakemake does not track `files`, so a new contact, timeout or limit recomputes nothing.
    """
    params = stage(name, arguments, watch=watch)
    refresh = getattr(CONFIG.refresh, service)

    def job(wildcards):
        return "-".join([name.rpartition(".")[2], *wildcards])

    def files(wildcards, input, output):
        failures = OUT / "failures" / f"{job(wildcards)}.json"
        network = NetworkSettings(
            cache=CACHE,
            contact=CONFIG.contact,
            http=CONFIG.http,
            refresh=refresh,
            failures=failures,
        )
        return [params["files"](wildcards, input, output), to_json({"network": network}).decode()]

    return params | {"files": files, "asked": lambda w: f"{refresh} {RETRIES.get(job(w), 0)}"}


def encoder_model(wildcards):
    """A folder or checkpoint, relative to `data`, or else an address or a name on Hugging Face."""
    model = CONFIG.encoders[wildcards.encoder].model
    path = CONFIG.data / Path(model).expanduser()
    return path if path.exists() else model
