/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-verdict.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-costs.h"

/* The first run of the side; its runs come one after another. */
static const FiresideRun *
find_side (FiresideAnalysis *analysis, FiresideSide side, guint *count)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);

  *count = 0;
  for (guint i = 0; i < n_runs; i++)
    *count += runs[i].side == side;
  return side == FIRESIDE_SIDE_BASE ? runs : runs + n_runs - *count;
}

char *
fireside_get_side_name (FiresideAnalysis *analysis, FiresideSide side)
{
  guint count;
  const FiresideRun *run = find_side (analysis, side, &count);

  if (count == 1)
    return fireside_name_limit (run->name);
  /* Translators: the names of the two groups of runs that are compared. */
  return g_strdup (side == FIRESIDE_SIDE_BASE ? C_ ("group of runs", "base")
                                              : C_ ("group of runs", "new"));
}

char *
fireside_describe_side (FiresideAnalysis *analysis, FiresideSide side, FiresideNumbers style)
{
  guint count;
  const FiresideRun *runs = find_side (analysis, side, &count);
  g_autofree char *amount = NULL;
  g_autofree char *metric = NULL;
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autofree char *spread = NULL;
  FiresideCost totals[FIRESIDE_MAX_RUNS];
  double mean = 0;
  guint n_runs = 0;

  if (count == 1)
    return fireside_describe_total (runs, style);

  for (guint i = 0; i < count; i++)
    {
      mean += fireside_cost_to_double (runs[i].total, runs[i].metric->decimals);
      n_runs += runs[i].n_batched;
    }
  mean /= n_runs;

  for (guint i = 0; i < comparison->n_runs; i++)
    totals[i] = comparison->runs[i].total;

  spread = fireside_format_spread (
      comparison->by_share ? NAN : fireside_comparison_get_spread (comparison, totals, side),
      style);
  amount = fireside_format_amount (mean, runs->metric->unit, style);
  metric = fireside_name_limit (runs->metric->name);
  /* Translators: as in "798 ms ±3% cpu-clock, the mean of 3 runs". */
  return g_strdup_printf (
      ngettext ("%s%s%s %s, the mean of %u run", "%s%s%s %s, the mean of %u runs", n_runs), amount,
      *spread != '\0' ? " " : "", spread, metric, n_runs);
}

char *
fireside_format_side (const FiresideComparison *comparison, double value, FiresideNumbers style)
{
  if (comparison->by_share)
    return fireside_format_share (value, style);
  return fireside_format_amount_of (value, comparison->total.base, comparison->unit, style);
}

char *
fireside_format_difference (const FiresideComparison *comparison,
                            const FiresideChange *change,
                            FiresideNumbers style)
{
  gboolean is_bound = isnan (change->base) || isnan (change->new);
  const char *bound = change->certain > 0 ? "≥ " : "≤ ";
  g_autofree char *amount = NULL;

  if (is_bound && change->certain == 0)
    return g_strdup (FIRESIDE_DASH);

  if (comparison->by_share)
    {
      g_autofree char *points =
          fireside_format_number (change->certain * 100, change->certain != 0,
                                  fabs (change->certain) < 0.01 ? 2 : 1, style);

      /* Translators: percentage points. */
      amount = g_strdup_printf (_ ("%s pt"), points);
    }
  else
    {
      amount = fireside_format_side (comparison, change->certain, style);
    }
  return g_strconcat (is_bound ? bound : "", change->certain > 0 ? "+" : "", amount, NULL);
}

static char *
format_factor (double factor, FiresideNumbers style)
{
  guint decimals = 2;

  if (factor >= 99.95)
    decimals = 0;
  else if (factor >= 9.995)
    decimals = 1;
  else if (factor < 0.01)
    decimals = 4;
  return fireside_format_number (factor, MIN (decimals, 2), decimals, style);
}

