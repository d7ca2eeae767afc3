/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-asm-listing.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-label.h"
#include "analysis/fireside-instructions.h"
#include "model/fireside-name.h"

/* The least part of a function's self cost for which a cause is sought. */
#define MIN_SUSPECT_SHARE 0.1

static const FiresideInstruction *
get (const FiresideInstructions *code, guint index)
{
  return &g_array_index (code->instructions, FiresideInstruction, index);
}

/* Divisions, roots, atomic operations and barriers of x86-64 and AArch64 take tens of cycles. */
static gboolean
is_slow (const char *text)
{
  return text != NULL
         && g_regex_match_simple ("^((v|i|f|fi|s|u)?div|(v|f)?sqrt|lock |rep|xchg.*\\(|[lms]fence"
                                  "|pause|cpuid|rdtsc|syscall|d[ms]b|isb|svc)",
                                  text, 0, 0);
}

/* An interrupt waits for the instruction in progress, and so records the address of the next. The
 * figures stay where they were recorded, and the slow instruction is only pointed out. */
static gboolean
is_suspect (const FiresideInstructions *code, guint index, guint end)
{
  const FiresideInstruction *next = index + 1 < end ? get (code, index + 1) : NULL;

  return !code->metric->is_exact && next != NULL && next->is_own
         && next->self > get (code, index)->self
         && (double) next->self >= MIN_SUSPECT_SHARE * (double) code->self
         && is_slow (get (code, index)->text);
}

/* Only the first instruction of a stretch from one place says where that is. */
static char *
describe_origin (const FiresideInstruction *instruction, const FiresideInstruction *previous)
{
  g_autofree char *file = NULL;
  g_autofree char *function = NULL;
  g_autofree char *place = NULL;

  if (instruction->file == NULL || instruction->line == 0
      || (previous != NULL && previous->line == instruction->line
          && g_strcmp0 (previous->file, instruction->file) == 0))
    return NULL;

  file = fireside_get_place_label (instruction->file);
  place = g_strdup_printf ("%s:%u", file, instruction->line);
  if (instruction->inlined_from == NULL)
    return g_steal_pointer (&place);

  function = fireside_name_shorten (instruction->inlined_from);
  /* Translators: beside an instruction; a place such as "vector.h:12", and a function. */
  return g_strdup_printf (_ ("%s, inlined from %s"), place, function);
}

static gboolean
has_totals (const FiresideInstructions *code)
{
  for (guint i = 0; code != NULL && i < code->instructions->len; i++)
    if (get (code, i)->total != FIRESIDE_UNKNOWN && get (code, i)->total != get (code, i)->self)
      return TRUE;
  return FALSE;
}

static gboolean
is_same_code (const FiresideInstructions *code, const FiresideInstructions *other)
{
  gboolean is_same = code->instructions->len == other->instructions->len;

  for (guint i = 0; is_same && i < code->instructions->len; i++)
    is_same = get (code, i)->address == get (other, i)->address && get (code, i)->text != NULL
              && g_strcmp0 (get (code, i)->text, get (other, i)->text) == 0;
  return is_same;
}

static void
add_part (FiresideCodeListing *listing,
          const FiresideInstructions *code,
          const FiresideCodePart *part)
{
  for (guint i = part->first; i < part->end; i++)
    {
      const FiresideInstruction *instruction = get (code, i);
      g_autofree char *text =
          fireside_name_limit (instruction->text != NULL ? instruction->text : "");
      FiresideListingRow *row = fireside_code_listing_add_row (
          listing, g_strdup_printf ("%" G_GINT64_MODIFIER "x", instruction->address), text);

      row->is_own = instruction->is_own;
      row->place = fireside_code_listing_keep_place (listing, instruction->file, instruction->line);
      row->call_site =
          fireside_code_listing_keep_place (listing, instruction->own_file, instruction->own_line);
      row->loop_depth = instruction->loop_depth;
      row->target = instruction->target;
      row->lane = MIN (instruction->lane, FIRESIDE_MAX_LANES - 1);
      row->is_suspect = is_suspect (code, i, part->end);

      if (row->is_suspect)
        {
          row->remark = _ ("likely cause of the cost below");
        }
      else if (i == part->first && code->parts->len > 1)
        {
          g_autofree char *name = fireside_name_shorten (part->name);

          row->remark =
              fireside_code_listing_keep (listing, g_strdup_printf (_ ("start of %s"), name));
        }
      else
        {
          row->remark = fireside_code_listing_keep (
              listing, describe_origin (instruction, i > part->first ? get (code, i - 1) : NULL));
        }
    }
}

