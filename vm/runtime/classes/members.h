// The tables through which a class finds its fields and methods. class.h declares the look-ups.
#pragma once

#include "vm/runtime/classes/parser.h"

uint32_t members_key(Symbol name, Symbol descriptor);

// Builds the tables of a class that has just been parsed. Refuses a member that is declared twice.
MUST_CHECK bool members_index(Class *class, Refusal *refusal);

// The method that `class` declares with the name and descriptor of `like`, or NULL.
Method *members_matching_method(const Class *class, const Method *like);

// The maximally specific superinterface methods of a class (JVMS 5.4.3.3), in the order that their holders were loaded.
typedef struct {
  Method *any;              // NULL if there is none.
  Method *concrete, *rival; // The first two that are not abstract, or NULL.
} SpecificMethods;

SpecificMethods members_maximally_specific(const Class *class, Symbol name, Symbol descriptor);

// As `method_to_text`, for a method that need not exist. With NULL for `class`, the name stands alone.
char *members_method_text(const Class *class, Symbol name, Symbol descriptor);
