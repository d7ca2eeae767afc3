/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-xml.h"

#include <glib/gi18n.h>
#include <libxml/HTMLparser.h>
#include <libxml/parser.h>

/* No format that we read nests its stacks in elements. */
#define MAX_NESTING 200

/* libxml2 made the error const in 2.12. */
#if LIBXML_VERSION >= 21200
typedef const xmlError XmlError;
#else
typedef xmlError XmlError;
#endif

typedef struct
{
  FiresideInput *input;
  const FiresideXmlHandler *handler;
  gpointer data;
  xmlParserCtxt *context;
  guint depth;
  gint64 damaged_line;
} Parser;

static void
start_cb (void *data, const xmlChar *name, const xmlChar **attributes)
{
  Parser *parser = data;

  if (++parser->depth > MAX_NESTING)
    {
      fireside_input_stop (
          parser->input,
          g_error_new_literal (FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT,
                               _("Elements are nested deeper than the limit of 200")));
      xmlStopParser (parser->context);
    }
  else if (parser->handler->start != NULL)
    {
      parser->handler->start (parser->data, (const char *) name, (const char *const *) attributes);
    }
}

static void
end_cb (void *data, const xmlChar *name)
{
  Parser *parser = data;

  if (parser->depth > 0)
    parser->depth--;
  if (parser->handler->end != NULL)
    parser->handler->end (parser->data, (const char *) name);
}

static void
text_cb (void *data, const xmlChar *text, int length)
{
  Parser *parser = data;

  if (parser->handler->text != NULL)
    parser->handler->text (parser->data, (FiresideSpan){ (const char *) text, (gsize) length });
}

static void
error_cb (void *data, XmlError *error)
{
  Parser *parser = data;

  if (error->level == XML_ERR_FATAL && parser->damaged_line == 0)
    parser->damaged_line = MAX (error->line, 1);
}

static int
read_cb (void *data, char *buffer, int size)
{
  Parser *parser = data;

  return (int) fireside_input_read (parser->input, buffer, (gsize) size);
}

gint64
fireside_xml_read (FiresideInput *input,
                   FiresideXmlDialect dialect,
                   const FiresideXmlHandler *handler,
                   gpointer data)
{
  static gsize initialized;
  Parser parser = { .input = input, .handler = handler, .data = data };
  gboolean has_mark = fireside_source_has_mark (fireside_input_get_source (input));

  if (g_once_init_enter (&initialized))
    {
      xmlInitParser ();
      g_once_init_leave (&initialized, 1);
    }

  /* With no callbacks to declare or find entities, only the five built-in ones exist. NOENT then
   * does no more than decode those in attributes. */
  parser.context = dialect == FIRESIDE_HTML ? htmlNewParserCtxt () : xmlNewParserCtxt ();
  parser.context->userData = &parser;
  *parser.context->sax = (xmlSAXHandler){
    .startElement = start_cb,
    .endElement = end_cb,
    .characters = text_cb,
    .ignorableWhitespace = text_cb,
    .cdataBlock = text_cb,
    .initialized = 1,
  };

  xmlSetStructuredErrorFunc (&parser, error_cb);
  if (dialect == FIRESIDE_HTML)
    xmlFreeDoc (htmlCtxtReadIO (parser.context, read_cb, NULL, &parser, NULL, "UTF-8",
                                HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC));
  else
    xmlFreeDoc (
        xmlCtxtReadIO (parser.context, read_cb, NULL, &parser, NULL, NULL,
                       XML_PARSE_NONET | XML_PARSE_NOENT | (has_mark ? XML_PARSE_IGNORE_ENC : 0)));
  xmlSetStructuredErrorFunc (NULL, NULL);

  xmlFreeParserCtxt (parser.context);
  return dialect == FIRESIDE_XML ? parser.damaged_line : 0;
}

FiresideSpan
fireside_xml_get_attribute (const char *const *attributes, const char *name)
{
  for (guint i = 0; attributes != NULL && attributes[i] != NULL; i += 2)
    if (g_str_equal (attributes[i], name))
      return fireside_span (attributes[i + 1]);
  return FIRESIDE_NO_SPAN;
}
