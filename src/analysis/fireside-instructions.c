/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The function's sites are grouped into parts by the symbol that holds them. Each part is
 * disassembled whole, and every site inside it, whichever function it names, is given to the
 * instruction that holds its address. The costs follow from that. */

#include "analysis/fireside-instructions.h"

#include <glib/gi18n.h>

#include "analysis/fireside-binaries.h"
#include "analysis/fireside-jumps.h"
#include "analysis/fireside-site-costs.h"
#include "base/fireside-id-map.h"

/* A small function may be inlined in thousands of places. */
#define MAX_DISASSEMBLED_PARTS 8

#define ROW(self, index) (&g_array_index ((self)->result->instructions, FiresideInstruction, index))

typedef struct
{
  guint64 address; /* virtual, if there is a binary */
  guint32 site;
} Place;

typedef struct
{
  guint32 module;
  guint32 host;                 /* the function that holds the code */
  const FiresideSymbol *symbol; /* or NULL */
  GArray *places;               /* of the chosen function */
  double weight;
} Part;

/* A jump that leaves its part. */
typedef struct
{
  guint32 row;
  guint part;
  guint64 target;
} Exit;

typedef struct
{
  FiresideInstructions *result;
  GCancellable *cancellable;
  const FiresideAddressTable *table;
  const FiresideFunction *functions;
  const FiresideLocation *locations;
  const guint32 *entries;
  guint32 entry;
  GPtrArray *originals;

  FiresideBinaries *binaries;
  guint32 *rows; /* by site */
  GArray *exits;
} Lister;

static const FiresideFrame *
get_frames (const FiresideAddressTable *table, const FiresideSite *site)
{
  return &g_array_index (table->frames, FiresideFrame, site->first_frame);
}

/* Returns the outermost frame of @site that is @entry, or NULL. */
static const FiresideFrame *
find_own_frame (const FiresideAddressTable *table,
                guint32 site,
                const guint32 *entries,
                guint32 entry)
{
  const FiresideSite *about = &g_array_index (table->sites, FiresideSite, site);

  for (guint32 i = 0; i < about->n_frames; i++)
    if (entries[get_frames (table, about)[i].function] == entry)
      return &get_frames (table, about)[i];
  return NULL;
}

gboolean
fireside_has_instructions (FiresideAnalysis *analysis, guint32 entry)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);

  for (guint run = 0; run < n_runs; run++)
    {
      const FiresideAddressTable *table = fireside_profile_get_addresses (runs[run].profile);
      const guint32 *entries =
          fireside_catalog_get_entries_of_run (fireside_analysis_get_catalog (analysis), run);

      if (fireside_find_addressed_metric (&runs[run]) == NULL)
        continue;
      for (guint32 site = 0; site < table->sites->len; site++)
        if (find_own_frame (table, site, entries, entry) != NULL)
          return TRUE;
    }
  return FALSE;
}

static const FiresideRecordedModule *
get_recorded (Lister *self, guint32 module)
{
  return &g_array_index (self->table->modules, FiresideRecordedModule, module);
}

static const char *
keep (Lister *self, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  return valid != NULL ? g_string_chunk_insert_const (self->result->texts, valid) : NULL;
}

static void
give_reason (Lister *self, const char *reason)
{
  if (self->result->reason == NULL)
    self->result->reason = keep (self, reason);
}

static void
clear_part (gpointer part)
{
  g_array_unref (((Part *) part)->places);
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  const Part *left = a;
  const Part *right = b;

  return (left->weight < right->weight) - (left->weight > right->weight);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const Place *left = a;
  const Place *right = b;

  return (left->address > right->address) - (left->address < right->address);
}

static GArray *
find_parts (Lister *self, FiresideSiteCosts *costs)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_auto (FiresideIdMap) by_symbol = { 0 };
  g_auto (FiresideIdMap) by_host = { 0 };

  g_array_set_clear_func (parts, clear_part);
  for (guint32 id = 0; id < self->table->sites->len; id++)
    {
      const FiresideSite *site = &g_array_index (self->table->sites, FiresideSite, id);
      Part part = { site->module, get_frames (self->table, site)->function };
      Place place = { site->address, id };
      FiresideIdMap *known;
      guint64 key;
      Part *found;

      if (find_own_frame (self->table, id, self->entries, self->entry) == NULL)
        continue;
      part.symbol = fireside_binaries_locate (self->binaries, site, &place.address);

      known = part.symbol != NULL ? &by_symbol : &by_host;
      key =
          part.symbol != NULL ? (guintptr) part.symbol : fireside_id_pair (part.module, part.host);
      if (fireside_id_map_get (known, key) == FIRESIDE_NONE)
        {
          fireside_id_map_set (known, key, parts->len);
          part.places = g_array_new (FALSE, FALSE, sizeof (Place));
          g_array_append_val (parts, part);
        }
      found = &g_array_index (parts, Part, fireside_id_map_get (known, key));
      found->weight += fireside_site_costs_get_weight (costs, id);
      g_array_append_val (found->places, place);
    }

  for (guint i = 0; i < parts->len; i++)
    g_array_sort (g_array_index (parts, Part, i).places, compare_places);
  g_array_sort (parts, compare_parts);
  return parts;
}

