// The natives of DiagnosticCommandMBean, whose operations are jcmd's commands.
#include "vm/diagnostics/commands.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/throw.h"

OBJECT_BUILTIN(list_names) {
  LIST_OF(Symbol) list = {0};
  for (const char *name; (name = commands_name(list.count));)
    LIST_ADD(&list, symbol_of(name));
  AUTO_FREE Symbol *names = list.items;
  return array_of_symbols(t, names, list.count, out);
}

// Arguments go to any command as they do through jcmd, so none is described.
OBJECT_BUILTIN(describe) {
  Handle info = handle_new(&scope), name = handle_new(&scope);
  Value no_arguments = {.l = handle_new(&scope)}, none = {.l = handle_null()}, impact = {.l = handle_new(&scope)};
  TRY(jdk_array_new(t, JDK_COMMAND_INFO, gc_array_length(arguments[1].ref), out) && string_new(t, "", impact.l) &&
      jdk_call(t, JDK_EMPTY_LIST, NULL, &no_arguments));
  for (int32_t i = 0; i < gc_array_length(handle_get(out)); i++) {
    handle_set(name, array_get_reference(builtin_handle(&arguments[1]), i));
    TRY(jdk_construct(
        t, JDK_COMMAND_INFO_NEW,
        (Value[]){{.l = info}, {.l = name}, {.l = name}, impact, none, none, none, {.i = true}, no_arguments}));
    array_set_reference(out, i, info);
  }
  return true;
}

OBJECT_BUILTIN(execute) {
  AUTO_FREE char *line = text_join_surrogates(string_to_utf8(arguments[1].ref));
  AUTO_FREE char *text = NULL;
  size_t size_bytes;
  FILE *answer = memory_stream(&text, &size_bytes);
  bool worked = commands_run(t, line, answer);
  fclose(answer);
  return worked ? string_new(t, text, out) : throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "%s", text);
}

// The set of commands never changes, so there is nothing to notify of.
BUILTINS(commands, "com/sun/management/internal/DiagnosticCommandImpl", {"getDiagnosticCommands", NULL, list_names},
         {"getDiagnosticCommandInfo", NULL, describe}, {"executeDiagnosticCommand", NULL, execute},
         {"setNotificationEnabled", NULL, builtin_nothing});
