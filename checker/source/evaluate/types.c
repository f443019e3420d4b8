#include "checker/source/evaluate/types.h"
#include "checker/source/syntax/repair.h"

#include <string.h>

struct instance {
    struct values arguments;
    struct type *type;
};

/* ---- Templates ---- */

static struct symbol *parameter_name(const struct node *parameter)
{
    const struct node *name = parameter->kind >= N_type_parameter_declaration
                                  ? child_of_kind(parameter, N_identifier)
                                  : declared_name(child_in(parameter, F_declarator));
    return last_name(is_kind(name, N_identifier) && name->field != F_default_type ? name : NULL);
}

static bool is_pack(const struct node *parameter)
{
    return parameter->kind == N_variadic_parameter_declaration ||
           parameter->kind == N_variadic_type_parameter_declaration;
}

struct scope *open_template(struct machine *m, const struct node *parameters, struct values given,
                            struct scope *parent)
{
    struct scope *scope = new_scope(parent);
    size_t index = 0;
    CHILDREN (parameter, parameters) {
        struct value value = index < given.count ? given.at[index] : type_value(NULL);
        /* A name that is not declared was taken for a type. */
        if (value.kind == TYPE_VALUE && parameter->kind < N_type_parameter_declaration &&
            has_kind(value.type, OPAQUE_TYPE) && value.type->name)
            value =
                load(&m->gpu,
                     evaluate(m, &(struct node){N_identifier, .token = parameter->token, value.type->name}));
        if (is_pack(parameter))
            value = pack_value(index < given.count ? (struct values){given.at + index, given.count - index}
                                                   : (struct values){0});
        bind_name(scope, parameter_name(parameter), value)->is_open =
            index++ >= given.count && !is_pack(parameter);
    }
    return scope;
}

static void deduce_value(struct scope *scope, const struct node *name, struct value value)
{
    struct binding *binding = is_kind(name, N_identifier) ? own_binding(scope, name->symbol) : NULL;
    if (binding && binding->is_open && (value.kind != TYPE_VALUE || value.type)) {
        binding->value = value;
        binding->is_open = false;
    }
}

void deduce(struct scope *scope, const struct node *pattern, struct type *type)
{
    const struct node *specifier = child_in(pattern, F_type), *declarator = child_in(pattern, F_declarator);
    if (has_kind(type, ARRAY_TYPE) && !declarator && pattern->kind != N_type_descriptor)
        type = pointer_to(type->to);
    for (; declarator && type; declarator = declarator->kind == N_parenthesized_declarator
                                                ? declarator->first
                                                : child_in(declarator, F_declarator)) {
        if (declarator->kind != N_pointer_declarator && declarator->kind != N_array_declarator)
            continue;
        if (has_kind(type, ARRAY_TYPE))
            deduce_value(scope, child_in(declarator, F_size), number_value(type->size, integer_type(8, false)));
        type = type->to;
    }
    deduce_value(scope, specifier, type_value(type));
    size_t index = 0;
    CHILDREN (argument, has_kind(type, RECORD_TYPE) ? template_arguments(specifier) : NULL) {
        const struct value *given =
            type && index < type->record->arguments.count ? type->record->arguments.items[index++] : NULL;
        if (given && given->kind == TYPE_VALUE)
            deduce(scope, argument, given->type);
        else if (given)
            deduce_value(scope, argument->kind == N_type_descriptor ? child_in(argument, F_type) : argument,
                         *given);
    }
}

void close_template(struct machine *m, const struct node *parameters, struct scope *scope)
{
    struct scope *outer = m->scope;
    m->scope = scope;
    CHILDREN (parameter, parameters) {
        struct binding *binding = own_binding(scope, parameter_name(parameter));
        if (!binding->is_open)
            continue;
        binding->is_open = false;
        if (child_in(parameter, F_default_type))
            binding->value = type_value(specified_type(m, child_in(parameter, F_default_type)));
        else if (parameter->kind < N_type_parameter_declaration)
            binding->value = child_in(parameter, F_default_value)
                                 ? load(&m->gpu, evaluate(m, child_in(parameter, F_default_value)))
                                 : unknown_value(UNSHOWN, NULL);
    }
    m->scope = outer;
}

