/* The pointer mode decides whether alpha and beta may be changed or go out of scope once the call has returned,
 * and whether a captured graph sees later values. */
#include "probe.h"

#include <cublas_v2.h>

enum { ONE = 0x3f800000 };

static void trial(struct trial *t)
{
    static cublasHandle_t handle;
    if (!handle)
        TRY(cublasCreate(&handle));
    bool on_device = axis_is(t, "mem", "device"), captured = axis_is(t, "launch", "graph");
    float *alpha = (float *)filled_buffer(t, axis(t, "mem"), sizeof(float));
    float *changed_by_gate = on_device ? alpha : NULL;
    float *beta = (float *)empty_buffer(t, axis(t, "mem"), sizeof(float));
    float *x = (float *)empty_buffer(t, "device", sizeof(float)),
          *y = (float *)empty_buffer(t, "device", sizeof(float));
    cudaStream_t stream = held_stream(t);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    TRY(launch_fill(stream, x, sizeof(float), ONE));
    TRY(cublasSetStream(handle, stream));
    TRY(cublasSetPointerMode(handle, on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));

    if (captured)
        TRY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    else
        hold_writing(t, stream, changed_by_gate);
    /* This comes to y = alpha. */
    TRY(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, alpha, x, 1, x, 1, beta, y, 1));
    if (!on_device)
        poke(alpha, FRESH);
    if (captured) {
        TRY(cudaStreamEndCapture(stream, &graph));
        TRY(cudaGraphInstantiateWithFlags(&replay, graph, 0));
        hold_writing(t, stream, changed_by_gate);
        TRY(cudaGraphLaunch(replay, stream));
        TRY(cudaGraphExecDestroy(replay));
        TRY(cudaGraphDestroy(graph));
    }
    unsigned used = read_word(t, y);
    observe(t, used == FILLED ? "at-call" : used == FRESH ? "at-run" : "garbled");
}

const struct probe_case this_case = {
    .question = "Does cuBLAS read alpha during the call, or when its kernel runs?",
    .api = "cublasSgemm",
    .axes = {"mem=pageable,pinned,device", "launch=stream,graph"},
    .trial = trial,
};
