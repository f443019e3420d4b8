/* The smallest power of two at which one copy stalls the CPU behind a busy stream. A pending copy would take up
 * staging memory, so each size gets a gate of its own, which only its deadline opens if the call blocks. */
#include "probe.h"

enum { LARGEST = 8388608, DEADLINE_NS = 20000000 };

static bool outlasts_gate(void *dst, const void *src, size_t bytes, struct gate *gate, cudaStream_t stream)
{
    struct job job = {.gate = gate, .deadline_ns = DEADLINE_NS};
    memset(gate, 0, sizeof *gate);
    TRY(launch(gate_kernel, 1, 1, stream, job));
    TRY(cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDefault, stream));
    bool expired = peek(&gate->expired);
    poke(&gate->open, 1);
    TRY(cudaStreamSynchronize(stream));
    return expired;
}

static void trial(struct trial *t)
{
    void *src = filled_buffer(t, axis(t, "src"), LARGEST);
    void *dst = empty_buffer(t, axis(t, "dst"), LARGEST);
    struct gate *gate = (struct gate *)empty_buffer(t, "pinned", sizeof *gate);
    cudaStream_t stream = make_stream(t, "nonblocking");

    for (size_t bytes = 4; bytes <= LARGEST; bytes *= 2) {
        if (!outlasts_gate(dst, src, bytes, gate, stream))
            continue;
        /* A thread that lost its core outlasts a gate too, but not every gate. */
        if (!outlasts_gate(dst, src, bytes, gate, stream))
            give_up(t, "a copy blocked once and then did not");
        observe_number(t, bytes);
        return;
    }
    observe(t, "never");
}

const struct probe_case this_case = {
    .question = "From how many bytes does cudaMemcpyAsync block the host?",
    .api = "cudaMemcpyAsync",
    .axes = {"src=pageable,pinned,device", "dst=device,pageable"},
    .omit = {"src!=device,dst=pageable", "src=device,dst=device"},
    .trial = trial,
};
