/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-judgement.h"

#include "analysis/compare/fireside-gate.h"
#include "cli/fireside-terminal.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-timing-words.h"

FiresideJudgement
fireside_judge (FiresideAnalysis *analysis, double percent, gboolean by_total)
{
  FiresideGate gate =
      fireside_judge_gate (fireside_analysis_get_comparison (analysis), percent / 100, by_total);
  FiresideJudgement self = { FIRESIDE_EXIT_WORSE,
                             fireside_describe_gate (analysis, gate, percent / 100,
                                                     FIRESIDE_NUMBERS_PLAIN) };

  if (gate.result == FIRESIDE_GATE_CUT_OFF || gate.result == FIRESIDE_GATE_EMPTY)
    self.status = FIRESIDE_EXIT_BAD_INPUT;
  else if (gate.result == FIRESIDE_GATE_PASSED)
    self.status = EXIT_SUCCESS;
  return self;
}

void
fireside_json_add_judgement (FiresideJson *json, const FiresideJudgement *judgement)
{
  static const char *const results[] = { "passed", "failed", "not judged" };

  if (judgement->reason != NULL)
    {
      fireside_json_open_object (json, "gate");
      fireside_json_add_string (json, "result", results[judgement->status]);
      fireside_json_add_string (json, "reason", judgement->reason);
      fireside_json_close_object (json);
      fireside_print_message ("%s", judgement->reason);
    }
}

void
fireside_json_add_change (FiresideJson *json,
                          const FiresideComparison *comparison,
                          const FiresideChange *change)
{
  fireside_json_add_double (json, "change",
                            isnan (change->new - change->base)
                                ? NAN
                                : change->certain * (comparison->by_share ? 100 : 1));
  fireside_json_add_double (json, "ratio", change->new / change->base);
  fireside_json_add_string (json, "verdict", fireside_verdict_to_string (change->verdict));
}

static void
add_wait (FiresideJson *json, FiresideAnalysis *analysis)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  const FiresideWait *wait = &comparison->elapsed.wait;
  g_autofree char *summary = fireside_describe_wait (analysis, FIRESIDE_NUMBERS_PLAIN);

  fireside_json_open_object (json, NULL);
  fireside_json_add_function (
      json, fireside_catalog_get (fireside_analysis_get_catalog (analysis), wait->entry));
  fireside_json_add_string (json, "kind", "wait");
  fireside_json_add_string (json, "summary", summary);
  fireside_json_add_change (json, comparison, &wait->change);
  fireside_json_close_object (json);
}

void
fireside_json_add_causes (FiresideJson *json, FiresideAnalysis *analysis)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);

  fireside_json_open_array (json, "causes");
  if (comparison->elapsed.wait.entry != FIRESIDE_NONE)
    add_wait (json, analysis);
  for (guint i = 0; i < comparison->causes->len; i++)
    {
      const FiresideCause *cause = &g_array_index (comparison->causes, FiresideCause, i);
      g_autofree char *summary = fireside_describe_cause (analysis, i, FIRESIDE_NUMBERS_PLAIN);

      fireside_json_open_object (json, NULL);
      fireside_json_add_function (json, fireside_catalog_get (catalog, cause->entry));
      fireside_json_add_string (json, "kind", fireside_cause_kind_to_string (cause->kind));
      fireside_json_add_string (json, "summary", summary);
      if (cause->callee != FIRESIDE_NONE)
        fireside_json_add_string (json, "callee",
                                  fireside_catalog_get (catalog, cause->callee)->name);
      fireside_json_add_change (json, comparison, &cause->change);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);
}

void
fireside_json_add_interval (FiresideJson *json, const double interval[2])
{
  if (!isfinite (interval[1]))
    {
      fireside_json_add_string (json, "interval", NULL);
      return;
    }

  fireside_json_open_array (json, "interval");
  fireside_json_add_double (json, NULL, interval[0]);
  fireside_json_add_double (json, NULL, interval[1]);
  fireside_json_close_array (json);
}
