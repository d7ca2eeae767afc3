/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "symbols/fireside-binary.h"
#include "symbols/fireside-symbol-table.h"

/* The functions and PLT entries of @binary, sorted and still mangled. The table borrows names from
 * the binary, and is made on the thread that has that. */
FiresideSymbolTable *fireside_read_elf_symbols (FiresideBinary *binary);
