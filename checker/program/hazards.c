/* One cause is one finding. Races have one cause if one wait would cure them all: a wait, before some call, for
 * some earlier work. That is a join. It is kept by the two calls' epochs, since a long run's model forgets
 * them.
 *
 * Hazards come in the order of their second calls, so a join's place is that of its first hazard. Its work
 * moves on to any later one in that stream which a further hazard needs, as long as that is issued before the
 * place. */
#include "checker/program/hazards.h"
#include "checker/frameworks/frameworks.h"
#include "checker/program/stacks.h"

/* A way through other streams takes a search, which only the latest joins are worth. */
enum { MOST_SEARCHED = 8 };

struct join {
    struct program_finding *finding;
    struct hazard hazard;
    struct op work, place;
    epoch work_call, place_call;
    bool takes_device; /* the host is to wait for several streams */
};

static void find_sites(const struct hazard_finder *finder, const struct order *order,
                       const struct hazard *hazard, const struct site *sites[2])
{
    sites[0] = site_numbered(finder->process, order->sequence->ops.at[hazard->first].site);
    sites[1] = site_numbered(finder->process, order->sequence->ops.at[hazard->second].site);
}

/* Two calls at one line are named by the places where their stacks part, which is where a cure must go. */
static struct diagnostic *diagnose_at(const struct hazard_finder *finder, const struct order *order,
                                      const struct hazard *hazard, uint32_t named[2])
{
    struct sequence *sequence = (struct sequence *)order->sequence;
    struct op *first = &sequence->ops.at[hazard->first], *second = &sequence->ops.at[hazard->second];
    const uint32_t lines[] = {first->line, second->line};
    const struct site *sites[2];
    find_sites(finder, order, hazard, sites);
    if (lines[0] != lines[1] || !stacks_part(&finder->audit->symbols, sites, named)) {
        named[0] = lines[0];
        named[1] = lines[1];
    }
    sequence->places = finder->audit->symbols.names;
    first->line = named[0];
    second->line = named[1];
    struct diagnostic *diagnostic = diagnose(order, hazard);
    diagnostic->lines[0] = first->line = lines[0];
    diagnostic->lines[1] = second->line = lines[1];
    diagnostic->condition =
        !hazard->possible ? NULL
        : !hazard->later  ? "the earlier work touches memory that is used next"
        : hazard->kind == DRIVER_BUG && hazard->earlier->mode == ALLOCATES ? NEEDS_A_USED_BLOCK
        : hazard->by_flag                                                  ? "no flag in memory orders them"
        : hazard->by_unknown ? "no host function, and no call that the model does not know, orders them"
                             : "they touch the same bytes within those bounds";
    if (hazard->kind == RACE && !hazard->after_free && place_at(finder->audit, lines[1])->is_python)
        diagnostic->cure = format("%s %s", diagnostic->cure,
                                  habit_words(is_task(second) ? RACE_ADVICE : HOST_RACE_ADVICE)->cure);
    if (named[0] == named[1] && sites[0] != sites[1] && is_made_by_library(&finder->audit->symbols, sites[1]))
        diagnostic->cure = format(
            "%s If both come from a single call to a library, only that library can do so.", diagnostic->cure);
    return diagnostic;
}

static bool covers(const struct order *order, const struct join *join, const struct hazard *hazard,
                   bool searches)
{
    const struct op *ops = order->sequence->ops.at, *first = &ops[hazard->first],
                    *second = &ops[hazard->second];
    const struct stream *streams = order->sequence->streams.at;
    if (join->hazard.kind != hazard->kind || join->hazard.possible > hazard->possible)
        return false;
    if (join->hazard.after_free || hazard->after_free)
        return join->hazard.after_free && hazard->after_free && join->work.line == first->line;
    if (second->launch_line && first->launch_line && first->handle == second->handle)
        return second->line == join->place.line && first->stream == join->work.stream;
    if (!is_task(first) || !is_task(&join->work) || order->steps.at[hazard->first].call >= join->place_call)
        return false;
    if (!is_task(&join->place))
        return streams[first->stream].context == streams[join->work.stream].context;
    if (first->stream != join->work.stream)
        return false;
    if (is_task(second) && second->stream == join->place.stream)
        return true;
    uint32_t place = searches ? index_of_call(order, join->place_call) : NOWHERE;
    return place != NOWHERE && path_between(order, MOMENT(place, STARTS), moment_of_later(order, hazard),
                                            GUARANTEED, NEW(struct list));
}

