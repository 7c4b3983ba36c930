# The scans to label: their files, and the memory that they take.

MB_PER_SCAN = 0.02  # twice what a scan of one figure takes


def label_network():
    """For the addresses in catalogues and manifests."""
    refresh = CONFIG.refresh.images
    return dict(cache=CACHE, contact=CONFIG.contact, http=CONFIG.http, refresh=refresh)


@cache
def scans_to_label():
    """The files, folders and catalogues of `labelling.scans`, and what the catalogues name."""
    from zice.sources.catalogue import scan_files

    return or_exit(scan_files, CONFIG.labelling.scans, CONFIG.labelling.columns)


def mb_for_scans(input):
    """The `label` job holds all scans at once, since a book's names help to read each other."""
    from pyarrow.parquet import read_metadata

    return read_metadata(input.scans).num_rows * MB_PER_SCAN if Path(input.scans).exists() else 0