static bool same_values(struct values a, struct values b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (!same_value(a.at[i], b.at[i]))
            return false;
    return a.count == b.count;
}

static struct values loaded_arguments(struct machine *m, const struct node *list)
{
    struct values values = evaluate_all(m, list);
    for (size_t i = 0; i < values.count; i++)
        values.at[i] = load(&m->gpu, values.at[i]);
    return values;
}

/* ---- Classes ---- */

static int64_t bytes_of(struct machine *m, uint8_t alignment)
{
    if (alignment == UNKNOWN_ALIGNMENT)
        add_remark(&m->gpu, (struct remark){UNREAD_IF_OVERLAPPED,
                                            .says = "It uses a struct whose alignment is not a plain number, "
                                                    "so where its members lie is not known."});
    return alignment && alignment != UNKNOWN_ALIGNMENT ? INT64_C(1) << (alignment - 1) : 0;
}

/* What the attributes on some tokens ask for. What is between braces has its own, and a closing brace has those
 * of its struct. */
static struct member attributes_of(struct machine *m, const struct node *node, bool is_struct)
{
    struct tokens words = {(struct token *)node->token, node->token_count};
    struct member asked = {0};
    for (size_t i = is_struct; i < words.count; i++) {
        int64_t alignment = bytes_of(m, words.at[i].alignment);
        asked.alignment = alignment > asked.alignment ? alignment : asked.alignment;
        asked.is_packed |= words.at[i].is_packed;
        i = is(&words.at[i], "{") ? closing_bracket(words, i) - is_struct : i;
    }
    return asked;
}

/* The grammar puts the width after the declarator. */
static bool is_width(const struct node *node)
{
    return is_kind(node, N_other) && is(node->token, ":") && node->first;
}

static void add_bits(struct machine *m, struct record *record, struct member member, const struct node *width)
{
    struct number bits = number_in(load(&m->gpu, evaluate(m, width->first)));
    if (bits.sum || bits.constant < 0 || bits.constant > 64)
        bits = constant(bytes_of(m, UNKNOWN_ALIGNMENT) + 1);
    add_bit_field(record, member, bits.constant);
}

static void add_fields(struct machine *m, struct record *record, struct node *declaration, bool is_packed)
{
    struct type *base = base_type(m, declaration);
    struct member member = attributes_of(m, declaration, false);
    member.is_packed |= is_packed;
    if (!child_in(declaration, F_declarator) && has_kind(base, RECORD_TYPE) && !base->name)
        add_member(record, (struct member){NULL, base});
    CHILDREN (declarator, declaration) {
        const struct node *next = declarator->next;
        if (declarator->field != F_declarator || function_declarator(declarator))
            continue;
        struct type *type = declared_type(m, base, declarator);
        /* A class cannot hold itself. */
        const struct type *item = type;
        while (has_kind(item, ARRAY_TYPE))
            item = item->to;
        bool is_unfinished = has_kind(item, RECORD_TYPE) && !item->record->is_finished;
        const struct node *value = is_width(next) ? next->next : next;
        member.name =
            is_width(next) && is(declarator->token, PADDING) ? NULL : last_name(declared_name(declarator));
        member.type = is_unfinished ? NULL : type;
        member.initializer = value && value->field == F_default_value ? value : NULL;
        if (is_width(next))
            add_bits(m, record, member, next);
        else
            add_member(record, member);
    }
}

static bool has_virtual_method(const struct node *definition)
{
    CHILDREN (member, child_in(definition, F_body))
        if (member->token_count && is(member->token, "virtual"))
            return true;
    return false;
}

/* CUDA's vectors of two and of four are aligned to their size. */
static int64_t own_alignment(struct machine *m, const struct type *type, const struct node *definition)
{
    enum { MOST_BYTES = 16 };
    if (!definition->token->line && type->name && is_one_of("__two|__four", type->name->text))
        return type->record->size < MOST_BYTES ? type->record->size : MOST_BYTES;
    return attributes_of(m, definition, true).alignment;
}

static void add_outside_methods(struct machine *m, struct type *type)
{
    EACH (const struct function, function, m->functions) {
        if (!function->outer || function->outer != type->name)
            continue;
        struct function *method = memcpy(NEW(struct function), function, sizeof *method);
        method->owner = type;
        method->scope = type->record->scope;
        method->template_parameters = type->record->arguments.count ? NULL : method->template_parameters;
        add_function(method->scope, method);
    }
}

