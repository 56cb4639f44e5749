/* An OpenCL application for `clroof profile` to record: `scenes SCENE [COUNT [ROUNDS]]`. Each
 * scene prints what it computed, and exits with 9 if the driver refuses something. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 32768, BYTES = ITEMS * sizeof(float) };

static const char *const source = "kernel void walk(global float *x, int rounds) {\n"
                                  "    float value = x[get_global_id(0)];\n"
                                  "    for (int i = 0; i < rounds; i++) value = value * 0.5f + 1;\n"
                                  "    x[get_global_id(0)] = value + 1;\n"
                                  "}\n"
                                  "kernel void pair(global float *x, global const float *y) {\n"
                                  "    x[get_global_id(0)] += y[get_global_id(0)];\n"
                                  "}\n";

struct scene {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    long count;
    int rounds;
    float host[ITEMS];
};

static void check(cl_int code)
{
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", code);
        exit(9);
    }
}

static cl_kernel kernel_of(cl_program program, const char *name)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check(code);
    return kernel;
}

static cl_program build(const struct scene *s)
{
    const char *text = source;
    cl_program program = clCreateProgramWithSource(s->context, 1, &text, NULL, NULL);
    check(clBuildProgram(program, 1, &s->device, "", NULL, NULL));
    return program;
}

static void use(struct scene *s, cl_program program)
{
    s->kernel = kernel_of(program, "walk");
    check(clSetKernelArg(s->kernel, 0, sizeof(cl_mem), &s->buffer));
    check(clSetKernelArg(s->kernel, 1, sizeof s->rounds, &s->rounds));
}

static struct scene *open_scene(long count, int rounds)
{
    struct scene *s = calloc(1, sizeof *s);
    cl_platform_id platforms[8];
    cl_uint found = 0;
    check(s ? clGetPlatformIDs(8, platforms, &found) : CL_OUT_OF_HOST_MEMORY);
    const char *wanted = getenv("SCENE_PLATFORM");
    for (cl_uint i = 0; i < found && i < 8 && !s->device; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, wanted ? wanted : "Portable"))
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &s->device, NULL);
    }
    check(s->device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
    s->count = count;
    s->rounds = rounds;
    s->context = clCreateContext(NULL, 1, &s->device, NULL, NULL, NULL);
    s->queue = clCreateCommandQueue(s->context, s->device, 0, NULL);
    s->buffer = clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, BYTES, s->host, NULL);
    s->program = build(s);
    use(s, s->program);
    return s;
}

static void launch(const struct scene *s, size_t items, cl_event after, cl_event *event)
{
    const size_t group = 64;
    check(clEnqueueNDRangeKernel(s->queue, s->kernel, 1, NULL, &items, &group, after != NULL,
                                 after ? &after : NULL, event));
}

static void show(struct scene *s)
{
    check(clEnqueueReadBuffer(s->queue, s->buffer, CL_TRUE, 0, BYTES, s->host, 0, NULL, NULL));
    printf("%g %g\n", s->host[0], s->host[ITEMS - 1]);
    fflush(stdout);
}

static void plain(struct scene *s)
{
    for (long i = 0; i < s->count; i++)
        launch(s, ITEMS, NULL, NULL);
    show(s);
}

/* A small launch comes first, as a warm-up would. */
static void growing(struct scene *s)
{
    launch(s, 64, NULL, NULL);
    plain(s);
}

static double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Prints the seconds that the launches took, with a wait after every `batch`. */
static void stopwatch(struct scene *s, size_t items, long batch)
{
    launch(s, items, NULL, NULL);
    check(clFinish(s->queue));
    double start = now();
    for (long i = 1; i <= s->count; i++) {
        launch(s, items, NULL, NULL);
        if (i % batch == 0 || i == s->count)
            check(clFinish(s->queue));
    }
    printf("%.9f\n", now() - start);
}

static void tiny(struct scene *s)
{
    stopwatch(s, 64, 100);
}

static void waiting(struct scene *s)
{
    stopwatch(s, 64, 1);
}

static void steady(struct scene *s)
{
    stopwatch(s, ITEMS, 1);
}

