/* What the model knows of CUDA, as one table. A guarantee names a `must` rule, what is only observed names a
 * recorded cell, and a guarantee that recorded drivers break names a bug. */
#pragma once

#include "model/sequence.h"

enum effect {
    ORDERS,            /* the order between streams and the host, which actors.c applies by name */
    TAKES_TURN,        /* the call's work is ordered as any in its stream */
    WAITS_FOR_WORK,    /* the host waits for the call's own work */
    WAITS_FOR_TURN,    /* the host waits for all that is ahead of that work */
    WAITS_FOR_STREAM,  /* only for its own stream's earlier tasks, as a synchronize just before it would */
    MAY_WAIT_FOR_TURN, /* no cell has this size; those on either side of it differ */
    WAITS_FOR_DEVICE,
    MAY_READ_EARLY, /* the source can be read at the call, ahead of its turn */
    HAS_READ,       /* the source has been read when the call returns */
    SEEN_TO_WAIT,   /* on some condition that the calls do not show, so only a run's times can tell */

    /* What a bug leaves out of the implicit order between the legacy stream and others. */
    READ_SKIPS_LEGACY, /* a copy's read of its source */
    COPY_SKIPS_LEGACY, /* its write as well */
    SYNC_SKIPS_LEGACY, /* a task, as a synchronize or query of its stream sees it */
    END_SKIPS_LEGACY,  /* a task's end, and so all that waits for that in other streams */
    EFFECTS
};

/* Guarantees that recorded drivers break. */
enum bug {
    NO_BUG,
    SMALL_UPLOAD,
    SYNC_AFTER_EVENT,
    POOL_NO_BARRIER,
    POOL_NOT_SYNCHRONOUS,
    UNEVEN_BATCH,
    STAGED_EARLY,
    BUGS
};

struct fact {
    enum effect effect;
    const char *rule, *cell; /* the second, alone, for what is only observed */
    const char *says;        /* as a clause */

    /* The calls that it is about, as masks of enum call and enum memory. 0 is any memory. */
    unsigned calls, from, to;
    int64_t least_bytes, most_bytes;
    bool launch_blocking, not_pitched, uneven_batch;
    enum library library;     /* if it is about such calls alone */
    const char *named;        /* if it is about one library's function, a pattern for its name */
    unsigned streams, events; /* masks of their kinds; 0 is any */
    unsigned sync_memops;     /* if it needs that flag: a mask of where */
    enum bug bug;

    /* For a stall. In the cure, {call} is the function, and {pinned} advice for a copy with a pageable end. */
    const char *cure;
    const char *shown_by; /* cells, where `cell` is none */
    const char *timed;    /* patterns for the functions whose measured wait it explains */
};

/* The first rows of the table. */
enum {
    ITSELF,
    PROGRAM_ORDER,
    CALL_FIRST,
    SAME_STREAM,
    LEGACY_WAITS,
    WAITS_FOR_LEGACY,
    PER_THREAD_AND_LEGACY,
    EVENT_WAIT,
    STREAM_SYNC,
    STREAM_SYNC_OF_EVENT,
    STREAM_QUERY,
    LEGACY_SYNC,
    EVENT_SYNC,
    EVENT_QUERY,
    GRAPH_STARTS,
    GRAPH_EDGE,
    GRAPH_ENDS,
    SAME_GRAPH,
    UPLOAD_WAITS,
    THREAD_JOIN,
    FIRST_LAUNCH,
    FULL_QUEUE,
    FIRST_CALL_FACT,
    MOST_FACTS = UINT8_MAX
};
extern const struct fact facts[];
extern const size_t fact_count;

/* The cure for what a pageable buffer does. */
#define PIN_THE_BUFFER "Allocate the host's buffer with `cudaMallocHost`, and then check again for races."

/* The rows that apply to an operation. Guarantees come before observations. */
struct fact_set {
    const struct fact *first[EFFECTS]; /* with each effect, or NULL */
    size_t count;
    uint8_t all[MOST_FACTS];
};

void facts_about(const struct sequence *sequence, const struct op *op, struct fact_set *set);

bool holds_host(const struct fact *fact);

/* The first row with this effect for an operation, or NULL. */
const struct fact *fact_for(enum effect effect, const struct sequence *sequence, const struct op *op);

extern const struct bug_facts {
    const char *name; /* where generated sequences can show it, a value of the axis `shape` of their case */
    const char *cell; /* that shows it */
    const char *says;
} bugs[BUGS];
