// A class is parsed into a draft on the stack, because its size depends on its superclass's vtable. Then come its
// supertypes, the checks against them, its tables and its mirror. No other thread sees it until its loader records it,
// so none of this holds a lock, and two threads may build the same boot class: the first to finish wins.
#include "vm/runtime/loading/define.h"

#include "profiler/recorder.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/runtime/classes/access.h"
#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/dispatch.h"
#include "vm/runtime/classes/layout.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/classes/parser.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/loading/metaspace.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/loading/unloading.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

// A class whose thread is loading one of its supertypes. The registry's lock guards the list of them.
typedef struct Pending {
  const Class *draft;
  Symbol supertype;
  const Thread *thread;
  struct Pending *next;
} Pending;

static Pending *pending;

static bool parse(Thread *t, const Definition *d, Class *draft) {
  if (!d->file_stays) {
    draft->first_file.bytes.start =
        (const uint8_t *)arena_copy_symbol(draft->arena, (Symbol){(const char *)d->file.start, d->file.length}).bytes;
    draft->source = d->source ? arena_copy_symbol(draft->arena, symbol_of(d->source)).bytes : NULL;
  }
  if (d->original.start) {
    Symbol copy = arena_copy_symbol(draft->arena, (Symbol){(const char *)d->original.start, d->original.length});
    draft->first_file.revision = ARENA_NEW(draft->arena, Revision, 1);
    draft->first_file.revision->original = (Bytes){(const uint8_t *)copy.bytes, copy.length};
  }
  Refusal refusal = {0};
  if (!parser_parse(draft, &refusal)) {
    AUTO_FREE char *message = refusal.message;
    return throw_new(t, refusal.exception, "%s", message);
  }
  if (d->name.bytes && !d->hidden && !symbol_equals(d->name, draft->name))
    return throw_new(t, JDK_NO_CLASS_DEF_FOUND_ERROR, "%.*s (wrong name: %.*s)", SYMBOL_ARGS(d->name),
                     SYMBOL_ARGS(draft->name));
  if (draft->file->super_index == 0 && jdk_loaded_class(JDK_OBJECT) && (d->hidden || d->loader == &boot_loader))
    return throw_new(t, JDK_CLASS_FORMAT_ERROR, "Invalid superclass index 0 in class file %.*s",
                     SYMBOL_ARGS(draft->name));
  return true;
}

// A hidden class is `Name+0x...` inside and `Name/0x...` to Java. It is in no loader's table, so no name finds it.
static bool give_names(Thread *t, const Definition *d, Class *draft) {
  static _Atomic uint64_t hidden_count;
  Symbol base = d->name.bytes ? d->name : draft->name;
  if (d->hidden) {
    AUTO_FREE char *name = memory_format("%.*s+0x%016llx", SYMBOL_ARGS(base), (unsigned long long)++hidden_count);
    draft->name = arena_copy_symbol(draft->arena, symbol_of(name));
  }
  char *binary_name = text_replace((char *)arena_copy_symbol(draft->arena, draft->name).bytes, '/', '.');
  if (d->hidden)
    binary_name[base.length] = '/';
  draft->binary_name = binary_name;
  if (symbol_starts_with(base, "java/") && d->loader != &boot_loader && !d->loader->is_platform)
    return throw_new(t, JDK_SECURITY_EXCEPTION,
                     "Class loader (instance of): %s tried to load prohibited package name: %.*s",
                     d->loader->description, (int)(strrchr(binary_name, '.') - binary_name), binary_name);
  return true;
}

static const Pending *find_pending(const Loader *loader, Symbol name) {
  const Pending *each = pending;
  while (each && !(each->draft->loader == loader && symbol_equals(each->draft->name, name)))
    each = each->next;
  return each;
}

// Other threads' classes count too, because each of those threads may hold its loader's lock for that name. The one
// that would close the circle is refused, and the rest then come round to their own class. Returns the name of a class
// on the circle, or none.
static Symbol find_circle(const Pending *self) {
  Symbol name = self->draft->name;
  uint32_t count = 0;
  for (const Pending *each = pending; each; each = each->next, count++)
    if (each->thread == self->thread && each->draft->loader == self->draft->loader &&
        symbol_equals(each->draft->name, name))
      return name;
  const Pending *link = self;
  for (; link && !symbol_equals(link->supertype, name) && count > 0; count--)
    link = find_pending(self->draft->loader, link->supertype);
  return link && symbol_equals(link->supertype, name) ? self->supertype : (Symbol){0};
}

// Adds it, unless it returns what `find_circle` has found.
static Symbol add_pending(Pending *self) {
  REGISTRY_LOCKED;
  Symbol circular = find_circle(self);
  if (!circular.bytes) {
    self->next = pending;
    pending = self;
  }
  return circular;
}

static void remove_pending(const Pending *self) {
  REGISTRY_LOCKED;
  Pending **link = &pending;
  while (*link != self)
    link = &(*link)->next;
  *link = self->next;
}