static void nosy(struct scene *s)
{
    const cl_queue_properties on[] = { CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0 };
    const cl_queue_properties off[] = { CL_QUEUE_PROPERTIES, 0, 0 }, *lists[] = { NULL, on, off };
    for (int i = 0; i < 4; i++) {
        if (i)
            s->queue =
                clCreateCommandQueueWithProperties(s->context, s->device, lists[i - 1], NULL);
        cl_queue_properties bits = 0, list[8] = { 0 };
        cl_ulong end;
        size_t size = 0;
        cl_event event;
        launch(s, ITEMS, NULL, &event);
        check(clFinish(s->queue));
        clGetCommandQueueInfo(s->queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL);
        clGetCommandQueueInfo(s->queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
        printf("%d %zu %d %d\n", (int)bits, size, (int)list[1],
               clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    }
    const size_t items = 100, group = 64;
    printf("%d\n", clEnqueueNDRangeKernel(s->queue, s->kernel, 1, NULL, &items, &group, 0, 0, 0));
    printf("%d\n", clSetKernelArg(s->kernel, 7, sizeof s->rounds, &s->rounds));
}

/* The data arrives only after the launch is enqueued, on a queue that keeps no order. */
static void gated(struct scene *s)
{
    s->queue =
        clCreateCommandQueue(s->context, s->device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_event gate = clCreateUserEvent(s->context, NULL), written, done;
    check(clEnqueueWriteBuffer(s->queue, s->buffer, 0, 0, BYTES, s->host, 1, &gate, &written));
    launch(s, ITEMS, written, &done);
    for (size_t i = 0; i < ITEMS; i++)
        s->host[i] = 7;
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clWaitForEvents(1, &done));
    show(s);
}

static void *run_plain(void *scene)
{
    plain(scene);
    return NULL;
}

static void threads(struct scene *s)
{
    pthread_t others[3];
    for (size_t i = 0; i < 3; i++)
        pthread_create(&others[i], NULL, run_plain, open_scene(s->count, s->rounds));
    plain(s);
    for (size_t i = 0; i < 3; i++)
        pthread_join(others[i], NULL);
}

static void upload(struct scene *s, cl_mem buffer)
{
    check(clEnqueueWriteBuffer(s->queue, buffer, CL_TRUE, 0, BYTES, s->host, 0, NULL, NULL));
}

/* With rounds, one value in the middle differs each time. */
static void uploads(struct scene *s)
{
    cl_mem input = clCreateBuffer(s->context, CL_MEM_READ_ONLY, BYTES, NULL, NULL);
    s->kernel = kernel_of(s->program, "pair");
    check(clSetKernelArg(s->kernel, 0, sizeof(cl_mem), &s->buffer));
    check(clSetKernelArg(s->kernel, 1, sizeof(cl_mem), &input));
    for (long i = 0; i < s->count; i++) {
        s->host[1234] += (float)s->rounds;
        upload(s, input);
        launch(s, ITEMS, NULL, NULL);
    }
    show(s);
}

/* A slight kernel comes first, and a heavy one after it. */
static void rivals(struct scene *s)
{
    s->kernel = kernel_of(s->program, "pair");
    for (cl_uint i = 0; i < 2; i++)
        check(clSetKernelArg(s->kernel, i, sizeof(cl_mem), &s->buffer));
    launch(s, 64, NULL, NULL);
    use(s, s->program);
    steady(s);
}

static void resets(struct scene *s)
{
    for (long i = 0; i < s->count; i++) {
        upload(s, s->buffer);
        launch(s, ITEMS, NULL, NULL);
    }
    show(s);
}

/* The first run leaves its binary in the current folder, for later runs to load. */
static void binary(struct scene *s)
{
    static unsigned char room[1 << 22];
    const unsigned char *bytes = room;
    size_t size = 0;
    FILE *cache = fopen("cached.bin", "a+b");
    check(cache ? fseek(cache, 0, SEEK_SET) : CL_INVALID_VALUE);
    if (!(size = fread(room, 1, sizeof room, cache))) {
        check(clGetProgramInfo(s->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        check(size > sizeof room ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS);
        check(clGetProgramInfo(s->program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
        fwrite(room, 1, size, cache);
    }
    fclose(cache);
    cl_program program =
        clCreateProgramWithBinary(s->context, 1, &s->device, &size, &bytes, NULL, NULL);
    check(clBuildProgram(program, 1, &s->device, "", NULL, NULL));
    use(s, program);
    plain(s);
}

static void linked(struct scene *s)
{
    const char *texts[] = { "float add(float x);\n",
                            "#include \"add.h\"\nfloat add(float x) { return x + N; }\n",
                            ("#include \"add.h\"\nkernel void walk(global float *x, int n)"
                             "{ x[get_global_id(0)] = add(n) * N; }\n") };
    const char *name = "add.h", *options[] = { NULL, "-DN=3", "-D N=5" };
    cl_program parts[3];
    for (size_t i = 0; i < 3; i++) {
        parts[i] = clCreateProgramWithSource(s->context, 1, &texts[i], NULL, NULL);
        if (i)
            check(clCompileProgram(parts[i], 1, &s->device, options[i], 1, parts, &name, 0, 0));
    }
    use(s, clLinkProgram(s->context, 1, &s->device, "", 2, parts + 1, NULL, NULL, NULL));
    plain(s);
}

static void rebuilds(struct scene *s)
{
    for (long i = 0; i < s->count; i++)
        use(s, build(s));
    plain(s);
}

static void crash(struct scene *s)
{
    plain(s);
    raise(SIGKILL);
}

static void linger(struct scene *s)
{
    plain(s);
    pause();
}

/* From here on no file can grow, as on a full disk. */
static void cramped(struct scene *s)
{
    launch(s, 64, NULL, NULL);
    check(clFinish(s->queue));
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 0, 0 });
    for (long i = 0; i < s->count; i++)
        launch(s, 64, NULL, NULL);
    show(s);
}

static void idle(struct scene *s)
{
    (void)s;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(struct scene *);
    } scenes[] = {
        { "plain", plain },     { "growing", growing },   { "tiny", tiny },
        { "waiting", waiting }, { "steady", steady },     { "nosy", nosy },
        { "gated", gated },     { "threads", threads },   { "uploads", uploads },
        { "resets", resets },   { "binary", binary },     { "linked", linked },
        { "crash", crash },     { "rebuilds", rebuilds }, { "linger", linger },
        { "idle", idle },       { "rivals", rivals },     { "cramped", cramped },
    };
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play(open_scene(argc > 2 ? strtol(argv[2], NULL, 10) : 3,
                                      argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0));
            exit(0);
        }
    }
    return 8;
}
