"""What reaches the kernel from NumPy's and pyopencl's objects. Each kernel compares its arguments
with what they should be, and makes one more FLOP for each that is right."""

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest

import clroof

BODY = np.dtype([("id", "i1"), ("at", [("x", "f4"), ("y", "f4")]), ("mass", "f8", 2)], align=True)
HEAD = """typedef struct { char id; struct { float x, y; } at; double mass[2]; } body;
#define HOLDS(claim) if (claim) out[0] *= 3.0f;
"""


def claims_that_hold(result):
    return result.kernels[0]["work"]["fp32"]


def test_numpy_values_arrive_and_stay_unchanged():
    source = HEAD + """
    kernel void k(volatile global float *out, global float *strided, global int *fortran,
                  global short *swapped, global body *bodies, body one, global float2 *pairs,
                  global uchar *flags, global uint *raw, local int *room, float4 v, float far,
                  ulong large, int yes, global int *absent, global int *repeated) {
        HOLDS(strided[0] == 9 && strided[1] == 7)
        HOLDS(fortran[1] == 1 && fortran[3] == 3)
        HOLDS(swapped[1] == 258)
        HOLDS(bodies[1].id == 2 && bodies[1].at.y == 2.5f && bodies[1].mass[1] == 7)
        HOLDS(one.at.y == 2.5f && one.mass[0] == 6)
        HOLDS(pairs[0].y == 2)
        HOLDS(flags[1] == 1 && raw[0] == 0x04030201 && repeated[3] == 5)
        HOLDS(v.w == 4 && isinf(far) && large == ULONG_MAX && yes == 1 && !absent)
        room[15] = strided[0] = fortran[0] = swapped[0] = bodies[0].id = flags[0] = 77;
    }"""
    bodies = np.zeros(4, BODY)
    bodies[2] = (2, (0, 2.5), (6, 7))
    args = [np.ones(1, np.float32), np.arange(10, dtype=np.float32)[::-2],
            np.asfortranarray(np.arange(6, dtype=np.int32).reshape(2, 3)),
            np.array([0, 258], ">i2"),
            bodies[::2], bodies[2], np.array([1 + 2j], np.complex64), np.array([False, True]),
            b"\1\2\3\4", clroof.LocalMemory(64), (1, 2, 3, np.float32(4)), np.inf, 2**64 - 1, True,
            None, np.broadcast_to(np.int32(5), 4)]
    arrays = [arg for arg in args if isinstance(arg, np.ndarray)]
    before = [array.copy() for array in arrays]
    assert claims_that_hold(clroof.analyze(source, global_size=1, args=args, timing=False)) == 8
    assert all(map(np.array_equal, arrays, before))


@pytest.mark.parametrize("name, value, words", [
    ("a", np.ones(4), "holds double, but the kernel's `float` needs float"),
    ("b", np.zeros(4, np.dtype([("id", "i1"), ("x", "f4"), ("y", "f4"), ("m", "f8", 2)])),
     "records of 25 bytes .* needs records of 32 bytes"),
    ("a", np.zeros(0, np.float32), "its array is empty"),
    ("a", np.array(["text"]), "no type like"),
    ("a", np.array([None]), "Python objects"),
    ("a", {1.5}, "cannot pass a `set`"),
])
def test_a_wrong_value_is_refused_by_name(name, value, words):
    with pytest.raises(clroof.InputError, match=f"^argument `{name}`: .*{words}"):
        clroof.check(HEAD + "kernel void k(global float *a, global body *b) {}", global_size=1,
                     args={name: value})


@pytest.fixture(scope="module")
def queue():
    pocl, = [platform for platform in cl.get_platforms() if "Portable" in platform.name]
    return cl.CommandQueue(cl.Context(pocl.get_devices()[:1]))


def test_a_pyopencl_kernel_brings_its_options_device_and_data(queue, monkeypatch, tmp_path):
    source = HEAD + """#include <pyopencl-complex.h>
    #ifndef ADDED
    #define ADDED 0
    #endif
    kernel void k(volatile global float *out, global cfloat_t *z, global int *a, global int *twin,
                  global int *buffer, local int *room, float4 v, read_only image2d_t picture,
                  sampler_t sampler, global float3 *points) {
        HOLDS(BUILT == 5 && ADDED == 6 && z[0].imag == 2 && v.z == 3 && points[1].x == 8)
        HOLDS(a[1] == 3 && buffer[2] == 2 && a == twin)
        HOLDS(read_imageui(picture, sampler, (int2)(9, 1)).x == 20)
        room[3] = a[0] = 77;
    }"""
    context, numbers = queue.context, np.arange(6, dtype=np.int32)
    program = cl.Program(context, source).build(["-D", "BUILT=5"], cache_dir=str(tmp_path))
    fortran = cl.array.to_device(queue, np.asfortranarray(numbers.reshape(2, 3)))
    points = np.array([cl.cltypes.make_float3(x, 0, 0) for x in (7, 8)])
    args = [np.ones(1, np.float32), cl.array.to_device(queue, np.array([1 + 2j], np.complex64)),
            fortran, fortran.data, cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers),
            cl.LocalMemory(16), cl.cltypes.make_float4(1, 2, 3, 4),
            cl.image_from_array(context, np.arange(24, dtype=np.uint8).reshape(2, 3, 4), 4),
            cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST),
            points]
    monkeypatch.setenv("CLROOF_DEVICE", "nonesuch")
    result = clroof.analyze(program.k, global_size=1, args=args, options="-DADDED=6", timing=False)
    assert claims_that_hold(result) == 3
    assert result["device"]["name"] == queue.device.name
    assert "defeat_cache" not in result.render("json") and fortran.get()[0, 0] == 0


def test_a_program_from_pyopencls_cache_keeps_its_source(queue, tmp_path):
    source = "kernel void k(global int *a) { a[0] = 1; } kernel void other() {}"
    for _ in range(2):
        program = cl.Program(queue.context, source).build(cache_dir=str(tmp_path))
    fixed = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY, 4)
    result = clroof.check(program, kernel="k", global_size=1, args=[fixed], device=queue.device)
    assert [finding["rule"] for finding in result.kernels[0]["findings"]] == ["read-only-write"]
    binary = cl.Program(queue.context, [queue.device], program.binaries).build()
    with pytest.raises(clroof.InputError, match="no source"):
        clroof.check(binary.k, global_size=1)
