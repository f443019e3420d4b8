/* An event loop over `jobs`, one for each assignment of the plan and in its order. A job measures its cells one
 * at a time: `done` counts those that are finished, and `series` has the trials of the next. Each reply of the
 * job's worker advances that series, and leads to the next request. When a worker ends, fill_slots starts
 * another for a job that has cells left. */
#include "harness/runner/supervisor.h"
#include "base/os.h"
#include "harness/runner/child.h"
#include "harness/runner/environment.h"
#include "harness/runner/loading.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* In seconds, before patience. */
enum { START_LIMIT = 60, TRIAL_LIMIT = 10, LOCK_NOTICE = 5 };

/* The driver serves one process at a time, for four fifths of a start-up. A second start-up fills the gaps;
 * more would only delay the workers that are ending. */
enum { MOST_STARTING = 2 };

/* An assignment, and the worker that it has just now. */
struct job {
    const char *program;
    struct list cells, tasks;
    size_t done;
    bool fresh, has_own_variables, could_not_map;
    struct series *series;
    const char *id, *note;
    uint64_t asked, busy_ns, limit;
    struct child *child;
    bool greeted, has_context, ready, dismissed, may_crash, has_measured, has_erred, spent;
    const char *last_call; /* in which the worker died */
    const char *awaited;   /* the name of a lock */
    struct list libraries; /* that the worker has loaded */
    struct list
        withheld; /* results that wait until the worker has its next request, or its wrapper has ended well */
};

static struct supervisor *run;
static struct list jobs, limits, errors;
static size_t failed_controls; /* in a row */
static struct job *identifying;
static uv_signal_t signals[3];
static uv_timer_t notice;

static void fill_slots(void);

static void halt(enum halt reason, const char *why)
{
    if (run->halt)
        return;
    run->halt = reason;
    run->why = why ? format("%s", why) : NULL;
    EACH (struct job, job, jobs)
        if (job->child)
            child_kill(job->child, "stopped");
}

/* That of the cell in hand. */
static const struct task *task_of(const struct job *job)
{
    return job->tasks.items[job->done];
}

static struct series *series_of(struct job *job)
{
    if (!job->series) {
        job->series = series_start(job->cells.items[job->done], task_of(job)->description, run->effort);
        job->id = cell_id(job->series->result.cell);
    }
    return job->series;
}

static void hand_over(const struct measurement *result)
{
    if (!run->halt && !run->measured(run->context, result))
        halt(STOPPED, NULL);
}

static void deliver(struct job *job)
{
    const struct measurement *result = &job->series->result;
    if (!job->series->finished ||
        (run->doubts && series_confirm(job->series, run->doubts(run->context, result))))
        return;
    job->series->result.busy_ns = job->busy_ns;
    job->busy_ns = 0;
    if (!result->note)
        job->series->result.note = job->note;
    job->note = NULL;
    if (job->child && job->has_measured)
        list_add(&job->withheld, job->series);
    else
        hand_over(result);
    job->series = NULL;
    job->done++;
}

/* A tool such as a sanitizer says by its exit status that it found something, but not in which cell. */
static void settle_with_wrapper(struct job *job, const char *cause, bool failed)
{
    failed &= run->wrapper.count && job->dismissed && job->has_measured;
    if (failed && job->fresh && job->series) {
        series_stop(job->series, BROKEN, format("the wrapper %s", cause));
        deliver(job);
    }
    EACH (struct series, series, job->withheld) {
        if (failed && series->result.state == MEASURED)
            series_stop(series, BROKEN,
                        format("after the outcome %s, the wrapper %s", series->result.outcome, cause));
        hand_over(&series->result);
    }
    job->withheld.count = 0;
}

static void end_all(struct job *job, enum state state, const char *why)
{
    while (job->done < job->cells.count) {
        series_stop(series_of(job), state, why);
        deliver(job);
    }
}

static void dismiss(struct job *job)
{
    job->dismissed = true;
    child_dismiss(job->child);
    child_limit(job->child, EXIT_LIMIT * patience());
}

static void request(struct job *job)
{
    uint64_t hold_ns = series_hold(series_of(job));
    job->may_crash = false;
    job->asked = uv_hrtime();
    child_limit(job->child, job->limit = TRIAL_LIMIT * patience() + 8 * hold_ns / (1000 * MS));
    child_request(job->child, hold_ns, job->id);
}

