/* Runs on a loaded machine, and what scripts/soak makes of them. */
#include "command.h"

#include <sys/stat.h>

START_TEST(a_wait_is_proved_on_a_core_that_is_always_busy)
{
    const char *crowd = scratch("crowd");
    ck_assert(file_write(crowd, "taskset -pc \"$(taskset -pc $$ | grep -oE '[0-9]+$')\" $$ >/dev/null\n"
                                "while kill -0 $$; do :; done >/dev/null 2>&1 &\n"
                                "exec \"$@\"\n"));
    const char *cell = "hostfn/holds-up:api=cudaLaunchHostFunc,work=kernel,stream=same";
    assert_ran(command(REAL, format("run --simulate %s --wrap \"sh '%s'\" --out '%s'", cell, crowd,
                                    scratch("simulated.json"))),
               0, "1 pass");
}
END_TEST

/* The script is given a command whose every run is of good/order, on a platform that the simulator plays. */
static struct ran soak_on(const char *platform)
{
    const char *stand_in = scratch("baseline");
    ck_assert(file_write(stand_in, "#!/bin/sh\n"
                                   "for out; do :; done\n"
                                   "[ \"$1\" != run ] || set -- run --simulate good/order --out \"$out\"\n"
                                   "exec '" FIXTURE "' \"$@\"\n"));
    ck_assert_int_eq(chmod(stand_in, 0700), 0);
    return command(SOURCE_FOLDER "/scripts/soak",
                   format("WAITSFOR_SIMULATOR=%s 'WAITSFOR=%s' '%s' '%s' soak one-core", platform, stand_in,
                          folder_of(stand_in), simulated_path()));
}

START_TEST(only_a_conclusive_change_is_red_and_every_kind_still_runs)
{
    assert_ran(simulate("", "good/order"), 0, "4 pass");
    assert_ran(soak_on(""), 0, "== one-core");
    assert_ran(soak_on("incoherent"), 0, "== one-core");
    assert_ran(soak_on("serial"), 1, "== one-core");
}
END_TEST

TESTS(a_wait_is_proved_on_a_core_that_is_always_busy, only_a_conclusive_change_is_red_and_every_kind_still_runs)
