"""One launch with every kind of argument, whose source includes headers from the current folder."""

import numpy
import pyopencl as cl

SOURCE = """#include "outer.h"
kernel void mix_up(global float *out, global const float *part, global const float *again,
                   global const float *hidden, global const float *shared, global float *nothing,
                   read_only image2d_t picture, sampler_t sampler, local float *scratch,
                   float gain, ulong wide, int2 pair)
{
    size_t i = get_global_id(0) - get_global_offset(0);
    scratch[i] = part[i] + again[i] + hidden[i] + shared[i] + (nothing ? 1000 : 0);
    out[i] = scratch[i] * gain + read_imagef(picture, sampler, (int2)(i, 1)).y + (wide & 1)
             + pair.y + BIAS;
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
flags = cl.mem_flags
ramp = numpy.arange(256, dtype=numpy.float32)
whole = cl.Buffer(context, flags.COPY_HOST_PTR, hostbuf=ramp)
part = whole.get_sub_region(512, 64)
hidden = cl.Buffer(context, flags.COPY_HOST_PTR | flags.HOST_NO_ACCESS, hostbuf=ramp[:16] * 2)
shared = cl.csvm_empty(context, 16, numpy.float32)
cl.enqueue_copy(queue, cl.SVM(shared), ramp[:16] * 3)
picture = cl.image_from_array(context, ramp[:128].reshape(2, 16, 4), 4)
sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
out = cl.Buffer(context, flags.WRITE_ONLY, 64)
program = cl.Program(context, SOURCE).build(["-I", "headers", "-DEXTRA=2"])
program.mix_up(
    queue, (16,), (16,), out, part, part, hidden, cl.SVM(shared), None, picture, sampler,
    cl.LocalMemory(64), numpy.float32(0.1), numpy.uint64(2**64 - 1),
    numpy.array([4, 5], dtype=numpy.int32), global_offset=(32,))
cl.enqueue_copy(queue, ramp[:16], out)
print(ramp[:16])