static const char *reason_to_skip(const struct task *task)
{
    bool shared = json_integer_value(json_object_get(run->platform, "mps")) && !run->disruptive;
    if (!task->skip && shared && task->description->flags & DISRUPTIVE)
        return "needs a GPU of its own: a fault can kill other MPS clients (--disruptive runs it anyway)";
    return task->skip;
}

static void take_platform(const struct job *job, const char *text)
{
    json_t *platform = json_loads(text, 0, NULL);
    const char *path = json_string_value(json_object_get(platform, "driver_path"));
    if (!json_is_object(platform)) {
        halt(UNUSABLE, "a case's reply cannot be read; does the wrapper change its output?");
    } else if (!substitutes_check(&run->substitutes, job->libraries, path)) {
        halt(UNUSABLE, last_problem());
    } else {
        json_object_del(platform, "driver_path");
        if (run->platform)
            json_object_update_missing(run->platform, platform);
        else
            run->platform = platform;
    }
}

/* After an error the context cannot be trusted with another cell. But a library that fails one call would then
 * cost a process for each of hundreds of cells. So a worker goes on after an error that a sound one has had
 * before; anything new that then goes wrong is left to the next worker. Returns whether the error counts. */
static bool take_error(struct job *job, const char *error)
{
    /* Its cells read from one long run, whose findings only this worker has. */
    if (task_of(job)->description->flags & NEEDS_NO_GATE)
        return true;
    bool familiar = has_string(errors, error), counts = familiar || !job->has_erred;
    if (counts && !familiar)
        list_add(&errors, format("%s", error));
    job->has_erred = true;
    job->spent |= !familiar;
    return counts;
}

static void take_trial(struct job *job, enum reply kind, const char *text)
{
    job->busy_ns += uv_hrtime() - job->asked;
    job->has_measured = true;
    if (kind == REPLY_OUTCOME) {
        uint64_t numbers[6];
        char *rest = (char *)text;
        for (size_t i = 0; i < COUNT(numbers); i++)
            numbers[i] = strtoull(rest, &rest, 10);
        series_add(job->series, rest + (*rest == ' '),
                   (struct evidence){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]});
    } else if (kind == REPLY_VOID) {
        series_void(job->series, format("%s", text));
    } else if (kind == REPLY_SKIP || take_error(job, text)) {
        series_stop(job->series, kind == REPLY_SKIP ? SKIPPED : BROKEN, format("%s", text));
    }
    deliver(job);
    if (job->fresh || job->spent || job->done == job->cells.count)
        dismiss(job);
    else
        request(job);
    if (!run->wrapper.count)
        settle_with_wrapper(job, NULL, false);
}

static void take_limit(const char *limit)
{
    if (has_string(limits, limit) || !run->limited)
        return;
    list_add(&limits, format("%s", limit));
    run->limited(run->context, limit);
}

/* What one worker has found out, the next need not. */
static void tell_later_workers(const char *name, const char *value)
{
    struct cell variables = {.settings = run->variables};
    if (!cell_value(&variables, name))
        cell_set(&variables, name, format("%s", value));
    run->variables = variables.settings;
}

static void use_timed_gate(const char *why)
{
    if (!json_object_get(run->platform, "gate") && !same(environment_get(GATE_VARIABLE), "timed"))
        take_limit(
            format("%s. The timed gate is used, and the cells that need coherent mapped memory skip.", why));
    json_object_set_new(run->platform, "gate", json_string("timed"));
    run->effort.timed = true;
    tell_later_workers(GATE_VARIABLE, "timed");
}

static void take_control(const char *broken)
{
    failed_controls = *broken ? failed_controls + 1 : 0;
    if (failed_controls != MOST_FAILED_CONTROLS)
        return;
    tell_later_workers(NO_GATE_VARIABLE, broken);
    take_limit(format("No gate works: %s. Only the cells that need none are measured.", broken));
}

/* Our own workers all seem to wait for a moment whenever one hands a lock to the next, so only silence counts.
 */
static void postpone_notice(void)
{
    if (uv_is_active((uv_handle_t *)&notice))
        uv_timer_again(&notice);
}

