/* A server opens its clients' handles while its own kernels run. Only another process can open a handle, so the
 * second process has the gate, and the gate's deadline is its hold. */
#include "probe.h"

enum { DEADLINE_NS = 300000000, OVERLAPS = 0, BLOCKS, SLOW };

struct message {
    cudaIpcEventHandle_t event;
    cudaIpcMemHandle_t memory;
    bool opens_event, closes;
};

static int peer(const char *letters)
{
    struct message message;
    for (size_t i = 0; i < sizeof message; i++)
        ((char *)&message)[i] = (char)((letters[2 * i] - 'a') * 16 + letters[2 * i + 1] - 'a');
    struct job job = {NULL, NULL, 0, 0, NULL, DEADLINE_NS};
    cudaStream_t stream = NULL;
    cudaEvent_t event = NULL;
    void *shared = NULL;
    TRY(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    TRY(cudaMallocHost((void **)&job.gate, sizeof *job.gate));
    memset(job.gate, 0, sizeof *job.gate);
    if (message.closes)
        TRY(cudaIpcOpenMemHandle(&shared, message.memory, cudaIpcMemLazyEnablePeerAccess));

    TRY(launch(gate_kernel, 1, 1, stream, job));
    while (!peek(&job.gate->entered) && cudaStreamQuery(stream) == cudaErrorNotReady) {
    }
    uint64_t began = wall_ns();
    if (message.closes)
        TRY(cudaIpcCloseMemHandle(shared));
    else if (message.opens_event)
        TRY(cudaIpcOpenEventHandle(&event, message.event));
    else
        TRY(cudaIpcOpenMemHandle(&shared, message.memory, cudaIpcMemLazyEnablePeerAccess));
    /* A call that waits for the gate returns soon after it. */
    int found = !peek(&job.gate->expired)                           ? OVERLAPS
                : wall_ns() - began < DEADLINE_NS + DEADLINE_NS / 3 ? BLOCKS
                                                                    : SLOW;
    poke(&job.gate->open, 1);
    TRY(cudaStreamSynchronize(stream));
    return found;
}

static void trial(struct trial *t)
{
    NEED_ATTRIBUTE(t, cudaDevAttrIpcEventSupport);
    need(t, attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault, "a GPU that admits two processes");
    need_launches_that_return(t);
    struct message message;
    memset(&message, 0, sizeof message);
    message.opens_event = axis_is(t, "api", "cudaIpcOpenEventHandle");
    message.closes = axis_is(t, "api", "cudaIpcCloseMemHandle");
    void *shared = empty_buffer(t, "device", 2097152);
    cudaEvent_t event = make_event(t, cudaEventInterprocess | cudaEventDisableTiming);
    TRY(cudaIpcGetEventHandle(&message.event, event));
    TRY(cudaIpcGetMemHandle(&message.memory, shared));
    char letters[2 * sizeof message + 1] = "";
    for (size_t i = 0; i < 2 * sizeof message; i++)
        letters[i] = (char)('a' + (((unsigned char *)&message)[i / 2] >> (i % 2 ? 0 : 4) & 15));
    int found = run_peer(t, letters);
    if (found == SLOW)
        give_up(t, "the call took too long to tell whether it waited");
    observe(t, found == BLOCKS ? "blocks" : "overlaps");
}

const struct probe_case this_case = {
    .question = "Does opening or closing another process's IPC handle wait for running kernels?",
    .axes = {"api=cudaIpcOpenMemHandle,cudaIpcOpenEventHandle,cudaIpcCloseMemHandle"},
    .fresh = ALL_CELLS,
    .trials = 1,
    .flags = DRIVER_BOUND,
    .trial = trial,
    .peer = peer,
};
