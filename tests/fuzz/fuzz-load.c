/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A libFuzzer target for the reader that $FIRESIDE_FUZZ_FORMAT names, or else for whichever
 * recognises the input. See tests/fuzz/run. */

#include "test-util.h"

int LLVMFuzzerTestOneInput (const char *data,
                            size_t size); /* NOLINT(readability-identifier-naming) */

int
LLVMFuzzerTestOneInput (const char *data, size_t size) /* NOLINT(readability-identifier-naming) */
{
  const char *id = g_getenv ("FIRESIDE_FUZZ_FORMAT");
  FiresideLoadOptions options = { .format = id != NULL ? fireside_format_find (id) : NULL,
                                  .n_threads = 1 };
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) runs = test_try_bytes ((FiresideSpan){ data, size }, &options, &error);

  g_assert_true ((runs == NULL) != (error == NULL));
  if (runs != NULL)
    test_exercise (runs, TRUE);
  return 0;
}
