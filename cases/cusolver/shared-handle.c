/* The manual has a program set the handle's stream before each call, and does not say what scratch memory a
 * handle keeps. `each` is what each stream has of its own, and the factors are compared with those of a single
 * stream. */
#include "probe.h"

#include <cusolverDn.h>

enum { N = 256, CALLS = 4, FLOATS = N * N * CALLS, SIZE = sizeof(float) * FLOATS };

static void trial(struct trial *t)
{
    static cusolverDnHandle_t handles[2];
    float *input = (float *)empty_buffer(t, "pinned", SIZE), *a = (float *)empty_buffer(t, "device", SIZE);
    float *factors[] = {(float *)empty_buffer(t, "pinned", SIZE), (float *)empty_buffer(t, "pinned", SIZE)};
    cudaStream_t streams[] = {make_stream(t, "blocking"), make_stream(t, "blocking")};
    float *work[2], *second[2];
    int *info[2], lu = 0, qr = 0;
    bool right = true;
    /* Each matrix is different, and has a heavy diagonal, so that rounding cannot change a pivot. */
    for (int i = 0; i < FLOATS; i++)
        input[i] = i % N == i / N % N ? (float)N : (float)(i % 1009) / 1009;
    for (int side = 0; side < 2; side++) {
        if (!handles[side])
            TRY(cusolverDnCreate(&handles[side]));
        TRY(cusolverDnSgetrf_bufferSize(handles[side], N, N, a, N, &lu));
        TRY(cusolverDnSgeqrf_bufferSize(handles[side], N, N, a, N, &qr));
        work[side] = (float *)empty_buffer(t, "device", sizeof(float) * (size_t)(lu + qr));
        second[side] = (float *)empty_buffer(t, "device", sizeof(float) * N);
        info[side] = (int *)empty_buffer(t, "device", sizeof(int));
    }

    for (int together = 0; together < 2; together++) {
        TRY(cudaMemcpy(a, input, SIZE, cudaMemcpyDefault));
        /* Both streams wait for the legacy stream, and so start together. */
        if (together)
            hold(t, cudaStreamLegacy);
        for (size_t i = 0; i < CALLS; i++) {
            size_t side = together ? i % 2 : 0;
            cusolverDnHandle_t handle = handles[axis_is(t, "each", "handle") ? side : 0];
            float *matrix = a + i * N * N;
            TRY(cusolverDnSetStream(handle, streams[side]));
            if (axis_is(t, "api", "cusolverDnSgetrf"))
                TRY(cusolverDnSgetrf(handle, N, N, matrix, N, work[side], (int *)second[side], info[side]));
            else
                TRY(cusolverDnSgeqrf(handle, N, N, matrix, N, second[side], work[side], qr, info[side]));
        }
        if (together)
            open_gate(t);
        TRY(cudaMemcpy(factors[together], a, SIZE, cudaMemcpyDefault));
    }
    for (int i = 0; i < FLOATS; i++)
        right &= factors[1][i] > factors[0][i] - 0.01F && factors[1][i] < factors[0][i] + 0.01F;
    observe(t, right ? "right" : "wrong");
}

const struct probe_case this_case = {
    .question = "Can two streams use one cuSOLVER handle at the same time?",
    .axes = {"api=cusolverDnSgetrf,cusolverDnSgeqrf", "each=workspace,handle"},
    .race = "wrong",
    .trial = trial,
};
