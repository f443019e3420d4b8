/* `diff` as the gate of a driver upgrade, and `show` on reports that prove nothing. */
#include "command.h"

#define OLD "'" SOURCE_FOLDER "/reports/h100-driver580.json' "
#define NEW_DRIVER "'" SOURCE_FOLDER "/reports/h100-driver595.json' "
#define FAULT "hostfn/after-fault:api=cudaLaunchHostFunc"

static const char *saved(const char *name, const char *content)
{
    const char *path = scratch(name);
    ck_assert(file_write(path, content));
    return format("'%s' ", path);
}

/* `head` is JSON that adds to the report's fields. */
static const char *made_up(const char *name, const char *head, const char *lines)
{
    struct report *report = report_of(lines);
    json_object_update(report->head, json_loads(format("{%s}", head), 0, NULL));
    return saved(name, report_text(report));
}

static struct ran upgrade(const char *options)
{
    return command(REAL, format("diff " OLD NEW_DRIVER "%s", options));
}

static const char *accepting(const char *entry)
{
    return format("--known %s",
                  saved("known.json", format("{\"known\": [{%s, \"reason\": \"mine\"}]}", entry)));
}

START_TEST(a_gate_counts_what_it_is_told_to)
{
    struct ran ran = upgrade("--guarantees-only");
    assert_ran(ran, 1, FAULT ": not-called → called");
    assert_lacks(ran.output, "limit/streams");
    assert_ran(
        upgrade(format("--guarantees-only %s", accepting("\"cells\": \"hostfn/*|memcpy/batch-legacy\""))), 0,
        "accepted by your known");
    assert_ran(upgrade(format("--only hostfn %s", accepting("\"cells\": \"hostfn\", \"outcome\": \"called\""))),
               0, "accepted by your known");
    assert_ran(upgrade("--only limit/streams --only memset"), 1, "limit/streams:held=nonblocking");
    assert_ran(upgrade("--only memset"), 0, "a guarantee");
    assert_ran(upgrade(format("--only-from %s",
                              saved("mine.txt", "\xef\xbb\xbf# ours\r\nmemset \r\n\r\n limit/streams\r\n"))),
               1, "1 cell that counts changed");
    ran =
        upgrade(format("--only limit/streams %s", accepting("\"cells\": \"limit/streams:held=nonblocking\"")));
    assert_ran(ran, 0, "accepted by your known");
    assert_lacks(ran.output, "now pass");
    assert_ran(upgrade(format("--only limit/streams %s",
                              accepting("\"cells\": \"limit/streams\", \"outcome\": \"1\""))),
               1, "Changed observations");
    assert_ran(upgrade("--only memcpi"), 2, "names no area or case");
    assert_ran(upgrade("--only memcpy/sync:held!=Legacy"), 2, "never");
    assert_ran(upgrade(format("--only-from %s", saved("mine.txt", "# none\n"))), 2, "names no cell");
}
END_TEST

START_TEST(a_newly_broken_guarantee_counts_whatever_came_before)
{
    const char *const before[] = {"blocks pass", "none skip", "none error", "blocks deviates"};
    for (size_t i = 0; i < COUNT(before); i++)
        assert_ran(command(REAL, format("diff --guarantees-only %s%s",
                                        made_up("a.json", "", format("a/b %s", before[i])),
                                        made_up("b.json", "", "a/b stale known"))),
                   1, "Guarantees newly broken");
    const char *skipped = saved("b.json", replace_all(content_of(SOURCE_FOLDER "/reports/h100-driver580.json"),
                                                      "\"verdict\":\"pass\"", "\"verdict\":\"skip\""));
    assert_ran(command(REAL, format("diff --guarantees-only " OLD "%s", skipped)), 1, "No longer measured");
}
END_TEST

