#include "checker/program/stacks.h"
#include "base/files.h"

#include <string.h>

/* Of a longer stack, the text has the innermost frames and those from the user's own line on. */
enum { MOST_FRAMES_SHOWN = 24, INNER_FRAMES = 16, OWN_FRAMES = 6, MOST_STACKS = 10 };

static bool is_same(const struct place *a, const struct place *b)
{
    return a->file && b->file ? a->line == b->line && same(a->file, b->file) : same(a->name, b->name);
}

/* The index of a site's own place, or the stack's depth. */
static size_t own_frame(const struct symbols *symbols, const struct site *site, struct list stack)
{
    size_t at = 0;
    while (at < stack.count && !is_same(stack.items[at], symbols->places.items[site->place]))
        at++;
    return at;
}

bool stacks_part(struct symbols *symbols, const struct site *const sites[2], uint32_t places[2])
{
    struct list stacks[] = {stack_of(sites[0]), stack_of(sites[1])};
    size_t own[] = {own_frame(symbols, sites[0], stacks[0]), own_frame(symbols, sites[1], stacks[1])};
    const size_t steps[] = {SIZE_MAX, 1};
    for (size_t way = 0; way < COUNT(steps); way++) {
        for (size_t a = own[0], b = own[1]; a < stacks[0].count && b < stacks[1].count;
             a += steps[way], b += steps[way]) {
            const struct place *first = stacks[0].items[a], *second = stacks[1].items[b];
            if (is_same(first, second) || !first->file || !second->file)
                continue;
            places[0] = place_number(symbols, *first);
            places[1] = place_number(symbols, *second);
            return true;
        }
    }
    return false;
}

bool is_made_by_library(const struct symbols *symbols, const struct site *site)
{
    struct list stack = stack_of(site);
    size_t own = own_frame(symbols, site, stack);
    return own && own < stack.count;
}

const char *function_at(const struct place *place)
{
    const char *name = place->function;
    return name && *name ? slice(name, strcspn(name + 1, "(") + 1) : NULL;
}

static const char *frame_text(const struct place *place)
{
    const char *real = place->file && *place->file == '/' ? real_path(place->file) : NULL;
    const char *package = place->file ? strstr(place->file, "-packages/") : NULL;
    const char *where = place->file ? format("%s:%u",
                                             package ? package + strlen("-packages/")
                                             : real  ? real
                                                     : place->file,
                                             place->line)
                                    : place->name;
    return printable(function_at(place) ? format("%s in %s", where, function_at(place)) : where);
}

/* Returns its depth. */
static size_t add_stack(struct list *lines, const struct audit *audit, const struct site *site,
                        const char *title)
{
    struct list stack = stack_of(site);
    size_t own = own_frame(&audit->symbols, site, stack), skipped = 0;
    if (stack.count)
        list_add(lines, printable(title));
    for (size_t i = 0; i < stack.count; i++) {
        bool is_shown =
            stack.count <= MOST_FRAMES_SHOWN || i < INNER_FRAMES || (i >= own && i < own + OWN_FRAMES);
        skipped = is_shown ? 0 : skipped + 1;
        if (is_shown)
            list_add(lines, format("  #%zu %s", i, frame_text(stack.items[i])));
        else if (skipped == 1)
            list_add(lines, "  ...");
    }
    return stack.count;
}

static const char *title_of(const struct site *site, const char *role)
{
    return format("%s, %s%s:", role, site->call,
                  site->entry->like ? ", by a worker thread whose program was last here" : "");
}

void add_stacks(struct document *doc, const struct audit *audit, const struct program_finding *finding)
{
    struct list lines = {0};
    const struct site *const *sites = finding->sites;
    size_t stacks = 1, frames = 0;
    if (!finding->threads.count || sites[0] != sites[1])
        frames = add_stack(&lines, audit, sites[0],
                           title_of(sites[0], finding->threads.count ? "What it waits for" : "Earlier"));
    if (!finding->threads.count) {
        frames += add_stack(&lines, audit, sites[1], title_of(sites[1], "Later"));
        stacks++;
    }
    EACH (const struct stamp, thread, finding->threads)
        if (stacks++ < MOST_STACKS)
            frames += add_stack(&lines, audit, thread->site,
                                title_of(thread->site, format("Thread %u", thread->thread)));
    if (frames > stacks)
        doc_source(doc, "text", join(lines, "\n"));
}
