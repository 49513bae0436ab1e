// Each holder becomes a JSON object that has, besides its figures, its own paragraph of the text report.
#include "profiler/views/leaks_view.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/leaks/verdict.h"
#include "profiler/views/json_fields.h"
#include "profiler/views/old_object_groups.h"
#include "profiler/views/recorded_findings.h"

#include <stdlib.h>
#include <string.h>

enum {
  OTHER_CHAINS_SHOWN = 2,
  HOLDERS_SHOWN = 5,
  SMALLEST_SHOWN_SHARE = 50,
  FEW_LOADERS = 8,
  FEW_SAMPLES = 16,
  GONE_BYTES = 8 << 20,
};

static bool has_verdict(const Holder *holder, VerdictKind kind) {
  return holder->verdict && strcmp(holder->verdict, verdict_name(kind)) == 0;
}

static bool is_growing(const Holder *holder) { return has_verdict(holder, VERDICT_GROWING); }

// Over all but the first quarter of the history, which leaves out start-up.
static double growth_bytes_per_second(const Holder *holder) {
  if (holder->history.count < 2)
    return 0;
  const Growth *last = &holder->history.items[holder->history.count - 1];
  const Growth *from = &holder->history.items[(holder->history.count - 1) / 4];
  if (from->bytes >= last->bytes) // The program has been idle since.
    from = holder->history.items;
  double seconds = ((double)last->nanos - (double)from->nanos) / 1e9;
  return seconds > 0 && last->bytes > from->bytes ? (double)(last->bytes - from->bytes) / seconds : 0;
}

static Text growth_text(const Holder *holder) {
  double rate = growth_bytes_per_second(holder);
  if (rate <= 0 || rate > 1e15)
    return text_format("growing");
  if (rate >= 100 << 10)
    return text_format("growing by %s a second", text_bytes((uint64_t)rate).chars);
  if (rate >= 2 << 10)
    return text_format("growing by %s a minute", text_bytes((uint64_t)(rate * 60)).chars);
  return text_format("growing by %s an hour", text_bytes((uint64_t)(rate * 3600)).chars);
}

static const char *loader_type(const Holder *holder) {
  const Chain *chain = holder->chains.count > 0 ? holder->chains.items : NULL;
  const char *type = chain && chain->steps.count > 0 ? chain->steps.items[chain->steps.count - 1].type : NULL;
  return type ? type : "an unknown class";
}

static Text summary(const Holder *holder) {
  Text size = holder->objects == 0 ? text_counted(holder->samples, "sample")
                                   : text_format("%s in %s", text_bytes(holder->retained_bytes).chars,
                                                 text_counted(holder->objects, "object").chars);
  if (holder->loaders > 0)
    return text_format("%s (%s) holding %s%s", text_counted(holder->loaders, "class loader").chars, loader_type(holder),
                       size.chars, is_growing(holder) ? ", and piling up" : "");
  return text_format("%s, %s", size.chars,
                     is_growing(holder) ? growth_text(holder).chars
                     : holder->reason   ? holder->reason
                                        : "");
}

// The frames worth showing: where a library allocated on the site's behalf, the site, and its caller.
static json_t *site_lines(const RecordedStackTrace *trace) {
  json_t *lines = json_array();
  const RecordedStackFrame *site = text_site_frame(trace);
  for (size_t i = 0; site && i < trace->frames.count; i++) {
    const RecordedStackFrame *frame = &trace->frames.items[i];
    bool in_jdk = !frame->method || text_is_library_class(frame->method->type);
    if (frame != site && (in_jdk || (frame < site && json_array_size(lines) > 0)))
      continue;
    json_array_append_new(lines, json_sprintf("%s (%s)", text_method(frame->method).chars, text_location(frame).chars));
    if (frame > site)
      break;
  }
  return lines;
}

