/* The manual has a program set the handle's stream before each call, and does not say what scratch memory a
 * handle keeps. Every call adds up its own number of ones, so that mixed-up partial sums show. `each` is what
 * each stream has of its own. */
#include "probe.h"

#include <cusparse.h>

enum { N = 262144, ROWS = 1024, CALLS = 16, ONE = 0x3f800000 };

static void multiply(struct trial *t, cusparseHandle_t handle, int n, int *offsets, int *columns, float *ones,
                     float *sum, void *buffer)
{
    const float one = 1, zero = 0;
    size_t bytes = 0;
    cusparseSpMatDescr_t row = NULL;
    cusparseDnVecDescr_t x = NULL, y = NULL;
    offsets[1] = n;
    TRY(cusparseCreateCsr(&row, 1, n, n, offsets, columns, ones, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    TRY(cusparseCreateDnVec(&x, n, ones, CUDA_R_32F));
    TRY(cusparseCreateDnVec(&y, 1, sum, CUDA_R_32F));
    TRY(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, row, x, &zero, y, CUDA_R_32F,
                                CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    need(t, bytes <= N, "a cusparseSpMV that asks for at most 256 KiB");
    TRY(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, row, x, &zero, y, CUDA_R_32F,
                     CUSPARSE_SPMV_ALG_DEFAULT, buffer));
    TRY(cusparseDestroyDnVec(y));
    TRY(cusparseDestroyDnVec(x));
    TRY(cusparseDestroySpMat(row));
}

static void trial(struct trial *t)
{
    static cusparseHandle_t handles[2];
    bool counting = axis_is(t, "api", "cusparseSnnz"), right = true;
    float *ones = (float *)empty_buffer(t, "device", N * sizeof(float));
    int *columns = (int *)empty_buffer(t, "pinned", N * sizeof(int));
    int(*offsets)[4] = (int(*)[4])empty_buffer(t, "pinned", CALLS * sizeof *offsets);
    void *buffers[] = {empty_buffer(t, "device", N), empty_buffer(t, "device", N)};
    cudaStream_t streams[] = {make_stream(t, "blocking"), make_stream(t, "blocking")};
    void *sums[CALLS];
    cusparseMatDescr_t general = NULL;
    for (int i = 0; i < N; i++)
        columns[i] = i;
    for (int i = 0; i < CALLS; i++)
        sums[i] = empty_buffer(t, "device", sizeof(float));
    for (int side = 0; side < 2; side++) {
        if (!handles[side])
            TRY(cusparseCreate(&handles[side]));
        TRY(cusparseSetPointerMode(handles[side],
                                   counting ? CUSPARSE_POINTER_MODE_DEVICE : CUSPARSE_POINTER_MODE_HOST));
    }
    TRY(cusparseCreateMatDescr(&general));
    TRY(launch_fill(cudaStreamLegacy, ones, N * sizeof(float), ONE));

    /* Both streams wait for the legacy stream, and so start together. */
    hold(t, cudaStreamLegacy);
    for (int i = 0; i < CALLS; i++) {
        cusparseHandle_t handle = handles[axis_is(t, "each", "handle") ? i % 2 : 0];
        TRY(cusparseSetStream(handle, streams[i % 2]));
        if (counting)
            TRY(cusparseSnnz(handle, CUSPARSE_DIRECTION_ROW, ROWS, N / ROWS - i, general, ones, ROWS,
                             (int *)buffers[i % 2], (int *)sums[i]));
        else
            multiply(t, handle, N - i * ROWS, offsets[i], columns, ones, (float *)sums[i], buffers[i % 2]);
    }
    open_gate(t);
    for (int i = 0; i < CALLS; i++) {
        unsigned word = read_word(t, sums[i]);
        float sum = 0;
        memcpy(&sum, &word, sizeof sum);
        right &= (counting ? (float)word : sum) == (float)(N - i * ROWS);
    }
    observe(t, right ? "right" : "wrong");
    TRY(cusparseDestroyMatDescr(general));
}

const struct probe_case this_case = {
    .question = "Can two streams use one cuSPARSE handle at the same time?",
    .axes = {"api=cusparseSpMV,cusparseSnnz", "each=buffer,handle"},
    .race = "wrong",
    .trial = trial,
};
