/* Asks the device's compiler about its own macros. The host appends one CLROOF_REPORT, or a
 * CLROOF_ABSENT, for each name. Each leaves a line in `out`: '=' and the definition, or nothing. */
#define CLROOF_QUOTE(...) #__VA_ARGS__
#define CLROOF_REPORT(name) "=" CLROOF_QUOTE(name) "\n"
#define CLROOF_ABSENT "\n"

#define CLROOF_KERNEL(text)                                                                       \
    kernel void macros(global char *out, int size)                                                \
    {                                                                                             \
        for (int i = 0; i < size && i < (int)sizeof text; i++)                                    \
            out[i] = text[i];                                                                     \
    }
