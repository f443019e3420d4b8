/* How the findings in a running program are told: their stacks, their causes, and what comes first. */
#include "recorded.h"

static struct ran play(const char *options, const char *scene)
{
    return command(REAL, format(STAND_IN " check %s -- " REPORT_SCENES " %s", options, scene));
}

static const char *place(const char *word)
{
    return format("report_scenes.c:%d", line_marked_in("report_scenes.c", word));
}

static const json_t *finding_in(struct ran ran, size_t index)
{
    return json_array_get(json_object_get(json_in(ran), "findings"), index);
}

static size_t times_in(const char *text, const char *part)
{
    return split(replace_all(text, part, "\1"), '\1').count - 1;
}

START_TEST(a_race_at_one_line_has_both_stacks_and_is_named_where_they_part)
{
    const json_t *race = finding_in(play("--races --json", "two_callers"), 0);
    const char *const callers[] = {"one-caller", "other-caller"};
    ck_assert_str_eq(string_at(race, "accept", ""), format("race %s %s", place("helper"), place("helper")));
    ck_assert_str_eq(
        string_at(race, "cure", ""),
        format("Record an event in `stream1` after `%s`, and make `stream2` wait for it before `%s`.",
               place(callers[0]), place(callers[1])));
    for (size_t i = 0; i < COUNT(callers); i++) {
        const json_t *stack = json_object_get(json_array_get(json_object_get(race, "sites"), i), "stack");
        struct list functions = {0};
        for (size_t j = 0; j < json_array_size(stack); j++)
            list_add(&functions, string_at(json_array_get(stack, j), "function", "?"));
        ck_assert_str_eq(join(functions, " "), "call_from_cublas helper two_callers main");
        ck_assert_str_eq(string_at(json_array_get(stack, 2), "name", ""), place(callers[i]));
    }
    struct ran ran = play("--races --markdown", "two_callers");
    assert_ran(ran, 1, "both by way of");
    ck_assert_uint_eq(times_in(ran.output, "  #0 libcublas_stand_in.so+0x"), 2);
    assert_has(ran.output, format("%s in two_callers\n  #3 ", place(callers[1])));
}
END_TEST

START_TEST(a_cure_inside_a_library_is_not_asked_of_the_user)
{
    assert_has(string_at(finding_in(play("--races --json", "inside_library"), 0), "cure", ""),
               "only that library can do so");
}
END_TEST

START_TEST(one_missing_wait_is_one_race_whose_cure_covers_it_all)
{
    struct ran ran = play("--races --json", "one_join");
    const json_t *race = finding_in(ran, 0);
    assert_ran(ran, 1, "Found 1 race.");
    ck_assert_uint_eq(json_array_size(json_object_get(race, "also")), 2);
    assert_has(string_at(race, "cure", ""), format("after `%s`, and make `stream2` wait for it before `%s`",
                                                   place("last-write"), place("first-read")));
    ran = play("--races", "one_join another");
    assert_ran(ran, 1, "Found 2 races.");
    assert_has(ran.output, format("Race: %s", place("later-write")));
}
END_TEST

START_TEST(an_accepted_race_hides_no_other_with_its_cause)
{
    const char *path = scratch("accepted.txt"), *options = format("--races --accept '%s'", path),
               *lines = string_at(finding_in(play("--races --json", "one_join"), 0), "accept", "");
    ck_assert(file_write(path, lines));
    struct ran ran = play(options, "one_join");
    assert_ran(ran, 0, "1 accepted finding is not shown");
    assert_lacks(ran.output, "not found in this run");
    ck_assert(file_write(path, split(lines, '\n').items[0]));
    ran = play(options, "one_join");
    assert_ran(ran, 1, "Found 1 race.");
    assert_lacks(ran.output, place("first-write"));
}
END_TEST

START_TEST(full_grids_are_one_finding_and_what_is_not_red_is_a_line_beside_what_is)
{
    struct ran ran = play("", "full_grids");
    assert_ran(ran, 0, "1 lost overlap.");
    ck_assert_uint_eq(times_in(ran.output, "Lost overlap:"), 1);
    ck_assert_uint_eq(json_array_size(json_object_get(finding_in(play("--json", "full_grids"), 1), "also")), 5);
    ran = play("--races --markdown", "full_grids racing");
    ck_assert_uint_eq(times_in(ran.output, "Cure:"), 1);
    assert_ran(
        ran, 1,
        format("The rest is in `--json`: 1 access that relies on observed behaviour at `%s`; 1 hidden stall",
               place("cheap-free")));
}
END_TEST

TESTS(a_race_at_one_line_has_both_stacks_and_is_named_where_they_part,
      a_cure_inside_a_library_is_not_asked_of_the_user, one_missing_wait_is_one_race_whose_cure_covers_it_all,
      an_accepted_race_hides_no_other_with_its_cause,
      full_grids_are_one_finding_and_what_is_not_red_is_a_line_beside_what_is)
