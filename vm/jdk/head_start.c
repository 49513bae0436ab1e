// The helper loads classes that every start needs, and translates the huge generated methods that describe the JDK's
// modules. It links and initializes nothing, so Java code cannot tell. The list is only a hint: a name that this
// update of the JDK lacks is skipped, and a class that it misses is loaded when it is needed.
#include "vm/jdk/head_start.h"

#include "vm/interpreter/code_cache.h"
#include "vm/runtime/loader.h"
#include "vm/runtime/options.h"
#include "vm/runtime/thread.h"
#include "vm/runtime/throw.h"

static const char MODULE_TABLE[] = "jdk/internal/module/SystemModules$default";

// The larger classes that the later phases load, separated by spaces.
static const char CLASS_NAMES[] =
    "jdk/internal/module/ModuleBootstrap java/lang/module/ModuleDescriptor java/io/File java/io/UnixFileSystem "
    "java/lang/StringBuilder java/net/URI jdk/internal/module/SystemModuleFinders jdk/internal/module/ModulePatcher "
    "jdk/internal/module/Builder java/util/ArrayList java/util/ArrayDeque java/util/HashSet java/util/WeakHashMap "
    "java/util/Optional jdk/internal/loader/BootLoader jdk/internal/loader/NativeLibraries "
    "jdk/internal/loader/ClassLoaders$AppClassLoader jdk/internal/loader/URLClassPath java/security/ProtectionDomain "
    "java/security/CodeSource java/net/URL sun/net/www/ParseUtil java/util/HexFormat java/lang/Character "
    "sun/net/www/protocol/file/Handler sun/net/util/IPAddressUtil jdk/internal/module/Modules "
    "java/lang/module/Configuration java/lang/ModuleLayer java/util/concurrent/CopyOnWriteArrayList "
    "java/lang/invoke/StringConcatFactory sun/launcher/LauncherHelper java/util/Locale java/nio/HeapCharBuffer";

static pthread_mutex_t working = PTHREAD_MUTEX_INITIALIZER; // The helper holds it.
static _Atomic bool ended;

static Class *load(Thread *t, Symbol name) {
  Class *class = NULL;
  if (!ended && !loader_try_load(t, &boot_loader, name, &class))
    exception_clear(t);
  return class;
}

static void help(Thread *t) {
  thread_lock_mutex(t, &working);
  Class *table = load(t, symbol_of(MODULE_TABLE));
  const Code *code;
  for (uint32_t i = 0; table && i < table->method_count && !ended; i++)
    if (!code_cache_get(t, &table->methods[i], &code))
      exception_clear(t);
  for (const char *name = CLASS_NAMES; *name; name += *name == ' ') {
    Symbol symbol = {name, (uint32_t)strcspn(name, " ")};
    load(t, symbol);
    name += symbol.length;
  }
  pthread_mutex_unlock(&working);
}

void head_start_begin(void) {
  ended = gc_processor_count() == 1 || options.stress_seed != 0;
  if (!ended && !thread_start_service("Boot Helper", help))
    ended = true;
}

void head_start_end(Thread *t) {
  ended = true;
  thread_lock_mutex(t, &working);
  pthread_mutex_unlock(&working);
}
