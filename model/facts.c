#include "model/facts.h"

#include <string.h>

#define ONE(bit) (1U << (bit))
#define ON_DEVICE (ONE(DEVICE) | ONE(POOL))
#define LOCKED (ONE(PINNED) | ONE(REGISTERED))
#define ON_HOST (LOCKED | ONE(PAGEABLE))
#define KIB INT64_C(1024)
#define MIB (1024 * KIB)

/* A driver sends a smaller upload another way. */
#define LEAST_LARGE (32 * KIB)
#define YIELDING (ONE(BLOCKING) | ONE(PER_THREAD))

/* clang-format off */
#define WAIT_IN_STREAM "None is needed if the host must have that work. If only a stream must, use `cudaStreamWaitEvent`."
#define KEEP_THE_HANDLE "Keep the handle and use it again, or destroy it when the GPU is idle."
#define UNSET_THE_VARIABLE "Run without `CUDA_LAUNCH_BLOCKING=1`."
#define USE_ASYNC "If the host need not wait, use `{call}Async` in a stream{pinned}, and then check again for races."
#define UPLOAD_SYNCS "memcpy.h2d-pageable.syncs-stream", NULL, "cudaMemcpy waits for its stream before it uploads from pageable memory", ONE(COPY), ONE(PAGEABLE), ON_DEVICE, .cure = USE_ASYNC, .shown_by = "memcpy/sync"
#define SYNC_MEMOPS_WAITS .cure = USE_ASYNC, .shown_by = "memcpy/sync-memops", .effect = WAITS_FOR_WORK, "memcpy.sync-memops.pointer", NULL, "on memory with SYNC_MEMOPS, a copy or memset without Async is done when it returns"

