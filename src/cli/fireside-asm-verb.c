/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "analysis/fireside-instructions.h"
#include "cli/fireside-command.h"
#include "cli/fireside-json.h"
#include "model/fireside-name.h"
#include "render/fireside-text-table.h"
#include "render/text/fireside-number.h"

#define ROW(listing, index) (&g_array_index ((listing)->instructions, FiresideInstruction, index))

/* What a lane has on one row. */
typedef enum
{
  STROKE_UP = 1 << 0,
  STROKE_DOWN = 1 << 1,
} Stroke;

/* Returns @address in hexadecimal, after @prefix. With printf() this would be a third of the work
 * of printing a row. */
static char *
format_address (const char *prefix, guint64 address)
{
  char digits[sizeof "0123456789abcdef"] = "";
  char *first = &digits[sizeof digits - 1];

  do
    *--first = "0123456789abcdef"[address % 16];
  while ((address /= 16) > 0);
  return g_strconcat (prefix, first, NULL);
}

static void
add_address (FiresideJson *json, const char *key, const FiresideInstruction *row)
{
  g_autofree char *text = row != NULL ? format_address ("", row->address) : NULL;

  fireside_json_add_string (json, key, text);
}

static void
add_instruction (FiresideJson *json,
                 const FiresideInstructions *listing,
                 const FiresideCodePart *part,
                 const FiresideInstruction *row)
{
  fireside_json_open_object (json, NULL);
  add_address (json, "address", row);
  fireside_json_add_string (json, "text", row->text);
  fireside_json_add_cost (json, "self", row->self, listing->metric);
  fireside_json_add_cost (json, "total", row->total, listing->metric);
  fireside_json_add_string (json, "file", row->file);
  fireside_json_add_integer (json, "line", row->line > 0 ? (gint64) row->line : FIRESIDE_UNKNOWN);
  fireside_json_add_string (json, "in", part->name);
  fireside_json_add_string (json, "inlined_from", row->inlined_from);
  fireside_json_add_boolean (json, "own", row->is_own);
  add_address (json, "target", row->target != FIRESIDE_NONE ? ROW (listing, row->target) : NULL);
  fireside_json_add_integer (json, "loop_depth",
                             row->text != NULL ? (gint64) row->loop_depth : FIRESIDE_UNKNOWN);
  fireside_json_close_object (json);
}

static void
print_json (GPtrArray *runs,
            FiresideAnalysis *analysis,
            guint32 entry,
            const FiresideInstructions *listing)
{
  FiresideJson *json = fireside_json_begin ();

  fireside_json_add_heading (json, runs, fireside_analysis_get_runs (analysis, NULL),
                             fireside_analysis_get_notes (analysis, 0));
  fireside_json_open_object (json, "function");
  fireside_json_add_function (
      json, fireside_catalog_get (fireside_analysis_get_catalog (analysis), entry));
  fireside_json_add_cost (json, "self", listing->self, listing->metric);
  fireside_json_close_object (json);
  fireside_json_add_string (json, "instruction_metric", listing->metric->name);
  fireside_json_add_boolean (json, "unfiltered", listing->is_unfiltered);
  fireside_json_add_string (json, "reason", listing->reason);

  fireside_json_open_array (json, "instructions");
  for (guint i = 0; i < listing->parts->len; i++)
    {
      const FiresideCodePart *part = &g_array_index (listing->parts, FiresideCodePart, i);

      for (guint row = part->first; row < part->end; row++)
        add_instruction (json, listing, part, ROW (listing, row));
    }
  fireside_json_close_array (json);
  fireside_json_end (json);
}

