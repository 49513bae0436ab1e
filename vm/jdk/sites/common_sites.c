// Recognizes a site by the name and type of its bootstrap method. Only the boot loader can define classes in
// java.lang, so the name is enough.
#include "vm/jdk/sites/common_sites.h"

#include "gc/base/lock.h"
#include "vm/base/java_home.h"
#include "vm/base/options.h"
#include "vm/runtime/classes/access.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

#define LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define TO_CALL_SITE ")Ljava/lang/invoke/CallSite;"

// Far beyond what people write, and short enough that nothing made from such names can overflow a class file.
enum { MAX_NAME_BYTES = 4096 };

static const struct {
  const char *class, *name, *descriptor;
  SiteLinker *link;
  Releases checked; // As for a leaf.
} linkers[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     LOOKUP_AND_NAME METHOD_TYPE METHOD_TYPE "Ljava/lang/invoke/MethodHandle;" METHOD_TYPE TO_CALL_SITE,
     lambda_site_link, RELEASES(17, 25)},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory",
     LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;" TO_CALL_SITE, serializable_lambda_site_link, RELEASES(17, 25)},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     LOOKUP_AND_NAME METHOD_TYPE "Ljava/lang/String;[Ljava/lang/Object;" TO_CALL_SITE, concat_site_link,
     RELEASES(17, 25)},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;"
                     "[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
     record_site_link, RELEASES(17, 25)},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;" TO_CALL_SITE,
     type_switch_site_link, RELEASES(21, 25)},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;" TO_CALL_SITE,
     enum_switch_site_link, RELEASES(21, 25)},
};

uint16_t site_argument(const Site *site, size_t position, ConstantTag tag) {
  uint16_t index = position < site->bootstrap.argument_count ? read_u2(site->bootstrap.arguments + 2 * position) : 0;
  return constant_pool_tag(site->file, index) == tag ? index : 0;
}

bool site_resolve_type(Thread *t, const Site *site, Symbol descriptor, Class **out) {
  return loader_load_descriptor(t, site->caller->loader, descriptor, out) && access_check_class(t, site->caller, *out);
}

bool site_handle_names(const ClassFile *file, uint16_t index, const char *holder, const char *name) {
  if (constant_pool_tag(file, index) != CONSTANT_METHOD_HANDLE)
    return false;
  MethodHandleRef handle = constant_pool_method_handle(file, index);
  MemberRef method = constant_pool_member(file, handle.member_index);
  return handle.kind == REF_INVOKE_STATIC && symbol_is(method.name, name) &&
         symbol_is(constant_pool_symbol(file, method.class_index), holder);
}

// Threads that race may each define a class; either will do.
bool site_shared_invoker(Thread *t, const char *shape, InvokerDefiner *define, Method **out) {
  static Lock lock = LOCK_OF_RANK(SHARED_INVOKERS);
  static SymbolMap invokers;
  lock_take(&lock);
  *out = symbol_map_get(&invokers, symbol_of(shape));
  lock_release(&lock);
  if (*out)
    return true;
  TRY(define(t, shape, out));
  lock_take(&lock);
  symbol_map_put(&invokers, arena_copy_symbol((*out)->holder->arena, symbol_of(shape)), *out);
  lock_release(&lock);
  return true;
}

static SiteLinker *find_linker(const Site *site) {
  uint16_t handle = site->bootstrap.method_handle_index;
  uint16_t method = constant_pool_method_handle(site->file, handle).member_index;
  for (size_t i = 0; i < sizeof linkers / sizeof *linkers; i++)
    if (site_handle_names(site->file, handle, linkers[i].class, linkers[i].name) &&
        constant_pool_tag(site->file, method) == CONSTANT_METHODREF &&
        symbol_is(constant_pool_member(site->file, method).descriptor, linkers[i].descriptor) &&
        releases_include(linkers[i].checked, jdk_release.number))
      return linkers[i].link;
  return NULL;
}

bool common_site_link(Thread *t, ClassFile *file, uint16_t index, CallSite *out) {
  *out = (CallSite){NULL, CALL_SITE_NO_APPENDIX};
  MemberRef member = constant_pool_member(file, index);
  Site site = {file->class, file, member.name, member.descriptor,
               constant_pool_bootstrap(file, member.bootstrap_index)};
  SiteLinker *link = find_linker(&site);
  if (!link || !options.link_common_sites || site.caller->name.length + site.descriptor.length > MAX_NAME_BYTES ||
      link(t, &site, out))
    return true;
  TRY(exception_is(t, JDK_LINKAGE_ERROR));
  exception_clear(t); // The bootstrap method will meet the same trouble, and report it in the JDK's way.
  out->invoker = NULL;
  return true;
}
