/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/fireside-string-pool.h"

#include <xxhash.h>

#include "base/fireside-index.h"

struct _FiresideStringPool
{
  GStringChunk *text;
  GArray *spans;
  FiresideIndex index;
  gsize size;
};

FiresideStringPool *
fireside_string_pool_new (void)
{
  FiresideStringPool *self = g_new0 (FiresideStringPool, 1);

  self->text = g_string_chunk_new (1 << 13);
  self->spans = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  fireside_index_init (&self->index);
  return self;
}

void
fireside_string_pool_seal (FiresideStringPool *self)
{
  g_clear_pointer (&self->spans, g_array_unref);
  fireside_index_clear (&self->index);
}

void
fireside_string_pool_free (FiresideStringPool *self)
{
  fireside_string_pool_seal (self);
  g_string_chunk_free (self->text);
  g_free (self);
}

static inline FiresideProbe
start_probe (const FiresideStringPool *self, FiresideSpan text)
{
  return fireside_index_probe (&self->index, XXH3_64bits (text.data, text.length));
}

void
fireside_string_pool_prefetch (const FiresideStringPool *self, FiresideSpan text)
{
  __builtin_prefetch (&self->index.slots[start_probe (self, text).position]);
}

static inline gboolean
look_up (const FiresideStringPool *self, FiresideSpan text, FiresideProbe *probe)
{
  *probe = start_probe (self, text);
  while (fireside_index_next (&self->index, probe))
    if (fireside_span_equal (g_array_index (self->spans, FiresideSpan, probe->id), text))
      return TRUE;
  return FALSE;
}

guint32
fireside_string_pool_add (FiresideStringPool *self, FiresideSpan text)
{
  FiresideProbe probe;

  if (look_up (self, text, &probe))
    return probe.id;

  text.data = g_string_chunk_insert_len (self->text, text.data, (gssize) text.length);
  self->size += text.length + sizeof text + 4 * sizeof (FiresideSlot);
  fireside_index_insert (&self->index, &probe, self->spans->len);
  g_array_append_val (self->spans, text);
  return self->spans->len - 1;
}

guint32
fireside_string_pool_find (const FiresideStringPool *self, FiresideSpan text)
{
  FiresideProbe probe;

  return look_up (self, text, &probe) ? probe.id : FIRESIDE_NONE;
}

FiresideSpan
fireside_string_pool_get (const FiresideStringPool *self, guint32 id)
{
  return g_array_index (self->spans, FiresideSpan, id);
}

guint32
fireside_string_pool_get_count (const FiresideStringPool *self)
{
  return self->spans->len;
}

gsize
fireside_string_pool_get_size (const FiresideStringPool *self)
{
  return self->size;
}