static void lay_out(struct machine *m, struct type *type, const struct node *definition)
{
    struct record *record = type->record;
    struct scope *outer = m->scope;
    descend(m);
    m->scope = record->scope;
    bool is_packed = attributes_of(m, definition, true).is_packed;
    record->packing = bytes_of(m, definition->token->packing);
    if (type->name)
        bind_name(m->scope, type->name, type_value(type));
    CHILDREN (name, child_of_kind(definition, N_base_class_clause)) {
        struct type *base = name->kind == N_other ? NULL : specified_type(m, name);
        if (base && base->kind == RECORD_TYPE && base->record->is_finished) {
            add_member(record, (struct member){NULL, base});
            list_add(&m->scope->uses, base->record->scope);
            record->is_virtual |= base->record->is_virtual;
        }
    }
    if (has_virtual_method(definition))
        add_table_pointer(record);
    CHILDREN (member, child_in(definition, F_body))
        hoist(m, member, m->scope, NULL);
    add_outside_methods(m, type);
    CHILDREN (member, child_in(definition, F_body)) {
        if (member->kind == N_field_declaration && !(member->marks & M_STATIC))
            add_fields(m, record, member, is_packed);
        else if (member->kind == N_field_declaration || member->kind == N_type_definition ||
                 member->kind == N_alias_declaration)
            m->rules->statements[member->kind](m, member);
    }
    int64_t alignment = own_alignment(m, type, definition);
    record->alignment = alignment > record->alignment ? alignment : record->alignment;
    record->has_lifetime |=
        own_binding(m->scope, intern(CONSTRUCTOR)) || own_binding(m->scope, intern(DESTRUCTOR));
    record->is_finished = true;
    m->scope = outer;
    m->depth--;
}

static struct type *new_record(const struct node *definition, struct scope *parent)
{
    struct type *type = type_of_kind(RECORD_TYPE, NULL);
    type->name = child_in(definition, F_name) ? last_name(child_in(definition, F_name)) : NULL;
    type->record = NEW(struct record);
    *type->record =
        (struct record){.is_union = is(definition->token, "union"), .scope = new_scope(parent), definition};
    type->record->scope->type = type;
    return type;
}

/* The first specialization that fits, and a scope for its parameters. */
static const struct generic *specialized(struct machine *m, const struct generic *primary,
                                         struct values arguments, struct scope **scope)
{
    struct scope *outer = m->scope;
    EACH (const struct generic, special, primary->specializations) {
        const struct node *patterns = template_arguments(child_in(special->node, F_name));
        size_t index = 0;
        m->scope = *scope = open_template(m, special->parameters, (struct values){0}, special->scope);
        for (const struct node *pattern = first_child(patterns); pattern && index < arguments.count;
             pattern = pattern->next, index++)
            if (arguments.at[index].kind == TYPE_VALUE)
                deduce(*scope, pattern, arguments.at[index].type);
            else
                deduce_value(*scope, child_in(pattern, F_type), arguments.at[index]);
        bool fits = same_values(loaded_arguments(m, patterns), arguments);
        m->scope = outer;
        if (fits)
            return special;
    }
    *scope = open_template(m, primary->parameters, arguments, primary->scope);
    close_template(m, primary->parameters, *scope);
    return primary;
}

static struct type *instance_of(struct machine *m, struct generic *generic, struct values arguments)
{
    EACH (const struct instance, instance, generic->instances)
        if (same_values(instance->arguments, arguments))
            return instance->type;
    struct instance *instance = NEW(struct instance);
    struct scope *scope = NULL, *outer = m->scope;
    instance->arguments = arguments;
    list_add(&generic->instances, instance);
    const struct node *definition = specialized(m, generic, arguments, &scope)->node;
    if (definition->kind == N_alias_declaration) {
        m->scope = scope;
        instance->type = whole_type(m, child_in(definition, F_type));
        m->scope = outer;
        return instance->type;
    }
    instance->type = new_record(definition, scope);
    for (size_t i = 0; i < arguments.count; i++)
        list_add(&instance->type->record->arguments, &arguments.at[i]);
    lay_out(m, instance->type, definition);
    return instance->type;
}

