"""fogbank as it is installed, away from the checkout."""

import os

import numpy as np
from PIL import Image


def test_the_demo_runs_from_a_wheel(python, tmp_path, pytestconfig):
    # The dependencies and the build back end are the environment's own, so nothing is downloaded.
    offline = ("--no-deps", "--no-index", "--quiet", "--disable-pip-version-check")
    python("-m", "pip", "wheel", *offline, "--no-build-isolation", pytestconfig.rootpath)
    site = tmp_path / "site"
    python("-m", "pip", "install", *offline, "--target", site, *tmp_path.glob("*.whl"))
    paths = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    found = python("-c", "import fogbank; print(fogbank.__file__)", PYTHONPATH=paths).stdout
    assert found.startswith(str(site))
    python(site / "bin/fogbank", "demo", "smoke", "--size", "96x54", "--quality", "low", PYTHONPATH=paths)
    with Image.open(tmp_path / "smoke.png") as image:
        assert image.size == (96, 54)
        assert np.asarray(image).std() > 15