/* False if the order has forgotten the join's place. */
static bool take_in(const struct hazard_finder *finder, const struct order *order, struct join *join,
                    const struct hazard *hazard)
{
    epoch work = order->steps.at[hazard->first].call;
    if (hazard->after_free ||
        (join->place.launch_line && join->place.handle == order->sequence->ops.at[hazard->first].handle))
        return true;
    if (order->sequence->ops.at[hazard->first].stream != join->work.stream) {
        join->takes_device = true;
        join->finding->diagnostic->cure =
            format("Call `cudaDeviceSynchronize()` before `%s`, or synchronize each of the streams.",
                   place_at(finder->audit, join->finding->named[1])->name);
    }
    if (work <= join->work_call || join->takes_device)
        return true;
    struct hazard wider = join->hazard;
    wider.first = hazard->first;
    wider.second = index_of_call(order, join->place_call);
    if (wider.second == NOWHERE)
        return false;
    join->work_call = work;
    join->finding->diagnostic->cure = diagnose_at(finder, order, &wider, (uint32_t[2]){0})->cure;
    return true;
}

static void join_finding(struct hazard_finder *finder, const struct order *order, const struct hazard *hazard,
                         struct program_finding *finding)
{
    finding->cause = NULL;
    for (size_t i = finder->joins.count; i--;) {
        struct join *join = finder->joins.items[i];
        if (join->finding != finding && !join->finding->cause &&
            covers(order, join, hazard, finder->joins.count - i <= MOST_SEARCHED) &&
            take_in(finder, order, join, hazard)) {
            finding->cause = join->finding;
            return;
        }
    }
    struct join *join = NEW(struct join);
    *join = (struct join){finding,
                          *hazard,
                          order->sequence->ops.at[hazard->first],
                          order->sequence->ops.at[hazard->second],
                          order->steps.at[hazard->first].call,
                          order->steps.at[hazard->second].call};
    list_add(&finder->joins, join);
}

struct program_finding *note_hazard(struct hazard_finder *finder, const struct order *order,
                                    const struct hazard *hazard, const struct call_entry *call)
{
    struct audit *audit = finder->audit;
    const struct op *ops = order->sequence->ops.at;
    uint32_t places[] = {ops[hazard->first].line, ops[hazard->second].line};
    bool by_legacy = hazard->kind == SERIALIZES && !hazard->by_grid;
    /* One call in the legacy stream keeps many pairs apart, and has one cure. */
    const struct op *culprit = by_legacy ? legacy_culprit(order, hazard, NEW(struct diagnostic)) : NULL;
    if (culprit)
        places[0] = places[1] = culprit->line;
    struct program_finding *finding = finding_for(
        audit, hazard->kind, places, by_legacy ? &facts[LEGACY_WAITS] : NULL, stamp_of(finder->process, call));
    if (finding->diagnostic && (!finding->diagnostic->possible || hazard->possible))
        return finding;
    finding->diagnostic = diagnose_at(finder, order, hazard, finding->named);
    find_sites(finder, order, hazard, finding->sites);
    if (by_legacy) {
        list_add(&finding->diagnostic->cells, "stream/legacy-barrier");
    } else if (hazard->by_grid) {
        finding->cause = audit->full_grids;
        audit->full_grids = audit->full_grids ? audit->full_grids : finding;
    } else {
        join_finding(finder, order, hazard, finding);
    }
    return finding;
}
