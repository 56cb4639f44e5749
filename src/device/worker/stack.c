#include "device/worker/stack.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/channel.h"

/* Where a thread handles a fault, since its own stack may have no room. */
struct refuge {
    uintptr_t lowest; /* address in the thread's own stack */
    void *(*routine)(void *);
    void *argument;
    char room[1 << 16];
};

static _Thread_local const struct refuge *own_refuge;

static uintptr_t stack_pointer(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    return context->uc_mcontext.sp;
#else
    (void)context;
    return UINTPTR_MAX;
#endif
}

/* The faulting address says little, as a large frame leaps the guard page. */
static void on_fault(int number, siginfo_t *facts, void *context)
{
    enum { RED_ZONE = 256 };
    (void)facts;
    if (own_refuge && stack_pointer(context) < own_refuge->lowest + RED_ZONE)
        _exit(CHANNEL_EXIT_STACK);
    raise(number);
}

/* Returns the alternate stack that the thread had. */
static stack_t take_refuge(struct refuge *refuge)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &(size_t){ 0 });
        pthread_attr_destroy(&attributes);
    }
    refuge->lowest = (uintptr_t)lowest;
    own_refuge = refuge;
    stack_t before = { .ss_flags = SS_DISABLE };
    sigaltstack(&(stack_t){ .ss_sp = refuge->room, .ss_size = sizeof refuge->room }, &before);
    return before;
}

static void *run_thread(void *context)
{
    struct refuge *refuge = context;
    stack_t before = take_refuge(refuge);
    void *result = refuge->routine(refuge->argument);
    sigaltstack(&before, NULL);
    own_refuge = NULL;
    free(refuge);
    return result;
}

/* Only a thread itself can take a refuge, so this stands in front of the C library's. */
CLROOF_API int pthread_create(pthread_t *thread, const pthread_attr_t *attr,
                              void *(*routine)(void *), void *arg)
{
    __typeof__(pthread_create) *create;
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    struct refuge *refuge = malloc(sizeof *refuge);
    if (!refuge)
        return create(thread, attr, routine, arg);
    refuge->routine = routine;
    refuge->argument = arg;
    int cause = create(thread, attr, run_thread, refuge);
    if (cause)
        free(refuge);
    return cause;
}

void stack_watch(void)
{
    static struct refuge first;
    take_refuge(&first);
    struct sigaction action = { .sa_sigaction = on_fault,
                                .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND) };
    sigaction(SIGSEGV, &action, NULL);
}
