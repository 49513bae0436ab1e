// A figure that the source does not record is 0 in a Holder and null here.
#include "profiler/views/holder_json.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/views/json_fields.h"

enum { CHAINS_IN_FULL = 3, INSTANCE_CHAINS_IN_FULL = 8 };

static bool is_counted(const Holder *holder) { return holder->kind > HOLDER_NATIVE && holder->kind < HOLDER_LOADERS; }

static double amount_of(const Growth *point, bool counted) { return (double)(counted ? point->count : point->bytes); }

// Since it began to grow, and over at most the last three quarters of the history, which leaves out start-up.
static double growth_per_second(const Holder *holder, bool counted) {
  if (holder->history.count < 2)
    return 0;
  const Growth *last = &holder->history.items[holder->history.count - 1];
  const Growth *from = &holder->history.items[(holder->history.count - 1) / 4];
  if (amount_of(from, counted) >= amount_of(last, counted)) // The program has been idle since.
    from = holder->history.items;
  while (from + 1 < last && amount_of(from + 1, counted) <= amount_of(from, counted))
    from++;
  double seconds = ((double)last->nanos - (double)from->nanos) / 1e9;
  double gain = amount_of(last, counted) - amount_of(from, counted);
  return seconds > 0 && gain > 0 ? gain / seconds : 0;
}

static Text rate_text(const Holder *holder) {
  bool counted = is_counted(holder);
  double rate = growth_per_second(holder, counted);
  if (rate <= 0 || rate > 1e15)
    return text_format("growing");
  bool by_second = rate >= (counted ? 10 : 100 << 10), by_minute = rate >= (counted ? 1.0 / 6 : 2 << 10);
  uint64_t amount = (uint64_t)(rate * (by_second ? 1 : by_minute ? 60 : 3600));
  return text_format("growing by %s %s", (counted ? text_count(amount) : text_bytes(amount)).chars,
                     by_second   ? "a second"
                     : by_minute ? "a minute"
                                 : "an hour");
}

static Text entries_text(const Holder *holder, uint64_t count) {
  static const char *const nouns[][2] = {[HOLDER_HEAP] = {"entry", "entries"},
                                         [HOLDER_NATIVE] = {"block", "blocks"},
                                         [HOLDER_DESCRIPTORS] = {"file descriptor", "file descriptors"},
                                         [HOLDER_CLASSES] = {"class", "classes"},
                                         [HOLDER_THREADS] = {"running thread", "running threads"},
                                         [HOLDER_LOADERS] = {"class loader", "class loaders"},
                                         [HOLDER_INSTANCES] = {"instance", "instances"}};
  HolderKind kind = holder->kind == HOLDER_NATIVE && holder->owners > 0 ? HOLDER_HEAP : holder->kind;
  return text_format("%s %s", text_count(count).chars, nouns[kind][count != 1]);
}

// What became of it.
static Text course_text(const Holder *holder, Basis basis) {
  const char *reason = holder->reason ? holder->reason : "";
  bool has_gained = holder->verdict != VERDICT_STEADY && holder->gained_bytes + holder->gained_count > 0;
  if (basis == BASIS_MOMENTS && has_gained) {
    Text entries = holder->gained_count > 0 ? entries_text(holder, holder->gained_count) : (Text){""};
    return text_format("%s%s by %s%s%s", holder->verdict == VERDICT_GROWING ? "" : text_format("%s: ", reason).chars,
                       holder->verdict == VERDICT_GROWING ? "grew" : "up", entries.chars,
                       holder->gained_count > 0 && holder->gained_bytes > 0 ? " and " : "",
                       holder->gained_bytes > 0 ? text_bytes(holder->gained_bytes).chars : "");
  }
  if (holder->minor && holder->gained_bytes > 0 && holder->kind <= HOLDER_NATIVE)
    return text_format("%s gained only %s", holder->verdict == VERDICT_GROWING ? "is growing, but has" : "has",
                       text_bytes(holder->gained_bytes).chars);
  if (holder->verdict != VERDICT_GROWING)
    return text_format("%s", reason);
  return holder->minor                    ? text_format("are growing, but still few")
         : holder->kind == HOLDER_LOADERS ? text_format("and piling up")
                                          : rate_text(holder);
}