const struct fact facts[] = {
    [ITSELF] = {ORDERS},
    [PROGRAM_ORDER] = {ORDERS, .says = "the host runs its statements in order"},
    [CALL_FIRST] = {ORDERS, .says = "work cannot start before the host has asked for it"},
    [SAME_STREAM] = {ORDERS, "stream.fifo", .says = "a stream runs its operations in order"},
    [LEGACY_WAITS] = {ORDERS, "legacy.waits-for-blocking", .says = "the legacy stream waits for blocking streams"},
    [WAITS_FOR_LEGACY] = {ORDERS, "legacy.blocking-wait-for-it", .says = "a blocking stream waits for the legacy stream"},
    [PER_THREAD_AND_LEGACY] = {ORDERS, "ptds.syncs-with-legacy", .says = "the per-thread stream and the legacy stream wait for each other"},
    [EVENT_WAIT] = {ORDERS, "event.wait.orders-later-work", .says = "the stream waits for the event's latest record"},
    [STREAM_SYNC] = {ORDERS, "stream.sync.waits", .says = "cudaStreamSynchronize waits for its stream", .cure = WAIT_IN_STREAM, .shown_by = "stream/synchronize"},
    [STREAM_SYNC_OF_EVENT] = {ORDERS, "stream.sync.covers-event-tasks", .says = "a stream is not finished until a record or wait in it has had its turn", .cure = WAIT_IN_STREAM},
    [STREAM_QUERY] = {ORDERS, "stream.query.reports-state", .says = "cudaStreamQuery succeeds only when its stream is finished"},
    [LEGACY_SYNC] = {ORDERS, "legacy.sync-query-cover-blocking", .says = "waiting for the legacy stream takes in the blocking streams", .cure = WAIT_IN_STREAM},
    [EVENT_SYNC] = {ORDERS, "event.sync.waits", .says = "the host waits for the event's latest record", .cure = WAIT_IN_STREAM, .shown_by = "event/recording"},
    [EVENT_QUERY] = {ORDERS, "event.query.reports-state", .says = "cudaEventQuery succeeds only when the event's latest record is complete"},
    [GRAPH_STARTS] = {ORDERS, "graph.launch.after-stream-work", .says = "a graph starts in its launch's turn"},
    [GRAPH_EDGE] = {ORDERS, "graph.edge.full-dependency", .says = "a graph keeps the order in which it was captured"},
    [GRAPH_ENDS] = {ORDERS, "graph.launch.before-later-work", .says = "a graph's launch ends when all its nodes have"},
    [SAME_GRAPH] = {ORDERS, "graph.launch.same-exec-serialized", .says = "launches of one executable graph run one after another"},
    [UPLOAD_WAITS] = {ORDERS, "graph.upload.ordered", .says = "a graph's upload follows its earlier launches and uploads"},
    [THREAD_JOIN] = {ORDERS, .says = "a join waits for its thread"},

    [FIRST_LAUNCH] = {SEEN_TO_WAIT, .says = "a kernel's first launch loads its code, and that waits for every stream", .cure = "Launch each kernel once while the GPU is idle, or run with `CUDA_MODULE_LOADING=EAGER`.", .shown_by = "lazy/first-use:CUDA_MODULE_LOADING=unset,preloaded=nothing"},
    [FULL_QUEUE] = {SEEN_TO_WAIT, .says = "a stream's queue has room for about 1,024 operations, and it is full", .cure = "None is needed for speed, since the GPU is busy. To free the host, launch a graph in place of many small calls.", .shown_by = "limit/queue-depth"},

    {TAKES_TURN, "memcpy.uses-default-stream", NULL, "a copy or memset with no stream goes into the default stream", ONE(COPY) | ONE(FILL)},
    {TAKES_TURN, "memcpy-async.stream-ordered", NULL, "a copy takes its turn in its stream", ONE(COPY_ASYNC)},
    {TAKES_TURN, "hostfn.after-earlier-work", NULL, "a host function takes its turn in its stream", ONE(HOST_FUNCTION)},
    {TAKES_TURN, "pool.alloc.same-stream-usable", NULL, "an allocation takes its turn in its stream", ONE(ALLOCATE_ASYNC)},
    {TAKES_TURN, "pool.free.stream-ordered", NULL, "cudaFreeAsync takes its turn in its stream", ONE(FREE_ASYNC)},
    {TAKES_TURN, "managed.prefetch.stream-ordered", NULL, "a prefetch takes its turn in its stream", ONE(PREFETCH)},
    {TAKES_TURN, "managed.attach.stream-ordered", NULL, "cudaStreamAttachMemAsync takes its turn in its stream", ONE(ATTACH)},
    {TAKES_TURN, "graph.upload.ordered", NULL, "a graph's upload takes its turn in its stream", ONE(GRAPH_UPLOAD)},
    {TAKES_TURN, "event.record.snapshot", NULL, "an event stands for what its stream held when it was recorded", ONE(RECORD)},

    {WAITS_FOR_WORK, "cublas.host-result.blocks", NULL, "in host pointer mode, cuBLAS returns only when the result is there", ONE(KERNEL_LAUNCH), .library = LIBRARY_RESULT, .cure = "If the host need not have the result yet, keep it in device memory with `CUBLAS_POINTER_MODE_DEVICE`, and then check again for races."},
    {WAITS_FOR_DEVICE, "cublas.destroy.syncs-device", NULL, "cublasDestroy waits for every stream", ONE(SYNC_DEVICE), .library = LIBRARY_CALL, .cure = KEEP_THE_HANDLE},
    {WAITS_FOR_DEVICE, "device.sync.all-streams", NULL, "cudaDeviceSynchronize waits for every stream", ONE(SYNC_DEVICE), .cure = "If the host needs only one stream's work, call `cudaStreamSynchronize` on that.", .shown_by = "stream/device-synchronize"},
    {WAITS_FOR_WORK, "memcpy.d2h-pageable.blocks", NULL, "cudaMemcpy returns when its download is done", ONE(COPY), ON_DEVICE, ONE(PAGEABLE), .cure = USE_ASYNC, .shown_by = "memcpy/sync"},
    {WAITS_FOR_WORK, "memcpy.d2h-pinned.blocks", NULL, "cudaMemcpy returns when its download is done", ONE(COPY), ON_DEVICE, LOCKED, .cure = USE_ASYNC, .shown_by = "memcpy/sync"},
    {WAITS_FOR_WORK, "memcpy.h2d-pinned.blocks", NULL, "cudaMemcpy returns when its upload from pinned memory is done", ONE(COPY), LOCKED, ON_DEVICE, .cure = USE_ASYNC, .shown_by = "memcpy/sync"},
    {WAITS_FOR_WORK, "memcpy.h2h.blocks", NULL, "a copy between host buffers is done when it returns", ONE(COPY), ON_HOST, ON_HOST, .cure = USE_ASYNC, .shown_by = "memcpy/sync"},
    {WAITS_FOR_WORK, "memcpy-async.h2h.blocks", NULL, "a copy between host buffers is done when it returns, even with Async", ONE(COPY_ASYNC), ON_HOST, ON_HOST, .cure = "Copy between host buffers in a host function, with `memcpy`.", .shown_by = "memcpy/async"},
    {WAITS_FOR_WORK, "memset.pinned.blocks", NULL, "cudaMemset on pinned memory is done when it returns", ONE(FILL), 0, LOCKED, .cure = USE_ASYNC, .shown_by = "memset/sync"},
    {WAITS_FOR_WORK, "memcpy.sync-memops.context", NULL, "in a context with SYNC_MEMOPS, a copy or memset without Async is done when it returns", ONE(COPY) | ONE(FILL), .sync_memops = ON_CONTEXT, .cure = USE_ASYNC, .shown_by = "memcpy/sync-memops:flag=context"},
    {SYNC_MEMOPS_WAITS, ONE(COPY), .sync_memops = ON_SOURCE},
    {SYNC_MEMOPS_WAITS, ONE(FILL), .sync_memops = ON_DESTINATION},
    {SYNC_MEMOPS_WAITS, ONE(COPY), 0, ~ONE(POOL), .sync_memops = ON_DESTINATION},
    {SYNC_MEMOPS_WAITS, ONE(COPY), ~ON_DEVICE, ONE(POOL), .sync_memops = ON_DESTINATION},
    {SYNC_MEMOPS_WAITS, ONE(COPY), ON_DEVICE, ONE(POOL), .sync_memops = ON_DESTINATION, .bug = POOL_NOT_SYNCHRONOUS},
    {WAITS_FOR_WORK, "env.launch-blocking.kernel-waits", NULL, "with CUDA_LAUNCH_BLOCKING=1 a launch returns when its kernel has ended", ONE(KERNEL_LAUNCH), .launch_blocking = true, .cure = UNSET_THE_VARIABLE, .shown_by = "launch/blocking"},
    {WAITS_FOR_TURN, UPLOAD_SYNCS, .streams = ~YIELDING},
    {WAITS_FOR_STREAM, UPLOAD_SYNCS, .streams = YIELDING},
    {HAS_READ, "memcpy.h2d-pageable.source-reusable", NULL, "cudaMemcpy has read a pageable source when it returns", ONE(COPY), ONE(PAGEABLE), ON_DEVICE},

    {MAY_READ_EARLY, NULL, "memcpy/source:api=cudaMemcpyAsync,writer=earlier-in-stream,src=pageable,bytes=4", "cudaMemcpyAsync reads a pageable source at the call, not at its turn in the stream", ONE(COPY_ASYNC), ONE(PAGEABLE)},
    {HAS_READ, NULL, "memcpy/source:api=cudaMemcpyAsync,writer=after-return,src=pageable,bytes=4", "cudaMemcpyAsync has read a pageable source when it returns", ONE(COPY_ASYNC), ONE(PAGEABLE)},
    {WAITS_FOR_WORK, NULL, "memcpy/sizes:api=cudaMemcpyAsync,src=device,dst=pageable,bytes=4", "cudaMemcpyAsync into pageable memory returns only when the copy is done", ONE(COPY_ASYNC), 0, ONE(PAGEABLE), .cure = PIN_THE_BUFFER},
    {WAITS_FOR_TURN, NULL, "memcpy/sizes:api=cudaMemcpyAsync,src=pageable,dst=device,bytes=4194304", "cudaMemcpyAsync of 4 MiB or more from pageable memory waits for its stream", ONE(COPY_ASYNC), ONE(PAGEABLE), .least_bytes = 4 * MIB, .most_bytes = ENDLESS / 2, .cure = PIN_THE_BUFFER},
    {MAY_WAIT_FOR_TURN, NULL, "memcpy/blocking-size:src=pageable,dst=device", "cudaMemcpyAsync from pageable memory waits for its stream at 4 MiB, and not at 2 MiB", ONE(COPY_ASYNC), ONE(PAGEABLE), .least_bytes = 2 * MIB + 1, .cure = PIN_THE_BUFFER, .timed = "*Memcpy*Async"},
    {WAITS_FOR_WORK, NULL, "memcpy/sync:held=blocking,src=managed,dst=device,bytes=4096", "cudaMemcpy from managed memory returns when the copy is done", ONE(COPY), ONE(MANAGED), .cure = USE_ASYNC},
    {WAITS_FOR_WORK, NULL, "memcpy/sync:held=blocking,src=device,dst=managed,bytes=4096", "cudaMemcpy to managed memory returns when the copy is done", ONE(COPY), 0, ONE(MANAGED), .cure = USE_ASYNC},
    {WAITS_FOR_WORK, NULL, "memset/sync:api=cudaMemset,held=legacy,mem=managed", "cudaMemset on managed memory returns when it is done", ONE(FILL), 0, ONE(MANAGED), .cure = USE_ASYNC},
    {WAITS_FOR_WORK, NULL, "graph/launch:held=blocking,stream=same,node=pageable-copy,launch=second", "a graph that copies to pageable memory blocks at its launch", ONE(GRAPH_END), 0, ONE(PAGEABLE), .cure = "Give the graph's copies memory from `cudaMallocHost`.", .timed = "*GraphLaunch"},
    {WAITS_FOR_DEVICE, NULL, "cufft/plan:api=cufftPlan1d,points=1024,watch=host", "cufftPlan1d waits for the work of every stream", ONE(FREE), .named = "cufftPlan1d", .cure = "Make plans, and seed and first use generators, before the GPU is busy."},
    {WAITS_FOR_DEVICE, NULL, "cufft/plan:api=cufftDestroy,points=1024,watch=host", "cufftDestroy waits for the work of every stream", ONE(FREE), .named = "cufftDestroy", .cure = KEEP_THE_HANDLE},
    {WAITS_FOR_DEVICE, NULL, "curand/generator:api=curandGenerateUniform,generator=xorwow,watch=host", "a generator's first draw, and its first after a new seed, wait for the work of every stream", ONE(FREE), .named = "curandGenerate*", .cure = "Make plans, and seed and first use generators, before the GPU is busy."},
    {WAITS_FOR_DEVICE, NULL, "curand/generator:api=curandDestroyGenerator,generator=xorwow,watch=host", "curandDestroyGenerator waits for the work of every stream", ONE(FREE), .named = "curandDestroyGenerator", .cure = KEEP_THE_HANDLE},
    {WAITS_FOR_DEVICE, NULL, "nccl/communicator:api=ncclCommDestroy,watch=host", "ncclCommDestroy waits for the work of every stream", ONE(FREE), .named = "ncclCommDestroy", .cure = KEEP_THE_HANDLE},
    {WAITS_FOR_DEVICE, NULL, "implicit/free:api=cudaFree,mem=device,held=nonblocking,bytes=4096", "cudaFree waits for the work of every stream", ONE(FREE), 0, ONE(DEVICE) | ONE(MANAGED), .cure = "Allocate with `cudaMallocAsync` and free with `cudaFreeAsync`, or free when the GPU is idle."},
    {WAITS_FOR_DEVICE, NULL, "implicit/free:api=cudaFreeHost,mem=pinned,held=nonblocking,bytes=4096", "cudaFreeHost waits for the work of every stream", ONE(FREE), 0, ONE(PINNED), .cure = "Keep the memory and use it again, or free it when the GPU is idle."},
    {WAITS_FOR_DEVICE, NULL, "implicit/free:api=cudaHostUnregister,mem=registered,held=nonblocking,bytes=4096", "cudaHostUnregister waits for the work of every stream", ONE(FREE), 0, ONE(REGISTERED), .cure = "Keep the memory and use it again, or free it when the GPU is idle."},
    {WAITS_FOR_DEVICE, NULL, "implicit/reset:held=nonblocking", "cudaDeviceReset waits for the work of every stream", ONE(RESET), .cure = "None is needed at the end of a program."},
    {WAITS_FOR_DEVICE, NULL, "launch/blocking:CUDA_LAUNCH_BLOCKING=1,api=cudaLaunchKernel,copy=none,gate=host,stream=nonblocking", "with CUDA_LAUNCH_BLOCKING=1 a launch waits for every stream", ONE(KERNEL_LAUNCH), .launch_blocking = true, .cure = UNSET_THE_VARIABLE},
    {WAITS_FOR_DEVICE, NULL, "launch/blocking:CUDA_LAUNCH_BLOCKING=1,api=cudaGraphLaunch,copy=none,gate=host,stream=nonblocking", "with CUDA_LAUNCH_BLOCKING=1 a graph's launch waits for every stream", ONE(GRAPH_END), .launch_blocking = true, .cure = UNSET_THE_VARIABLE},
    {WAITS_FOR_DEVICE, NULL, "launch/blocking:CUDA_LAUNCH_BLOCKING=1,api=cudaLaunchHostFunc,copy=none,gate=kernel,stream=nonblocking", "with CUDA_LAUNCH_BLOCKING=1 a host function's launch waits for every stream", ONE(HOST_FUNCTION), .launch_blocking = true, .cure = UNSET_THE_VARIABLE},
    {WAITS_FOR_DEVICE, NULL, "launch/blocking:CUDA_LAUNCH_BLOCKING=1,api=cudaMemcpyAsync,copy=within-device,gate=host,stream=nonblocking", "with CUDA_LAUNCH_BLOCKING=1 a copy within the device waits for every stream", ONE(COPY_ASYNC), ON_DEVICE, ON_DEVICE, .launch_blocking = true, .cure = UNSET_THE_VARIABLE},

    {SEEN_TO_WAIT, .says = "this launch waited for every stream, as one does that makes the kernels' stack grow", .cure = "Set the stack's size at the start, with `cudaDeviceSetLimit`.", .shown_by = "limit/stack:stack=usual", .timed = "*Launch*Kernel*"},
    {SEEN_TO_WAIT, .says = "loading or unloading code waits for every stream", .cure = "Load and unload while the GPU is idle.", .shown_by = "lazy/module", .timed = "*Module*|*Library*|*Func*|*Kernel*|*Occupancy*"},
    {SEEN_TO_WAIT, .says = "every few dozen new streams, making one waits for all the others", .cure = "Make the streams at the start, and use them again.", .shown_by = "limit/streams", .timed = "*StreamCreate*"},
    {SEEN_TO_WAIT, .says = "a larger stack waits for every stream", .cure = "Set limits at the start.", .shown_by = "limit/set:limit=stack,value=larger", .timed = "*SetLimit"},
    {SEEN_TO_WAIT, .says = "freeing a CUDA array waits for every stream", .cure = "Keep the array and use it again, or free it when the GPU is idle.", .shown_by = "implicit/arrays", .timed = "*FreeArray|*ArrayDestroy"},
    {SEEN_TO_WAIT, .says = "destroying a graph that can be launched from the device waits for every stream", .cure = "Destroy it when the GPU is idle.", .shown_by = "graph/management:api=cudaGraphExecDestroy", .timed = "*GraphExecDestroy"},

    {READ_SKIPS_LEGACY, .calls = ONE(COPY_ASYNC), LOCKED, ON_DEVICE, .most_bytes = LEAST_LARGE - 1, .not_pitched = true, .bug = SMALL_UPLOAD},
    {READ_SKIPS_LEGACY, .calls = ONE(COPY), LOCKED, ON_DEVICE, .most_bytes = LEAST_LARGE - 1, .not_pitched = true, .streams = ONE(PER_THREAD), .bug = SMALL_UPLOAD},
    {READ_SKIPS_LEGACY, .calls = ONE(COPY), ONE(PAGEABLE), ON_DEVICE, .streams = ONE(PER_THREAD), .bug = STAGED_EARLY},
    {COPY_SKIPS_LEGACY, .calls = ONE(COPY_ASYNC), LOCKED, ON_DEVICE, .uneven_batch = true, .bug = UNEVEN_BATCH},
    {SYNC_SKIPS_LEGACY, .calls = ONE(WAIT_EVENT) | ONE(ALLOCATE_ASYNC), .streams = YIELDING, .bug = SYNC_AFTER_EVENT},
    {SYNC_SKIPS_LEGACY, .calls = ONE(RECORD), .streams = YIELDING, .events = ONE(UNTIMED), .bug = SYNC_AFTER_EVENT},
    {END_SKIPS_LEGACY, .calls = ONE(ALLOCATE_ASYNC), .streams = YIELDING | ONE(LEGACY), .bug = POOL_NO_BARRIER},
};

