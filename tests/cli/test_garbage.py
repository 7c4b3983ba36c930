import subprocess
import sys


def test_a_process_that_imported_timm_ends_in_silence():
    script = "from zice.cli.garbage import collect_seldom; collect_seldom(); import timm"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
