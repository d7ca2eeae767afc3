/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "document/fireside-record-form.h"

/* Asks what to record, shows the output of the program, and reports what went wrong. Closing it
 * ends the program. It closes itself after this signal:
 *
 *   "recorded" (file, form)   the GFile is to be opened, and came of that FiresideRecordForm */
#define FIRESIDE_TYPE_RECORD_DIALOG (fireside_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideRecordDialog, fireside_record_dialog, FIRESIDE, RECORD_DIALOG, AdwWindow)

/* The dialog is filled in from @form, or for NULL with what was last recorded. */
FiresideRecordDialog *fireside_record_dialog_new (GtkWindow *parent,
                                                  const FiresideRecordForm *form);

/* Does what the Record button does. */
void fireside_record_dialog_start (FiresideRecordDialog *self);