static const char *loader_type(const Holder *holder) {
  const Chain *chain = holder->chains.count > 0 ? holder->chains.items : NULL;
  return chain && chain->steps.count > 0 ? chain->steps.items[chain->steps.count - 1].type : "an unknown class";
}

static Text size_text(const Holder *holder) {
  Text bytes = text_bytes(holder->retained_bytes), things = entries_text(holder, holder->count);
  Text in_objects = text_format("%s in %s", bytes.chars, text_counted(holder->objects, "object").chars);
  switch (holder->kind) {
  case HOLDER_HEAP:
    return holder->objects > 0          ? in_objects
           : holder->retained_bytes > 0 ? bytes
                                        : text_counted(holder->samples, "sample");
  case HOLDER_NATIVE:
    return text_format(
        "%s of native memory%s%s", text_bytes(holder->native_bytes).chars,
        holder->owners == 0 && holder->count > 0 ? text_format(" in %s", things.chars).chars : "",
        holder->objects > 0
            ? text_format(" and %s of heap", text_bytes(holder->retained_bytes - holder->native_bytes).chars).chars
            : "");
  case HOLDER_LOADERS: return text_format("%s (%s) holding %s", things.chars, loader_type(holder), in_objects.chars);
  default: return holder->retained_bytes > 0 ? text_format("%s with %s", things.chars, bytes.chars) : things;
  }
}

static Text summary(const Holder *holder, Basis basis) {
  if (holder->kind == HOLDER_INSTANCES)
    return text_format("%s of %s, %s in themselves", entries_text(holder, holder->count).chars,
                       holder->reason ? holder->reason : "?", text_bytes(holder->retained_bytes).chars);
  if (holder->verdict == VERDICT_UNDECIDED && (holder->kind == HOLDER_LOADERS ? holder->minor : basis == BASIS_MOMENT))
    return size_text(holder);
  return text_format("%s, %s", size_text(holder).chars, course_text(holder, basis).chars);
}

json_t *holder_json_frame(const RecordedStackFrame *frame) {
  return json_sprintf("%s (%s)", text_method(frame->method).chars, text_location(frame).chars);
}

// The frames worth showing: where a library did it on the site's behalf, the site, and its caller. With `innermost`,
// the JDK's own frame that did it comes first, since that tells what kind of thing it is.
static json_t *site_lines(const RecordedStackTrace *trace, bool innermost) {
  json_t *lines = json_array();
  const RecordedStackFrame *site = text_site_frame(trace);
  for (size_t i = 0; site && i < trace->frames.count; i++) {
    const RecordedStackFrame *frame = &trace->frames.items[i];
    bool in_jdk = !frame->method || text_is_library_class(frame->method->type);
    if (frame != site &&
        ((in_jdk && !(innermost && frame + 1 == site)) || (frame < site && json_array_size(lines) > 0)))
      continue;
    json_array_append_new(lines, holder_json_frame(frame));
    if (frame > site)
      break;
  }
  return lines;
}

static void print_lines(const char *first_lead, const char *later_lead, const json_t *lines, FILE *out) {
  for (size_t i = 0; i < json_array_size(lines); i++)
    fprintf(out, "  %12s %s\n", i == 0 ? first_lead : later_lead,
            text_safe(json_string_value(json_array_get(lines, i))).chars);
}

