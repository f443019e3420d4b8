#include "checker/source/cuda/items.h"
#include "checker/source/values/indices.h"

enum { MOST_COMPARED = 64 };

static bool is_in_use(struct value value)
{
    const struct atom *atom = value.kind == NUMBER_VALUE ? lone_unknown(value.number) : NULL;
    return atom ? atom->handle || (atom->target && !atom->target->may_be_number)
                : value.kind == POINTER_VALUE || value.kind == HANDLE_VALUE;
}

static struct number index_at(const struct object *array, struct number offset)
{
    struct number index;
    return simplified(array->item_bytes.sum && divides(array->item_bytes, offset, &index) ? index : offset);
}

/* A ring of unknown size is tried with two items and with three. */
static void size_ring(struct gpu *gpu, struct number index)
{
    struct atom *size = unknown_modulus(index);
    struct interval range = size ? interval_of(number_of(size)) : (struct interval){0};
    if (!size || range.low > 2 || range.high < 3)
        return;
    const char *name = size->name ? format("`%s`", size->name) : "the divisor";
    int count = choose() ? 2 : 3;
    learn(equal(number_of(size), constant(count)), TRUST_BRANCHES);
    note_decision((struct decision){{.words = format("%s is %d", name, count), .line = gpu->line}, true, true});
    assume(gpu, format("On line %u, %s is not known, and was tried as 2 and as 3.", gpu->line, name));
}

static bool is_same_item(struct gpu *gpu, const struct atom *item, struct number offset)
{
    struct object *array = item->holder;
    struct outlook outer = look_with((struct outlook){TRUST_EXITS});
    size_ring(gpu, index_at(array, item->held_at));
    size_ring(gpu, index_at(array, offset));
    struct number own = index_at(array, item->held_at), other = index_at(array, offset);
    enum truth meet = indices_meet(own, other);
    look_with(outer);
    if (meet != MAYBE)
        return meet == YES;
    learn(both(at_least(own, constant(0)), at_least(other, constant(0))), TRUST_BRANCHES);
    const char *name = place_name(place_within(array, offset, NULL));
    /* An index with no name of its own is shown as `i`. */
    name = same(name, item->name) ? "the item that was used before" : format("`%s`", name);
    note_question(equal(own, other), (struct question){.words = format("%s is `%s`", name, item->name),
                                                       .line = gpu->line,
                                                       .denial = format("%s is not `%s`", name, item->name)});
    return decide(equal(own, other), true, gpu->in_loop);
}

static struct value earlier_item(struct gpu *gpu, struct atom *item)
{
    struct object *array = item->holder;
    struct value own = number_value(number_of(item), NULL);
    for (size_t i = 0, compared = 0; array && !is_in_use(own) && i < array->cells.count; i++) {
        struct cell cell = array->cells.at[i];
        if (cell.is_forgotten || is_member_key(cell.offset) || is_member_key(item->held_at) ||
            !is_in_use(cell.value) || variety_of(cell.offset) != FIXED ||
            (is_literal(cell.offset) && is_literal(item->held_at)))
            continue;
        if (++compared > MOST_COMPARED)
            break;
        if (!is_same_item(gpu, item, cell.offset))
            continue;
        if (same_value(stored_value(place_within(array, item->held_at, NULL)), own))
            set_cell(array, item->held_at, cell.value);
        return cell.value;
    }
    return own;
}

struct value known_item(struct gpu *gpu, struct value value)
{
    struct atom *alone = lone_unknown(value.number), *item = alone ? alone : value.lead;
    if (!item || gpu->muted)
        return value;
    struct value earlier = earlier_item(gpu, item);
    if (identical(earlier.number, number_of(item)))
        return value;
    if (alone)
        return converted(earlier, value.type);
    return operate("+", earlier, number_value(minus(value.number, number_of(item)), integer_type(8, false)));
}
