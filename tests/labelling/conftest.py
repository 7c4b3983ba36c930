import pytest
from browsers import LAPTOP, STARTS, Browser
from reviewing import Batch, small_labeller


@pytest.fixture(scope="session")
def started_browsers():
    """By name. They stay open together, so that none is started again for the next file."""
    started = {}
    yield started
    for browser in started.values():
        browser.driver.quit()


@pytest.fixture(params=STARTS)
def browser(request, started_browsers, tmp_path_factory):
    """Each browser in turn, with nothing stored. The test fails if the page meets an error."""
    if (name := request.param) not in started_browsers:
        started_browsers[name] = Browser(name, tmp_path_factory.mktemp(name))
    started = started_browsers[name]
    started.forget()
    started.resize(LAPTOP)
    yield started
    assert not started.text("#notice-fault")


@pytest.fixture(scope="session")
def few_names(tmp_path_factory):
    return small_labeller(tmp_path_factory.mktemp("few-names"))


@pytest.fixture
def batch(few_names, tmp_path):
    return Batch(few_names, tmp_path / "batch")


@pytest.fixture(scope="session")
def written_crows(few_names, tmp_path_factory):
    batch = Batch(few_names, tmp_path_factory.mktemp("crows"))
    for name in "abcd":
        batch.add(f"{name}.jpg", "Corvidae")
    batch.write()
    return batch


@pytest.fixture
def crows(written_crows, tmp_path):
    """Four scans, each of one figure whose safe answer is Corvidae."""
    return written_crows.copy_to(tmp_path)