static void print_chains(const Holder *holder, bool accused, FILE *out) {
  bool are_counted = holder->kind >= HOLDER_LOADERS && holder->count > 1;
  for (size_t i = 0; i < holder->chains.count; i++) {
    const Chain *chain = &holder->chains.items[i];
    Text lead =
        are_counted ? text_format("%s of them held by", text_count(chain->samples).chars) : text_format("also held by");
    if (i >= (holder->kind == HOLDER_INSTANCES ? INSTANCE_CHAINS_IN_FULL : CHAINS_IN_FULL)) {
      fprintf(out, "  %s %s\n", lead.chars, text_safe(chain_text_name(chain).chars).chars);
      continue;
    }
    if (are_counted || i > 0)
      fprintf(out, "  %s\n", lead.chars);
    chain_text_print(chain, accused, out);
  }
  uint64_t others = holder->count;
  for (size_t i = 0; i < holder->chains.count; i++)
    others -= others > holder->chains.items[i].samples ? holder->chains.items[i].samples : others;
  if (holder->kind == HOLDER_INSTANCES && others > 0)
    fprintf(out, "  %s of them held by other chains\n", text_count(others).chars);
  else if (holder->more_chains > 0)
    fprintf(out, "  and by %s\n", text_counted(holder->more_chains, "more chain").chars);
}

static const char *acquiring_verb(const Holder *holder) {
  static const char *const verbs[] = {
      [HOLDER_HEAP] = "allocated in",     [HOLDER_NATIVE] = "allocated in", [HOLDER_DESCRIPTORS] = "opened in",
      [HOLDER_CLASSES] = "defined in",    [HOLDER_THREADS] = "started in",  [HOLDER_LOADERS] = "first used in",
      [HOLDER_INSTANCES] = "allocated in"};
  return verbs[holder->kind];
}

// How many there are in the pile, and of what else the reader should know.
static Text detail(const Holder *holder) {
  if (holder->in_use > 0)
    return text_format("not counting %s of that class that %s in use", text_count(holder->in_use).chars,
                       holder->in_use == 1 ? "is" : "are");
  if (holder->kind > HOLDER_NATIVE || holder->owners == 0 || holder->count == 0)
    return (Text){""};
  return text_format("%s%s", entries_text(holder, holder->count).chars,
                     holder->owners > 1 ? text_format(", in %s owners", text_count(holder->owners).chars).chars : "");
}

static json_t *paragraph(const Holder *holder, const json_t *json, bool accused) {
  AUTO_FREE char *text = NULL;
  FILE *out = memory_stream(&text, &(size_t){0});
  print_chains(holder, accused, out);
  if (get_string(json, "detail"))
    fprintf(out, "  %s\n", get_text(json, "detail").chars);
  print_lines("such as", "", json_object_get(json, "keys"), out);
  print_lines(acquiring_verb(holder), "called from", json_object_get(json, "acquired"), out);
  if (holder->site)
    print_lines("allocated in", "called from", json_object_get(json, "stack"), out);
  fclose(out);
  return json_string(text);
}

static json_t *field_names(const Chain *chain) {
  json_t *names = json_array();
  for (size_t i = 0; chain && i < chain->steps.count; i++)
    if (chain->steps.items[i].name[0])
      json_array_append_new(names, json_string(chain->steps.items[i].name));
  return names;
}

static json_t *chain_json(const Chain *chain, bool accused) {
  ChainLines folded;
  chain_text_fold(chain, &folded);
  json_t *lines = json_array();
  for (const ChainLine *line = folded.lines; line < folded.lines + folded.count; line++)
    json_array_append_new(lines, json_pack("{ss ss sI sb sb ss?}", "label", line->label.chars, "type", line->type.chars,
                                           "repeats", (json_int_t)line->repeats, "suspect", accused && line->suspect,
                                           "piles_up", accused && line->piles_up, "thread", line->thread));
  return json_pack("{so so sI}", "chain", field_names(chain), "lines", lines, "samples", (json_int_t)chain->samples);
}

static Text name_of(const Holder *holder) {
  const RecordedStackFrame *site = text_site_frame(holder->acquired);
  if (holder->chains.count > 0)
    return chain_text_name(holder->chains.items);
  if (holder->kind == HOLDER_HEAP)
    return text_format("many small holders");
  return site ? text_format("%s %s", acquiring_verb(holder), text_method(site->method).chars)
              : text_format("%s native code", acquiring_verb(holder));
}

