// The verdict is "leak" if a holder that counts is growing, and "clean" only if nothing at all speaks against it: no
// holder is in doubt, the search was whole and could have seen growth, and the program did not run out of memory.
#include "profiler/views/leaks_view.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/views/holder_json.h"
#include "profiler/views/json_fields.h"

#include <string.h>

enum { FEW_SAMPLES = 16, SMALLEST_ACCUSED_SHARE = 50, MOST_ACCUSED_AT_ONE_MOMENT = 5 };

typedef struct {
  const LeakReport *report;
  LeakOptions *options;
  json_t *leaks, *holders, *loaders, *ignored;
  size_t doubts;
  const Holder *first_doubt;
  bool has_steady;
} Sorting;

// Whether a leak already tells of the pile that these class loaders are in, as in recordings of the first format.
static bool is_named_by_a_leak(const Findings *findings, const Holder *loaders) {
  for (const Holder *leak = findings->holders; leak < findings->holders + findings->count; leak++)
    for (size_t i = 0; leak->verdict == VERDICT_GROWING && holder_counts(leak) && leak->kind == HOLDER_HEAP &&
                       leak->chains.count > 0 && i < loaders->chains.count;
         i++)
      if (chain_text_hash(leak->chains.items, true) == chain_text_hash(&loaders->chains.items[i], true))
        return true;
  return false;
}

static bool leave_out(Sorting *sorting, const Holder *holder) {
  LeakGate *gate = &sorting->options->gate;
  const char *pattern = leak_gate_pattern_for(gate, holder);
  if (!pattern && !leak_gate_is_too_small(gate, holder))
    return false;
  if (pattern || (holder_counts(holder) && sorting->report->basis != BASIS_MOMENT)) {
    json_t *json = holder_json(holder, sorting->report->basis, false, false);
    put_string(json, "ignored_by", pattern ? text_safe(pattern).chars : "--min-size");
    json_array_append_new(sorting->ignored, json);
  }
  return true;
}

// Whatever filled the heap is wanted in full, leak or not, and so are the largest holders of a single moment.
static bool is_large(const Sorting *sorting, const Holder *holder) {
  const LeakReport *report = sorting->report;
  uint64_t live_bytes = report->findings.search.live_bytes;
  if (report->basis != BASIS_MOMENT)
    return report->out_of_memory && holder == report->findings.holders && holder->retained_bytes > live_bytes / 4;
  if (holder->kind == HOLDER_LOADERS || holder->kind == HOLDER_THREADS)
    return holder_counts(holder);
  return holder->verdict != VERDICT_STEADY && sorting->doubts < MOST_ACCUSED_AT_ONE_MOMENT &&
         (sorting->doubts == 0 || holder->retained_bytes > live_bytes / SMALLEST_ACCUSED_SHARE);
}

static void sort_holder(Sorting *sorting, const Holder *found) {
  const LeakReport *report = sorting->report;
  Holder holder = *found;
  if (leave_out(sorting, &holder))
    return;
  if (sorting->options->gate.min_bytes > 0 && holder.verdict == VERDICT_GROWING && holder.kind <= HOLDER_NATIVE)
    holder.minor &= holder.gained_bytes < sorting->options->gate.min_bytes;
  bool counts = holder_counts(&holder) && report->basis != BASIS_MOMENT;
  bool is_leak = counts && holder.verdict == VERDICT_GROWING,
       in_doubt = !is_leak && (counts || is_large(sorting, found));
  json_t *json = holder_json(&holder, report->basis, is_leak || in_doubt, sorting->options->show_keys);
  sorting->has_steady |= holder.verdict == VERDICT_STEADY;
  sorting->first_doubt = in_doubt && sorting->doubts++ == 0 ? found : sorting->first_doubt;
  if (holder.kind == HOLDER_LOADERS)
    json_array_append(sorting->loaders, json);
  if (is_leak && !(holder.kind == HOLDER_LOADERS && is_named_by_a_leak(&report->findings, &holder)))
    json_array_append(sorting->leaks, json);
  else if (!is_leak && (in_doubt || holder.kind != HOLDER_LOADERS))
    json_array_append(sorting->holders, json);
  json_decref(json);
}

// HotSpot may leave a handful of samples, or none that it can explain.
static bool has_enough_to_go_by(const Sorting *sorting) {
  const LeakSearchEvent *search = &sorting->report->findings.search;
  return !search->problem && (search->live_objects > 0 || json_array_size(sorting->leaks) > 0 ||
                              (sorting->has_steady && search->samples >= FEW_SAMPLES));
}

// What keeps a report from being clean, other than a holder. NULL if nothing does.
static const char *obstacle(const LeakReport *report) {
  return report->basis == BASIS_MOMENT          ? "one dump cannot show growth"
         : report->out_of_memory                ? "the program ran out of memory"
         : report->missing.chars[0]             ? "a dump is not whole"
         : report->findings.search.unlisted > 0 ? "more holders are unexplained than a report has room for"
                                                : NULL;
}

