"""CLBlast through its C interface, with the OpenCL loader opened by dlopen:
blas.py N ROUTINE... on the first device of $SCENE_PLATFORM."""

import ctypes
import os
import sys
from ctypes import byref, c_float, c_size_t, c_void_p

ROW_MAJOR, NO_TRANSPOSE, COPY_HOST_PTR, PLATFORM_NAME, ANY_DEVICE = 101, 111, 32, 0x902, 0xFFFFFFFF

cl = ctypes.CDLL("libOpenCL.so.1")
blas = ctypes.CDLL("libclblast.so.1")
cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = c_void_p
platforms, device, name = (c_void_p * 8)(), c_void_p(), ctypes.create_string_buffer(256)
cl.clGetPlatformIDs(8, platforms, None)
for platform in map(c_void_p, filter(None, platforms)):
    cl.clGetPlatformInfo(platform, PLATFORM_NAME, c_size_t(256), name, None)
    if os.environ.get("SCENE_PLATFORM", "Portable") in name.value.decode():
        cl.clGetDeviceIDs(platform, c_size_t(ANY_DEVICE), 1, byref(device), None)
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
queue = c_void_p(cl.clCreateCommandQueue(context, device, c_size_t(0), None))

side = int(sys.argv[1])
data = ctypes.create_string_buffer(bytes(c_float(0.5)) * side * side, 4 * side * side)
a, b, c = (c_void_p(cl.clCreateBuffer(context, c_size_t(COPY_HOST_PTR), c_size_t(len(data)), data,
                                      None)) for _ in range(3))
n, zero, one = c_size_t(side), c_size_t(0), c_size_t(1)
ARGUMENTS = {
    "Sgemm": (ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, c_float(1), a, zero, n, b, zero, n,
              c_float(0), c, zero, n),
    "Sgemv": (ROW_MAJOR, NO_TRANSPOSE, n, n, c_float(2), a, zero, n, b, zero, one, c_float(0), c,
              zero, one),
    "Sdot": (c_size_t(side * side), c, zero, a, zero, one, b, zero, one),
}
for routine in sys.argv[2:]:
    first = c_float()
    assert getattr(blas, "CLBlast" + routine)(*ARGUMENTS[routine], byref(queue), None) == 0
    cl.clEnqueueReadBuffer(queue, c, 1, zero, c_size_t(4), byref(first), 0, None, None)
    print(routine, first.value)
