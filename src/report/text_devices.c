#include "base/units.h"
#include "report/terminal.h"

void text_devices(struct text *out, const json_t *root, const clroof_style *style)
{
    size_t i;
    const json_t *item;
    json_array_foreach (get(root, "devices"), i, item) {
        text_printf(out, "%-2zu ", i);
        terminal_strong(out, get_string(item, "name"), style);
        text_add(out, "\n");
        struct text about = { 0 };
        text_printf(&about, "%s, driver %s, %s\n", get_string(item, "platform"),
                    get_string(item, "driver"), get_string(item, "c_version"));
        text_printf(&about, "%s: %s compute units, %s global, %s local%s%s%s",
                    get_string(item, "type"), show_count(get_number(item, "compute_units")).s,
                    show_scaled(get_number(item, "global_bytes"), "B").s,
                    show_scaled(get_number(item, "local_bytes"), "B").s,
                    get_flag(item, "fp16") ? ", fp16" : "", get_flag(item, "fp64") ? ", fp64" : "",
                    get_flag(item, "images") ? ", images" : "");
        terminal_paragraph(out, "   ", text_view(&about));
        text_free(&about);
    }
    json_array_foreach (get(root, "problems"), i, item)
        terminal_paragraph(out, "note: ", get_string(item, ""));
}