/* Returns the Stroke of each lane, row by row. */
static guint8 *
lay_strokes (const FiresideInstructions *listing)
{
  guint8 *strokes = g_new0 (guint8, (gsize) listing->instructions->len * FIRESIDE_MAX_LANES);

  for (guint32 i = 0; i < listing->instructions->len; i++)
    {
      const FiresideInstruction *jump = ROW (listing, i);

      for (gsize row = MIN (i, jump->target);
           jump->lane != FIRESIDE_NONE && row < MAX (i, jump->target); row++)
        {
          strokes[row * FIRESIDE_MAX_LANES + jump->lane] |= STROKE_DOWN;
          strokes[(row + 1) * FIRESIDE_MAX_LANES + jump->lane] |= STROKE_UP;
        }
    }
  return strokes;
}

static void
append_arrows (GString *text, const guint8 *strokes, guint n_lanes, gboolean is_target)
{
  static const char *const glyphs[2][4] = { { " ", "╰", "╭", "│" }, { "─", "┴", "┬", "┼" } };
  gboolean has_turned = FALSE;

  for (guint lane = n_lanes; lane-- > 0;)
    {
      g_string_append (text, glyphs[has_turned][strokes[lane]]);
      has_turned |= strokes[lane] == STROKE_UP || strokes[lane] == STROKE_DOWN;
    }
  if (n_lanes > 0)
    g_string_append (text, is_target ? "> " : has_turned ? "─ " : "  ");
}

typedef struct
{
  FiresideCost cost;
  char *amount;
  char *share; /* of the function; or NULL */
} Figure;

static void
figure_free (gpointer data)
{
  Figure *figure = data;

  g_free (figure->amount);
  g_free (figure->share);
  g_free (figure);
}

/* Thousands of instructions have the same few costs, so @known keeps their texts. */
static const Figure *
format_cost (GHashTable *known, const FiresideInstructions *listing, FiresideCost cost)
{
  Figure *figure = g_hash_table_lookup (known, &cost);

  if (figure != NULL)
    return figure;

  figure = g_new0 (Figure, 1);
  figure->cost = cost;
  if (cost != 0)
    figure->amount = fireside_format_cost (cost, listing->metric, FIRESIDE_NUMBERS_LOCAL);
  if (cost != 0 && listing->self != 0)
    figure->share = fireside_format_share ((double) cost / fabs ((double) listing->self),
                                           FIRESIDE_NUMBERS_LOCAL);
  g_hash_table_insert (known, &figure->cost, figure);
  return figure;
}

/* Returns "sort.c:12 (swap)", or NULL where the row before says the same. */
static char *
format_source (const FiresideInstruction *row, gboolean is_first)
{
  g_autofree char *file = NULL;
  g_autofree char *function = NULL;

  if (row->file == NULL
      || (!is_first && row->line == row[-1].line && g_strcmp0 (row->file, row[-1].file) == 0
          && g_strcmp0 (row->inlined_from, row[-1].inlined_from) == 0))
    return NULL;

  file = fireside_name_limit (fireside_path_get_name (row->file));
  if (row->inlined_from == NULL)
    return g_strdup_printf ("%s:%u", file, row->line);
  function = fireside_name_limit (row->inlined_from);
  return g_strdup_printf ("%s:%u (%s)", file, row->line, function);
}

/* The source follows the instruction in one column, since either can be of any length. */
static char *
format_code (const FiresideInstructions *listing,
             guint index,
             const guint8 *strokes,
             gboolean is_first)
{
  const int width = 40;
  const FiresideInstruction *row = ROW (listing, index);
  g_autofree char *code = fireside_name_limit (row->text != NULL ? row->text : FIRESIDE_DASH);
  g_autofree char *source = format_source (row, is_first);
  GString *text = g_string_sized_new (100);

  append_arrows (text, strokes + (gsize) index * FIRESIDE_MAX_LANES, listing->n_lanes,
                 row->is_target);
  if (source != NULL)
    g_string_append_printf (text, "%-*s  %s", row->text != NULL ? width : 0, code, source);
  else
    g_string_append (text, code);
  return g_string_free (text, FALSE);
}

