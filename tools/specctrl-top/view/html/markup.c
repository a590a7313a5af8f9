// SPDX-License-Identifier: GPL-2.0-only
#include "view/html/markup.h"

#include <stdarg.h>

static void put_escaped(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}

void html_put(FILE *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	for (const char *percent; (percent = strchr(format, '%'));) {
		const char *kind = strpbrk(percent + 1, "%sdufg");
		int places = percent[1] == '.' ? percent[2] - '0' : 6;

		fwrite(format, 1, percent - format, out);
		if (*kind == 's')
			put_escaped(out, va_arg(args, const char *));
		else if (*kind == 'd')
			fprintf(out, "%d", va_arg(args, int));
		else if (*kind == 'u')
			fprintf(out, "%zu", va_arg(args, size_t));
		else if (*kind == '%')
			fputc('%', out);
		else
			fprintf(out, *kind == 'f' ? "%.*f" : "%.*g", places, va_arg(args, double));
		format = kind + 1;
	}
	fputs(format, out);
	va_end(args);
}

void html_section(FILE *out, const char *id, const char *heading)
{
	html_put(out, "<section id=\"%s\">\n<h2>%s</h2>\n", id, heading);
}

void html_section_end(FILE *out)
{
	fputs("</section>\n", out);
}

void html_paragraph(FILE *out, const char *text)
{
	if (text)
		html_put(out, "<p>%s</p>\n", text);
}

void html_row(FILE *out, enum paragraph_style style, const char *label, const char *text)
{
	if (!text)
		return;
	if (style == PARAGRAPH_HEADING) {
		html_put(out, "<h3><span class=\"id\">%s</span> %s</h3>\n", label, text);
		return;
	}
	/* Text indents a label that belongs to the one above it. */
	html_put(out, "<div class=\"row%s\"><b>%s</b>", *label == ' ' ? " under" : "",
		 label + strspn(label, " "));
	if (style == PARAGRAPH_COMMAND)
		html_put(out, "<pre>%s</pre></div>\n", text);
	else if (style == PARAGRAPH_ARGUMENTS)
		html_put(out, "<p><code>%s</code></p></div>\n", text);
	else
		html_put(out, "<p>%s</p></div>\n", text);
}

static void put_row(struct reader *reader, enum paragraph_style style, const char *label,
		    const char *text)
{
	html_row(((struct html_reader *)reader)->out, style, label, text);
}

struct html_reader html_reader(FILE *out)
{
	return (struct html_reader){ { put_row }, out };
}

void html_table(FILE *out, const char *const *headings, int count)
{
	fputs("<div class=\"table\" tabindex=\"0\"><table><thead><tr>", out);
	for (int i = 0; i < count; i++)
		html_put(out, "<th>%s</th>", headings[i]);
	fputs("</tr></thead><tbody>\n", out);
}

void html_table_line(FILE *out, const char *const *cells, int count)
{
	fputs("<tr>", out);
	for (int i = 0; i < count; i++)
		html_put(out, "<td>%s</td>", cells[i] ?: "");
	fputs("</tr>\n", out);
}

void html_table_end(FILE *out)
{
	fputs("</tbody></table></div>\n", out);
}
