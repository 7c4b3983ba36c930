import pytest
from browsers import LAPTOP, STARTS, Browser
from reviewing import Batch, small_labeller


@pytest.fixture(scope="session", params=STARTS)
def started_browser(request, tmp_path_factory):
    started = Browser(request.param, tmp_path_factory.mktemp(request.param))
    yield started
    started.driver.quit()


@pytest.fixture
def browser(started_browser):
    """Each browser in turn, with nothing stored. The test fails if the page meets an error."""
    started_browser.forget()
    started_browser.resize(LAPTOP)
    yield started_browser
    assert not started_browser.text("#notice-fault")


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
