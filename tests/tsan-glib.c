/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Preloaded under ThreadSanitizer, which cannot see the futexes and atomics inside GLib. Each
 * function here passes its call on, and tells the sanitizer the order that the call guarantees. */

#include <dlfcn.h>
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define NEXT(name)                                                                                 \
  ({                                                                                               \
    static __typeof__ (name) *_Atomic next;                                                        \
    if (next == NULL)                                                                              \
      next = (__typeof__ (name) *) dlsym (RTLD_NEXT, #name);                                       \
    (__typeof__ (name) *) next;                                                                    \
  })

void (g_mutex_lock) (GMutex *mutex)
{
  NEXT (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void (g_mutex_unlock) (GMutex *mutex)
{
  __tsan_release (mutex);
  NEXT (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  NEXT (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean is_first = NEXT (g_once_init_enter) (location);

  __tsan_acquire ((void *) location);
  return is_first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  NEXT (g_once_init_leave) (location, result);
}

void
g_async_queue_push (GAsyncQueue *queue, gpointer data)
{
  __tsan_release (queue);
  NEXT (g_async_queue_push) (queue, data);
}

gpointer
g_async_queue_pop (GAsyncQueue *queue)
{
  gpointer data = NEXT (g_async_queue_pop) (queue);

  __tsan_acquire (queue);
  return data;
}

typedef struct
{
  GFunc func;
  gpointer user_data;
} Pool;

static void
pool_cb (gpointer data, gpointer pool)
{
  __tsan_acquire (data);
  ((Pool *) pool)->func (data, ((Pool *) pool)->user_data);
}

GThreadPool *
g_thread_pool_new (
    GFunc func, gpointer user_data, gint max_threads, gboolean exclusive, GError **error)
{
  return NEXT (g_thread_pool_new_full) (pool_cb,
                                        g_memdup2 (&(Pool){ func, user_data }, sizeof (Pool)), NULL,
                                        max_threads, exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  __tsan_release (data);
  return NEXT (g_thread_pool_push) (pool, data, error);
}

void
g_task_return_pointer (GTask *task, gpointer result, GDestroyNotify result_destroy)
{
  __tsan_release (task);
  NEXT (g_task_return_pointer) (task, result, result_destroy);
}

void
g_task_return_error (GTask *task, GError *error)
{
  __tsan_release (task);
  NEXT (g_task_return_error) (task, error);
}

gpointer
g_task_propagate_pointer (GTask *task, GError **error)
{
  __tsan_acquire (task);
  return NEXT (g_task_propagate_pointer) (task, error);
}

/* Whoever lets go last sees what the others did. */
static void
hand_over (gpointer shared)
{
  __tsan_release (shared);
  __tsan_acquire (shared);
}

void
g_object_unref (gpointer object)
{
  hand_over (object);
  NEXT (g_object_unref) (object);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  hand_over (mem_block);
  NEXT (g_atomic_rc_box_release_full) (mem_block, clear_func);
}

void
g_ptr_array_unref (GPtrArray *array)
{
  hand_over (array);
  NEXT (g_ptr_array_unref) (array);
}

void
g_array_unref (GArray *array)
{
  hand_over (array);
  NEXT (g_array_unref) (array);
}
