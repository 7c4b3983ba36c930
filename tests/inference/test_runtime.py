import numpy as np

from zice.inference.runtime import compiled, ops, ov


def rectifier():
    given = ops.parameter([2], np.float32)
    return ov.Model([ops.relu(given)], [given])


def test_a_network_that_another_job_stored_meanwhile_is_not_replaced(tmp_path):
    def files():
        return [path.stat().st_ino for path in (tmp_path / "networks").glob("*.blob")]

    theirs = []

    def overtaken():
        compiled(rectifier, True, tmp_path, "recipe")
        theirs.extend(files())
        return rectifier()

    network = compiled(overtaken, True, tmp_path, "recipe")
    assert network(np.array([-1, 2], np.float32)).tolist() == [0, 2]
    assert files() == theirs and len(theirs) == 1
