// Recognizes a site by the name and type of its bootstrap method. Only the boot loader can define classes in
// java.lang, so the name is enough.
#include "vm/jdk/sites/common_sites.h"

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
} linkers[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     LOOKUP_AND_NAME METHOD_TYPE METHOD_TYPE "Ljava/lang/invoke/MethodHandle;" METHOD_TYPE TO_CALL_SITE,
     lambda_site_link},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory",
     LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;" TO_CALL_SITE, serializable_lambda_site_link},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     LOOKUP_AND_NAME METHOD_TYPE "Ljava/lang/String;[Ljava/lang/Object;" TO_CALL_SITE, concat_site_link},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;"
                     "[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
     record_site_link},
};

uint16_t site_argument(const Site *site, size_t position, ConstantTag tag) {
  uint16_t index = position < site->bootstrap.argument_count ? read_u2(site->bootstrap.arguments + 2 * position) : 0;
  return constant_pool_tag(site->file, index) == tag ? index : 0;
}

bool site_resolve_type(Thread *t, const Site *site, Symbol descriptor, Class **out) {
  return loader_load_descriptor(t, site->caller->loader, descriptor, out) && access_check_class(t, site->caller, *out);
}

static SiteLinker *find_linker(const Site *site) {
  MethodHandleRef handle = constant_pool_method_handle(site->file, site->bootstrap.method_handle_index);
  if (handle.kind != REF_INVOKE_STATIC || constant_pool_tag(site->file, handle.member_index) != CONSTANT_METHODREF)
    return NULL;
  MemberRef method = constant_pool_member(site->file, handle.member_index);
  for (size_t i = 0; i < sizeof linkers / sizeof *linkers; i++)
    if (symbol_is(method.name, linkers[i].name) && symbol_is(method.descriptor, linkers[i].descriptor) &&
        symbol_is(constant_pool_symbol(site->file, method.class_index), linkers[i].class))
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
