/* Preloading a kernel without running it, or loading eagerly, keeps its first launch from synchronizing. */
#include "probe.h"
#include "probe/loaded.h"

#include <cuda.h>

KERNEL void untouched_kernel()
{
}
KERNEL void preloaded_kernel()
{
}

static void trial(struct trial *t)
{
    struct cudaFuncAttributes attributes;
    bool preload = axis_is(t, "api", "cudaFuncGetAttributes");
    if (preload)
        TRY(cudaFuncGetAttributes(&attributes, (const void *)preloaded_kernel));
    observe(t, is_loaded(t, preload ? "preloaded_kernel" : "untouched_kernel") ? "loaded" : "unloaded");
}

const struct probe_case this_case = {
    .question = "Does cudaFuncGetAttributes, or CUDA_MODULE_LOADING=EAGER, load a kernel that has never run?",
    .axes = {"CUDA_MODULE_LOADING=LAZY,EAGER", "api=cuFuncIsLoaded,cudaFuncGetAttributes"},
    .toolkit = 12040,
    .trial = trial,
};
