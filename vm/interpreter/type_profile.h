// Type profiles: the receiver rows of every invokevirtual, invokeinterface, checkcast, instanceof and aastore in a
// method. Normally they count only until the optimiser has what it needs. With -XX:+ExactTypeProfiles the sites
// outside the JDK count everything, and with -XX:+PrintMethodData all sites do.
#pragma once

#include "vm/classfile/bytecode.h"
#include "vm/interpreter/receiver_rows.h"

#include <stdio.h>

// What the interpreter keeps for a method once it is warm.
typedef struct MethodProfile {
  Method *method;
  struct MethodProfile *next, **link; // In the list of all profiles.

  _Atomic bool irregular; // Its control flow has defeated the optimiser's merging of facts.
  bool exact;

  uint32_t site_count;
  uint8_t *sites; // ReceiverRows, in the order of their bci.
  // How often the block at each bci ran; at the bci after a branch's, how often that was not taken; and at the very
  // end, how often the method was called.
  uint16_t *tallies;
} MethodProfile;

static inline bool type_profile_is_site(Opcode opcode) {
  return opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE || opcode == OP_CHECKCAST ||
         opcode == OP_INSTANCEOF || opcode == OP_AASTORE;
}

// The method's profile, made now if it has none and is warm or counted exactly; otherwise NULL.
MethodProfile *type_profile_of(Method *method, bool is_warm);

// The rows of the site at `bci`, or NULL if the profile leaves it out.
ReceiverRows *type_profile_rows(MethodProfile *profile, uint32_t bci);

// Has all profiles let go of unloading classes; and frees that of such a class's method. The world is stopped.
void type_profile_purge_all(void);
void type_profile_free(MethodProfile *profile);

typedef struct {
  const Method *method;
  uint32_t bci;
  Opcode opcode;
  ReceiverSummary summary; // Valid during the visit.
} TypeSite;

typedef struct TypeSiteVisitor {
  void (*visit)(struct TypeSiteVisitor *self, const TypeSite *site);
} TypeSiteVisitor;

// Visit the exactly counted sites that have been reached: those of one method, which may never have run, or all of
// them. The caller has stopped the world.
void type_profile_visit_method(const Method *method, TypeSiteVisitor *visitor);
void type_profile_visit_all(TypeSiteVisitor *visitor);

// What -XX:+PrintMethodData prints. The caller has stopped the world.
void type_profile_print_all(FILE *out);
