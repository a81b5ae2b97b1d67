"""Count the packages that are the same when NumPy and its BLAS may use only the SSE instructions of 2008."""

import json
import os
import subprocess
import sys

import numpy as np

from ask_okf import Store


def identities(store, bundle, questions):
    snapshot = Store(store).open(bundle)
    return [snapshot.ask(question).context_id for question in questions]


def identical(store, bundle, questions):
    features = " ".join(np.show_config("dicts")["SIMD Extensions"]["found"])
    plain = os.environ | {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": features}
    asked = json.dumps([store, bundle, questions]).encode()
    theirs = json.loads(subprocess.check_output([sys.executable, __file__], input=asked, env=plain))
    return sum(a == b for a, b in zip(identities(store, bundle, questions), theirs, strict=True)), features


if __name__ == "__main__":
    print(json.dumps(identities(*json.load(sys.stdin))))
