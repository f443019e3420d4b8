/* By default a waiting thread busy-waits and shows as 100% CPU usage on one core. The cures are
 * cudaDeviceScheduleBlockingSync for the device, or cudaEventBlockingSync for one event. */
#include "probe.h"

static void restore(void *flags)
{
    cudaSetDeviceFlags((unsigned)(uintptr_t)flags);
}

/* Then a spinning thread would look as if it slept. */
static bool cores_are_scarce(void)
{
    uint64_t wall = wall_ns(), cpu = cpu_ns();
    while (wall_ns() - wall < 20000000) {
    }
    return cpu_ns() - cpu < (wall_ns() - wall) / 3;
}

static void trial(struct trial *t)
{
    unsigned flags = 0, word = 0;
    TRY(cudaGetDeviceFlags(&flags));
    defer(t, restore, (void *)(uintptr_t)(flags & cudaDeviceScheduleMask));
    TRY(cudaSetDeviceFlags(axis_is(t, "schedule", "spin")       ? cudaDeviceScheduleSpin
                           : axis_is(t, "schedule", "yield")    ? cudaDeviceScheduleYield
                           : axis_is(t, "schedule", "blocking") ? cudaDeviceScheduleBlockingSync
                                                                : cudaDeviceScheduleAuto));
    void *src = filled_buffer(t, "device", 4);
    cudaEvent_t event = make_event(t, axis_is(t, "event", "blocking") ? cudaEventBlockingSync : 0);
    cudaStream_t stream = make_stream(t, "blocking");

    hold(t, stream);
    TRY(cudaEventRecord(event, stream));
    bool held = keep_holding(t);
    uint64_t wall = wall_ns(), cpu = cpu_ns();
    TRY(axis_is(t, "api", "cudaDeviceSynchronize")   ? cudaDeviceSynchronize()
        : axis_is(t, "api", "cudaStreamSynchronize") ? cudaStreamSynchronize(stream)
        : axis_is(t, "api", "cudaEventSynchronize")  ? cudaEventSynchronize(event)
                                                     : cudaMemcpy(&word, src, 4, cudaMemcpyDeviceToHost));
    cpu = cpu_ns() - cpu;
    wall = wall_ns() - wall;
    /* In between may be a spinner that lost its core, or a sleeper charged one tick of a coarse clock. */
    bool sleeps = cpu < wall / 10;
    bool spins = cpu > wall / 5 * 4 || cpu > 16000000;
    if (held && (sleeps == spins || wall < 10000000))
        give_up(t, "the thread's CPU time shows neither spinning nor sleeping");
    if (held && sleeps && cores_are_scarce())
        give_up(t, "even a spinning thread gets little CPU time here");
    observe(t, sleeps ? "sleeps" : "spins");
}

const struct probe_case this_case = {
    .question = "Does a host thread spin or sleep while it waits for the GPU?",
    .axes = {"api=cudaDeviceSynchronize,cudaStreamSynchronize,cudaEventSynchronize,cudaMemcpy",
             "schedule=auto,spin,yield,blocking", "event=default,blocking"},
    .omit = {"api!=cudaEventSynchronize,event=blocking", "api!=cudaStreamSynchronize,schedule=yield",
             "api!=cudaStreamSynchronize,schedule=spin,event=default",
             "api=cudaDeviceSynchronize,schedule=auto", "schedule=blocking,event=blocking"},
    .hold_ms = 20,
    .trial = trial,
};
