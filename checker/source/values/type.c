#include "checker/source/values/type.h"

#include <string.h>

/* Also the room for a member whose size is not known. */
enum { POINTER_BYTES = 8, MOST_ARRAY_BYTES = 1 << 30 };

static struct {
    struct type *integers[POINTER_BYTES + 1][2], *floats[2 * POINTER_BYTES + 1], *boolean, *untyped_pointer,
        *standard;
    struct number no_length;
} types;

void types_start(void)
{
    memset(&types, 0, sizeof types);
}

static struct type *new_type(struct type type)
{
    return memcpy(NEW(struct type), &type, sizeof type);
}

static struct type *made_once(struct type **kept, struct type type)
{
    return *kept = *kept ? *kept : new_type(type);
}

struct type *integer_type(int64_t bytes, bool is_unsigned)
{
    return made_once(&types.integers[bytes][is_unsigned],
                     (struct type){INTEGER_TYPE, .is_unsigned = is_unsigned, .size = {bytes}});
}

struct type *bool_type(void)
{
    return made_once(&types.boolean, (struct type){INTEGER_TYPE, .is_bool = true, .size = {1}});
}

struct type *floating_type(int64_t bytes)
{
    return made_once(&types.floats[bytes], (struct type){FLOATING_TYPE, .size = {bytes}});
}

struct type *opaque_type(struct symbol *name)
{
    return new_type((struct type){OPAQUE_TYPE, .size = unknown_between(SIZE, FIXED, 1, ENDLESS), .name = name});
}

struct type *standard_type(void)
{
    return made_once(&types.standard, (struct type){OPAQUE_TYPE, .size = {POINTER_BYTES}});
}

bool is_standard(const struct type *type)
{
    return has_kind(type, OPAQUE_TYPE) && !type->name;
}

struct type *type_of_kind(enum type_kind kind, struct type *to)
{
    return new_type((struct type){kind, .size = {kind == VOID_TYPE ? 1 : POINTER_BYTES}, to});
}

struct type *pointer_to(struct type *type)
{
    return made_once(type ? &type->pointer : &types.untyped_pointer,
                     (struct type){POINTER_TYPE, .size = {POINTER_BYTES}, type});
}

struct number no_length(void)
{
    return types.no_length =
               types.no_length.sum ? types.no_length : unknown_between(UNSHOWN, FIXED, 1, ENDLESS);
}

struct type *array_of_type(struct type *type, struct number count)
{
    return new_type((struct type){ARRAY_TYPE, .size = count, type});
}

struct type *qualified(struct type *type, bool is_const, bool is_volatile)
{
    if (!type || (is_const <= type->is_const && is_volatile <= type->is_volatile))
        return type;
    struct type copy = *type;
    copy.is_const |= is_const;
    copy.is_volatile |= is_volatile;
    copy.pointer = NULL;
    memset(copy.qualified, 0, sizeof copy.qualified);
    return made_once(&type->qualified[is_const + 2 * is_volatile - 1], copy);
}

bool is_aggregate(const struct type *type)
{
    return type && type->kind >= ARRAY_TYPE;
}

struct type *without_reference(struct type *type)
{
    return has_kind(type, REFERENCE_TYPE) ? type->to : type;
}

static int64_t rounded_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

struct number size_of(const struct type *type)
{
    if (has_kind(type, RECORD_TYPE))
        return constant(rounded_up(type->record->size ? type->record->size : 1,
                                   type->record->alignment ? type->record->alignment : 1));
    return !type                      ? constant(POINTER_BYTES)
           : type->kind == ARRAY_TYPE ? multiplied(type->size, size_of(type->to))
                                      : type->size;
}

bool same_type(const struct type *a, const struct type *b)
{
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && a->record == b->record && a->is_unsigned == b->is_unsigned &&
           a->is_bool == b->is_bool && identical(a->size, b->size) && same_type(a->to, b->to);
}

static int64_t alignment_of(const struct type *type)
{
    if (is_aggregate(type))
        return type->kind == ARRAY_TYPE  ? alignment_of(type->to)
               : type->record->alignment ? type->record->alignment
                                         : 1;
    return size_of(type).sum ? POINTER_BYTES : size_of(type).constant;
}

