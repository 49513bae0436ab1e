// The functions of JVMTI that libinstrument calls. Every other entry of the table says that it is not available, and so
// does a request for any other capability or event.
#include "vm/agents/agents.h"
#include "vm/agents/environment.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/loading/boot_path.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <unistd.h>

Environment *_Atomic environments;
_Atomic jvmtiPhase agents_phase = JVMTI_PHASE_ONLOAD;

#define REQUIRE(condition, error) \
  do { \
    if (!(condition)) \
      return JVMTI_ERROR_##error; \
  } while (0)

// Defines a function of the table, in which `SELF` is the environment.
#define FUNCTION(name, ...) static jvmtiError name(jvmtiEnv *env __attribute__((unused)), ##__VA_ARGS__)
#define SELF ((Environment *)env)

// As JNI_ENTER, for a function that needs a running VM.
#define ENTER_LIVE_VM \
  REQUIRE(agents_phase == JVMTI_PHASE_LIVE, WRONG_PHASE); \
  REQUIRE(thread_current(), UNATTACHED_THREAD); \
  JNI_ENTER_FOR_JAVA(&thread_current()->env)

// ---- The environment

FUNCTION(not_available) { return JVMTI_ERROR_NOT_AVAILABLE; }

FUNCTION(allocate, jlong size_bytes, unsigned char **out) {
  REQUIRE(out, NULL_POINTER);
  REQUIRE(size_bytes >= 0, ILLEGAL_ARGUMENT);
  *out = size_bytes ? malloc((size_t)size_bytes) : NULL;
  return *out || !size_bytes ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

FUNCTION(deallocate, unsigned char *memory) {
  free(memory);
  return JVMTI_ERROR_NONE;
}

FUNCTION(dispose) {
  SELF->wants_start = SELF->wants_class_files = false;
  SELF->native_prefixes = NULL;
  return JVMTI_ERROR_NONE;
}

// Defines a function that only stores `answer`.
#define GETTER(name, Type, answer) \
  FUNCTION(name, Type *out) { /* NOLINT(bugprone-macro-parentheses) */ \
    REQUIRE(out, NULL_POINTER); \
    *out = answer; \
    return JVMTI_ERROR_NONE; \
  }

static const jvmtiCapabilities POTENTIAL = {.can_redefine_classes = 1,
                                            .can_retransform_classes = 1,
                                            .can_maintain_original_method_order = 1,
                                            .can_set_native_method_prefix = 1};

GETTER(get_phase, jvmtiPhase, agents_phase)
GETTER(get_storage, void *, (void *)SELF->storage)
GETTER(get_capabilities, jvmtiCapabilities, SELF->capabilities)
GETTER(get_potential_capabilities, jvmtiCapabilities, POTENTIAL)

FUNCTION(add_capabilities, const jvmtiCapabilities *wanted) {
  REQUIRE(wanted, NULL_POINTER);
  for (size_t i = 0; i < sizeof *wanted; i++)
    REQUIRE(!(((const uint8_t *)wanted)[i] & ~((const uint8_t *)&POTENTIAL)[i]), NOT_AVAILABLE);
  for (size_t i = 0; i < sizeof *wanted; i++)
    ((uint8_t *)&SELF->capabilities)[i] |= ((const uint8_t *)wanted)[i];
  return JVMTI_ERROR_NONE;
}

FUNCTION(set_storage, const void *data) {
  SELF->storage = data;
  return JVMTI_ERROR_NONE;
}

// These two serve only the calling thread.
FUNCTION(get_thread_storage, jthread thread, void **out) {
  REQUIRE(out, NULL_POINTER);
  REQUIRE(!thread, NOT_AVAILABLE);
  *out = pthread_getspecific(SELF->thread_storage);
  return JVMTI_ERROR_NONE;
}

FUNCTION(set_thread_storage, jthread thread, const void *data) {
  REQUIRE(!thread, NOT_AVAILABLE);
  return pthread_setspecific(SELF->thread_storage, data) == 0 ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

FUNCTION(set_callbacks, const jvmtiEventCallbacks *given, jint size_bytes) {
  REQUIRE(size_bytes >= 0, ILLEGAL_ARGUMENT);
  jvmtiEventCallbacks callbacks = {0};
  if (given)
    memcpy(&callbacks, given, (size_t)size_bytes < sizeof callbacks ? (size_t)size_bytes : sizeof callbacks);
  SELF->on_start = callbacks.VMInit;
  SELF->on_class_file = callbacks.ClassFileLoadHook;
  return JVMTI_ERROR_NONE;
}

FUNCTION(set_event_mode, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...) {
  REQUIRE(!thread && (event == JVMTI_EVENT_VM_INIT || event == JVMTI_EVENT_CLASS_FILE_LOAD_HOOK), NOT_AVAILABLE);
  *(event == JVMTI_EVENT_VM_INIT ? &SELF->wants_start : &SELF->wants_class_files) = mode == JVMTI_ENABLE;
  return JVMTI_ERROR_NONE;
}

// The list that this replaces stays, since another thread may be reading it.
FUNCTION(set_native_prefixes, jint count, char **prefixes) {
  REQUIRE(SELF->capabilities.can_set_native_method_prefix, MUST_POSSESS_CAPABILITY);
  REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
  REQUIRE(prefixes, NULL_POINTER);
  StringList *list = memory_allocate(1, sizeof *list);
  for (jint i = 0; i < count; i++)
    string_list_add(list, memory_format("%s", prefixes[i] ? prefixes[i] : ""));
  SELF->native_prefixes = list;
  return JVMTI_ERROR_NONE;
}

// ---- Queries

// A loader initiates no hidden class, since it cannot find one by name, and the arrays of whatever it initiates.
static bool is_initiated_by(Class *class, Loader *loader) {
  const Class *element = class_element(class);
  return class_is_primitive(element) ||
         (!element->hidden && (element->loader == loader || loader_find_loaded(loader, element->name) == element));
}

// NULL stands for any loader.
static void list_classes(HandleScope *scope, Loader *loader, jint *count, jclass **out) {
  LIST_OF(jclass) found = {0};
  handle_scope_close(scope);
  for (Class *class = loader_first_class(); class; class = class->next)
    if (!class_is_primitive(class) && (!loader || is_initiated_by(class, loader)))
      LIST_ADD(&found, jni_return(scope, class_mirror(class)));
  *count = (jint)found.count;
  *out = found.items;
}

FUNCTION(get_loaded_classes, jint *count, jclass **out) {
  REQUIRE(count && out, NULL_POINTER);
  REQUIRE(thread_current(), UNATTACHED_THREAD);
  JNI_ENTER(&thread_current()->env);
  list_classes(&scope, NULL, count, out);
  return JVMTI_ERROR_NONE;
}

FUNCTION(get_loader_classes, jobject loader, jint *count, jclass **out) {
  REQUIRE(count && out, NULL_POINTER);
  REQUIRE(thread_current(), UNATTACHED_THREAD);
  JNI_ENTER(&thread_current()->env);
  list_classes(&scope, loader_of(t, jni_handle(loader)), count, out);
  return JVMTI_ERROR_NONE;
}

FUNCTION(get_named_module, jobject loader, const char *package_name, jobject *out) {
  REQUIRE(package_name && out, NULL_POINTER);
  REQUIRE(thread_current(), UNATTACHED_THREAD);
  JNI_ENTER(&thread_current()->env);
  const Package *package = module_find_package(loader_of(t, jni_handle(loader)), symbol_of(package_name));
  *out = package && package->module->name ? jni_return(&scope, module_object(package->module)) : NULL;
  return JVMTI_ERROR_NONE;
}

FUNCTION(get_object_size, jobject object, jlong *out) {
  REQUIRE(out, NULL_POINTER);
  ENTER_LIVE_VM;
  REQUIRE(jni_ref(object) != GC_NULL, INVALID_OBJECT);
  *out = (jlong)gc_object_size_bytes(jni_ref(object));
  return JVMTI_ERROR_NONE;
}

static bool is_class(jobject object) {
  return jni_ref(object) != GC_NULL && class_of(jni_ref(object)) == jdk_loaded_class(JDK_CLASS);
}

FUNCTION(is_modifiable, jclass class, jboolean *out) {
  REQUIRE(out, NULL_POINTER);
  ENTER_LIVE_VM;
  REQUIRE(is_class(class), INVALID_CLASS);
  *out = class_is_modifiable(jni_class(class));
  return JVMTI_ERROR_NONE;
}

// ---- Class paths

FUNCTION(add_to_boot_path, const char *path) {
  REQUIRE(path, NULL_POINTER);
  if (agents_phase != JVMTI_PHASE_ONLOAD)
    return boot_path_append_jar(path) ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
  string_list_add(&options.boot_class_path, memory_format("%s", path));
  return JVMTI_ERROR_NONE;
}

static bool append_to_system_loader(Thread *t, const char *path, jvmtiError *error) {
  HANDLE_SCOPE(scope, t);
  Value arguments[] = {{.l = handle_new(&scope)}, {.l = handle_new(&scope)}};
  TRY(jdk_call(t, JDK_CLASS_LOADER_GET_SYSTEM, NULL, &arguments[0]) && string_new(t, path, arguments[1].l));
  const JdkMemberRow *row = jdk_method_row(JDK_APPEND_FOR_INSTRUMENTATION);
  Method *append =
      class_find_method(class_of(handle_get(arguments[0].l)), symbol_of(row->name), symbol_of(row->descriptor));
  *error = append && !(append->flags & ACC_STATIC) ? JVMTI_ERROR_NONE : JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
  return *error || call_method(t, append, arguments, NULL);
}

FUNCTION(add_to_class_path, const char *path) {
  REQUIRE(path, NULL_POINTER);
  REQUIRE(access(path, R_OK) == 0, ILLEGAL_ARGUMENT);
  ENTER_LIVE_VM;
  jvmtiError error;
  if (append_to_system_loader(t, path, &error))
    return error;
  exception_clear(t);
  return JVMTI_ERROR_INTERNAL;
}

// ---- Changing classes

static jvmtiError change(const jvmtiClassDefinition *definitions, jint count) {
  ENTER_LIVE_VM;
  for (jint i = 0; i < count; i++) {
    REQUIRE(is_class(definitions[i].klass), INVALID_CLASS);
    REQUIRE(class_is_modifiable(jni_class(definitions[i].klass)), UNMODIFIABLE_CLASS);
  }
  return redefine_classes(t, definitions, (uint32_t)count);
}

FUNCTION(redefine, jint count, const jvmtiClassDefinition *definitions) {
  REQUIRE(SELF->capabilities.can_redefine_classes, MUST_POSSESS_CAPABILITY);
  REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
  REQUIRE(definitions, NULL_POINTER);
  for (jint i = 0; i < count; i++) {
    REQUIRE(definitions[i].class_bytes, NULL_POINTER);
    REQUIRE(definitions[i].class_byte_count > 0, INVALID_CLASS_FORMAT);
  }
  return change(definitions, count);
}

FUNCTION(retransform, jint count, const jclass *classes) {
  REQUIRE(SELF->capabilities.can_retransform_classes, MUST_POSSESS_CAPABILITY);
  REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
  REQUIRE(classes, NULL_POINTER);
  AUTO_FREE jvmtiClassDefinition *definitions = memory_allocate((size_t)count, sizeof *definitions);
  for (jint i = 0; i < count; i++)
    definitions[i].klass = classes[i];
  return change(definitions, count);
}

// ---- The table

static union {
  struct jvmtiInterface_1_ named;
  jvmtiError (*entries[sizeof(struct jvmtiInterface_1_) / sizeof(void *)])(jvmtiEnv *env);
} table;

static void fill_table(void) {
  table.named = (struct jvmtiInterface_1_){
      .Allocate = allocate,
      .Deallocate = deallocate,
      .DisposeEnvironment = dispose,
      .GetPhase = get_phase,
      .GetEnvironmentLocalStorage = get_storage,
      .SetEnvironmentLocalStorage = set_storage,
      .GetThreadLocalStorage = get_thread_storage,
      .SetThreadLocalStorage = set_thread_storage,
      .SetEventCallbacks = set_callbacks,
      .SetEventNotificationMode = set_event_mode,
      .GetCapabilities = get_capabilities,
      .GetPotentialCapabilities = get_potential_capabilities,
      .AddCapabilities = add_capabilities,
      .GetLoadedClasses = get_loaded_classes,
      .GetClassLoaderClasses = get_loader_classes,
      .GetObjectSize = get_object_size,
      .GetNamedModule = get_named_module,
      .IsModifiableClass = is_modifiable,
      .AddToBootstrapClassLoaderSearch = add_to_boot_path,
      .AddToSystemClassLoaderSearch = add_to_class_path,
      .RedefineClasses = redefine,
      .RetransformClasses = retransform,
      .SetNativeMethodPrefixes = set_native_prefixes,
  };
  for (size_t i = 0; i < sizeof table.entries / sizeof *table.entries; i++)
    if (!table.entries[i])
      table.entries[i] = not_available;
}

jint agents_get_environment(void **out, jint version) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  *out = NULL;
  if ((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) != JVMTI_VERSION_INTERFACE_JVMTI)
    return JNI_EVERSION;
  pthread_once(&once, fill_table);
  Environment *made = memory_allocate(1, sizeof *made);
  if (pthread_key_create(&made->thread_storage, NULL) != 0) {
    free(made);
    return JNI_ENOMEM;
  }
  made->functions = &table.named;
  Environment *_Atomic *link = &environments;
  for (Environment *last = NULL; !atomic_compare_exchange_strong(link, &last, made); last = NULL)
    link = &last->next;
  *out = made;
  return JNI_OK;
}
