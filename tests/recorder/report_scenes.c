/* Programs that hang, or that have many findings with one cause, as the driver would see them: report_scenes
 * NAME [ARGUMENT]. The tests find a line by the word in its comment. */
#include "stand_in.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BYTES = 1 << 20, DEADLINE_S = 100 };

static CUstream s, t, u;
static CUevent e;
static CUdeviceptr d;
static const char *argument = "";

/* Macros, so that each use is a line of its own. */
#define GRID(name, stream, blocks, ...)                                                                        \
    (*next_call() = (struct next_call){.kernel = name, __VA_ARGS__},                                           \
     CALL("cudaLaunchKernel", cuLaunchKernel, NULL, blocks, 1, 1, 256, 1, 1, 0, stream))
#define LAUNCH(name, stream) GRID(name, stream, 1, .status = 0)
#define ENDLESS(name, stream) (stand_in()->holds_work = true, LAUNCH(name, stream))
#define WRITE(stream, offset) GRID("write", stream, 1, .accesses = {{WAS_WRITTEN, d + (offset), 4}})
#define READ(stream, offset) GRID("read", stream, 1, .accesses = {{WAS_READ, d + (offset), 4}})
#define STUCK(...) (next_call()->never_returns = true, CALL(__VA_ARGS__))
#define STUCK_SYNC(stream) STUCK("cudaStreamSynchronize", cuStreamSynchronize, stream)

static bool is(const char *variant)
{
    return !strcmp(argument, variant);
}

static void await_stuck(int count)
{
    while (stand_in()->stuck < count)
        sched_yield();
}

/* ---- Hangs ---- */

static void *launch_behind(void *unused)
{
    await_stuck(1);
    GRID("release", t, 1, .never_returns = true); /* behind-free */
    return unused;
}

static void ignore(int signal)
{
    (void)signal;
}

static void in_free(void)
{
    pthread_t thread;
    if (is("handles"))
        sigaction(SIGINT, &(struct sigaction){.sa_handler = ignore}, NULL);
    if (is("parked"))
        pthread_create(&thread, NULL, launch_behind, NULL);
    LAUNCH("before", s);
    LAUNCH("beside", t);
    ENDLESS("spin", s);                 /* spin */
    STUCK("cudaFree", cuMemFree_v2, d); /* free */
}

static void first_launch(void)
{
    LAUNCH("before", s);
    ENDLESS("spin", s); /* loading-spin */
    if (is("module"))
        STUCK("cudaLaunchKernel", cuModuleLoadData, NULL); /* load */
    LAUNCH("release", t);
    STUCK_SYNC(s); /* after-first-launch */
}

static void by_event(void)
{
    ENDLESS("spin", s);                           /* event-spin */
    LAUNCH("release", s);                         /* same-stream */
    CALL("cudaEventRecord", cuEventRecord, e, s); /* record */
    CALL("cudaStreamWaitEvent", cuStreamWaitEvent, t, e);
    STUCK_SYNC(t); /* event-sync */
}

static void polling(void)
{
    LAUNCH("beside", t);
    ENDLESS("spin", s); /* polled-spin */
    for (bool is_first = true;; is_first = false) {
        next_call()->status = CUDA_ERROR_NOT_READY;
        CALL("cudaStreamQuery", cuStreamQuery, s); /* poll */
        if (is_first)
            dprintf(STDOUT_FILENO, "stuck 1\n");
    }
}

static void queues(void)
{
    LAUNCH("release", t);
    ENDLESS("spin", s); /* queue-spin */
    CALL("cudaEventRecord", cuEventRecord, e, s);
    for (long i = strtol(argument, NULL, 10); i > 1; i--) {
        cuStreamCreate(&u, CU_STREAM_NON_BLOCKING);
        CALL("cudaStreamWaitEvent", cuStreamWaitEvent, u, e);
    }
    LAUNCH("release", t);
    STUCK_SYNC(s); /* queue-sync */
}

