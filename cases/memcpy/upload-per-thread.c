/* With --default-stream per-thread, cudaMemcpy is in the per-thread stream, which must wait for the legacy
 * stream. A host function there writes the source of the upload. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "probe.h"

static void CUDART_CB write_fresh(void *word)
{
    poke(word, FRESH);
}

static void trial(struct trial *t)
{
    size_t bytes = axis_size(t, "bytes");
    void *src = filled_buffer(t, axis(t, "src"), bytes), *dst = empty_buffer(t, "device", bytes);
    cudaStream_t legacy = make_stream(t, "legacy"), own = make_stream(t, "perthread");
    cudaEvent_t event = make_event(t, cudaEventDisableTiming);

    hold(t, legacy);
    TRY(cudaLaunchHostFunc(legacy, write_fresh, src));
    if (axis_is(t, "link", "event")) {
        TRY(cudaEventRecord(event, legacy));
        TRY(cudaStreamWaitEvent(own, event, 0));
    }
    TRY(cudaMemcpy(dst, src, bytes, cudaMemcpyHostToDevice));
    observe_word(t, read_word(t, dst));
}

const struct probe_case this_case = {
    .question = "With per-thread default streams, does a cudaMemcpy upload wait for the legacy stream?",
    .api = "cudaMemcpy",
    .axes = {"link=none,event", "src=pinned,pageable", "bytes=4096,65536,2097152"},
    .flags = RACY,
    .trial = trial,
};
