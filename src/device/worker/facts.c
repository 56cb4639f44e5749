/* What a driver says of a device. A refused query leaves that one fact null. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "device/worker/worker.h"

enum form { STRING, NUMBER, POSITIVE, FLAG, SIZES, NAMES };

static const struct query {
    const char *key;
    cl_device_info name;
    enum form form;
} queries[] = {
    { "name", CL_DEVICE_NAME, STRING },
    { "vendor", CL_DEVICE_VENDOR, STRING },
    { "driver", CL_DRIVER_VERSION, STRING },
    { "version", CL_DEVICE_VERSION, STRING },
    { "c_version", CL_DEVICE_OPENCL_C_VERSION, STRING },
    { "extensions", CL_DEVICE_EXTENSIONS, STRING },
    { "features", CL_DEVICE_OPENCL_C_FEATURES, NAMES },
    { "compute_units", CL_DEVICE_MAX_COMPUTE_UNITS, POSITIVE },
    { "clock_mhz", CL_DEVICE_MAX_CLOCK_FREQUENCY, POSITIVE },
    { "address_bits", CL_DEVICE_ADDRESS_BITS, POSITIVE },
    { "max_group", CL_DEVICE_MAX_WORK_GROUP_SIZE, POSITIVE },
    { "max_local", CL_DEVICE_MAX_WORK_ITEM_SIZES, SIZES },
    { "global_bytes", CL_DEVICE_GLOBAL_MEM_SIZE, POSITIVE },
    { "max_buffer_bytes", CL_DEVICE_MAX_MEM_ALLOC_SIZE, POSITIVE },
    { "local_bytes", CL_DEVICE_LOCAL_MEM_SIZE, NUMBER },
    { "constant_bytes", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, POSITIVE },
    { "cache_bytes", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, POSITIVE },
    { "cache_line_bytes", CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, POSITIVE },
    { "float_width", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, POSITIVE },
    { "unified_memory", CL_DEVICE_HOST_UNIFIED_MEMORY, FLAG },
    { "images", CL_DEVICE_IMAGE_SUPPORT, FLAG },
    { "max_image_width", CL_DEVICE_IMAGE2D_MAX_WIDTH, POSITIVE },
    { "max_image_height", CL_DEVICE_IMAGE2D_MAX_HEIGHT, POSITIVE },
    { "svm", CL_DEVICE_SVM_CAPABILITIES, NUMBER },
    { "timer_resolution_ns", CL_DEVICE_PROFILING_TIMER_RESOLUTION, POSITIVE },
};

static json_t *trimmed(char *string)
{
    for (size_t end = strlen(string); end > 0 && string[end - 1] == ' '; end--)
        string[end - 1] = '\0';
    return json_text(string + strspn(string, " "));
}

static json_t *names_json(const cl_name_version *names, size_t count)
{
    struct text text = { 0 };
    for (size_t i = 0; i < count; i++)
        text_printf(&text, "%s%.*s", i ? " " : "", CL_NAME_VERSION_MAX_NAME_SIZE, names[i].name);
    json_t *value = json_text(text_view(&text));
    text_free(&text);
    return value;
}

static json_t *decode(enum form form, void *data, size_t size)
{
    cl_ulong number = size == sizeof(cl_uint) ? *(cl_uint *)data : *(cl_ulong *)data;
    const size_t *sizes = data;
    switch (form) {
    case STRING:
        return trimmed(data);
    case NAMES:
        return names_json(data, size / sizeof(cl_name_version));
    case SIZES:
        return json_pack("[III]", (json_int_t)sizes[0], (json_int_t)sizes[1], (json_int_t)sizes[2]);
    case FLAG:
        return json_boolean(number);
    default:
        return number || form == NUMBER ? json_integer((json_int_t)number) : NULL;
    }
}

static json_t *ask(cl_device_id device, cl_device_info name, enum form form)
{
    size_t size = 0;
    if (clGetDeviceInfo(device, name, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    void *data = calloc(1, size + 3 * sizeof(cl_ulong));
    bool answered = data && clGetDeviceInfo(device, name, size, data, NULL) == CL_SUCCESS;
    json_t *value = answered ? decode(form, data, size) : NULL;
    free(data);
    return value;
}

static json_int_t ask_number(cl_device_id device, cl_device_info name)
{
    json_t *value = ask(device, name, NUMBER);
    json_int_t number = json_integer_value(value);
    json_decref(value);
    return number;
}

json_t *facts_of(cl_device_id device)
{
    json_t *facts = json_object();
    for (size_t i = 0; i < COUNT(queries); i++)
        put(facts, queries[i].key, ask(device, queries[i].name, queries[i].form));

    json_int_t type = ask_number(device, CL_DEVICE_TYPE);
    put_string(facts, "type",
               type & CL_DEVICE_TYPE_CPU   ? "cpu"
               : type & CL_DEVICE_TYPE_GPU ? "gpu"
                                           : "accelerator");
    put_flag(facts, "dedicated_local", ask_number(device, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL);
    put_flag(facts, "fp16", has_word(get_string(facts, "extensions"), "cl_khr_fp16"));
    put_flag(facts, "fp64", has_word(get_string(facts, "extensions"), "cl_khr_fp64"));
    return facts;
}
