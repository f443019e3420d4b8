/* Signals, full disks and the GPU's locks. Linux only. */
#include "command.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The hanging cell keeps the run going after the case before it has been saved. */
static struct ran stopped(const char *path, int signal)
{
    return command_signalled(
        FIXTURE,
        format("WAITSFOR_PATIENCE=10 run --simulate --jobs 1 good/order bad:how=hang --out '%s'", path),
        "good/order", signal);
}

START_TEST(a_stopped_run_keeps_its_cases_and_leaves_no_process)
{
    const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    const char *path = scratch("report.json"), *previous = scratch("report.json.previous");
    ck_assert(file_write(path, "an earlier report"));
    /* Orphans become our children, so the wait below ends only when all of them have. */
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    for (size_t i = 0; i < COUNT(signals); i++) {
        ck_assert_int_eq(stopped(path, signals[i]).status, signals[i] == SIGKILL ? -SIGKILL : 1);
        while (wait(NULL) > 0) {
        }
        const struct report *report = report_read(path);
        ck_assert(report && report_is(report, "interrupted") && !report_is(report, "complete"));
        ck_assert_uint_eq(report->results.count, 4);
        ck_assert_str_eq(content_of(previous), "an earlier report");
    }
    assert_ran(command(FIXTURE, format("show '%s'", path)), 1, "Incomplete: report.json");
}
END_TEST

START_TEST(a_full_disk_leaves_the_earlier_file)
{
    const char *path = scratch("report.json"), *previous = scratch("report.json.previous");
    ck_assert(file_write(path, "an earlier report"));
    assert_ran(command(FIXTURE, "run --simulate --quick --out /dev/full"), 2, "no space left");
    /* Too small for the report itself; then for the check before the run as well. The limit is the command's
       alone, since Check keeps its own messages in a file. */
    const int limits[] = {1200, 900};
    for (size_t i = 0; i < COUNT(limits); i++) {
        const char *line = format("-f%d '%s' run --simulate --quick --out '%s'", limits[i], FIXTURE, path);
        assert_ran(command("prlimit", line), 2, "cannot write");
        ck_assert_str_eq(content_of(previous), "an earlier report");
        ck_assert_uint_eq(folder_files(folder_of(path), ".tmp").count, 0);
    }
}
END_TEST

START_TEST(a_run_waits_its_turn_on_the_gpu)
{
    const char *const suffixes[] = {"", "-driver"};
    for (size_t i = 0; i < COUNT(suffixes); i++) {
        const char *lock = scratch(format("waitsfor-%032d%s.lock", 0, suffixes[i]));
        const char *line = format("'WAITSFOR_LOCK_DIR=%s' run --simulate --quick --out '%s'", folder_of(lock),
                                  scratch("report.json"));
        int file = open(lock, O_CREAT | O_RDONLY | O_CLOEXEC, 0644);
        ck_assert_int_eq(flock(file, LOCK_EX), 0);
        assert_ran(command_signalled(FIXTURE, line, "Waiting for another run", SIGINT), 1,
                   format("this GPU: process %d (command-stoppin) of user", getpid()));
        close(file);
        assert_ran(command(FIXTURE, line), 0, "4 pass");
    }
}
END_TEST

/* The wrapper stretches a worker's first four waits, so that together they outlast the notice's five seconds.
 */
START_TEST(short_waits_are_not_blamed_on_another_run)
{
    const char *slow = scratch("slow");
    ck_assert(file_write(slow, "\"$@\" | while IFS= read -r line; do\n"
                               "    [ \"$line\" != '@waitsfor L' ] || [ $((waits += 1)) -gt 4 ] || sleep 1.5\n"
                               "    printf '%s\\n' \"$line\"\n"
                               "done\n"));
    struct ran ran = simulate("", format("good/order --wrap \"sh '%s'\"", slow));
    assert_ran(ran, 0, "4 pass");
    assert_lacks(ran.output, "another run");
}
END_TEST

START_TEST(a_case_has_the_locks_that_its_flags_ask_for)
{
    const char *folder = format("'WAITSFOR_LOCK_DIR=%s'", folder_of(scratch("lock")));
    assert_ran(simulate(folder, "locks --jobs 1"), 0, "4 observed");
    ck_assert_str_eq(simulated_cells(), "process=shared,lock=turn taken observed\n"
                                        "process=shared,lock=driver taken observed\n"
                                        "process=fresh,lock=turn free observed\n"
                                        "process=fresh,lock=driver taken observed\n");
}
END_TEST

START_TEST(only_a_driver_bound_case_waits_for_another_context_to_be_made)
{
    const char *lock = scratch(format("waitsfor-%032d-driver.lock", 0));
    const char *line =
        format("'WAITSFOR_LOCK_DIR=%s' run --simulate --out '%s'", folder_of(lock), scratch("report.json"));
    int file = open(lock, O_CREAT | O_RDONLY | O_CLOEXEC, 0644);
    ck_assert_int_eq(flock(file, LOCK_SH), 0);
    assert_ran(command(FIXTURE, format("%s good/order", line)), 0, "4 pass");
    assert_ran(command_signalled(FIXTURE, format("%s locks --jobs 1", line), "Waiting for another run", SIGINT),
               1, "Nothing was measured");
    close(file);
}
END_TEST

START_TEST(a_driver_that_is_not_loaded_is_an_error)
{
    const char *library = scratch("driver/libcuda.so.1");
    ck_assert(file_write(library, ""));
    assert_ran(simulate("", format("--quick --driver '%s'", folder_of(library))), 1, "not the one in");
    assert_ran(simulate("", "--quick --wrap '/usr/bin/env A=1'"), 0, "under env");
}
END_TEST

TESTS(a_stopped_run_keeps_its_cases_and_leaves_no_process, a_full_disk_leaves_the_earlier_file,
      a_run_waits_its_turn_on_the_gpu, short_waits_are_not_blamed_on_another_run,
      a_case_has_the_locks_that_its_flags_ask_for,
      only_a_driver_bound_case_waits_for_another_context_to_be_made, a_driver_that_is_not_loaded_is_an_error)
