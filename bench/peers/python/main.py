"""Times one peer for the Go command in the folder above.

    python main.py MODULE REPEATS ARGUMENTS

calls MODULE.prepare with ARGUMENTS, a JSON object. That does all loading and
compiling, and returns the function to time, which returns the answer. The output
is a JSON object of the answer and the seconds of each repeat.
"""
import importlib
import json
import sys
import time

import numpy as np

module, repeats, arguments = sys.argv[1:]
run = importlib.import_module(module).prepare(**json.loads(arguments))
seconds = []
for _ in range(int(repeats)):
    start = time.perf_counter()
    answer = run()
    seconds.append(time.perf_counter() - start)
print(json.dumps({"answer": np.ravel(answer).tolist(), "seconds": seconds}))
