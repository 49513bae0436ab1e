// The natives of DiagnosticCommandMBean, whose operations are jcmd's commands.
#include "vm/diagnostics/commands.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/throw.h"

static int32_t count_commands(void) {
  int32_t count = 0;
  while (commands_name((size_t)count))
    count++;
  return count;
}

OBJECT_BUILTIN(list_names) {
  Handle name = handle_new(&scope);
  TRY(jdk_array_new(t, JDK_STRING, count_commands(), out));
  for (int32_t i = 0; i < count_commands(); i++) {
    TRY(string_new(t, commands_name((size_t)i), name));
    array_set_reference(out, i, name);
  }
  return true;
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

BUILTIN(execute) {
  HANDLE_SCOPE(scope, t);
  Handle answer = handle_new(&scope);
  AUTO_FREE char *line = text_join_surrogates(string_to_utf8(arguments[1].ref));
  AUTO_FREE char *text = NULL;
  FILE *out = memory_stream(&text, &(size_t){0});
  bool worked = commands_run(t, line, out);
  fclose(out);
  TRY(worked ? string_new(t, text, answer) : throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "%s", text));
  result->ref = handle_get(answer);
  return true;
}

// The set of commands never changes, so there is nothing to notify of.
BUILTINS(commands, "com/sun/management/internal/DiagnosticCommandImpl", {"getDiagnosticCommands", NULL, list_names},
         {"getDiagnosticCommandInfo", NULL, describe}, {"executeDiagnosticCommand", NULL, execute},
         {"setNotificationEnabled", NULL, builtin_nothing});