static void
print_part (const FiresideInstructions *listing,
            const FiresideCodePart *part,
            const guint8 *strokes)
{
  g_autoptr (FiresideTextTable) table = fireside_text_table_new ();
  g_autoptr (GHashTable) known =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, figure_free);
  g_autofree char *name = fireside_name_limit (part->name);
  g_autofree char *module = fireside_name_limit (fireside_path_get_name (part->module));
  g_autofree char *metric = fireside_name_limit (listing->metric->name);
  gboolean has_totals = FALSE;
  gboolean is_host = FALSE;

  for (guint i = part->first; i < part->end; i++)
    {
      is_host |= !ROW (listing, i)->is_own;
      has_totals |= ROW (listing, i)->total != FIRESIDE_UNKNOWN;
    }

  fireside_text_table_add_column (table, _ ("Self"), TRUE);
  fireside_text_table_add_column (table, "%", TRUE);
  if (has_totals)
    fireside_text_table_add_column (table, _ ("Total"), TRUE);
  fireside_text_table_add_column (table, _ ("Loop"), TRUE);
  fireside_text_table_add_column (table, _ ("Address"), TRUE);
  fireside_text_table_add_column (table, _ ("Instruction"), FALSE);

  for (guint i = part->first; i < part->end; i++)
    {
      const FiresideInstruction *row = ROW (listing, i);
      const Figure *figure = format_cost (known, listing, row->self);

      fireside_text_table_add_cell (table, g_strdup (figure->amount));
      fireside_text_table_add_cell (table, g_strdup (row->is_own ? figure->share : NULL));
      if (has_totals)
        fireside_text_table_add_cell (table,
                                      g_strdup (format_cost (known, listing, row->total)->amount));
      fireside_text_table_add_cell (
          table, row->loop_depth > 0 ? g_strdup_printf ("%u", row->loop_depth) : NULL);
      fireside_text_table_add_cell (
          table, format_address (is_host && row->is_own ? "* " : "", row->address));
      fireside_text_table_add_cell (table, format_code (listing, i, strokes, i == part->first));
    }

  fireside_print ("%s%s, %s (%s)\n", part->first > 0 ? "\n" : "", name, module, metric);
  if (is_host)
    fireside_print ("%s\n", _ ("The function is inlined here. A star marks its own instructions."));
  fireside_text_table_print (table);
}

static void
print_text (FiresideAnalysis *analysis, const FiresideInstructions *listing)
{
  g_autofree guint8 *strokes = lay_strokes (listing);
  g_autofree char *reason = listing->reason != NULL ? fireside_name_limit (listing->reason) : NULL;

  fireside_print_heading (analysis);
  if (reason != NULL)
    fireside_print ("%s\n\n", reason);
  for (guint i = 0; i < listing->parts->len; i++)
    print_part (listing, &g_array_index (listing->parts, FiresideCodePart, i), strokes);
}

gboolean
fireside_run_asm (FiresideCommand *command, GError **error)
{
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (GArray) entries = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (FiresideInstructions) listing = NULL;
  guint i = 0;

  command->needs_addresses = TRUE;
  analysis = fireside_command_analyse_function (command, NULL, &runs, &entries, error);
  if (analysis == NULL)
    return FALSE;

  while (i < entries->len
         && !fireside_has_instructions (analysis, g_array_index (entries, guint32, i)))
    i++;
  if (i == entries->len)
    {
      fireside_usage_error (error, _ ("The report has no addresses for “%s”"),
                            command->arguments[command->n_files]);
      return fireside_command_blame (command, error);
    }

  listing = fireside_instructions_new (analysis, g_array_index (entries, guint32, i), 0, NULL);
  if (listing->is_unfiltered)
    fireside_print_message ("%s",
                            _ ("These figures are of the whole profile, without the filters."));
  if (command->json)
    print_json (runs, analysis, g_array_index (entries, guint32, i), listing);
  else
    print_text (analysis, listing);
  return TRUE;
}
