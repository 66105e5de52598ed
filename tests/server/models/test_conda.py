import pytest

from ibid_server.config import Settings
from ibid_server.models import conda
from ibid_server.models.setup import Setup

# Versions that conda-forge has built both for the CPU and for CUDA.
BUILT_BOTH_WAYS = "ollama >=0.12,<0.18"


@pytest.mark.parametrize(("driver", "kind"), [("", "cpu"), ("13.0", "cuda"), ("9.0", "cpu")])
def test_the_build_suits_the_graphics_driver(monkeypatch, driver, kind):
    monkeypatch.setenv("CONDA_OVERRIDE_CUDA", driver)
    assert conda.find_packages(BUILT_BOTH_WAYS).build.startswith(kind)


def test_setup_says_when_the_build_will_use_no_gpu(bare_machine):
    install, *_ = Setup(Settings(embedder="none")).preview()
    assert install.note.startswith("This build uses no GPU.")
