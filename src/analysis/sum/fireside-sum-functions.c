/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Most members have only functions that earlier ones had, described in the very same way, and those
 * are found by one look-up each.
 *
 * Any other member is *classified*: its functions get numbers that hold across runs, although a
 * folder, an address or a line may differ. A function then joins the function of the sum that has
 * its class, unless another of the same member has taken that one. */

#include "analysis/sum/fireside-sum-functions.h"

#include <xxhash.h>

#include "analysis/catalog/fireside-match-key.h"
#include "analysis/catalog/fireside-matcher.h"
#include "base/fireside-id-map.h"
#include "model/fireside-path.h"

/* About this many bytes go to each description of a function, and to each function of a series. */
#define SPELLING_SIZE 64
#define MATCH_SIZE 256

/* A function of the sum. */
typedef struct
{
  guint32 class;
  guint32 claim; /* the latest turn in which a function of a member took it */
} Target;

struct _FiresideSumFunctions
{
  FiresideBuilder *builder;
  FiresideSumKind kind;
  GArray *targets;
  guint32 turn;

  FiresideIdMap by_spelling; /* by the digest of each description that a member has had */
  FiresideIdMap by_class;

  FiresideStringPool *names;
  FiresideMatcher *matcher; /* classifies the runs of a series */
  FiresideIdMap keys;       /* classifies those of one build */
  guint32 n_keys;
};

#define TARGET(self, id) (&g_array_index ((self)->targets, Target, id))

FiresideSumFunctions *
fireside_sum_functions_new (FiresideBuilder *builder, FiresideSumKind kind)
{
  FiresideSumFunctions *self = g_new0 (FiresideSumFunctions, 1);

  self->builder = builder;
  self->kind = kind;
  self->names = fireside_string_pool_new ();
  self->targets = g_array_new (FALSE, TRUE, sizeof (Target));
  return self;
}

void
fireside_sum_functions_free (FiresideSumFunctions *self)
{
  g_array_unref (self->targets);
  fireside_id_map_clear (&self->by_spelling);
  fireside_id_map_clear (&self->by_class);
  g_clear_pointer (&self->matcher, fireside_matcher_free);
  fireside_string_pool_free (self->names);
  fireside_id_map_clear (&self->keys);
  g_free (self);
}

static guint64
digest_function (const FiresideFunction *function)
{
  const char *texts[] = { function->name, function->module, function->file, function->signature };
  guint64 digest = fireside_hash_add (fireside_hash_add (1, function->kind),
                                      fireside_id_pair (function->line, function->variant));

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    digest = fireside_hash_add (digest,
                                texts[i] != NULL ? XXH3_64bits (texts[i], strlen (texts[i])) : 0);
  return digest;
}

/* Within one build, only folders and addresses may differ. The names of interpreted code say
 * little, so its line counts too. */
static guint32
classify_in_build (FiresideSumFunctions *self,
                   const FiresideFunction *function,
                   GString *key,
                   GString *module)
{
  gboolean is_placed =
      function->kind == FIRESIDE_KIND_JIT || function->kind == FIRESIDE_KIND_UNKNOWN;
  guint64 digest;

  fireside_get_function_key (function, key);
  fireside_get_module_key (function->module, module);
  digest = digest_function (&(FiresideFunction){
      key->str, module->str, function->file != NULL ? fireside_path_get_name (function->file) : "",
      function->signature, is_placed ? function->line : 0, function->variant, function->kind });
  if (fireside_id_map_get (&self->keys, digest) == FIRESIDE_NONE)
    fireside_id_map_set (&self->keys, digest, self->n_keys++);
  return fireside_id_map_get (&self->keys, digest);
}

static guint32 *
classify (FiresideSumFunctions *self, FiresideProfile *run, const guint64 *spellings)
{
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GString) module = g_string_new (NULL);
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (run, &n_functions);
  guint32 *classes;

  if (self->kind == FIRESIDE_SUM_SERIES)
    {
      if (self->matcher == NULL)
        self->matcher = fireside_matcher_new (&run, 1, self->names, FALSE);
      return fireside_matcher_add_run (self->matcher, run, FALSE, NULL);
    }

  classes = g_new0 (guint32, n_functions);
  for (guint i = 0; i < n_functions; i++)
    {
      guint32 known = fireside_id_map_get (&self->by_spelling, spellings[i]);

      classes[i] = known != FIRESIDE_NONE ? TARGET (self, known)->class
                                          : classify_in_build (self, &functions[i], key, module);
    }
  return classes;
}

/* Returns @id if that is a function of the sum which the member has not taken yet; and takes it. */
static guint32
claim (FiresideSumFunctions *self, guint32 id)
{
  if (id == FIRESIDE_NONE || TARGET (self, id)->claim == self->turn)
    return FIRESIDE_NONE;

  TARGET (self, id)->claim = self->turn;
  return id;
}

static guint32
add_target (FiresideSumFunctions *self, const FiresideFunction *function, guint32 class)
{
  FiresideFunctionInfo info = fireside_function_to_info (function);
  guint32 id;

  /* An earlier build may have had another function just where this one is. */
  while ((id = fireside_builder_add_function (self->builder, &info)) < self->targets->len)
    info.variant++;

  g_array_append_vals (self->targets, &(Target){ class, self->turn }, 1);
  if (fireside_id_map_get (&self->by_class, class) == FIRESIDE_NONE)
    fireside_id_map_set (&self->by_class, class, id);
  return id;
}

static void
place_by_class (FiresideSumFunctions *self,
                FiresideProfile *run,
                const guint64 *spellings,
                guint32 *ids)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (run, &n_functions);
  g_autofree guint32 *classes = classify (self, run, spellings);

  /* The clones of a function share a class, so those that are known choose first. */
  self->turn++;
  for (guint i = 0; i < n_functions; i++)
    {
      guint32 known = fireside_id_map_get (&self->by_spelling, spellings[i]);

      ids[i] = known != FIRESIDE_NONE && TARGET (self, known)->class == classes[i]
                   ? claim (self, known)
                   : FIRESIDE_NONE;
    }

  for (guint i = 0; i < n_functions; i++)
    {
      if (ids[i] == FIRESIDE_NONE)
        ids[i] = claim (self, fireside_id_map_get (&self->by_class, classes[i]));
      if (ids[i] == FIRESIDE_NONE)
        ids[i] = add_target (self, &functions[i], classes[i]);
      fireside_id_map_set (&self->by_spelling, spellings[i], ids[i]);
    }
}

guint32 *
fireside_sum_functions_add_run (FiresideSumFunctions *self, FiresideProfile *run)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (run, &n_functions);
  g_autofree guint64 *spellings = g_new0 (guint64, n_functions);
  guint32 *ids = g_new0 (guint32, n_functions);
  gboolean are_all_known = TRUE;

  self->turn++;
  for (guint i = 0; i < n_functions; i++)
    {
      spellings[i] = digest_function (&functions[i]);
      ids[i] = claim (self, fireside_id_map_get (&self->by_spelling, spellings[i]));
      are_all_known &= ids[i] != FIRESIDE_NONE;
    }

  if (!are_all_known)
    place_by_class (self, run, spellings, ids);
  return ids;
}

gsize
fireside_sum_functions_get_size (FiresideSumFunctions *self)
{
  return self->by_spelling.n_set * SPELLING_SIZE
         + (self->matcher != NULL ? (gsize) self->targets->len * MATCH_SIZE : 0);
}
