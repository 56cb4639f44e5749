/* How every libclroof function reports failure. */
#ifndef CLROOF_ERROR_H
#define CLROOF_ERROR_H

#define CLROOF_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define CLROOF_BEGIN extern "C" {
#define CLROOF_END }
#else
#define CLROOF_BEGIN
#define CLROOF_END
#endif

typedef enum clroof_status {
    CLROOF_OK,
    CLROOF_INPUT,       /* a flag, file or argument is wrong */
    CLROOF_COMPILE,     /* the device's compiler refused the kernel */
    CLROOF_UNSUPPORTED, /* valid input that clroof or the device cannot handle */
    CLROOF_NO_DEVICE,   /* no driver, or none of its devices matches */
    CLROOF_DRIVER,      /* the driver returned an error */
    CLROOF_CRASH,       /* the kernel or the driver brought its process down */
    CLROOF_TIMEOUT,     /* a launch or a build did not end in time */
    CLROOF_BOUNDS,      /* the kernel reaches outside one of its buffers */
    CLROOF_SYSTEM,      /* the host ran out of memory, disk or processes */
    CLROOF_CANCELLED    /* the caller asked for it, through clroof/cancel.h */
} clroof_status;

/* Owned by the caller, and meaningful only after a call has failed. The message names the cause
 * and, where there is one, the next step. It may span lines and has no final newline. */
typedef struct clroof_error {
    clroof_status status;
    char message[4096];
} clroof_error;

#endif