static void replied(void *owner, enum reply kind, const char *text)
{
    struct job *job = owner;
    postpone_notice();
    if (run->halt || job->dismissed)
        return;
    job->awaited = kind == REPLY_WAITING ? format("%s", text) : NULL;
    if (kind == REPLY_LIBRARY) {
        if (run->substitutes.preloads.count || run->substitutes.folders.count)
            list_add(&job->libraries, format("%s", text));
    } else if (kind == REPLY_PLATFORM) {
        job->greeted = true;
        take_platform(job, text);
        if (!run->halt && reason_to_skip(task_of(job))) {
            end_all(job, SKIPPED, reason_to_skip(task_of(job)));
            dismiss(job);
        }
        fill_slots();
    } else if (kind == REPLY_ABSENT || kind == REPLY_UNUSABLE) {
        halt(kind == REPLY_ABSENT ? NO_GPU : UNUSABLE, text);
    } else if (kind == REPLY_WAITING || kind == REPLY_LOCKED) {
        child_limit(job->child, job->awaited ? 0 : job->limit);
        job->asked = uv_hrtime();
    } else if (kind == REPLY_TIMED) {
        use_timed_gate("The host and a running kernel cannot talk through mapped memory");
    } else if (kind == REPLY_CONTROL || kind == REPLY_LIMIT) {
        /* A cell's variables may be the cause. */
        if (!job->has_own_variables)
            (kind == REPLY_CONTROL ? take_control : take_limit)(text);
    } else if (kind == REPLY_DYING) {
        job->last_call = format("%s", text);
    } else if (kind == REPLY_SPENT) {
        job->spent = true;
    } else if (kind == REPLY_STARTED) {
        job->has_context = true;
        fill_slots();
    } else if (kind == REPLY_READY) {
        job->ready = true;
        request(job);
        fill_slots();
    } else if (kind == REPLY_NEWS) {
        child_limit(job->child, TRIAL_LIMIT * patience());
        if (run->news)
            run->news(run->context, text);
    } else if (kind == REPLY_NOTE) {
        job->note = format("%s", text);
    } else if (kind == REPLY_MAY_CRASH) {
        job->may_crash = true;
    } else if (job->series) {
        take_trial(job, kind, text);
    }
}

static void start(struct job *job);

static void blame_cell(struct job *job, const char *cause, const char *signal)
{
    bool generated = task_of(job)->description->flags & GENERATED;
    if (job->last_call)
        cause = format("%s %s", job->last_call, cause);
    else if (!job->ready)
        cause = format("before its first trial, the worker %s", cause);
    if (job->may_crash && signal)
        series_add(series_of(job), signal, (struct evidence){.flags = EVIDENCE_DATA});
    else
        series_stop(series_of(job), BROKEN, cause);
    deliver(job);
    if (!job->greeted)
        end_all(job, BROKEN, cause);
    /* Each of its cells would run the same programs, and die of the same one. */
    if (generated)
        end_all(job, SKIPPED,
                "needs a worker that outlives the generated programs; another cell has the error");
}

static void ended(void *owner, const char *cause, const char *signal, bool failed)
{
    struct job *job = owner;
    job->child = NULL;
    postpone_notice();
    settle_with_wrapper(job, cause, failed);
    if (job == identifying && !run->platform)
        halt(UNUSABLE, format("no case can start: %s", cause));
    if (run->halt)
        return;
    if (!run->platform) {
        /* A case that links the driver cannot load without one; the cell goes to whoever can say so. */
        if (run->identify)
            start(identifying);
        else
            halt(UNUSABLE, cause);
        return;
    }
    const char *missing =
        job->greeted ? NULL : lacking_to_load(job->cells.count ? job->cells.items[0] : NULL, cause, signal);
    if (missing)
        end_all(job, SKIPPED, missing);
    /* The only calls that a worker names before it has its context are those that map the gate's words. */
    if (job->last_call && !job->has_context && !job->could_not_map) {
        job->could_not_map = true;
        use_timed_gate(format("Memory cannot be mapped for the GPU: %s %s", job->last_call, cause));
    } else if (!job->dismissed && !job->has_erred && job->done < job->cells.count) {
        blame_cell(job, cause, signal);
    }
    fill_slots();
}

static void start(struct job *job)
{
    static const struct child_events events = {replied, ended};
    struct list command = {0};
    EACH (const char, word, run->wrapper)
        list_add(&command, word);
    list_add(&command, job->program);
    list_add(&command, job->fresh ? FRESH_WORKER_ARGUMENT : WORKER_ARGUMENT);
    job->greeted = job->has_context = job->ready = job->dismissed = false;
    job->may_crash = job->has_measured = job->has_erred = job->spent = false;
    job->awaited = job->last_call = NULL;
    job->libraries.count = 0;
    const struct cell *cell = job->cells.count ? job->cells.items[0] : NEW(struct cell);
    job->child = child_start(command, environment_for(run->variables, cell), &events, job);
    child_limit(job->child, job->limit = START_LIMIT * patience());
    run->workers_started++;
}