char *
fireside_format_ratio (const FiresideChange *change, FiresideNumbers style)
{
  static const char *const words[] = {
    [FIRESIDE_NEW] = NC_ ("function", "new"),
    [FIRESIDE_GONE] = NC_ ("function", "gone"),
    [FIRESIDE_UNLISTED] = NC_ ("function", "unlisted"),
  };
  double ratio = change->new / change->base;
  g_autofree char *factor = NULL;

  if (change->presence != FIRESIDE_IN_BOTH)
    return g_strdup (g_dpgettext2 (NULL, "function", words[change->presence]));
  if (!isfinite (ratio) || ratio < 0)
    return g_strdup (FIRESIDE_DASH);

  factor = format_factor (ratio, style);
  return g_strconcat (factor, "×", NULL);
}

char *
fireside_format_interval (const double interval[2], FiresideNumbers style)
{
  g_autofree char *low = format_factor (interval[0], style);
  g_autofree char *high = format_factor (interval[1], style);

  return isfinite (interval[1]) ? g_strconcat (low, "–", high, "×", NULL)
                                : g_strdup (FIRESIDE_DASH);
}

char *
fireside_format_spread (double spread, FiresideNumbers style)
{
  g_autofree char *percent = fireside_format_number (100 * spread, 0, spread < 0.0095, style);

  return isfinite (spread) ? g_strconcat ("±", percent, "%", NULL) : g_strdup ("");
}

char *
fireside_describe_change (const FiresideComparison *comparison,
                          const FiresideChange *change,
                          FiresideNumbers style)
{
  g_autofree char *base = fireside_format_side (comparison, change->base, style);
  g_autofree char *new = fireside_format_side (comparison, change->new, style);
  g_autofree char *difference = fireside_format_difference (comparison, change, style);
  g_autofree char *ratio = fireside_format_ratio (change, style);

  if (change->certain == 0 && change->presence == FIRESIDE_IN_BOTH)
    return g_strdup_printf ("%s → %s", base, new);
  if (change->certain == 0 || g_str_equal (ratio, FIRESIDE_DASH))
    return g_strdup_printf ("%s → %s (%s)", base, new, change->certain == 0 ? ratio : difference);
  return g_strdup_printf ("%s → %s (%s, %s)", base, new, difference, ratio);
}

const char *
fireside_get_no_change_label (const FiresideComparison *comparison)
{
  return comparison->noise_test != FIRESIDE_NOISE_NONE ? _ ("within noise")
                                                       : _ ("no sizeable change");
}

char *
fireside_describe_method (FiresideAnalysis *analysis)
{
  static const char *const tests[] = {
    [FIRESIDE_NOISE_NONE] = N_ ("tested against how much the other functions differ"),
    [FIRESIDE_NOISE_SAMPLES] = N_ ("tested against sampling noise and jitter"),
    [FIRESIDE_NOISE_RUNS] = N_ ("tested against the spread between runs"),
    [FIRESIDE_NOISE_EXACT] = N_ ("counted exactly"),
  };
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);

  return g_strjoin (", ", comparison->by_share ? _ ("Shares of each run") : _ ("Absolute cost"),
                    _ (tests[comparison->noise_test]), NULL);
}

static void G_GNUC_PRINTF (2, 3) add_caveat (GStrvBuilder *caveats, const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *printable = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  printable = fireside_make_printable (text);
  g_strv_builder_add (caveats, printable);
}

static void
add_scale_caveats (GStrvBuilder *caveats,
                   FiresideAnalysis *analysis,
                   const FiresideComparison *comparison,
                   FiresideNumbers style)
{
  FiresideLikeness likeness = fireside_analysis_get_likeness (analysis);
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  const FiresideRun *last = &runs[n_runs - 1];

  if (likeness == FIRESIDE_UNLIKE)
    add_caveat (caveats,
                _ ("The runs measure different things, so only their shares can be compared."));
  else if (likeness == FIRESIDE_PERHAPS_ALIKE)
    add_caveat (caveats, _ ("One run does not say what it counts, or at what rate, so only shares "
                            "are sure to be comparable."));

  for (guint i = 0; !comparison->by_share && i + 1 < n_runs; i++)
    {
      double factor = fireside_get_rate_factor (runs[i].metric, last->metric);
      g_autofree char *figure = format_factor (factor, style);

      if (factor != 1)
        add_caveat (caveats,
                    _ ("The sample rates differ: in changes, a sample of %s counts as %s of %s."),
                    runs[i].name, figure, last->name);
    }
}