static bool load_supertype(Thread *t, const Class *draft, Symbol name, Class **out) {
  if ((*out = loader_find_loaded(draft->loader, name)))
    return true;
  TRY(class_check_depth(t)); // The boot loader calls no Java code, which would check.
  Pending self = {draft, name, t, NULL};
  Symbol circular = add_pending(&self);
  if (circular.bytes)
    return throw_new(t, JDK_CLASS_CIRCULARITY_ERROR, "%.*s", SYMBOL_ARGS(circular));
  bool loaded = loader_load(t, draft->loader, name, out);
  remove_pending(&self);
  return loaded;
}

static bool load_supertypes(Thread *t, Class *draft) {
  draft->interfaces = ARENA_NEW(draft->arena, Class *, draft->interface_count);
  for (uint32_t i = 0; i < draft->interface_count; i++)
    TRY(load_supertype(t, draft, parser_interface_name(draft, i), &draft->interfaces[i]));
  return !draft->file->super_index ||
         load_supertype(t, draft, constant_pool_symbol(draft->file, draft->file->super_index), &draft->super);
}

static bool is_permitted(const Class *class, const Class *super) {
  Bytes permitted = class_attribute(super, "PermittedSubclasses");
  return !permitted.start || (class_module(class) == class_module(super) &&
                              (class->flags & ACC_PUBLIC || class->package == super->package) &&
                              attribute_lists_class(super->file, permitted, class->name));
}

static bool check_supertypes(Thread *t, const Class *class) {
  const JdkClass error = JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR;
  const char *name = class->binary_name;
  const Class *super = class->super;
  if (class_is_interface(super))
    return throw_new(t, error, "class %s has interface %s as super class", name, super->binary_name);
  if (super->flags & ACC_FINAL)
    return throw_new(t, error, "class %s cannot inherit from final class %s", name, super->binary_name);
  if (!is_permitted(class, super))
    return throw_new(t, error, "class %s cannot inherit from sealed class %s", name, super->binary_name);
  TRY(access_check_supertype(t, class, super));
  for (uint32_t i = 0; i < class->interface_count; i++) {
    const Class *interface = class->interfaces[i];
    if (!class_is_interface(interface)) {
      AUTO_FREE char *origin = module_describe_class(interface);
      return throw_new(t, error, "class %s can not implement %s, because it is not an interface (%s)", name,
                       interface->binary_name, origin);
    }
    if (!is_permitted(class, interface))
      return throw_new(t, error, "class %s cannot %s sealed interface %s", name,
                       class_is_interface(class) ? "extend" : "implement", interface->binary_name);
    TRY(access_check_supertype(t, class, interface));
  }
  const Method *final = dispatch_overridden_final(class);
  return !final || throw_new(t, error, "class %s overrides final method %s.%.*s%.*s", name, final->holder->binary_name,
                             SYMBOL_ARGS(method_name(final)), SYMBOL_ARGS(method_descriptor(final)));
}

static bool has_finalizer(const Class *class) {
  const Method *finalize = class_declared_method(class, symbol_of("finalize"), symbol_of("()V"));
  if (!finalize)
    return class->super && class->super->has_finalizer;
  return !finalize->bytecode || finalize->bytecode[0] != OP_RETURN;
}

// Moves the draft to its lasting place.
static Class *settle(const Class *draft) {
  Class *class = arena_allocate(draft->arena, sizeof *class + dispatch_vtable_bound(draft) * sizeof(Method *));
  memcpy(class, draft, sizeof *class);
  for (uint32_t i = 0; i < class->field_count; i++)
    class->fields[i].holder = class;
  class->file = &class->first_file;
  class->file->class = class;
  for (uint32_t i = 0; i < class->method_count; i++) {
    class->methods[i].holder = class;
    class->methods[i].file = class->file;
  }
  class->has_finalizer = options.finalization && has_finalizer(class);
  return class;
}

static bool make_mirror(Thread *t, Class *class, Handle mirror) {
  if (!layout_mirror(class))
    return throw_out_of_memory(t, "Metaspace");
  if (class->well_known != JDK_CLASSES_LISTED)
    jdk_class_examine(class);
  return mirror_create(t, class, mirror);
}

bool define_first_mirrors(Thread *t) {
  HANDLE_SCOPE(scope, t);
  Handle mirror = handle_new(&scope);
  // Class is the newest, and so comes first: every mirror needs the offsets of its fields.
  for (Class *class = registry.classes; class; class = class->next)
    TRY(make_mirror(t, class, mirror));
  return true;
}

