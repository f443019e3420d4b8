/* `waitsfor explore` on the simulator, which knows nothing of the model. */
#include "command.h"

static struct ran explore(const char *options)
{
    return command(REAL, format("explore --simulate --out '%s' %s", scratch("explored"), options));
}

START_TEST(the_simulator_keeps_every_order_that_the_model_guarantees)
{
    struct ran ran = explore("--random --seed 7 --count 200");
    assert_ran(ran, 0, "No guarantee was broken");
    assert_has(ran.output, "200 sequences tested");
    assert_has(ran.output, "SIMULATED");
    assert_ran(explore("--count 0"), 2, "--count");
}
END_TEST

START_TEST(orders_that_a_crowded_gpu_could_hide_are_not_counted)
{
    struct ran ran =
        command(REAL, format("WAITSFOR_SIMULATOR=crowded explore --simulate --random --count 12 --out '%s'",
                             scratch("explored")));
    assert_ran(ran, 0, "Other work had the GPU during");
    assert_ran(command(REAL, format("WAITSFOR_SIMULATOR=crowded run --simulate "
                                    "explore/sequences:sequences=random,shape=other --out '%s'",
                                    scratch("crowded.json"))),
               1, "1 inconclusive");
}
END_TEST

/* A hold that free work misses would be missed by forbidden work too. With the usual holds, two in three are.
 */
START_TEST(holds_outlast_the_wait_for_a_time_slice)
{
    struct ran ran = command(
        REAL, format("WAITSFOR_SIMULATOR=sliced explore --simulate --random --count 100 --json --out '%s'",
                     scratch("explored")));
    assert_ran(ran, 0, "\"waits\": ");
    ck_assert_int_lt(strtol(strstr(ran.output, "\"waits\": ") + strlen("\"waits\": "), NULL, 10), 25);
}
END_TEST

TESTS(the_simulator_keeps_every_order_that_the_model_guarantees, holds_outlast_the_wait_for_a_time_slice,
      orders_that_a_crowded_gpu_could_hide_are_not_counted)
