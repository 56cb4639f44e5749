#include "device/transfer.h"

#include "base/child.h"
#include "base/text.h"

/* Bits of CL_DEVICE_SVM_CAPABILITIES. */
enum { SVM_COARSE = 1, SVM_FINE = 2 };

const char *transfer_obstacle(const struct device *device, enum transfer_method method)
{
    const struct device_facts *facts = device_facts(device);
    unsigned svm = facts->svm > 0 ? (unsigned)facts->svm : 0;
    if (method == TRANSFER_SVM_COARSE && !(svm & SVM_COARSE))
        return "the device has no shared virtual memory";
    if (method == TRANSFER_SVM_FINE && !(svm & SVM_FINE))
        return "the device has no fine-grained shared virtual memory";
    if (method == TRANSFER_USM &&
        !has_word(or_empty(facts->extensions), "cl_intel_unified_shared_memory"))
        return "the device lacks cl_intel_unified_shared_memory";
    return NULL;
}

static json_t *side_json(enum transfer_method method, handle buffer, uint64_t bytes)
{
    return json_pack("{si si sI}", "method", (int)method, "buffer", buffer, "bytes",
                     (json_int_t)bytes);
}

bool transfer_time(struct device *device, const struct transfer *transfer,
                   struct transfer_times *times, clroof_error *error)
{
    const char *obstacle = transfer_obstacle(device, transfer->to_device);
    if (!obstacle)
        obstacle = transfer_obstacle(device, transfer->from_device);
    if (obstacle)
        return fail(error, CLROOF_UNSUPPORTED, "%s", obstacle);
    json_t *request =
        json_pack("{si ss sI sI si so so}", "program", transfer->program, "kernel",
                  transfer->kernel, "items", (json_int_t)transfer->items, "group",
                  (json_int_t)transfer->group, "repeats", (int)transfer->repeats, "in",
                  side_json(transfer->to_device, transfer->input, transfer->input_bytes), "out",
                  side_json(transfer->from_device, transfer->output, transfer->output_bytes));
    json_auto_t *reply = child_call(device_worker(device), "transfer", request, DRIVER_TIMEOUT_S,
                                    "a transfer", error);
    *times =
        (struct transfer_times){ get_number(reply, "to_device_s"), get_number(reply, "kernel_s"),
                                 get_number(reply, "from_device_s"), get_number(reply, "total_s"),
                                 get_number(reply, "queued_s") };
    return reply != NULL;
}
