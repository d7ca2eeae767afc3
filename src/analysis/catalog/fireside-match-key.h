/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* A key is what is left of a name once the parts that differ from build to build are removed;
 * docs/comparing.md lists the rules. The functions that make a key replace the contents of @key.
 * Any thread may call. */

void fireside_get_function_key (const FiresideFunction *function, GString *key);

/* If @function is an instance of a template, makes it describe the template, and returns its new
 * name for the caller to free. Otherwise returns NULL. */
char *fireside_generalize_function (FiresideFunction *function);

/* Takes the numbers that a compiler gives to closures out of a function's @key, as in
 * "main.f.func2" and "f()::{lambda()#2}", since they shift when another is added. Returns one
 * number that orders the closures of a function, or 0 if there were none. */
guint64 fireside_remove_closure_numbers (GString *key);

/* Returns a number that orders a function among its namesakes, and that may shift between builds:
 * its first line, or what the key leaves out of "draw app.js:12:3" and "App$$Lambda$12/0x….run". It
 * is 0 if there is none. */
guint64 fireside_get_function_position (const FiresideFunction *function);

/* Makes the key of a module: "libstdc++.so" for "/usr/lib/libstdc++.so.6.0.30". It is empty for
 * NULL. */
void fireside_get_module_key (const char *module, GString *key);