/* Returns the last instruction of @part that starts at or before @address. */
static guint32
find_row (Lister *self, const FiresideCodePart *part, guint64 address)
{
  guint32 low = part->first, high = part->end;

  while (high - low > 1)
    if (ROW (self, low + (high - low) / 2)->address <= address)
      low += (high - low) / 2;
    else
      high = low + (high - low) / 2;
  return low;
}

/* Fills in what the profile itself says of a site, unless the binary has said it. */
static void
describe_site (Lister *self, guint32 id, FiresideInstruction *row)
{
  const FiresideSite *site = &g_array_index (self->table->sites, FiresideSite, id);
  const FiresideFrame *innermost = &get_frames (self->table, site)[site->n_frames - 1];
  const FiresideFrame *own = find_own_frame (self->table, id, self->entries, self->entry);

  if (row->file == NULL)
    {
      row->file = self->locations[innermost->location].file;
      row->line = self->locations[innermost->location].line;
      row->inlined_from = site->n_frames > 1 ? self->functions[innermost->function].name : NULL;
    }
  row->is_own |= own != NULL;
  if (own != NULL && row->own_file == NULL)
    {
      row->own_file = self->locations[own->location].file;
      row->own_line = self->locations[own->location].line;
    }
}

static void
list_addresses (Lister *self, Part *part)
{
  GArray *instructions = self->result->instructions;

  for (guint i = 0; i < part->places->len; i++)
    {
      const Place *place = &g_array_index (part->places, Place, i);

      if (i == 0 || place[-1].address != place->address)
        g_array_append_vals (instructions,
                             &(FiresideInstruction){ place->address, .target = FIRESIDE_NONE }, 1);
      self->rows[place->site] = instructions->len - 1;
      describe_site (self, place->site, ROW (self, instructions->len - 1));
    }
}

static gboolean
is_chosen (Lister *self, const FiresideNamedFunction *function)
{
  for (guint i = 0; i < self->originals->len; i++)
    {
      const FiresideFunction *original = self->originals->pdata[i];

      if (g_strcmp0 (original->name, function->name) == 0
          && (original->signature == NULL
              || g_strcmp0 (original->signature, function->signature) == 0)
          && (original->line == 0 || function->line == 0 || original->line == function->line))
        return TRUE;
    }
  return FALSE;
}

/* Keeps a text of the binary. @kept remembers them by their address, since most repeat. */
static const char *
keep_once (Lister *self, GHashTable *kept, const char *text)
{
  const char *copy = g_hash_table_lookup (kept, text);

  if (copy == NULL && text != NULL)
    g_hash_table_insert (kept, (gpointer) text, (gpointer) (copy = keep (self, text)));
  return copy;
}

static void
add_sources (Lister *self, const Part *part, const FiresideCodePart *listed)
{
  guint n_rows = listed->end - listed->first;
  g_autofree guint64 *addresses = g_new (guint64, n_rows);
  g_autoptr (GHashTable) kept = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) frames = NULL;

  for (guint i = 0; i < n_rows; i++)
    addresses[i] = ROW (self, listed->first + i)->address;
  frames =
      fireside_code_name (fireside_binaries_get (self->binaries, part->module), addresses, n_rows);

  for (guint i = 0; i < frames->len; i++)
    {
      const FiresideNamedFrame *frame = &g_array_index (frames, FiresideNamedFrame, i);
      FiresideInstruction *row = ROW (self, listed->first + frame->address);
      gboolean is_inlined = i > 0 && frame[-1].address == frame->address;

      row->file = frame->line > 0 ? keep_once (self, kept, frame->file) : NULL;
      row->line = frame->line;
      row->inlined_from = is_inlined ? keep_once (self, kept, frame->function->name) : NULL;
      if (is_inlined ? !row->is_own && is_chosen (self, frame->function) : row->is_own)
        {
          row->is_own = TRUE;
          row->own_file = row->file;
          row->own_line = row->line;
        }
    }
}

