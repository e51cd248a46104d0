import gc
import os

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

from sheetgen.readback.recalc.libreoffice import LibreOffice, find_soffice

pytest.register_assert_rewrite("books")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    max_examples=25,
    deadline=None,
    phases=[Phase.explicit, Phase.generate, *([] if os.environ.get("CI") else [Phase.shrink])],
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever modules are loaded, so that its examples would
# depend on the order of the tests. It has no setting for that.
if hasattr(providers, "_local_constants"):
    providers._get_local_constants = lambda: providers._local_constants


def pytest_collection_finish():
    """Or the collector spends a tenth of the run on the peer libraries' objects."""
    gc.freeze()
    gc.set_threshold(200_000)


@pytest.fixture(scope="session", autouse=True)
def english():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("LC_ALL", raising=False)
        patch.delenv("LC_MESSAGES", raising=False)
        patch.setenv("LANG", "en_US.UTF-8")
        yield


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """The real program, as an engine. Each call costs seconds: give it many files at once."""
    if find_soffice() is None:
        if os.environ.get("CI"):
            pytest.fail("LibreOffice is not installed, and CI must not skip its tests")
        pytest.skip("LibreOffice is not installed")
    return LibreOffice(tmp_path_factory.mktemp("libreoffice"))
