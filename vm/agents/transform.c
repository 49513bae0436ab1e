// The event ClassFileLoadHook. The agents that cannot retransform see a file first, each in the form that the one
// before left it in, and then those that can. A retransformation runs only the second group.
#include "vm/agents/environment.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/parser.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

void transformed_free(Transformed *file) {
  free(file->buffers[0]);
  free(file->buffers[1]);
}

static void show(Thread *t, Environment *agent, const Definition *d, const Class *class, Transformed *file) {
  jvmtiEventClassFileLoadHook callback = agent->on_class_file;
  if (!callback)
    return;
  LOCAL_FRAME(frame, t);
  jclass mirror = class ? jni_object(handle_of(&frame.scope, class_mirror(class))) : NULL;
  jobject loader = jni_object(handle_of(&frame.scope, loader_object(d->loader)));
  jobject domain = d->protection_domain.slot ? jni_object(d->protection_domain) : NULL;
  AUTO_FREE char *name = d->name.bytes ? symbol_to_text(d->name) : NULL;
  jint length = 0;
  uint8_t *made = NULL, **buffer = &file->buffers[agent->capabilities.can_retransform_classes];
  thread_enter_native(t);
  callback(&agent->functions, &t->env, mirror, loader, name, domain, (jint)file->bytes.length, file->bytes.start,
           &length, &made);
  thread_leave_native(t);
  exception_clear(t);
  if (made) {
    free(*buffer);
    *buffer = made;
    file->bytes = (Bytes){made, (uint32_t)length};
  }
}

void transform(Thread *t, const Definition *definition, const Class *class, bool is_retransformation,
               Transformed *file) {
  for (Environment *each = environments; each && !is_retransformation; each = each->next)
    if (each->wants_class_files && !each->capabilities.can_retransform_classes)
      show(t, each, definition, class, file);
  file->original = file->bytes;
  for (Environment *each = environments; each; each = each->next)
    if (each->wants_class_files && each->capabilities.can_retransform_classes)
      show(t, each, definition, class, file);
}

void transform_open_module(Thread *t, const Class *class) {
  Module *module = class_module(class);
  if (!module->name || atomic_exchange(&module->is_transformed, true))
    return;
  HANDLE_SCOPE(scope, t);
  if (!jdk_call(t, JDK_TRANSFORMED_BY_AGENT, &(Value){.l = handle_of(&scope, module_object(module))}, NULL))
    exception_clear(t);
}

// ---- At a first load

// Leaves may stand in for the methods that no agent has touched.
static void note_changes(Thread *t, Class *class, Bytes untouched) {
  Arena arena = {.bump.chunk_bytes = ARENA_SMALL_CHUNK_BYTES};
  Class before = {.first_file.bytes = untouched, .arena = &arena, .loader = class->loader};
  Refusal refusal = {0};
  stand_ins_mark_changes(parser_parse(&before, &refusal) ? &before : NULL, class);
  free(refusal.message);
  arena_free(&arena);
  stand_ins_dismiss(t, class);
}

static bool define_changed(Thread *t, Definition d, const Transformed *file, Class **out) {
  Bytes untouched = d.file;
  d.file = file->bytes;
  d.file_stays = false;
  d.is_transformed = true;
  d.original = file->original.start == file->bytes.start ? (Bytes){0} : file->original;
  TRY(define_class(t, &d, out));
  if ((*out)->loader == &boot_loader)
    note_changes(t, *out, untouched);
  transform_open_module(t, *out);
  return true;
}

// The VM's own threads can run no Java code.
bool agents_see_classes(const Thread *t) {
  return environments && agents_phase == JVMTI_PHASE_LIVE && t->object != GC_NULL;
}

bool agents_define_class(Thread *t, const Definition *definition, Class **out) {
  __attribute__((cleanup(transformed_free))) Transformed file = {.bytes = definition->file};
  transform(t, definition, NULL, false, &file);
  Definition seen = *definition;
  seen.is_seen = true;
  return file.bytes.start == seen.file.start ? define_class(t, &seen, out) : define_changed(t, seen, &file, out);
}

// ---- Native method prefixes. An agent wraps the native `run` in a Java method of that name, and renames the native
// `PREFIXrun`. It is still to be bound as `run`.

// The prefixes were added in the order of the list, so they are taken off from its end.
static Symbol strip_prefixes(const Environment *agent, Symbol name) {
  if (!agent)
    return name;
  name = strip_prefixes(agent->next, name);
  const StringList *prefixes = agent->native_prefixes;
  for (size_t i = prefixes ? prefixes->count : 0; i-- > 0;)
    if (symbol_starts_with(name, prefixes->items[i]))
      name = symbol_slice(name, (uint32_t)strlen(prefixes->items[i]), name.length);
  return name;
}

const Method *agents_wrapper_of(const Method *native) {
  Symbol name = strip_prefixes(environments, method_name(native));
  const Method *wrapper = name.length == method_name(native).length
                              ? NULL
                              : class_declared_method(native->holder, name, method_descriptor(native));
  return wrapper && !(wrapper->flags & ACC_NATIVE) ? wrapper : NULL;
}
