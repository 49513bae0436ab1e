// A recording has its findings ready, judged over the whole run. Between two recordings, a holder that its run has not
// explained is judged again, by its size in each.
#include "profiler/views/leak_report.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/views/old_object_groups.h"
#include "profiler/views/recorded_findings.h"

#include <err.h>
#include <string.h>

enum { GONE_BYTES = 8 << 20, SAME_START_MILLIS = 2000 };

// What a method held in its locals is gone once it has returned, however much that had grown.
static Text note_on_what_is_gone(const Model *model, const LeakSearchEvent *search) {
  uint64_t last_bytes = 0;
  for (const Collection *each = model->collections; each < model->collections + model->collection_count; each++)
    if (each->kind == COLLECTION_FULL && each->start_nanos < search->start_nanos)
      last_bytes = each->used_after_bytes;
  if (search->live_objects == 0 || last_bytes < 2 * (search->live_bytes + search->soft_bytes) + GONE_BYTES)
    return (Text){""};
  return text_format("Earlier, %s were alive. To see what held them, press Ctrl-C before the program ends.",
                     text_bytes(last_bytes).chars);
}

void leak_report_from_recording(LeakReport *report, const Model *model) {
  Findings *findings = &report->findings;
  report->note = text_format("Record with -XX:StartFlightRecording:path-to-gc-roots=true, or use `jcmd PID JFR.dump`.");
  if (recorded_findings_read(model, findings)) {
    report->note = note_on_what_is_gone(model, &findings->search);
  } else if (!model->from_tenure) {
    report->basis = BASIS_SAMPLES;
    report->note = text_format("%s", old_object_groups_find(model, findings));
  }
  report->out_of_memory = model->seen[ROW_OutOfMemory] ||
                          (findings->search.trigger && strstr(findings->search.trigger, "OutOfMemoryError"));
}

// Between recordings.

// Two ways to know a holder again, the stricter first.
static uint64_t identity(const Holder *holder, bool strictly) {
  if (holder->kind != HOLDER_LOADERS && holder->acquired)
    return text_site_hash(holder->acquired) + holder->kind;
  if (holder->chains.count == 0)
    return holder->kind;
  const Chain *chain = holder->chains.items;
  if (holder->kind == HOLDER_LOADERS)
    return text_hash(HOLDER_LOADERS, chain->steps.items[chain->steps.count - 1].type);
  return strictly ? chain_text_hash(chain, true) : text_hash(1, chain_text_name(chain).chars);
}

static const Holder *find_again(const Holder *holder, const Findings *earlier) {
  for (int strictly = 1; strictly >= 0; strictly--)
    for (const Holder *each = earlier->holders; each < earlier->holders + earlier->count; each++)
      if (identity(each, strictly) == identity(holder, strictly))
        return each;
  return NULL;
}

static void judge_again(Holder *holder, const Findings *earlier, size_t count, uint64_t live_bytes) {
  bool counted = holder->kind > HOLDER_NATIVE;
  double sizes[HISTORY_MAX];
  for (size_t i = 0; i < count; i++) {
    const Holder *then = i + 1 < count ? find_again(holder, &earlier[i]) : holder;
    sizes[i] = (double)(then ? counted ? then->count : then->retained_bytes : 0);
    if (!then && !counted && earlier[i].search.least_listed_bytes > PILES_LEAST_BYTES) // It may have been that large.
      sizes[i] = (double)earlier[i].search.least_listed_bytes;
  }
  const Holder *first = find_again(holder, earlier);
  uint64_t bytes_before = first ? first->retained_bytes : 0, count_before = first ? first->count : 0;
  Verdict verdict = verdict_compare(sizes, count, verdict_bounds(holder->kind, live_bytes));
  holder->verdict = verdict.kind, holder->reason = verdict.reason, holder->minor = verdict.minor;
  holder->gained_bytes = holder->retained_bytes > bytes_before ? holder->retained_bytes - bytes_before : 0;
  holder->gained_count = holder->count > count_before ? holder->count - count_before : 0;
}

static bool follows(const Model *earlier, const Findings *found_earlier, const Model *later,
                    const Findings *found_later) {
  const JVMInformationEvent *a = earlier->jvm, *b = later->jvm;
  if (a && b && (a->pid != b->pid || llabs(a->start_epoch_millis - b->start_epoch_millis) > SAME_START_MILLIS))
    warnx("%s and %s are recordings of different processes", text_safe(earlier->path).chars,
          text_safe(later->path).chars);
  else if (earlier->file.start_epoch_nanos + found_earlier->search.start_nanos >=
           later->file.start_epoch_nanos + found_later->search.start_nanos)
    warnx("%s is not later than %s; name the earlier one first", text_safe(later->path).chars,
          text_safe(earlier->path).chars);
  else
    return true;
  return false;
}

bool leak_report_from_recordings(LeakReport *report, Model *const *models, size_t count) {
  AUTO_FREE Findings *all = memory_allocate(count, sizeof *all);
  bool usable = true;
  for (size_t i = 0; usable && i < count; i++) {
    if (!(usable = recorded_findings_read(models[i], &all[i]) && !all[i].search.problem))
      warnx("%s has no search for leaks by Tenure to compare; `jcmd PID JFR.dump` makes one",
            text_safe(models[i]->path).chars);
    usable = usable && (i == 0 || follows(models[i - 1], &all[i - 1], models[i], &all[i]));
  }
  if (usable) {
    leak_report_from_recording(report, models[count - 1]);
    Findings *last = &report->findings;
    report->basis = BASIS_MOMENTS;
    for (Holder *holder = last->holders; holder < last->holders + last->count; holder++)
      if (holder->verdict != VERDICT_STEADY)
        judge_again(holder, all, count, last->search.live_bytes);
  }
  for (size_t i = 0; i < count; i++)
    findings_free(&all[i]);
  return usable;
}

void leak_report_free(LeakReport *report) {
  findings_free(&report->findings);
  jfr_pool_clear(&report->pool);
}