START_TEST(comparing_nothing_is_no_pass)
{
    const char *one = made_up("one.json", "", "a/b blocks pass"),
               *other = made_up("other.json", "", "a/c blocks pass"),
               *skips = made_up("skips.json", "", "a/b none skip"),
               *cut = made_up("cut.json", "\"complete\": false, \"interrupted\": true", "a/b blocks pass");
    assert_ran(command(REAL, format("diff --common %s%s", one, other)), 77, "Nothing was compared");
    assert_ran(command(REAL, format("diff %s%s", skips, skips)), 77, "Nothing was compared");
    assert_ran(command(REAL, format("diff --common %s%s", one, cut)), 1, "did not finish");
    assert_ran(command(REAL, format("diff --only a/b --only memcpy %s%s", one, one)), 77, "Not compared");
    assert_ran(command(REAL, format("show %s", skips)), 77, "Nothing was measured");
    assert_ran(command(REAL, format("show %s%s", one, skips)), 1, "Nothing was measured: skips.json");
}
END_TEST

static const char *node(const char *side, int number, int gpu, const char *cell)
{
    /* The files' names say nothing. */
    return made_up(format("%s/%s-%d.json", side, side, 2 * number + gpu),
                   format("\"label\": \"n%d\", \"device\": %d", number, gpu), cell);
}

START_TEST(folders_are_compared_machine_by_machine)
{
    const char *before = folder_of(scratch("before/before-8.json")),
               *after = folder_of(scratch("after/nodes.txt"));
    const char *line = format("diff '%s' '%s'", before, after);
    for (int i = 2; i < 8; i++) {
        node("before", i / 2, i % 2, "a/b 34 observed");
        node("after", i / 2, i % 2, i == 3 || i == 6 ? "a/b 56 observed" : "a/b 34 observed");
    }
    struct ran ran = command(REAL, line);
    assert_ran(ran, 1, "2 machines: n1 GPU 1 and n3 GPU 0\n");
    assert_has(ran.output, "4 machines: n1 GPU 0, n2 GPU 0");
    assert_ran(command(REAL, format("%s --guarantees-only", line)), 0, "No cell that counts changed");
    node("before", 4, 0, "a/b 34 observed");
    saved("after/nodes.txt", "\xef\xbb\xbfn1 \r\nn4\nn5\n");
    assert_ran(command(REAL, format("%s --guarantees-only", line)), 1, "Missing after: n4 GPU 0 and n5\n");
    assert_ran(command(REAL, format("%s --json", line)), 1, "\"missing_after\"");
    assert_ran(command(REAL, format("diff '%s' " OLD, before)), 2, "two reports or two folders");
}
END_TEST

START_TEST(no_report_in_a_folder_is_passed_over)
{
    const char *line = format("show '%s'", folder_of(scratch("run/n3.json.gz")));
    made_up("run/n1.json", "\"label\": \"n1\"", "a/b blocks pass");
    made_up("run/N3.JSON", "\"label\": \"n3\"", "a/b blocks pass");
    saved("run/nodes.txt", "\xef\xbb\xbfn1  \r\nn3\t\r\n");
    saved("run/n2.txt", "pasted");
    struct ran ran = command(REAL, line);
    assert_ran(ran, 0, "All behave alike (2)");
    assert_has(ran.output, "n2.txt: not read");
    saved("run/n3.json.gz", "\x1f\x8b\x08");
    assert_ran(command(REAL, line), 2, "n3.json.gz: it is compressed");
}
END_TEST

START_TEST(an_answer_claims_no_more_than_the_text_gives)
{
    assert_ran(command(REAL, "cite --text " FAULT), 0, "But a guarantee is broken on");
    assert_ran(
        command(REAL, "cite --text memcpy/async:held=blocking,stream=same,src=pageable,dst=device,bytes=4096"),
        0, "CUDA guarantees the order of the write, but not of the read.");
    assert_ran(
        command(REAL, "cite --text memcpy/async:held=blocking,stream=same,src=device,dst=device,bytes=4096"), 0,
        "CUDA guarantees the order.");
    assert_ran(command(REAL, "cite --text memset/sync:api=cudaMemset,held=legacy,mem=managed"), 0,
               "but breaks no guarantee");
}
END_TEST

TESTS(a_gate_counts_what_it_is_told_to, a_newly_broken_guarantee_counts_whatever_came_before,
      comparing_nothing_is_no_pass, folders_are_compared_machine_by_machine,
      no_report_in_a_folder_is_passed_over, an_answer_claims_no_more_than_the_text_gives)
