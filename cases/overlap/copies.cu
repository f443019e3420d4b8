/* Transfers in two streams run concurrently only if each gets a copy engine. A watcher kernel looks for a
 * moment when both destinations are partly written; the gate makes all three start together. */
#include "probe.h"

enum { COPY_BYTES = 32 << 20, EARLY = COPY_BYTES / 16, LATE = COPY_BYTES - EARLY };
enum { FIRST_ALONE = 1, SECOND_ALONE = 2, BOTH = 4, LOOKED_AWAY = 8 };

__global__ void watch(const char *first, const char *second, unsigned *seen)
{
    unsigned long long last = device_ns(), deadline = last + 400000000;
    for (bool ended = false; !ended && last < deadline;) {
        bool first_began = peek(first + EARLY), second_began = peek(second + EARLY);
        __threadfence_system();
        bool first_ended = peek(first + LATE), second_ended = peek(second + LATE);
        bool first_runs = first_began && !first_ended, second_runs = second_began && !second_ended;
        *seen |= first_runs && second_runs ? BOTH : first_runs ? FIRST_ALONE : second_runs ? SECOND_ALONE : 0;
        ended = first_ended && second_ended;
        /* Another process had the GPU, and the moment may have passed meanwhile. */
        unsigned long long now = device_ns();
        *seen |= now - last > 200000 ? LOOKED_AWAY : 0;
        last = now;
    }
}

static void trial(struct trial *t)
{
    need_launches_that_return(t);
    char *src[2], *dst[2];
    cudaStream_t streams[2], held = held_stream(t);
    for (int i = 0; i < 2; i++) {
        bool upload = axis_is(t, i ? "second" : "first", "upload");
        src[i] = (char *)filled_buffer(t, upload ? "pinned" : "device", COPY_BYTES);
        dst[i] = (char *)empty_buffer(t, upload ? "device" : "pinned", COPY_BYTES);
        streams[i] = make_stream(t, "nonblocking");
    }
    unsigned *seen = (unsigned *)empty_buffer(t, "device", 4);
    cudaEvent_t opened = make_event(t, cudaEventDisableTiming);

    hold(t, held);
    TRY(cudaEventRecord(opened, held));
    watch<<<1, 1, 0, held>>>(dst[0], dst[1], seen);
    TRY(cudaGetLastError());
    for (int i = 0; i < 2; i++) {
        TRY(cudaStreamWaitEvent(streams[i], opened, 0));
        TRY(cudaMemcpyAsync(dst[i], src[i], COPY_BYTES, cudaMemcpyDefault, streams[i]));
    }
    still_held(t);
    open_gate(t);
    unsigned found = read_word(t, seen);
    if (!(found & BOTH) && found != (FIRST_ALONE | SECOND_ALONE))
        give_up(t, "the watcher missed a copy");
    observe(t, found & BOTH ? "overlaps" : "queues");
}

const struct probe_case this_case = {
    .question = "Does an upload overlap a download? Do two copies in the same direction overlap?",
    .api = "cudaMemcpyAsync",
    .axes = {"first=upload,download", "second=upload,download"},
    .omit = {"first=download,second=upload"},
    .flags = QUICK | RACY,
    .trial = trial,
};
