/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-sides.h"
#include "test-util.h"

/* Each letter of @script says what a side does: it loads, fails, or waits until it is cancelled. */
static GPtrArray *
act_cb (gpointer script, const FiresideSideLoad *side, GError **error)
{
  g_autofree char *text = g_strdup_printf ("main;work %u\n", side->index + 1);
  char act = ((const char *) script)[side->index];

  if (act == 'l')
    return test_load_text (text, "folded");

  while (act == 'w' && !g_cancellable_is_cancelled (side->cancellable))
    g_thread_yield ();
  g_set_error (error, G_IO_ERROR, act == 'w' ? G_IO_ERROR_CANCELLED : G_IO_ERROR_FAILED, "%u",
               side->index);
  return NULL;
}

static void
test_order (void)
{
  g_autoptr (GPtrArray) sides = fireside_load_sides (5, act_cb, "lllll", NULL, NULL);

  g_assert_cmpuint (sides->len, ==, 5);
  for (guint i = 0; i < sides->len; i++)
    {
      g_autoptr (FiresideAnalysis) analysis = test_analyse (sides->pdata[i], 0, NULL);

      assert_figure (test_get_run_total (analysis), i + 1);
    }
}

static void
test_first_failure (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fireside_load_sides (4, act_cb, "lffw", NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_FAILED);
  g_assert_cmpstr (error->message, ==, "1");
}

static void
test_cancel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (fireside_load_sides (2, act_cb, "ww", cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sides/order", test_order);
  g_test_add_func ("/sides/first-failure", test_first_failure);
  g_test_add_func ("/sides/cancel", test_cancel);
  return g_test_run ();
}