static void
place_sites (Lister *self, const Part *part, const FiresideCodePart *listed)
{
  for (guint32 id = 0; id < self->table->sites->len; id++)
    {
      const FiresideSite *site = &g_array_index (self->table->sites, FiresideSite, id);
      guint64 address;

      if (site->module != part->module
          || fireside_binaries_locate (self->binaries, site, &address) != part->symbol)
        continue;
      self->rows[id] = find_row (self, listed, address);
      describe_site (self, id, ROW (self, self->rows[id]));
    }
}

static void
list_operations (Lister *self, const Part *part, GArray *operations, FiresideCodePart *listed)
{
  for (guint i = 0; i < operations->len; i++)
    {
      const FiresideOperation *operation = &g_array_index (operations, FiresideOperation, i);
      FiresideInstruction row = { operation->address, operation->text,
                                  .is_own = self->entries[part->host] == self->entry,
                                  .target = FIRESIDE_NONE };

      g_array_append_val (self->result->instructions, row);
    }
  listed->end = self->result->instructions->len;
  listed->name =
      keep (self, fireside_code_get_name (fireside_binaries_get (self->binaries, part->module),
                                          part->symbol));

  for (guint i = 0; i < operations->len; i++)
    {
      const FiresideOperation *operation = &g_array_index (operations, FiresideOperation, i);
      guint32 target =
          operation->is_jump ? find_row (self, listed, operation->target) : FIRESIDE_NONE;

      if (target != FIRESIDE_NONE && ROW (self, target)->address == operation->target)
        ROW (self, listed->first + i)->target = target;
      else if (operation->is_jump)
        g_array_append_vals (
            self->exits, &(Exit){ listed->first + i, self->result->parts->len, operation->target },
            1);
    }

  add_sources (self, part, listed);
  place_sites (self, part, listed);
}

/* A recorded address is the start of an instruction. Unless it @is_exact, it may also be the last
 * byte of one that made a call or was interrupted. */
static gboolean
fits_operations (const Part *part, GArray *operations, gboolean is_exact)
{
  guint at = 0;

  for (guint i = 0; i < part->places->len; i++)
    {
      guint64 address = g_array_index (part->places, Place, i).address;
      const FiresideOperation *operation;
      guint64 end;

      while (at + 1 < operations->len
             && g_array_index (operations, FiresideOperation, at + 1).address <= address)
        at++;
      operation = &g_array_index (operations, FiresideOperation, at);
      end = at + 1 < operations->len ? operation[1].address : part->symbol->end;
      if (address != operation->address && (is_exact || address + 1 != end))
        return FALSE;
    }
  return TRUE;
}

/* Without a build id, a binary may be another than the recorded one despite its date. The names and
 * addresses in the profile then give it away. Valgrind makes up names such as "(below main)". */
static gboolean
fits_profile (Lister *self, const Part *part, GArray *operations)
{
  const FiresideFunction *host = &self->functions[part->host];
  const FiresideModuleInfo *info = &get_recorded (self, part->module)->info;

  if (info->build_id.length > 0)
    return TRUE;
  return fits_operations (part, operations, info->type == FIRESIDE_MODULE_LINKED)
         && (host->kind == FIRESIDE_KIND_UNKNOWN || g_str_has_prefix (host->name, "(below ")
             || g_str_has_prefix (host->name, "0x")
             || fireside_code_is_called (fireside_binaries_get (self->binaries, part->module),
                                         part->symbol, host->name));
}

/* Returns the operations of @part, or else gives the reason and returns NULL. */
static GArray *
disassemble (Lister *self, const Part *part)
{
  FiresideCode *code = fireside_binaries_get (self->binaries, part->module);
  g_autoptr (GError) error = NULL;
  GArray *operations = NULL;

  if (code == NULL)
    give_reason (self, fireside_binaries_get_reason (self->binaries, part->module));
  else if (part->symbol == NULL)
    give_reason (
        self,
        _ ("The binary has no symbol for this code. It is stripped, or is not the recorded one."));
  else if (self->result->parts->len >= MAX_DISASSEMBLED_PARTS)
    give_reason (self,
                 _ ("The function’s code is in many places. Only the costliest are disassembled."));
  else
    operations = fireside_code_disassemble (code, part->symbol, self->result->texts,
                                            self->cancellable, &error);

  if (error != NULL)
    give_reason (self, error->message);
  if (operations != NULL && !fits_profile (self, part, operations))
    {
      g_autofree char *reason =
          fireside_describe_changed_binary (&get_recorded (self, part->module)->info);

      give_reason (self, reason);
      g_clear_pointer (&operations, g_array_unref);
    }
  return operations;
}

static void
list_part (Lister *self, Part *part)
{
  FiresideCodePart listed = { self->functions[part->host].name,
                              get_recorded (self, part->module)->info.path.data,
                              self->result->instructions->len };
  g_autoptr (GArray) operations = disassemble (self, part);

  if (operations != NULL)
    list_operations (self, part, operations, &listed);
  else
    list_addresses (self, part);
  listed.end = self->result->instructions->len;
  g_array_append_val (self->result->parts, listed);
}

