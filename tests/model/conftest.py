import pickle

import pytest


@pytest.fixture(params=["as stored", "pickled again"])
def load(request):
    """Loads a pickle by name, from the folder that the test's module calls `STORED`."""

    def load(name):
        loaded = pickle.loads((request.module.STORED / f"{name}.pickle").read_bytes())
        return loaded if request.param == "as stored" else pickle.loads(pickle.dumps(loaded))

    return load