static void
add_costs (FiresideCodeListing *listing,
           const FiresideRun *run,
           const FiresideInstructions *code,
           gboolean is_total,
           gboolean names_run)
{
  for (guint i = 0; i < listing->rows->len; i++)
    {
      FiresideListingRow *row = fireside_code_listing_get_row (listing, i);
      FiresideCost cost = is_total ? get (code, i)->total : get (code, i)->self;

      row->costs[listing->n_columns] = cost;
      if (cost != FIRESIDE_UNKNOWN)
        row->heat = fmax (row->heat, fabs (fireside_cost_to_double (cost, code->metric->decimals)));
    }
  fireside_code_listing_add_column (listing, run, code->metric, is_total, code->is_unfiltered,
                                    names_run);
}

static void
add_notes (FiresideCodeListing *listing,
           const FiresideInstructions *code,
           const FiresideRun *lone_run)
{
  gboolean has_suspect = FALSE;

  for (guint i = 0; i < listing->rows->len; i++)
    has_suspect |= fireside_code_listing_get_row (listing, i)->is_suspect;

  if (code->reason != NULL)
    fireside_code_listing_add_note (listing, fireside_remove_folders (code->reason));
  if (code->is_unfiltered)
    fireside_code_listing_add_note (
        listing, g_strdup (_ ("These figures are of the whole profile, without the filters.")));
  if (lone_run != NULL)
    {
      g_autofree char *name = fireside_name_shorten (lone_run->name);

      fireside_code_listing_add_note (
          listing, g_strdup_printf (_ ("These figures are of %s alone, as the other side is not "
                                       "known to have the same instructions."),
                                    name));
    }
  if (has_suspect)
    fireside_code_listing_add_note (
        listing, g_strdup (_ ("Samples tend to land just after a slow instruction.")));
}

FiresideCodeListing *
fireside_list_asm (FiresideAnalysis *analysis, guint32 entry, GCancellable *cancellable)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  const FiresideRun *run = &runs[n_runs - 1];
  guint other = fireside_find_opposite_run (runs, n_runs);
  g_autoptr (FiresideInstructions) code =
      fireside_instructions_new (analysis, entry, n_runs - 1, cancellable);
  g_autoptr (FiresideInstructions) base = NULL;
  FiresideCodeListing *listing;

  if (code == NULL || code->instructions->len == 0)
    return NULL;
  if (other != FIRESIDE_NONE)
    base = fireside_instructions_new (analysis, entry, other, cancellable);
  if (base != NULL && !is_same_code (code, base))
    g_clear_pointer (&base, fireside_instructions_free);

  listing = fireside_code_listing_new ();
  listing->has_addresses = TRUE;
  listing->function = fireside_code_listing_keep (
      listing, fireside_get_short_label (fireside_analysis_get_catalog (analysis), entry));
  listing->subject = fireside_code_listing_keep (
      listing, fireside_get_place_label (g_array_index (code->parts, FiresideCodePart, 0).module));
  for (guint i = 0; i < code->parts->len; i++)
    add_part (listing, code, &g_array_index (code->parts, FiresideCodePart, i));

  for (gboolean is_total = FALSE; is_total <= (has_totals (code) || has_totals (base)); is_total++)
    {
      if (base != NULL)
        add_costs (listing, &runs[other], base, is_total, TRUE);
      add_costs (listing, run, code, is_total, base != NULL);
    }

  add_notes (listing, code, other != FIRESIDE_NONE && base == NULL ? run : NULL);
  fireside_code_listing_finish (listing);
  return listing;
}
