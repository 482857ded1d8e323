"""Settings for the whole suite."""

import gc
import os
import sys

import pytest
from hypothesis import settings

# Set before numpy loads, and inherited by kernels: the workers already fill the cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

# The command line wraps its text to the terminal.
os.environ["COLUMNS"] = "110"

# jsonschema would spend seconds loading this in every process, to check URLs that no test has.
sys.modules["rfc3987_syntax"] = None

settings.register_profile("rpglab", derandomize=True, deadline=None, database=None)
settings.load_profile("rpglab")

pytest_plugins = ["skirmish"]


@pytest.fixture(autouse=True, scope="session")
def unsaved_work_of_its_own(tmp_path_factory):
    """The editors of tests, and of the kernels that they start, must not be offered the user's work, nor leave any."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


def pytest_configure(config):
    # In pyproject.toml this filter would import rpglab, and so numpy, before the limits above are set.
    config.addinivalue_line("filterwarnings", "error::rpglab.errors.RulesetWarning")


def pytest_collection_modifyitems(items):
    # A worker that runs out takes tests from the end of another's list. So the long ones go first, and none is left
    # to run alone at the end.
    items.sort(key=lambda item: item.get_closest_marker("browser") is None)


def pytest_collection_finish():
    # What is loaded by now lives for the whole run, so the collector need not keep walking it.
    gc.collect()
    gc.freeze()


@pytest.fixture
def dask_executor():
    distributed = pytest.importorskip("distributed")
    # Workers in this process start at once, and over TCP the work is still pickled.
    loopback = {
        "host": "127.0.0.1",
        "protocol": "tcp://",
        "scheduler_kwargs": {"dashboard": False},
        "dashboard_address": "127.0.0.1:0",
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **loopback) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client.get_executor()
