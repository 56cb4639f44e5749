#include "device/blas.h"

#include "base/child.h"

enum { COMPILE_TIMEOUT_S = 300 };

bool blas_time(struct device *device, const struct blas_call *call, unsigned repeats,
               double *seconds, clroof_error *error)
{
    json_t *request =
        json_pack("{sb sI si si si si}", "double", call->is_double, "n", (json_int_t)call->n, "a",
                  call->a, "b", call->b, "out", call->out, "repeats", (int)repeats);
    json_auto_t *reply = child_call(device_worker(device), "blas", request,
                                    COMPILE_TIMEOUT_S + device_timeout(device), "CLBlast", error);
    *seconds = get_number(reply, "host_s") / repeats;
    return reply != NULL;
}
