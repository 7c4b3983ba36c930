import subprocess
import sys


def test_a_process_that_imported_timm_ends_with_its_own_message_alone():
    script = "import zice.cli.garbage as g; g.collect_seldom(); import timm; exit('It failed.')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "It failed.\n")