/* ---- Names ---- */

const struct node *template_arguments(const struct node *name)
{
    while (is_kind(name, N_qualified_identifier) || is_kind(name, N_dependent_name))
        name = name->kind == N_dependent_name ? name->first : child_in(name, F_name);
    return is_kind(name, N_template_function) ? child_in(name, F_arguments) : NULL;
}

struct type *bound_type(struct machine *m, struct binding *binding, const struct node *name)
{
    const struct node *arguments = template_arguments(name);
    /* Inside a class template, its name with arguments is the template again. */
    for (const struct scope *scope = m->scope; arguments && !binding->generic && scope; scope = scope->parent)
        if (member_binding(scope, binding->name) && member_binding(scope, binding->name)->generic)
            binding = member_binding(scope, binding->name);
    return binding->generic ? instance_of(m, binding->generic, loaded_arguments(m, arguments))
                            : binding->value.type;
}

struct binding *binding_of(struct machine *m, const struct node *name)
{
    const struct scope *within = NULL;
    for (; is_kind(name, N_qualified_identifier); name = child_in(name, F_name)) {
        const struct node *outer = child_in(name, F_scope);
        struct binding *binding = !outer   ? NULL
                                  : within ? member_binding(within, last_name(outer))
                                           : visible_binding(m->scope, last_name(outer));
        struct type *type = binding && !binding->space && binding->value.kind == TYPE_VALUE
                                ? bound_type(m, binding, outer)
                                : NULL;
        within = !outer                              ? m->globals
                 : binding && binding->space         ? binding->space
                 : type && type->kind == RECORD_TYPE ? type->record->scope
                                                     : NULL;
        if (!within && type && type->kind == INTEGER_TYPE && type->name)
            within = own_binding(m->undeclared, intern(format("enum %s", type->name->text)))->space;
        if (!within)
            return NULL;
    }
    return within && within != m->globals ? member_binding(within, last_name(name))
                                          : visible_binding(within ? within : m->scope, last_name(name));
}

bool is_in_standard_library(struct machine *m, const struct node *name)
{
    const struct node *outer = is_kind(name, N_qualified_identifier) ? child_in(name, F_scope) : NULL;
    const struct binding *binding = outer ? visible_binding(m->scope, last_name(outer)) : NULL;
    return outer && (is_one_of("std|chrono|this_thread|*_clock|numeric_limits|ios", last_name(outer)->text) ||
                     (binding && is_standard(binding->value.type)));
}

static struct type *named_type(struct machine *m, const struct node *name)
{
    struct binding *binding = binding_of(m, name);
    if (!binding && name->kind == N_template_function)
        binding = member_binding(own_binding(m->prelude, intern("std"))->space, last_name(name));
    if (binding && binding->value.kind == TYPE_VALUE)
        return bound_type(m, binding, name);
    if (is_in_standard_library(m, name))
        return name->kind == N_qualified_identifier && child_in(name, F_name) &&
                       visible_binding(m->prelude, last_name(name))
                   ? named_type(m, child_in(name, F_name))
                   : standard_type();
    struct symbol *key = intern(format("type %s", node_text(name)));
    binding = own_binding(m->undeclared, key);
    return (binding ? binding : bind_name(m->undeclared, key, type_value(opaque_type(intern(node_text(name))))))
        ->value.type;
}

/* ---- Specifiers and declarators ---- */

static struct type *arithmetic_type(const struct node *specifier)
{
    static const struct {
        const char *words;
        int bytes;
    } sizes[] = {{"char int8_t uint8_t char8_t", 1},
                 {"short int16_t uint16_t char16_t", 2},
                 {"long int64_t uint64_t size_t ssize_t ptrdiff_t intptr_t uintptr_t", 8}};
    int bytes = 4;
    bool is_unsigned = false;
    for (const struct token *word = specifier->token; word < specifier->token + specifier->token_count;
         word++) {
        if (is_any(word, "float double"))
            return floating_type(is(word, "float") ? 4 : bytes == 8 ? 16 : 8);
        if (is_any(word, "void bool"))
            return is(word, "void") ? type_of_kind(VOID_TYPE, NULL) : bool_type();
        is_unsigned |= *word->symbol->text == 'u' || is(word, "size_t");
        for (size_t i = 0; i < COUNT(sizes); i++)
            bytes = is_any(word, sizes[i].words) ? sizes[i].bytes : bytes;
    }
    return integer_type(bytes, is_unsigned);
}

