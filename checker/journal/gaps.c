#include "checker/journal/gaps.h"
#include "checker/frameworks/frameworks.h"

enum { MOST_NAMED = 6 };

void gap_note(struct gaps *gaps, enum gap_kind kind, const char *name)
{
    gaps->counts[kind]++;
    if (name && gaps->names[kind].count <= MOST_NAMED)
        add_once(&gaps->names[kind], name);
}

bool gaps_lose_accesses(const struct gaps *gaps)
{
    const size_t *counts = gaps->counts;
    return counts[STOPPED_EARLY] || counts[UNKNOWN_ORDER] || counts[UNMEASURED_WORK] ||
           counts[UNCHECKED_ACCESSES] || counts[NO_BULK_COPIES] || counts[CROWDED_MEMORY] ||
           counts[HOST_UNWATCHED] || counts[WITHIN_GRAPHS];
}

static const char *names_of(struct list names)
{
    struct list shown = {0};
    EACH (const char, name, names)
        list_add(&shown, shown.count < MOST_NAMED ? format("`%s`", name) : "others");
    return listed(shown, "and");
}

struct list gap_sentences(const struct gaps *gaps, bool races)
{
    /* clang-format off */
    const struct {
        const char *says; /* @ stands for the names, and # for the count */
        bool only_for_races;
    } kinds[GAP_KINDS] = {
        [STOPPED_EARLY] = {"The later calls of a process, or all of them: @."},
        [NEVER_RETURNED] = {"The end of @, which had not returned when its process ended."},
        [UNKNOWN_ORDER] = {"What @ waited for or touched; the model does not know it. A race that it could prevent is called possible."},
        [UNMEASURED_WORK] = {"All or some of the accesses of # of the launches: @. They could not be patched, did not end, or touched too much or nothing.", true},
        [TENSOR_MAPS] = {"Exactly what @ copied through tensor maps. All of a map's memory counts as read, or as written if samples of it changed. In a graph, that counts for the whole launch.", true},
        [FRAMEWORK_CALLBACKS] = {habit_words(COMPLETION_CALLBACK)->says, true},
        [LIBRARY_SET_UP] = {habit_words(SET_UP_TRANSFER)->says, true},
        [HOST_FUNCTIONS] = {"What host functions touch, and whom they wake. A race that one could prevent is called possible.", true},
        [QUERIES] = {"Races that a successful query prevented in this run. Under `--races` a query fails at first, as on a slower GPU, but not for ever.", true},
        [SIGNALS] = {"Whether the host heeded a signal. Once a host function has begun, or the host has touched a kernel's volatile or atomic word, the host's accesses and frees count as coming after that work.", true},
        [HOST_UNWATCHED] = {"Some of the host's own reads and writes: @.", true},
        [UNCHECKED_ACCESSES] = {"Uses of memory that involve @, which the program calls.", true},
        [EARLY_START] = {"What @ does before the kernel ahead of it has ended, by programmatic dependent launch.", true},
        [WITHIN_GRAPHS] = {"Races inside the body of a conditional node, or in a graph whose edges could not be read. Each is checked as one piece of work.", true},
        [NO_BULK_COPIES] = {"Some bulk copies inside kernels, for which this version of the Sanitizer API has no patch.", true},
        [CROWDED_MEMORY] = {"Some races in memory that thousands of streams use, with no synchronize for any of them.", true},
        [SEVERAL_PROCESSES] = {"Anything between two processes. Each was checked by itself."},
        [SEVERAL_THREADS] = {"What orders the host's threads. Their calls are taken in the order in which they began, so one thread's synchronize can hide another's race.", true},
        [LOST_TIMES] = {"Some of the GPU's own times, as when a process ends abruptly. Waits in a first launch or a full queue may be missing."},
        [NO_SYMBOLIZER] = {"Some lines and names, since `addr2line` or `c++filt` could not be run. They are in the package binutils."},
    };
    /* clang-format on */
    struct list sentences = {0};
    list_add(
        &sentences,
        races
            ? "The host's own reads and writes of pageable memory, and any use of pinned memory after its free."
            : "What kernels and the host read and write.");
    if (races) {
        list_add(&sentences,
                 "Accesses to `__constant__` memory, or through textures or a tensor map that is no kernel's "
                 "parameter; and use of freed memory once a new allocation has its addresses.");
        list_add(&sentences,
                 "Times, which `--races` distorts, and so the waits in a first launch or a full queue.");
    }
    for (size_t kind = 0; kind < GAP_KINDS; kind++)
        if (gaps->counts[kind] && (races || !kinds[kind].only_for_races))
            list_add(&sentences,
                     replace_all(replace_all(kinds[kind].says, "#", format("%zu", gaps->counts[kind])), "@",
                                 kind == STOPPED_EARLY || kind == HOST_UNWATCHED
                                     ? join(gaps->names[kind], "; ")
                                     : names_of(gaps->names[kind])));
    return sentences;
}
