/* Code that knows nothing of green contexts synchronizes the primary one. `gate` is the context that is
 * busy, in a non-blocking stream, and the call is made with the other one current. */
#include "probe.h"
#include "probe/green.h"

#include <cuda.h>

static void trial(struct trial *t)
{
    need_launches_that_return(t);
    if (!green)
        make_green_context();
    bool green_first = axis_is(t, "gate", "green");
    cudaStream_t stream = green_first ? green_stream : held_stream(t);
    defer(t, make_current, primary);

    TRY(cuCtxSetCurrent(green_first ? green : primary));
    hold(t, stream);
    TRY(cuCtxSetCurrent(green_first ? primary : green));
    if (axis_is(t, "api", "cuCtxSynchronize"))
        TRY(cuCtxSynchronize());
    else if (axis_is(t, "api", "cudaDeviceSynchronize"))
        TRY(cudaDeviceSynchronize());
    else
        TRY(cudaStreamSynchronize(cudaStreamLegacy));
    observe_return(t);
    TRY(cudaStreamSynchronize(stream));
    TRY(cuCtxSetCurrent(primary));
}

const struct probe_case this_case = {
    .question =
        "Does synchronizing the primary context wait for a green context's kernels, and the other way round?",
    .axes = {"api=cuCtxSynchronize,cudaDeviceSynchronize,cudaStreamSynchronize", "gate=green,primary"},
    .toolkit = 12050,
    .trial = trial,
};