const struct bug_facts bugs[BUGS] = {
    [NO_BUG] = {"other"},
    [SMALL_UPLOAD] = {"small-upload", "memcpy/chain:api=cudaMemcpyAsync,held=blocking,stream=legacy,link=none,mem=pinned,bytes=4096",
        "cudaMemcpyAsync of less than 32 KiB from pinned memory reads its source at the call, when only the legacy stream's order holds it back"},
    [SYNC_AFTER_EVENT] = {"sync-after-event", "stream/sync-after-event:api=cudaStreamSynchronize,stream=blocking,queued=untimed-record",
        "a synchronize or query of a blocking stream overlooks a wait, or the record of an untimed event, that only the legacy stream holds up"},
    [POOL_NO_BARRIER] = {"pool-no-barrier", "pool/legacy-barrier:api=cudaMallocAsync,held=blocking,between=legacy",
        "cudaMallocAsync takes no part in the legacy stream's order, so it does not hold one blocking stream behind another"},
    [POOL_NOT_SYNCHRONOUS] = {"pool-not-synchronous", "memcpy/sync-memops:flag=on-dst,api=cudaMemcpy,src=device,dst=pool",
        "cudaMemcpy from the device into pool memory returns early, though that memory has SYNC_MEMOPS"},
    [UNEVEN_BATCH] = {"uneven-batch", "memcpy/batch-legacy:link=none,src=pinned,dst=device,bytes=1024,beside=65536",
        "on drivers 590 and 595, part of a batch that has both small and large uploads runs at once, when only the legacy stream's order holds it back"},
    [STAGED_EARLY] = {"staged-early", "memcpy/upload-per-thread:link=none,src=pageable,bytes=4096",
        "with per-thread default streams, cudaMemcpy reads a pageable source at the call, when only the legacy stream's order holds it back"},
};
/* clang-format on */

