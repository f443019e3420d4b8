/* A green context is a part of the primary context, yet has a default stream of its own. `green` is its stream:
 * that default one, a blocking one made while it is current, or the non-blocking one of cuGreenCtxStreamCreate.
 * `gate` is the context that is busy, and a kernel follows in the other. */
#include "probe.h"
#include "probe/green.h"

#include <cuda.h>

static void trial(struct trial *t)
{
    need_launches_that_return(t);
    if (!green)
        make_green_context();
    bool green_first = axis_is(t, "gate", "green");
    cudaStream_t outside = make_stream(t, axis(t, "primary"));
    defer(t, make_current, primary);
    TRY(cuCtxSetCurrent(green));
    cudaStream_t inside = axis_is(t, "green", "nonblocking") ? green_stream : make_stream(t, axis(t, "green"));

    TRY(cuCtxSetCurrent(green_first ? green : primary));
    hold(t, green_first ? inside : outside);
    TRY(cuCtxSetCurrent(green_first ? primary : green));
    TRY(launch_mark(t, green_first ? outside : inside));
    TRY(cuCtxSetCurrent(primary));
    observe_mark(t);
}

const struct probe_case this_case = {
    .question = "Do a green context's streams and the primary context's default stream wait for each other?",
    .api = "cuGreenCtxStreamCreate",
    .axes = {"gate=primary,green", "primary=legacy,blocking", "green=legacy,blocking,nonblocking"},
    .omit = {"primary=blocking,green!=legacy"},
    .toolkit = 12050,
    .trial = trial,
};
