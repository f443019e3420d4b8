/* Types. NULL stands for one that the text does not show, wherever a type is taken. */
#pragma once

#include "checker/source/values/number.h"

enum type_kind {
    OPAQUE_TYPE, /* it has a name, but no definition */
    AUTO_TYPE,
    VOID_TYPE,
    INTEGER_TYPE,
    FLOATING_TYPE,
    POINTER_TYPE,
    REFERENCE_TYPE,
    ARRAY_TYPE,
    RECORD_TYPE,
};

struct member {
    struct symbol *name; /* NULL for a base class */
    struct type *type;
    int64_t offset;
    const struct node *initializer;
    int64_t alignment; /* that it asks for, or 0 */
    bool is_packed;
};

struct record {
    VECTOR(struct member) members;
    int64_t size, alignment;
    int64_t packing;    /* the most alignment that a member gets, or 0 */
    int64_t spare_bits; /* after its latest member, if that is a bit-field */
    bool is_union, is_finished, is_virtual;
    bool has_lifetime;   /* it or a member has a constructor, a destructor or a member's initializer */
    struct scope *scope; /* of its methods and static members */
    const struct node *definition;
    struct list arguments; /* of its template, as struct value */
};

struct type {
    enum type_kind kind;
    bool is_const, is_volatile, is_unsigned, is_bool, is_rvalue;
    bool is_bit_field;  /* an opaque one, which all of a run of bit-fields share, as they do their bytes */
    struct number size; /* but for a record; of an array, its count */
    struct type *to;
    struct record *record;
    struct symbol *name;
    struct type *pointer, *qualified[3]; /* made at first need */
};

/* Forgets all types. */
void types_start(void);

/* An integer of one byte that is not `is_unsigned` is also what void * and CUdeviceptr count in. */
struct type *integer_type(int64_t bytes, bool is_unsigned);
struct type *bool_type(void);
struct type *floating_type(int64_t bytes);
struct type *opaque_type(struct symbol *name);

/* Any of the host's standard library that the prelude lacks, such as a string or a file. */
struct type *standard_type(void);
bool is_standard(const struct type *type);

struct type *type_of_kind(enum type_kind kind, struct type *to);
struct type *pointer_to(struct type *type);
struct type *array_of_type(struct type *type, struct number count);
struct number no_length(void); /* the count of an array with empty brackets */
struct type *qualified(struct type *type, bool is_const, bool is_volatile);

static inline bool has_kind(const struct type *type, enum type_kind kind)
{
    return type && type->kind == kind;
}

/* Whether nothing is known of what it holds. */
static inline bool is_untyped(const struct type *type)
{
    return !type || type->kind <= AUTO_TYPE;
}

/* An array or a record, which is never one value. */
bool is_aggregate(const struct type *type);

struct type *without_reference(struct type *type);
struct number size_of(const struct type *type);

/* But for const and volatile. */
bool same_type(const struct type *a, const struct type *b);

/* These lay members out as the Itanium ABI does. A bit-field with no name only takes room. */
void add_member(struct record *record, struct member member);
void add_bit_field(struct record *record, struct member member, int64_t bits);

/* For a class with a virtual method, after its bases. It adds nothing if one of those has the pointer. */
void add_table_pointer(struct record *record);

/* Looks in base classes and nameless members too. The result's offset is from the record's start. */
bool find_member(const struct record *record, const struct symbol *name, struct member *found);

/* Where a base class lies in a record, or -1. A record lies at 0 in itself. */
int64_t base_offset(const struct record *record, const struct record *base);
