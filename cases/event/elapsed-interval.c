/* Events are stamped when the GPU reaches them, so a timing can take in another stream's kernel or a sleep on
 * the CPU. Windows and WSL may keep the first record in a batch, and miss the sleep, until a query. */
#include "probe.h"

/* The host's delay is long because a GPU that serves other processes stamps the first event late. */
enum { HOST_MS = 100, LEAST_KERNEL_MS = 2 };

static void trial(struct trial *t)
{
    bool on_host = strstr(axis(t, "between"), "host") != NULL;
    cudaStream_t timed = make_stream(t, "blocking");
    cudaStream_t other = on_host || axis_is(t, "between", "same") ? timed : make_stream(t, axis(t, "between"));
    cudaEvent_t start = make_event(t, cudaEventDefault), stop = make_event(t, cudaEventDefault);

    TRY(cudaEventRecord(start, timed));
    if (axis_is(t, "between", "query-and-host"))
        cudaEventQuery(start);
    if (!on_host)
        hold(t, other);
    for (uint64_t began = wall_ns(); on_host && wall_ns() - began < HOST_MS * UINT64_C(1000000);) {
    }
    TRY(cudaEventRecord(stop, timed));
    TRY(cudaEventSynchronize(stop));
    /* An interval that ends while the kernel still runs has left it out, however long it is. */
    bool over = on_host || gate_has_left(t);
    float ms = 0;
    TRY(cudaEventElapsedTime(&ms, start, stop));
    observe(t, over && ms > (on_host ? HOST_MS / 2.0 : LEAST_KERNEL_MS) ? "included" : "left-out");
}

const struct probe_case this_case = {
    .question = "Does the time between two events include other streams' kernels, or time spent on the host?",
    .api = "cudaEventElapsedTime",
    .axes = {"between=same,legacy,nonblocking,host,query-and-host"},
    .hold_ms = 10,
    .trial = trial,
};
