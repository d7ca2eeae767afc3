#include "formats/fireside-format.h"
static gboolean recognize (const FiresideHead *head) { return FALSE; }
const FiresideFormat fireside_opreport_format = { "opreport", "OProfile report", recognize, NULL };