static json_t *paragraph(const Holder *holder, const json_t *sites) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    return json_null();
  for (size_t i = 0; i < holder->chains.count; i++) {
    const Chain *chain = &holder->chains.items[i];
    if (holder->loaders > 1)
      fprintf(out, "  %s of them held by\n", text_count(chain->samples).chars);
    else if (i > OTHER_CHAINS_SHOWN)
      break;
    else if (i > 0)
      fputs("  also held by\n", out);
    chain_text_print(chain, out);
  }
  for (size_t i = 0; i < json_array_size(sites); i++)
    fprintf(out, "  %s %s\n", i == 0 ? "allocated in" : " called from",
            text_safe(json_string_value(json_array_get(sites, i))).chars);
  fclose(out);
  json_t *result = json_string(text);
  free(text);
  return result;
}

static json_t *field_names(const Chain *chain) {
  json_t *names = json_array();
  for (size_t i = 0; chain && i < chain->steps.count; i++)
    if (chain->steps.items[i].name && chain->steps.items[i].name[0])
      json_array_append_new(names, json_string(chain->steps.items[i].name));
  return names;
}

static json_t *chain_json(const Chain *chain) {
  ChainLines folded;
  chain_text_fold(chain, &folded);
  json_t *lines = json_array();
  for (const ChainLine *line = folded.lines; line < folded.lines + folded.count; line++)
    json_array_append_new(lines,
                          json_pack("{ss ss sI sb sb}", "label", line->label.chars, "type", line->type.chars, "repeats",
                                    (json_int_t)line->repeats, "suspect", line->suspect, "piles_up", line->piles_up));
  return json_pack("{so so sI}", "chain", field_names(chain), "lines", lines, "samples", (json_int_t)chain->samples);
}

static json_t *holder_json(const Holder *holder) {
  const Chain *chain = holder->chains.count > 0 ? holder->chains.items : NULL;
  const RecordedStackFrame *site = text_site_frame(holder->site);
  bool measured = holder->objects > 0;
  json_t *json = json_object(), *chains = json_array(), *history = json_array(), *sites = site_lines(holder->site);
  for (size_t i = 0; i < holder->chains.count; i++)
    json_array_append_new(chains, chain_json(&holder->chains.items[i]));
  for (size_t i = 0; measured && i < holder->history.count; i++)
    json_array_append_new(history, json_pack("{sI sI}", "nanos", (json_int_t)holder->history.items[i].nanos, "bytes",
                                             (json_int_t)holder->history.items[i].bytes));
  put_string(json, "name", chain ? chain_text_name(chain).chars : "held by an unknown chain");
  put_string(json, "summary", summary(holder).chars);
  put_string(json, "verdict", holder->verdict);
  put_string(json, "reason", holder->reason);
  put_new(json, "retained_bytes", measured ? json_integer((json_int_t)holder->retained_bytes) : json_null());
  put_new(json, "objects", measured ? json_integer((json_int_t)holder->objects) : json_null());
  put_number(json, "samples", holder->samples);
  if (holder->loaders > 0)
    put_number(json, "loaders", holder->loaders);
  if (measured && is_growing(holder))
    put_new(json, "growth_bytes_per_second", json_real(growth_bytes_per_second(holder)));
  put_string(json, "site", site ? text_method(site->method).chars : NULL);
  put_string(json, "location", site ? text_location(site).chars : NULL);
  put_new(json, "chain", field_names(chain));
  put_new(json, "chains", chains);
  put_new(json, "text", paragraph(holder, sites));
  put_new(json, "stack", sites);
  put_new(json, "history", history);
  return json;
}

static bool same_pile(const Chain *a, const Chain *b) {
  for (size_t i = 0; i < a->steps.count && i < b->steps.count; i++) {
    if (a->steps.items[i].name != b->steps.items[i].name) // The model keeps each string once.
      return false;
    if (a->steps.items[i].piles_up || b->steps.items[i].piles_up)
      return true;
  }
  return false;
}