// Takes the draft as far as a class with a mirror.
static bool build(Thread *t, const Definition *d, Class *draft, Handle mirror, Class **out) {
  TRY(parse(t, d, draft) && give_names(t, d, draft) && load_supertypes(t, draft));
  // Recording it fails now just as it would later, when a permanent class could no longer be freed.
  TRY(d->yields || !loader_find_loaded(d->loader, draft->name) || registry_record(t, d->loader, draft));
  draft->package = module_package_for(d->loader, draft->name);
  TRY((draft->trusted && d->file_stays) || !draft->super || check_supertypes(t, draft));
  Class *class = *out = settle(draft);
  class->well_known = d->loader == &boot_loader ? jdk_class_named(class->name) : JDK_CLASSES_LISTED;
  class->has_leaves = d->loader == &boot_loader && leaves_are_for_class(class->name);
  if (!layout_instances(class))
    return throw_out_of_memory(t, "Metaspace");
  dispatch_build(class);
  if (!jdk_loaded_class(JDK_CLASS) || make_mirror(t, class, mirror))
    return true;
  unloading_free_types(class);
  return false;
}

static bool publish(Thread *t, const Definition *d, Handle mirror, Class *class) {
  if (d->protection_domain.slot)
    field_set_reference(mirror, JDK_CLASS_PROTECTION_DOMAIN, d->protection_domain);
  if (d->class_data.slot)
    field_set_reference(mirror, JDK_CLASS_CLASS_DATA, d->class_data);
  TRY(d->unloads_alone || registry_keep_alive(t, d->loader, class));
  if (!d->hidden)
    return (d->yields && registry_record_if_first(d->loader, class)) || registry_record(t, d->loader, class);

  class->nest_host = d->nest_host ? d->nest_host : class;
  if (d->nest_host && d->nest_host->hidden) { // The loader may not keep it alive.
    HANDLE_SCOPE(scope, t);
    TRY(class_add_constant(t, class, handle_of(&scope, class_mirror(d->nest_host)), &(int32_t){0}));
  }
  REGISTRY_LOCKED;
  registry_add_class(class);
  return true;
}

static bool define(Thread *t, const Definition *d, Class **out) {
  int64_t start_nanos = recorder_is_running() ? recorder_now_nanos() : 0;
  bool trusted = d->trusted && (d->written_here || !options.verify_local);
  Class draft = {
      .name = d->name,
      .first_file = {.bytes = d->file, .trusted = trusted && !d->is_transformed},
      .source = d->source,
      .loader = d->loader,
      .arena = &boot_loader.arena,
      .permanent = d->loader->permanent && !d->unloads_alone,
      .hidden = d->hidden,
      .trusted = trusted,
      .privileged = d->privileged || d->loader == &boot_loader || d->loader->is_platform,
  };
  if (!d->trusted || !draft.permanent) {
    TRY(metaspace_make_room(t, d->file.length));
    draft.arena = memory_allocate(1, sizeof *draft.arena);
    *draft.arena = (Arena){.bump.chunk_bytes = ARENA_SMALL_CHUNK_BYTES, .unloadable = !draft.permanent};
  }
  HANDLE_SCOPE(scope, t);
  Handle mirror = handle_new(&scope);
  if (!build(t, d, &draft, mirror, out)) {
    unloading_free_arena(&draft);
    return false;
  }
  const Class *class = *out;
  TRY(publish(t, d, mirror, *out));
  if (!class->listed) {
    *out = loader_find_loaded(d->loader, class->name);
    return true;
  }
  if (!options.class_unloading && !class->permanent)
    global_handle_new(GLOBAL_VM, handle_get(mirror));
  vm_events_class_loaded(class, start_nanos);
  log_line(LOG_CLASS_LOAD, "%s source: %s", class->binary_name, class->source ? class->source : "__JVM_DefineClass__");
  return true;
}

bool define_class(Thread *t, const Definition *definition, Class **out) {
  if (!definition->hidden && !definition->is_seen && agents_see_classes(t))
    return agents_define_class(t, definition, out);
  HANDLE_SCOPE(scope, t);
  Handle loader = handle_of(&scope, loader_object(definition->loader));
  if (definition->loader->parallel_capable || definition->hidden)
    return define(t, definition, out);
  monitor_lock(t, loader);
  bool defined = define(t, definition, out);
  monitor_unlock(t, handle_get(loader));
  return defined;
}

bool loader_define(Thread *t, Loader *loader, Symbol name, Bytes file, Class **out) {
  return define_class(t, &(Definition){.loader = loader, .name = name, .file = file}, out);
}

bool loader_define_hidden(Thread *t, ClassFile *host, Bytes file, Class **out) {
  HANDLE_SCOPE(scope, t);
  Class *lookup = host->class;
  Definition definition = {.unloads_alone = host != &lookup->first_file,
                           .loader = lookup->loader,
                           .file = file,
                           .source = lookup->binary_name,
                           .trusted = true,
                           .written_here = true,
                           .hidden = true};
  TRY(access_nest_host(t, lookup, &definition.nest_host));
  definition.protection_domain =
      handle_of(&scope, *(GcRef *)jdk_field_address(class_mirror(lookup), JDK_CLASS_PROTECTION_DOMAIN));
  TRY(define_class(t, &definition, out));
  return !definition.unloads_alone ||
         class_file_add_constant(t, host, handle_of(&scope, class_mirror(*out)), &(int32_t){0});
}
