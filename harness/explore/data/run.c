/* Nothing is computed between a program's calls: the GPU must stay behind the host, or no order is tested. */
#include "harness/explore/data/run.h"
#include "harness/explore/data/graphs.h"
#include "harness/explore/data/kernels.h"
#include "harness/explore/data/memory.h"

#include <uv.h>

enum { TIMINGS = 20, LONGEST_ROUND_TRIP_NS = 2000000 };

struct runner {
    struct trial *trial;
    struct memory_store *store;
    uint64_t round_trip_ns;
};

/* The other thread's part. A thread's body gets only the trial.
 *
 * A thread lives on after its last call, until the GPU is idle. On drivers 580 and 590, one that ends with work
 * in its per-thread stream can hang for ever if the process has a memory pool. */
static struct {
    struct bindings *bindings;
    size_t first;
    struct called refused;
    size_t started;
    uv_sem_t is_done, may_end;
} other;

struct runner *runner_new(struct trial *t)
{
    struct runner *runner = NEW(struct runner);
    if (uv_sem_init(&other.is_done, 0) || uv_sem_init(&other.may_end, 0))
        trial_end(t, REPLY_ERROR, "cannot make a semaphore");
    own_calls_begin();
    *runner = (struct runner){t, store_new(t), LONGEST_ROUND_TRIP_NS};
    for (int i = 0; i < TIMINGS; i++) {
        uint64_t start = wall_ns();
        TRY(launch(move_kernel, 1, 1, cudaStreamLegacy, (struct job){0}));
        TRY(cudaStreamSynchronize(cudaStreamLegacy));
        uint64_t taken = wall_ns() - start;
        runner->round_trip_ns = taken < runner->round_trip_ns ? taken : runner->round_trip_ns;
    }
    own_calls_end();
    return runner;
}

static struct called make_step(struct bindings *bindings, size_t index)
{
    const struct op *op = &bindings->program->ops.at[index];
    struct called called =
        is_updated_at(bindings->program, index) ? update_graph(bindings, index) : (struct called){0};
    struct operands with = operands_for(bindings, index);
    if (op->call == HOST_ACCESS)
        run_host_work(with.host_work);
    if (!called.status)
        called = (bindings->program->per_thread ? make_call_per_thread : make_call)(op, &with);
    if (op->call == FREE_ASYNC || (op->call == ALLOCATE_ASYNC && called.status))
        *with.block = NULL;
    if (op->ends_event && !called.status) {
        called = CALL(cudaEventDestroy, with.event);
        bindings->events[op->handle] = NULL;
    }
    return called;
}

static void run_other_thread(struct trial *t)
{
    const struct sequence *program = other.bindings->program;
    (void)t;
    for (size_t i = other.first; program->ops.at[i].thread && !other.refused.status; i = end_of(program, i) + 1)
        other.refused = make_step(other.bindings, i);
    uv_sem_post(&other.is_done);
    uv_sem_wait(&other.may_end);
}

static void end_threads(struct trial *t)
{
    for (; other.started; other.started--)
        uv_sem_post(&other.may_end);
    join_threads(t);
}

static struct called make_calls(struct trial *t, struct bindings *bindings)
{
    const struct sequence *program = bindings->program;
    struct called called = other.refused = (struct called){0};
    bool is_running = false;
    for (size_t i = 0; i < program->ops.count && !called.status; i = end_of(program, i) + 1) {
        const struct op *op = &program->ops.at[i];
        if (op->call == START_THREAD) {
            other.bindings = bindings;
            other.first = i + 1;
            start_thread(t, run_other_thread);
            other.started++;
            is_running = true;
        } else if (op->call == JOIN_THREAD) {
            uv_sem_wait(&other.is_done);
            is_running = false;
            called = other.refused;
        } else if (!op->thread) {
            called = make_step(bindings, i);
        }
    }
    if (is_running)
        uv_sem_wait(&other.is_done);
    return called;
}

/* Stream by stream first, so that a fault of cudaDeviceSynchronize is blamed only where a program counts on it.
 */
static struct called wait_until_idle(const struct bindings *bindings)
{
    for (size_t i = 0; i < bindings->program->streams.count; i++)
        if (bindings->streams[i])
            cudaStreamSynchronize(bindings->streams[i]);
    cudaStreamSynchronize(cudaStreamLegacy);
    cudaGetLastError();
    return CALL(cudaDeviceSynchronize, );
}

struct run_result run_program(struct runner *runner, const struct sequence *program, uint64_t times)
{
    struct bindings bindings = bindings_for(program, runner->round_trip_ns, times);
    own_calls_begin();
    struct run_result result = {bind_buffers(runner->store, &bindings)};
    if (!result.refused.status)
        result.refused = wait_until_idle(&bindings);
    own_calls_end();
    if (!result.refused.status)
        result.refused = bind_handles(&bindings);
    if (!result.refused.status)
        result.refused = bind_graphs(&bindings);
    if (!result.refused.status)
        result.refused = make_calls(runner->trial, &bindings);
    own_calls_begin();
    struct called own = wait_until_idle(&bindings);
    end_threads(runner->trial);
    result.is_wrong =
        !result.refused.status && !own.status && find_wrong_byte(runner->store, &bindings, &result.wrong, &own);
    result.is_fatal = own.status;
    result.refused = result.refused.status ? result.refused : own;
    unbind(&bindings);
    own_calls_end();
    return result;
}
