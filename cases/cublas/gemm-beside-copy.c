/* A matrix multiplication was reported to overlap a download but not an upload from pinned memory. The copy is
 * under way, or held back by a host function: a first call might wait for a gate kernel instead. */
#include "probe.h"

#include <cublas_v2.h>

enum { N = 1000, ONE = 0x3f800000 };

static void trial(struct trial *t)
{
    static cublasHandle_t handle;
    if (!handle)
        TRY(cublasCreate(&handle));
    bool running = axis_is(t, "state", "running"), upload = axis_is(t, "copy", "upload");
    if (running)
        need_launches_that_return(t);
    size_t matrix = sizeof(float) * N * N, bytes = running ? 134217728 : matrix;
    void *src = filled_buffer(t, upload ? "pinned" : "device", bytes);
    void *dst = empty_buffer(t, upload ? "device" : "pinned", bytes);
    float *a = (float *)empty_buffer(t, "device", matrix), *c = (float *)empty_buffer(t, "device", matrix);
    void *product = empty_buffer(t, "pinned", sizeof(float));
    cudaStream_t copying = held_stream(t), computing = make_stream(t, "nonblocking");
    cudaEvent_t copied = make_event(t, cudaEventDefault), computed = make_event(t, cudaEventDefault);
    cudaEvent_t ready = make_event(t, cudaEventDefault);
    float alpha = 1, beta = 0, lead = 0, room = 0;
    TRY(cublasSetStream(handle, computing));
    TRY(launch_fill(computing, a, matrix, ONE));
    TRY(cudaDeviceSynchronize());

    if (!running) {
        start_hold(t);
        TRY(cudaLaunchHostFunc(copying, host_gate, t));
        await_gate(t, copying);
    }
    TRY(cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDefault, copying));
    TRY(cudaEventRecord(copied, copying));
    /* Queried so that Windows submits the copy. */
    cudaStreamQuery(copying);
    if (running)
        TRY(cudaEventRecord(ready, computing));
    TRY(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &alpha, a, N, a, N, &beta, c, N));
    TRY(launch_copy(computing, product, c + N * N - 1, sizeof(float)));
    if (!running) {
        observe_arrival(t, product, sizeof(float));
        return;
    }
    TRY(cudaEventRecord(computed, computing));
    cudaStreamQuery(computing);
    if (cudaEventQuery(copied) == cudaSuccess)
        give_up(t, "the copy was over before the multiplication had been issued");
    TRY(cudaDeviceSynchronize());
    TRY(cudaEventElapsedTime(&lead, computed, copied));
    TRY(cudaEventElapsedTime(&room, ready, copied));
    if (lead <= 0 && room <= 0)
        give_up(t, "the GPU reached the multiplication only after the copy");
    observe(t, !peek(product) ? "lost" : lead > 0 ? "overlaps" : "queues");
}

const struct probe_case this_case = {
    .question = "Does cublasSgemm wait for an upload or a download in another stream?",
    .api = "cublasSgemm",
    .axes = {"copy=upload,download", "state=held,running", "call=first,warm"},
    .omit = {"state=running,call=first"},
    .fresh = "call=first",
    .hold_ms = 10,
    .flags = QUICK | LEAVES_GPU_FREE,
    .trial = trial,
};