static Text headline(const Sorting *sorting, bool is_clean) {
  const LeakReport *report = sorting->report;
  const LeakSearchEvent *search = &report->findings.search;
  size_t leak_count = json_array_size(sorting->leaks);
  if (search->problem)
    return text_format("The search for leaks failed: %s.", search->problem);
  if (!has_enough_to_go_by(sorting))
    return text_format("The recording cannot tell whether there is a leak%s.",
                       search->samples > 0 ? ": it has too few samples with chains" : "");
  const char *when = !report->from_dump              ? search->trigger
                     : report->basis == BASIS_MOMENT ? "in the dump"
                                                     : "in the last dump";
  Text where = search->live_objects > 0
                   ? text_format("in the %s that were alive %s", text_bytes(search->live_bytes).chars, when ? when : "")
                   : text_format("among %s", text_counted(search->samples, "sample").chars);
  if (leak_count > 0 || is_clean)
    return text_format("%s %s.", is_clean ? "No leak found" : text_counted(leak_count, "leak").chars, where.chars);
  const char *because = obstacle(report);
  return text_format("Tenure cannot tell whether there is a leak %s%s%s.", where.chars, because ? ": " : "",
                     because ? because : "");
}

// The pattern that would leave a holder out.
static Text pattern_for(const Holder *holder) {
  const RecordedStackFrame *site = text_site_frame(holder->acquired);
  Text name = holder->chains.count > 0 ? chain_text_name(holder->chains.items)
              : site                   ? text_method(site->method)
                                       : (Text){""};
  return strchr(name.chars, '.')
             ? text_format("%s", strrchr(name.chars, ' ') ? strrchr(name.chars, ' ') + 1 : name.chars)
             : (Text){""};
}

static Text next_step(const Sorting *sorting) {
  const LeakReport *report = sorting->report;
  if (report->basis == BASIS_MOMENT)
    return text_format(
        "To see what grows, take a second dump of the process later, and give both: tenure leaks EARLIER LATER");
  if (sorting->doubts == 0)
    return (Text){""};
  Text pattern = holder_counts(sorting->first_doubt) ? pattern_for(sorting->first_doubt) : (Text){""};
  return text_format("%s, and see whether it gains again.%s",
                     report->basis == BASIS_MOMENTS ? "Add a later one" : "Give the program more of the same work",
                     pattern.chars[0] ? text_format(" If it is meant to stay, add --ignore '%s'.", pattern.chars).chars
                                      : "");
}

static const char *or_null(const Text *text) { return text->chars[0] ? text->chars : NULL; }

static void add_search(const Sorting *sorting, json_t *root) {
  const LeakReport *report = sorting->report;
  const LeakSearchEvent *search = &report->findings.search;
  bool has_leaks = json_array_size(sorting->leaks) > 0;
  bool is_clean = !has_leaks && sorting->doubts == 0 && has_enough_to_go_by(sorting) && !obstacle(report);
  put_string(root, "verdict", has_leaks ? "leak" : is_clean ? "clean" : "undecided");
  json_t *about = put_new(root, "leak_search", json_object());
  Text advice = has_leaks ? (Text){""} : next_step(sorting);
  put_string(about, "summary", headline(sorting, is_clean).chars);
  put_string(about, "note", or_null(&report->note));
  put_string(about, "missing", or_null(&report->missing));
  put_string(about, "next_step", or_null(&advice));
  put_boolean(about, "conclusive", has_leaks || is_clean);
  put_boolean(about, "searched", has_enough_to_go_by(sorting));
  put_boolean(about, "one_moment", report->basis == BASIS_MOMENT);
  put_boolean(about, "out_of_memory", report->out_of_memory);
  put_string(about, "trigger", search->trigger);
  put_known(about, "start_nanos", search->start_nanos, !report->from_dump);
  put_known(about, "duration_nanos", search->duration_nanos, search->duration_nanos > 0);
  put_known(about, "live_bytes", search->live_bytes, search->live_objects > 0);
  put_known(about, "live_objects", search->live_objects, search->live_objects > 0);
  put_known(about, "samples", search->samples, !report->from_dump);
  put_number(about, "unlisted", search->unlisted);
  if (!report->from_dump || !report->out_of_memory)
    return;
  json_t *failure = put_new(about, "failing_thread", json_object()), *frames = json_array();
  put_string(failure, "name", or_null(&report->failing_thread));
  for (size_t i = 0; report->failing_stack && i < report->failing_stack->frames.count; i++)
    json_array_append_new(frames, holder_json_frame(&report->failing_stack->frames.items[i]));
  put_new(failure, "stack", frames);
}

void leaks_view_add_json(const LeakReport *report, LeakOptions *options, json_t *root) {
  const Findings *findings = &report->findings;
  put_string(root, "verdict", NULL);
  Sorting sorting = {report,
                     options,
                     put_new(root, "leaks", json_array()),
                     put_new(root, "holders", json_array()),
                     put_new(root, "class_loaders", json_array()),
                     .ignored = put_new(root, "ignored", json_array())};
  if (options->why)
    put_new(root, "why", json_null());
  for (const Holder *holder = findings->holders; holder < findings->holders + findings->count; holder++) {
    if (holder->kind != HOLDER_INSTANCES)
      sort_holder(&sorting, holder);
    else if (options->why && holder->reason && strcmp(holder->reason, options->why) == 0)
      put_new(root, "why", holder_json(holder, report->basis, false, false));
  }
  json_t *unmatched = put_new(root, "unmatched_patterns", json_array());
  for (uint32_t i = 0; i < options->gate.patterns.count; i++)
    if (!options->gate.patterns.items[i].matched)
      json_array_append_new(unmatched, json_string(text_safe(options->gate.patterns.items[i].text).chars));
  add_search(&sorting, root);
}
