/* A CPU reads a line of memory before it writes it, unless the store says that the whole line is
 * replaced and will not be wanted soon. OpenCL has no word for that, but clang does. */
#ifdef __clang__
#define STREAM(value, to) __builtin_nontemporal_store(value, to)
#else
#define STREAM(value, to) (*(to) = (value))
#endif
