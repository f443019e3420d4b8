/* The cells of memcpy/async, answered the way that other suites do it: launch a kernel that lasts 100 ms, make
 * the call, and ask the streams what has finished. One trial each. Reads cell ids, one a line.
 * An argument gives the kernel another length, in microseconds. */
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorName(status));
        exit(1);
    }
}

__global__ void delay(unsigned long long length_ns)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < length_ns);
}

/* Streams and buffers are made once, which favours this method. */
static cudaStream_t stream_for(const std::string &role, const std::string &kind)
{
    static std::map<std::string, cudaStream_t> made;
    cudaStream_t &stream = made[role + kind];
    if (kind == "legacy" || kind == "perthread")
        return kind == "legacy" ? cudaStreamLegacy : cudaStreamPerThread;
    if (!stream)
        check(
            cudaStreamCreateWithFlags(&stream, kind == "blocking" ? cudaStreamDefault : cudaStreamNonBlocking));
    return stream;
}

static void *buffer_for(const std::string &role, const std::string &kind, size_t bytes)
{
    static std::map<std::string, void *> made;
    void *&memory = made[role + kind + std::to_string(bytes)];
    if (!memory && kind == "pageable")
        memory = calloc(1, bytes);
    if (!memory)
        check(kind == "device"   ? cudaMalloc(&memory, bytes)
              : kind == "pinned" ? cudaMallocHost(&memory, bytes)
                                 : cudaMallocManaged(&memory, bytes));
    return memory;
}

int main(int count, char **arguments)
{
    unsigned long long length_ns = 1000 * strtoull(count > 1 ? arguments[1] : "100000", NULL, 10);
    char held[32], stream[32], src[32], dst[32];
    size_t bytes = 0;
    cudaEvent_t delayed;
    check(cudaEventCreate(&delayed));
    while (scanf(" memcpy/async:held=%31[^,],stream=%31[^,],src=%31[^,],dst=%31[^,],bytes=%zu", held, stream,
                 src, dst, &bytes) == 5) {
        cudaStream_t first = stream_for("held", held),
                     second = stream == std::string("same") ? first : stream_for("call", stream);
        void *from = buffer_for("src", src, bytes), *to = buffer_for("dst", dst, bytes);

        delay<<<1, 1, 0, first>>>(length_ns);
        check(cudaEventRecord(delayed, first));
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, second));
        bool blocked = cudaEventQuery(delayed) == cudaSuccess;
        check(cudaStreamSynchronize(second));
        puts(blocked ? "blocks" : cudaEventQuery(delayed) == cudaSuccess ? "queues" : "overlaps");
        check(cudaDeviceSynchronize());
    }
    return 0;
}
