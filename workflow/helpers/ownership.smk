# What Snakemake may remove, and what a run does before its first job. Parsing changes nothing.

from snakemake.io import _IOFile

from zice.storage import ownership
from zice.dataset.lost_downloads import lost_downloads
from zice.cli.results_folder import check_demo_may_write, claim

# Tables that name a lost download count as missing, so a job that needs them has it fetched again.
STALE_TABLES, LOST_DOWNLOADS = [], []
if workflow.is_main_process:
    if CONFIG.is_demo:
        or_exit(check_demo_may_write, OUT)
    for kind in KINDS:
        tables = [OUT / f"files/{kind}.parquet", OUT / f"images/{kind}/images.parquet"]
        if lost := lost_downloads(tables, CACHE):
            STALE_TABLES += tables
            LOST_DOWNLOADS += lost
            if kind == "photographs" and CONFIG.inaturalist2018.use:
                # These come out of an archive as they are listed.
                listed = ("listings/inaturalist2018", "catalogue/photographs")
                STALE_TABLES += [OUT / f"{name}.parquet" for name in listed]


# Snakemake removes outputs whole: before a job, after a failure, and for `--delete-all-output`.
# It has no hook for that, but all of it goes through one method, which is replaced here.
async def remove_output(file, *_, **__):
    ownership.remove(Path(file), file.rule.name)


async def output_exists(file, exists=_IOFile.exists):
    """A folder that stayed for the user's files alone is an output still to be made."""
    path = Path(file)
    stale = path in STALE_TABLES and workflow.scheduler is None
    return await exists(file) and not stale and not ownership.is_emptied(path)


_IOFile.remove, _IOFile.exists = remove_output, output_exists


onstart:
    global RESULTS_LOCK
    RESULTS_LOCK = or_exit(claim, OUT, CONFIG.is_demo)
    for lost in (*LOST_DOWNLOADS, *STALE_TABLES):
        lost.unlink(missing_ok=True)