// Whether a leak already tells of the pile that these class loaders are in.
static bool is_named_by_a_leak(const Findings *findings, const Holder *loaders) {
  for (const Holder *leak = findings->holders; leak < findings->holders + findings->count; leak++)
    for (size_t i = 0; is_growing(leak) && leak->loaders == 0 && leak->chains.count > 0 && i < loaders->chains.count;
         i++)
      if (same_pile(leak->chains.items, &loaders->chains.items[i]))
        return true;
  return false;
}

static void insert_by_size(json_t *array, json_t *holder) {
  size_t index = json_array_size(array);
  while (index > 0 &&
         get_number(json_array_get(array, index - 1), "retained_bytes") < get_number(holder, "retained_bytes"))
    index--;
  json_array_insert_new(array, index, holder);
}

// Tenure searches the whole heap. HotSpot may leave a handful of samples, or none that it can explain.
static bool is_conclusive(const Findings *findings, size_t leak_count) {
  const LeakSearchEvent *search = &findings->search;
  bool judged = false;
  for (const Holder *holder = findings->holders; holder < findings->holders + findings->count; holder++)
    judged |= has_verdict(holder, VERDICT_STEADY);
  return !search->problem && (search->live_objects > 0 || leak_count > 0 || (judged && search->samples >= FEW_SAMPLES));
}

static Text headline(const Findings *findings, size_t leak_count) {
  const LeakSearchEvent *search = &findings->search;
  if (search->problem)
    return text_format("The search for leaks failed: %s.", search->problem);
  if (!is_conclusive(findings, leak_count))
    return text_format("The recording cannot tell whether there is a leak%s.",
                       search->samples > 0 ? ": it has too few samples with chains" : "");
  Text found = leak_count == 0 ? text_format("No leak found") : text_counted(leak_count, "leak");
  if (search->live_objects > 0)
    return text_format("%s in the %s that were alive %s.", found.chars, text_bytes(search->live_bytes).chars,
                       search->trigger ? search->trigger : "");
  return text_format("%s among %s.", found.chars, text_counted(search->samples, "sample").chars);
}

static void add_search(const Findings *findings, size_t leak_count, const char *note, json_t *about) {
  const LeakSearchEvent *search = &findings->search;
  put_string(about, "summary", headline(findings, leak_count).chars);
  put_string(about, "note", *note ? note : NULL);
  put_boolean(about, "conclusive", is_conclusive(findings, leak_count));
  put_string(about, "trigger", search->trigger);
  put_number(about, "start_nanos", search->start_nanos);
  put_number(about, "duration_nanos", search->duration_nanos);
  put_number(about, "live_bytes", search->live_bytes);
  put_number(about, "live_objects", search->live_objects);
  put_number(about, "samples", search->samples);
}

// What a method held in its locals is gone once it has returned, however much that had grown.
static Text note_on_what_is_gone(const Model *model, const LeakSearchEvent *search) {
  uint64_t last_bytes = 0;
  for (const Collection *each = model->collections; each < model->collections + model->collection_count; each++)
    if (each->old && each->start_nanos < search->start_nanos)
      last_bytes = each->used_after_bytes;
  if (search->live_objects == 0 || last_bytes < 2 * search->live_bytes + GONE_BYTES)
    return (Text){""};
  return text_format("Earlier, %s were alive. To see what held them, press Ctrl-C before the program ends.",
                     text_bytes(last_bytes).chars);
}