static struct type *enumeration(struct machine *m, const struct node *specifier)
{
    const struct node *name = child_in(specifier, F_name);
    struct type *type = type_of_kind(INTEGER_TYPE, NULL);
    struct scope *own = new_scope(m->scope), *outer = m->scope;
    struct number next = constant(0);
    type->size = constant(4);
    for (const struct node *base = name ? name->next : NULL; base && base->field != F_body; base = base->next)
        type->size =
            has_kind(specified_type(m, base), INTEGER_TYPE) ? specified_type(m, base)->size : type->size;
    if (name && child_in(specifier, F_body)) {
        type->name = last_name(name);
        bind_name(m->scope, type->name, type_value(type));
        bind_name(m->undeclared, intern(format("enum %s", type->name->text)), type_value(NULL))->space = own;
    }
    CHILDREN (enumerator, child_in(specifier, F_body)) {
        m->scope = own;
        next = child_in(enumerator, F_value)
                   ? number_in(load(&m->gpu, evaluate(m, child_in(enumerator, F_value))))
                   : next;
        m->scope = outer;
        bind_name(own, last_name(child_in(enumerator, F_name)), number_value(next, type));
        if (!is_any(specifier->token + 1, "class struct"))
            bind_name(outer, own->latest->name, own->latest->value);
        next = offset_by(next, 1);
    }
    return type;
}

static struct type *class_type(struct machine *m, const struct node *specifier)
{
    if (child_in(specifier, F_name))
        return named_type(m, child_in(specifier, F_name));
    struct type *type = new_record(specifier, m->scope);
    lay_out(m, type, specifier);
    return type;
}

struct type *specified_type(struct machine *m, const struct node *specifier)
{
    struct value value;
    switch (specifier ? specifier->kind : N_other) {
    case N_primitive_type:
    case N_sized_type_specifier:
        return arithmetic_type(specifier);
    case N_placeholder_type_specifier:
        return type_of_kind(AUTO_TYPE, NULL);
    case N_decltype:
        m->gpu.muted++;
        push_guard(constant(0));
        value = evaluate(m, specifier->first);
        pop_guards(guard_count() - 1);
        m->gpu.muted--;
        return value.type;
    case N_dependent_type:
        return specified_type(m, specifier->first);
    case N_type_descriptor:
        return whole_type(m, specifier);
    case N_struct_specifier:
        return class_type(m, specifier);
    case N_enum_specifier:
        return enumeration(m, specifier);
    case N_identifier:
    case N_qualified_identifier:
    case N_template_function:
        return named_type(m, specifier);
    default:
        return NULL;
    }
}

struct type *base_type(struct machine *m, const struct node *owner)
{
    return owner ? qualified(specified_type(m, child_in(owner, F_type)), owner->marks & M_CONST,
                             owner->marks & M_VOLATILE)
                 : NULL;
}

struct type *declared_type(struct machine *m, struct type *type, const struct node *declarator)
{
    const struct node *inner = child_in(declarator, F_declarator);
    struct node *size = child_in(declarator, F_size);
    switch (declarator ? declarator->kind : N_other) {
    case N_pointer_declarator:
        return declared_type(m, qualified(pointer_to(type), false, declarator->marks & M_VOLATILE), inner);
    case N_reference_declarator:
        type = type_of_kind(REFERENCE_TYPE, without_reference(type));
        type->is_rvalue = is(declarator->token, "&&");
        return declared_type(m, type, declarator->first);
    case N_array_declarator:
        return declared_type(
            m, array_of_type(type, size ? number_in(load(&m->gpu, evaluate(m, size))) : no_length()), inner);
    case N_function_declarator:
        return function_declarator(declarator) ? type : declared_type(m, standard_type(), inner);
    case N_init_declarator:
        return declared_type(m, type, inner);
    case N_parenthesized_declarator:
    case N_attributed_declarator:
        return declared_type(m, type, declarator->first);
    default:
        return type;
    }
}

struct type *whole_type(struct machine *m, const struct node *owner)
{
    return declared_type(m, base_type(m, owner), child_in(owner, F_declarator));
}