static Text pile_label(const Chain *chain) {
  ChainLines folded;
  chain_text_fold(chain, &folded);
  size_t index = 0;
  while (index + 1 < folded.count && !folded.lines[index].piles_up)
    index++;
  return folded.lines[index].label;
}

static void add_figures(json_t *json, const Holder *holder, Basis basis) {
  put_known(json, "retained_bytes", holder->retained_bytes, holder->retained_bytes > 0);
  put_known(json, "native_bytes", holder->native_bytes, holder->native_bytes > 0 || holder->owners > 0);
  put_known(json, "objects", holder->objects, holder->objects > 0);
  put_known(json, "count", holder->count, holder->count > 0 || holder->kind == HOLDER_INSTANCES);
  put_known(json, "owners", holder->owners, holder->owners > 0);
  put_known(json, "gained_bytes", holder->gained_bytes, holder->gained_bytes > 0 || basis == BASIS_MOMENTS);
  put_known(json, "gained_count", holder->gained_count, holder->gained_count > 0 || basis == BASIS_MOMENTS);
  put_known(json, "samples", holder->samples, holder->samples > 0 || basis == BASIS_RUN);
  if (holder->kind == HOLDER_LOADERS) {
    put_number(json, "loaders", holder->count);
    put_number(json, "loaders_in_use", holder->in_use);
  }
  bool has_rate = holder->verdict == VERDICT_GROWING && holder->history.count > 0;
  if (has_rate && holder->retained_bytes > 0)
    put_new(json, "growth_bytes_per_second", json_real(growth_per_second(holder, false)));
  if (has_rate && is_counted(holder))
    put_new(json, "growth_per_second", json_real(growth_per_second(holder, true)));
  json_t *history = put_new(json, "history", json_array());
  for (size_t i = 0; i < holder->history.count; i++) {
    const Growth *point = &holder->history.items[i];
    json_t *entry = append_object(history);
    put_number(entry, "nanos", point->nanos);
    put_known(entry, "bytes", point->bytes, holder->retained_bytes > 0);
    if (is_counted(holder))
      put_number(entry, "count", point->count);
  }
}

json_t *holder_json(const Holder *holder, Basis basis, bool accused, bool show_keys) {
  json_t *json = json_object();
  put_string(json, "name", name_of(holder).chars);
  put_string(json, "pile", holder->chains.count > 0 ? pile_label(holder->chains.items).chars : NULL);
  put_string(json, "kind", holder_kind_name(holder->kind));
  put_string(json, "summary", summary(holder, basis).chars);
  put_string(json, "verdict", verdict_name(holder->verdict));
  put_string(json, "reason",
             holder->minor && basis != BASIS_MOMENT ? course_text(holder, basis).chars : holder->reason);
  put_boolean(json, "accused", accused);
  add_figures(json, holder, basis);
  Text more = detail(holder);
  put_string(json, "detail", more.chars[0] ? more.chars : NULL);

  const RecordedStackFrame *site = text_site_frame(holder->site ? holder->site : holder->acquired);
  put_string(json, "site", site ? text_method(site->method).chars : NULL);
  put_string(json, "location", site ? text_location(site).chars : NULL);
  put_new(json, "stack", holder->site ? site_lines(holder->site, false) : site_lines(holder->acquired, true));
  if (holder->acquired)
    put_new(json, "acquired", site_lines(holder->acquired, holder->kind != HOLDER_LOADERS));
  put_new(json, "chain", field_names(holder->chains.count > 0 ? holder->chains.items : NULL));
  json_t *chains = put_new(json, "chains", json_array());
  for (size_t i = 0; i < holder->chains.count; i++)
    json_array_append_new(chains, chain_json(&holder->chains.items[i], accused));
  put_number(json, "more_chains", holder->more_chains);
  json_t *keys = show_keys ? put_new(json, "keys", json_array()) : NULL;
  for (size_t i = 0; keys && i < HOLDER_MAX_KEYS && holder->keys[i]; i++)
    json_array_append_new(keys, json_string(holder->keys[i]));
  put_new(json, "text", paragraph(holder, json, accused));
  return json;
}
