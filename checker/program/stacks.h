/* The stacks behind a finding: where two of them part, and how they are shown. */
#pragma once

#include "base/document.h"
#include "checker/program/findings.h"

/* Two calls at one line of the user's can come by different ways. Sets the places at which they part: inside a
 * library if they do so there, else among that line's callers. False if they do not. */
bool stacks_part(struct symbols *symbols, const struct site *const sites[2], uint32_t places[2]);

/* Whether a library made the call, on behalf of the user's line. */
bool is_made_by_library(const struct symbols *symbols, const struct site *site);

/* "prefetch", without a C++ function's parameters; NULL if it is not known. */
const char *function_at(const struct place *place);

/* A block with each of a finding's stacks; nothing if they show no more than its places. */
void add_stacks(struct document *doc, const struct audit *audit, const struct program_finding *finding);