void leaks_view_add_json(const Model *model, json_t *root) {
  Findings findings = {0};
  Text note = {"Record with -XX:StartFlightRecording:path-to-gc-roots=true, or use `jcmd PID JFR.dump`."};
  if (recorded_findings_read(model, &findings))
    note = note_on_what_is_gone(model, &findings.search);
  else if (!model->from_tenure)
    note = text_format("%s", old_object_groups_find(model, &findings));
  json_t *leaks = put_new(root, "leaks", json_array()), *holders = put_new(root, "holders", json_array());
  json_t *loaders = put_new(root, "class_loaders", json_array());
  for (const Holder *holder = findings.holders; holder < findings.holders + findings.count; holder++) {
    if (is_growing(holder) && (holder->loaders == 0 || !is_named_by_a_leak(&findings, holder)))
      insert_by_size(leaks, holder_json(holder));
    if (holder->loaders > 0 || !is_growing(holder))
      json_array_append_new(holder->loaders > 0 ? loaders : holders, holder_json(holder));
  }
  add_search(&findings, json_array_size(leaks), note.chars, put_new(root, "leak_search", json_object()));
  findings_free(&findings);
}

// Text.

static void print_in_full(const char *title, const json_t *holder, FILE *out) {
  const char *text = get_string(holder, "text"); // It was made safe line by line.
  fprintf(out, "\n%s%s\n%s", title, get_text(holder, "summary").chars, text ? text : "");
}

// Many loaders that all came at the start are usually meant to be there.
static void print_loaders(const json_t *group, const json_t *leaks, FILE *out) {
  for (size_t i = 0; i < json_array_size(leaks); i++)
    if (json_equal(group, json_array_get(leaks, i)))
      return;
  bool steady = strcmp(get_text(group, "verdict").chars, verdict_name(VERDICT_STEADY)) == 0;
  if (steady && get_number(group, "loaders") > FEW_LOADERS)
    fprintf(out, "\n%s, by way of %s\n", get_text(group, "summary").chars, get_text(group, "name").chars);
  else
    print_in_full("", group, out);
}

static void print_other_holders(const json_t *holders, size_t first, uint64_t live_bytes, FILE *out) {
  for (size_t i = first; i < json_array_size(holders) && i < HOLDERS_SHOWN; i++) {
    const json_t *holder = json_array_get(holders, i);
    uint64_t size_bytes = get_number(holder, "retained_bytes");
    if (size_bytes > 0 && size_bytes < live_bytes / SMALLEST_SHOWN_SHARE)
      break;
    Text size = size_bytes > 0 ? text_bytes(size_bytes) : text_counted(get_number(holder, "samples"), "sample");
    const char *location = get_string(holder, "location");
    fprintf(out, "%s  %11s  %s: %s%s\n", i == first ? "\nLargest holders that are not known to grow:\n" : "",
            size.chars, get_text(holder, "name").chars, get_text(holder, "reason").chars,
            location ? text_safe(text_format(" (%s)", location).chars).chars : "");
  }
}

void leaks_view_print(const json_t *root, FILE *out, bool brief) {
  const json_t *about = json_object_get(root, "leak_search"), *leaks = json_object_get(root, "leaks");
  const json_t *holders = json_object_get(root, "holders"), *loaders = json_object_get(root, "class_loaders");
  fprintf(out, "%s\n", get_text(about, "summary").chars);
  if (get_string(about, "note"))
    fprintf(out, "%s\n", get_string(about, "note"));
  for (size_t i = 0; i < json_array_size(leaks); i++)
    print_in_full(text_format("Leak %zu: ", i + 1).chars, json_array_get(leaks, i), out);
  if (brief)
    return;

  for (size_t i = 0; i < json_array_size(loaders); i++)
    print_loaders(json_array_get(loaders, i), leaks, out);
  // Whatever filled the heap is wanted in full, leak or not.
  const json_t *largest = json_array_get(holders, 0);
  const char *trigger = get_string(about, "trigger");
  bool culprit = trigger && strstr(trigger, "OutOfMemoryError") &&
                 get_number(largest, "retained_bytes") > get_number(about, "live_bytes") / 4 &&
                 get_number(largest, "retained_bytes") > get_number(json_array_get(leaks, 0), "retained_bytes");
  if (culprit)
    print_in_full("Largest holder: ", largest, out);
  print_other_holders(holders, culprit, get_number(about, "live_bytes"), out);
}