static int64_t member_alignment(const struct record *record, struct member member)
{
    int64_t alignment = member.is_packed ? 1 : alignment_of(member.type);
    alignment = member.alignment > alignment ? member.alignment : alignment;
    return record->packing && record->packing < alignment ? record->packing : alignment;
}

void add_table_pointer(struct record *record)
{
    if (record->is_virtual)
        return;
    record->is_virtual = true;
    record->size = rounded_up(record->size, POINTER_BYTES) + POINTER_BYTES;
    record->alignment = record->alignment > POINTER_BYTES ? record->alignment : POINTER_BYTES;
}

void add_bit_field(struct record *record, struct member member, int64_t bits)
{
    const struct member *last = record->members.count ? &record->members.at[record->members.count - 1] : NULL;
    int64_t unit = 8 * alignment_of(member.type), alignment = member_alignment(record, member),
            start = record->is_union ? 0 : 8 * record->size - record->spare_bits;
    bool follows = last && last->type && last->type->is_bit_field && !record->is_union &&
                   last->offset + last->type->size.constant == record->size && !last->alignment;
    if (!bits || (!member.is_packed && !record->packing && start % unit + bits > unit))
        start = rounded_up(start, unit);
    int64_t end = rounded_up(start + bits, 8) / 8;
    record->size = end > record->size ? end : record->size;
    record->spare_bits = 8 * end - start - bits;
    /* One of no width ends the run. */
    if (follows && !bits)
        record->members.at[record->members.count - 1].alignment = 1;
    if (!member.name) {
        if (follows && bits)
            last->type->size = constant(end - last->offset);
        return;
    }
    member.offset = follows ? last->offset : start / 8;
    member.type =
        follows ? last->type : new_type((struct type){OPAQUE_TYPE, .is_bit_field = true, .name = member.name});
    member.type->size = constant(end - member.offset);
    record->alignment = alignment > record->alignment ? alignment : record->alignment;
    record->has_lifetime |= member.initializer != NULL;
    PUSH(record->members) = member;
}

void add_member(struct record *record, struct member member)
{
    struct type *item = member.type;
    while (has_kind(item, ARRAY_TYPE))
        item = item->to;
    struct number size = size_of(member.type);
    int64_t alignment = member_alignment(record, member),
            bytes = !size.sum && size.constant >= 0 && size.constant < MOST_ARRAY_BYTES ? size.constant
                    : item == member.type                                               ? POINTER_BYTES
                                                                                        : MOST_ARRAY_BYTES;
    member.offset = record->is_union ? 0 : rounded_up(record->size, alignment);
    /* An empty base class takes no room. */
    if (!member.name && has_kind(member.type, RECORD_TYPE) && !member.type->record->size)
        bytes = 0;
    record->spare_bits = 0;
    record->size = member.offset + bytes > record->size ? member.offset + bytes : record->size;
    record->alignment = alignment > record->alignment ? alignment : record->alignment;
    record->has_lifetime |= member.initializer || (has_kind(item, RECORD_TYPE) && item->record->has_lifetime);
    PUSH(record->members) = member;
}

bool find_member(const struct record *record, const struct symbol *name, struct member *found)
{
    for (size_t i = record->members.count; i--;) {
        const struct member *member = &record->members.at[i];
        if (member->name == name) {
            *found = *member;
            return true;
        }
        if (!member->name && has_kind(member->type, RECORD_TYPE) &&
            find_member(member->type->record, name, found)) {
            found->offset += member->offset;
            return true;
        }
    }
    return false;
}

int64_t base_offset(const struct record *record, const struct record *base)
{
    for (size_t i = 0; record != base && i < record->members.count; i++) {
        const struct member *member = &record->members.at[i];
        int64_t within =
            !member->name && has_kind(member->type, RECORD_TYPE) ? base_offset(member->type->record, base) : -1;
        if (within >= 0)
            return member->offset + within;
    }
    return record == base ? 0 : -1;
}
