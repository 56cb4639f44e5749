"""pyopencl's arrays and reductions."""

import numpy
import pyopencl
import pyopencl.array

queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
x = pyopencl.array.to_device(queue, numpy.arange(1 << 18, dtype=numpy.float32) % 8)
for _ in range(3):
    y = x + x
    print(pyopencl.array.sum(y).get())