/* One until the platform is known; then as many as leave each context 2 GiB. */
static size_t slots(void)
{
    size_t fit = (size_t)json_integer_value(json_object_get(run->platform, "memory_gib")) / 2;
    return !fit ? 1 : fit < run->jobs ? fit : run->jobs;
}

/* A worker that needs no gate must have its turn on the GPU before the others start, to be sure to be first. */
static bool goes_first(const struct job *job)
{
    return job->child && !job->ready && !job->dismissed && job->done < job->cells.count &&
           task_of(job)->description->flags & NEEDS_NO_GATE;
}

static void fill_slots(void)
{
    size_t running = 0, starting = 0;
    EACH (const struct job, job, jobs) {
        running += job->child != NULL;
        starting += job->child && !job->has_context;
    }
    EACH (struct job, job, jobs) {
        if (run->halt || running >= slots() || starting >= MOST_STARTING)
            return;
        bool waiting = !job->child && job->done < job->cells.count;
        if (waiting && run->platform && reason_to_skip(task_of(job))) {
            end_all(job, SKIPPED, reason_to_skip(task_of(job)));
        } else if (waiting) {
            start(task_of(job)->skip ? identifying : job);
            running++;
            starting++;
        }
        if (goes_first(job))
            return;
    }
}

static struct job *add_job(const struct assignment *assignment)
{
    struct job *job = NEW(struct job);
    *job = (struct job){.program = assignment->program,
                        .tasks = assignment->tasks,
                        .cells = assignment->cells,
                        .fresh = assignment->fresh,
                        .has_own_variables = assignment->variables && *assignment->variables};
    list_add(&jobs, job);
    return job;
}

static void interrupted(uv_signal_t *handle, int signal)
{
    (void)handle;
    (void)signal;
    halt(INTERRUPTED, NULL);
}

static void notice_wait(uv_timer_t *timer)
{
    struct list holders = {0};
    EACH (const struct job, job, jobs) {
        if (job->child && !job->awaited)
            return;
        if (job->child)
            os_lock_holders(job->awaited, &holders);
    }
    fprintf(stderr, "Waiting for another run of waitsfor to finish with this GPU%s%s.\n",
            holders.count ? ": " : "", join(holders, "; "));
    uv_timer_stop(timer);
}

void supervise(struct supervisor *supervisor)
{
    static const int stoppers[COUNT(signals)] = {SIGINT, SIGTERM, SIGHUP};
    uv_loop_t *loop = uv_default_loop();
    run = supervisor;
    jobs = limits = errors = (struct list){0};
    failed_controls = 0;

    struct list assignments = plan(run->tasks, run->variables, run->shuffle);
    EACH (const struct assignment, assignment, assignments)
        add_job(assignment);
    identifying = add_job(&(struct assignment){.program = run->identify});
    list_add(&identifying->tasks, &(struct task){.description = NEW(struct probe_case), .skip = ""});

    for (size_t i = 0; i < COUNT(signals); i++) {
        uv_signal_init(loop, &signals[i]);
        if (stoppers[i] != SIGHUP || !os_ignores_hangup())
            uv_signal_start(&signals[i], interrupted, stoppers[i]);
        uv_unref((uv_handle_t *)&signals[i]);
    }
    uv_timer_init(loop, &notice);
    uv_timer_start(&notice, notice_wait, UINT64_C(1000) * LOCK_NOTICE, UINT64_C(1000) * LOCK_NOTICE);
    uv_unref((uv_handle_t *)&notice);

    fill_slots();
    if (run->meanwhile)
        run->meanwhile();
    uv_run(loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < COUNT(signals); i++)
        uv_close((uv_handle_t *)&signals[i], NULL);
    uv_close((uv_handle_t *)&notice, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
}

int explain_halt(const struct supervisor *supervisor, bool required)
{
    static const char no[] = "|0|false|no|off";
    const char *setting = environment_get("WAITSFOR_REQUIRE_GPU");
    bool by_variable = setting && !is_one_of(no, lower_case(setting));
    if (supervisor->halt == NO_GPU && !required && !by_variable) {
        fprintf(supervisor->reserves_stdout ? stderr : stdout, "Nothing was measured: %s.\n", supervisor->why);
        return EXIT_NOTHING;
    }
    fprintf(stderr, "waitsfor: cannot measure: %s%s.\n", supervisor->why,
            supervisor->halt == NO_GPU
                ? format(", and %s; see to the driver and to CUDA_VISIBLE_DEVICES",
                         by_variable ? "WAITSFOR_REQUIRE_GPU is set" : "--no-skips was given")
                : "");
    return EXIT_RED;
}