/* perf keeps its previous recording as "perf.data.old", which a shell's "perf.data*" puts last. */
static gboolean
is_older_recording (const FiresideRun *run, const FiresideRun *other)
{
  g_autofree char *older =
      g_strconcat (fireside_profile_get_file_name (other->profile), ".old", NULL);

  return g_str_equal (fireside_profile_get_file_name (run->profile), older);
}

GStrv
fireside_list_caveats (FiresideAnalysis *analysis, gboolean in_full, FiresideNumbers style)
{
  g_autoptr (GStrvBuilder) caveats = g_strv_builder_new ();
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  guint n_moved = fireside_catalog_get_n_moved (fireside_analysis_get_catalog (analysis));
  guint n_base, n_new;
  const FiresideRun *base = find_side (analysis, FIRESIDE_SIDE_BASE, &n_base);
  const FiresideRun *new = find_side (analysis, FIRESIDE_SIDE_NEW, &n_new);

  add_scale_caveats (caveats, analysis, comparison, style);

  if (in_full && comparison->elapsed.change.is_real && !comparison->elapsed.has_waits
      && g_str_has_prefix (fireside_profile_get_format (new->profile), "perf-"))
    add_caveat (caveats, _ ("To see which wait changed, record both sides with “%s”."),
                FIRESIDE_COMMAND_FOR_WAITS);
  if (is_older_recording (new, base))
    add_caveat (caveats,
                _ ("%s is the older recording, but is taken as the new run. Swap the sides."),
                new->name);
  if (in_full && comparison->outcome == FIRESIDE_OUTCOME_ALIKE && comparison->is_past_drift)
    add_caveat (caveats, _ ("If the runs differ in length, compare shares."));
  if (in_full && (base->n_batched > 1 || new->n_batched > 1))
    add_caveat (caveats, _ ("There are so many runs that they are added up in batches. Means are "
                            "exact, and spreads are estimated from the batches."));
  if (comparison->by_total)
    add_caveat (caveats, _ ("A run has no self costs, so totals are compared."));

  if (comparison->noise_test == FIRESIDE_NOISE_NONE && !comparison->by_total
      && base->n_samples != FIRESIDE_UNKNOWN && new->n_samples != FIRESIDE_UNKNOWN)
    add_caveat (caveats,
                _ ("The weights may not be samples, so the noise of the total is unknown."));
  else if (comparison->noise_test == FIRESIDE_NOISE_NONE)
    add_caveat (caveats,
                _ ("Without sample counts or repeated runs, the noise of the total is unknown."));
  else if (comparison->noise_test == FIRESIDE_NOISE_RUNS && n_base + n_new < 6)
    add_caveat (caveats, _ ("With fewer than three runs a side, only very large changes can be "
                            "told from the spread."));
  else if (in_full
           && (base->counting == FIRESIDE_COUNTS_ASSUMED
               || new->counting == FIRESIDE_COUNTS_ASSUMED))
    add_caveat (caveats, _ ("The weights look like counts of samples, and were tested as such."));
  else if (in_full && new->counting == FIRESIDE_COUNTS_ESTIMATED
           && comparison->noise_test == FIRESIDE_NOISE_SAMPLES)
    add_caveat (caveats, _ ("The figures were scaled up from about %lld samples."),
                (long long) new->n_samples);

  if (in_full && n_moved > 0)
    add_caveat (caveats,
                ngettext ("%u function changed its module, and is listed under the later one.",
                          "%u functions changed their module, and are listed under the later one.",
                          n_moved),
                n_moved);
  return g_strv_builder_end (caveats);
}