static gboolean
is_cold_part_of (const FiresideSymbol *cold, const FiresideSymbol *hot)
{
  return g_str_has_prefix (cold->name, hot->name)
         && g_str_has_prefix (cold->name + strlen (hot->name), ".cold");
}

static GArray *
find_far_jumps (Lister *self, GArray *parts)
{
  GArray *jumps = g_array_new (FALSE, FALSE, sizeof (FiresideFarJump));

  for (guint i = 0; i < self->exits->len; i++)
    for (guint id = 0; id < MIN (self->result->parts->len, MAX_DISASSEMBLED_PARTS); id++)
      {
        const Exit *way = &g_array_index (self->exits, Exit, i);
        const Part *from = &g_array_index (parts, Part, way->part);
        const Part *to = &g_array_index (parts, Part, id);
        FiresideFarJump jump = {
          way->row,
          find_row (self, &g_array_index (self->result->parts, FiresideCodePart, id), way->target)
        };

        if (to->module == from->module && ROW (self, jump.to)->text != NULL
            && ROW (self, jump.to)->address == way->target
            && (is_cold_part_of (from->symbol, to->symbol)
                || is_cold_part_of (to->symbol, from->symbol)))
          g_array_append_val (jumps, jump);
      }
  return jumps;
}

static void
sum_up (FiresideInstructions *self)
{
  const FiresideInstruction *hottest = NULL;

  for (guint32 i = 0; i < self->instructions->len; i++)
    {
      const FiresideInstruction *row = &g_array_index (self->instructions, FiresideInstruction, i);

      if (!row->is_own)
        continue;
      self->self = fireside_cost_add (self->self, row->self);
      if (hottest == NULL || row->self > hottest->self
          || (row->self == hottest->self && row->total > hottest->total))
        {
          hottest = row;
          self->hottest = i;
        }
    }
}

static void
list_all (Lister *self, FiresideSiteCosts *costs)
{
  g_autofree guint32 *rows = self->rows = g_new (guint32, self->table->sites->len);
  g_autoptr (GArray) parts = find_parts (self, costs);
  g_autoptr (GArray) exits = self->exits = g_array_new (FALSE, FALSE, sizeof (Exit));
  g_autoptr (GArray) far_jumps = NULL;

  for (guint32 site = 0; site < self->table->sites->len; site++)
    rows[site] = FIRESIDE_NONE;
  for (guint i = 0; i < parts->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    list_part (self, &g_array_index (parts, Part, i));

  fireside_site_costs_distribute (costs, rows, self->result->instructions);
  self->result->is_unfiltered = fireside_site_costs_is_unfiltered (costs);
  far_jumps = find_far_jumps (self, parts);
  self->result->n_lanes = fireside_lay_out_jumps (self->result->instructions, far_jumps);
  sum_up (self->result);
}

FiresideInstructions *
fireside_instructions_new (FiresideAnalysis *analysis,
                           guint32 entry,
                           guint run,
                           GCancellable *cancellable)
{
  const FiresideRun *own = &fireside_analysis_get_runs (analysis, NULL)[run];
  const FiresideMetric *metric = fireside_find_addressed_metric (own);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  g_autoptr (FiresideInstructions) self = g_new0 (FiresideInstructions, 1);

  self->metric = metric != NULL ? metric : own->metric;
  self->instructions = g_array_new (FALSE, FALSE, sizeof (FiresideInstruction));
  self->parts = g_array_new (FALSE, FALSE, sizeof (FiresideCodePart));
  self->hottest = FIRESIDE_NONE;
  self->texts = g_string_chunk_new (1 << 14);

  if (metric != NULL)
    {
      g_autoptr (FiresideSiteCosts) costs = fireside_site_costs_new (analysis, run);
      g_autoptr (GPtrArray) originals = fireside_catalog_list_originals (catalog, entry, run);
      g_autoptr (FiresideBinaries) binaries = fireside_binaries_new (own->profile);
      Lister lister = {
        self,
        cancellable,
        fireside_profile_get_addresses (own->profile),
        fireside_profile_get_functions (own->profile, NULL),
        fireside_profile_get_locations (own->profile, NULL),
        fireside_catalog_get_entries_of_run (catalog, run),
        entry,
        originals,
        binaries,
      };

      list_all (&lister, costs);
    }
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
fireside_instructions_free (FiresideInstructions *self)
{
  g_array_unref (self->instructions);
  g_array_unref (self->parts);
  g_string_chunk_free (self->texts);
  g_free (self);
}