static void value(void)
{
    LAUNCH("before", s);
    CALL(NULL, cuStreamWaitValue32_v2, s, d + 64, 1); /* wait-value */
    if (is("written"))
        CALL(NULL, cuStreamWriteValue32_v2, s, d + 64, 1); /* write-value */
    STUCK_SYNC(s);                                         /* value-sync */
}

static void in_host_function(void)
{
    if (is("calls"))
        STUCK("cudaFree", cuMemFree_v2, d); /* forbidden */
    if (is("refused")) {
        next_call()->status = CUDA_ERROR_NOT_PERMITTED;
        CALL("cudaMemsetAsync", cuMemsetD8Async, d, 1, 4, t); /* refused */
        stand_in()->stuck++;
        return;
    }
    for (stand_in()->stuck++;;)
        pause(); /* in-function */
}

static void host_function(void)
{
    CALL("cudaLaunchHostFunc", cuLaunchHostFunc, s); /* function */
    if (is("refused"))
        ENDLESS("spin", s); /* after-function */
    stand_in_call_back(in_host_function);
    await_stuck(1);
    STUCK_SYNC(s); /* function-sync */
}

static void on_the_host(void)
{
    ENDLESS("spin", s);
    dprintf(STDOUT_FILENO, "stuck 1\n");
    for (;;)
        pause();
}

/* ---- Causes ---- */

static void one_join(void)
{
    WRITE(s, 0); /* first-write */
    WRITE(s, 8);
    WRITE(s, 16); /* last-write */
    READ(t, 0);   /* first-read */
    READ(t, 8);
    CALL("cudaEventRecord", cuEventRecord, e, t);
    CALL("cudaStreamWaitEvent", cuStreamWaitEvent, u, e);
    READ(u, 16);
    if (!is("another"))
        return;
    WRITE(s, 24); /* later-write */
    READ(t, 24);
}

static void full_grids(void)
{
    GRID("a", s, 800, .status = 0);
    GRID("b", t, 800, .status = 0);
    GRID("c", u, 800, .status = 0);
    GRID("d", NULL, 800, .status = 0);
    if (is("racing")) {
        WRITE(s, 0);
        READ(t, 0);
    }
    CALL("cudaFree", cuMemFree_v2, d); /* cheap-free */
}

static void helper(CUstream stream)
{
    *next_call() = (struct next_call){.kernel = "gemm", .accesses = {{WAS_WRITTEN, d, 4}}};
    cuLaunchKernel_params launch = {NULL, 1, 1, 1, 1, 1, 1, 0, stream};
    call_from_cublas("cuLaunchKernel", &launch); /* helper */
}

static void two_callers(void)
{
    helper(s); /* one-caller */
    helper(t); /* other-caller */
}

/* Both calls are at one line, as those of a library's function are. */
static void inside_library(void)
{
    cuMemsetD8Async_params fill = {d, 0, 4, s};
    cuMemFree_v2_params release = {d};
    call_from_cublas("cuMemsetD8Async", &fill), call_from_cublas("cuMemFree_v2", &release);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"in_free", in_free},
                  {"first_launch", first_launch},
                  {"by_event", by_event},
                  {"polling", polling},
                  {"queues", queues},
                  {"value", value},
                  {"host_function", host_function},
                  {"on_the_host", on_the_host},
                  {"one_join", one_join},
                  {"full_grids", full_grids},
                  {"two_callers", two_callers},
                  {"inside_library", inside_library}};
    argument = count > 2 ? words[2] : "";
    alarm(DEADLINE_S);
    cuStreamCreate(&s, CU_STREAM_NON_BLOCKING);
    cuStreamCreate(&t, CU_STREAM_NON_BLOCKING);
    cuStreamCreate(&u, CU_STREAM_NON_BLOCKING);
    cuEventCreate(&e, CU_EVENT_DISABLE_TIMING);
    d = stand_in_address(BYTES);
    CALL("cudaMalloc", cuMemAlloc_v2, &d, BYTES);
    for (size_t i = 0; count > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (!strcmp(words[1], scenes[i].name)) {
            scenes[i].play();
            return 0;
        }
    }
    fputs("no such scene\n", stderr);
    return 3;
}
