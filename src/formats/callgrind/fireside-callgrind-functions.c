/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Callgrind files a function under the source file of its first instruction. Optimised code may
 * start with an instruction that was inlined from a header:
 *
 *   fl=/usr/include/c++/12/string_view    fn=checksum(std::string_view)    187 10
 *   fi=/src/logstat.cpp                   59 9000
 *
 * Code is nearly always inlined from more general files into less general ones: from the system's
 * headers into the program's, and from those into its sources. So a function belongs to the least
 * general file that it has lines in. Templates are the exception, since they inline the callbacks
 * of their users: std::sort() has the lines of a comparison, and stays where it is. */

#include "formats/callgrind/fireside-callgrind-functions.h"

#include "analysis/catalog/fireside-ownership.h"
#include "base/fireside-id-map.h"
#include "formats/common/fireside-frame-name.h"

/* Files are ranked from the most general kind to the least. */
typedef enum
{
  RANK_UNKNOWN,
  RANK_SYSTEM,
  RANK_HEADER,
  RANK_SOURCE,
} Rank;

typedef struct
{
  guint32 name;
  guint32 object;
  guint32 file;
  guint32 likely_file; /* the last of the least general files that it has lines in */
  guint32 last_file;
} Function;

struct _FiresideCallgrindFunctions
{
  const FiresideStringPool *names;
  GArray *functions;
  FiresideIndex index;
  FiresideIdMap ranks; /* by file */
};

FiresideCallgrindFunctions *
fireside_callgrind_functions_new (const FiresideStringPool *names)
{
  FiresideCallgrindFunctions *self = g_new0 (FiresideCallgrindFunctions, 1);

  self->names = names;
  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  fireside_index_init (&self->index);
  return self;
}

void
fireside_callgrind_functions_free (FiresideCallgrindFunctions *self)
{
  g_array_unref (self->functions);
  fireside_index_clear (&self->index);
  fireside_id_map_clear (&self->ranks);
  g_free (self);
}

static Function *
get_function (FiresideCallgrindFunctions *self, guint32 function)
{
  return &g_array_index (self->functions, Function, function);
}

static FiresideSpan
get_text (FiresideCallgrindFunctions *self, guint32 id)
{
  return id != FIRESIDE_NONE ? fireside_string_pool_get (self->names, id) : FIRESIDE_NO_SPAN;
}

guint32
fireside_callgrind_functions_add (FiresideCallgrindFunctions *self,
                                  guint32 name,
                                  guint32 object,
                                  guint32 file)
{
  FiresideProbe probe =
      fireside_index_probe (&self->index, fireside_hash_add (fireside_hash_add (0, name),
                                                             fireside_id_pair (object, file)));

  while (fireside_index_next (&self->index, &probe))
    {
      const Function *other = get_function (self, probe.id);

      if (other->name == name && other->object == object && other->file == file)
        return probe.id;
    }

  fireside_index_insert (&self->index, &probe, self->functions->len);
  g_array_append_vals (self->functions, &(Function){ name, object, file, file, file }, 1);
  return self->functions->len - 1;
}

static Rank
rank_path (FiresideSpan path)
{
  static const char *const headers[] = { ".h",   ".hh",  ".hpp", ".hxx", ".h++", ".H",
                                         ".tcc", ".tpp", ".ipp", ".inl", ".inc", ".def" };

  if (path.length == 0)
    return RANK_UNKNOWN;
  if (fireside_get_owner (&(FiresideFunction){ .name = "", .file = path.data })
          == FIRESIDE_OWNER_SYSTEM
      || fireside_span_find (path, "/include/c++/") != NULL)
    return RANK_SYSTEM;

  for (guint i = 0; i < G_N_ELEMENTS (headers); i++)
    if (fireside_span_has_suffix (path, headers[i]))
      return RANK_HEADER;
  return RANK_SOURCE;
}

static Rank
get_rank (FiresideCallgrindFunctions *self, guint32 file)
{
  guint32 rank = file != FIRESIDE_NONE ? fireside_id_map_get (&self->ranks, file) : RANK_UNKNOWN;

  if (rank == FIRESIDE_NONE)
    fireside_id_map_set (&self->ranks, file, rank = rank_path (get_text (self, file)));
  return rank;
}

void
fireside_callgrind_functions_add_line (FiresideCallgrindFunctions *self,
                                       guint32 function,
                                       guint32 file)
{
  Function *owner = get_function (self, function);

  if (file == owner->last_file)
    return;

  owner->last_file = file;
  if (get_rank (self, file) >= get_rank (self, owner->likely_file))
    owner->likely_file = file;
}

/* Strips the return type and arguments: "void std::sort<int*>(int*,
 * int*)" gives "std::sort<int*>". */
