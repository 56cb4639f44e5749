/* Cancelling each kind of wait. test/e2e/test_python.py cancels whole commands. */
#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>

#include "clroof/clroof.h"
#include "device/device.h"
#include "drivers.h"
#include "target/compilers/tool.h"
#include "unit.h"

static void *request_soon(void *cancel)
{
    g_usleep(100000);
    clroof_cancel_request(cancel);
    return NULL;
}

static void expect_cancelled(const clroof_error *error)
{
    ck_assert_msg(error->status == CLROOF_CANCELLED, "%s", error->message);
    ck_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

START_TEST(an_endless_kernel_is_ended_and_the_device_stays_down)
{
    use_pocl();
    clroof_error error;
    clroof_cancel *cancel = clroof_cancel_new();
    struct device *device =
        device_open(&(clroof_options){ .timeout_s = 1e6, .cancel = cancel }, &error);
    ck_assert_msg(device, "%s", error.message);
    handle program = device_build(
        device, "k.cl", "kernel void k(volatile global int *a) { while (!*a); }", "", &error);
    struct call_arg arg = ARG_OBJECT(device_zeroed(device, 4, &error));
    handle call =
        device_bind(device, &(struct call){ program, "k", { 1, { 1, 1, 1 } }, &arg, 1 }, &error);
    ck_assert_msg(call, "%s", error.message);
    GThread *thread = g_thread_new(NULL, request_soon, cancel);
    ck_assert(!device_launch(device, call, 1, &error));
    expect_cancelled(&error);
    ck_assert(!device_alive(device) && !device_restart(device, &error));
    expect_cancelled(&error);
    g_thread_join(thread);
    device_close(device);
    clroof_cancel_free(cancel);
}

/* The wait for a compiler ends with its pipe, so no other child may inherit that. */
START_TEST(a_compilers_pipe_is_closed_in_other_children)
{
    static const char script[] = "cd /proc/$PPID; for fd in $(ls fd); do "
                                 "[ fd/$fd -ef /proc/$$/fd/1 ] && cat fdinfo/$fd; done; true";
    clroof_error error;
    struct arena arena = { 0 };
    const char *said =
        tool_run((const char *[]){ "/bin/sh", "-c", script, NULL }, NULL, NULL, &arena, &error);
    const char *flags = text_after(said, "^flags:\\s*(\\d+)", &arena);
    ck_assert(flags && g_ascii_strtoull(flags, NULL, 8) & O_CLOEXEC);
    arena_free(&arena);
}

START_TEST(a_compiler_is_ended)
{
    clroof_error error;
    struct arena arena = { 0 };
    clroof_cancel *cancel = clroof_cancel_new();
    GThread *thread = g_thread_new(NULL, request_soon, cancel);
    ck_assert(!tool_run((const char *[]){ "/bin/sh", "-c", "sleep 1000; true", NULL }, NULL, cancel,
                        &arena, &error));
    expect_cancelled(&error);
    g_thread_join(thread);
    clroof_cancel_free(cancel);
    arena_free(&arena);
}

START_TEST(a_command_with_a_spent_token_starts_nothing)
{
    clroof_error error;
    clroof_cancel *cancel = clroof_cancel_new();
    ck_assert(!clroof_cancel_requested(cancel) && !clroof_cancel_requested(NULL));
    clroof_cancel_request(cancel);
    ck_assert(!clroof_roof(0, &(clroof_options){ .cancel = cancel }, &error));
    expect_cancelled(&error);
    clroof_cancel_free(cancel);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_endless_kernel_is_ended_and_the_device_stays_down);
    tcase_add_test(tests, a_compilers_pipe_is_closed_in_other_children);
    tcase_add_test(tests, a_compiler_is_ended);
    tcase_add_test(tests, a_command_with_a_spent_token_starts_nothing);
}
