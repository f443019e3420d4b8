/* What CTest calls: for its list of tests, and before and after them. See cmake/Suite.cmake. */
#include "cli/ctest.h"
#include "base/files.h"
#include "base/os.h"
#include "cli/ending.h"
#include "cli/list.h"
#include "cli/places.h"
#include "cli/recorder.h"
#include "cli/verb.h"
#include "judge/known.h"
#include "render/document.h"
#include "run/environment.h"

#include <stdlib.h>
#include <uv.h>

static int list_tests(struct list rules)
{
    for (const struct entry *entry = catalog; entry->id; entry++)
        printf("%s %s\n", entry->id, join(case_labels(entry, rules), " "));
    return 0;
}

static int start(const char *folder, const char *out)
{
    const char *began = format("%s/began", folder), *previous = format("%s.previous", out);
    struct list parts = is_file(began) ? folder_files(folder, ".json") : (struct list){0};
    EACH (const char, part, parts)
        file_remove(part);
    environment_clean();
    bool started = keep_earlier(out, previous) && folder_make(folder) &&
                   file_write(began, format("%llu", (unsigned long long)uv_hrtime()));
    if (started)
        file_remove(out);
    return started ? 0 : EXIT_USAGE;
}

static void take_in(struct report *whole, const struct report *part)
{
    if (compare_naturally(string_at(part->head, "started", ""), string_at(whole->head, "started", "")) < 0)
        json_object_set(whole->head, "started", json_object_get(part->head, "started"));
    if (report_is(part, "interrupted"))
        json_object_set_new(whole->head, "interrupted", json_true());
    json_t *processes = json_object_get(whole->head, "processes");
    json_integer_set(processes, json_integer_value(processes) +
                                    json_integer_value(json_object_get(part->head, "processes")));
    json_object_update_missing(whole->platform, part->platform);
    json_object_update(whole->cases, part->cases);
    EACH (const struct result, result, part->results)
        list_add(&whole->results, result);
}

/* `whole` stays NULL if there is no part. */
static bool join_parts(const char *folder, const char *out, bool finished, struct report **whole)
{
    struct list selection = {0};
    struct text began;
    for (const struct entry *entry = catalog; entry->id; entry++) {
        const char *path = format("%s/%s.json", folder, replace_all(entry->id, "/", "."));
        if (!is_file(path))
            continue;
        struct report *part = report_read(path);
        if (!part)
            return false;
        if (*whole)
            take_in(*whole, part);
        else
            *whole = part;
        list_add(&selection, entry->id);
    }
    if (!*whole)
        return true;
    if (!file_read(format("%s/began", folder), &began))
        return false;
    json_t *head = (*whole)->head;
    uint64_t tenths = (uv_hrtime() - strtoull(began.data, NULL, 10)) / 100000000;
    bool complete = finished && (*whole)->results.count == catalog_cells("*").count;
    json_object_set_new(head, "seconds", json_real((double)tenths / 10));
    json_object_set_new(head, "complete", json_boolean(complete));
    json_object_set_new(head, "selection", array_of(selection));
    if (complete)
        json_object_del(head, "selection");
    if (!finished)
        json_object_set_new(head, "interrupted", json_true());
    return file_write(out, report_text(*whole));
}

bool join_unfinished(const char *folder, const char *out)
{
    struct report *whole = NULL;
    struct lock lock = {0};
    bool joined = os_lock(&lock, "ctest", ALONE) && join_parts(folder, out, false, &whole);
    os_unlock(&lock);
    return joined;
}

static int finish(const char *folder, const char *out, struct list rules)
{
    struct report *whole = NULL;
    struct list known = {0};
    if (!join_parts(folder, out, true, &whole) || !load_known(known, true, &known))
        return EXIT_USAGE;
    if (!whole) {
        puts("\nNothing was measured, and no report was written. `ctest --verbose` gives each case's reason.");
        return 0;
    }
    file_remove(format("%s.previous", out));
    EACH (struct result, result, whole->results)
        known_apply(known, result, whole->platform);
    puts("");
    end_run(whole, rules, known, true);
    printf("\nThe report is %s\n", printable(out));
    return 0;
}

static int ctest(const struct arguments *arguments)
{
    char **words = (char **)arguments->words.items;
    struct list rules = {0};
    if (!load_rules(&rules, true))
        return EXIT_USAGE;
    if (arguments->words.count == 1 && same(words[0], "list"))
        return list_tests(rules);
    if (arguments->words.count == 3 && same(words[0], "start"))
        return start(words[1], words[2]);
    if (arguments->words.count == 3 && same(words[0], "finish"))
        return finish(words[1], words[2], rules);
    problem("usage: waitsfor ctest %s", ctest_verb.usage);
    return EXIT_USAGE;
}

const struct verb ctest_verb = {
    .name = "ctest",
    .usage = "list | start FOLDER REPORT | finish FOLDER REPORT",
    .details = "CTest calls this; it is not part of the command's interface.",
    .least_words = 1,
    .most_words = 3,
    .run = ctest,
};