const size_t fact_count = COUNT(facts);
_Static_assert(COUNT(facts) <= MOST_FACTS, "an edge names its fact in a byte");
_Static_assert(JOIN_THREAD < 32, "a mask has a bit for each call that can be an operation");

static bool is_among(unsigned mask, unsigned value)
{
    return !mask || mask & ONE(value);
}

/* Its smallest copy gives its `bytes`. */
static bool is_uneven_batch(const struct sequence *sequence, const struct op *op)
{
    for (uint32_t i = 0; op->form == AS_BATCH && op->bytes < LEAST_LARGE && i < op->access_count; i++) {
        const struct access *access = &sequence->accesses.at[op->first_access + i];
        if (access->end - access->start >= LEAST_LARGE)
            return true;
    }
    return false;
}

static bool applies(const struct fact *fact, const struct sequence *sequence, const struct op *op)
{
    return !op->is_node && !op->launch_line && !is_empty(op) &&
           (!fact->sync_memops || fact->sync_memops & op->sync_memops) && is_among(fact->from, op->from) &&
           is_among(fact->to, op->to) && op->bytes >= fact->least_bytes &&
           (!fact->most_bytes || op->bytes <= fact->most_bytes) &&
           (!fact->launch_blocking || sequence->launch_blocking) && !(fact->not_pitched && op->pitched) &&
           (!fact->uneven_batch || is_uneven_batch(sequence, op)) &&
           (!fact->library || fact->library == op->library) &&
           (!fact->named || (op->library && glob_matches(fact->named, strlen(fact->named), op->name))) &&
           (!fact->streams || fact->streams & ONE(sequence->streams.at[op->stream].kind)) &&
           (!fact->events || fact->events & ONE(sequence->events.at[op->handle].kind));
}

