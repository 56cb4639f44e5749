"""Reading pyopencl's objects. Whoever has one has imported pyopencl, so clroof never does."""

import re
import sys
from typing import Any, Optional

import numpy as np

from ._arguments import LocalMemory
from ._errors import InputError, NoDeviceError
from ._result import result_of

# What pyopencl appends to a source, so that a driver's own cache misses.
CACHE_BREAKER = re.compile(r"\s*__constant int pyopencl_defeat_cache_\w+ = 0;\s*$")


def is_a(value: object, name: str, module: str = "pyopencl") -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def source_of(owner: Any, program: Any) -> str:
    """A program from pyopencl's cache is a binary to the driver; only pyopencl has its source."""
    source = getattr(owner, "_source", None) or program.source
    if not source:
        raise InputError("pyopencl built this kernel from a binary, perhaps from its cache, so it "
                         "has no source; pass its Program, with kernel=NAME")
    text = source.decode(errors="replace") if isinstance(source, bytes) else source
    return CACHE_BREAKER.sub("\n", text)


def read_program(owner: Any) -> tuple[str, Optional[str], str, Any]:
    """The source, the kernel's name, the build options and the device of a Kernel or Program."""
    cl = sys.modules["pyopencl"]
    program, name = (owner.program, owner.function_name) if is_a(owner, "Kernel") else (owner, None)
    built = [device for device in program.devices
             if program.get_build_info(device, cl.program_build_info.STATUS) == 0]
    if not built:
        raise InputError("the pyopencl Program is not built, so its options are unknown")
    options = program.get_build_info(built[0], cl.program_build_info.OPTIONS)
    return source_of(owner, program), name, options, built[0]


def device_index(device: Any) -> int:
    """Its place in clroof's list. Cards of one name come in the same order in both."""
    name, platform = device.name.strip(), device.platform.name.strip()
    twins = [other for other in device.platform.get_devices() if other.name == device.name]
    listed = [int(facts["index"]) for facts in result_of("clroof_devices")["devices"]
              if facts["name"].strip() == name and facts["platform"].strip() == platform]
    rank = twins.index(device) if device in twins else 0
    if rank >= len(listed):
        raise NoDeviceError(f"pyopencl has `{name}` ({platform}), but the system's OpenCL loader "
                            "does not; name its driver in OCL_ICD_VENDORS, or choose a `device`")
    return listed[rank]


def memory_of(value: Any) -> Optional[tuple[int, int]]:
    """What is equal for two arguments that are the same memory on the device."""
    if is_a(value, "Array", "pyopencl.array") and is_a(value.base_data, "MemoryObjectHolder"):
        return (value.base_data.int_ptr, value.size * value.dtype.itemsize) \
            if value.offset == 0 else None
    return (value.int_ptr, value.size) if is_a(value, "Buffer") else None


def read_array(array: Any) -> Any:
    """In the order of its memory, which is how a kernel sees it."""
    if not array.flags.forc:
        raise InputError("the pyopencl array is not contiguous, so no kernel could take it")
    queue = array.queue or sys.modules["pyopencl"].CommandQueue(array.context)
    copy = array.get(queue)
    return np.atleast_1d(copy if array.flags.c_contiguous else copy.T)


def read_memory(memory: Any, size: int, **region: Any) -> bytearray:
    cl = sys.modules["pyopencl"]
    data = bytearray(size)
    cl.enqueue_copy(cl.CommandQueue(memory.context), data, memory, **region)
    return data


def read_image(image: Any) -> dict[str, object]:
    cl = sys.modules["pyopencl"]
    sizes = [size for size in (image.width, image.height, image.depth, image.array_size) if size]
    data = read_memory(image, int(np.prod(sizes)) * image.element_size, origin=(0,) * len(sizes),
                       region=tuple(sizes))
    return {"values": data, **dict(zip(("width", "height", "depth"), sizes)),
            "order": cl.channel_order.to_string(image.format.channel_order),
            "channel": cl.channel_type.to_string(image.format.channel_data_type)}


def read_sampler(sampler: Any) -> dict[str, object]:
    cl = sys.modules["pyopencl"]
    return {"normalized": bool(sampler.normalized_coords),
            "addressing": cl.addressing_mode.to_string(sampler.addressing_mode),
            "filter": cl.filter_mode.to_string(sampler.filter_mode)}


def on_host(value: Any) -> object:
    """A copy of what a pyopencl object holds, or else the value itself."""
    if is_a(value, "Array", "pyopencl.array"):
        return read_array(value)
    if is_a(value, "Buffer"):
        read_only = value.flags & sys.modules["pyopencl"].mem_flags.READ_ONLY
        data = read_memory(value, value.size)
        return {"values": data, "read_only": True} if read_only else data
    if is_a(value, "Image"):
        return read_image(value)
    if is_a(value, "Sampler"):
        return read_sampler(value)
    if is_a(value, "SVM"):
        return value.mem
    return LocalMemory(value.size) if is_a(value, "LocalMemory") else value