static FiresideSpan
strip_types (FiresideSpan name)
{
  const char *start = name.data, *at = start;

  for (int depth = 0; at < fireside_span_end (name) && (depth > 0 || *at != '('); at++)
    {
      /* The name of an operator may hold spaces and brackets of its own. */
      if (depth == 0 && g_str_has_prefix (at, "operator"))
        return fireside_span_between (start, fireside_span_end (name));
      depth += (*at == '<') - (*at == '>');
      if (depth == 0 && *at == ' ')
        start = at + 1;
    }
  return fireside_span_between (start, at);
}

/* Returns whether @name can be that of a function in the system's header @path. A library's
 * namespace is reserved, or is also the name of its folder. */
static gboolean
is_from_library (FiresideSpan name, FiresideSpan path)
{
  g_autofree char *folder = NULL;
  FiresideSpan scope = FIRESIDE_NO_SPAN;

  /* Rust writes a method as "<Type as Trait>::name". */
  name = strip_types (name);
  while (fireside_span_strip_prefix (&name, "<") || fireside_span_strip_prefix (&name, "&"))
    continue;
  if (fireside_span_has_prefix (name, "std::") || fireside_span_has_prefix (name, "__"))
    return TRUE;

  fireside_span_next (&name, ':', &scope);
  folder = g_strdup_printf ("/%.*s/", (int) scope.length, scope.data);
  return fireside_span_find (path, folder) != NULL;
}

/* Returns whether the file that @function is listed under may just have been inlined into it. */
static gboolean
may_be_misfiled (FiresideCallgrindFunctions *self, const Function *function)
{
  FiresideSpan name = get_text (self, function->name);
  Rank rank = get_rank (self, function->file);

  if (rank == RANK_SYSTEM)
    return !is_from_library (name, get_text (self, function->file));
  return rank == RANK_HEADER && fireside_span_find (strip_types (name), "<") == NULL;
}

/* Returns the file that @function belongs to. A function listed under one of the program's headers
 * may really be defined there, so it stays if its code also ends in that header. */
static guint32
find_own_file (FiresideCallgrindFunctions *self, const Function *function)
{
  Rank rank = get_rank (self, function->file);

  return get_rank (self, function->likely_file) > rank
                 && (rank == RANK_SYSTEM || function->last_file != function->file)
                 && may_be_misfiled (self, function)
             ? function->likely_file
             : function->file;
}

void
fireside_callgrind_functions_join_parts (FiresideCallgrindFunctions *self)
{
  g_auto (FiresideIdMap) homes = { 0 }; /* by name, the part in the least general file */
  g_autofree guint8 *has_rival = g_new0 (guint8, self->functions->len);

  for (guint32 i = 0; i < self->functions->len; i++)
    {
      const Function *part = get_function (self, i);
      guint32 home = fireside_id_map_get (&homes, part->name);
      Rank rank = get_rank (self, part->file);

      if (home == FIRESIDE_NONE || rank > get_rank (self, get_function (self, home)->file))
        fireside_id_map_set (&homes, part->name, i);
      else if (rank == get_rank (self, get_function (self, home)->file))
        has_rival[home] = TRUE;
    }

  /* Static functions of two sources can share a name, and then nothing tells whose a part is. */
  for (guint32 i = 0; i < self->functions->len; i++)
    {
      guint32 home = fireside_id_map_get (&homes, get_function (self, i)->name);

      if (!has_rival[home])
        fireside_callgrind_functions_add_line (self, i, get_function (self, home)->file);
    }
}

guint32 *
fireside_callgrind_functions_finish (FiresideCallgrindFunctions *self, FiresideBuilder *builder)
{
  guint32 *ids = g_new (guint32, self->functions->len);

  for (guint32 i = 0; i < self->functions->len; i++)
    {
      const Function *function = get_function (self, i);
      FiresideFunctionInfo info = { .name = get_text (self, function->name),
                                    .module = get_text (self, function->object),
                                    .file = get_text (self, find_own_file (self, function)) };

      info.kind = fireside_guess_kind (info.name, info.module);
      ids[i] = fireside_builder_add_function (builder, &info);
    }
  return ids;
}

gboolean
fireside_callgrind_strip_context (FiresideSpan *name)
{
  const char *end = fireside_span_end (*name);
  int depth = 0;

  if (memchr (name->data, '\'', name->length) == NULL)
    return FALSE;

  for (const char *at = name->data + 1; at < end; at++)
    {
      if (*at == '\'' && (depth <= 0 || g_ascii_isdigit (at[1])))
        {
          name->length = (gsize) (at - name->data);
          return g_ascii_isdigit (at[1]) && at[1] != '0';
        }
      depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    }
  return FALSE;
}
