/* The guide exempts a module with a __managed__ variable from lazy loading, which need not mean each of its
 * kernels. The EAGER cell and lazy/loaded are the controls. */
#include "probe.h"
#include "probe/loaded.h"

#include <cuda.h>

__managed__ unsigned managed_variable;
__device__ unsigned variable;

KERNEL void untouched_kernel()
{
    managed_variable = variable;
}

static void trial(struct trial *t)
{
    NEED_ATTRIBUTE(t, cudaDevAttrManagedMemory);
    if (axis_is(t, "api", "cuFuncIsLoaded")) {
        observe(t, is_loaded(t, "untouched_kernel") ? "loaded" : "unloaded");
        return;
    }
    void *address = NULL;
    hold(t, held_stream(t));
    TRY(cudaGetSymbolAddress(&address, (const void *)&variable));
    observe_return(t);
}

const struct probe_case this_case = {
    .question = "Does the first use of a module with a managed variable wait, and are its kernels loaded?",
    .axes = {"CUDA_MODULE_LOADING=LAZY,EAGER", "api=cudaGetSymbolAddress,cuFuncIsLoaded"},
    .omit = {"CUDA_MODULE_LOADING=EAGER,api=cuFuncIsLoaded"},
    .fresh = "api=cudaGetSymbolAddress",
    .hold_ms = 20,
    .toolkit = 12040,
    .trial = trial,
};
