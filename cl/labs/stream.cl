/* Two hints that a CPU needs to reach its memory's rate. A store that replaces a whole line need
 * not read it first, and a line can be asked for before it is wanted. OpenCL has no word for the
 * first, and drivers ignore its prefetch(), but clang has both. */
#ifdef __clang__
#define STREAM(value, to) __builtin_nontemporal_store(value, to)
#define ASK_FOR(from) __builtin_prefetch((const void *)(size_t)(from), 0, 2)
#else
#define STREAM(value, to) (*(to) = (value))
#define ASK_FOR(from)
#endif
