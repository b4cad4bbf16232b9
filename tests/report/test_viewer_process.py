"""`view` with no browser, so on every system."""

import re
import shutil
import subprocess
from urllib.parse import quote

import httpx2

from tests.mishaps import interrupt
from tests.serving import runs_in
from tests.support import APART, ROOT, SILO


def test_the_viewer_shows_stored_runs_and_no_others_and_stops_at_ctrl_c(runs_dir, tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1", runs_dir)
    runs, [batch] = runs_in(runs_dir), (runs_dir / "batches").iterdir()
    outside = shutil.copytree(runs[0], tmp_path / "outside")
    process = subprocess.Popen([*SILO, "view", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8", **APART)
    try:
        url = re.search(r"http://\S+", process.stdout.readline())[0]
        with httpx2.Client(base_url=url, timeout=120, trust_env=False) as viewer:
            assert runs[-1].name in viewer.get("/").text
            for path in (f"/runs/{runs[0].name}", f"/batches/{batch.name}"):
                assert viewer.get(path).status_code == 200
            for name in ("..\\outside", "../outside", str(outside)):
                assert viewer.get(f"/runs/{quote(name, safe='')}").status_code == 404
        interrupt(process)
        process.communicate(timeout=60)
    finally:
        process.kill()