/* The indexes of the rows about a kind of call, and then a 0. */
static const uint8_t *rows_about(enum call call)
{
    static uint8_t rows[CALLS][COUNT(facts)];
    static bool is_listed[CALLS];
    for (size_t i = FIRST_CALL_FACT, count = 0; !is_listed[call] && i < COUNT(facts); i++)
        if (facts[i].calls & ONE(call))
            rows[call][count++] = (uint8_t)i;
    is_listed[call] = true;
    return rows[call];
}

void facts_about(const struct sequence *sequence, const struct op *op, struct fact_set *set)
{
    memset(set->first, 0, sizeof set->first);
    set->count = 0;
    for (const uint8_t *row = rows_about(op->call); *row; row++) {
        const struct fact *fact = &facts[*row];
        if (!applies(fact, sequence, op))
            continue;
        set->all[set->count++] = *row;
        set->first[fact->effect] = set->first[fact->effect] ? set->first[fact->effect] : fact;
    }
}

const struct fact *fact_for(enum effect effect, const struct sequence *sequence, const struct op *op)
{
    for (const uint8_t *row = rows_about(op->call); *row; row++)
        if (facts[*row].effect == effect && applies(&facts[*row], sequence, op))
            return &facts[*row];
    return NULL;
}

bool holds_host(const struct fact *fact)
{
    return fact->effect == WAITS_FOR_WORK || fact->effect == WAITS_FOR_TURN ||
           fact->effect == WAITS_FOR_STREAM || fact->effect == WAITS_FOR_DEVICE;
}
