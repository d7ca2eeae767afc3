/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <elf.h>

#include "symbols/fireside-disassembler.h"

#define N_MOVES 8001
#define MOVE_LENGTH 5
#define ORIGIN 0x1000

/* The middle of this long function lies inside an instruction. Read from there, operands of "nop"
 * fall into step at once, and those of "mov" never do. */
static void
test_long_function (gconstpointer operand)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autofree char *want =
      g_strdup_printf ("mov    $0x%x,%%eax", GPOINTER_TO_UINT (operand) * 0x01010101);
  GByteArray *bytes = g_byte_array_new ();
  g_autoptr (GBytes) code = NULL;
  g_autoptr (GArray) operations = NULL;

  /* A first instruction of one byte shifts the others. */
  g_byte_array_append (bytes, &(guint8){ 0x90 }, 1);
  for (guint i = 0; i < N_MOVES * MOVE_LENGTH; i++)
    g_byte_array_append (
        bytes, &(guint8){ i % MOVE_LENGTH == 0 ? 0xb8 : (guint8) GPOINTER_TO_UINT (operand) }, 1);
  code = g_byte_array_free_to_bytes (bytes);

  operations = fireside_disassemble (code, ORIGIN, EM_X86_64, texts, NULL, NULL);
  g_assert_cmpuint (operations->len, ==, 1 + N_MOVES);
  for (guint i = 0; i < N_MOVES; i++)
    {
      const FiresideOperation *operation = &g_array_index (operations, FiresideOperation, i + 1);

      g_assert_cmpuint (operation->address, ==, ORIGIN + 1 + i * MOVE_LENGTH);
      g_assert_cmpstr (operation->text, ==, want);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/disassembler/falls-into-step", GUINT_TO_POINTER (0x90),
                        test_long_function);
  g_test_add_data_func ("/disassembler/stays-out-of-step", GUINT_TO_POINTER (0xb8),
                        test_long_function);
  return g_test_run ();
}
