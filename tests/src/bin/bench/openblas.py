"""Prints the nanoseconds of each of several matrix products in OpenBLAS. Arguments: DTYPE M N K CALLS."""

import sys
from pathlib import Path
from time import perf_counter_ns

import numpy

rows, columns, depth, calls = (int(word) for word in sys.argv[2:])
shapes = [(rows, depth), (depth, columns), (rows, columns)]
a, b, c = (numpy.random.default_rng(1).random(shape, sys.argv[1]) for shape in shapes)
for _ in range(calls):
    start = perf_counter_ns()
    numpy.matmul(a, b, out=c)
    print(perf_counter_ns() - start)
if "openblas" not in Path("/proc/self/maps").read_text():
    sys.exit("NumPy uses another BLAS than OpenBLAS")
