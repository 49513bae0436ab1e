// Links the invokedynamic sites that javac writes for lambdas, string concatenation, records and pattern switches,
// without starting java.lang.invoke, which would load hundreds of classes.
//
// A linker serves only the sites that it can see to be right, and leaves all others to their bootstrap methods. So
// every error, and every unusual site, is handled by the JDK's own code.
#pragma once

#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/upcalls.h"

// Tries to link the InvokeDynamic at `index`. Leaves `out->invoker` NULL if it declines.
MUST_CHECK bool common_site_link(Thread *t, ClassFile *file, uint16_t index, CallSite *out);

// What an InvokeDynamic says.
typedef struct {
  Class *caller;
  ClassFile *file;
  Symbol name, descriptor;
  Bootstrap bootstrap;
} Site;

// The constant of bootstrap argument `position`; 0 if there is none or it has another tag.
uint16_t site_argument(const Site *site, size_t position, ConstantTag tag);

// Loads a type that the site names, and checks that the caller may use it.
MUST_CHECK bool site_resolve_type(Thread *t, const Site *site, Symbol descriptor, Class **out);

// Whether the constant at `index` is a handle of a static method of this name and class.
bool site_handle_names(const ClassFile *file, uint16_t index, const char *holder, const char *name);

// The one method that serves all uses of some shape, for which `define` writes a class the first time.
typedef bool InvokerDefiner(Thread *t, const char *shape, Method **out);
MUST_CHECK bool site_shared_invoker(Thread *t, const char *shape, InvokerDefiner *define, Method **out);

// The linkers. Each declines by leaving `out->invoker` NULL, or by throwing a LinkageError.
typedef bool SiteLinker(Thread *t, const Site *site, CallSite *out);
SiteLinker lambda_site_link, serializable_lambda_site_link, concat_site_link, record_site_link, type_switch_site_link,
    enum_switch_site_link;
